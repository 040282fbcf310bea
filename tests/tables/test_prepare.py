import numpy as np
import pandas as pd
import pytest

from relviz.tables._names import find_columns
from relviz.tables._options import Options
from relviz.tables._prepare import prepare

N = 60


@pytest.fixture
def table():
    rng = np.random.default_rng(0)
    return pd.DataFrame({"size": rng.normal(size=N), "kind": ["cat", "dog", "eel"] * 20})


def decided(problem, about):
    return " / ".join(d.decision for d in problem.decisions if d.about == about)


NO_VARIABLES = [
    ("n", np.arange(N) + 100, "an identifier, 60 different values in 60 cells"),
    ("n", np.arange(N) * 7 % N, "an identifier"),
    ("column 1", np.arange(N) * 37 % 499, "an identifier"),
    ("PatientID", np.arange(N) ** 2, "an identifier"),
    ("tag", [f"A{i // 4}x{i}" for i in range(N)], "an identifier"),
    ("when", pd.date_range("2024-01-01", periods=N), "dates"),
    ("when", ["2024-01-31", "2024-02-01"] * 30, "dates"),
    ("remark", [f"seen near the nest {i}" for i in range(N)], "free text"),
]


@pytest.mark.parametrize(("name", "cells", "reason"), NO_VARIABLES)
def test_columns_that_are_no_variables_are_set_aside_unless_kept(table, name, cells, reason):
    table[name] = cells
    problem = prepare(table, "kind", Options())
    assert problem.variables.names == ["size"]
    assert reason in decided(problem, name)
    assert prepare(table, "kind", Options(keep=name)).variables.names == ["size", name]


def test_constant_empty_and_dropped_columns_are_listed(table):
    problem = prepare(table.assign(a=1, b=None, c=table["size"]), "kind", Options(drop="C"))
    assert problem.variables.names == ["size"]
    assert "constant" in decided(problem, "a")
    assert "empty" in decided(problem, "b")
    assert "as asked" in decided(problem, "c")


def test_measurements_are_not_taken_for_identifiers(table):
    table = table.assign(acid=np.arange(N) ** 2, month=np.arange(N) % 12, flag=["x", None] * 30)
    assert prepare(table, "kind", Options()).variables.names == ["size", "acid", "month", "flag"]


def test_categories_are_encoded_under_their_own_name(table):
    table["site"] = ["north", "south", "west", "North"] * 14 + ["north", None, None, None]
    problem = prepare(table, "kind", Options())
    variables = problem.variables
    assert variables.features[1:] == [
        f"site = {s}" for s in ("north", "south", "west", "(missing)")
    ]
    assert variables.by_variable(np.ones(5)).tolist() == [1, 4]
    assert "'North' taken as 'north' in 14 cells" in decided(problem, "site")


def test_numbers_can_be_declared_categories(table):
    problem = prepare(table.assign(ward=[1, 5, 9, 9] * 15), "kind", Options(categorical="ward"))
    assert problem.variables.features[1:] == ["ward = 1", "ward = 5", "ward = 9"]


def test_a_frames_text_may_hold_numbers(table):
    problem = prepare(table.assign(dose=["1,5", "?", "2,5", "3"] * 15), "kind", Options())
    np.testing.assert_array_equal(problem.variables.X[:3, 1], [1.5, np.nan, 2.5])


def test_missing_cells_are_left_for_the_folds_or_their_rows_dropped(table):
    table.loc[:2, "size"] = [np.nan, np.inf, np.nan]
    table.loc[3, "kind"] = None
    problem = prepare(table, "kind", Options())
    assert np.isnan(problem.variables.X).sum() == 3
    assert len(problem.usable) == N - 1
    assert "3 missing cells" in decided(problem, "size")
    assert "1 row with no target" in decided(problem, "rows")
    assert prepare(table, "kind", Options(missing="drop")).usable[0] == 4


def test_a_continuous_target_is_cut_at_quantiles(table):
    assert prepare(table, "size", Options()).classes.value_counts().tolist() == [15] * 4
    classes = prepare(table, "size", Options(bins=3)).classes
    assert classes.value_counts().tolist() == [20] * 3
    assert (np.diff(classes.codes[np.argsort(table["size"])]) >= 0).all()


@pytest.mark.parametrize("sign", [1, -1])
def test_a_target_that_is_mostly_one_number_still_has_two_bins(table, sign):
    table["rain"] = sign * np.r_[np.zeros(48), np.arange(12) + 0.5]
    assert sorted(prepare(table, "rain", Options()).classes.value_counts())[-1] >= 48


def test_tiny_classes_are_reported_and_can_be_kept(table):
    table.loc[:2, "kind"] = "yak"
    problem = prepare(table, "kind", Options())
    assert "1 tiny class with 3 rows in all: 'yak'" in decided(problem, "kind")
    assert len(problem.usable) == N - 3
    assert "yak" in prepare(table, "kind", Options(min_class_size=3)).classes.categories


def test_a_copy_of_the_target_is_pointed_out(table):
    problem = prepare(table.assign(code=[7, 3, 5] * 20), "kind", Options())
    assert "may be the target" in decided(problem, "code")


@pytest.mark.parametrize(
    ("wanted", "found"),
    [
        (" body MASS ", ["Body_mass"]),
        ("Y_*", ["y_1", "y_2"]),
        (["last", "y_2", 1], ["y_2", "Body_mass"]),
        (-2, ["y_1"]),
        (4, ["4"]),
        ("age", ["(age)"]),
    ],
)
def test_columns_are_found_as_people_name_them(wanted, found):
    assert find_columns(wanted, ["Body_mass", "4", "(age)", "y_1", "y_2"]) == found


@pytest.mark.parametrize(
    ("change", "target", "options", "message"),
    [
        ({}, "knid", {}, "no column 'knid'. The nearest names are 'kind'"),
        ({}, 0, {}, "positions run from 1 to 2"),
        ({}, None, {}, "Name a target"),
        ({"kind": "cat"}, "kind", {}, "fewer than two values"),
        ({"kind": [f"k{i}" for i in range(N)]}, "kind", {}, "60 values in 60 rows"),
        ({"size": 1}, "kind", {}, "No column is left.*'size' is constant"),
        ({}, ["size", "kind"], {}, "must all be numbers, unlike 'kind'"),
        ({}, "kind", {"bins": 3}, "cannot be cut"),
        ({}, "size", {"bins": 1}, "bins must be a whole number from 2"),
        ({}, "kind", {"missing": "guess"}, "missing must be one of"),
        ({"d": ["01/02/2024", "03/02/2024"] * 30}, "kind", {"keep": "d"}, "write its dates as"),
    ],
)
def test_mistakes_name_their_cause(table, change, target, options, message):
    with pytest.raises(ValueError, match=message):
        prepare(table.assign(**change), target, Options(**options))
