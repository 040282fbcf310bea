"""A user's rule can fail in many ways. Each names the step, and an exception the user's line."""

import linecache
from functools import partial

import numpy as np
import pytest

from relviz.fitting import guarded


def raises(w):
    return np.linalg.inv(np.zeros((2, 2)))  # the error comes from deep in a library


def two_returns(w):
    if w[0] > 0:
        return w[:1]
    return w


def makes_nan(w):
    logs = np.log(-w)
    return w + logs


def calls_a_helper(w):
    return raises(w)


def forgets_return(w):
    w += 1


def wrong_arguments(w, x):
    return w


class Callable:
    def __call__(self, w):
        return w * np.nan


@pytest.mark.parametrize(
    ("rule", "fault"),
    [
        (raises, "LinAlgError.*np.linalg.inv"),
        (calls_a_helper, "LinAlgError.*np.linalg.inv"),
        (two_returns, r"\(1,\).*\(2,\)"),
        (partial(makes_nan), "NaN"),
        (forgets_return, "nothing"),
        (wrong_arguments, "TypeError"),
        (Callable(), "NaN"),
        (lambda w: w / 0, "infinity"),
        (lambda w: ["a", "b"], "numbers"),
        (lambda w: w * 1j, "real"),
    ],
)
def test_a_fault_names_the_step_and_the_cause(rule, fault):
    with pytest.raises(ValueError, match=f"1,234.*{fault}"):
        guarded(rule, (2,))(1234, np.ones(2))


def test_the_line_is_found_in_a_notebook_cell():
    source, cell = "def mine(w):\n    w = w + 1\n    return w[5]\n", {}
    linecache.cache["<cell 3>"] = len(source), None, source.splitlines(True), "<cell 3>"
    exec(compile(source, "<cell 3>", "exec"), cell)
    with pytest.raises(ValueError, match=r"mine raised IndexError.*line 3: return w\[5\]"):
        guarded(cell["mine"], (2,))(1, np.ones(2))


def test_a_rule_that_works_in_place_changes_only_copies():
    def in_place(w, chosen):
        w += 1
        chosen.append(3)
        return w

    w, chosen = np.zeros(2), [1]
    assert guarded(in_place, (2,))(1, w, chosen).tolist() == [1, 1]
    assert (w.tolist(), chosen) == ([0, 0], [1])


def test_a_complaint_gets_the_step_too():
    call = guarded(lambda: 7, complaint=lambda k: f"picked {k:g} twice")
    with pytest.raises(ValueError, match=r"step 2.*picked 7 twice"):
        call(2)


def test_an_interrupt_passes_through():
    def interrupted():
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        guarded(interrupted)(1)
