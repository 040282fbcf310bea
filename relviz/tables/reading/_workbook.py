"""A workbook's sheet as lines of cells, as a spreadsheet shows them. calamine reads the file."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import suppress

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    MergedCellsNotSupported,
    SheetVisibleEnum,
    load_workbook,
)

from relviz.tables.reading._cell import as_cell
from relviz.tables.reading._file import File, Line, check_size
from relviz.tables.reading._names import listing

# What calamine does not tell, as it stands in a sheet's XML.
_UNSEEN = {
    rb'<c (?![^>]*t="str")[^>]*><f[^>]*>[^<]*(</f>)?(<v ?/>|<v></v>)?</c>': (
        "Some formulas have no saved value, so their cells are missing. Open the file and save it."
    ),
    rb'<(row|col) [^>]*hidden="(1|true)"': "Hidden rows and columns were read like the others.",
    rb"<mergeCell ": "Merged cells share their value.",
}


def sheet_names(file: File) -> list[str]:
    with suppress(CalamineError):
        return load_workbook(io.BytesIO(file.content)).sheet_names if file.is_workbook else []
    return []


def sheet_lines(file: File, sheet: str | None, notes: list[str]) -> Iterator[Line]:
    """The lines of one sheet, by default the first visible one that holds a table."""
    try:
        book = load_workbook(io.BytesIO(file.content))
        if sheet not in (None, *(names := book.sheet_names)):
            raise ValueError(f"There is no sheet {sheet!r}. The workbook has {listing(names)}.")
        seen = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        pages = (_load_sheet(book, name) for name in ([sheet] if sheet else seen))
        page, merged = max(pages, key=lambda loaded: _table_rows(loaded[0]))
    except CalamineError as error:
        raise ValueError(f"The file is not an xlsx workbook that can be read: {error}.") from error
    if sheet is None and (others := [name for name in names if name != page.name]):
        notes.append(f"Read the sheet {page.name!r}, not {listing(others)} (option: sheet).")
    with suppress(zipfile.BadZipFile, KeyError), zipfile.ZipFile(io.BytesIO(file.content)) as parts:
        xml = parts.read(f"xl/worksheets/sheet{names.index(page.name) + 1}.xml")
        notes += [note for sign, note in _UNSEEN.items() if re.search(sign, xml)]
    check_size(columns=page.width)
    rows, margin = page.to_python(skip_empty_area=False), page.start[1] if page.start else 0
    for (top, left), (bottom, right) in merged:
        for row in rows[top : bottom + 1]:
            if len(rows[top]) - rows[top].count("") > 1:  # or else it is a title
                row[left : right + 1] = rows[top][left : left + 1] * len(row[left : right + 1])
    cells = ([as_cell(x).removesuffix(".0" * isinstance(x, float)) for x in row] for row in rows)
    return enumerate((row[margin:] for row in cells), 1)


def _load_sheet(book: CalamineWorkbook, name: str) -> tuple[CalamineSheet, list]:
    """A sheet and its merged ranges, of which calamine knows none in an ods file."""
    try:
        page = book.get_sheet_by_name(name, load_merged_cells=True)
    except MergedCellsNotSupported:
        return book.get_sheet_by_name(name, load_merged_cells=False), []
    return page, page.merged_cell_ranges


def _table_rows(page: CalamineSheet) -> int:
    """The rows of several cells, up to the six that make a table."""
    return min(6, sum(len(row) - row.count("") > 1 for row in page.to_python(nrows=100)))
