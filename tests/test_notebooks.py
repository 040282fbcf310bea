"""The stored notebooks' form. nbval checks what they compute."""

import re
from base64 import b64decode, b64encode
from io import BytesIO

import nbformat
import numpy as np
import pytest
from PIL import Image

from relviz.course._exercises import EXERCISES
from tests.refresh_notebooks import FOLDER, WIDGET_VIEW, strip

NOTEBOOKS = {path.name: nbformat.read(path, 4) for path in sorted(FOLDER.glob("*.ipynb"))}
LESSONS = [name for name in NOTEBOOKS if re.match("0[1-6]", name)]
every_notebook = pytest.mark.parametrize("name", NOTEBOOKS)
every_lesson = pytest.mark.parametrize("name", LESSONS)


def cells(name, kind):
    return [cell for cell in NOTEBOOKS[name].cells if cell.cell_type == kind]


def prose(name):
    return "\n\n".join(cell.source for cell in cells(name, "markdown"))


def exercises(name):
    return [cell for cell in cells(name, "code") if "course.check(" in cell.source]


def widgets(cell):
    bundles = (output.get("data", {}) for output in cell.get("outputs", []))
    return [b for b in bundles if re.match("<relviz (explorer|gallery)", b.get("text/plain", ""))]


@every_notebook
def test_it_was_run_from_top_to_bottom_with_no_complaint(name):
    code = cells(name, "code")
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    for output in (output for cell in code for output in cell.outputs):
        assert output.output_type != "error"
        assert output.get("name") != "stderr"


@every_notebook
def test_it_holds_stills_and_no_widget_state(name):
    text = (FOLDER / name).read_text(encoding="utf-8")
    assert WIDGET_VIEW not in text
    assert "widgets" not in NOTEBOOKS[name].metadata
    assert all("image/png" in still for cell in cells(name, "code") for still in widgets(cell))
    assert "image/png" in text
    assert len(text) < 1_200_000


@every_notebook
def test_nbval_is_told_to_skip_nothing(name):
    for cell in cells(name, "code"):
        assert "nbval" not in f"{cell.source} {cell.metadata}".lower()


@every_notebook
def test_its_links_lead_to_notebooks(name):
    assert set(re.findall(r"\]\((.*?\.ipynb)\)", prose(name))) <= set(NOTEBOOKS)


def test_the_start_page_links_every_other_notebook():
    assert [name for name in NOTEBOOKS if f"({name})" not in prose("00-start.ipynb")] == [
        "00-start.ipynb"
    ]


def test_the_blank_cells_are_the_exercises_each_once():
    blanks = [cell.source for name in LESSONS for cell in exercises(name)]
    assert sorted(blanks) == sorted(exercise.cell for exercise in EXERCISES.values())


@every_lesson
def test_a_lesson_has_two_or_three_unfinished_exercises(name):
    assert len(exercises(name)) in (2, 3)
    for cell in exercises(name):
        assert cell.outputs[0].data["text/plain"].startswith("Not finished")


@every_lesson
def test_a_lesson_opens_with_its_aims_and_ends_with_reading(name):
    first, *_, last = cells(name, "markdown")
    assert re.search(r"\*\*Time:\*\* \d+ minutes\. \*\*Before this:\*\*", first.source)
    assert "**By the end you can**" in first.source
    assert re.search(r"## Summary.*\*\*Read:\*\*", last.source, re.DOTALL)


@every_lesson
def test_each_explorer_has_a_question_before_it_and_an_answer_after_it(name):
    sequence = NOTEBOOKS[name].cells
    places = [k for k, cell in enumerate(sequence) if widgets(cell)]
    assert places
    for k in places:
        assert sequence[k - 1].source.splitlines()[-1].startswith("> **Predict.**")
        assert sequence[k + 1].source.startswith("**What you see.**")


@every_lesson
def test_code_cells_are_a_few_lines(name):
    assert max(len(cell.source.splitlines()) for cell in cells(name, "code")) <= 8


def test_stripping_leaves_a_smaller_still_and_no_widget():
    pixels = np.random.default_rng(0).integers(256, size=(60, 80, 3), dtype="uint8")
    picture, file = Image.fromarray(pixels), BytesIO()
    picture.save(file, "PNG")
    data = {WIDGET_VIEW: {"model_id": "a"}, "image/png": b64encode(file.getvalue()).decode()}
    cell = nbformat.v4.new_code_cell(outputs=[nbformat.v4.new_output("display_data", data)])
    notebook = strip(nbformat.v4.new_notebook(cells=[cell], metadata={"widgets": {}}))
    assert "widgets" not in notebook.metadata
    (still,) = notebook.cells[0].outputs[0].data.values()
    assert Image.open(BytesIO(b64decode(still))).size == picture.size
    assert len(b64decode(still)) < len(file.getvalue()) / 2
