"""A function in the place of the greedy step, and what a failed fit leaves."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from relviz import LandmarkRegressor, LandmarkSelector, equations
from relviz.datasets import make_landmarks

X, Y = make_landmarks("paper", 80, 6, 10, 3, random_state=0)
both = pytest.mark.parametrize("kind", [LandmarkRegressor, LandmarkSelector])


def fit(model):
    return model.fit(X, Y) if isinstance(model, LandmarkRegressor) else model.fit(Y)


def student(B, chosen):
    others = [k for k in range(len(B)) if k not in chosen]
    values = [equations.landmark_information(B, chosen + [k]) for k in others]  # noqa: RUF005
    return others[np.argmax(values)]


@both
@pytest.mark.parametrize("rule", [equations.greedy_step, student])
@pytest.mark.parametrize("count", ["auto", 8])
def test_a_right_step_gives_the_information_rule(kind, rule, count):
    own, right = fit(kind(count, rule)), fit(kind(count, "information"))
    assert_array_equal(own.landmarks_, right.landmarks_)
    assert_array_equal(own.expansion_, right.expansion_)


@both
def test_the_function_decides_and_cannot_spoil_the_fit(kind):
    def careless(W, chosen):
        W *= 0
        chosen.append(len(chosen))
        return chosen[-1]

    model = fit(kind(4, careless))
    assert_array_equal(model.landmarks_, range(4))
    assert model.channel_.any()


@both
@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (lambda: 1 / 0, "ZeroDivisionError"),
        (lambda: None, "nothing"),
        (lambda: [3, 4], r"\(2,\)"),
        (lambda: np.nan, "NaN"),
        (lambda: 2.5, r"2\.5.*0 to 9"),
        (lambda: -1, "-1.*0 to 9"),
        (lambda: 10, "10.*0 to 9"),
        (lambda: 1, "already chosen"),
    ],
)
def test_a_fault_names_the_step_and_the_cause(kind, fault, message):
    def mine(W, chosen):
        return fault() if len(chosen) == 2 else len(chosen)

    with pytest.raises(ValueError, match=rf"step 3.*mine.*{message}"):
        fit(kind(5, mine))


@both
def test_an_interrupted_fit_leaves_the_old_model_or_none(kind):
    def interrupted(W, chosen):
        raise KeyboardInterrupt

    for model in (kind(3), fit(kind(3))):
        before = dict(vars(model.set_params(rule=interrupted)))
        with pytest.raises(KeyboardInterrupt):
            model.fit(Y[:, :5] + 1, Y[:, :5])
        assert vars(model).keys() == before.keys()
        assert all(vars(model)[name] is value for name, value in before.items())


@both
def test_progress_is_told_between_steps(kind):
    seen, at_each_step = [], []

    def watched(W, chosen):
        at_each_step.append(len(seen))
        return len(chosen)

    fit(kind(4, watched, progress=seen.append))
    assert len(set(at_each_step)) == 4 and seen == sorted(seen) and seen[-1] == 1
