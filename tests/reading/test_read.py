import numpy as np
import openpyxl
import pandas as pd
import pytest

from relviz import read_table

CLEAN = pd.DataFrame(
    {
        "espèce": ["Adélie", "Gentoo, large", "Adélie"] * 8,
        "größe": np.arange(24) * 1.25 + 0.5,
        "mass": np.arange(24) * 175 % 1300 + 3000,
    }
)
CSV = CLEAN.to_csv(index=False, lineterminator="\n")
EUROPEAN = CLEAN.to_csv(index=False, sep=";", decimal=",", lineterminator="\n")
HEADER, BODY = CSV.split("\n", 1)


SAVED = {
    "clean": CSV,
    "decimal commas": EUROPEAN,
    "tabs": CLEAN.to_csv(index=False, sep="\t"),
    "all quoted": CLEAN.to_csv(index=False, quoting=1, decimal=","),
    "all quoted, with an empty row": CLEAN.to_csv(index=False, quoting=1) + '"","",""\n',
    "bom": CSV.encode("utf-8-sig"),
    "crlf": CSV.replace("\n", "\r\n"),
    "cr": CSV.replace("\n", "\r"),
    "cp1252": EUROPEAN.encode("cp1252"),
    "utf-16": CLEAN.to_csv(index=False, sep="\t").encode("utf-16"),
    "split accents": CSV.replace("é", "e\u0301").replace("è", "e\u0300"),
    "spaces": " espèce , größe, mass \n" + BODY,
    "empty rows": "\n" + CSV.replace("\n", "\n,,\n\n", 3) + ",,\n",
    "empty column": CSV.replace("\n", ",\n"),
    "title": "Birds, 2024\n\n" + EUROPEAN,
    "padded title": "Birds;;\nExported;today;\n;;\n" + EUROPEAN,
    "sep line": "sep=;\n" + EUROPEAN,
    "footnote set apart": CSV + ",,\nWeighed at dawn,,\n",
    "footnote of two lines": CSV + '"Note: weighed\nat dawn",,\n',
    "code fence": f"```csv\n{CSV}```\n",
    "separator after each row": HEADER + "\n" + BODY.replace("\n", ",\n"),
    "total": CSV + "Total,357,86000\nSource: our own\n",
    "means": CSV + f"Mean,{CLEAN['größe'].mean():.2f},{CLEAN['mass'].mean():.0f}\n",
    "long footer": CSV + "\n" + "Note: weighed at dawn\n" * 20,
    "comments": '# a 5" ruler, "new\n' * 70 + CSV.replace("Adélie,15.5", "# moved\nAdélie,15.5"),
    "commented header": "# made by hand\n# " + CSV,
    "prose above": "Birds were weighed at the station by day\n" * 60 + CSV,
    "details above": "Rows,24\nStation,7\n" + CSV,
    "single quotes": CLEAN.to_csv(index=False, quoting=2, quotechar="'"),
    "bars": CLEAN.to_csv(index=False, sep="|"),
    "markdown": "".join(
        f"| {line.replace(';', ' | ')} |\n"
        for line in EUROPEAN.replace("\n", "\n---;---;---\n", 1).splitlines()
    ),
    "aligned": CLEAN.to_csv(index=False, sep=" ").replace("5 ", "5   "),
    "header twice": CSV.replace("Adélie,15.5", f"{HEADER}\nAdélie,15.5"),
    "thousands": EUROPEAN.replace(";3", ";3.").replace(";4", ";4.").replace(".,", ","),
}


@pytest.mark.parametrize("how", SAVED)
def test_a_file_as_people_save_it_reads_as_the_clean_one(read, how):
    pd.testing.assert_frame_equal(read(SAVED[how]), CLEAN)


def test_a_workbook_is_read_from_the_sheet_that_holds_a_table(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me"])
    page = book.create_sheet("birds")
    for row in [["Birds"], [], list(CLEAN), *CLEAN.to_numpy().tolist()]:
        page.append(row)
    book.save(path := tmp_path / "birds.XLSX")
    pd.testing.assert_frame_equal(read_table(path), CLEAN)
    with pytest.raises(ValueError, match=r"no sheet 'fish'\. The workbook has 'Sheet' and 'birds'"):
        read_table(path, sheet="fish")


def test_a_workbooks_own_numbers_are_never_thousands(tmp_path):
    pd.DataFrame({"a": [1.234, 5.678], "b": ["1,5", "2,5"]}).to_excel(
        tmp_path / "t.xlsx", index=False
    )
    assert read_table(tmp_path / "t.xlsx").to_dict("list") == {"a": [1.234, 5.678], "b": [1.5, 2.5]}


@pytest.mark.parametrize("content", [BODY, "1.5,2\n" + "7,1.5\n" * 23, "a,x\nb,y\n" * 12])
def test_no_row_is_lost_without_a_header(read, content):
    table = read(content)
    assert len(table) == 24
    assert table.columns[1] == "column 2"
    assert "No header" in table.attrs["notes"][0]


@pytest.mark.parametrize("rows", ["a,3,1,2\nb,0,5,4\n", "a,3,5,9\nb,0,1,4\n"])
@pytest.mark.parametrize("names", ["kind,1,2,3", "kind,2019,2020,2021", "kind,400nm,410nm,420nm"])
def test_names_that_are_numbers_are_a_header(read, names, rows):
    assert list(read(f"{names}\n{rows * 6}")) == names.split(",")


def test_many_numbers_in_order_are_a_header(read):
    rows = np.random.default_rng(0).random((8, 20)).cumsum(axis=1)
    table = pd.DataFrame(rows, columns=[str(400 + 2 * k) for k in range(20)])
    pd.testing.assert_frame_equal(read(table.to_csv(index=False)), table)


def test_an_unclear_first_line_asks_and_the_option_settles_it(read):
    content = "0,1,2\n" + "3,1,2\n0,5,1\n" * 6
    with pytest.raises(ValueError, match=r"Line 1 may be a header or data.*option header"):
        read(content)
    assert read(content, header=1).shape == (12, 3)
    assert read(content, header=None).shape == (13, 3)


def test_row_names_with_no_name_above_them_do_not_shift_the_header(read):
    table = read('"a" "b"\n"r1" 1.5 2\n"r2" 3.5 4\n"r3" 5.5 6\n')
    assert table["a"].tolist() == [1.5, 3.5, 5.5]


@pytest.mark.parametrize("slip", ["1.5\t2.5   3.5", "1.5\t\t2.5\t3.5"])
def test_a_slip_of_the_tab_key_moves_no_number(read, slip):
    table = read("7.5\t1.5\t6.5\n" * 9 + slip)
    assert table.iloc[-1].tolist() == [1.5, 2.5, 3.5]


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1", "NA", "?", "", "#DIV/0!", "-"], [1, *[np.nan] * 5]),
        (["1,234.5", "2,000"], [1234.5, 2000]),
        (["1.234,5", "2.000"], [1234.5, 2000]),
        (["1\xa0234,5", "−2"], [1234.5, -2]),
        (["(1.5)", "2.5-", "1e3"], [-1.5, -2.5, 1000]),
        (["12 kg", "3.5 kg"], [12, 3.5]),
    ],
)
def test_numbers_as_people_write_them(read, cells, values):
    table = read("kind;value\n" + "".join(f"a;{cell}\n" for cell in cells))
    np.testing.assert_array_equal(table["value"], values)


@pytest.mark.parametrize(
    "cells", [["1_2", "3_4"], ["12 kg", "3 g"], ["1", "2", "3+"], ["None", "x"]]
)
def test_text_stays_text(read, cells):
    assert read("n,v\n" + "".join(f"1,{cell}\n" for cell in cells), header=1)["v"].tolist() == cells


def test_a_comma_that_may_mark_thousands_asks_and_the_option_settles_it(read):
    content = 'a,b\nx,"1,234"\ny,"2,500"\n'
    with pytest.raises(ValueError, match=r"line 2, '1,234'.*option decimal"):
        read(content)
    assert read(content, decimal=",")["b"].tolist() == [1.234, 2.5]
    assert read(content, decimal=".")["b"].tolist() == [1234, 2500]


def test_a_word_among_numbers_is_never_lost_in_silence(read):
    content = CSV.replace("15.5", "about 15")
    with pytest.warns(UserWarning, match="'about 15'"):
        assert read(content)["größe"].isna().sum() == 1
    assert read(content, text="GRÖSSE")["größe"][12] == "about 15"


def test_options_say_which_columns_are_numbers(read):
    content = "zip,land,dose\n00123,NA,1\n00456,EU,low\n00789,NA,2\n"
    with pytest.warns(UserWarning, match="'low'"):
        table = read(content, text=["zip", 2], numeric="dose")
    assert table.iloc[0].tolist() == ["00123", "NA", 1]


def test_other_encodings_are_read_when_named(read):
    assert list(read("вид,вес\nа,1\nб,2\n".encode("cp1251"), encoding="cp1251")) == ["вид", "вес"]


@pytest.mark.parametrize(
    ("encoding", "content"),
    [
        ("Windows-1252", "año;país\n1;España\n"),
        ("Windows-1251", "город;вес\n" + "Москва;7\nКазань;3\nСамара;5\n" * 9),
        ("Windows-1253", "πόλη;τιμή\n" + "Αθήνα;7\nΠάτρα;3\nΘεσσαλονίκη;5\n" * 9),
    ],
    ids=["a few accents", "Cyrillic", "Greek"],
)
def test_a_code_page_is_read_rightly_or_offered(read, encoding, content):
    try:
        table = read(content.encode(encoding))
    except ValueError as error:
        assert repr(encoding) in str(error)
        table = read(content.encode(encoding), encoding=encoding)
    pd.testing.assert_frame_equal(table, read(content))


@pytest.mark.parametrize(
    ("cell", "value"),
    [("12.400", 12400), ("1 234,5", 1234.5), ("NA", np.nan), ("<2", 2), ('"7"', 7), ("", np.nan)],
)
def test_a_cell_far_down_is_read_like_one_at_the_top(read, cell, value):
    table = read("n;share\n" + "".join(f"{k};0,5\n" for k in range(1500)) + f"{cell};1\n")
    np.testing.assert_array_equal(table["n"], [*range(1500), value])


@pytest.mark.parametrize(
    ("line", "message"),
    [("1;2;3", "Line 1502 has 3 cells"), ('"1;2', "line 1502"), ("1.234;2", "line 1502, '1.234'")],
)
def test_a_fault_far_down_names_its_line(read, line, message):
    with pytest.raises(ValueError, match=message):
        read("n;m\n" + "".join(f"{k};5\n" for k in range(1500)) + f"{line}\n3;4\n")


def test_blank_and_repeated_names_become_distinct(read):
    assert list(read(",a,a,b\n1,2,3,4\n5,6,7,9\n")) == ["column 1", "a", "a (2)", "b"]


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("", {}, "empty"),
        (HEADER, {}, "no rows"),
        (CSV + "a,1,2,3\n", {}, "Line 26 has 4 cells"),
        (CSV + '"a,1,2\nb,3,4\n', {}, "quotation marks from line 26"),
        (CSV + '"a \\"b\\" c",1,2\n', {}, 'line 26 on.*write "" for "'),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), {}, "not text"),
        (CSV, {"name": "t.xlsx"}, "not a workbook"),
        (CSV, {"header": 0}, "counted from 1"),
        (CSV, {"encoding": "ascii"}, "option encoding"),
        (CSV, {"sheet": "birds"}, "option sheet does not apply"),
        ('[{"a": 1, "b": 2},\n{"a": 3, "b": 4}]', {}, "JSON"),
        ("% weather\n@RELATION r\n@attribute a numeric\n@data\n1\n2\n", {}, "ARFF"),
        ("a b c\n1 2 3\n4   6\n7 8 9\n", {}, "Line 3 has 2 cells.*option separator"),
        (CSV, {"separator": "::"}, "one character"),
        (CSV, {"text": "mas"}, "nearest names are 'mass'"),
        ("1," * 5001 + "\n", {}, "limit of 5,000 columns"),
        ("1\n" * 1_002_000, {}, "limit of 1,000,000 rows"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_file_or_option_names_the_cause(read, content, options, message):
    with pytest.raises(ValueError, match=message):
        read(content, **options)


def test_a_file_past_the_limit_is_refused(tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(2_000_000_001)
    with pytest.raises(ValueError, match="limit of 2,000,000,000 bytes"):
        read_table(tmp_path / "huge.csv")


def test_blank_lines_do_not_count_toward_the_limit(read):
    assert read("a,b\n1,2\n" + "\n" * 1_002_000 + "3,4\n").shape == (2, 2)
