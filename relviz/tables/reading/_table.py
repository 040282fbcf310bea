"""A file or a DataFrame as the typed table that an analysis takes."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from pandas.api import types

from relviz.tables.reading._cell import GAPS, MISSING
from relviz.tables.reading._columns import as_words, type_columns
from relviz.tables.reading._file import TEXT, File, check_size
from relviz.tables.reading._names import (
    Names,
    counted,
    distinct_names,
    find_columns,
    listing,
    plain,
)
from relviz.tables.reading._read import parse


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
    marks: dict[str, str]  # the decimal mark of each column of numbers that was text
    encoding: str | None

    def like(self, rows: Any, columns: Iterable[str]) -> pd.DataFrame:
        """Some columns of new rows, a DataFrame or a path, typed just as this table's are."""
        if not isinstance(rows, pd.DataFrame):
            file, bare = File.at(rows), any(n.decision.startswith("No header") for n in self.notes)
            header, encoding = None if bare else "auto", None if file.is_workbook else self.encoding
            rows = parse(file, {"text": "*", "header": header, "encoding": encoding})[0]
        names, columns = distinct_names(rows.columns), list(columns)
        places = {key: k for spell in (plain, str) for k, key in enumerate(map(spell, names))}
        found = {name: places.get(name, places.get(plain(name))) for name in columns}
        if absent := [name for name in columns if found[name] is None]:
            raise ValueError(f"The new rows have no column {listing(absent)}.")
        if not len(rows):
            raise ValueError("There are no new rows.")
        typed = {name: self._like(name, rows.iloc[:, found[name]]) for name in columns}
        return pd.DataFrame(typed, index=range(len(rows))).set_axis(rows.index)

    def _like(self, name: str, column: pd.Series) -> pd.Series:
        known = self.typed[name]
        if types.is_datetime64_any_dtype(known):
            return pd.to_datetime(column, format="ISO8601").reset_index(drop=True)
        if not types.is_float_dtype(known):
            cells, seen = _as_text(column), set(known)
            if types.is_float_dtype(column):  # whole numbers, but for a gap among them
                cells = np.array([c if c in seen else c.removesuffix(".0") for c in cells], TEXT)
            return as_words(name, cells, MISSING - seen, []).astype(object)
        if (values := _native(column)) is None:
            cells, mark = _as_text(column), self.marks.get(name) or None
            values = type_columns({name: cells}, mark, {name}, set(), [])[0][name]
            words = [c for c in cells[values.isna()] if c.lower() not in GAPS]
            if words and known.notna().all():  # where the table had gaps, it may have had words
                raise ValueError(f"{name!r} holds numbers, but a new row has {words[0]!r}.")
        return values.mask(np.isinf(values))


def load_table(data: Any, **reading: Any) -> Table:
    """A DataFrame, a path or a `File`, with the options of `read_table`."""
    if isinstance(data, pd.DataFrame):
        check_size(*data.shape)
        for option in ("header", "text", "separator", "encoding", "sheet"):
            if option in reading and reading[option] != ("auto" if option == "header" else None):
                raise ValueError(f"The option {option} is for files, and this is a DataFrame.")
        name, frame = "DataFrame", data.set_axis(distinct_names(data.columns), axis=1)
        lines, marks = None, dict[str, str]()
    else:
        name, (frame, lines, marks) = (file := File.at(data)).name, parse(file, reading)
    told = frame.attrs.get("notes")
    notes = [_decision("file", str(note)) for note in told] if isinstance(told, list) else []
    typed, more = _typed(frame, reading.get("numeric"), reading.get("decimal"), notes)
    return Table(name, frame, typed, lines, notes, marks | more, reading.get("encoding"))


def _typed(frame: pd.DataFrame, numeric: Names, decimal: Any, notes: list[Decision]) -> tuple:
    """Every column as floats, text or dates; and the decimal marks of those that were text."""
    was_read, frame = "notes" in frame.attrs, pd.DataFrame(frame)  # each column would copy `attrs`
    columns = {str(name): _native(column) for name, column in frame.items()}
    cells = {name: _as_text(frame[name]) for name, values in columns.items() if values is None}
    asked, told = set(find_columns(numeric, list(columns))), list[str]()
    # Text that the reader left is text, and so are categories. Any other may be numbers, as "1,5".
    text = {n for n in cells if was_read or frame[n].dtype.name in ("category", "bool", "boolean")}
    typed, marks = type_columns(cells, decimal, asked, text - asked, told)
    notes += [_decision("table", note.replace("text).", "categorical).")) for note in told]
    columns |= {name: x if name in marks else x.astype(object) for name, x in typed.items()}
    for name, column in columns.items():
        if types.is_float_dtype(column) and (count := np.isinf(column).sum()):
            columns[name] = column.mask(np.isinf(column))
            notes.append(Decision(name, f"{counted(count, 'infinite cell')} taken as missing"))
    return pd.DataFrame(columns, index=range(len(frame))), marks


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
    return np.array(["" if gap else str(cell).strip() for cell, gap in cells], TEXT)


def _decision(about: str, note: str) -> Decision:
    decision, _, option = note.removesuffix(".").partition(" (option: ")
    return Decision(about, decision, option.removesuffix(")"))
