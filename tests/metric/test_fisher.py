"""The metric of any model, and the single ellipse of a linear map."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from pytest import approx
from sklearn.compose import make_column_transformer
from sklearn.datasets import load_breast_cancer
from sklearn.decomposition import KernelPCA
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.neighbors import NeighborhoodComponentsAnalysis
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import (
    FunctionTransformer,
    KBinsDiscretizer,
    OneHotEncoder,
    StandardScaler,
)
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeRegressor

from relviz import FisherMetric, LinearMetric, RelevanceMetric
from relviz.datasets import Cylinder
from relviz.metric import fit_metric

X, y = Cylinder().sample(3000, random_state=0)
NOISE = np.random.default_rng(1).normal(size=3000)
SIDE = X[:, 0] + 0.5 * NOISE > 0


def test_logistic_regression_has_its_known_metric_in_the_callers_units():
    rows, labels = load_breast_cancer(return_X_y=True, as_frame=True)
    metric = FisherMetric(make_pipeline(StandardScaler(), LogisticRegression())).fit(rows, labels)
    scaler, regression = metric.model_
    w, p = regression.coef_[0] / scaler.scale_, metric.model_.predict_proba(rows)
    assert_allclose(metric.predict_proba(rows), p, atol=1e-12)
    known = p.prod(axis=1)[:, None, None] * np.outer(w, w)
    assert_allclose(metric.metric_tensor(rows), known, rtol=0.01, atol=1e-9)


@pytest.mark.parametrize(
    "trees",
    [
        RandomForestClassifier(20, min_samples_leaf=50, random_state=0),
        HistGradientBoostingClassifier(max_iter=20, max_leaf_nodes=12),
    ],
)
def test_trees_take_wide_steps_and_find_z_irrelevant(trees):
    metric = FisherMetric(trees).fit(X, y)
    assert_array_equal(metric.step_, 0.5)
    assert metric.feature_importances_[2] < 0.05
    assert_allclose(metric.metric_tensor(X[:9])[4:], metric.metric_tensor(X[4:9]))


@pytest.mark.parametrize("seed", range(8))
def test_a_binned_column_takes_a_wide_step_beside_smooth_ones(seed):
    rng = np.random.default_rng(seed)
    rows = rng.normal(size=(600, 3))
    labels = rows @ [2, 2, 0] + rng.logistic(size=600) > 0
    bins = KBinsDiscretizer(5, strategy="uniform"), [0]
    model = make_pipeline(
        make_column_transformer(bins, remainder="passthrough"), LogisticRegression()
    )
    metric = FisherMetric(model).fit(rows, labels)
    assert_array_equal(metric.step_, [0.5, 0.001, 0.001])
    assert_allclose(metric.feature_importances_, [0.5, 0.5, 0], atol=0.15)


def test_the_rounding_of_single_precision_is_no_jump():
    model = make_pipeline(FunctionTransformer(np.float32), LogisticRegression())
    assert_array_equal(FisherMetric(model).fit(X, SIDE).step_, 0.001)


def test_a_regressor_has_the_metric_of_its_gradient_over_its_noise():
    w = np.array([0.02, 0, -100])
    rows = X * [100, 1, 0.01]
    metric = FisherMetric(LinearRegression()).fit(rows, rows @ w + 0.5 * NOISE)
    assert metric.noise_ == approx([0.5], rel=0.03) and not hasattr(metric, "predict_proba")
    assert_allclose(metric.metric_tensor(rows[:1])[0, ::2, ::2], np.outer(w, w)[::2, ::2] * 4, 0.06)
    assert metric.pairwise_distances([[0, 0, 0]], [[100, 0, 0]]).item() == approx(4, rel=0.05)


def test_the_noise_is_that_of_held_out_rows_and_each_target_has_its_own():
    targets = X[:500, :2] + np.outer(NOISE[:500], [0.5, 2])
    noise = FisherMetric(DecisionTreeRegressor(random_state=0)).fit(X[:500], targets).noise_
    assert np.all((noise > [0.5, 2]) & (noise < [1, 4]))


@pytest.mark.parametrize("unknown", ["error", "ignore"])
def test_a_one_hot_column_is_stepped_from_level_to_level(unknown):
    rows = pd.DataFrame({"x": X[:, 0], "junk": np.arange(3000) % 3, "side": 5 * (NOISE > 0)})
    coder = OneHotEncoder(handle_unknown=unknown), ["junk", "side"]
    model = make_pipeline(
        make_column_transformer(coder, remainder="passthrough"), LogisticRegression()
    )
    metric = FisherMetric(model).fit(rows, SIDE)
    x, junk, side = metric.feature_importances_
    assert x > side > 0.05 and junk < 0.01 and metric.step_[0] == 0.001
    assert_allclose(metric.predict_proba(rows), metric.model_.predict_proba(rows))
    assert np.isfinite(metric.transform(rows[:2])).all()


@pytest.mark.parametrize("missing", [1, 2])
def test_a_code_that_the_fit_did_not_see_does_not_pass_for_another(missing):
    rows = np.column_stack([X[:, 0], np.arange(3000) % 3])
    coder = make_column_transformer((OneHotEncoder(), [1]), remainder="passthrough")
    model = make_pipeline(coder, LogisticRegression()).fit(rows, rows.sum(axis=1) + NOISE > 1)
    metric = FisherMetric(FrozenEstimator(model)).fit(rows[rows[:, 1] != missing])
    p = model.predict_proba([[0, missing]])
    assert_array_equal(metric.predict_proba([[0, missing]]), p)
    assert_allclose(metric.geometry_.posteriors(metric.standardize([[0, missing]])), p)


def test_the_model_is_not_asked_outside_the_range_of_the_rows():
    rows, model = np.exp(3 * X), make_pipeline(FunctionTransformer(np.log), LogisticRegression())
    metric = FisherMetric(model).fit(rows, SIDE)
    assert metric.geodesic(rows[0], rows[1])[0].min() > 0


def test_a_frozen_model_is_used_as_it_is_and_any_other_is_left_alone():
    frame = pd.DataFrame(X, columns=list("abc"))
    model = LogisticRegression().fit(frame, SIDE)
    assert FisherMetric(FrozenEstimator(model)).fit(frame).feature_importances_.argmax() == 0
    assert FisherMetric(model).fit(frame, X[:, 2] > 0).feature_importances_.argmax() == 2
    assert model.coef_.argmax() == 0
    with pytest.raises(ValueError, match="order"):
        FisherMetric(FrozenEstimator(model)).fit(frame[["c", "b", "a"]])


def test_a_model_without_probabilities_is_told_what_to_do():
    with pytest.raises(ValueError, match="CalibratedClassifierCV"):
        FisherMetric(SVC()).fit(X, y)


@pytest.mark.parametrize("model", [None, NeighborhoodComponentsAnalysis(max_iter=10)])
def test_a_linear_map_has_one_ellipse_everywhere(model):
    rows = X[:300] * [100, 1, 1]
    metric = LinearMetric(model).fit(rows, SIDE[:300])
    A = metric.components_
    assert_allclose(metric.metric_tensor(rows[:5]), [A.T @ A] * 5)
    assert metric.feature_importances_.argmax() == 0
    paths, local = (metric.pairwise_distances(rows[:5], method=m) for m in ("path", "local"))
    assert_allclose(paths, local, atol=1e-9)


def test_a_map_that_is_not_linear_is_refused():
    with pytest.raises(ValueError, match="linear"):
        LinearMetric(KernelPCA(2, kernel="rbf")).fit(X[:50], y[:50])


def test_any_model_becomes_a_fitted_metric_and_none_is_fitted_twice():
    rows, labels = X[:100], SIDE[:100]
    fitted, world = RelevanceMetric(n_iter=2).fit(rows, labels), Cylinder()
    assert fit_metric(fitted, rows, None) is fitted and fit_metric(world, rows, None) is world
    assert fit_metric(RelevanceMetric(n_iter=2), rows, labels, 7).random_state == 7
    assert isinstance(fit_metric(NeighborhoodComponentsAnalysis(), rows, labels), LinearMetric)
    model = LogisticRegression().fit(rows, labels)
    assert_array_equal(fit_metric(model, rows, ~labels).predict(rows), model.predict(rows))
    with pytest.raises(ValueError, match="SVC"):
        fit_metric(SVC, rows, labels)
