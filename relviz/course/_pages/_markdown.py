"""Markdown as JupyterLab reads it: formulas are lifted out first, and HTML is left whole."""

import re
from collections.abc import Callable, Iterable
from html import escape

from bs4 import BeautifulSoup
from mistune import HTMLRenderer, create_markdown
from nbconvert.filters.markdown_mistune import IPythonRenderer
from nbformat import NotebookNode

Typeset = Callable[[str, bool], str]  # from TeX, and whether it is displayed, to HTML
PIECES = re.compile(
    r"""(?P<verbatim>(?P<fence>`{3,}|~{3,}).*?(?P=fence)|(?P<ticks>`+)(?:(?!\n\n).)+?(?P=ticks)
        |https?://[^\s<>)]+|\\\$)
    |(?P<comment><!--.*?(?:-->|\Z))
    |(?:\$\$|\\\\\[)(?P<block>.+?)(?:\$\$|\\\\\])
    |(?P<environment>\\begin\{(?P<name>[A-Za-z]+\*?)\}.*?\\end\{(?P=name)\})
    |\\\\\((?P<bracketed>.+?)\\\\\)
    |\$(?!\d[^$\\]*\$\d)  # not prices, as in "from $5 to $10"
     (?P<inline>(?:\\text\{[^{}]*\}|\\.|(?!\n\s*\n)[^$\\`])++)\$""",
    re.VERBOSE | re.DOTALL,
)
DEFINITION = re.compile(r"\\(?:(?:re)?newcommand|newenvironment|def|let|DeclareMathOperator)\b")
# A browser ends a paragraph here. Python's parser would end the element with the paragraph instead.
ENDS_A_PARAGRAPH = re.compile(r"<(?=(?:details|div|blockquote|center|figure|table|[uo]l)\b)")
PRIVATE_USE = 0xF0000  # from here on, characters mean nothing, so each can stand for a formula


class _Prose(IPythonRenderer):
    image = HTMLRenderer.image  # addresses are dealt with later, alike in Markdown and in HTML


_convert = create_markdown(
    renderer=_Prose(escape=False, exclude_anchor_links=True),
    plugins=["strikethrough", "table", "url", "task_lists"],
)


def without_comments(markdown: str) -> str:
    return PIECES.sub(lambda piece: "" if piece["comment"] else piece[0], markdown)


def headings(cell: NotebookNode, levels: str) -> list[str]:
    """The cell's headings of some levels, such as "2" or "1,3"."""
    text = re.sub(r"(?s)```.*?```", "", cell.source) if cell.cell_type == "markdown" else ""
    return re.findall(rf"(?m)^#{{{levels}}} +(.+)", text)


def macros(cells: Iterable[NotebookNode]) -> str:
    """The formulas that define commands. A page needs them even if it leaves their cells out."""
    texts = (cell.source for cell in cells if cell.cell_type == "markdown")
    pieces = (piece for text in texts for piece in PIECES.finditer(text) if not piece["verbatim"])
    return " ".join(piece[0] for piece in pieces if DEFINITION.search(piece[0]))


def to_html(markdown: str, typeset: Typeset) -> str:
    formulas: dict[int, re.Match[str]] = {}

    def lift(piece: re.Match[str]) -> str:
        if piece["verbatim"] or piece["comment"]:
            return piece[0]
        formulas[mark := PRIVATE_USE + len(formulas)] = piece
        return chr(mark)

    def set_(piece: re.Match[str]) -> str:
        if tex := piece["block"] or piece["environment"]:
            return f'<span class="equation">{typeset(tex, True)}</span>'
        return typeset(piece["inline"] or piece["bracketed"], False)

    converted = str(_convert(PIECES.sub(lift, markdown)))
    soup = BeautifulSoup(ENDS_A_PARAGRAPH.sub("</p><", converted), "html.parser")
    for element in soup.select("script, style"):  # JupyterLab drops these too
        element.decompose()
    for heading in soup.select("h1, h2, h3, h4, h5, h6"):
        heading.attrs.setdefault("id", heading.text.replace(" ", "-"))
    for text in soup.find_all(string=True):
        held = {mark: formulas[mark] for mark in formulas.keys() & map(ord, text)}
        if held and not text.find_parent(["pre", "code"]):
            html = escape(text).translate({mark: set_(piece) for mark, piece in held.items()})
            text.replace_with(BeautifulSoup(html, "html.parser"))
    # What is left was in code or in an attribute, and so is no formula.
    return str(soup).translate({mark: escape(piece[0]) for mark, piece in formulas.items()})
