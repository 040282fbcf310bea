"""A workbook's sheet as a spreadsheet shows it. calamine reads the file."""

import io
import re
import zipfile
from contextlib import suppress
from math import nan

import numpy as np
import pandas as pd
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    MergedCellsNotSupported,
    SheetVisibleEnum,
    load_workbook,
)

from relviz.tables.reading._file import HEAD, File, Note, ReadOptions
from relviz.tables.reading._names import listing
from relviz.tables.reading._numbers import Cell, as_text

TABLE_ROWS = 6  # a sheet with fewer is passed over for one with more, as a cover sheet is

# What calamine does not tell, as it stands in a sheet's XML.
_UNSEEN = {
    rb'<c (?![^>]*t="str")[^>]*><f[^>]*>[^<]*(</f>)?(<v ?/>|<v></v>)?</c>': (
        "Some formulas have no saved value, so their cells are missing. Open the file and save it"
    ),
    rb'<(row|col) [^>]*hidden="(1|true)"': "Hidden rows and columns were read like the others",
}


def sheet_names(file: File) -> list[str]:
    with suppress(CalamineError):
        return load_workbook(io.BytesIO(file.content)).sheet_names if file.is_workbook else []
    return []


class Worksheet:
    """A sheet's rows as text, and any of those rows as a DataFrame."""

    separator = None

    def __init__(self, file: File, options: ReadOptions, notes: list[Note]) -> None:
        sheet, merged = _choose_sheet(file, options.sheet, notes)
        rows = np.array(sheet.to_python(skip_empty_area=False), object, ndmin=2)
        for (top, left), (bottom, right) in merged:
            if np.sum(rows[top : top + 1] != "") > 1:  # or else it is a title
                rows[top : bottom + 1, left : right + 1] = rows[top, left : left + 1]
        margin = sheet.start[1] if sheet.start else 0
        self.lines: list[list[object]] = [[], *rows[:, margin:].tolist()]  # counted from 1
        self.head = {n: self.cells(n) for n in range(len(self.lines[:HEAD]))}
        self.mark = options.decimal

    def cells(self, number: int) -> list[str]:
        return list(map(as_text, self.lines[number]))

    def doubtful_lines(self, start: int, width: int) -> range:
        return range(start, len(self.lines))

    def frame(self, data: list[int], width: int, text: list[int]) -> pd.DataFrame:
        """The rows numbered `data`. A stored number stays one, so 1.234 is never 1234."""
        return pd.DataFrame([list(map(_stored, self.lines[line])) for line in data])


def _stored(cell: object) -> Cell:
    """A cell as a number or as text. A workbook stores whole numbers as floats too."""
    if type(cell) is float:
        return int(cell) if cell.is_integer() and abs(cell) < 2**53 else cell
    return cell if type(cell) is int else str(cell) or nan


def _choose_sheet(
    file: File, name: str | None, notes: list[Note]
) -> tuple[CalamineSheet, list[tuple[tuple[int, int], tuple[int, int]]]]:
    """The named sheet, or the first visible one that holds a table; and its merged ranges."""
    try:
        book = load_workbook(io.BytesIO(file.content))
        if name not in (None, *(names := book.sheet_names)):
            raise ValueError(f"There is no sheet {name!r}. The workbook has {listing(names)}.")
        visible = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        sheets = []
        for each in [name] if name else visible:
            sheets.append(_load_sheet(book, each))
            if _table_rows(sheets[-1][0]) >= TABLE_ROWS:
                break
        sheet, merged = max(sheets, key=lambda loaded: _table_rows(loaded[0]))
    except CalamineError as error:
        raise ValueError(
            f"The file is not a workbook that can be read: {error}. If a stray cell far away "
            "makes a sheet too large, delete it, or set the option sheet to another."
        ) from error
    if name is None and len(names) > 1:
        notes.append(Note(f"Read the sheet {sheet.name!r}, of {len(names)}", "sheet"))
    with suppress(zipfile.BadZipFile, KeyError), zipfile.ZipFile(io.BytesIO(file.content)) as parts:
        xml = parts.read(f"xl/worksheets/sheet{names.index(sheet.name) + 1}.xml")
        notes += [Note(text) for sign, text in _UNSEEN.items() if re.search(sign, xml)]
    return sheet, merged


def _load_sheet(
    book: CalamineWorkbook, name: str
) -> tuple[CalamineSheet, list[tuple[tuple[int, int], tuple[int, int]]]]:
    """A sheet and its merged ranges, of which calamine knows none in an ods file."""
    try:
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
    except MergedCellsNotSupported:
        return book.get_sheet_by_name(name, load_merged_cells=False), []
    return sheet, sheet.merged_cell_ranges


def _table_rows(sheet: CalamineSheet) -> int:
    return sum(len(row) - row.count("") > 1 for row in sheet.to_python(nrows=100))
