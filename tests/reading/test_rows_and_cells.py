"""No row or cell is lost or changed without a word, and names land on their own columns."""

import io

import numpy as np
import pytest

SITES = "b,0.4,1.2\nc,0.7,1.9\nd,0.2,2.2\n"


def noted(table, *words):
    return any(all(word in note for word in words) for note in table.attrs["notes"])


@pytest.mark.parametrize(
    "last",
    [
        "average,5,1",
        "Total,4,4",
        "mean,0.43,9",
        "sum,1,",
        "e,,",
        "e",
        "New York,,",
        "#5,1,2",
        ",,3",
    ],
)
def test_a_last_row_that_only_looks_like_a_footer_is_kept(read, last):
    assert len(read(f"site,lead,zinc\n{SITES}{last}\n")) == 4


@pytest.mark.parametrize(("footer", "kept"), [("Mean,5.5\nSD,3.6\n", 12), ("SD,4\nTotal,70\n", 13)])
def test_summaries_go_from_the_first_that_adds_up(read, footer, kept):
    rows = "".join(f"state {k},{k}\n" for k in range(12))
    assert len(read(f"state,v\n{rows}{footer}")) == kept


def test_a_row_of_minus_signs_is_no_rule(read):
    assert len(read("a,b,c\n+,-,+\n-,-,-\n+,+,+\n-,+,-\n")) == 4
    assert read(" a | b\n---+---\n 1 | 2\n 3 | 5\n")["a"].tolist() == [1, 3]


def test_a_class_that_occurs_above_is_no_summary(read):
    assert len(read("grade,a,b\naverage,1,1\npoor,3,3\naverage,2,2\n")) == 3


def test_a_review_with_no_label_is_no_footnote(read):
    rows = "".join(f"this is review number {k},{k % 2}\n" for k in range(9))
    assert len(read(f"review,label\n{rows}one more of the same,\n")) == 10


@pytest.mark.parametrize(
    "first",
    [
        "a,<0.1,<0.1",
        "a,NA,NA",
        "a,,",
        "a,lost,3",
        "m,,",
        "a,-,-",
        "m,-,-",
    ],
)
def test_a_first_row_without_plain_numbers_is_kept(read, first):
    table = read(f"site,lead,zinc\n{first}\n{SITES}")
    assert table["site"].tolist() == [first[0], "b", "c", "d"]


@pytest.mark.parametrize("first", ["a,n.d.,n.d.", "a,ND,<LOD", "a,lost,lost"])
def test_a_first_row_of_words_asks_and_the_advice_keeps_it(read, first):
    content = f"site,lead,zinc\n{first}\n{SITES}"
    with pytest.raises(ValueError, match=r"Line 2.*to 1 if it is data"):
        read(content)
    assert len(read(content, header=1)) == 4


@pytest.mark.parametrize("first", ["a,<0.1,n.d.", "a,lost,3"])
def test_a_first_line_of_both_words_and_numbers_asks(read, first):
    with pytest.raises(ValueError, match=r"Line 1.*option header"):
        read(f"{first}\n{SITES}")
    assert len(read(f"{first}\n{SITES}", header=None)) == 4


def test_several_lines_of_words_ask_and_a_list_settles_it(read):
    content = "Q1,Q2\nHow old?,How tall?\nid 1,id 2\n" + "20,160\n31,155\n" * 5
    with pytest.raises(ValueError, match=r"Line 2 may be a header.*option header to \[1, 2, 3\]"):
        read(content)
    table = read(content, header=[1, 2, 3])
    assert (list(table), len(table)) == (["Q1", "Q2"], 10)


@pytest.mark.parametrize("delimiter", [" ", ",", "\t"])
def test_names_that_numpy_wrote_as_a_comment(read, delimiter):
    values, file = np.random.default_rng(0).normal(size=(6, 3)), io.BytesIO()
    header = "run 5\n" + delimiter.join(["time", "volts", "amps"])
    np.savetxt(file, values, delimiter=delimiter, header=header, footer="the end")
    table = read(file.getvalue())
    assert list(table) == ["time", "volts", "amps"]
    np.testing.assert_allclose(table, values, rtol=1e-15)  # as exact as pandas is


@pytest.mark.parametrize("first", ["#", "# of legs", "% fat", "#id"])
def test_a_first_name_may_look_like_a_comment(read, first):
    assert list(read(f"{first},b\n1,2\n3,5\n")) == [first, "b"]


@pytest.mark.parametrize(
    ("line", "cells"),
    [
        ("1,5;2,25;3,5", [1.5, 2.25, 3.5]),
        ("New York\tred\t5", ["New York", "red", 5]),
        ('18.0   8   307.0\t"ford pinto"', [18, 8, 307, "ford pinto"]),
        ("1, Jane;Jo", [1, "Jane;Jo"]),
        ("2024-01-31 10:00,a;b,5", ["2024-01-31 10:00", "a;b", 5]),
        ("John Smith", ["John Smith"]),
        ("'90s,O'Neil,5", ["'90s", "O'Neil", 5]),
        (r'"C:\data\",5', ["C:\\data\\", 5]),
    ],
)
def test_lines_are_split_where_their_writer_meant(read, line, cells):
    assert read(f"{line}\n" * 8, header=None).iloc[-1].tolist() == cells


@pytest.mark.parametrize("cell", ["a;b;c", "a|b", "he said 'hi' to me", '5" nail', "", "1 2"])
def test_marks_inside_some_cells_do_not_split_them(read, cell):
    table = read("n,note,m\n" + f"1,{cell},2\n3,x,4\n5,y;z,6\n7,x,8\n" * 3, text="note")
    assert table["note"].fillna("").tolist() == [cell, "x", "y;z", "x"] * 3


def test_short_lines_all_through_a_file_are_padded(read):
    table = read("a,b,c\n" + "1,2,3\n4,5\n6,7,8\n" * 5)
    assert table["c"].isna().tolist() == [False, True, False] * 5


def test_a_title_with_as_many_cells_as_the_table_is_no_row(read):
    assert read("Birds, 2024\n\nkind,mass\na,1\nb,2\n").shape == (2, 2)


def test_a_header_one_name_short_moves_right_only_for_row_names(read):
    assert list(read("a,b\n1.5,2,x\n3.5,4,y\n")) == ["a", "b", "column 3"]
    assert list(read("a,b\n1,2,x\n2,4,y\n")) == ["column 1", "a", "b"]


def test_what_a_database_or_matlab_writes_round_a_table_is_skipped(read):
    assert read(f"site,lead,zinc\n{SITES}\n(3 rows affected)\n").shape == (3, 3)
    assert list(read("% run 5 of the day\n% a b c\n3 1 2\n4 5 7\n9 8 8\n")) == ["a", "b", "c"]


def test_one_column_needs_no_separator(read):
    assert read("dose\n1.5\n2\n4\n").to_dict("list") == {"dose": [1.5, 2, 4]}


def test_a_byte_order_mark_is_no_part_of_a_name(read):
    assert list(read('\ufeff"a",b\n1,2\n', encoding="utf-8")) == ["a", "b"]


@pytest.mark.parametrize(
    ("cells", "values", "words"),
    [
        (["EU", "NA", "AP"], ["EU", np.nan, "AP"], ["'NA'", "option: text"]),
        (["1234567890123456789", "", "7"], ["1234567890123456789", np.nan, "7"], ["digits"]),
        (["-1234567890123456789", "7"], ["-1234567890123456789", "7"], ["digits"]),
        (["00123", "04567"], [123, 4567], ["'00123'", "option: text"]),
        (["<0.1", "0.4", "2.5", "3.5"], [0.1, 0.4, 2.5, 3.5], ["'<0.1'"]),
        (["-$1,200.50", "$-3", "($4)", "$1,000", "0"], [-1200.5, -3, -4, 1000, 0], ["'$'"]),
        (["$1,200", "$25,000"], [1200, 25000], ["'$'"]),
        (["1.200,50 €", "-3 €"], [1200.5, -3], ["'€'"]),
        (["CHF 1'200", "CHF 5"], [1200, 5], ["'CHF'"]),
    ],
)
def test_a_cell_that_is_not_taken_as_written_is_noted(read, cells, values, words):
    table = read("n;v\n" + "".join(f"1;{cell}\n" for cell in cells))
    assert list(map(str, table["v"])) == list(
        map(str, np.array(values, table["v"].to_numpy().dtype))
    )
    assert noted(table, "'v'", *words)


@pytest.mark.parametrize(
    "cells", [["1-", "2", "2+"], ["1-", "2"], ["1", "2", ">3"], ["<0.5", ">0.5"], ["(1)", "2"]]
)
def test_grades_and_bands_stay_text(read, cells):
    assert read("n,v\n" + "".join(f"1,{cell}\n" for cell in cells))["v"].tolist() == cells


def test_a_measurement_with_many_of_one_word_is_still_a_measurement(read):
    with pytest.warns(UserWarning, match="15 cells.*'n.d.'"):
        table = read("n,v\n" + "".join(f"1,{k}.5\n2,n.d.\n" for k in range(15)))
    assert table["v"].max() == 14.5


def test_the_decimal_option_is_obeyed(read):
    assert read("a;b\n1;1,5\n2;2,5\n", decimal=".")["b"].tolist() == ["1,5", "2,5"]
    assert read("a;b\n1;12.400\n2;980\n", decimal=",")["b"].tolist() == [12400, 980]


@pytest.mark.parametrize(
    ("last", "rows"),
    [
        ("Saint Kitts and Nevis,7,,", 4),
        ("Saint Kitts and Nevis,7", 4),
        ("Alien: Covenant,high,,", 4),
        ("Source: the census,,,", 3),
        ("\nFigures are rounded", 3),
    ],
)
def test_a_footnote_has_no_value_beside_it(read, last, rows):
    assert len(read(f"name,a,b,c\nPeru,1,2,3\nChile,2,3,4\nCuba,2,3,5\n{last}\n")) == rows


def test_billions_are_no_addresses(read):
    assert read("n;v\n1;1.200.100.150\n2;2.500.000\n")["v"].tolist() == [1200100150, 2500000]


@pytest.mark.parametrize("odd", ["1.5M", "950"])
def test_a_column_in_two_units_stays_text(read, odd):
    cells = [f"{k}.5K" for k in range(30)] + [odd]
    table = read("n,v\n" + "".join(f"1,{cell}\n" for cell in cells))
    assert table["v"].tolist() == cells
    assert noted(table, "'v'", "option: numeric")


def test_a_title_as_wide_as_the_table_is_offered_the_line_below(read):
    content = "Report for Smith, Jones, and Co\na,b,c\n" + "1,5,2\n4,3,7\n" * 5
    with pytest.raises(ValueError, match="to 2 if it names the columns"):
        read(content)
    assert list(read(content, header=2)) == ["a", "b", "c"]


@pytest.mark.parametrize("form", ["GBP {}", "Rs. {}", "{} kilograms", "{} sq ft"])
def test_currencies_and_long_units_are_numbers(read, form):
    content = "n,v\n" + "".join(f"1,{form.format(k + 0.25)}\n" for k in range(1, 4))
    assert read(content)["v"].tolist() == [1.25, 2.25, 3.25]


@pytest.mark.parametrize(
    ("content", "first"),
    [
        ("name\tn\n" + "Doe, Jane\t5\n" * 8, ["Doe, Jane", 5]),
        ("Surname, name\tage\n" + "Smith, Jo\t31\n" * 4, ["Smith, Jo", 31]),
        ('"meal" "who"\n' + '"fat burger" "a b"\n"soup" "c"\n' * 3, ["fat burger", "a b"]),
        ("name,n\n't Hart,1\nLand's End',2\nLee,3\nKim,4\nAli,5\n", ["'t Hart", 1]),
        ("a,b,c,d,e\n1,2,3,4,5\n" + "1,2,3\n1,2,3,4\n1,2,3,4,5\n" * 9, [1, 2, 3, 4, 5]),
        ("name,n\n'Lee',1\n'Kim',2\n'Ali',3\n", ["Lee", 1]),
        ("name,n\n'Lee, A',1\n'Kim, B',2\n'Ali, C',3\n", ["Lee, A", 1]),
    ],
)
def test_commas_quotes_and_short_lines_do_not_hide_the_separator(read, content, first):
    assert read(content).iloc[0].tolist() == first


@pytest.mark.parametrize("units", ["-,mg/l,mg/l", ",-,%", "name,(mg),(mg)", "c,c,c"])
def test_a_line_of_units_asks_and_the_advice_skips_it(read, units):
    content = f"site,lead,zinc\n{units}\n{SITES}"
    with pytest.raises(ValueError, match=r"Line 2.*option header to \[1, 2\]"):
        read(content)
    assert read(content, header=[1, 2])["lead"].tolist() == [0.4, 0.7, 0.2]


@pytest.mark.parametrize("content", ["id,2019,2020\na,5,3\nb,2,9\n", "depth\n1,5\n2,5\n3,25\n"])
def test_a_doubtful_first_line_is_neither_dropped_nor_taken_for_data(read, content):
    with pytest.raises(ValueError, match="Line 1"):
        read(content)


def test_one_column_of_decimal_commas_is_read_as_advised(read):
    assert read("depth\n1,5\n2,5\n3,25\n", separator=";")["depth"].tolist() == [1.5, 2.5, 3.25]


@pytest.mark.parametrize("separator", ";\t")
def test_a_dot_that_may_mark_thousands_asks(read, separator):
    with pytest.raises(ValueError, match=r"'people', line 2, '12\.400'.*option decimal"):
        read("town;people\nA;12.400\nB;980\n".replace(";", separator))


def test_ticked_choices_beside_decimal_points_stay_text(read):
    table = read('ticks,height\n"1,3",1.7\n"2,4",1.7\n1,1.7\n"1,2",1.7\n')
    assert table["ticks"].tolist() == ["1,3", "2,4", "1", "1,2"]


def test_a_class_that_holds_the_mean_by_chance_is_kept(read):
    table = read("grade,score\ngood,8\npoor,2\naverage,5\n")
    assert len(table) == 3
    assert noted(table, "line 4")


def test_each_sample_may_have_its_own_limit_of_detection(read):
    table = read("n,v\n1,<0.1\n2,<0.2\n3,<0.3\n4,0.7\n")
    assert table["v"].tolist() == [0.1, 0.2, 0.3, 0.7]


def test_only_a_rows_label_can_call_it_a_total(read):
    assert len(read("name,kind,v\na,x,1\nb,y,2\nc,total,3\n")) == 3


def test_any_character_can_be_the_separator(read):
    assert read("a¦b\n1¦x\n3¦y\n", separator="¦").to_dict("list") == {"a": [1, 3], "b": ["x", "y"]}


def test_a_name_may_span_lines(read):
    table = read('"body\nmass","wing\n(mm)"\n3,1\n5,9\n')
    assert table.to_dict("list") == {"body mass": [3, 5], "wing (mm)": [1, 9]}
