"""A lecturer's own exercise."""

import numpy as np
import pytest

from relviz import course


def entropy(p):
    """In bits."""
    return -np.sum(p * np.log2(p))


def exercise(solution=entropy, **options):
    return course.Exercise(solution, **{"cases": [(np.array([0.5, 0.25, 0.25]),)]} | options)


def test_the_blank_has_the_solutions_head_and_the_stubs_body():
    blank = exercise(stub="bits = ...\nreturn ...").blank
    assert blank == 'def entropy(p):\n    """In bits."""\n    bits = ...\n    return ...'


def test_it_leaves_the_courses_exercise_of_that_name_alone():
    assert exercise().check(entropy)
    assert not course.check(entropy)


def test_a_mistake_is_a_function_or_an_edit():
    own = exercise(mistakes={"Nats.": ("log2", "log"), "A count.": len})
    assert own.check(lambda p: -p @ np.log(p)).message == "Nats."
    assert own.check(lambda p: p.size).message == "A count."


def test_random_cases_catch_an_answer_learned_by_heart_and_are_always_the_same():
    first, second = (exercise(random_case=lambda rng: (rng.dirichlet([1, 1]),)) for _ in "12")
    assert exercise().check(lambda p: 1.5)
    assert not first.check(lambda p: 1.5)
    assert repr(first.check(lambda p: 1.5)) == repr(second.check(lambda p: 1.5))


def test_arguments_keep_their_types_and_results_need_not_be_numbers():
    def summary(words, sizes):
        return words[-1].upper(), np.cumsum(sizes), {"count": len([*words, "end"]) / 3}

    own = exercise(summary, cases=[(["a", "b"], (0.1, 0.2))])
    assert own.check(lambda words, sizes: (words.pop().upper(), [0.1, 0.3], {"count": 1.0}))
    assert not own.check(lambda words, sizes: ("b", [0.1, 0.3], {"count": 1}))
    assert not own.check(lambda words, sizes: ("B", [0.1, 0.3], {"count": 2}))
    assert not own.check(lambda words, sizes: 1.0)


def test_a_solution_whose_source_python_has_not_kept_still_checks():
    exec("def double(x): return 2 * x", namespace := {})
    feedback = exercise(namespace["double"]).check(lambda x: x + x)
    assert feedback and "Solution" not in feedback._repr_html_()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"solution": "def entropy(p): ..."}, "solution must be a function"),
        ({"cases": []}, "nothing to try"),
        ({"cases": [np.ones(2)]}, r"A case is a tuple of arguments, such as \(x,\)"),
        ({"cases": [(1, 2)]}, "(?s)solution of entropy gives no result.*TypeError"),
        ({"mistakes": {"No.": ("log3", "log")}}, "'log3' is not in the source"),
        ({"picture": "bars"}, "picture must be one of"),
    ],
)
def test_a_fault_in_the_exercise_is_the_lecturers_error(options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        exercise(**options).check(entropy)
