"""explore.row: the evidence, the least change, and the model's agreement with what is printed."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy.special import expit
from sklearn.compose import make_column_transformer
from sklearn.datasets import load_digits
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import FixedThresholdClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

from relviz import explore
from tests.explore.looks import check_opening, headline, note, panels, texts, tiny


@pytest.fixture(scope="module")
def loans():
    rng, n = np.random.default_rng(0), 300
    X = pd.DataFrame(
        {
            "Amount": rng.integers(200, 3000, n),
            "Income": np.where(rng.random(n) < 0.15, np.nan, rng.integers(50, 300, n)),
            "Rate": rng.uniform(0, 0.2, n).astype("float32"),
            "Home": pd.Categorical(rng.choice(["rent", "owner", None], n)),
            "Since": pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(0, 900, n), "D"),
            "Known": rng.random(n) < 0.5,
        },
        index=np.arange(n)[::-1] + 1000,
    )
    risk = X.Amount / 1000 - X.Income.fillna(100) / 100 + 5 * X.Rate - (X.Home == "owner")
    return X, np.where(risk > 0, "bad", "good")


@pytest.fixture(scope="module")
def digits():
    X, y = load_digits(return_X_y=True)
    return X[:400].astype("uint8"), y[:400]


def only_amount(X):
    return expit((X.Amount - 610.5) / 100)


def picks(view):
    for pick in range(view.scene.targets["pick"]):
        view.update(pick=pick)
        yield view


@pytest.mark.parametrize("fixed", [None, ["Amount", "Income"], ["Amount", "Rate", 3]])
def test_the_model_agrees_with_the_change_as_it_is_printed(loans, fixed):
    X, y = loans
    coder = make_column_transformer(
        (OneHotEncoder(), ["Home"]), ("drop", ["Since"]), remainder="passthrough"
    )
    model = make_pipeline(coder, RandomForestClassifier(7, random_state=0)).fit(X, y)
    found = 0
    for view in picks(explore.row(X, y, model=model, fixed=fixed)):
        old = X.iloc[[view.row]]
        pd.testing.assert_frame_equal(view.route[:1], old.reset_index(drop=True))
        if view.changed is None:  # then no other row's free columns help either
            others = X.dropna().copy()
            for name in (X.columns[k] if k == 3 else k for k in fixed):
                others[name] = old[name].repeat(len(others)).array
            assert (model.predict(others) == model.predict(old)).all()
            continue
        new = view.changed.to_frame().T.astype(X.dtypes)
        assert model.predict(new) != model.predict(old)
        typed, printed = old.copy(), texts(view).replace(",", "")
        for name in old.compare(new).columns.unique(0):
            assert not {name, X.columns.get_loc(name)} & set(fixed or ())
            value = printed.split(f"{name} ")[-1].split("→ ")[1].split()[0]
            value = value == "True" if name == "Known" else value
            typed[name] = pd.Series([value], old.index).astype(X[name].dtype)
        pd.testing.assert_frame_equal(typed, new)
        assert not (new.Income % 1 > 0).any()
        assert not (new.isna() & old.notna()).any(axis=None)
        found += 1
    assert found == 6 or (fixed and found)


def test_one_column_goes_just_over_the_border(loans):
    X, _ = loans
    X = X.assign(Amount=np.r_[1200, X.Amount[1:]])
    view = explore.row(X, X.Amount > 610, model=only_amount, row=0)
    assert view.changed.Amount == 610
    assert "Amount 1,200 → 610" in texts(view)
    assert headline(view) == "Your model says True; a change in Amount makes it say False"
    pd.testing.assert_series_equal(view.changed.drop("Amount"), X.iloc[0].drop("Amount"))
    check_opening(view)


def test_it_says_when_nothing_is_found_or_needed(loans):
    X, _ = loans
    view = explore.row(X, X.Amount > 610, model=only_amount, fixed="Amount")
    assert view.changed is None
    assert "no change was found" in headline(view)
    view.update(towards=bool(X.Amount.iloc[view.row] > 610))
    assert headline(view).endswith("already")
    pd.testing.assert_series_equal(view.changed, X.iloc[view.row])


def test_columns_that_count_only_together_are_found():
    X = np.random.default_rng(0).integers(0, 10, (300, 8))
    X[0] = 0

    def all_three(X):
        return 1.0 * (X[:, :3] >= 5).all(axis=1)

    view = explore.row(X, all_three(X), model=all_three, row=0)
    assert view.changed.tolist() == [5, 5, 5, 0, 0, 0, 0, 0]
    assert view.changed.dtype == view.route.dtype == X.dtype


def test_a_linear_model_has_its_own_evidence_and_fewest_columns():
    X = np.random.default_rng(0).uniform(-1, 1, (2000, 5))
    X[0], w = [1, 1, 1, -1, 0], np.array([3, 2, 1.5, 0.5, 0])
    view = explore.row(X, X @ w > 0, model=lambda X: expit(X @ w + 2), row=0)
    assert np.flatnonzero(view.changed != X[0]).tolist() == [0, 1]  # one column gives 6 of the 8
    assert -0.05 < view.changed @ w + 2 <= 0
    bars = panels(view)["evidence"]["evidence"].xy[:, 1, 0]
    np.testing.assert_allclose(bars, w * X[0] / 3, atol=0.03)


def test_a_classifiers_own_threshold_decides():
    X, y = tiny(n_rows=200)
    model = FixedThresholdClassifier(LogisticRegression(), threshold=0.9).fit(X, y)
    for view in picks(explore.row(X, y, model=model)):
        assert model.predict([view.changed]) != model.predict(X[[view.row]])


def test_a_row_is_called_held_out_only_if_it_is():
    X, y = tiny()
    view = explore.row(X, y, model="forest")
    assert "held out" in texts(view)
    seen = view.model.unscaled(view.model._rows[:1])
    view.update(pick=2)
    view.update(row=int(np.abs(X - seen).sum(axis=1).argmin()))
    np.testing.assert_allclose(view.route[:1], seen)
    assert "held out" not in texts(view)
    assert "held out" not in texts(explore.row(X, y, model=LogisticRegression().fit(X, y)))


def test_an_image_turns_into_a_rival(digits):
    X, y = digits
    model = LogisticRegression(max_iter=500).fit(X, y)
    view = explore.row(X, y, model=model, images=(8, 8), row=3, towards=9)
    said = model.predict(view.route)
    assert (said[0], said[-1], view.route.dtype) == (3, 9, X.dtype)
    np.testing.assert_array_equal(view.changed, view.route[np.argmax(said == 9)])
    for frame, row in ((0, X[3]), (view.n_frames - 1, view.route[-1])):
        np.testing.assert_allclose(
            panels(view, frame)["row"]["image"].values[..., 0], 1 - row.reshape(8, 8) / 16
        )
    assert (view.route[-1] == X).all(axis=1).any()
    check_opening(view)
    assert "It says class 3" in texts(view)
    assert " purple: darker " in texts(view)
    view.update(fixed=range(24))
    assert (view.route[:, :24] == X[3, :24]).all()


def test_a_polars_frame_gets_polars_rows():
    X, y = tiny()
    view = explore.row(pl.DataFrame(X, ["a", "b", "c"]), y, model="logistic regression")
    assert view.changed.shape == (1, 3)
    assert view.route.columns == ["a", "b", "c"]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"model": LinearRegression()}, "needs a classifier"),
        ({"model": "lda"}, "needs a classifier"),
        ({"towards": 7}, r"classes \[0, 1\], not 7"),
        ({"fixed": ["age"]}, "fixed has 'age'"),
        ({"row": 48}, "row must be"),
        ({"images": (2, 2)}, "images must be"),
        ({"images": np.zeros((48, 2, 2))}, "no row folds into"),
    ],
)
def test_bad_input_is_named(settings, message):
    with pytest.raises(ValueError, match=message):
        explore.row(*tiny(), **{"model": "logistic regression"} | settings)


def test_a_slice_with_little_of_the_relevance_points_here(digits):
    wide = explore.metric(*digits, model="logistic regression")
    assert "explore.row" in texts(wide)
    check_opening(wide)
    assert "explore.row" not in texts(explore.metric(*tiny(), model="logistic regression"))


def test_the_model_may_know_classes_that_y_lacks():
    X = np.random.default_rng(0).normal(size=(200, 2))
    y = np.array(["low", "middle", "top"])[np.digitize(X.sum(axis=1), [-0.5, 0.5])]
    model, some = LogisticRegression().fit(X, y), y != "low"
    view = explore.row(X[some], y[some], model=model, towards="low")
    assert model.predict([view.changed]) == ["low"]
    assert f"labelled {y[some][view.row]}." in note(view)
