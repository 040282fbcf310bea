"""The static site: a page for each lesson, and an index."""

from collections.abc import Callable
from html import escape
from pathlib import Path
from typing import NamedTuple

from nbformat import NotebookNode

from relviz._notebooks import notebook_folder
from relviz.course._pages._answers import hide_solutions, prepare, runtime_files
from relviz.course._pages._hidden import holds, shown
from relviz.course._pages._html import Renderer
from relviz.course._pages._markdown import headings, macros
from relviz.course._pages._run import Lessons, Options

INDEX = "index.html"
COURSE = "A course on relevance metrics and landmark outputs"


class Page(NamedTuple):
    name: str
    title: str
    sections: list[str]
    cells: list[NotebookNode]
    notebook: str = ""
    macros: str = ""


def page_name(notebook: str) -> str:
    return notebook.removesuffix(".ipynb") + ".html"


def site(
    lessons: Lessons, source: Path, options: Options, report: Callable[[str], None]
) -> dict[str, str | Path]:
    """Each page's text and each file to copy, by name. A notebook called index heads the list."""
    is_course = source == notebook_folder()
    renderer = Renderer(source, {name: page_name(name) for name in lessons}, report, options.live)

    def render(page: Page, context: dict[str, object]) -> str:
        work = prepare(page.cells, source, options.pyodide)
        context |= {"page": page, "options": options, "ours": is_course, "work": work}
        return renderer.page(page.name, "site.html.j2", context)

    if not options.solutions:
        hide_solutions([cell for notebook in lessons.values() for cell in notebook.cells])
    by_name = {page_name(name): _page(name, notebook) for name, notebook in lessons.items()}
    index = by_name.pop(INDEX, Page(INDEX, COURSE if is_course else escape(source.name), [], []))
    pages = list(by_name.values())
    around = zip([None, *pages], pages, [*pages[1:], None], strict=False)
    texts = {page.name: render(page, {"prev": a, "next": b}) for a, page, b in around}
    pictures = [(page, cell) for page in pages for cell in page.cells if holds(cell, "explorer")]
    texts[INDEX] = render(index, {"contents": pages, "opening": pictures[:1]})
    return {**renderer.files, **runtime_files(options.pyodide), **texts}


def _page(name: str, notebook: NotebookNode) -> Page:
    cells = shown(notebook)
    titles, sections = ([text for cell in cells for text in headings(cell, k)] for k in "12")
    title = titles[0] if titles else escape(name.removesuffix(".ipynb"))
    sections = [text for text in sections if text != "Summary"]
    return Page(page_name(name), title, sections, cells, name, macros(notebook.cells))
