"""A map in the metric of a model that takes text, categories and gaps."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

from relviz import FisherMetric, SelfOrganizingMap, explore
from relviz.equations import neighborhood
from tests.explore.looks import text_faults, texts

rng = np.random.default_rng(0)
SOIL, RAIN = rng.integers(4, size=240), rng.normal(size=240)
y = np.where(RAIN + 6 * (SOIL == 1) > 1.5, "wet", "dry")
NAMES = np.array(["clay", "loam", "peat", "sand"])
each_rule = pytest.mark.parametrize(("rule", "n_iter"), [("batch", 6), ("online", 120)])


def plots(levels=NAMES):
    slope = np.where(np.arange(240) % 7, np.sin(np.arange(240)), np.nan)
    return pd.DataFrame({"soil": levels[SOIL], "rain": RAIN.astype("float32"), "slope": slope})


def model():
    soil = make_column_transformer((OneHotEncoder(), [0]), remainder=SimpleImputer())
    return make_pipeline(soil, LogisticRegression(C=10, tol=1e-8))


def strict(X):
    """A plain function that answers only about rows like those of X."""
    fitted = model().fit(X, y)

    def ask(rows):
        assert type(rows) is type(X) and list(rows.dtypes) == list(X.dtypes)
        return fitted.predict_proba(rows)

    return ask


@each_rule
def test_units_hold_whole_categories_whatever_their_codes(rule, n_iter):
    winners = []
    for levels in NAMES, NAMES[[2, 0, 3, 1]], np.array([30, 7, 9, 12]):
        X = plots(levels)
        som = SelfOrganizingMap((3, 3), model(), rule, n_iter, 0).fit(X[:160], y[:160])
        assert levels[1] in som.codebook_[:, 0] and set(som.codebook_[:, 0]) <= set(levels)
        assert som.score(X[160:], y[160:]) > 0.9
        winners.append(som.predict(X))
    assert_array_equal(winners[0], winners[1])
    assert_array_equal(winners[0], winners[2])


def test_a_category_goes_by_weighted_vote():
    X = plots()
    som = SelfOrganizingMap((4, 4), model(), random_state=0, record=True).fit(X, y)
    votes = neighborhood((4, 4), som.at(-2).predict(X), 0.8).T @ np.eye(4)[SOIL]
    assert_array_equal(som.codebook_[:, 0], NAMES[votes.argmax(axis=1)])
    assert_array_equal(som.at(-1).codebook_, som.codebook_)


@pytest.mark.parametrize("rule", ["batch", "online", "paper"])
@pytest.mark.parametrize("kind", ["text", "category", "polars"])
def test_the_model_is_asked_only_about_rows_of_the_users_own_types(kind, rule):
    X = plots().astype({"soil": "category"} if kind == "category" else {})
    if kind == "polars":
        X = pytest.importorskip("polars").DataFrame(X.to_dict("list"), nan_to_null=True)
    som = SelfOrganizingMap((2, 3), strict(X), rule, 5, 0).fit(X, y)
    assert som.hits(X).sum() == len(X) and set(som.component_planes()[0].flat) <= set(NAMES)
    assert np.isfinite([*som.u_matrix().flat, som.quantization_error(X)]).all()


@pytest.mark.parametrize("fitted", [False, True])
def test_the_explorer_takes_such_rows_and_says_if_the_model_has_seen_them(fitted):
    X = plots()
    view = explore.som(X, y, metric=strict(X) if fitted else model(), shape=3)
    for som in view.models.values():
        assert set(som.codebook_[:, 0]) <= set(NAMES) and len(set(som.predict(X))) > 4
    assert view.model.score(X, y) > 0.9
    assert ("may have seen" in texts(view)) == fitted
    assert not text_faults(view.figure())
    view.update(maps="component planes")
    assert view.error is None and "relevance soil" in view.panels


@pytest.mark.parametrize("far", [999, -1e20])
@pytest.mark.parametrize("metric", ["euclidean", lambda X: 1.0 * (X.sum(axis=1) > 0)])
def test_one_far_cell_leaves_the_map_of_the_other_rows(metric, far):
    X = np.random.default_rng(0).normal(size=(1000, 2))
    y, spoiled = X.sum(axis=1) > 0, X[:400].copy()
    spoiled[0, 0] = far
    som = SelfOrganizingMap((6, 6), metric, random_state=0)
    clean, score = (som.fit(rows, y[:400]).score(X[400:], y[400:]) for rows in (X[:400], spoiled))
    assert score > clean - 0.05


def test_the_codebook_of_mixed_lists_keeps_its_numbers():
    rows = [[0.1 * k, "ab"[k % 2]] for k in range(40)]
    som = SelfOrganizingMap((2, 2), lambda X: [k == "a" for _, k in X], random_state=0).fit(rows)
    assert all(0 <= size < 4 and kind in "ab" for size, kind in som.codebook_)


def test_a_regressor_of_two_targets_spreads_the_map_over_their_columns():
    X = np.random.default_rng(0).normal(size=(300, 4))
    Y = X[:, :2] + np.random.default_rng(1).normal(0, 0.1, (300, 2))
    spreads = SelfOrganizingMap((5, 5), Ridge(), random_state=0).fit(X, Y).codebook_.std(axis=0)
    assert spreads[:2].min() > 3 * spreads[2:].max()
    with pytest.raises(ValueError, match="several targets"):
        explore.metric(X, Y[:, 0], model=FisherMetric(Ridge()).fit(X, Y))
