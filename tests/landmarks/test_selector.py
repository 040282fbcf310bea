"""LandmarkSelector: which outputs to measure, and the rest from those."""

import pickle
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import load_digits
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import scale
from sklearn.utils.estimator_checks import check_estimator

from relviz import LandmarkSelector
from relviz.datasets import make_landmarks

PROBLEM = make_landmarks("paper", 200, 6, 12, 4, noise=0.3, random_state=0)
Y, FRESH = PROBLEM.Y, PROBLEM.sample(2000, 1)[1]
TABLE = pd.DataFrame(Y, columns=list("zyxwvutsrqpo"))


def rebuilt(model, Y):
    return model.inverse_transform(model.transform(Y))


def left_over(Z, columns):
    return np.sum((Z - Z[:, columns] @ np.linalg.lstsq(Z[:, columns], Z)[0]) ** 2)


def test_scikit_learn_conventions():
    check_estimator(LandmarkSelector(), on_skip=None)


@pytest.mark.parametrize("rule", ["coverage", "information", "group_lasso", "random"])
def test_outputs_of_rank_four_are_rebuilt_exactly_from_four(rule):
    problem = make_landmarks("paper", 50, 6, 12, 4, noise=0, random_state=0)
    model = LandmarkSelector(4, rule, random_state=0).fit(problem.Y + 7)
    fresh = problem.sample(20, 1)[1] + 7
    assert_allclose(rebuilt(model, fresh), fresh, atol=1e-4)
    assert model.score(fresh) == pytest.approx(1) and model.errors_.max() < 1e-4


def test_every_way_to_the_landmark_columns_agrees():
    model = LandmarkSelector(5).fit(Y)
    assert_array_equal(model.landmarks_, model.get_support(indices=True))
    assert_array_equal(model.landmarks_, np.sort(model.order_))
    assert_array_equal(model.transform(FRESH), FRESH[:, model.landmarks_])
    assert_array_equal(model.transform(rebuilt(model, FRESH)), model.transform(FRESH))


def test_column_names_are_kept_and_matched():
    model = LandmarkSelector(3).set_output(transform="pandas").fit(TABLE)
    shuffled = TABLE.sample(frac=1, random_state=0)
    measured = model.transform(shuffled)
    names = list(TABLE.columns[model.landmarks_])
    assert list(measured) == list(model.get_feature_names_out()) == names
    assert list(model.landmark_names_) == names
    whole = model.inverse_transform(measured[names[::-1]])
    assert list(whole) == list(TABLE) and whole.index.equals(shuffled.index)
    assert_array_equal(whole, model.inverse_transform(measured.to_numpy()))
    with pytest.raises(ValueError, match=f"lack the landmark columns named \\['{names[0]}'\\]"):
        model.inverse_transform(measured.rename(columns={names[0]: "other"}))
    with pytest.raises(ValueError, match="same order"):
        model.score(TABLE[TABLE.columns[::-1]])


@pytest.mark.parametrize("seed", range(5))
def test_greedy_is_forward_selection_and_then_no_swap_helps(seed):
    rng = np.random.default_rng(seed)
    Z = scale(rng.uniform(size=(60, 8)) @ rng.normal(size=(8, 14)) + rng.uniform(size=(60, 14)))
    chosen = []
    for _ in range(5):
        others = [k for k in range(14) if k not in chosen]
        chosen.append(min(others, key=lambda k: left_over(Z, [*chosen, k])))
    assert list(LandmarkSelector(5, swap=False).fit(Z).order_) == chosen
    picks = list(LandmarkSelector(5).fit(Z).landmarks_)
    swaps = [[*picks[:j], k, *picks[j + 1 :]] for j in range(5) for k in range(14)]
    assert left_over(Z, picks) <= min(left_over(Z, other) for other in [*swaps, chosen]) + 1e-6


def test_each_outputs_error_is_what_fresh_rows_show():
    units = np.geomspace(1, 1000, 12)
    model = LandmarkSelector(3).fit(Y * units)
    errors = np.sqrt(np.mean((rebuilt(model, FRESH * units) - FRESH * units) ** 2, axis=0))
    assert_allclose(model.errors_, errors, rtol=0.15)
    assert np.count_nonzero(model.errors_) == 9


def test_the_errors_are_held_out_when_rows_are_few():
    noise = np.random.default_rng(0).normal(size=(12, 40))
    assert LandmarkSelector(10, "random", random_state=0).fit(noise).errors_.sum() / 30 > 0.7


def test_one_wild_row_does_not_spoil_the_rest_and_counts_in_the_errors():
    wild = np.vstack([Y, 30 * np.random.default_rng(0).normal(size=12)])
    clean, model = LandmarkSelector(5).fit(Y), LandmarkSelector(5).fit(wild)
    plain = np.linalg.lstsq(model.transform(wild), wild)[0]
    error = np.std(rebuilt(model, FRESH) - FRESH)
    assert (
        np.std(rebuilt(clean, FRESH) - FRESH)
        < error
        < np.std(model.transform(FRESH) @ plain - FRESH)
    )
    seen = np.sqrt(np.mean((rebuilt(model, wild) - wild) ** 2, axis=0))
    assert np.all(model.errors_ >= seen)


def test_units_do_not_matter_unless_they_are_shared():
    units = np.array([1e-3, 1e6, -1, 1e3] * 3)
    plain, moved = LandmarkSelector().fit(Y), LandmarkSelector().fit(Y * units + 1e9)
    assert_array_equal(moved.landmarks_, plain.landmarks_)
    assert_allclose((rebuilt(moved, Y * units + 1e9) - 1e9) / units, rebuilt(plain, Y), atol=0.01)
    train, test = np.split(load_digits().data, [1200])
    own, shared = (LandmarkSelector(24, standardize=each).fit(train) for each in (True, False))
    assert np.std(rebuilt(shared, test) - test) < 0.9 * np.std(rebuilt(own, test) - test)


@pytest.mark.parametrize(("noise", "most"), [(0, 5), (0.3, 12)])
def test_the_automatic_count_reaches_the_rank_and_stays_near_it(noise, most):
    problem = make_landmarks("paper", 300, 20, 60, 5, noise, random_state=0)
    assert 5 <= LandmarkSelector().fit(problem.Y).n_landmarks_ <= most


@pytest.mark.parametrize(("seed", "n_outputs"), [(10, 8), (11, 40), (12, 150)])
def test_three_factors_need_few_landmarks_however_many_outputs_are_blank(seed, n_outputs):
    rng = np.random.default_rng(seed)
    gauges = rng.normal(size=(200, 3)) @ rng.normal(size=(3, n_outputs))
    gauges += rng.normal(0, 0.08, gauges.shape)
    plain = LandmarkSelector().fit(gauges)
    padded = LandmarkSelector().fit(np.c_[gauges, np.zeros((200, 30))])
    assert 3 <= plain.n_landmarks_ <= 5
    assert_array_equal(padded.landmarks_, plain.landmarks_)


@pytest.mark.parametrize("shape", [(200, 30), (30, 2000)])
def test_outputs_of_pure_noise_get_one_landmark(shape):
    assert LandmarkSelector().fit(np.random.default_rng(0).normal(size=shape)).n_landmarks_ == 1


AWKWARD = {
    "a constant column": np.c_[Y, np.full(200, 0.1)],
    "all constant": np.ones((9, 4)),
    "duplicate rows": np.tile(Y[:3], (5, 1)),
    "duplicate columns": np.c_[Y, Y],
    "one output": Y[:, :1],
    "three rows": Y[:3],
}


@pytest.mark.parametrize("standardize", [True, False])
@pytest.mark.parametrize("case", AWKWARD)
def test_awkward_tables_give_finite_results(case, standardize):
    table = AWKWARD[case]
    for count in ("auto", -(-table.shape[1] // 2), table.shape[1]):
        model = LandmarkSelector(count, standardize=standardize).fit(table)
        assert np.isfinite(rebuilt(model, table)).all() and np.isfinite(model.errors_).all()
        assert len(set(model.landmarks_)) == model.n_landmarks_
    assert_array_equal(rebuilt(model, table), table)


@pytest.mark.parametrize(
    ("settings", "table", "message"),
    [
        ({}, TABLE.assign(s=np.nan), "'s' of Y is empty"),
        ({}, TABLE.assign(s=TABLE.s[:1]), "'s' of Y is empty, or nearly"),
        ({}, TABLE.assign(s=np.inf, z=TABLE.z.shift()), "infinity.*'s'"),
        ({"keep": ["z", "a"]}, TABLE, "keep has 'a'"),
        ({"exclude": [12]}, Y, "exclude has 12"),
        ({"keep": [True] * 12}, Y, "keep has True"),
        ({"keep": ["y"], "exclude": [1]}, TABLE, r"both have \['y'\]"),
        ({"keep": [0, 1], "n_landmarks": 1}, Y, "keep has 2 .* only 1"),
        ({"exclude": range(10), "n_landmarks": 3}, Y, "exclude leaves 2"),
        ({"exclude": range(12)}, Y, "exclude leaves 0"),
        ({}, TABLE.assign(v="high"), "numbers.*'v'"),
        ({}, Y[:2], "2 sample.* 3"),
        ({}, Y[:, 0], "a column for each output"),
        ({"n_landmarks": 13}, Y, "n_landmarks .* 12"),
        ({"n_landmarks": 0}, Y, "n_landmarks"),
        ({"rule": "paper"}, Y, "rule .*'information'"),
        ({"swap": "no"}, Y, "swap"),
    ],
)
def test_bad_input_is_named(settings, table, message):
    with pytest.raises((ValueError, TypeError), match=message):
        LandmarkSelector(**settings).fit(table)


def test_measurements_of_the_wrong_width_are_refused():
    with pytest.raises(ValueError, match="a column for each of the 3 landmarks"):
        LandmarkSelector(3).fit(Y).inverse_transform(Y)


def test_it_pickles_and_selects_for_a_classifier():
    pixels, digits = load_digits(return_X_y=True)
    steps = make_pipeline(LandmarkSelector(16), LogisticRegression(solver="newton-cholesky"))
    steps = pickle.loads(pickle.dumps(steps.fit(pixels[:1200], digits[:1200])))
    assert steps.score(pixels[1200:], digits[1200:]) > 0.75


def test_a_large_table_is_reduced_with_little_loss_and_no_matrix_of_outputs_by_outputs():
    problem = make_landmarks("paper", 320, 10, 5000, 6, random_state=0)
    tracemalloc.start()
    model = LandmarkSelector(12).fit(problem.Y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    fresh = problem.sample(100, 1)[1]
    assert peak < 8 * 5000**2
    assert np.std(rebuilt(model, fresh) - fresh) < 1.25 * problem.noise


def test_columns_named_by_numbers_are_matched_by_name():
    rng = np.random.default_rng(0)
    spectra = pd.DataFrame(
        rng.normal(size=(40, 3)) @ rng.normal(size=(3, 8)), columns=range(400, 480, 10)
    )
    model = LandmarkSelector(3).set_output(transform="pandas").fit(spectra)
    measured = spectra.iloc[:, model.landmarks_]
    for same in (measured.iloc[:, ::-1], model.transform(spectra), pd.DataFrame(measured.values)):
        pd.testing.assert_frame_equal(model.inverse_transform(same), spectra, atol=1e-4)
    with pytest.raises(ValueError, match="lack the landmark columns"):
        model.inverse_transform(measured.rename(columns=lambda name: name + 1))
