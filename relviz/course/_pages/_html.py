"""A notebook's cells as HTML, with equations set and pictures embedded, by way of a template."""

import re
from collections.abc import Mapping
from functools import partial
from html import escape, unescape
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from jinja2 import Environment, PackageLoader
from nbconvert.filters import Highlight2HTML, strip_ansi
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from nbformat import NotebookNode
from pygments.formatters import HtmlFormatter

from relviz import plot
from relviz.course._pages._math import lines_of, mathml


def templates(source: Path, pages: Mapping[str, str]) -> Environment:
    """`source` is where the notebooks' pictures are, and `pages` is each notebook's page."""

    def prose(markdown: str, attachments: NotebookNode | None = None) -> str:
        return MarkdownWithMath(renderer=_Prose(source, pages, attachments)).render(markdown)

    def phrase(markdown: str) -> str:
        """A heading's text. Read as a heading, "1. Maps" does not turn into a list."""
        return re.sub(r"</?h1.*?>|</?a\b.*?>", "", prose(f"# {markdown}")).strip()

    environment = Environment(loader=PackageLoader(__package__, ""), autoescape=True)
    highlight = partial(Highlight2HTML(), language="ipython3")
    environment.filters.update(prose=prose, phrase=phrase, highlight=highlight, plain=strip_ansi)
    environment.globals.update(assets=plot.ASSETS, colors=HtmlFormatter().get_style_defs("pre"))
    return environment


def headings(cell: NotebookNode, levels: str) -> list[str]:
    """The cell's headings of some levels, such as "2" or "1,3"."""
    text = re.sub(r"(?s)```.*?```", "", cell.source) if cell.cell_type == "markdown" else ""
    return re.findall(rf"(?m)^#{{{levels}}} +(.+)", text)


class _Prose(IPythonRenderer):
    """Markdown with its equations set, and its links to notebooks turned to their pages."""

    def __init__(
        self, source: Path, pages: Mapping[str, str], attachments: NotebookNode | None
    ) -> None:
        super().__init__(escape=False, embed_images=True, path=str(source), attachments=attachments)
        self.pages = pages

    def heading(self, text: str, level: int, **_: object) -> str:
        """With the id that Jupyter would give it, and without its ¶."""
        name = unescape(re.sub("<.*?>", "", text)).replace(" ", "-")
        return f'<h{level} id="{escape(name)}">{text}</h{level}>\n'

    def inline_math(self, body: str) -> str:
        return mathml(body, "inline")

    def block_math(self, body: str) -> str:
        equation = "".join(mathml(part, "block") for part in lines_of(body))
        return f'<span class="equation">{equation}</span>'

    def latex_environment(self, name: str, body: str) -> str:
        return self.block_math(f"\\begin{{{name}}}{body}\\end{{{name}}}")

    def image(self, text: str, url: str, title: str | None = None) -> str:
        return super().image(text, url if urlsplit(url).scheme else unquote(url), title)

    def link(self, text: str, url: str, title: str | None = None) -> str:
        parts = urlsplit(url)
        if not parts.netloc and parts.path.endswith(".ipynb"):
            page = self.pages.get(unquote(parts.path).removeprefix("./"))
            if not self.pages:  # a deck has no page to go to
                return text
            url = parts._replace(path=quote(page)).geturl() if page else "#live"
        return super().link(text, url, title)
