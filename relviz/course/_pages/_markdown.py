"""Markdown as JupyterLab reads it: formulas are kept from the parser, and are set afterwards."""

import re
from collections.abc import Callable, Iterable
from html import escape, unescape

from bs4 import BeautifulSoup
from bs4.formatter import HTMLFormatter
from mistune import HTMLRenderer, create_markdown
from mistune.plugins.table import table_in_list, table_in_quote
from nbconvert.filters.markdown_mistune import IPythonRenderer
from nbformat import NotebookNode

Typeset = Callable[[str, bool], str]  # from TeX, and whether it is displayed, to HTML
PIECES = re.compile(
    r"""(?P<verbatim>(?P<fence>`{3,}|~{3,}).*?(?P=fence)|(?P<ticks>`+)(?:(?!\n\n).)+?(?P=ticks)
        |https?://[^\s<>)"']+)
    |(?P<comment><!--.*?(?:-->|\Z)|^\[(?://|comment)\]:[^\n]*)
    |\\\$
    |(?:\$\$|\\\\\[)(?P<block>.+?)(?:\$\$|\\\\\])
    |(?P<environment>\\begin\{(?P<name>[A-Za-z]+\*?)\}.*?\\end\{(?P=name)\})
    |\\\\\((?P<bracketed>.+?)\\\\\)
    |\$(?!\d[^$\\]*\$\d)  # not prices, as in "from $5 to $10"
     (?P<inline>(?:\\text\{[^{}]*\}|\\.|(?!\n\s*\n)[^$\\`])++)\$""",
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
DEFINITION = re.compile(r"\\(?:(?:re)?newcommand|newenvironment|def|let|DeclareMathOperator)\b")
TABLE = re.compile(r"(?m)^```(?s:.*?)```|^(?P<rule>\|[-:| ]+)(?P<rows>(?:\n\|.*)+)")
# A browser ends a paragraph here. Python's parser would end the element with the paragraph instead.
ENDS_A_PARAGRAPH = re.compile(r"<(?=(?:details|div|blockquote|center|figure|table|[uo]l)\b)")
PLAIN_TEXT = "pre, code, script, style, svg, textarea, .mathjax_ignore, .explorer, [class^=relviz-]"
# A "<" that opens no tag, as in "a<b" and in <https://example.org>.
LESS_THAN = re.compile(r"""<(?!/?[A-Za-z][\w-]*(?:\s(?:="[^"]*"|(?!\n\n)[^<>])*+)?/?>)""")
INVISIBLE = re.compile(r"(?i)display\s*:\s*none|visibility\s*:\s*hidden")
PRIVATE_USE = 0xF0000  # from here on, characters mean nothing, so each can stand for a formula


class _Prose(IPythonRenderer):
    image = HTMLRenderer.image  # addresses are dealt with later, alike in Markdown and in HTML


_convert = create_markdown(
    renderer=_Prose(escape=False, exclude_anchor_links=True),
    plugins=["strikethrough", "table", table_in_list, table_in_quote, "url", "task_lists"],
)


def parse(html: str) -> BeautifulSoup:
    return BeautifulSoup(html, "html.parser")


def without_hidden(markdown: str) -> str:
    """Without comments, and without the HTML elements that no reader sees, but for their macros."""
    markdown = PIECES.sub(lambda piece: "" if piece["comment"] else piece[0], markdown)
    # The parser must find no tag in code or formulas, and must give all other text back as it was.
    text = LESS_THAN.sub("&lt;", markdown.replace("&", "&amp;"))
    text = PIECES.sub(lambda piece: piece[0].replace("<", "&lt;"), text)
    soup = BeautifulSoup(f"{text}\n", "html.parser", preserve_whitespace_tags={"[document]"})
    hidden = [*soup(hidden=True), *soup(style=INVISIBLE)]
    for element in hidden:
        element.replace_with(macros(element.text))
    return soup.decode(formatter=HTMLFormatter()) if hidden else markdown


def prose(cells: Iterable[NotebookNode]) -> str:
    return "\n\n".join(cell.source for cell in cells if cell.cell_type == "markdown")


def headings(cells: Iterable[NotebookNode], selector: str) -> list[str]:
    """The HTML inside the cells' headings of some levels, such as "h1, h2"."""
    soups = (parse(to_html(prose([cell]))) for cell in cells)
    return [heading.decode_contents() for soup in soups for heading in soup.select(selector)]


def macros(markdown: str) -> str:
    """The formulas that define commands. A page needs them even if it leaves their cells out."""
    pieces = PIECES.finditer(markdown)
    return " ".join(it[0] for it in pieces if not it["verbatim"] and DEFINITION.search(it[0]))


def to_html(markdown: str) -> str:
    """Its formulas are still TeX."""
    formulas: dict[int, str] = {}

    def lift(piece: re.Match[str]) -> str:
        if piece["verbatim"]:
            return piece[0]
        formulas[mark := PRIVATE_USE + len(formulas)] = escape(piece[0])
        return chr(mark)

    lifted = TABLE.sub(_even_rows, PIECES.sub(lift, without_hidden(markdown)))
    soup = parse(ENDS_A_PARAGRAPH.sub("</p><", str(_convert(lifted))).translate(formulas))
    for element in soup.select("script, style"):  # JupyterLab drops these too
        element.decompose()
    for heading in soup.select("h1, h2, h3, h4, h5, h6"):
        heading.attrs.setdefault("id", heading.text.replace(" ", "-"))
    return str(soup)


def set_formulas(soup: BeautifulSoup, typeset: Typeset) -> None:
    """Alike in what Markdown gave and in what a cell put out."""

    def set_(piece: re.Match[str]) -> str:
        if piece["verbatim"]:
            return piece[0]
        if tex := piece["block"] or piece["environment"]:
            return f'<span class="equation">{typeset(unescape(tex), True)}</span>'
        tex = piece["inline"] or piece["bracketed"]
        return typeset(unescape(tex), False) if tex else "$"

    for text in soup.find_all(string=re.compile(r"[$\\]")):
        if not (text.parent and text.parent.css.closest(PLAIN_TEXT)):
            text.replace_with(parse(PIECES.sub(set_, escape(text))))


def _even_rows(table: re.Match[str]) -> str:
    """Pad or cut each row to the table's width, as JupyterLab does. Mistune would give up."""
    if not table["rule"]:
        return table[0]
    width = len(re.findall("-+", table["rule"]))
    rows = (re.split(r"(?<!\\)\|", row + "|" * width) for row in table[0].splitlines())
    return "\n".join("|".join(cells[: width + 1]) + "|" for cells in rows)
