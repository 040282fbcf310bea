"""What checking needs, what `compare` allows, and what `yours` hands to later cells."""

import subprocess
import sys

import numpy as np
import pytest

from relviz import course

NUMPY_ALONE = """
import sys
for name in "matplotlib pandas scipy sklearn IPython ipywidgets".split():
    sys.modules[name] = None
from relviz import course
for exercise in course.EXERCISES.values():
    course.check(exercise.solution, strict=True)
"""


def leading(A):
    return np.linalg.eigh(A)[1][:, -1]


def eigenvector(compare):
    cases = [(np.array([[2.0, 1], [1, 3]]),), (np.diag([1.0, 5, 2]),)]
    mistakes = {"That is the least.": ("-1]", "0]")}
    return course.Exercise(leading, cases=cases, mistakes=mistakes, compare=compare)


def test_checking_needs_numpy_alone():
    subprocess.run([sys.executable, "-c", NUMPY_ALONE], check=True)


def test_compare_lets_an_eigenvector_have_either_sign():
    assert not eigenvector(None).check(lambda A: -leading(A))
    exercise = eigenvector(lambda yours, right: np.isclose(abs(yours @ right), 1))
    assert exercise.check(leading) and exercise.check(lambda A: list(-leading(A)))
    for answer, told in [
        (lambda A: -np.linalg.eigh(A)[1][:, 0], "That is the least."),
        (lambda A: leading(A)[None], "shape (1, 2)"),
        (lambda A: "text", "should be an array of shape (2,)"),
        (lambda A: 1 / 0, "led to an error"),
        (lambda A: ..., "Replace each"),
    ]:
        assert told in exercise.check(answer).message


def test_a_broken_compare_is_the_lecturers_error():
    with pytest.raises(ZeroDivisionError):
        eigenvector(lambda yours, right: 1 / 0).check(leading)
    with pytest.raises(TypeError, match="compare must be a function"):
        eigenvector("sign")


@pytest.mark.parametrize("name", ["route_length", "rebuild"])
@pytest.mark.parametrize("answer", [lambda *_: 1 / 0, lambda *a: a[0][0], lambda *_: "far"])
def test_an_answer_that_later_cells_cannot_use_gives_way_to_the_solution(name, answer, capsys):
    exercise = course.EXERCISES[name]
    assert exercise.yours(answer) is exercise.solution
    assert f"Your {name} raises an error or gives the wrong shape" in capsys.readouterr().out
