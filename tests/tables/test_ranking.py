"""Which variables matter, over all rows and row by row."""

import numpy as np
import pandas as pd
import pytest

from tests.tables.samples import answer, doses, numbers, share_found, switch


def test_junk_gets_no_share_anywhere():
    rng, table = np.random.default_rng(0), doses(300)
    junk = {
        "ward": rng.choice(list("abcdefghijklmnopqrst"), 300),
        "tail": rng.standard_cauchy(300),
        "rare": [1] * 3 + [0] * 297,
        "sparse": [5.0, 7.0] + [np.nan] * 298,
    }
    found = answer(table.assign(**junk), "outcome")
    assert found.ranking["relevance"][list(junk)].max() <= 0.02
    assert found.rows[list(junk)].mean().max() <= 0.02


@pytest.mark.parametrize("wild", ["dose", "outcome"])
def test_one_wild_cell_hides_nothing(wild):
    table = doses().assign(outcome=lambda t: t["dose"] + t["pulse"] / 5)
    table.loc[7, wild] = -9999
    found = answer(table, "outcome")
    assert found.real and found.ranking["relevance"]["dose"] > 0.8


def test_rare_large_costs_count():
    rng = np.random.default_rng(1)
    table = pd.DataFrame({"age": rng.uniform(20, 70, 500), "surgery": np.arange(500) % 70 == 0})
    table["cost"] = 25 * table["age"] + table["surgery"] * rng.uniform(2e4, 6e4, 500)
    found = answer(table, "cost")
    assert found.real and found.ranking.index[0] == "surgery"
    assert found.predict(table[:2]).tolist() == pytest.approx([4e4, table["cost"][1]], rel=0.3)


def test_a_heavy_tailed_quantity_is_ranked():
    x = np.random.default_rng(0).normal(size=(300, 5))
    found = answer(numbers(x[:, :4], y=np.exp(2 * x[:, 0] + x[:, 4])), "y")
    assert found.real and found.ranking.index[0] == "x0"


def test_near_copies_share_their_credit():
    table = doses()
    table = table.assign(grams=np.exp(table["dose"]), site=np.where(table["pulse"] > 10, "n", "s"))
    ranking = answer(table.assign(place=table["site"].str.upper()), "outcome").ranking
    assert ranking["relevance"][["dose", "grams"]].tolist() == pytest.approx([0.5, 0.5], abs=0.02)
    groups = ranking["group"][["dose", "grams", "site", "place", "height"]]
    assert groups.tolist() == ["dose", "dose", "site", "site", ""]


def test_each_class_has_its_own_ranking():
    x = np.random.default_rng(0).normal(size=(300, 3))
    found = answer(numbers(x, y=np.where(x[:, 0] > 0.5, "a", np.where(x[:, 1] > 0, "b", "c"))), "y")
    assert found.class_ranking["a"]["relevance"].idxmax() == "x0"
    assert found.class_ranking["b"]["relevance"].idxmax() == "x1"


def test_rows_name_the_columns_that_decide_them():
    X, y, truth = switch(3, 3000)
    assert (
        share_found(answer(numbers(X, y=y), "y").local_relevance(np.arange(500)), truth[:500]) > 0.7
    )


@pytest.mark.parametrize("quantity", [False, True])
def test_a_wide_table_is_screened_within_each_fold(quantity):
    X = np.random.default_rng(0).normal(size=(60, 401))
    y, noise = (column if quantity else column > 0 for column in (X[:, 7], X[:, 400]))
    found = answer(numbers(X[:, :400], y=y), "y")
    assert found.real and found.ranking.index[0] == "x7"
    assert not answer(numbers(X[:, :400], y=noise), "y").real
