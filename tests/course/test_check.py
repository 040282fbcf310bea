import sys
from io import BytesIO

import numpy as np
import pytest
from PIL import Image

from relviz import course
from relviz.course._exercises import EXERCISES
from relviz.course._exercises.information import BITS


def named(name, function):
    function.__name__ = name
    return function


def test_a_mistake_is_known_by_its_results_however_it_is_written():
    def entropy(p):
        return sum(q * np.log2(1 / q) for q in p if q)

    assert repr(course.check(entropy)).splitlines() == [
        f"Not yet. {BITS.message}",
        "p = [0.9, 0.1]",
        "yours: 0.469",
        "right: 0.3251",
    ]


def test_a_crash_is_reported_with_its_line():
    def entropy(p):
        return p[7]

    feedback = course.check(entropy)
    assert feedback.verdict == "Not yet"
    assert "in the line: return p[7]\nIndexError" in feedback.evidence


@pytest.mark.parametrize(
    ("answer", "told"),
    [
        (lambda p: None, "return the result"),
        (lambda p: np.log(...), "Replace each ..."),
        (lambda: 0, "TypeError"),
        (lambda p: sys.exit(), "SystemExit"),
        (lambda p: "many", "a number or an array, not 'many'"),
        (lambda p: (1, [2, 3]), "a number or an array, not (1, [2, 3])"),
        (lambda p: p, "an array of shape (2,), and it should be a single number"),
        (lambda p: np.log(-p[0]), "nan or inf"),
        (lambda p: 0.3250829733914482, "p = [0.5, 0.25, 0.25]\nyours: 0.3251\nright: 1.04"),
        (lambda p: 0.3250829733914482 if len(p) == 2 else None, "returns nothing"),
    ],
)
def test_any_answer_gets_feedback(answer, told):
    feedback = course.check(named("entropy", answer))
    assert not feedback
    assert told in repr(feedback)


def test_an_answer_may_change_its_arguments():
    def online_update(w, x, rate, p_j, p_l):
        w += rate * np.log(p_j / p_l) * (x - w)
        return w

    assert course.check(online_update)
    assert EXERCISES["online_update"].arguments(0)[0].tolist() == [0.5, 0.2]


@pytest.mark.parametrize("name", ["activations", "fisher_information", "som_update"])
def test_a_wrong_result_is_drawn_beside_the_right_one(name):
    exercise = EXERCISES[name]
    wrong, right = (course.check(exercise.answer(m)) for m in (exercise.mistakes[0], None))
    assert Image.open(BytesIO(wrong.picture)).format == "PNG"
    assert wrong.picture != right.picture
    assert '<img src="data:image/png' in wrong._repr_html_()


def test_a_result_that_cannot_be_drawn_is_spelled_out():
    feedback = course.check(named("online_update", lambda w, *_: w * np.inf))
    assert not feedback.picture
    assert "yours: [inf, inf]" in feedback.evidence


def test_help_stays_folded():
    unfinished = course.check(named("entropy", lambda p: ...))
    for folded in (course.hint("entropy"), course.solution("entropy")):
        assert folded._repr_html_().startswith("<details><summary")
        assert folded._repr_html_() in unfinished._repr_html_()
        assert "np.log" in folded.text
        assert "np.log" not in repr(folded) + repr(unfinished)


def test_a_students_text_stays_text():
    def entropy(p):
        raise ValueError("</pre><b>$x_{$ 長さ")

    assert "&lt;/pre&gt;&lt;b&gt;$x_{$ 長さ" in course.check(entropy)._repr_html_()


def test_a_wrong_name_or_a_call_is_explained():
    with pytest.raises(
        ValueError, match=r"No exercise is called 'entropi'\. The names are entropy"
    ):
        course.hint("entropi")
    with pytest.raises(ValueError, match="No exercise is called '<lambda>'"):
        course.check(lambda p: 0)
    with pytest.raises(TypeError, match="with no brackets"):
        course.check(0.3)
