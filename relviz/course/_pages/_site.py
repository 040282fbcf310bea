"""The static site: a page for each lesson, and an index."""

from collections.abc import Callable
from html import escape
from pathlib import Path
from typing import NamedTuple

from nbformat import NotebookNode

from relviz._notebooks import notebook_folder
from relviz.course._pages._answers import Work, prepare
from relviz.course._pages._hidden import hide_solution, html_of, shown
from relviz.course._pages._html import Renderer
from relviz.course._pages._markdown import headings, macros, prose
from relviz.course._pages._run import Lessons

INDEX = "index.html"
COURSE = "A course on relevance metrics and landmark outputs"
PICTURE = '<figure class="explorer">'


class Page(NamedTuple):
    name: str
    title: str
    sections: list[str]
    cells: list[NotebookNode]
    notebook: str = ""
    macros: str = ""
    work: Work | None = None


def page_name(notebook: str) -> str:
    return notebook.removesuffix(".ipynb") + ".html"


def site(
    lessons: Lessons,
    source: Path,
    report: Callable[[str], None],
    live: str | None,
    runtime: dict[str, Path],
    solutions: bool,
) -> tuple[dict[str, str], dict[str, Path]]:
    """Each page's text and each file to copy, by name. A notebook called index heads the list."""
    is_course = source == notebook_folder()
    renderer = Renderer(source, {name: page_name(name) for name in lessons}, report, live)

    def read(name: str, notebook: NotebookNode) -> Page:
        cells = shown(notebook)
        if not solutions:
            for cell in cells:
                hide_solution(cell)
        title, *_ = *headings(cells, "h1"), escape(name.removesuffix(".ipynb"))
        sections = [text for text in headings(cells, "h2") if text != "Summary"]
        work = prepare(notebook, source, [*runtime], lambda text: report(f"In {name}, {text}"))
        return Page(
            page_name(name), title, sections, cells, name, macros(prose(notebook.cells)), work
        )

    def render(page: Page, **context: object) -> str:
        return renderer.page(
            page.name, "site.html.j2", page=page, live=live, ours=is_course, **context
        )

    by_name = {page_name(name): read(name, notebook) for name, notebook in lessons.items()}
    index = by_name.pop(INDEX, Page(INDEX, COURSE if is_course else escape(source.name), [], []))
    pages = list(by_name.values())
    around = zip([None, *pages], pages, [*pages[1:], None], strict=False)
    texts = {page.name: render(page, prev=a, next=b) for a, page, b in around}
    pictures = [(page, it) for page in pages for it in page.cells if PICTURE in html_of(it)]
    texts[INDEX] = render(index, contents=pages, opening=pictures[:1])
    return texts, renderer.files | runtime
