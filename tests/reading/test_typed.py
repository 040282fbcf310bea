"""What an analysis is handed: typed columns, lines and notes; and new rows typed the same way."""

import io
import re

import numpy as np
import pandas as pd
import polars as pl
import pytest

from relviz.tables.reading import File, find_columns, load_table

CSV = b'Trial\n\nkind;dose;note\na;1,5;"two\nlines"\n\nNA;1.250;x\nb;-inf;y\n'


def test_each_row_knows_its_line_and_the_notes_name_options():
    table = load_table(File("t.csv", CSV))
    assert table.places.tolist() == [4, 7, 8]
    np.testing.assert_array_equal(table.typed["dose"], [1.5, 1250, np.nan])
    assert {(note.option, note.column) for note in table.notes} >= {("header", None), ("", "dose")}


def test_only_a_note_about_a_column_quotes_its_cells():
    rows = "".join(f"0700{k:04},{900 + k}\n" for k in range(30))
    table = load_table(File("t.csv", f"Secret title\nphone,pay\n{rows}07001,secret\n".encode()))
    quoting = {note.column for note in table.notes if re.search("(?i)0700|secret", str(note))}
    assert quoting == {"phone", "pay"}


def test_a_polars_frame_is_typed_as_the_pandas_one_is():
    columns = {"money": ["$1,200", None, "$3"], "n": [1, None, 3], "code": ["1", "2", None]}
    table = load_table(pl.DataFrame(columns, schema_overrides={"code": pl.Categorical}))
    twin = load_table(pd.DataFrame(columns).astype({"code": "category"}))
    pd.testing.assert_frame_equal(table.typed, twin.typed)
    assert table.typed.iloc[0].tolist() == [1200, 1, "1"]
    assert table.like(pl.DataFrame({"money": ["$5"]}), ["money"])["money"].tolist() == [5]


@pytest.mark.parametrize(
    "new", ["a,b\n1,x\n,\n\n3,y\n,\n", 'a,b\n,\n1,"x\n\ny"\nNA,NA\n3,y\n', 'a\n1\n""\n3\n']
)
def test_new_rows_line_up_with_those_of_pandas(new):
    table = load_table(File("t.csv", b"a,b\n1,x\n2,y\n"))
    theirs = pd.read_csv(io.StringIO(new))
    pd.testing.assert_series_equal(table.like(File("n.csv", new.encode()), ["a"])["a"], theirs["a"])


def test_a_frame_is_typed_and_left_as_it_was():
    frame = pd.DataFrame(
        {
            "money": ["-$1,200.50", None, "$3"],
            "code": pd.Categorical(["1", "NA", "1"]),
            "flag": [True, False, True],
            0: pd.array([1, None, 3], "Int64"),
            "wait": pd.to_timedelta([1, 2, 3], "min"),
        },
        index=["x", "x", "y"],
    )
    before, table = frame.copy(), load_table(frame)
    assert table.typed.iloc[0].tolist() == [-1200.5, "1", "True", 1.0, 60.0]
    assert table.typed.iloc[1].isna().tolist() == [True, False, False, True, False]
    assert list(table.frame.index) == ["x", "x", "y"]
    pd.testing.assert_frame_equal(frame, before)


def test_columns_keep_their_order_and_infinities_are_noted():
    frame = pd.DataFrame({"w": ["a", "b"], "x": [np.inf, 1], "d": pd.date_range("2024", periods=2)})
    table = load_table(frame.assign(n=[1, 2]))
    assert [(name, kind.kind) for name, kind in table.typed.dtypes.items()] == [
        *zip("wxdn", "OfMf", strict=True)
    ]
    np.testing.assert_array_equal(table.typed["x"], [np.nan, 1])
    assert [note.column for note in table.notes] == ["x"]


def test_options_for_files_are_refused_with_a_frame():
    with pytest.raises(ValueError, match="option sheet"):
        load_table(pd.DataFrame({"a": [1]}), sheet="one")


def test_new_rows_follow_the_tables_own_decimal_mark_and_types():
    table = load_table(File("t.csv", b"size;dose\n1;1,5\n2;<0,5\n3+;2,5\n"))
    new = table.like(File("new.csv", b"Dose;size\n1.250;2\n<1;1\n"), ["size", "dose"])
    assert new.to_dict("list") == {"size": ["2", "1"], "dose": [1250, 1]}
    new = table.like(pd.DataFrame({"size": [2, None], "dose": [1, 2]}, index=[7, 7]), ["size"])
    assert (new["size"].iloc[0], list(new.index)) == ("2", [7, 7])
    with pytest.raises(ValueError, match="no column 'dose'"):
        table.like(pd.DataFrame({"size": [1]}), ["size", "dose"])
    with pytest.raises(ValueError, match="'dose' holds numbers, but a new row has 'much'"):
        table.like(pd.DataFrame({"dose": ["much"]}), ["dose"])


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
    ("known", "options", "new"),
    [
        (b"dose;x\n900;1,5\n800;2,5\n", {}, b"dose;x\n14.000;1\n"),
        (b"dose;x\n900 g;1,5\n800 g;2,5\n", {}, b"dose;x\n14.000 g;1\n"),
        (b"dose;x\n900;1\n800;2\n", {"decimal": ","}, b"dose;x\n14.000;1\n"),
        (b"dose;x\n900;1\n800;2\n", {}, b"dose;x\n14.000;1,5\n"),
        (b"dose;x\n$900;1,5\n$800;2,5\n", {}, b"dose;x\n$14,000;1\n"),
    ],
)
def test_a_column_of_whole_numbers_takes_the_mark_of_the_others(known, options, new):
    table = load_table(File("t.csv", known), **options)
    assert table.like(File("new.csv", new), ["dose", "x"])["dose"].tolist() == [14000]


@pytest.mark.parametrize("gap", ["3 kg", None])
def test_new_rows_must_be_in_the_tables_unit(gap):
    table = load_table(pd.DataFrame({"w": ["14 kg", "6 kg", gap]}))
    for cells in (["14 kg", "inf"], ["14", "-"]):
        new = table.like(pd.DataFrame({"w": cells}), ["w"])
        np.testing.assert_array_equal(new["w"], [14, np.nan])
    for cells in (["14 g"], ["1 kg", "2 kg", "14 g"]):
        with pytest.raises(ValueError, match=r"numbers in 'kg', but a new row has '(14 )?g'"):
            table.like(pd.DataFrame({"w": cells}), ["w"])


@pytest.mark.parametrize("known", [[True, False], ["TRUE", "FALSE", None]])
@pytest.mark.parametrize("new", [[1, 0], [1.0, 0.0, np.nan], ["1", "0"]])
def test_ones_and_zeros_in_new_rows_are_the_tables_true_and_false(known, new):
    table = load_table(pd.DataFrame({"paid": known}))
    paid = table.like(pd.DataFrame({"paid": new}), ["paid"])["paid"]
    assert paid.dropna().tolist() == [str(value) for value in known[:2]]


def test_new_rows_are_read_with_the_tables_options():
    years = File("t.csv", b"2020:2021\n1:2\n3:5\n")
    table = load_table(years, separator=":", header=1)
    assert table.like(years._replace(name="new.csv"), ["2021"])["2021"].tolist() == [2, 5]
