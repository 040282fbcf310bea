"""Slide decks: one slide for each cell that carries the deck's tag."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

from nbformat import NotebookNode

from relviz.course._pages._hidden import shown, tags
from relviz.course._pages._html import Renderer
from relviz.course._pages._markdown import headings, macros, prose
from relviz.course._pages._run import Lessons

TAG = "slides:"
HEADINGS = "h1, h2, h3"


class Slide(NamedTuple):
    lesson: str
    cell: NotebookNode
    heading: str  # of the section that the cell is in, unless the cell has its own
    notes: NotebookNode | None  # the text that follows a code cell
    macros: str


def plan_decks(lessons: Lessons) -> dict[str, list[Slide]]:
    """Each deck's slides, by file name."""
    slides = [slide for name, notebook in lessons.items() for slide in _slides(name, notebook)]
    plans = defaultdict(list)
    for slide in slides:
        for deck in (tag.removeprefix(TAG) for tag in tags(slide.cell) if tag.startswith(TAG)):
            if not re.fullmatch(r"\w[\w-]*", deck):
                raise ValueError(
                    f"{slide.lesson} has the tag {TAG}{deck}. "
                    "A deck's name may hold only letters, digits and hyphens."
                )
            plans[f"{deck}.html"].append(slide)
    return dict(sorted(plans.items())) or {"slides.html": slides}


def decks(
    plans: Mapping[str, list[Slide]], source: Path, report: Callable[[str], None]
) -> tuple[dict[str, str], dict[str, Path]]:
    """Each deck's text and each file to copy, by name."""
    renderer = Renderer(source, {}, report)
    texts = {
        name: renderer.page(name, "slides.html.j2", title=Path(name).stem, slides=slides)
        for name, slides in plans.items()
    }
    return texts, renderer.files


def _slides(lesson: str, notebook: NotebookNode) -> Iterator[Slide]:
    section, defined = "", macros(prose(notebook.cells))
    cells = [cell for cell in shown(notebook) if cell.source.strip() and cell.cell_type != "raw"]
    for cell, after in zip_longest(cells, cells[1:]):
        if own := headings([cell], HEADINGS):
            section = own[-1]
        explained = after and (cell.cell_type, after.cell_type) == ("code", "markdown")
        notes = after if explained and not headings([after], HEADINGS) else None
        yield Slide(lesson, cell, "" if own else section, notes, defined)
