"""A workbook's sheet as lines of cells, as a spreadsheet shows them. calamine reads the file."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import python_calamine as calamine

from ._file import File, Line, check_size
from ._names import counted, listing

# What calamine does not tell, as it stands in a sheet's XML.
_UNSEEN = {
    rb'<c (?![^>]*t="str")[^>]*><f[^>]*>[^<]*(</f>)?(<v ?/>|<v></v>)?</c>': (
        "Some formulas have no saved value, so their cells are missing. "
        "Open the workbook in a spreadsheet program and save it."
    ),
    rb'<(row|col) [^>]*hidden="(1|true)"': "Hidden rows and columns were read like the others.",
}


def sheet_names(file: File) -> list[str]:
    """The sheets that hold cells, in order."""
    with _opened(file) as book:
        return [s.name for s in book.sheets_metadata if s.typ == calamine.SheetTypeEnum.WorkSheet]


def sheet_lines(file: File, sheet: str | None, notes: list[str]) -> Iterator[Line]:
    """The lines of one sheet, by default the first visible one that holds a table."""
    names = sheet_names(file)
    if sheet is not None and sheet not in names:
        raise ValueError(f"There is no sheet {sheet!r}. The workbook has {listing(names)}.")
    with _opened(file) as book:
        hidden = {s.name for s in book.sheets_metadata if s.visible != s.visible.Visible}
        pages = (book.get_sheet_by_name(name) for name in ([sheet] if sheet else names))
        page = max(pages, key=lambda page: (page.name not in hidden, _table_rows(page)))
    if sheet is None and len(names) > 1:
        others = listing(name for name in names if name != page.name)
        notes.append(f"Read the sheet {page.name!r}, not {others} (option: sheet).")
    with suppress(zipfile.BadZipFile, KeyError), zipfile.ZipFile(io.BytesIO(file.content)) as parts:
        xml = parts.read(f"xl/worksheets/sheet{names.index(page.name) + 1}.xml")
        notes += [note for sign, note in _UNSEEN.items() if re.search(sign, xml)]
        if b"</f><v>0</v>" in xml and b"fullCalcOnLoad" in parts.read("xl/workbook.xml"):
            notes.append("Some formulas were never calculated, and read as 0. Open and save them.")
    check_size(columns=page.width)
    rows = page.to_python(skip_empty_area=False)
    merged = [(a, b) for a, b in page.merged_cell_ranges or () if a[0] < len(rows)]
    for (top, left), (bottom, right) in merged:
        if bottom > top or sum(cell != "" for cell in rows[top]) > 1:  # or else it is a title
            for row in rows[top : bottom + 1]:
                row[left : right + 1] = rows[top][left : left + 1] * len(row[left : right + 1])
    if merged:
        notes.append(f"Merged cells share their value, in {counted(len(merged), 'place')}.")
    margin = page.start[1] if page.start else 0
    return ((n, [_written(cell) for cell in row[margin:]]) for n, row in enumerate(rows, 1))


@contextmanager
def _opened(file: File) -> Iterator[calamine.CalamineWorkbook]:
    try:
        with calamine.load_workbook(io.BytesIO(file.content)) as book:
            yield book
    except calamine.CalamineError as error:
        raise ValueError(f"The file is not an xlsx workbook that can be read: {error}") from error


def _table_rows(page: calamine.CalamineSheet) -> int:
    """The rows of several cells, up to the six that make a table."""
    return min(6, sum(len(row) - row.count("") > 1 for row in page.to_python(nrows=100)))


def _written(cell: object) -> str:
    """A cell as text. The number 1.234 gets a fourth decimal, so that it is never 1234."""
    if not isinstance(cell, float):
        return str(cell)
    text = str(cell).removesuffix(".0")
    return text + "0" if text[-4:-3] == "." else text
