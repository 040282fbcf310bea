"""The code cells of the lessons of release 0.1.0, of which students have copies."""

import re

import pytest
from ipywidgets import Widget

from tests.released.files import recorded

LESSONS = recorded("lessons")


@pytest.mark.parametrize("name", LESSONS["cells"])
def test_a_lesson_runs_with_its_exercises_blank_and_solved_and_its_claims_hold(
    name, capsys, monkeypatch, tmp_path
):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    scope = {}
    for cell in LESSONS["cells"][name]:
        if exercise := re.search(r"course\.check\((\w+)\)", cell):
            exec(cell, scope)
            assert repr(eval(exercise[0], scope)).startswith("Not finished")
            exec(LESSONS["solutions"][exercise[1]], scope)
            assert eval(exercise[0], scope)
        else:
            exec(cell, scope)
    Widget.close_all()
    assert [line for line in capsys.readouterr().out.splitlines() if "False" in line] == []
