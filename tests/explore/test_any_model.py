"""The explorers on tables as people have them, and on any model."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.decomposition import PCA
from sklearn.ensemble import HistGradientBoostingClassifier, VotingClassifier
from sklearn.feature_selection import SelectKBest, f_classif
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder

from relviz import FisherMetric, explore
from tests.explore.counts import percents
from tests.explore.looks import check_opening, control, headline, note, panels, texts, tiny

SOILS = ("clay", "loam", "sand")


def plots(soils=SOILS, n=240):
    """The second soil decides the class, the third is the commonest, and rain matters a little."""
    rng = np.random.default_rng(0)
    kind = rng.choice(3, n, p=[0.2, 0.3, 0.5])
    X = pd.DataFrame({"rain": rng.normal(size=n), "slope": rng.normal(size=n)})
    y = np.where(X.rain + 4 * (kind == 1) + rng.normal(size=n) > 1, "wet", "dry")
    return X.assign(soil=np.take(soils, kind)), y


def mixed():
    X, y = plots()
    k = np.arange(len(X))
    X = X.assign(slope=X.slope.mask(k % 9 == 0).astype("float32"), wells=k % 5, fenced=k % 3 > 0)
    X["owner"] = pd.Categorical(np.take(["Ada", "Bo", None], k % 7 % 3))
    return X.set_axis([f"plot {i}" for i in k[::-1]]), y


def coded(last, columns=("soil",)):
    coder = OneHotEncoder(sparse_output=False)
    columns = columns if callable(columns) else list(columns)
    return make_pipeline(make_column_transformer((coder, columns), remainder="passthrough"), last)


def wetness(X):
    return expit(np.asarray(X["rain"]) + 4 * np.asarray(X["soil"] == "loam") - 1)


class Bare:
    """Not an estimator. Its classes are not in sorted order."""

    classes_ = ("wet", "dry")

    def predict_proba(self, X):
        return np.column_stack([wetness(X), 1 - wetness(X)])


@pytest.mark.parametrize("plane", ["auto", ("soil", "wells"), ("fenced", "owner")])
def test_a_function_is_asked_only_about_rows_like_the_users(plane):
    X, y = mixed()

    def model(rows):
        pd.testing.assert_series_equal(rows.dtypes, X.dtypes)
        assert set(rows.soil) <= set(SOILS)
        return wetness(rows)

    view = explore.metric(X, y, model=model, plane=plane, probe=[(0, 1), (1, 0)], density=5)
    assert X.columns[view.model.feature_importances_.argmax()] == "soil"
    assert "held-out" not in texts(view)


def test_boosting_on_a_mixed_table_with_gaps():
    model = coded(HistGradientBoostingClassifier(max_iter=10), ["soil", "owner"])
    view = explore.metric(*mixed(), model=model, density=7)
    assert "leans most on soil" in headline(view)
    assert view.scene.panels()["learned"].x.label == "rain"
    assert view.scene.captions == [f"Slice at soil = {soil}" for soil in SOILS[::-1]]
    assert (view.frame, control(view, "Model")) == (0, None)
    assert "right on held-out rows" in texts(view)
    check_opening(view)


@pytest.mark.parametrize("model", [wetness, Bare()], ids=["function", "object"])
def test_the_probe_gives_the_models_own_answer_in_the_users_terms(model):
    settings = {"plane": ("rain", "wells"), "probe": [(0, 2.3)], "details": True, "density": 5}
    view = explore.metric(*mixed(), model=model, **settings)
    assert "wells = 2. dry: 73" in texts(view)  # in sand, where p(wet) = expit(-1)
    view.frame = 1
    assert "wet: 95" in texts(view)  # in loam: expit(3)


def test_a_slice_at_one_level_shows_the_rows_of_that_level():
    X, y = plots()
    view = explore.metric(X, y, model=wetness, frame=1)
    rain = panels(view)["learned"]["rows"].xy[:, 0]
    assert sorted(rain[np.isfinite(rain)]) == sorted(X.rain[X.soil == "loam"])


def test_a_hidden_category_is_held_at_its_commonest_level():
    X, y = plots()
    X["wells"] = np.arange(len(X)) % 5

    def model(rows):
        return expit(rows.wells - 2 + 0.3 * (rows.soil == "sand"))

    view = explore.metric(X, y, model=model, plane=(0, 1), probe=[(0, 0)], details=True)
    assert view.scene.captions[view.frame] == "Slice at wells = 2"
    assert "wet: 57" in texts(view)  # expit(0.3)


def test_a_category_on_an_axis_has_named_bands_and_no_directions():
    view = explore.metric(*plots(), model=wetness, plane=("rain", "soil"), details=True)
    ticks = view.scene.panels()["learned"].y.ticks
    assert (list(ticks), sorted(ticks.values())) == ([0, 1, 2], list(SOILS))
    ends = panels(view)["learned"]["segments"].xy
    ends = ends[np.isfinite(ends).all(axis=(1, 2))]
    assert set(ends[..., 1].ravel()) == {0, 1, 2}
    assert (ends[:, 0, 1] == ends[:, 1, 1]).all()
    view.update(glyph="ellipses", probe=[(0, 0.2), (0, 1.7)])
    drawn = panels(view)["learned"]
    assert np.nanmax(np.abs(drawn["ellipses"].radii[..., 1])) == 0
    assert "route" not in drawn
    assert f"soil = {ticks[0]}" in texts(view)


@pytest.mark.parametrize("plane", ["auto", ("soil", "rain")])
@pytest.mark.parametrize("dtype", ["category", "int64"])
def test_recoding_the_levels_changes_no_number(plane, dtype):
    shown = []
    for codes in ((1, 2, 3), (30, 10, 20)):
        X, y = plots(codes)
        settings = {"plane": plane, "probe": [(0, 1), (1, 0)], "details": True, "density": 5}
        view = explore.metric(
            X.astype({"soil": dtype}), y, model=coded(LogisticRegression()), **settings
        )
        shades = panels(view)["learned"]["posterior"].values
        shown.append(
            (percents(texts(view)), texts(view).split("J = ")[1].split("Trained")[0], shades)
        )
    assert shown[0][:2] == shown[1][:2]
    np.testing.assert_allclose(shown[0][2], shown[1][2], atol=1e-4)


def test_a_pipeline_may_choose_its_columns_by_dtype():
    X, y = plots((1, 2, 3))
    model = coded(LogisticRegression(), make_column_selector(dtype_include="category"))
    view = explore.metric(X.astype({"soil": "category"}), y, model=model)
    by_name = explore.metric(*plots(), model=coded(LogisticRegression()))
    assert headline(view) == headline(by_name)
    assert "leans most on soil" in headline(view)


def test_a_regressor_with_a_category():
    X, _ = plots()
    y = X.rain + 4 * (X.soil == "loam")
    view = explore.metric(
        X, y, model=coded(LinearRegression()), probe=[(1, 0)], details=True, frame=1
    )
    assert "soil = loam. Prediction 5" in texts(view)


def test_a_network_in_single_precision():
    X, y = tiny()

    def network(rows):
        assert rows.dtype == np.float32
        return expit(rows @ np.float32([0, 1, 2]) - 3)

    view = explore.metric(X.astype("float32"), y, model=network, probe=[(1, 0), (2, 1)])
    weights = np.square([0, 1, 2] * X.std(axis=0))
    assert view.model.feature_importances_ == pytest.approx(weights / weights.sum(), abs=0.01)


def test_polars_gives_the_picture_that_pandas_does():
    polars = pytest.importorskip("polars")
    X, y = plots()
    table = polars.DataFrame({name: X[name].tolist() for name in X})

    def model(rows):
        assert rows.schema == table.schema
        return wetness(rows)

    ours = explore.metric(table, polars.Series(y), model=model, details=True)
    assert texts(ours) == texts(explore.metric(X, y, model=wetness, details=True))


@pytest.mark.parametrize(
    ("column", "words"), [("soil", "text"), ("owner", "text, categories"), ("slope", "gaps")]
)
@pytest.mark.parametrize("model", ["network", "forest", "lda", None])
def test_built_in_models_name_the_column_that_they_cannot_take(column, words, model):
    X, y = mixed()
    explorer, settings = (explore.metric, {"model": model}) if model else (explore.training, {})
    with pytest.raises(ValueError, match=f"'{column}' has {words}.*explore.table"):
        explorer(X[["rain", column]], y, **settings)


@pytest.mark.parametrize("first", [False, True])
def test_the_network_takes_booleans(first):
    X, _ = plots()
    X = X[["rain", "slope"]].assign(fenced=(X.index % 3 == 0) == first)
    view = explore.metric(X, X.fenced, probe=[(0, 0)], details=True)
    assert view.scene.captions == [f"Slice at fenced = {k}" for k in (not first, first)]
    assert f"fenced = {not first}. {not first}: " in texts(view)
    assert percents(note(explore.training(X, X.fenced, rule="batch")))[1] > 0.95


def _pipeline(first):
    return make_pipeline(first, LogisticRegression())


def test_only_a_model_that_cannot_have_seen_the_rows_is_scored():
    X, y = tiny()
    fitted, pca = LogisticRegression().fit(X, y), PCA().fit(X)
    knowing = [
        fitted.predict_proba,
        FisherMetric(lambda rows: fitted.predict_proba(rows)),
        _pipeline(FunctionTransformer(pca.transform)),
        _pipeline(FunctionTransformer(lambda rows: pca.transform(rows))),
        VotingClassifier([("a", _pipeline(FrozenEstimator(pca)))], voting="soft"),
        GridSearchCV(_pipeline(PCA()), {"pca": [FrozenEstimator(pca)]}, cv=2),
    ]
    blank = [_pipeline(FunctionTransformer(np.tanh)), _pipeline(SelectKBest(f_classif, k=2))]
    for model in knowing + blank:
        told = texts(explore.metric(X, y, model=model, density=2))
        assert ("held-out" in told) == (model in blank), model


def test_dates_are_written_as_dates():
    X, y = plots()
    X["day"] = pd.date_range("2020-01-01", periods=len(X))
    view = explore.metric(X, y, model=wetness, plane=("day", "rain"), density=2)
    assert list(view.scene.panels()["learned"].x.ticks.values()) == ["2020-01-01", "2020-08-27"]


def test_a_level_of_one_row_is_never_held_out_from_a_strict_encoder():
    X, y = plots()
    X.loc[:11, "soil"] = list("abcdefghijkl")
    encoder = make_column_transformer((OneHotEncoder(), ["soil"]), remainder="passthrough")
    view = explore.metric(X, y, model=make_pipeline(encoder, LogisticRegression()))
    assert len(view.model.model_[0].transformers_[0][1].categories_[0]) == 15


def test_a_flag_with_gaps_goes_on_a_map():
    X, y = plots(n=80)
    X["soil"] = (X.soil == "loam").astype("boolean").mask(X.slope > 1)
    view = explore.som(X, y, metric=HistGradientBoostingClassifier(max_iter=2), shape=3)
    assert view.euclidean_model.hits(X, y).sum() == len(X)


@pytest.mark.parametrize("dtype", [int, float])
@pytest.mark.parametrize("name", ["metric", "landscape", "row", "som"])
def test_no_row_is_held_out_with_a_numbered_category_that_the_model_never_met(name, dtype):
    X, y = plots(soils=(1, 2, 5))
    X.loc[:15, "soil"] = np.arange(10, 26)
    X, model = X.astype({"soil": dtype}), coded(LogisticRegression())
    view = getattr(explore, name)(X, y, **{"metric" if name == "som" else "model": model})
    metric = view.model.metric_ if name == "som" else view.model
    assert view.error is None and np.mean(metric.predict(X) == y) > 0.8
