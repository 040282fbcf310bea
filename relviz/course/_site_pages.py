"""Executed lessons as HTML pages, by nbconvert, with an index."""

import re
from collections.abc import Collection, Mapping
from html import escape
from importlib.resources import files
from typing import Any
from urllib.parse import quote, unquote, urlsplit

from nbconvert import HTMLExporter
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell, new_notebook
from pygments.formatters import HtmlFormatter

from relviz.course._site_math import mathml

INDEX = "index.html"
COURSE = "A course on relevance metrics and landmark outputs"
RUN_FIRST = "Choose <strong>Run ▸ Run All Cells</strong> before you start"  # no use on a page


def page_name(notebook: str) -> str:
    return notebook.removesuffix(".ipynb") + ".html"


def signature(page: str) -> str:
    """What marks a file as a page that a later build may replace."""
    return f"<!-- Made by relviz site as {page}. The next build replaces it. -->"


class Pages:
    """The pages of some notebooks, which are given in reading order, by file name."""

    def __init__(self, notebooks: Mapping[str, NotebookNode]) -> None:
        self.notebooks = notebooks
        self.titles = {page_name(name): _title(name, nb) for name, nb in notebooks.items()}
        self.style = _read("_site.css") + HtmlFormatter().get_style_defs(".highlight")
        self.exporter = HTMLExporter(
            template_name="basic",
            raw_template=_read("_site.html.j2"),
            filters={"prose": self._prose, "phrase": self._phrase},
        )

    def render(self) -> dict[str, str]:
        """The text of each page, by file name."""
        order = list(self.titles)
        pages = {}
        for k, (name, notebook) in enumerate(zip(order, self.notebooks.values(), strict=True)):
            neighbours = {"prev": order[k - 1 : k] if k else [], "next": order[k + 1 : k + 2]}
            links = [(rel, to, self.titles[to]) for rel in neighbours for to in neighbours[rel]]
            pages[name] = self._page(name, notebook, title=self.titles[name], links=links)
        index = new_notebook(cells=[new_markdown_cell(f"# {COURSE}")])
        return pages | {INDEX: self._page(INDEX, index, title=COURSE, contents=self._contents())}

    def _page(self, name: str, notebook: NotebookNode, **details: Any) -> str:
        page = details | {"signature": signature(name), "style": self.style}
        return self.exporter.from_notebook_node(notebook, {"page": page})[0]

    def _contents(self) -> list[tuple[str, str, list[str]]]:
        """Each page, with its title and the titles of its sections."""
        return [
            (page, title, [section for section in _headings(notebook, 2) if section != "Summary"])
            for (page, title), notebook in zip(
                self.titles.items(), self.notebooks.values(), strict=True
            )
        ]

    def _prose(self, markdown: str, attachments: Any = None) -> str:
        renderer = _Prose(self.notebooks, attachments)
        return MarkdownWithMath(renderer=renderer).render(markdown)

    def _phrase(self, markdown: str) -> str:
        """A heading's text as HTML. Read as a heading, "1. Maps" does not turn into a list."""
        return re.sub(r"</?h1.*?>|<a .*?</a>", "", self._prose(f"# {markdown}")).strip()


class _Prose(IPythonRenderer):
    """Markdown with its equations set, and its links to notebooks turned to their pages."""

    def __init__(self, notebooks: Collection[str], attachments: Any) -> None:
        super().__init__(escape=False, attachments=attachments, anchor_link_text="#")
        self.notebooks = notebooks

    def paragraph(self, text: str) -> str:
        return "" if text.startswith(RUN_FIRST) else super().paragraph(text)

    def inline_math(self, body: str) -> str:
        return mathml(body, "inline")

    def block_math(self, body: str) -> str:
        return f'<span class="equation">{mathml(body, "block")}</span>'

    def latex_environment(self, name: str, body: str) -> str:
        return self.block_math(f"\\begin{{{name}}}{body}\\end{{{name}}}")

    def link(self, text: str, url: str, title: str | None = None) -> str:
        parts = urlsplit(url)
        if not parts.netloc and parts.path.endswith(".ipynb"):
            name = unquote(parts.path).removeprefix("./")
            page = parts._replace(path=quote(page_name(name))).geturl()
            url = page if name in self.notebooks else "#live"  # the gallery needs a kernel
        return super().link(text, url, title)


def _read(name: str) -> str:
    return (files("relviz.course") / name).read_text(encoding="utf-8")


def _headings(notebook: NotebookNode, level: int) -> list[str]:
    text = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    return re.findall(rf"(?m)^#{{{level}}} +(.+)", re.sub(r"(?s)```.*?```", "", text))


def _title(name: str, notebook: NotebookNode) -> str:
    return next(iter(_headings(notebook, 1)), escape(name.removesuffix(".ipynb")))
