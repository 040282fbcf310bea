"""The map behaves as scikit-learn's estimators do, on awkward input too."""

import pickle
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.datasets import load_iris
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.utils.estimator_checks import parametrize_with_checks

from relviz import RelevanceMetric, SelfOrganizingMap
from relviz.datasets import ThreeClasses

X, y = ThreeClasses().sample(90, random_state=0)
X = np.round(100 * X)
FRAME = pd.DataFrame(X, columns=["length", "width", "mass"])
MAPS = {
    "euclidean": SelfOrganizingMap((3, 4), n_iter=4, random_state=0),
    "batch": SelfOrganizingMap((3, 4), RelevanceMetric(n_iter=10), n_iter=4, random_state=0),
    "online": SelfOrganizingMap((3, 4), RelevanceMetric(n_iter=10), "online", 50, 0),
}


@pytest.fixture(params=MAPS)
def model(request):
    return clone(MAPS[request.param])


@parametrize_with_checks([MAPS["euclidean"], MAPS["online"]])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


def test_grid_search_finds_the_sensible_shape():
    grid = {"shape": [(1, 1), (5, 5)]}
    search = GridSearchCV(SelfOrganizingMap(random_state=0), grid, cv=StratifiedKFold(3))
    assert search.fit(*load_iris(return_X_y=True)).best_index_ == 1


def test_the_container_the_type_and_the_units_make_no_difference(model):
    expected, words = model.fit(X, y).u_matrix(), np.array(["ash", "elm", "oak"])[y]
    for rows in (X * [1, 1e6, 1], X + 1e9, X * 1e-200, X * 1e200, X.tolist(), X.astype("float32")):
        assert_allclose(model.fit(rows, y).u_matrix(), expected, atol=1e-4)
    model.fit(FRAME.set_axis(words).convert_dtypes(), pd.Series(words, dtype="category"))
    assert_allclose(model.u_matrix(), expected, atol=1e-7)
    assert model.classes_.tolist() == ["ash", "elm", "oak"]
    with pytest.raises(ValueError, match="same order"):
        model.predict(FRAME[["mass", "width", "length"]])


AWKWARD = {
    "constant": (np.column_stack([X, np.full(90, 0.1)]), y),
    "all constant": (np.ones((90, 2)), y),
    "duplicates": (X[:3].repeat(30, axis=0), y),
    "one feature": (X[:, :1], y),
    "wide": (np.random.default_rng(0).normal(size=(9, 40)), np.arange(9) % 3),
    "class of one": (X, np.r_[7, y[1:]]),
    "three rows": (X[:3], [0, 0, 1]),
    "outlier": (np.vstack([X[1:], [1e12, 0, 0]]), y),
}


@pytest.mark.parametrize("table", AWKWARD)
def test_awkward_tables_give_finite_results(model, table):
    assert np.isfinite(model.fit(*AWKWARD[table]).u_matrix()).all()


@pytest.mark.parametrize(
    ("settings", "rows", "labels", "message"),
    [
        ({"shape": 10}, X, y, "shape"),
        ({"shape": (0, 3)}, X, y, "shape"),
        ({"metric": "cosine"}, X, y, "'euclidean', 'relevance'"),
        ({"rule": "adam"}, X, y, "rule.*'batch'"),
        ({"record": 1}, X, y, "record"),
        ({"n_iter": 0}, X, y, "n_iter"),
        ({}, FRAME.assign(width=np.nan), y, "'width'"),
        ({}, X, np.r_[y[:-1], np.nan], "missing label .* row 89"),
        ({"metric": "relevance"}, X, None, "requires y"),
        ({"metric": "relevance"}, X, y + 0.5, "continuous.*qcut"),
    ],
)
def test_bad_input_is_refused_with_its_cause(settings, rows, labels, message):
    with pytest.raises(ValueError, match=message):
        SelfOrganizingMap(**settings).fit(rows, labels)


def test_pickle_keeps_everything_and_a_fit_leaves_the_global_generator_alone(model):
    before = pickle.dumps(np.random.get_state())  # noqa: NPY002
    model.set_params(random_state=None).fit(X, y)
    assert pickle.dumps(np.random.get_state()) == before  # noqa: NPY002
    assert_array_equal(pickle.loads(pickle.dumps(model)).transform(X + 7), model.transform(X + 7))


@pytest.mark.parametrize("shape", [(1021, 122), (9000, 27)])
@pytest.mark.parametrize("rule", ["batch", "online", "paper"])
def test_memory_stays_small(shape, rule):
    rows, labels = np.random.default_rng(0).normal(size=shape), np.arange(shape[0]) % 10
    model = SelfOrganizingMap((10, 10), RelevanceMetric(n_iter=2), rule, 1, random_state=0)
    tracemalloc.start()
    try:
        model.fit(rows, labels).predict(rows)
        assert tracemalloc.get_traced_memory()[1] < 100e6
    finally:
        tracemalloc.stop()
