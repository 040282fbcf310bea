"""Sensors that are fixed, barred, patchy, drifting or dead."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import load_breast_cancer

from relviz import LandmarkSelector, equations


def gauges(n, k, seed=0, noise=0.05, factors=3):
    rng = np.random.default_rng(seed)
    return rng.normal(size=(n, factors)) @ rng.normal(size=(factors, k)) + rng.normal(
        0, noise, (n, k)
    )


def rmse(model, Y, failed=(), axis=None):
    measured = model.transform(Y)
    measured[:, list(failed)] = np.nan
    return np.sqrt(np.mean((model.inverse_transform(measured) - Y) ** 2, axis=axis))


@pytest.mark.parametrize("count", [2, 5, "auto"])
@pytest.mark.parametrize(
    "rule", ["coverage", "information", "group_lasso", "random", equations.greedy_step]
)
def test_every_rule_keeps_and_excludes(rule, count):
    Y = pd.DataFrame(gauges(80, 12, noise=0.3)).add_prefix("g")
    best = LandmarkSelector(5, rule, random_state=0).fit(Y).landmarks_
    others = np.setdiff1d(range(12), best)
    keep = [f"g{others[3]}", others[0]]
    model = LandmarkSelector(count, rule, random_state=0, keep=keep, exclude=best).fit(Y)
    assert list(model.order_[:2]) == [others[3], others[0]]
    assert set(model.order_) <= set(others) and len(set(model.order_)) == model.n_landmarks_
    assert count in ("auto", model.n_landmarks_) and model.errors_[best].all()


def test_the_picks_make_up_for_what_is_kept():
    Y = np.repeat(gauges(200, 3, factors=30), 4, axis=1) + gauges(200, 12, 1, factors=0)
    for rule in ("coverage", "information"):
        assert list(LandmarkSelector(3, rule, keep=[5]).fit(Y).landmarks_ // 4) == [0, 1, 2]
    assert LandmarkSelector(keep=[0, 1, 2]).fit(Y).n_landmarks_ == 5
    assert list(LandmarkSelector(exclude=range(1, 12)).fit(Y).landmarks_) == [0]


def test_a_name_goes_before_a_position():
    Y = pd.DataFrame(gauges(30, 3), columns=[400, 0, 410])
    assert list(LandmarkSelector(2, keep=[0, 410]).fit(Y).landmarks_) == [1, 2]


@pytest.mark.parametrize(("n", "noise"), [(25, 0.5), (300, 0.01), (300, 1)])
@pytest.mark.parametrize("failed", [[0], [5], [1, 2], [0, 2, 3, 4, 5]])
def test_a_failed_sensor_costs_no_more_than_never_having_had_it(n, noise, failed):
    past, later = np.split(gauges(n + 500, 30, 1, noise, factors=5) + 100, [n])
    model = LandmarkSelector(6).fit(past)
    rest = np.delete(model.landmarks_, failed)
    without = LandmarkSelector(len(rest), keep=rest).fit(past)
    assert rmse(model, later, failed) < 1.05 * rmse(without, later)


def twins():
    Y = gauges(560, 20, noise=0.2, factors=6)
    return np.c_[Y, Y + gauges(560, 20, 1, noise=0.001, factors=0)]


def smooth_field():
    """With a little noise. Without any, the errors to compare would be those of rounding."""
    x = np.linspace(0, 1, 60)
    field = gauges(560, 60, noise=1, factors=0) @ np.exp(-50 * (x[:, None] - x) ** 2)
    return field + gauges(560, 60, 1, noise=0.001, factors=0)


def tumours():
    Y = np.random.default_rng(0).permutation(load_breast_cancer().data)
    return Y / Y.std(axis=0)


@pytest.mark.parametrize("table", [twins, smooth_field, tumours])
def test_that_holds_for_each_of_many_sensors_that_differ_in_what_the_others_tell_of_them(table):
    past, later = np.split(table(), [60])
    model = LandmarkSelector(30).fit(past)
    for j in range(30):
        without = LandmarkSelector(29, keep=np.delete(model.landmarks_, j)).fit(past)
        assert rmse(model, later, [j]) < 1.05 * rmse(without, later)


def test_clean_sensors_stand_in_exactly_even_if_they_outnumber_the_rows():
    past, later = np.split(gauges(100, 40, noise=0, factors=8), [12])
    assert rmse(LandmarkSelector(20).fit(past), later, [0, 7]) < 1e-4


def test_each_row_has_its_own_failures():
    Y = gauges(200, 10) * np.geomspace(1e-3, 1e6, 10)
    model = LandmarkSelector(5).fit(Y)
    measured = np.ma.masked_array(
        model.transform(Y), np.random.default_rng(0).random((200, 5)) < 0.3
    )
    measured[0] = np.ma.masked
    rebuilt = model.inverse_transform(measured)
    assert_allclose(rebuilt, [model.inverse_transform([row])[0] for row in measured.filled(np.nan)])
    assert_allclose(rebuilt[0], model.mean_)
    assert_array_equal(model.transform(rebuilt)[~measured.mask], measured.compressed())


def test_the_cost_of_each_failure_is_what_fresh_rows_show():
    past, later = np.split(gauges(3000, 10, noise=0.2) * np.geomspace(1, 1000, 10), [1000])
    model = LandmarkSelector(4).fit(past)
    assert_allclose(model.errors_without_, [rmse(model, later, [j], 0) for j in range(4)], 0.1)


def test_an_older_pickle_says_that_it_cannot_stand_in_for_a_sensor():
    model = LandmarkSelector(2).fit(gauges(30, 5))
    del model._precisions, model.keep
    assert model.get_params()["keep"] is None and model.inverse_transform([[0, 1]]).shape == (1, 5)
    with pytest.raises(ValueError, match="older relviz"):
        model.inverse_transform([[0, np.nan]])


def test_gaps_cost_little_and_what_lies_under_a_mask_is_never_read():
    past, later = np.split(gauges(900, 15), [400])
    gaps = np.random.default_rng(0).random(past.shape) < 0.2
    masked = np.ma.masked_array(np.where(gaps, 1e20, past), gaps)
    model, whole = LandmarkSelector(4).fit(masked), LandmarkSelector(4).fit(past)
    assert_array_equal(model.expansion_, LandmarkSelector(4).fit(masked.filled(np.nan)).expansion_)
    assert rmse(model, later) < 1.1 * rmse(whole, later)
    assert_allclose(model.errors_, rmse(model, later, axis=0), rtol=0.25)
    assert_array_equal(np.isnan(model.transform(masked)), gaps[:, model.landmarks_])
    assert model.score(masked) > 0.9


@pytest.mark.parametrize(
    ("n", "k", "outages"),
    [
        (400, 30, [np.s_[:320, ::3]]),  # installed late
        (400, 30, [np.s_[:200, :10], np.s_[200:, 10:20]]),  # replaced by others
        (80, 160, [np.s_[:40, 80:]]),  # more sensors than rows, and the last are new
    ],
)
def test_precise_sensors_that_share_a_gap_cost_little(n, k, outages):
    Y, later = np.split(gauges(n + 500, k, noise=0.01), [n])
    history = Y.copy()
    for outage in outages:
        history[outage] = np.nan
    whole, gappy = (LandmarkSelector(5).fit(rows) for rows in (Y, history))
    assert rmse(gappy, later) < 1.25 * rmse(whole, later)


def test_copies_in_any_unit_add_no_landmarks():
    Y = gauges(300, 20, noise=0.4)
    plain, doubled = (LandmarkSelector().fit(rows) for rows in (Y, np.c_[Y, 32 - 1.8 * Y]))
    assert doubled.n_landmarks_ == plain.n_landmarks_ <= 5
    assert LandmarkSelector(keep=[0, 20], exclude=[1]).fit(np.c_[Y, Y]).n_landmarks_ >= 4


def test_a_noisy_sensor_does_not_look_clean_for_being_mostly_absent():
    rng = np.random.default_rng(0)
    Y = rng.normal(size=(600, 1)) + rng.normal(0, [0.2] + [0.5] * 7, (600, 8))
    Y[rng.random(600) < 0.85, 3] = np.nan
    model = LandmarkSelector(1).fit(Y)
    assert list(model.landmarks_) == [0] and model.errors_[3] == pytest.approx(0.54, rel=0.15)


@pytest.mark.parametrize(("n", "drift", "noise"), [(400, 0.03, 0.05), (400, 0, 0.3), (24, 0, 0.3)])
def test_the_errors_hold_for_the_next_rows(n, drift, noise):
    rng, ratios = np.random.default_rng(1), []
    for seed in range(9):
        Y = gauges(n + 100, 24, seed, noise) + rng.normal(0, drift, (n + 100, 24)).cumsum(axis=0)
        model = LandmarkSelector(5).fit(Y[:n])
        ratios.append(rmse(model, Y[n:]) / np.sqrt(np.mean(model.errors_**2)))
    assert 0.8 < np.median(ratios) < 1.25


def test_any_frames_columns_go_by_name():
    class Frame:
        """As polars': it has columns and no index."""

        def __init__(self, table):
            self.columns, self.shape, self.values = list(table), table.shape, table.to_numpy()

        def __array__(self, dtype=None, copy=None):
            return self.values

    Y = pd.DataFrame(gauges(90, 8), columns=list("abcdefgh"))
    model = LandmarkSelector(3).fit(Y)
    assert_allclose(model.inverse_transform(Frame(Y[model.landmark_names_[::-1]])), Y, atol=0.6)
