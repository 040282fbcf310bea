"""The static site: a page for each lesson, and an index."""

from html import escape
from pathlib import Path
from typing import NamedTuple

from nbformat import NotebookNode

from relviz._notebooks import notebook_folder
from relviz.course._pages._html import headings, templates
from relviz.course._pages._run import LIVE_ONLY, Lessons, Options, tags

INDEX = "index.html"
COURSE = "A course on relevance metrics and landmark outputs"


class Page(NamedTuple):
    name: str
    title: str
    sections: list[str]
    cells: list[NotebookNode]


def page_name(notebook: str) -> str:
    return notebook.removesuffix(".ipynb") + ".html"


def site(lessons: Lessons, source: Path, options: Options) -> dict[str, str | Path]:
    """Each page's text and each file to copy, by name. A notebook called index heads the list."""
    is_course = source == notebook_folder()
    links = {name: page_name(name) for name in lessons}
    render = (
        templates(source, links).get_template("site.html.j2", globals={"options": options}).render
    )
    by_name = {links[name]: _page(name, notebook) for name, notebook in lessons.items()}
    index = by_name.pop(INDEX, Page(INDEX, COURSE if is_course else escape(source.name), [], []))
    pages = list(by_name.values())
    around = zip([None, *pages], pages, [*pages[1:], None], strict=False)
    texts = {page.name: render(page=page, ours=is_course, prev=a, next=b) for a, page, b in around}
    return {**texts, INDEX: render(page=index, ours=is_course, contents=pages)}


def _page(name: str, notebook: NotebookNode) -> Page:
    cells = [cell for cell in notebook.cells if LIVE_ONLY not in tags(cell)]
    titles, sections = ([text for cell in cells for text in headings(cell, k)] for k in "12")
    title = titles[0] if titles else escape(name.removesuffix(".ipynb"))
    return Page(page_name(name), title, [text for text in sections if text != "Summary"], cells)
