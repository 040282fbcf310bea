"""A function in place of eq. 5."""

import time

import numpy as np
import pytest
from numpy.testing import assert_allclose

from relviz import RelevanceMetric, equations
from relviz.datasets import Cylinder

X, y = Cylinder().sample(1000, random_state=0)


def fit(rule, n_iter=3000, **settings):
    return RelevanceMetric(rule, 8, 0.5, 0, n_iter=n_iter, **settings).fit(X, y)


def in_place(w, x, rate, p_j, p_l):
    x -= w
    w += rate * np.log(p_j / p_l) * x
    return list(w)


@pytest.mark.parametrize("rule", [equations.online_update, in_place])
def test_a_right_rule_gives_what_online_does(rule):
    ours, theirs = fit("online", record=True), fit(rule, record=True)
    assert_allclose(theirs.history_.centers, ours.history_.centers, atol=1e-9)


def test_a_wrong_sign_loses_information():
    wrong = fit(lambda w, x, rate, p_j, p_l: w - rate * np.log(p_j / p_l) * (x - w), record=True)
    assert wrong.information_ < wrong.at(0).information_ < fit("online").information_


def test_centres_that_flee_end_the_fit_and_can_be_watched():
    model = fit(lambda w, x, rate, p_j, p_l: 1e12 * w, record=True)
    assert model.n_iter_ < 3000 and model.history_.steps[-1] == model.n_iter_
    assert np.abs(model.centers_).max() > 1e6 and np.isfinite(model.transform(X[:3])).all()


def raises(w, x, rate, p_j, p_l):
    pull = x[5]
    return w + pull


def shrinks(w, x, rate, p_j, p_l):
    return w[:2]


def takes_a_bad_log(w, x, rate, p_j, p_l):
    pull = np.log(-p_j)
    return w + pull


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        (raises, r"IndexError.*pull = x\[5\]"),
        (shrinks, r"\(2,\).*\(3,\)"),
        (takes_a_bad_log, "NaN"),
    ],
)
def test_a_fault_is_told_with_its_step_and_its_cause(rule, message):
    with pytest.raises(ValueError, match=rf"step \d+.*{rule.__name__}.*{message}"):
        fit(rule)


def test_a_slow_rule_reports_progress_early_and_can_be_interrupted():
    heard = []

    def slow(w, *_):
        time.sleep(0.02)
        return w

    def interrupt(done):
        heard.append(done)
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fit(slow, n_iter=100_000, progress=interrupt)
    assert 0 < heard[0] < 0.001
