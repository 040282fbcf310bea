"""FisherMetric asks any model about rows like the user's, and categories have no order."""

import pickle
import tracemalloc

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from pytest import approx
from scipy.special import expit
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import make_column_transformer
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import (
    HistGradientBoostingClassifier,
    RandomForestClassifier,
    RandomForestRegressor,
)
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.naive_bayes import CategoricalNB, GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import (
    FunctionTransformer,
    OneHotEncoder,
    PolynomialFeatures,
    StandardScaler,
)
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from relviz import FisherMetric, LinearMetric
from relviz.metric import Columns, fit_metric

N, RNG = 300, np.random.default_rng(0)
SIZE, KIND, NOISE = RNG.normal(size=N), RNG.integers(0, 5, N), RNG.logistic(size=N)
Y = SIZE + 4 * (KIND == 2) - 1 + NOISE > 0
GAPS, WORDS = np.arange(N) % 7 == 0, np.array(["clay", "loam", "sand", "silt", "peat"])
METHODS = "path", "local", "geodesic"
DAYS = pd.Series(pd.Timestamp("2020-01-01") + pd.to_timedelta(RNG.integers(0, 900, N), "D"))
PANDAS = pd.DataFrame(
    {
        "size": SIZE.astype(np.float32),
        "soil": pd.Categorical(WORDS[KIND], [*WORDS, "chalk"], ordered=True),
        "word": pd.Series(WORDS[::-1][KIND]).mask(GAPS),
        "flag": NOISE > 0,
        "maybe": pd.Series(NOISE > 1, dtype="boolean").mask(GAPS),
        "count": RNG.integers(0, 200, N, dtype=np.uint8),
        "rooms": pd.Series(KIND, dtype="Int64").mask(GAPS),
        "depth": np.where(GAPS, np.nan, NOISE),
        "day": DAYS.mask(GAPS),
        "noon": (DAYS + pd.Timedelta(hours=12)).dt.tz_localize("Europe/Helsinki"),
        "wait": DAYS - DAYS[0],
    }
)
POLARS = pl.DataFrame(
    {
        "size": SIZE.astype(np.float32),
        "soil": pl.Series(WORDS[KIND], dtype=pl.Enum(WORDS)),
        "word": pl.Series(WORDS[KIND]).replace("clay", None),
        "group": pl.Series(WORDS[KIND], dtype=pl.Categorical),
        "flag": pl.Series(np.where(GAPS, None, NOISE > 0).tolist()),
        "rooms": pl.Series(KIND, dtype=pl.Int16).replace(3, None),
        "day": pl.Series(DAYS.mask(GAPS).to_numpy()).cast(pl.Date),
        "noon": pl.Series(DAYS.to_numpy()).dt.replace_time_zone("Europe/Helsinki"),
    }
)
TABLES = {
    "pandas": PANDAS,
    "polars": POLARS,
    "float32": np.c_[SIZE, KIND].astype(np.float32),
    "integers": np.c_[10 * SIZE, KIND].astype(np.int16),
    "objects": PANDAS[["size", "soil", "count"]].to_numpy(),
}


def form(rows):
    return (
        type(rows),
        list(getattr(rows, "columns", [])),
        list(getattr(rows, "dtypes", [rows.dtype] if isinstance(rows, np.ndarray) else [])),
    )


def coded(*steps, last=None, column="kind", unknown="ignore"):
    coder = make_pipeline(*steps, OneHotEncoder(handle_unknown=unknown, sparse_output=False))
    columns = make_column_transformer((coder, [column]), remainder="passthrough")
    return make_pipeline(columns, LogisticRegression() if last is None else last)


@pytest.mark.parametrize("name", TABLES)
def test_rows_come_back_as_they_were(name):
    X = TABLES[name]
    columns = Columns(X)
    back = columns.decode(columns.encode(X))
    assert form(back) == form(X)
    assert back.equals(X) if hasattr(X, "equals") else np.array_equal(back, X)


@pytest.mark.parametrize("name", TABLES)
def test_the_model_only_ever_meets_the_users_own_form_of_rows(name):
    X, forms = TABLES[name], []

    def model(rows):
        forms.append(form(rows))
        size = np.asarray(rows["size"] if hasattr(rows, "columns") else rows[:, 0], dtype=float)
        return expit(np.sin(size / 4))

    metric = FisherMetric(model).fit(X)
    assert metric.feature_importances_[0] == approx(1)
    assert_array_equal(metric.predict_proba(X)[:, 1], model(X))
    for method in METHODS:
        assert np.isfinite(metric.pairwise_distances(X[:9], method=method)).all()
    curve, length = metric.geodesic(X[:1], X[1:2])
    assert length > 0 and all(seen == form(X) for seen in [*forms, form(curve)])
    assert_allclose(metric.encode(curve)[[0, -1]], metric.encode(X[:2]))


@pytest.mark.parametrize("kind", [list, pd.Series, pl.Series, np.array])
def test_texts_are_one_column_of_categories(kind):
    texts = [f"{a} and {b}" for a, b in zip(WORDS[KIND], np.roll(WORDS[KIND], 1), strict=True)]
    metric = FisherMetric(make_pipeline(CountVectorizer(), LogisticRegression())).fit(
        kind(texts), Y
    )
    new = kind(["a much longer text than any before it, with sand", "clay"])
    p = metric.model_.predict_proba(new)
    assert_array_equal(metric.predict_proba(new), p)
    assert metric.pairwise_distances(new)[0, 1] >= 2 * np.linalg.norm(np.diff(p**0.5, axis=0)) > 0


@pytest.mark.parametrize(
    ("model", "dtype"),
    [
        (coded(), "category"),
        (coded(), int),
        (coded(), float),
        (coded(), "uint8"),
        (coded(unknown="error"), "uint8"),
        (coded(FunctionTransformer(lambda part: part.astype(str))), int),
        (coded(last=DecisionTreeClassifier(max_depth=2, random_state=0)), int),
    ],
)
def test_recoding_categories_changes_no_relevance_and_no_distance(model, dtype):
    found = []
    for codes in np.array([[0, 1, 2, 3, 4], [3, 0, 9, 4, 2]]):
        X = pd.DataFrame({"kind": codes[KIND], "size": SIZE}).astype({"kind": dtype})
        metric, some = FisherMetric(model).fit(X, Y), X[:12]
        assert list(metric.levels_) == [0] and metric.feature_importances_[0] > 0.3
        distances = [metric.pairwise_distances(some, method=m) for m in METHODS]
        found.append(np.hstack([metric.local_relevance(some), *distances]))
    assert_allclose(*found, atol=1e-3)


def test_a_path_switches_category_whole_and_meets_no_other():
    X = pd.DataFrame({"kind": WORDS[KIND], "size": SIZE})
    metric = FisherMetric(lambda rows: expit(4.0 * (rows.kind == "sand") + rows["size"])).fit(X)
    rows = pd.DataFrame({"kind": ["clay", "loam", "silt", "peat"], "size": 0.0})
    apart = metric.pairwise_distances(rows)[np.triu_indices(4, 1)]
    assert_allclose(apart, np.sqrt(2 * metric.blend_))
    curve, length = metric.geodesic(rows.iloc[0], rows.iloc[3])
    assert set(curve.kind) == {"clay", "peat"} and length == approx(apart[0])


def test_a_flag_counts_as_much_as_the_same_column_of_numbers():
    X = pd.DataFrame({"flag": KIND == 2, "size": SIZE})
    flag, number = (FisherMetric(LogisticRegression(C=0.01)).fit(t, Y) for t in (X, X * 1.0))
    assert_allclose(flag.feature_importances_, number.feature_importances_, atol=0.01)


@pytest.mark.parametrize(
    ("model", "categories"),
    [
        (LogisticRegression(), []),
        (DecisionTreeClassifier(max_depth=3), []),
        (CategoricalNB(), [0, 1]),
        (coded(column=0), [0]),
    ],
)
def test_integers_are_numbers_unless_the_model_takes_them_as_names(model, categories):
    X = np.c_[KIND, (SIZE + 4).round()].astype(int)
    assert list(FisherMetric(model).fit(X, SIZE + NOISE > 0).levels_) == categories


@pytest.mark.parametrize("top", [16, 255])
@pytest.mark.parametrize("model", [GaussianNB(), DecisionTreeClassifier(max_depth=3)])
def test_pixels_that_fill_their_dtype_stay_numbers(model, top):
    X = np.c_[np.arange(N) % (top + 1), KIND].astype(np.uint8)
    assert not FisherMetric(model).fit(X, X[:, 0] + NOISE > top / 2).levels_


def test_hashes_and_new_categories_reach_the_model_unchanged():
    for kinds, new in (KIND + 2**60, 2**60 + 9), (pd.Categorical(WORDS[KIND]), "chalk"):
        X = pd.DataFrame({"kind": kinds, "size": SIZE})
        metric, row = FisherMetric(coded()).fit(X, Y), pd.DataFrame({"kind": [new], "size": 0.0})
        assert metric.feature_importances_[0] > 0.5
        assert metric.decode(metric.encode(row)).kind[0] == new


def test_a_smooth_model_of_integers_takes_steps_of_one():
    X = (np.c_[SIZE, NOISE] * 30).astype(int)
    metric = FisherMetric(GaussianNB()).fit(X, Y)
    assert_allclose(metric.step_ * metric.scale_, 1)


def test_gaps_and_masked_cells_reach_the_model_as_nan():
    X = np.c_[np.where(GAPS, 1e20, SIZE), NOISE]
    masked, model = np.ma.masked_equal(X, 1e20), HistGradientBoostingClassifier(max_iter=10)
    metric = FisherMetric(model).fit(masked, GAPS | (SIZE > 1))
    p = metric.model_.predict_proba(masked.filled(np.nan))
    assert_array_equal(metric.predict_proba(masked), p)
    assert_allclose(metric.geometry_.posteriors(metric.standardize(masked)), p)
    assert metric.scale_[0] < 2 and not metric.metric_tensor(masked[:1])[0, 0].any()
    with pytest.raises(ValueError, match="NaN"):
        FisherMetric(LogisticRegression()).fit(masked, Y)


class Net:
    classes_ = ("no", "yes")

    def predict_proba(self, rows):
        return expit(rows[:, :1])


def test_an_object_with_one_column_of_probabilities_is_used_as_it_is():
    metric = pickle.loads(pickle.dumps(fit_metric(Net(), np.c_[SIZE, NOISE], None)))
    assert list(metric.predict(np.array([[-1, 0], [1, 0]]))) == ["no", "yes"]


@pytest.mark.parametrize(
    "function", [lambda X: X[:, 0], lambda X: X, expit, lambda X: expit(X[:1, 0]), lambda X: 0.5]
)
def test_what_is_not_probabilities_is_refused(function):
    with pytest.raises(ValueError, match="must give probabilities"):
        FisherMetric(function).fit(np.c_[SIZE, NOISE])


def test_blend_sets_lambda():
    usual, more = (FisherMetric(GaussianNB(), blend=b).fit(np.c_[SIZE, NOISE], Y) for b in (0.1, 1))
    assert more.blend_ == approx(10 * usual.blend_)


def test_the_order_of_the_rows_does_not_matter():
    y, X = np.tile([0, 1, 2, 3], 375), np.random.default_rng(0).normal(size=(1500, 3))
    X += np.c_[12 * (y % 2), 1.5 * (y == 2), 1.5 * (y == 3)]
    orders = np.arange(1500), y.argsort()
    a, b = (FisherMetric(GaussianNB()).fit(X[i], y[i]).feature_importances_ for i in orders)
    assert_allclose(a, b, atol=1e-6)
    assert abs(a[1] - a[2]) < 0.2


def test_a_steep_model_is_not_taken_for_one_that_jumps():
    X = np.random.default_rng(0).normal(size=(500, 3)) * 1e4
    metric = FisherMetric(LogisticRegression()).fit(X, X[:, 0] + 0.3 * X[:, 1] > 0)
    w = metric.model_.coef_[0] * metric.scale_
    assert_allclose(metric.feature_importances_, w**2 / (w @ w), atol=0.02)


@pytest.mark.parametrize("rows", [slice(0, 400), slice(400, 800)], ids=["seen", "unseen"])
@pytest.mark.parametrize(
    "model", [RandomForestRegressor(20, random_state=0), DecisionTreeRegressor(random_state=0)]
)
def test_a_frozen_regressors_noise_is_its_error_on_new_rows(model, rows):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(3000, 2))
    y = 2 * X[:, 0] + rng.normal(size=3000)
    error = (model.fit(X[:400], y[:400]).predict(X[800:]) - y[800:]).std()
    metric = FisherMetric(FrozenEstimator(model), 0.5).fit(X[rows], y[rows])
    assert metric.noise_ == approx([error], rel=0.12)


def test_a_frozen_regressor_is_found_inside_a_pipeline():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(3000, 2))
    y = 2 * X[:, 0] + rng.normal(size=3000)
    forest = RandomForestRegressor(20, random_state=0).fit(X[:400], y[:400])
    error = (forest.predict(X[400:]) - y[400:]).std()
    model = make_pipeline(FunctionTransformer(), FrozenEstimator(forest))
    assert FisherMetric(model, 0.5).fit(X[:400], y[:400]).noise_ == approx([error], rel=0.12)


def test_a_well_trained_frozen_regressor_is_not_judged_by_refits_on_a_few_new_rows():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(5000, 40))
    y = X.sum(axis=1) + rng.normal(size=5000)
    model = FrozenEstimator(LinearRegression().fit(X[100:], y[100:]))
    assert FisherMetric(model).fit(X[:100], y[:100]).noise_ == approx([1], rel=0.2)


def test_a_regressor_may_have_a_category_of_one_row():
    X = pd.DataFrame({"kind": np.r_[9, KIND[1:]], "size": SIZE})
    metric = FisherMetric(coded(last=LinearRegression(), unknown="error")).fit(X, SIZE + NOISE)
    assert metric.noise_ == approx([NOISE.std()], rel=0.05)


def test_a_wide_linear_model_has_its_exact_metric_from_one_row_of_differences():
    X, y = np.random.default_rng(0).normal(size=(60, 800)), np.arange(60) % 3
    model, asked = make_pipeline(StandardScaler(), LogisticRegression()).fit(X, y), []
    metric = FisherMetric(lambda rows: asked.append(len(rows)) or model.predict_proba(rows)).fit(X)
    p, W = model.predict_proba(X), model[1].coef_
    diagonal = (p @ W**2 - (p @ W) ** 2).mean(axis=0)
    assert_allclose(metric.feature_importances_, diagonal / diagonal.sum(), 1e-6)
    assert sum(asked) < 3 * 800
    offered = FisherMetric(FrozenEstimator(model)).fit(X)._offered_slopes()
    assert_allclose(offered, W)


def test_a_wide_linear_map_never_holds_a_square_of_its_columns():
    X, y = np.random.default_rng(0).normal(size=(30, 4000)), np.arange(30) % 3
    LinearMetric().fit(X[:, :9], y)  # imports
    tracemalloc.start()
    LinearMetric().fit(X, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * 4000**2 / 3


@pytest.mark.parametrize("dtype", [int, "uint8", float])
def test_a_band_of_ages_is_a_number_and_a_boosted_models_codes_are_not(dtype):
    X = pd.DataFrame({"age": np.arange(N) % 60 + 18, "kind": KIND}).astype(dtype)
    assert not FisherMetric(DecisionTreeClassifier()).fit(X, X.age.between(30, 50)).levels_
    boosted = HistGradientBoostingClassifier(max_iter=3, categorical_features=["kind"])
    assert list(FisherMetric(boosted).fit(X, KIND == 2).levels_) == [1]


def test_text_keeps_its_dtype_and_its_kind_of_gap():
    X = pd.DataFrame({"kind": pd.Series(np.where(GAPS, None, WORDS[KIND]), dtype=object)})
    metric = FisherMetric(coded(unknown="error")).fit(X.assign(size=SIZE), GAPS)
    back = metric.decode(metric.encode(X.assign(size=SIZE)))
    assert back.kind.dtype == object and back.kind.tolist() == X.kind.tolist()


def test_a_row_with_gaps_of_every_kind_can_end_a_geodesic():
    metric = FisherMetric(lambda rows: expit(rows["size"])).fit(PANDAS)
    curve, _ = metric.geodesic(PANDAS.iloc[0], PANDAS.iloc[1])
    assert_allclose(metric.encode(curve)[[0, -1]], metric.encode(PANDAS[:2]))


@pytest.mark.parametrize(
    ("y", "message"),
    [
        (SIZE, r"y has shape \(300,\), but the model gives \(300, 2\)"),
        (np.c_[SIZE, np.where(GAPS, np.nan, NOISE)], "y contains NaN"),
    ],
)
def test_a_frozen_regressor_refuses_targets_that_give_no_noise(y, message):
    X = np.c_[SIZE, NOISE]
    with pytest.raises(ValueError, match=message):
        FisherMetric(FrozenEstimator(LinearRegression().fit(X, X))).fit(X, y)


@pytest.mark.parametrize("mark", [0, -999, np.log(3)])
@pytest.mark.parametrize("dtype", [float, np.float32])
def test_a_value_that_marks_rows_reaches_the_model_exactly(mark, dtype):
    X, asked = np.where(GAPS[:, None], mark, np.exp(SIZE[:, None] / range(1, 21))).astype(dtype), []

    def model(rows):
        asked.append(rows)
        return expit(np.sin(rows.sum(1)) + (rows == dtype(mark)).mean(1))

    metric = FisherMetric(model).fit(X)
    metric.geometry_.posteriors(metric.standardize(X))
    assert not metric.levels_
    assert_array_equal(asked[-1] == dtype(mark), dtype(mark) == X)


@pytest.mark.parametrize("seed", range(6))
def test_steep_spots_do_not_make_junk_relevant_beside_categories(seed):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame({"age": rng.integers(18, 80, 400), "member": rng.random(400) < 0.3})
    X["junk"] = rng.normal(size=400)
    y = 3 * X.member + (X.age - 50) / 15 + rng.logistic(size=400) > 1
    staircase = CalibratedClassifierCV(LinearDiscriminantAnalysis(), method="isotonic")
    assert FisherMetric(staircase).fit(X, y).feature_importances_[2] < 0.1


@pytest.mark.parametrize("far", [1000, -1e9])
def test_a_far_cell_does_not_change_what_a_forest_is_seen_to_use(far):
    X = np.random.default_rng(0).normal(size=(300, 3))
    y = X[:, 0] + X[:, 1] > 0
    forest = RandomForestClassifier(20, min_samples_leaf=5, random_state=0)
    clean = FisherMetric(forest).fit(X, y).feature_importances_
    X[5, 0] = X[9, 2] = far
    assert_allclose(FisherMetric(forest).fit(X, y).feature_importances_, clean, atol=0.08)


def test_a_curve_in_one_column_is_not_taken_for_a_linear_model():
    X = np.linspace(-2, 2, 200)[:, None]
    y = X[:, 0] ** 2 + np.random.default_rng(0).normal(0, 0.1, 200)
    metric = FisherMetric(make_pipeline(PolynomialFeatures(2), Ridge(1e-6))).fit(X, y)
    J = metric.metric_tensor([[0.5], [1.0]]).ravel()
    assert_allclose(J * metric.noise_**2, [1, 4], rtol=0.05)


@pytest.mark.parametrize("n_rows", [511, 600])
def test_a_row_on_a_threshold_has_the_models_own_probabilities_in_a_distance(n_rows):
    rng = np.random.default_rng(n_rows)
    X = rng.lognormal(size=(n_rows, 4))  # the booster's bins end at some of these very values
    y = X[:, 0] + X[:, 1] + rng.normal(size=n_rows) > 3
    metric = FisherMetric(HistGradientBoostingClassifier(max_iter=30)).fit(X, y)
    inside = metric.geometry_.posteriors(metric.standardize(X))
    assert_array_equal(inside, metric.model_.predict_proba(X))
