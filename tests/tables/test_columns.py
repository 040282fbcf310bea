"""What becomes of columns, rows and new rows."""

import numpy as np
import pandas as pd
import pytest
import sklearn
from sklearn.datasets import load_wine

from relviz import tables
from relviz.metric import FisherMetric
from tests.tables.samples import answer, birds, doses, outputs


@pytest.fixture(scope="module")
def dosed():
    rng, table = np.random.default_rng(0), doses()
    table["smoker"] = np.where((table["outcome"] == "ill") ^ (rng.random(200) < 0.05), "yes", "no")
    return answer(table.drop(columns="dose"), "outcome"), answer(doses(), "outcome")


def test_a_far_value_counts_as_the_end_of_the_range(dosed):
    rows = pd.DataFrame({"dose": [-500, 14, 500], "height": 10, "pulse": 10})
    with pytest.warns(UserWarning, match="'dose'"):
        assert dosed[1].predict(rows).tolist() == ["ill", "well", "well"]


def test_an_unseen_category_or_gap_is_taken_for_no_known_value(dosed):
    rows = pd.DataFrame({"smoker": ["yes", "never", None], "height": 10, "pulse": 10})
    with pytest.warns(UserWarning, match="'smoker'"):
        p = dosed[0].predict_proba(rows)["ill"]
    assert p[0] > 0.85 and p[1:].between(0.3, 0.7).all()


@pytest.mark.parametrize("seed", range(3))
def test_a_rare_gap_in_an_idle_column_leaves_a_clear_row_clear(seed):
    wine = load_wine(as_frame=True).frame.replace({"target": dict(enumerate("abc"))})
    wine.loc[::30, "ash"] = None
    p = answer(wine, "target", random_state=seed).predict_proba(wine.drop(columns="target"))
    assert p.loc[0, "a"] > 0.9 and "".join(p[::30].idxmax(axis=1)) == "aabbbc"


def test_bins_of_large_amounts_are_named_in_plain_figures():
    price = 10_000.0 * np.arange(100, 300)
    table = pd.DataFrame({"size": price**0.5, "price": price}).sample(frac=1, random_state=0)
    assert answer(table, "price").problem.classes.categories[1] == "1,500,000 to 1,990,000"


def test_an_empty_row_in_a_file_shifts_nothing(dosed, tmp_path):
    (tmp_path / "new.csv").write_text("dose,height,pulse\n13,10,10\n,,\n7,10,10\n")
    assert dosed[1].predict(tmp_path / "new.csv")[[0, 2]].tolist() == ["well", "ill"]


def test_predictions_line_up_with_a_sheet_which_ends_at_its_last_filled_row(dosed, tmp_path):
    path, doses = tmp_path / "new.xlsx", pd.Series([13, None, 7, None])
    pd.DataFrame({"dose": doses, "height": doses, "pulse": doses}).to_excel(path, index=False)
    predictions = dosed[1].predict(path)
    assert predictions.index.equals(pd.read_excel(path, engine="openpyxl").index)
    assert predictions[[0, 2]].tolist() == ["well", "ill"]


def test_text_and_dates_are_set_aside_unless_kept():
    table = doses(100).sort_values("dose").sample(frac=1, random_state=0)
    days = pd.Timestamp("2020-01-01") + pd.to_timedelta(table.pop("dose").rank(), "D")
    table = table.assign(day=days, iso=days.astype(str), note=[f"n{k}" for k in range(100)], one=1)
    assert answer(table, "outcome").names == ["height", "pulse"]
    for name in "day", "iso":
        found = answer(table, "outcome", keep=[name, "note"])
        assert found.ranking.index[0] == name
        assert (found.predict(table) == table["outcome"]).mean() > 0.8


def test_a_gap_can_be_what_matters_or_drop_its_row():
    table = doses()
    table = table.assign(dose=table["height"].where(table["outcome"] == "ill").to_numpy() ** 2)
    assert answer(table, "outcome").ranking.index[0] == "dose"
    table = doses().mask(np.eye(200, 4, dtype=bool))
    found = answer(table, "outcome", missing="drop")
    assert (len(found.truth), len(found.rows)) == (196, 200)


def test_numbers_can_be_codes():
    rng = np.random.default_rng(0)
    table = doses().assign(dose=rng.integers(8, size=200))
    table["outcome"] = (table["dose"] % 2) ^ (rng.random(200) < 0.1)
    found = answer(table, "outcome", categorical="dose")
    assert "dose = 7" in found.inputs and found.quality["relviz"]["AUC"] > 0.85
    assert found.model.classes_.tolist() == [0, 1]


def test_a_quantity_is_predicted_as_itself_by_a_fisher_metric():
    table = doses().assign(outcome=lambda t: (t["dose"] - 10) ** 2)
    found = answer(table, "outcome", bins=3)
    assert found.quality["relviz"]["R²"] >= found.quality["forest"]["R²"] > 0.7
    assert isinstance(found.model, FisherMetric)
    assert found.model.predict(found.inputs) == pytest.approx(found.predict(table).to_numpy())
    p = found.predict_proba(table).to_numpy()
    assert p.shape == (200, 3) and p.sum(axis=1) == pytest.approx(1)
    assert (p.argmax(axis=1) == found.problem.classes.codes).mean() > 0.8


def test_a_curve_of_one_variable_has_a_metric():
    table = doses()[["dose"]].assign(outcome=lambda t: np.sin(t["dose"]))
    found = answer(table, "outcome")
    assert isinstance(found.model, FisherMetric) and found.scores["relevance metric"].mean() > 0.8


def test_tiny_classes_and_rows_beyond_the_sample_are_still_predicted():
    table = doses(300)
    table.loc[:2, "outcome"] = "odd"
    found = answer(table, "outcome", max_rows=100)
    assert found.classes == ["ill", "well"] and 98 <= len(found.truth) <= 100
    assert (found.rows["predicted"] == table["outcome"]).mean() > 0.85
    assert len(answer(table, "outcome", min_class_size=3).classes) == 3


def test_tune_takes_the_tuned_metric():
    assert type(answer(birds(30), "kind", tune=True).model).__name__ == "RelevanceMetricCV"


@pytest.mark.parametrize("target", ["kind", "wing", ["wing", "noise"]])
def test_ten_rows_make_a_report_with_scikit_learn_set_to_pandas(target):
    with sklearn.config_context(transform_output="pandas"):
        found = answer(birds(10), target)
        assert len(found.rows) == 10
        assert tables.report(found).count("<div data-relviz=") == len(found.views)


def test_a_polars_frame_gives_the_same():
    polars = pytest.importorskip("polars")
    table = birds().reset_index(drop=True)
    other = polars.DataFrame(table.to_dict("list"))
    assert answer(other, "kind").predict(other).equals(answer(table, "kind").predict(table))


@pytest.mark.parametrize(
    ("table", "target", "options", "cause"),
    [
        (birds(9), "kind", {}, "needs 10"),
        (birds().assign(kind="gull"), "kind", {}, "1 class"),
        (birds()[["kind"]], "kind", {}, "No column is left"),
        (birds(), "kind", {"bins": 3}, "must be numbers"),
        (birds(), ["kind", "wing"], {}, "must be numbers"),
        (birds(), "kind", {"numeric": "wing", "categorical": "wing"}, "both numeric"),
        (birds(), "kind", {"groups": "nest"}, "no column 'nest'"),
        (outputs().assign(a=1), ["a", "b"], {}, "must vary"),
    ],
)
def test_what_cannot_be_analysed_names_its_cause(table, target, options, cause):
    with pytest.raises(ValueError, match=cause):
        answer(table, target, **options)
