"""Picks, rebuilt rows and errors at every count, as the explorer and the tables use them."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from relviz import LandmarkRegressor, LandmarkSelector
from relviz.datasets import make_landmarks
from relviz.landmarks import MeasuredOutputs, PredictedOutputs

PROBLEM = make_landmarks("paper", 200, 6, 12, 4, noise=0.3, random_state=0)
X, Y = PROBLEM
X_NEW, Y_NEW = PROBLEM.sample(300, 1)
each_kind = pytest.mark.parametrize(
    ("outputs", "rows"),
    [
        (PredictedOutputs(X, Y), X_NEW),
        (PredictedOutputs(X, Y, as_printed=True), X_NEW),
        (MeasuredOutputs(Y), Y_NEW),
        (MeasuredOutputs(Y, standardize=False), Y_NEW),
    ],
)


@each_kind
def test_the_error_at_each_count_is_that_of_the_rebuilt_rows(outputs, rows):
    picks, unit = outputs.pick("random", 7, seed=0), np.arange(1, 13)
    rebuilt = np.array([outputs.rebuild(picks[:count], rows) for count in range(8)])
    expected = np.mean(((rebuilt - Y_NEW) / unit) ** 2, axis=1)
    assert_allclose(outputs.errors(picks, rows, Y_NEW, unit), expected, atol=1e-12)


def test_with_gaps_a_landmark_is_stood_in_for_and_only_known_cells_are_scored():
    outputs, rows, picks = MeasuredOutputs(Y), Y_NEW.copy(), np.array([4, 1, 7])
    rows[:, 1] = rows[100:, 2] = np.nan
    errors = outputs.errors(picks, rows, rows)
    without = outputs.errors(picks[[0, 2]], Y_NEW[:100], Y_NEW[:100])
    assert_allclose(errors[:, 2], without[[0, 1, 1, 2], 2])


@each_kind
@pytest.mark.parametrize("rule", ["information", "coverage"])
def test_the_next_pick_has_the_largest_gain(outputs, rows, rule):
    picks = outputs.pick(rule, 4)
    assert_array_equal([outputs.gains(rule, picks[:count]).argmax() for count in range(4)], picks)


def test_the_estimators_make_the_same_picks_and_nearly_the_same_errors():
    regressor, selector = LandmarkRegressor(4).fit(X, Y), LandmarkSelector(4, swap=False).fit(Y)
    measured = selector.inverse_transform(selector.transform(Y_NEW))
    for outputs, rows, model, picks, answer in [
        (PredictedOutputs(X, Y), X_NEW, regressor, regressor.landmarks_, regressor.predict(X_NEW)),
        (MeasuredOutputs(Y), Y_NEW, selector, selector.order_, measured),
    ]:
        assert_array_equal(outputs.pick(model.rule, 4), picks)
        error = outputs.errors(picks, rows, Y_NEW)[-1].mean()
        assert error == pytest.approx(np.mean((answer - Y_NEW) ** 2), rel=0.02)
