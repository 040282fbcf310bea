"""A file or a DataFrame as the typed table that an analysis takes."""

import os
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from pandas.api import types

from ._cell import MISSING, TEXT
from ._file import File, check_size
from ._names import counted, distinct_names, find_columns, listing, plain
from ._numbers import find_numbers
from ._read import parse, words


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
    reading: dict[str, Any]  # the options with which to read a file of more rows

    def like(self, rows: Any, columns: Iterable[str]) -> pd.DataFrame:
        """Some columns of new rows, a DataFrame or a path, typed just as this table's are."""
        if not isinstance(rows, pd.DataFrame):
            file = _file(rows)
            reading = {
                k: v for k, v in self.reading.items() if k == "header" or not file.is_workbook
            }
            rows = parse(file, text="*", **reading)[0]
        names, columns = distinct_names(rows.columns), list(columns)
        places = {plain(name): k for k, name in enumerate(names)}
        places = {name: places[plain(name)] for name in columns if plain(name) in places}
        places |= {name: k for k, name in enumerate(names)}
        if absent := [name for name in columns if name not in places]:
            raise ValueError(f"The new rows have no column {listing(absent)}.")
        typed = {name: self._like(name, rows.iloc[:, places[name]]) for name in columns}
        return pd.DataFrame(typed, index=range(len(rows))).set_axis(rows.index)

    def _like(self, name: str, column: pd.Series) -> pd.Series:
        known = self.typed[name]
        if types.is_datetime64_any_dtype(known):
            return pd.to_datetime(column, format="ISO8601").reset_index(drop=True)
        if not types.is_float_dtype(known):
            cells = _as_text(column)
            if types.is_float_dtype(column):  # whole numbers, but for a gap among them
                seen = set(known)
                cells = np.array([c if c in seen else c.removesuffix(".0") for c in cells], TEXT)
            return words(name, cells, MISSING - set(known), []).astype(object)
        if (values := _native(column)) is None:
            found = find_numbers({name: _as_text(column)}, self.marks.get(name) or None, [name])
            values = pd.Series(found.values[name])
            if found.losses and values.isna().all() and known.notna().all():
                raise ValueError(f"{name!r} must hold numbers, not {column.dropna().iloc[0]!r}.")
        return values.mask(np.isinf(values))


def load_table(data: Any, **reading: Any) -> Table:
    """A DataFrame, a path or a `File`, with the options of `read_table`."""
    if isinstance(data, pd.DataFrame):
        check_size(*data.shape)
        if given := [k for k, v in reading.items() if k != "numeric" and v not in (None, "auto")]:
            raise ValueError(f"The option {given[0]} is for files, and this table is a DataFrame.")
        name, lines, marks = "DataFrame", None, {}
        frame = data.set_axis(distinct_names(data.columns), axis=1)
    else:
        file = _file(data)
        frame, lines, numbers = parse(file, **reading)
        name, marks = file.name, numbers.marks
    told = frame.attrs.get("notes")  # text that the reader left is text
    notes = [_decision("file", str(note)) for note in told] if isinstance(told, list) else []
    numeric = find_columns(reading.get("numeric"), list(frame))
    typed = _typed(frame, numeric, isinstance(told, list), notes, marks)
    again = {"encoding": reading.get("encoding")}
    again |= {"header": None} if any(n.decision.startswith("No header") for n in notes) else {}
    return Table(name, frame, typed, lines, notes, marks, again)


def _file(data: Any) -> File:
    if not isinstance(data, File | str | os.PathLike):
        raise ValueError(f"A table is a path or a pandas DataFrame, not {type(data).__name__}.")
    return data if isinstance(data, File) else File.at(data)


def _typed(
    frame: pd.DataFrame, numeric: Collection[str], read: bool, notes: list[Decision], marks: dict
) -> pd.DataFrame:
    """Adds to `notes` and `marks`. Text that was not `read` from a file may be numbers."""
    frame = frame.reset_index(drop=True)
    frame.attrs = {}
    columns = {str(name): _native(column) for name, column in frame.items()}
    text = {name: _as_text(frame[name]) for name, values in columns.items() if values is None}
    declared = {
        n for n in text if read or frame[n].dtype == "category" or frame[n].dtype.kind == "b"
    }
    found = find_numbers(
        {n: text[n] for n in text if n in numeric or n not in declared}, None, numeric
    )
    marks |= found.marks
    for name, cells in text.items():
        if name in found.values:
            columns[name] = pd.Series(found.values[name])
        else:
            missing = set() if name in declared else MISSING
            columns[name] = words(name, cells, missing, found.notes).astype(object)
    told = (note.replace("decimal, text", "text") for note in found.notes + found.losses)
    notes += [
        _decision("table", note.replace("option: text", "option: categorical")) for note in told
    ]
    for name, column in columns.items():
        if types.is_float_dtype(column) and (infinite := np.isinf(column)).any():
            columns[name] = column.mask(infinite)
            notes.append(
                Decision(name, f"{counted(infinite.sum(), 'infinite cell')} taken as missing")
            )
    return pd.DataFrame(columns, index=frame.index)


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
