"""Faults that users of similar tools report."""

import pickle
import subprocess
import sys
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from relviz import FisherMetric, LinearMetric, RelevanceMetric, RelevanceMetricCV
from relviz.datasets import ThreeClasses

X, y = ThreeClasses().sample(90, random_state=0)
X = np.round(100 * X)
FRAME = pd.DataFrame(X, columns=["length", "width", "mass"])
ESTIMATORS = {
    "likelihood": RelevanceMetric(n_iter=20, random_state=0),
    "batch": RelevanceMetric("batch", n_iter=10, random_state=0),
    "online": RelevanceMetric("online", n_iter=500, random_state=0),
    "cv": RelevanceMetricCV(0, cv=2, n_iter=1),
    "fisher": FisherMetric(make_pipeline(StandardScaler(), LogisticRegression())),
    "linear": LinearMetric(),
}


@pytest.fixture(params=ESTIMATORS)
def model(request):
    return clone(ESTIMATORS[request.param])


def result(model, X, y):
    return model.fit(X, y).transform(X)


def spoiled(rows, value):
    frame = FRAME.copy()
    frame.loc[rows, "width"] = value
    return frame


def test_the_container_and_the_type_make_no_difference(model):
    expected, words = result(model, X, y), np.array(["ash", "elm", "oak"])[y]
    shuffled = np.random.default_rng(0).permutation(90)
    for rows, labels in [
        (X.tolist(), y.tolist()),
        (X.astype(int), words),
        (X.astype(np.float32), y.astype(float)),
        (FRAME.set_axis(shuffled), pd.Series(words, dtype="category")),
        (FRAME.set_axis([f"row {i}" for i in shuffled]).convert_dtypes(), pd.Series(words)),
    ]:
        if isinstance(model, FisherMetric):  # its model meets the dtype itself: see the next test
            rows = rows.astype(float) if hasattr(rows, "astype") else rows
        assert_allclose(result(model, rows, labels), expected, atol=1e-6)
    assert model.feature_names_in_.tolist() == ["length", "width", "mass"]
    assert model.classes_.tolist() == ["ash", "elm", "oak"]


def test_a_models_own_dtype_moves_a_distance_by_no_more_than_its_rounding():
    model = clone(ESTIMATORS["fisher"])
    expected = result(model, X, y)
    unit_step = np.sqrt(np.linalg.eigvalsh(model.metric_tensor(X)).max())
    assert_allclose(result(model, X.astype(int), y), expected, atol=unit_step)
    assert_allclose(result(model, X.astype(np.float32), y), expected, atol=1e-4)


def test_units_make_no_difference(model):
    expected = result(model, X, y)
    extremes = () if isinstance(model, FisherMetric) else (X * 1e-200, X * 1e200)
    for rows in (X * [1e-3, 1e6, 1e3], X + 1e9, *extremes):
        assert_allclose(result(model, rows, y), expected, atol=1e-4)


@pytest.mark.parametrize(
    ("rows", "labels"),
    [
        (np.column_stack([X, np.full(90, 0.1)]), y),
        (np.ones((90, 2)), y),
        (X[:3].repeat(30, axis=0), y),
        (X[:, :1], y),
        (np.random.default_rng(0).normal(size=(9, 40)), np.arange(9) % 3),
        (X, np.r_[7, y[1:]]),
        (np.vstack([X, X[:10] + 1]), np.arange(100) == 0),
        (X[:3], [0, 0, 1]),
        (np.vstack([X[1:], [1e12, 0, 0]]), y),
    ],
    ids=[
        "constant",
        "all constant",
        "duplicates",
        "one feature",
        "wide",
        "class of one",
        "99:1",
        "three rows",
        "outlier",
    ],
)
def test_awkward_tables_give_finite_results(model, rows, labels):
    if isinstance(model, LinearMetric) and not np.ptp(rows):
        with pytest.raises(ValueError, match="constant"):
            model.fit(rows, labels)
        return
    assert np.isfinite(result(model, rows, labels)).all()
    for read in (model.predict_proba, model.metric_tensor, model.local_relevance):
        assert np.isfinite(read(rows + 1e4)).all()
    assert np.isfinite(model.pairwise_distances(rows[:3], method="geodesic")).all()
    assert np.isfinite(model.geodesic(rows[0], rows[-1])[0]).all()
    assert model.blend_ > 0 and round(model.feature_importances_.sum(), 9) in (0, 1)


@pytest.mark.parametrize(
    ("rows", "labels", "message"),
    [
        (spoiled(4, np.nan), y, "NaN.*'width'.*row 4"),
        (spoiled(4, np.inf).to_numpy(), y, "infinity.*column 1.*row 4"),
        (spoiled(slice(None), np.nan), y, "'width'.*empty"),
        (FRAME.assign(width="wide"), y, r"'width'"),
        (FRAME.assign(width=pd.Timestamp(2020, 1, 1)), y, r"'width'"),
        (X, np.r_[y[:-1], np.nan], "missing.*row 89"),
        (X, ["a", "b"] * 44 + ["a", np.nan], "missing.*row 89"),
        (X, ["a", "b"] * 44 + [None, "a"], "missing.*row 88"),
        (X, pd.Series(["a", "b"] * 44 + [None, "a"], dtype="string"), "missing.*row 88"),
        (X, pd.Series(["a", 1] * 45), "text"),
        (X, y[1:], "90.*89"),
        (X, None, "requires y"),
        (X, np.zeros(90), "one class"),
        (X, np.arange(90), "qcut"),
        (X, X[:, 0], "qcut"),
        (X, y + 0.5, "continuous.*qcut"),
    ],
)
def test_bad_data_is_refused_with_its_cause(rows, labels, message):
    for model in map(clone, ESTIMATORS.values()):
        with pytest.raises(ValueError, match=message):
            model.fit(rows, labels)


def test_other_columns_are_refused(model):
    with pytest.raises(NotFittedError):
        model.transform(X)
    with pytest.raises(ValueError, match="same order"):
        model.fit(FRAME, y).predict(FRAME[["mass", "width", "length"]])
    with pytest.raises(ValueError, match="same order"):
        model.geodesic(FRAME.iloc[0, ::-1], FRAME.iloc[1, ::-1])
    with pytest.raises(ValueError, match="missing:\n- mass"):
        model.predict(FRAME[["length", "width"]])
    with pytest.raises(ValueError, match=r"2 features, but .* is expecting 3"):
        model.fit(X, y).predict(X[:, :2])


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (RelevanceMetric(rule="adam"), "rule.*likelihood"),
        (RelevanceMetric(n_neurons=1), "n_neurons"),
        (RelevanceMetric(n_neurons=2.5), "n_neurons"),
        (RelevanceMetric(sigma=0), "sigma"),
        (RelevanceMetric(weight_decay=np.nan), "weight_decay"),
        (RelevanceMetric(progress="yes"), "progress"),
        (RelevanceMetricCV(cv=1), "cv"),
        (RelevanceMetric(blend=-1), "blend"),
        (RelevanceMetric(support=[0, 1, 2]), "support"),
        (RelevanceMetric(init=[[0, 0]] * 4), r"init.*\(4, 3\)"),
        (FisherMetric(LogisticRegression(), step=0), "step"),
    ],
)
def test_bad_settings_are_refused(model, message):
    with pytest.raises(ValueError, match=message):
        model.fit(X, y)


def test_pickle_keeps_everything_and_a_fit_leaves_the_global_generator_alone(model):
    before = pickle.dumps(np.random.get_state())  # noqa: NPY002
    model.set_params(**{"random_state": None} if hasattr(model, "random_state") else {}).fit(X, y)
    assert pickle.dumps(np.random.get_state()) == before  # noqa: NPY002
    assert_array_equal(pickle.loads(pickle.dumps(model)).transform(X + 7), model.transform(X + 7))


def test_another_process_gets_the_same_result():
    code = (
        "import pickle, sys; models, X, y = pickle.load(sys.stdin.buffer);"
        "pickle.dump([m.fit(X, y).transform(X) for m in models], sys.stdout.buffer)"
    )
    models = [clone(model) for model in ESTIMATORS.values()]
    answer = subprocess.check_output(
        [sys.executable, "-c", code], input=pickle.dumps((models, X, y))
    )
    for model, theirs in zip(models, pickle.loads(answer), strict=True):
        assert_array_equal(model.fit(X, y).transform(X), theirs)


@pytest.mark.parametrize("shape", [(1021, 122), (9000, 27)])
def test_memory_stays_small(shape):
    rows, labels = np.random.default_rng(0).normal(size=shape), np.arange(shape[0]) % 10
    tracemalloc.start()
    try:
        model = RelevanceMetric(n_iter=2).fit(rows, labels)
        for method in ("path", "local"):
            model.pairwise_distances(rows, rows[:100], method)
        assert tracemalloc.get_traced_memory()[1] < 100e6
    finally:
        tracemalloc.stop()


def test_what_cannot_fit_in_memory_is_refused_before_any_work():
    million, model = np.zeros((10**6, 3)), RelevanceMetric(n_iter=1).fit(X, y)
    message = r"8,000.* GB"
    for method in ("path", "local", "geodesic"):
        with pytest.raises(ValueError, match=message):
            model.pairwise_distances(million, method=method)
    with pytest.raises(ValueError, match=message):
        RelevanceMetricCV().fit_transform(million, np.arange(10**6) % 2)
    wide = np.random.default_rng(0).normal(size=(90, 3000))
    with pytest.raises(ValueError, match="metric_factor"):
        model.fit(wide, y).metric_tensor(wide)


def test_a_failed_refit_leaves_the_old_model(model):
    with pytest.raises(ValueError, match="labels"):
        model.fit(X, y[1:])
    with pytest.raises(NotFittedError):
        model.predict(X)
    before = result(model, X, y)
    with pytest.raises(ValueError, match="labels"):
        model.fit(FRAME[["mass", "width"]] * 9, y[1:])
    assert_array_equal(model.transform(X), before)


@pytest.mark.parametrize("name", ["likelihood", "online", "cv"])
@pytest.mark.parametrize("when", [0.3, 1.0])
def test_an_interrupted_refit_leaves_the_old_model(name, when):
    def interrupt(done):
        if done >= when:
            raise KeyboardInterrupt

    model = clone(ESTIMATORS[name])
    before = result(model, X, y)
    with pytest.raises(KeyboardInterrupt):
        model.set_params(progress=interrupt).fit(X[::-1] * 9, y)
    assert_array_equal(model.transform(X), before)
