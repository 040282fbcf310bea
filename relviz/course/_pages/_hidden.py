"""What a lecturer keeps from readers: whole cells, their code, or their outputs."""

import re

from nbformat import NotebookNode


def tags(cell: NotebookNode) -> list[str]:
    return cell.metadata.get("tags", [])


def shown(notebook: NotebookNode) -> list[NotebookNode]:
    """The cells that may have something to show. All cells run, whether they are shown or not."""
    return [
        cell
        for cell in notebook.cells
        if "live-only" not in tags(cell)
        and not _hides(cell, "cell")
        and (cell.cell_type == "code" or not _hides_source(cell))
    ]


def redact(cell: NotebookNode) -> None:
    """Empty the hidden parts of a cell that has run, so that no template can publish them."""
    folded = cell.metadata.get("jupyter", {}).get("outputs_hidden", cell.metadata.get("collapsed"))
    if folded or _hides(cell, "output"):
        cell.outputs = []
    if _hides_source(cell) and not is_question(cell):
        cell.source = ""


def is_question(cell: NotebookNode) -> bool:
    """A question's code is never shown, but says no more than its output, and is downloaded."""
    return holds(cell, "relviz-predict")


def holds(cell: NotebookNode, css_class: str) -> bool:
    """Whether the cell puts out an element of this class."""
    outputs = (output.get("data", {}).get("text/html", "") for output in cell.get("outputs", []))
    return any(f'class="{css_class}"' in html for html in outputs)


def _hides_source(cell: NotebookNode) -> bool:
    return cell.metadata.get("jupyter", {}).get("source_hidden") or _hides(cell, "input")


def _hides(cell: NotebookNode, part: str) -> bool:
    """By the tags of Jupyter Book and nbconvert, such as remove-input or hide_cell."""
    return any(re.fullmatch(f"(remove|hide)[-_]{part}", tag) for tag in tags(cell))
