"""FisherMetric on models that round, work in place or have seen some rows, and on whole numbers."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from pytest import approx
from scipy.special import expit
from sklearn.datasets import make_blobs
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestRegressor
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeRegressor

from relviz import FisherMetric

N, RNG = 300, np.random.default_rng(0)
A, B, NOISE = RNG.normal(size=(3, N))
FLAG = RNG.random(N) < 0.3
TABLE, Y = pd.DataFrame({"a": A, "b": B, "flag": FLAG}), A + 2 * FLAG + NOISE > 0.5
DAYS = pd.Timestamp("2020-01-01") + pd.to_timedelta(np.round(50 * B), "D")


@pytest.mark.parametrize("decimals", [1, 2, 3])
def test_fine_stairs_count_as_their_slope_beside_a_category(decimals):
    metric = FisherMetric(lambda X: expit(np.floor(X.a * 10**decimals) / 10**decimals + X.b))
    metric.fit(TABLE.round(decimals))
    assert metric.feature_importances_ == approx([0.5, 0.5, 0], abs=0.06)


@pytest.mark.parametrize(
    ("X", "score"),
    [
        (np.round(np.c_[A, B] * 10).astype(int), lambda X: X.sum(axis=1) / 10),
        (np.round(np.c_[A, B] * 100).astype(int), lambda X: X.sum(axis=1) / 100),
        (pd.DataFrame({"a": A, "day": DAYS}), lambda X: X.a + (X.day - DAYS[0]).dt.days / 50),
    ],
)
def test_a_geodesic_does_not_climb_every_stair_of_whole_numbers(X, score):
    metric = FisherMetric(lambda X: expit(score(X))).fit(X)
    table, paths = (metric.pairwise_distances(X[:12], method=m) for m in ("geodesic", "path"))
    assert (table <= 1.01 * paths + 1e-9).all()
    lengths = [metric.geodesic(X[:1], X[k : k + 1])[1] for k in range(1, 12)]
    assert_allclose(lengths, table[0, 1:], rtol=0.1, atol=1e-9)


def test_a_geodesic_finds_where_two_classes_touch_away_from_the_rows():
    X, y = make_blobs(300, 4, centers=6, random_state=5)
    metric = FisherMetric(GaussianNB()).fit(X, y)
    assert metric.geodesic(X[y == 1][0], X[y == 2][0])[1] == approx(np.pi, rel=0.05)  # one border


@pytest.mark.parametrize("last", [LogisticRegression(), Ridge()])
def test_a_model_that_works_in_place_changes_neither_the_rows_nor_the_metric(last):
    X = 5 * np.c_[A, B] + 3
    given, y = X.copy(), 1 * Y
    careless = FisherMetric(make_pipeline(StandardScaler(copy=False), last)).fit(given, y)
    careful = FisherMetric(make_pipeline(StandardScaler(), last)).fit(X, y)
    assert careless.score(given, y) == approx(careful.score(X, y))
    assert_array_equal(given, X)
    assert_allclose(careless.pairwise_distances(X[:9]), careful.pairwise_distances(X[:9]))


@pytest.mark.parametrize(
    "model",
    [
        lambda X: np.where(X.a > 0, "yes", "no"),
        lambda X: [{"yes": 0.5, "no": 0.5}] * len(X),
        lambda X: [np.ones((len(X), k)) / k for k in (2, 3)],  # as from several targets
    ],
)
def test_an_answer_that_is_no_table_of_numbers_is_refused_as_such(model):
    with pytest.raises(ValueError, match="must give probabilities"):
        FisherMetric(model).fit(TABLE)


def test_polars_keeps_nan_and_null_apart():
    X = pl.DataFrame({"nan": np.where(FLAG, np.nan, A), "null": np.where(FLAG, None, B).tolist()})
    metric = FisherMetric(lambda X: expit(X["nan"].fill_nan(0) + X["null"].fill_null(0))).fit(X)
    assert metric.decode(metric.encode(X)).equals(X)


@pytest.mark.parametrize("kind", [np.array, pd.DataFrame])
def test_new_rows_may_have_gaps_in_a_column_of_integers(kind):
    X, new = kind(np.round(np.c_[A, B] * 3).astype(int)), kind([[np.nan, 1], [-5, 1]])
    metric = FisherMetric(HistGradientBoostingClassifier(max_iter=10), blend=0).fit(X, Y)
    chord = 2 * np.linalg.norm(np.diff(metric.model_.predict_proba(new) ** 0.5, axis=0))
    assert metric.pairwise_distances(new)[0, 1] == approx(chord, abs=0.01)


@pytest.mark.parametrize("model", [DecisionTreeRegressor(), RandomForestRegressor(15)])
def test_sigma_of_a_frozen_model_that_was_trained_on_a_split(model):
    X, y = np.c_[A, B], 2 * A + NOISE
    model.set_params(random_state=0).fit(X[:225], y[:225])
    fresh = np.random.default_rng(1).normal(size=(5000, 3))
    error = np.std(2 * fresh[:, 0] + fresh[:, 2] - model.predict(fresh[:, :2]))
    assert FisherMetric(FrozenEstimator(model)).fit(X, y).noise_[0] == approx(error, rel=0.15)


@pytest.mark.parametrize(
    ("model", "y"),
    [(LogisticRegression(), Y), (LogisticRegression(), Y + 1 * (B > 0)), (Ridge(), A + FLAG + B)],
)
def test_the_short_cut_for_booleans_in_a_linear_model_gives_the_same_tensor(model, y):
    quick, asked = (FisherMetric(model, step).fit(TABLE, y) for step in ("auto", 1e-4))
    assert quick.geometry_.slopes is not None and asked.geometry_.slopes is None
    assert_allclose(quick.metric_tensor(TABLE), asked.metric_tensor(TABLE), atol=1e-3)


@pytest.mark.parametrize("dtype", [bool, int])
def test_a_linear_model_is_asked_about_no_more_rows_when_there_are_more_columns(dtype):
    counts = []

    class Counting(LogisticRegression):
        def predict_proba(self, X):
            counts[-1] += len(X)
            return super().predict_proba(X)

    for d in 20, 200:
        counts.append(0)
        X = np.random.default_rng(0).poisson(1, (N, d)).astype(dtype)
        FisherMetric(make_pipeline(StandardScaler(), Counting())).fit(X, Y)
    assert counts[1] < 1.5 * counts[0]
