"""Which variables matter, over all rows and row by row."""

import numpy as np
import pandas as pd
import pytest

from tests.tables.samples import answer, decided, faint, numbers, share_found, switch


def clinic(n=400):
    """`dose` decides most and `load`, which is skewed, the rest. All else is junk or a copy."""
    rng = np.random.default_rng(1)
    dose, load, arm = rng.normal(10, 2, n), rng.normal(size=n), rng.integers(4, size=n)
    table = {
        "dose": dose,
        "load": np.exp(2 * load),
        "ward": rng.choice(list("abcdefghijklmnopqrst"), n),
        "town": rng.integers(150, size=n).astype(str).astype(object) + "x",
        "tail": rng.standard_cauchy(n),
        "arm": np.array(list("wxyz"))[arm],
        "arm code": np.array([3, 1, 4, 2])[arm],
        "load again": load + rng.normal(0, 0.1, n),
    }
    return pd.DataFrame(table).assign(well=(dose / 2 + 0.6 * load + rng.normal(size=n) > 5) * 1)


@pytest.fixture(scope="module")
def found():
    return answer(clinic(), "well")


def test_junk_gets_nothing_however_many_levels_or_heavy_a_tail(found):
    ranking = found.ranking
    assert ranking.index[0] == "dose"
    assert ranking["relevance"].is_monotonic_decreasing
    assert ranking["relevance"].sum() == pytest.approx(1)
    assert ranking["relevance"][["ward", "town", "tail", "arm"]].max() <= 0.02
    assert set(ranking.query("relevance > noise").index) == {"dose", "load", "load again"}
    assert found.class_ranking["1"]["relevance"].idxmax() == "dose"


def test_it_predicts_as_well_as_a_forest(found):
    assert found.quality["relviz"]["AUC"] > found.quality["forest"]["AUC"] - 0.005 > 0.7


def test_near_copies_are_one_bar_and_never_span_a_section(found):
    groups = found.ranking["group"]
    assert groups["load"] == groups["load again"] != ""
    assert groups["arm"] == groups["arm code"] != ""
    assert groups["dose"] == groups["ward"] == ""
    bars = found.scene("variables").panels()["relevance"].y.ticks.values()
    assert sum("load" in name for name in bars) == 1
    for plane in [("auto", "auto"), ("load", "auto"), ("auto", "load again")]:
        for leaf, _ in found.scene("sections", plane).leaves:
            if getattr(leaf, "name", "") == "section":
                assert {leaf.x.label, leaf.y.label} != {"load", "load again"}


def test_wild_cells_are_named_and_a_logarithm_changes_nothing(found):
    table = clinic().assign(load=lambda table: np.log(table["load"]))
    table.loc[:19, "dose"], table.loc[30, "dose"] = -9999, 1e7
    wild = answer(table, "well")
    assert "21 wild cells (-9999 and 10000000)" in decided(wild, "dose")
    assert "Wild cells in 'dose'" in wild.verdict
    assert wild.ranking["relevance"]["dose"] == pytest.approx(found.ranking.iloc[0, 0], abs=0.12)
    as_missing = table.head(3).assign(dose=np.nan)
    pd.testing.assert_frame_equal(wild.predict_proba(table.head(3)), wild.predict_proba(as_missing))


def test_integer_labels_stay_integers(found):
    assert found.model.classes_.tolist() == [0, 1]
    assert found.predict(clinic()).dtype.kind == "i"


def test_many_faint_columns_do_not_lose_to_euclidean_distance():
    scores = answer(faint(0), "y").scores.mean()
    assert scores["relevance metric"] >= scores["Euclidean"] - 0.02
    assert scores["Euclidean"] > 0.65


def test_each_row_finds_the_columns_that_decide_it():
    X, y, truth = switch(4, 2500)
    rows = answer(numbers(X, y=y), "y").rows.filter(regex="^x")
    np.testing.assert_allclose(rows.sum(axis=1), 1)
    overall = np.tile(rows.mean(), (len(rows), 1))
    assert share_found(rows, truth) > 0.7 > share_found(overall, truth)


def test_a_wide_table_is_screened_and_its_model_still_takes_every_column():
    X = np.random.default_rng(0).normal(size=(60, 400))
    table = numbers(X, y=X[:, 333] > 0)
    wide = answer(table, "y")
    assert wide.real
    assert wide.ranking.index[0] == "x333"
    expected = wide.model.predict_proba(wide.inputs)
    np.testing.assert_allclose(wide.predict_proba(table), expected, atol=0.02)
