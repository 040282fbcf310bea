import sys
from io import BytesIO

import numpy as np
import pytest
from PIL import Image

from relviz import course


def named(name, function):
    function.__name__ = name
    return function


def test_a_mistake_is_known_by_its_results_however_it_is_written():
    def entropy(p):
        return sum(q * np.log2(1 / q) for q in p if q)

    assert repr(course.check(entropy)).splitlines() == [
        "Not yet. That is in bits. The course counts in nats, so use np.log.",
        "p = [0.9, 0.1]",
        "yours: 0.468996",
        "right: 0.325083",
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
        (lambda p: p[..., 0.5], "IndexError"),
        (lambda p: sys.exit(), "SystemExit"),
        (lambda p: "many", "is 'many', and it should be a single number"),
        (lambda p: (1, [2, 3]), "is (1, [2, 3]), and it should be a single"),
        (lambda p: p, "an array of shape (2,), and it should be a single number"),
        (lambda p: np.log(-p[0]), "nan or inf"),
        (lambda p: 0.3250829733914482, "p = [0.5, 0.25, 0.25]\nyours: 0.325083\nright: 1.03972"),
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
    assert "w = [0.5, 0.2]" in course.check(named("online_update", lambda w, *_: w)).evidence


@pytest.mark.parametrize("name", ["activations", "fisher_information", "som_update"])
def test_a_wrong_result_is_drawn_beside_the_right_one(name):
    exercise = course.EXERCISES[name]
    wrong = exercise.check(lambda *arguments: exercise.solution(*arguments) / 2)
    right = exercise.check(exercise.solution)
    assert Image.open(BytesIO(wrong.picture)).format == "PNG"
    assert wrong.picture != right.picture
    assert '<img src="data:image/png' in wrong._repr_html_()


def test_a_result_that_cannot_be_drawn_is_spelled_out():
    feedback = course.check(named("online_update", lambda w, *_: w * np.inf))
    assert not feedback.picture
    assert "yours: [inf, inf]" in feedback.evidence


def test_what_an_answer_prints_is_shown_for_one_case(capsys):
    course.check(named("entropy", lambda p: print(p) or 0))
    assert capsys.readouterr().out == "[0.9 0.1]\n"


def test_a_strict_check_raises_for_all_but_a_right_answer_and_keeps_the_solution():
    def handed_out(p):
        raise NotImplementedError

    for answer, told in [(handed_out, "Not finished"), (lambda p: 0, "Not yet")]:
        with pytest.raises(AssertionError, match=told) as caught:
            course.check(named("entropy", answer), strict=True)
        assert "np.log" not in str(caught.value)
    passed = course.check(course.EXERCISES["entropy"].solution, strict=True)
    assert passed and "np.log" not in passed._repr_html_()


def test_yours_is_the_answer_even_if_wrong_and_the_solution_for_a_blank(capsys):
    answer = named("entropy", lambda p: 0)
    assert course.yours(answer) is answer
    assert not capsys.readouterr().out
    assert course.check(course.yours(named("entropy", lambda p: 2 * ...)))
    assert "Until you finish entropy" in capsys.readouterr().out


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
