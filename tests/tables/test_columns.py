"""What becomes of each column, and of each kind of target."""

import numpy as np
import pandas as pd
import pytest

from relviz import tables
from relviz.tables.reading import load_table
from tests.tables.samples import answer, decided

N = 60
NO_VARIABLES = {
    "n": (np.arange(N) + 100, "an identifier, 60 different values in 60 cells"),
    "m": (np.arange(N) * 7 % N, "an identifier"),
    "column 1": (np.arange(N) * 37 % 499, "an identifier"),
    "PatientID": (np.arange(N) ** 2, "an identifier"),
    "tag": ([f"A{i // 4}x{i}" for i in range(N)], "an identifier"),
    "when": (pd.date_range("2024-01-01", periods=N), "dates"),
    "day": (["2024-01-31", "2024-02-01"] * 30, "dates"),
    "remark": ([f"seen near the nest {i}" for i in range(N)], "free text"),
}


def plain():
    size = np.random.default_rng(0).normal(size=N)
    return pd.DataFrame({"size": size, "kind": ["cat", "dog", "eel"] * 20})


@pytest.fixture(scope="module")
def table():
    table = plain().assign(**{name: cells for name, (cells, _) in NO_VARIABLES.items()})
    table["site"] = ["north", "south", "west", "North"] * 14 + ["north", None, None, None]
    table = table.assign(one=1, none=None, twin=table["size"], ward=[1, 5, 9, 9] * 15)
    table = table.assign(acid=np.arange(N) ** 2, month=np.arange(N) % 12, flag=["x", None] * 30)
    table.loc[:2, "size"] = [np.nan, np.inf, np.nan]
    table.loc[3:6, "kind"] = [None, "yak", "yak", "yak"]
    return table


@pytest.fixture(scope="module")
def usual(table):
    return answer(table, "kind", drop="TWIN")


@pytest.fixture(scope="module")
def overridden(table):
    options = {"categorical": "ward", "missing": "drop", "min_class_size": 3}
    return answer(table.assign(flag=None), "kind", keep=list(NO_VARIABLES), **options)


@pytest.mark.parametrize("name", NO_VARIABLES)
def test_columns_that_are_no_variables_are_set_aside_unless_kept(usual, overridden, name):
    assert NO_VARIABLES[name][1] in decided(usual, name)
    assert name not in usual.ranking.index
    assert name in overridden.ranking.index


def test_the_rest_are_used_or_listed(usual):
    assert set(usual.ranking.index) == {"size", "site", "ward", "acid", "month", "flag"}
    assert "constant" in decided(usual, "one")
    assert "empty" in decided(usual, "none")
    assert "as asked" in decided(usual, "twin")


def test_categories_are_encoded_under_their_own_name(usual, overridden):
    levels = ("north", "south", "west", "(missing)")
    assert list(usual.inputs.filter(like="site")) == [f"site = {level}" for level in levels]
    assert "'North' taken as 'north' in 14 cells" in decided(usual, "site")
    assert list(overridden.inputs.filter(like="ward")) == ["ward = 1", "ward = 5", "ward = 9"]


def test_missing_cells_are_filled_or_their_rows_dropped(table, usual, overridden):
    assert "3 missing cells" in decided(usual, "size")
    assert "1 row with no target" in decided(usual, "rows")
    assert usual.inputs["size"][0] == table["size"][7:].median()
    assert "6 rows with missing cells" in decided(overridden, "rows")


def test_tiny_classes_are_reported_and_can_be_kept(usual, overridden):
    assert "1 tiny class with 3 rows in all: 'yak'" in decided(usual, "kind")
    assert usual.summary.startswith("56 of the 60 rows")
    assert "yak" in overridden.model.classes_


def test_a_kept_date_is_read_alike_in_new_rows(table, overridden):
    expected = overridden.model.predict_proba(overridden.inputs.tail(9))
    np.testing.assert_allclose(overridden.predict_proba(table.tail(9)), expected)


@pytest.mark.parametrize(
    ("rain", "bins", "census"),
    [
        (np.arange(N) * 7 % N + 0.5, 3, "3 classes of 20, 20 and 20 rows"),
        (np.r_[np.zeros(48), np.arange(12) + 0.5], None, "2 classes of 48 and 12 rows"),
        (-np.r_[np.zeros(48), np.arange(12) + 0.5], None, "2 classes of 12 and 48 rows"),
    ],
)
def test_a_quantity_is_cut_at_quantiles(rain, bins, census):
    assert census in decided(answer(plain().assign(rain=rain), "rain", bins=bins), "rain")


def test_the_likely_target_is_named_like_one_or_is_words_at_an_end():
    table = plain().assign(y_1=1.0, y_2=2.0)
    assert tables.target_options(load_table(table))[0] == "y_*"
    assert tables.likely_target(load_table(table)) == "y_*"
    assert tables.likely_target(load_table(plain()[["kind", "size"]])) == "kind"


@pytest.mark.parametrize(
    ("change", "target", "options", "message"),
    [
        ({}, "knid", {}, "no column 'knid'. The nearest names are 'kind'"),
        ({}, None, {}, "Name a target"),
        ({"kind": "cat"}, "kind", {}, "fewer than two values"),
        ({"kind": [f"k{i}" for i in range(N)]}, "kind", {}, "60 values in 60 rows"),
        ({"size": 1}, "kind", {}, "No column is left.*'size' is constant"),
        ({}, ["size", "kind"], {}, "must all be numbers, unlike 'kind'"),
        ({}, "kind", {"bins": 3}, "cannot be cut"),
        ({}, "size", {"bins": 1}, "bins must be a whole number from 2"),
        ({}, "kind", {"missing": "guess"}, "missing must be one of"),
        ({}, "kind", {"groups": "kind"}, "one column that is not a target"),
        ({"site": ["a", "b"] * 30}, "kind", {"groups": "site"}, "5 or more values"),
        ({"d": ["01/02/2024", "03/02/2024"] * 30}, "kind", {"keep": "d"}, "write its dates as"),
    ],
)
def test_mistakes_name_their_cause(change, target, options, message):
    with pytest.raises(ValueError, match=message):
        answer(plain().assign(**change), target, **options)


@pytest.mark.parametrize(
    ("far", "wild"),
    [
        ([-9999] * 80, True),
        ([-999] * 10 + [-888] * 5, True),
        ([-32768] * 30, True),
        ([0] * 80, False),
    ],
)
def test_many_far_cells_hide_nothing_and_only_codes_are_called_wild(far, wild):
    rng = np.random.default_rng(0)
    level, idle = rng.normal(100, 1, (2, 200))
    table = pd.DataFrame({"idle": idle, "level": level, "high": level > 100})
    table.loc[: len(far) - 1, "level"] = far
    found = answer(table.sample(frac=1, random_state=0), "high")
    assert found.ranking["relevance"]["level"] > 0.9
    assert found.quality["relviz"]["AUC"] > 0.85
    assert ("wild" in decided(found, "level")) == wild


def test_failed_batches_stay_in_the_target():
    rng = np.random.default_rng(0)
    heat, idle = rng.normal(size=(2, 150))
    crop = np.where(heat > 0.8, 0, rng.normal(100, 2, 150))
    found = answer(pd.DataFrame({"heat": heat, "idle": idle, "crop": crop}), "crop")
    assert found.real and found.ranking.index[0] == "heat"
    assert found.summary.startswith("All 150 rows")


def test_long_labels_that_repeat_and_sums_to_date_are_variables():
    labels = [f"the office of region {k}" for k in np.arange(120) * 7 % 25]
    sums = np.random.default_rng(0).uniform(2e4, 9e4, 120)
    table = pd.concat([plain()] * 2).assign(**{"office": labels, "sales to date": sums})
    assert {"office", "sales to date"} < set(answer(table, "kind").ranking.index)


@pytest.mark.parametrize(
    ("target", "options"),
    [
        ("kind", {"keep": "a", "drop": "a"}),
        ("size", {"categorical": "size", "bins": 3}),
        (["size", "a"], {"categorical": "a"}),
        (["size", "a"], {"min_class_size": 9}),
    ],
)
def test_an_option_with_no_effect_says_so(target, options):
    with pytest.warns(UserWarning, match=f"{next(iter(options))} has no effect"):
        answer(plain().assign(a=np.arange(N) % 7), target, **options)


def test_a_code_is_named_in_a_column_of_flags():
    flags = np.r_[-9999, np.arange(N - 1) % 2]
    assert "1 wild cell (-9999)" in decided(answer(plain().assign(smokes=flags), "kind"), "smokes")
