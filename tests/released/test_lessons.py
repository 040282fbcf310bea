"""The code cells of the lessons of each release, of which students have copies."""

import re

import pytest
from ipywidgets import Widget
from matplotlib import pyplot

from tests.released.files import each, recorded


@pytest.mark.parametrize(("release", "name"), each("lessons", "cells"))
def test_a_lesson_runs_with_its_exercises_blank_and_solved_and_its_claims_hold(
    release, name, capsys, monkeypatch, tmp_path
):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    monkeypatch.setattr("matplotlib.pyplot.show", lambda: None)
    lessons, scope = recorded(release, "lessons"), {}
    for cell in lessons["cells"][name]:
        exec(cell, scope)
        if exercise := re.search(r"course\.check\((\w+)\)", cell):
            assert repr(eval(exercise[0], scope)).startswith("Not finished")
            exec(lessons["solutions"][exercise[1]], scope)
            assert eval(exercise[0], scope)
    Widget.close_all()
    pyplot.close("all")
    printed = capsys.readouterr().out
    assert [line for line in printed.splitlines() if "False" in line] == []
    assert printed.count("True") == lessons["claims"][name]
