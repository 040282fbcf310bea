"""What a lecturer keeps from readers: whole cells, their code, their outputs, and solutions."""

import re

from nbformat import NotebookNode

NBGRADER_MARKS = r"(?s)(?:[#=]+ *)?BEGIN (SOLUTION|HIDDEN TESTS|MARK SCHEME).*?(END \1[#= ]*|\Z)"
NO_SECRET = r"(?s)((from relviz import \w+\s+)?course\.predict\((?:(?!\n\w).)*\))?\s*"
# A folded solution, and the verdict on an answer that readers are not shown.
GIVEAWAYS = (
    r'(?s)<details><summary class="relviz-solution".*?</details>'
    r'|<div class="relviz-feedback"[^>]*><p[^>]*><b>Right\..*?</div>'
)


def tags(cell: NotebookNode) -> list[str]:
    return cell.metadata.get("tags", [])


def shown(notebook: NotebookNode) -> list[NotebookNode]:
    """The cells that may have something to show. All cells run, whether they are shown or not."""
    return [
        cell
        for cell in notebook.cells
        if "live-only" not in tags(cell)
        and not _hides(cell, "cell" if cell.cell_type == "code" else "cell|input")
    ]


def redact(cell: NotebookNode) -> None:
    """Empty the hidden parts of a code cell that has run, so that no template can publish them.

    Code that only asks a question says no more than its output, and so is kept for the download.
    """
    if _hides(cell, "output"):
        cell.outputs = []
    if name := re.search(r'class="relviz-predict"[^>]*data-name="(.*?)"', html_of(cell)):
        cell.metadata.relviz_question = name[1]
    if _hides(cell, "cell|input") and not re.fullmatch(NO_SECRET, cell.source):
        cell.source, cell.metadata.relviz_withheld = "", True


def hide_solution(cell: NotebookNode) -> None:
    """Take out what nbgrader would, with what that code put out, and any folded solution."""
    cell.source, is_cut = re.subn(NBGRADER_MARKS, "...", cell.source)
    role = cell.metadata.get("nbgrader", {})
    if role.get("solution") and not (is_cut or "checksum" in role):  # a released cell has one
        cell.source, is_cut = "...", True
    for output in cell.get("outputs", []):
        html = output.get("data", {}).get("text/html")
        if is_cut or html:
            output.data = {"text/html": "" if is_cut else re.sub(GIVEAWAYS, "", html)}


def html_of(cell: NotebookNode) -> str:
    """The HTML that a cell put out."""
    return "".join(out.get("data", {}).get("text/html", "") for out in cell.get("outputs", []))


def _hides(cell: NotebookNode, parts: str) -> bool:
    """By being saved collapsed, or by a tag of Jupyter Book or nbconvert, such as hide_cell."""
    view = cell.metadata.get("jupyter", {})
    collapsed = {
        "hide-input": view.get("source_hidden"),
        "hide-output": view.get("outputs_hidden", cell.metadata.get("collapsed")),
    }
    marks = [*tags(cell), *filter(collapsed.get, collapsed)]
    return any(re.fullmatch(f"(remove|hide)[-_]({parts})", mark) for mark in marks)
