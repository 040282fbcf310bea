"""A workbook is read as it looks."""

import io
import re
import zipfile

import openpyxl
import pytest

from relviz.tables.reading import File, load_table

ROWS = [["group", "v"], ["a", 1], ["b", 2.5], ["c", 3]]


def saved(rows=ROWS, change=lambda book: None, edit=lambda xml: xml):
    book, first, second = openpyxl.Workbook(), io.BytesIO(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    change(book)
    book.save(first)
    with zipfile.ZipFile(first) as parts, zipfile.ZipFile(second, "w") as edited:
        for name in parts.namelist():
            edited.writestr(name, edit(parts.read(name).decode()))
    return second.getvalue()


def strict(xml):
    old = r"schemas\.openxmlformats\.org/(spreadsheetml|officeDocument)/2006/"
    return re.sub(old, r"purl.oclc.org/ooxml/\1/", xml)


@pytest.mark.parametrize(
    "edit",
    [
        strict,
        lambda xml: re.sub("<fill>.*?</fill>", "<fill/>", xml),
        lambda xml: xml.replace(">group<", ">group_x000D_\n<"),
    ],
    ids=["strict", "empty fill", "carriage return"],
)
def test_workbooks_of_other_programs(read, edit):
    assert saved(edit=edit) != saved()
    table = read(saved(edit=edit), "book.xlsx")
    assert [list(table), *table.to_numpy().tolist()] == ROWS


def test_merged_cells_share_their_value_but_a_title_does_not(read):
    def merge(book):
        for cells in ["B1:D1", "B3:B5", "C4:D4"]:
            book.active.merge_cells(cells)

    rows = [["Title"], ["group", "u", "v"], ["a", 1, 2], [None, 3], [None, 4, 6], ["b", 5, 1]]
    table = read(saved([[None, *row] for row in rows], merge), "book.xlsx")
    assert table.to_dict("list") == {"group": list("aaab"), "u": [1, 3, 4, 5], "v": [2, 3, 6, 1]}


def test_a_hidden_sheet_is_read_only_when_named(read):
    def hide(book):
        data = book.create_sheet("Data")
        data.append(["dose", "effect"])
        data.append([1, 2])
        book.active.sheet_state, book.active = "hidden", 1

    assert list(read(saved(change=hide), "book.xlsx")) == ["dose", "effect"]
    assert list(read(saved(change=hide), "book.xlsx", sheet="Sheet")) == ROWS[0]


def test_hidden_rows_are_read_and_noted(read):
    table = read(saved(change=lambda b: b.active.row_dimensions.group(3, hidden=True)), "b.xlsx")
    assert len(table) == 3
    assert "Hidden rows" in table.attrs["notes"][0]


def test_only_formulas_without_values_are_noted(read):
    rows = [["a", "b"], [1, "=A2*2"], [2, "=A3*2"]]
    assert "formulas have no saved value" in read(saved(rows), "book.xlsx").attrs["notes"][0]
    table = read(saved(rows, edit=lambda xml: re.sub("<v ?/>|<v></v>", "<v>7</v>", xml)), "b.xlsx")
    assert (table["b"].tolist(), table.attrs["notes"]) == ([7, 7], [])


def test_a_chart_sheet_is_passed_over(read):
    assert len(read(saved(change=lambda book: book.create_chartsheet("Chart", 0)), "b.xlsx")) == 3


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (saved()[:900], {}, "not a workbook"),
        (saved([]), {}, "empty"),
        (saved(), {"separator": ";"}, "option separator does not apply"),
    ],
    ids=["cut short", "empty", "separator"],
)
def test_a_bad_workbook_names_the_cause(read, content, options, message):
    with pytest.raises(ValueError, match=message):
        read(content, "book.xlsx", **options)


def test_a_number_with_three_decimals_keeps_its_digits_as_text_and_as_a_name(read):
    book = saved([["code", "mixed", 0.125], [1.234, 1.234, 1.234], [2.5, "x", 5.678]])
    table = read(book, "book.xlsx", header=1, text="code", decimal=",")
    assert table.to_dict("list") == {
        "code": ["1.234", "2.5"],
        "mixed": ["1.234", "x"],
        "0.125": [1.234, 5.678],
    }


def test_new_rows_in_a_workbook_are_never_thousands():
    table = load_table(File("t.csv", b"a;b\n1,5;2\n2,5;3\n"))
    new = table.like(File("new.xlsx", saved([["a", "b"], [1.234, 5.678]])), ["a", "b"])
    assert new.iloc[0].tolist() == [1.234, 5.678]


def test_new_rows_come_from_the_sheet_that_was_analysed():
    def add_sheet(book):
        sheet = book.create_sheet("2024")
        for row in [["a", "b"], [7, 8], [9, 10]]:
            sheet.append(row)

    file = File("book.xlsx", saved([["a", "b"], [1, 2], [3, 4]], add_sheet))
    assert load_table(file, sheet="2024").like(file, ["a"])["a"].tolist() == [7, 9]


def test_an_open_document_sheet(read):
    def cell(value):
        if isinstance(value, str):
            kind, content = 'office:value-type="string"', f"<text:p>{value}</text:p>"
        else:
            kind, content = f'office:value-type="float" office:value="{value}"', ""
        return f"<table:table-cell {kind}>{content}</table:table-cell>"

    rows = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in ROWS)
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text", "manifest")
    )
    with zipfile.ZipFile(book := io.BytesIO(), "w") as parts:
        parts.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        parts.writestr("META-INF/manifest.xml", f"<manifest:manifest {spaces}/>")
        parts.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="Data">{rows}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    table = read(book.getvalue(), "book.ods")
    assert [list(table), *table.to_numpy().tolist()] == ROWS


def test_a_stray_far_cell_is_refused_on_the_tables_sheet_and_harmless_on_another(read):
    def stray(sheet):
        sheet["A1"], sheet["XFD20000"] = "group", "x"

    assert len(read(saved(ROWS + ROWS[1:], lambda book: stray(book.create_sheet())), "b.xlsx")) == 6
    with pytest.raises(ValueError, match="stray cell"):
        read(saved(change=lambda book: stray(book.active)), "b.xlsx")


def test_an_empty_row_among_new_rows_keeps_its_place():
    table = load_table(File("t.csv", b"a,b\n1,2\n3,5\n"))
    new = table.like(File("new.xlsx", saved([["a", "b"], [1, 2], [], [3, 5]])), ["a"])
    assert new["a"].fillna(0).tolist() == [1, 0, 3]
