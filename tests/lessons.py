"""What the lessons' text asks of a reader: its questions, and the controls that it names."""

import re

import nbformat

from tests.refresh_notebooks import FOLDER

NOTEBOOKS = {path.name: nbformat.read(path, 4) for path in sorted(FOLDER.glob("*.ipynb"))}
# Bold words that start with a capital and are not a control. Any other is taken for one.
TERMS = {"By the end you can", "Predict", "LDA", "NCA", "Entropy", "Fisher information"}
TERMS |= {"Kullback–Leibler divergence"}


def is_question(cell):
    return cell.source.startswith("course.predict(")


def question(cell):
    """The arguments of the cell's call: its text, the right choice and the wrong ones."""
    call = cell.source.removeprefix("course.")
    return eval(call, {"predict": lambda text, right, wrong: (text, right, wrong)})


def named_controls(notebook):
    """Each control that a page names outside the passages that are marked as needing a kernel.

    It comes with the cells of the explorers so far, of which it belongs to the last. A menu has its
    option, as in "Rule ▸ coverage".
    """
    explorers = []
    for cell in notebook.cells:
        tags = set(cell.metadata.get("tags", []))
        if cell.cell_type == "code":
            if re.search(r"explore\.\w+\(", cell.source) and "live-only" not in tags:
                explorers = [*explorers, cell]
        elif not tags & {"live-only", "needs-kernel"}:
            text = re.sub(r'<span class="needs-kernel">.*?</span>', "", cell.source)
            for bold in re.findall(r"\*\*(.+?)\*\*", text):
                if not re.match("[a-z]", bold) and bold[-1] not in ".:" and bold not in TERMS:
                    label, _, option = bold.partition(" ▸ ")
                    yield explorers, label, option
