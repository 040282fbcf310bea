"""A file as a DataFrame, and either as the typed table that an analysis takes."""

import os
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from pandas.api import types

from relviz.tables.reading._cell import GAPS, MISSING, as_cell, read_cell
from relviz.tables.reading._columns import LOSS, Styles, as_words, type_columns
from relviz.tables.reading._file import TEXT, File, check_size
from relviz.tables.reading._header import Header, distinct_names
from relviz.tables.reading._layout import file_columns
from relviz.tables.reading._names import Names, counted, find_columns, listing, plain
from relviz.tables.reading._workbook import sheet_names

READING = ("header", "numeric", "text", "decimal", "separator", "encoding", "sheet")
_BITS = {"true": "1", "false": "0"}


class Decision(NamedTuple):
    """One thing that was done to the table, and the option that overrides it."""

    about: str
    decision: str
    option: str = ""


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    frame: pd.DataFrame  # as given or as read, with a distinct name in text for each column
    typed: pd.DataFrame  # rows from 0; floats, text or dates, with NaN for all that is missing
    lines: np.ndarray | None  # each row's line in the file
    notes: list[Decision]
    styles: Styles  # of each column of numbers that was text
    reading: Mapping[str, Any]  # the options that it was read with

    def like(self, rows: Any, columns: Iterable[str]) -> pd.DataFrame:
        """Some columns of new rows, a DataFrame or a path, typed just as this table's are."""
        if not isinstance(rows, pd.DataFrame):
            rows = self._cells(File.at(rows))
        names, columns = distinct_names(rows.columns), list(columns)
        places = {key: k for spell in (plain, str) for k, key in enumerate(map(spell, names))}
        found = {name: places.get(name, places.get(plain(name))) for name in columns}
        if absent := [name for name in columns if found[name] is None]:
            raise ValueError(f"The new rows have no column {listing(absent)}.")
        if not len(rows):
            raise ValueError("There are no new rows.")
        new = rows.iloc[:, [found[name] for name in columns]].set_axis(columns, axis=1)
        numeric = [name for name in columns if types.is_float_dtype(self.typed[name])]
        marks = {name: self.styles.get(name, [""])[0] or None for name in numeric}
        floats, styles = _typed(new[numeric], numeric, marks, [])
        for name, (_, unit) in styles.items():
            own, whole = self.styles.get(name, ("", unit))[1], not self.typed[name].hasnans
            lost = {c: read_cell(c).value for c in _as_text(new[name])[floats[name].isna()]}
            words = [c for c in lost if whole and np.isnan(lost[c]) and c.lower() not in GAPS]
            if wrong := words + [c for c in lost if np.isfinite(lost[c])] + [*{unit} - {"", own}]:
                kind = f"numbers in {own!r}" if own else "numbers"
                raise ValueError(f"{name!r} holds {kind}, but a new row has {wrong[0]!r}.")
        typed = {n: floats[n] if n in floats else self._like(n, new[n]) for n in columns}
        return pd.DataFrame(typed, index=range(len(rows))).set_axis(rows.index)

    def _cells(self, file: File) -> pd.DataFrame:
        """A file of new rows as text, by whichever of this table's options can apply to it."""
        kinds = ["sheet"] if file.is_workbook else ["encoding", "separator"]
        options = {name: self.reading.get(name) for name in kinds}
        if options.get("sheet") not in sheet_names(file):
            options.pop("sheet", None)
        header = self.reading.get("header", "auto")
        if any(note.decision.startswith("No header") for note in self.notes):
            options["header"] = None
        elif file.name == self.name or header == 1:  # another file may lack the titles above it
            options["header"] = header
        cells = file_columns(file, options, [])[0]
        return pd.DataFrame({name: column.tolist() for name, column in cells.items()})

    def _like(self, name: str, column: pd.Series) -> pd.Series:
        if types.is_datetime64_any_dtype(self.typed[name]):
            return pd.to_datetime(column, format="ISO8601").reset_index(drop=True)
        cells, seen = _as_text(column), set(self.typed[name].dropna())
        if types.is_float_dtype(column):  # whole numbers, but for a gap among them
            cells = np.array([c if c in seen else c.removesuffix(".0") for c in cells], TEXT)
        for word in sorted(seen):
            if (bit := _BITS.get(word.lower())) and bit not in seen:
                cells = np.where(cells == bit, word, cells)
        return as_words(name, cells, MISSING - seen, []).astype(object)


def read_table(
    path: str | os.PathLike[str],
    *,
    header: Header = "auto",
    numeric: Names = None,
    text: Names = None,
    decimal: str | None = None,
    separator: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
) -> pd.DataFrame:
    """Read a CSV or TSV file, or a workbook.

    `attrs["notes"]` of the result lists all that was decided or skipped. Words that became missing
    in a column of numbers also raise a warning.

    header : the line, from 1, that names the columns; a list, whose others are skipped; or None
    numeric, text : columns (names, patterns or positions) to read as numbers, or as written
    decimal : "." or ","; by default the cells show it
    separator, encoding : for text files; detected by default
    sheet : for workbooks; by default the first visible one that holds a table
    """
    values = header, numeric, text, decimal, separator, encoding, sheet
    frame = _parse(File.at(path), dict(zip(READING, values, strict=True)))[0]
    for loss in (note for note in frame.attrs["notes"] if LOSS in note):
        warnings.warn(loss, stacklevel=2)
    return frame


def load_table(data: Any, **reading: Any) -> Table:
    """A DataFrame, a path or a `File`, with the options of `read_table`."""
    if isinstance(data, pd.DataFrame):
        check_size(*data.shape)
        for option in ("header", "text", "separator", "encoding", "sheet"):
            if option in reading and reading[option] != ("auto" if option == "header" else None):
                raise ValueError(f"The option {option} is for files, and this is a DataFrame.")
        name, frame = "DataFrame", data.set_axis(distinct_names(data.columns), axis=1)
        lines, styles = None, Styles()
    else:
        name, (frame, lines, styles) = (file := File.at(data)).name, _parse(file, reading)
    told = frame.attrs.get("notes")
    notes = [_decision("file", str(note)) for note in told] if isinstance(told, list) else []
    decimals = dict.fromkeys(frame, reading.get("decimal"))
    typed, more = _typed(frame, reading.get("numeric"), decimals, notes)
    return Table(name, frame, typed, lines, notes, styles | more, reading)


def _parse(file: File, options: Mapping[str, Any]) -> tuple[pd.DataFrame, np.ndarray, Styles]:
    """The frame of `read_table`, each row's line in the file, and how its numbers are written."""
    columns, where = file_columns(file, options, notes := list[str]())
    text, numeric = (set(find_columns(options.get(k), list(columns))) for k in ("text", "numeric"))
    if both := text & numeric:
        raise ValueError(f"{listing(sorted(both))} cannot be both text and numeric.")
    decimals = dict.fromkeys(columns, options.get("decimal"))
    typed, styles = type_columns(columns, decimals, numeric, text, notes)
    whole = [n for n in styles if ((typed[n].abs() < 2**63) & (typed[n] % 1 == 0)).all()]
    frame = pd.DataFrame(typed | {name: typed[name].astype(np.int64) for name in whole})
    frame.attrs["notes"] = notes
    return frame, where, styles


def _typed(frame: pd.DataFrame, numeric: Names, decimals: dict, notes: list[Decision]) -> tuple:
    """Every column as floats, text or dates; and the styles of the floats that were text."""
    was_read, frame = "notes" in frame.attrs, pd.DataFrame(frame)  # each column would copy `attrs`
    columns = {str(name): _native(column) for name, column in frame.items()}
    cells = {name: _as_text(frame[name]) for name, values in columns.items() if values is None}
    asked, told = set(find_columns(numeric, list(columns))), list[str]()
    # Text that the reader left is text, and so are categories. Any other may be numbers, as "1,5".
    text = {n for n in cells if was_read or frame[n].dtype.name in ("category", "bool", "boolean")}
    typed, styles = type_columns(cells, decimals, asked, text - asked, told)
    notes += [_decision("table", note.replace("text).", "categorical).")) for note in told]
    columns |= {name: x if name in styles else x.astype(object) for name, x in typed.items()}
    for name, column in columns.items():
        if types.is_float_dtype(column) and (count := np.isinf(column).sum()):
            columns[name] = column.mask(np.isinf(column))
            notes.append(Decision(name, f"{counted(count, 'infinite cell')} taken as missing"))
    return pd.DataFrame(columns, index=range(len(frame))), styles


def _native(column: pd.Series) -> Any:
    """A column whose own type is numbers or dates, counted from 0. None for any other."""
    if types.is_datetime64_any_dtype(column):
        return column.reset_index(drop=True)
    if types.is_timedelta64_dtype(column):
        column = column.dt.total_seconds()
    if types.is_any_real_numeric_dtype(column):
        return pd.Series(column.to_numpy(dtype=float, na_value=np.nan))
    return None


def _as_text(column: pd.Series) -> np.ndarray:
    cells = zip(column.astype(object), column.isna(), strict=True)
    return np.array(["" if gap else as_cell(cell) for cell, gap in cells], TEXT)


def _decision(about: str, note: str) -> Decision:
    decision, _, option = note.removesuffix(".").partition(" (option: ")
    return Decision(about, decision, option.removesuffix(")"))
