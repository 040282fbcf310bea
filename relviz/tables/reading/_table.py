"""A file as a DataFrame, and either as the typed table that an analysis takes."""

import os
import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
import pandas as pd
from pandas.api import types

from relviz.tables.reading._columns import TextColumn, Typed, type_columns
from relviz.tables.reading._file import File, Header, Note, ReadOptions, check_size
from relviz.tables.reading._layout import ends_in_total, read_layout
from relviz.tables.reading._names import (
    Names,
    distinct_names,
    find_columns,
    listing,
    plain,
)
from relviz.tables.reading._numbers import MISSING
from relviz.tables.reading._workbook import sheet_names

if TYPE_CHECKING:
    import polars

Source: TypeAlias = "str | os.PathLike[str] | File | pd.DataFrame | polars.DataFrame"
READING = ReadOptions._fields


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    frame: pd.DataFrame  # as given or as read, with a distinct name in text for each column
    typed: pd.DataFrame  # rows from 0; floats, text or dates, with NaN for all that is missing
    lines: np.ndarray | None  # each row's line in the file
    notes: list[Note]
    options: ReadOptions  # with the header and the decimal mark that were found
    units: dict[str, str]

    def like(self, rows: Source, columns: Iterable[str]) -> pd.DataFrame:
        """Some columns of new rows, typed as this table's are. An empty row keeps its place."""
        frame, mark = _as_frame(rows), None
        if frame is None:
            frame, mark = self._read_new(File.at(rows))
        if not len(frame):
            raise ValueError("There are no new rows.")
        names = distinct_names(frame.columns)
        # A name's exact spelling comes second, so that it wins over the plain one.
        places = {key: k for spell in (plain, str) for k, key in enumerate(map(spell, names))}
        found = {name: places.get(name, places.get(plain(name))) for name in columns}
        if absent := [name for name, place in found.items() if place is None]:
            raise ValueError(f"The new rows have no column {listing(absent)}.")
        cells = _numbered(frame.iloc[:, list(found.values())].set_axis(list(found), axis=1))
        typed = {name: self._like(cells[name], mark or self.options.decimal) for name in found}
        return _as_floats(pd.DataFrame(typed, cells.index), []).set_axis(frame.index)

    def _read_new(self, file: File) -> tuple[pd.DataFrame, str | None]:
        """New rows and their decimal mark, by whichever of this table's options can apply."""
        own = self.options
        # Another file may lack the titles that stand above this one's header.
        header = own.header if own.header in (None, 1) or file.name == self.name else "auto"
        if file.is_workbook:
            options = ReadOptions(
                header, sheet=own.sheet if own.sheet in sheet_names(file) else None
            )
        else:
            options = ReadOptions(header, separator=own.separator, encoding=own.encoding)
        layout = read_layout(file, options, [])
        return layout.cells.reindex(layout.lines).reset_index(drop=True), layout.mark

    def _like(self, cells: pd.Series, mark: str | None) -> pd.Series | np.ndarray:
        known = self.typed[name := str(cells.name)]
        if types.is_datetime64_any_dtype(known):
            return pd.to_datetime(cells, format="ISO8601")
        if not types.is_float_dtype(known):
            seen = set(known.dropna())
            spelling = {_meaning(word): word for word in sorted(seen)}
            words = pd.Series(TextColumn(cells).as_words(MISSING - seen, []))
            unseen = set(words.dropna()) - seen
            return words.replace({word: spelling.get(_meaning(word), word) for word in unseen})
        if types.is_any_real_numeric_dtype(cells):
            return cells
        column, unit = TextColumn(cells), self.units.get(name, "")
        column.find_numbers(is_numeric=True)
        wrong = [cell for cell, number in column.numbers.items() if number.unit not in (unit, "")]
        if not known.hasnans:  # or else the table's own words became missing too
            wrong += column.words()
        if wrong:
            kind = f"numbers in {unit!r}" if unit else "numbers"
            raise ValueError(f"{name!r} holds {kind}, but a new row has {wrong[0]!r}.")
        return column.as_numbers(mark, unit, [])


def _meaning(word: str) -> str:
    """What "TRUE", "True" and "1" have in common, and "007" and "7"."""
    return {"true": "1", "false": "0"}.get(word.lower(), word).removesuffix(".0").lstrip("0")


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
    r"""Read a CSV or TSV file, or a workbook (xlsx, xls or ods).

    Parameters
    ----------
    path : str or path
    header : "auto", int, list of int or None
        The line, counted from 1, that names the columns. Of a list, the first has the names and
        the others are skipped. None names the columns by position.
    numeric, text : names, patterns or positions
        Columns to read as numbers whatever else they hold, and columns to keep as written.
    decimal : "." or ","
        By default, the mark that the table's numbers show.
    separator, encoding : str
        For a text file; found by default. A space stands for any run of spaces and tabs.
    sheet : str
        For a workbook; by default the first visible sheet that holds a table.

    Returns
    -------
    pandas.DataFrame
        Its `attrs["notes"]` lists each line that was skipped and each cell that was not taken as
        written. Words that became missing in a column of numbers also raise a warning.

    Raises
    ------
    ValueError
        If the file can be read in two ways. The message names the line and the option to set.

    Examples
    --------
    >>> from pathlib import Path
    >>> _ = Path("soil.csv").write_text("Soil samples\n\nsite;lead\na;0,1\nb;0,4\n")
    >>> read_table("soil.csv")["lead"].tolist()
    [0.1, 0.4]
    """
    options = ReadOptions(header, numeric, text, decimal, separator, encoding, sheet)
    notes: list[Note] = []
    frame = _read_file(File.at(path), options, notes)[0].frame.reset_index(drop=True)
    frame.attrs["notes"] = list(map(str, notes))
    for note in notes:
        if note.is_loss:
            warnings.warn(str(note), stacklevel=2)
    return frame


def load_table(data: Source, **reading: Any) -> Table:
    """A pandas or polars DataFrame, a path or a `File`, with the options of `read_table`."""
    options = ReadOptions(**reading)
    notes: list[Note] = []
    if (frame := _as_frame(data)) is None:
        file = File.at(data)
        typed, options = _read_file(file, options, notes)
        name, lines = file.name, typed.frame.index.to_numpy()
        frame = typed.frame.reset_index(drop=True)
    else:
        name, lines = "DataFrame", None
        frame = frame.set_axis(distinct_names(frame.columns), axis=1)
        typed = _read_frame(frame, options, notes)
        notes = [n._replace(option="categorical") if n.option == "text" else n for n in notes]
    floats = _as_floats(typed.frame.reset_index(drop=True), notes)
    options = options._replace(decimal=typed.mark)
    return Table(name, frame, floats, lines, notes, options, typed.units)


def _read_frame(frame: pd.DataFrame, options: ReadOptions, notes: list[Note]) -> Typed:
    """A DataFrame, with its columns of text read as a file's are."""
    options.refuse(["header", "text", "separator", "encoding", "sheet"], "a DataFrame")
    check_size(*frame.shape)
    numeric = find_columns(options.numeric, list(frame))
    kinds = ["category", "bool", "boolean"]
    if "notes" in frame.attrs:  # what `read_table` left as text stays text
        kinds += ["object", "str"]
    text = [n for n, kind in frame.dtypes.items() if kind.name in kinds and n not in numeric]
    return type_columns(_numbered(frame), numeric, text, options.decimal, notes)


def _read_file(file: File, options: ReadOptions, notes: list[Note]) -> tuple[Typed, ReadOptions]:
    """The typed rows by line number, and the options with the header that was found."""
    cells, _, header, mark = read_layout(file, options, notes)
    if ends_in_total(cells, mark, notes):
        cells = cells[:-1]
    numeric, text = (find_columns(names, list(cells)) for names in (options.numeric, options.text))
    # New rows may then do without a header too, or have the same doubtful one.
    if header is None or (options.header == "auto" and header == 1):
        options = options._replace(header=header)
    return type_columns(cells, numeric, text, mark, notes), options


def _as_frame(data: object) -> pd.DataFrame | None:
    """A pandas or polars frame as a pandas one. None for anything else."""
    if isinstance(data, pd.DataFrame):
        return data
    if not hasattr(data, "to_dict") or not hasattr(data, "schema"):
        return None
    # polars' own `to_pandas` needs pyarrow.
    frame = pd.DataFrame({name: column.to_numpy() for name, column in data.to_dict().items()})
    categories = [n for n, kind in data.schema.items() if str(kind).startswith(("Cat", "Enum"))]
    return frame.astype(dict.fromkeys(categories, "category"))


def _numbered(frame: pd.DataFrame) -> pd.DataFrame:
    """The rows counted from 0, with durations in seconds."""
    frame = pd.DataFrame(frame).set_axis(pd.RangeIndex(len(frame), name="row"))  # drops `attrs`
    durations = frame.select_dtypes("timedelta")
    return frame.assign(**{name: column.dt.total_seconds() for name, column in durations.items()})


def _as_floats(frame: pd.DataFrame, notes: list[Note]) -> pd.DataFrame:
    """All numbers as finite floats or NaN, and all text as objects."""
    numbers = frame.select_dtypes("number")
    values = numbers.to_numpy(float, na_value=np.nan)
    is_infinite = np.isinf(values)
    for name in numbers.columns[is_infinite.any(axis=0)]:
        notes.append(Note(f"In {name!r}, infinite cells became missing", column=name))
    floats = pd.DataFrame(np.where(is_infinite, np.nan, values), frame.index, numbers.columns)
    words = frame.select_dtypes(exclude=["number", "datetime", "datetimetz"]).astype(object)
    dates = frame.select_dtypes(["datetime", "datetimetz"])
    return pd.concat([floats, words, dates], axis=1)[frame.columns]
