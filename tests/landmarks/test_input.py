"""LandmarkRegressor as a scikit-learn estimator, on awkward input and on bad input."""

import pickle
import subprocess
import sys
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from relviz import LandmarkRegressor
from relviz.datasets import make_landmarks
from relviz.landmarks import RULES

X, Y = make_landmarks("paper", 80, 6, 10, 3, random_state=0)
INPUTS = pd.DataFrame(X, columns=list("abcdef"))
OUTPUTS = pd.DataFrame(Y, columns=list("qrstuvwxyz"))


def test_scikit_learn_conventions():
    check_estimator(LandmarkRegressor(), on_skip=None)


def test_a_grid_search_over_a_pipeline_finds_the_count():
    pipeline = make_pipeline(StandardScaler(), LandmarkRegressor())
    search = GridSearchCV(pipeline, {"landmarkregressor__n_landmarks": [1, 2, 3]}, cv=3).fit(X, Y)
    assert search.best_estimator_[-1].n_landmarks_ == 3


def test_every_kind_of_table_gives_the_same_model():
    whole_X, whole_Y = np.round(X * 100), np.round(Y * 100)
    expected = LandmarkRegressor(3).fit(whole_X, whole_Y).predict(whole_X)
    for convert in (
        np.ndarray.tolist,
        lambda table: table.astype(int),
        lambda table: table.astype(np.float32),
        lambda table: pd.DataFrame(table, index=np.random.default_rng().permutation(80)),
        lambda table: pd.DataFrame(table, index=[f"row {i}" for i in range(80)], dtype="Int64"),
    ):
        model = LandmarkRegressor(3).fit(convert(whole_X), convert(whole_Y))
        assert_allclose(model.predict(convert(whole_X)), expected, atol=1e-6)


def test_names_reach_the_landmarks_and_columns_are_checked():
    model = LandmarkRegressor(3).fit(INPUTS, OUTPUTS)
    assert list(model.landmark_names_) == list(OUTPUTS.columns[model.landmarks_])
    with pytest.raises(ValueError, match="same order"):
        model.predict(INPUTS[list("bacdef")])
    with pytest.raises(ValueError, match="missing:\n- f"):
        model.predict_ridge(INPUTS[list("abcde")])


@settings(derandomize=True, max_examples=16, deadline=None, database=None)
@given(
    st.sampled_from([rule for rule in RULES if rule != "paper"]),
    st.lists(st.sampled_from([1e-3, 1, -1, 1e3, 1e6]), min_size=16, max_size=16),
    st.sampled_from([0, 1e9]),
)
def test_units_do_not_matter(rule, units, offset):
    x_unit, y_unit = np.split(np.array(units), [6])
    plain = LandmarkRegressor(rule=rule, random_state=0).fit(X, Y)
    moved = clone(plain).fit(X * x_unit + offset, Y * y_unit + offset)
    assert_array_equal(moved.landmarks_, plain.landmarks_)
    assert_allclose(moved.gains_, plain.gains_, atol=1e-3)
    predicted = (moved.predict(X * x_unit + offset) - offset) / y_unit
    assert_allclose(predicted, plain.predict(X), atol=0.01)


AWKWARD = {
    "constant columns": (np.c_[X, np.full(80, 0.1)], np.c_[Y, np.full(80, 0.1)]),
    "constant inputs": (np.ones_like(X), Y),
    "constant outputs": (X, np.ones_like(Y)),
    "duplicate rows": (np.tile(X[:4], (5, 1)), np.tile(Y[:4], (5, 1))),
    "duplicate columns": (np.c_[X, X], np.c_[Y, Y]),
    "outputs that are inputs": (X, X),
    "one feature": (X[:, :1], Y),
    "one output": (X, Y[:, :1]),
    "more features than rows": (X[:3], Y[:3]),
    "a huge column": (X * [1e12, 1, 1, 1, 1, 1], Y),
}


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("case", AWKWARD)
def test_awkward_tables_give_finite_results(case, rule):
    inputs, outputs = AWKWARD[case]
    template = LandmarkRegressor(rule=rule, random_state=0)
    everything = clone(template).set_params(n_landmarks=outputs.shape[1])
    for model in (template.fit(inputs, outputs), everything.fit(inputs, outputs)):
        assert model.predict(inputs).shape == outputs.shape
        assert np.isfinite(model.predict(inputs)).all() and np.isfinite(model.gains_).all()
        assert len(set(model.landmarks_)) == model.n_landmarks_


@pytest.mark.parametrize(
    ("inputs", "outputs", "message"),
    [
        (INPUTS.assign(c=INPUTS.c.shift()), Y, "NaN.*'c'"),
        (X, OUTPUTS.assign(s=OUTPUTS.s.shift()), "NaN.*'s'"),
        (X, OUTPUTS.assign(t=np.inf), "infinity.*'t'"),
        (X, OUTPUTS.assign(u=np.nan), "'u'"),
        (X, OUTPUTS.assign(v="high"), "numbers.*'v'"),
        (X, Y[:50], "80.*50"),
        (X[:2], Y[:2], "2 sample.* 3"),
    ],
)
def test_bad_tables_are_named(inputs, outputs, message):
    with pytest.raises(ValueError, match=message):
        LandmarkRegressor().fit(inputs, outputs)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"n_landmarks": 11}, "n_landmarks .* 10"),
        ({"n_landmarks": 0}, "n_landmarks"),
        ({"n_landmarks": 0.5}, "n_landmarks"),
        ({"rule": "best"}, "rule .*'paper'"),
        ({"progress": "yes"}, "progress"),
    ],
)
def test_bad_settings_are_named(settings, message):
    with pytest.raises(ValueError, match=message):
        LandmarkRegressor(**settings).fit(X, Y)


def test_what_cannot_fit_in_memory_is_refused():
    wide = np.zeros((5, 100_000))
    with pytest.raises(ValueError, match=r"group lasso .* 2,000"):
        LandmarkRegressor(5, "group_lasso").fit(X[:5], wide)
    with pytest.raises(ValueError, match=r"n_landmarks .* 2,000"):
        LandmarkRegressor(50_000).fit(X[:5], wide)
    with pytest.raises(ValueError, match=r"4 GB.*max_landmarks"):
        LandmarkRegressor().sweep(X[:5], wide, 500)
    with pytest.raises(ValueError, match=r"4 GB.*features"):
        LandmarkRegressor().fit(wide, wide)


@pytest.mark.parametrize("rule", ["paper", "information", "coverage"])
def test_no_matrix_of_outputs_by_outputs_is_formed(rule):
    problem = make_landmarks("paper", 30, 5, 4000, 3, random_state=0)
    tracemalloc.start()
    LandmarkRegressor(rule=rule).fit(*problem)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * 4000**2 / 4


def test_a_seed_means_the_same_in_another_process_and_after_pickling():
    model = LandmarkRegressor(5, "random", random_state=7).fit(X, Y)
    code = (
        "import pickle, sys; model, X, Y = pickle.load(sys.stdin.buffer);"
        "pickle.dump(model.fit(X, Y), sys.stdout.buffer)"
    )
    sent = pickle.dumps((clone(model), X, Y))
    other = pickle.loads(subprocess.check_output([sys.executable, "-c", code], input=sent))
    assert_array_equal(other.landmarks_, model.landmarks_)
    assert_allclose(other.predict(X + 1), model.predict(X + 1))


def test_the_global_generator_is_untouched():
    before = pickle.dumps(np.random.get_state())  # noqa: NPY002
    LandmarkRegressor(rule="random").fit(*make_landmarks("paper", 30, 4, 6, 2))
    assert pickle.dumps(np.random.get_state()) == before  # noqa: NPY002


def test_progress_rises_to_one(capsys):
    fitting, sweeping = [], []
    LandmarkRegressor(progress=fitting.append).fit(X, Y)
    LandmarkRegressor(progress=lambda done: sweeping.append(done)).sweep(X, Y, 5)
    for seen in (fitting, sweeping):
        assert len(seen) >= 5 and seen == sorted(seen) and seen[-1] == 1
    LandmarkRegressor().fit(X, Y)
    assert capsys.readouterr() == ("", "")
    LandmarkRegressor(progress=True).fit(X, Y)
    assert capsys.readouterr().err.endswith("LandmarkRegressor: 100%\n")
