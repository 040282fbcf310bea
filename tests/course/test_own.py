"""A lecturer's own exercise."""

import itertools

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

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


def test_small_results_are_held_to_their_own_size():
    def likelihood(p):
        return np.prod(p)

    own = exercise(likelihood, cases=[(np.full(12, 0.1),), (np.full(20, 0.1),)])
    assert own.check(lambda p: np.exp(np.log(p).sum()))
    assert not own.check(lambda p: 0)
    assert not own.check(lambda p: -p.prod())


def test_one_large_result_does_not_excuse_the_others():
    own = exercise(lambda n: 10.0**n, cases=[(0,), (20,), (21,)])
    assert not own.check(lambda n: 10.0**n + 1)


@pytest.mark.parametrize(("guard", "right"), [(1e-9, True), (1e-8, True), (1e-4, False)])
def test_a_small_guard_against_the_log_of_zero_is_right(guard, right):
    feedback = course.EXERCISES["entropy"].check(lambda p: -np.sum(p * np.log(p + guard)))
    assert bool(feedback) == right


TABLE = pd.DataFrame({"g": list("aab"), "v": [1.0, 2, 7]})


def test_labels_count_where_both_results_have_them():
    own = exercise(lambda d: d.groupby("g").v.mean(), cases=[(TABLE,)], picture="table")
    assert own.check(lambda d: pd.Series([1.5, 7], ["a", "b"])).picture
    assert own.check(lambda d: [1.5, 7])
    assert "labels" in own.check(lambda d: pd.Series([1.5, 7], ["b", "a"])).message


def test_a_table_with_text_and_gaps_is_compared_cell_by_cell():
    def lagged(d):
        return d.assign(w=d.v.shift() / 3 * 10, n=pd.array([1, None, 2]), t=pd.NaT)

    own = exercise(lagged, cases=[(TABLE,)])
    assert own.check(lambda d: lagged(d).assign(w=d.v.shift() * 3.333333))
    for wrong in ({"w": 1.0}, {"g": "a"}, {"n": 1}):
        assert not own.check(lambda d, wrong=wrong: lagged(d).assign(**wrong))


def test_a_sparse_matrix_is_compared_by_its_numbers():
    def diagonal(p):
        return sparse.csr_array(np.diag(p))

    own = exercise(diagonal)
    assert own.check(lambda p: sparse.diags(p))
    assert own.check(lambda p: np.diag(p))
    assert not own.check(lambda p: sparse.diags(p[::-1]))


def test_a_generator_is_compared_by_what_it_yields():
    def running(p):
        yield from np.cumsum(p)

    own = exercise(running)
    assert own.check(lambda p: itertools.accumulate(p))
    assert not own.check(lambda p: iter(p))
    assert not own.check(lambda p: itertools.cycle(np.cumsum(p)))
    assert not own.check(lambda p: (p[k] for k in range(9)))


def test_a_part_of_the_result_is_only_wrong():
    own = exercise(lambda x: (x.mean(), x - x.mean()))
    assert own.check(lambda x: x - x.mean()).verdict == "Not yet"


STEP = 0.5


def test_the_blank_keeps_types_and_defaults_as_they_can_be_pasted():
    def layer(x: np.ndarray, act=np.tanh, *, h=STEP) -> np.ndarray:
        return h * act(x)

    head = "def layer(x: np.ndarray, act=np.tanh, *, h=0.5) -> np.ndarray:"
    assert exercise(layer).blank == f"{head}\n    return ..."


def test_a_head_may_take_several_lines_and_its_comments_stay_out():
    def shifted(
        x,
        by=(1, 2),
    ):  # add it: psst
        # psst
        return x + by[0]

    own = exercise(shifted, mistakes={"Minus.": ("+", "-")})
    assert own.blank == "def shifted(\n    x,\n    by=(1, 2),\n):\n    return ..."
    assert own.check(lambda x: x - 1).message == "Minus."


def test_an_edit_leaves_the_def_line_alone():
    def sum_of_squares(x):
        return np.sum(x**2)

    own = exercise(sum_of_squares, mistakes={"A mean.": ("sum", "mean")})
    assert own.check(lambda x: np.mean(x**2)).message == "A mean."


def test_a_large_count_that_is_one_off_is_wrong():
    own = exercise(lambda n: n * (n + 1) // 2, cases=[(1000,)])
    assert own.check(lambda n: sum(range(n + 1)))
    assert not own.check(lambda n: sum(range(2, n + 1)))


def test_a_large_result_is_shown_by_its_ends():
    feedback = course.Exercise(lambda n: np.arange(n), cases=[(50,)]).check(np.ones)
    assert "right: [0, 1, 2, ..., 47, 48, 49]" in repr(feedback)
