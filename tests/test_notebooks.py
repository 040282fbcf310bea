"""What the stored notebooks hold. nbval checks that they compute it again."""

import re
from base64 import b64decode, b64encode
from io import BytesIO

import nbformat
import numpy as np
import pytest
from ipywidgets import Widget
from PIL import Image

from relviz import course
from tests.lessons import NOTEBOOKS, named_controls
from tests.refresh_notebooks import FOLDER, WIDGET_VIEW, strip
from tests.released.files import recorded

ALWAYS_ON_A_PAGE = {"Play", "Step", "Rewind", "Details", "Metric as", "What was done to the table"}
SETTINGS = {  # by the label of their control. tests/browser/test_predict.py looks at real pages.
    "Data": "world",
    "Maps": "maps",
    "Model": "model",
    "New seed": "random_state",
    "Rule": "rule",
    "Steepness": "steepness",
    "σ": "sigma",
}
RULES = {  # each with its lesson, and the way in which the lesson says to break it
    "online_update": ("02-training.ipynb", "p_j / p_l", "p_l / p_j"),
    "som_update": ("04-som.ipynb", "np.exp(-(apart**2) / (2 * width**2))", "apart == 0"),
    "greedy_step": ("05-landmarks.ipynb", "[*chosen, k]", "[k]"),
}
every_notebook = pytest.mark.parametrize("name", NOTEBOOKS)


def cells(name, kind):
    return [cell for cell in NOTEBOOKS[name].cells if cell.cell_type == kind]


def links(name):
    text = "\n".join(cell.source for cell in cells(name, "markdown"))
    return re.findall(r"\]\((\S+?\.ipynb)\)", text)


def blank_cell(exercise):
    return f"{exercise.blank}\n\n\ncourse.check({exercise.name})"


@every_notebook
def test_it_was_run_from_top_to_bottom_and_its_printed_claims_held(name):
    code = cells(name, "code")
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    for output in (output for cell in code for output in cell.outputs):
        assert output.output_type != "error"
        assert output.get("name") != "stderr"
        assert "False" not in output.get("text", "")
    assert not [cell for cell in code if "nbval" in f"{cell.source} {cell.metadata}".lower()]


@every_notebook
def test_each_explorer_has_one_still_and_no_widget_state(name):
    text = (FOLDER / name).read_text(encoding="utf-8")
    assert WIDGET_VIEW not in text and "widgets" not in NOTEBOOKS[name].metadata
    assert len(text) < 1_200_000
    drawn = [c for c in cells(name, "code") if re.search(r"explore\.\w+\(|gallery\(", c.source)]
    assert drawn
    for cell in drawn:
        assert sum("image/png" in output.get("data", {}) for output in cell.outputs) == 1


def test_links_lead_from_the_start_page_to_every_notebook_and_from_each_lesson_to_the_next():
    assert {link for name in NOTEBOOKS for link in links(name)} == set(NOTEBOOKS)
    start, *lessons, gallery = NOTEBOOKS
    assert list(dict.fromkeys(links(start))) == [*lessons, gallery]
    assert [links(name)[-1] for name in (start, *lessons[:-1])] == lessons


def test_each_exercise_is_set_once_and_left_blank():
    sources = [cell.source for name in NOTEBOOKS for cell in cells(name, "code")]
    blanks = [source for source in sources if "course.check(" in source]
    assert sorted(blanks) == sorted(map(blank_cell, course.EXERCISES.values()))


def test_the_released_lessons_keep_their_names_and_count_as_older():
    for release, edition in {"0.1.0": 1, "0.2.0": 2}.items():
        for name in recorded(release, "lessons")["cells"].keys() - {"gallery"}:
            assert NOTEBOOKS[f"{name}.ipynb"].metadata.relviz.edition > edition


@every_notebook
def test_the_variants_are_those_that_the_text_asks_for(name):
    asked = {}
    for explorers, label, option in named_controls(NOTEBOOKS[name]):
        if label not in ALWAYS_ON_A_PAGE:
            asked[explorers[-1].id, SETTINGS[label]] = option.lower()
    declared = {
        (cell.id, setting): value if isinstance(value, str) else ""
        for cell in cells(name, "code")
        for variant in cell.metadata.get("relviz", {}).get("variants", [])
        for setting, value in variant.items()
    }
    assert declared == asked


@every_notebook
def test_no_panel_is_named_by_a_place_that_it_loses_on_a_phone(name):
    text = "\n".join(cell.source for cell in NOTEBOOKS[name].cells)
    places = r"(on the|lower|upper) (left|right)\b|(left|right|middle) (panel|picture|plate)"
    assert not re.search(places, text, re.IGNORECASE)


def test_the_teaching_guide_plans_for_the_decks_that_the_tags_make():
    guide = (FOLDER.parent / "docs/teaching.md").read_text(encoding="utf-8")
    every_cell = (cell for notebook in NOTEBOOKS.values() for cell in notebook.cells)
    tags = {tag for cell in every_cell for tag in cell.metadata.get("tags", [])} - {"live-only"}
    assert tags == {f"slides:{deck}" for deck in re.findall(r"`decks/([\w-]+)\.html`", guide)}


@pytest.mark.hosts
@pytest.mark.parametrize("rule", RULES)
def test_a_students_rule_drives_the_explorer_below_it(rule):
    (lesson, old, new), exercise = RULES[rule], course.EXERCISES[rule]
    sources, scope, pictures = [cell.source for cell in cells(lesson, "code")], {}, []
    exec(sources[0], scope)
    for answer in (exercise.blank, exercise.source, exercise.source.replace(old, new)):
        exec(answer, scope)
        view = eval(sources[sources.index(blank_cell(exercise)) + 1], scope)
        assert view.error is None
        view.figure().savefig(file := BytesIO(), format="raw", dpi=40)
        pictures.append(hash(file.getvalue()))
        view.close()
    blank, right, broken = pictures
    assert blank == right != broken


@pytest.mark.hosts
@every_notebook
def test_it_runs_with_its_exercises_solved(name, monkeypatch, tmp_path, capsys):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    monkeypatch.setattr("matplotlib.pyplot.show", lambda: None)
    solved = {blank_cell(e): e for e in course.EXERCISES.values()}
    scope = {}
    for cell in cells(name, "code"):
        exercise = solved.get(cell.source)
        exec(exercise.source if exercise else cell.source, scope)
        assert not exercise or course.check(scope[exercise.name])
    Widget.close_all()
    assert not re.search("False|stands in", capsys.readouterr().out)


def test_stripping_leaves_a_smaller_still_and_no_widget():
    pixels = np.random.default_rng(0).integers(256, size=(60, 80, 3), dtype="uint8")
    picture, file = Image.fromarray(pixels), BytesIO()
    picture.save(file, "PNG")
    data = {WIDGET_VIEW: {"model_id": "a"}, "image/png": b64encode(file.getvalue()).decode()}
    cell = nbformat.v4.new_code_cell(outputs=[nbformat.v4.new_output("display_data", data)])
    metadata = {"widgets": {}, "relviz": {"edition": 7}}
    notebook = strip(nbformat.v4.new_notebook(cells=[cell], metadata=metadata))
    assert "widgets" not in notebook.metadata and notebook.metadata.relviz.edition == 7
    (still,) = notebook.cells[0].outputs[0].data.values()
    assert Image.open(BytesIO(b64decode(still))).size == picture.size
    assert len(b64decode(still)) < len(file.getvalue()) / 2
