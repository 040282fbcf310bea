"""A file as a DataFrame, and either as the typed table that an analysis takes."""

import os
import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
import pandas as pd
from narwhals.dependencies import is_polars_dataframe

from relviz.tables.reading._columns import TextColumn, Typed, type_columns
from relviz.tables.reading._file import File, Header, Note, ReadOptions, check_size
from relviz.tables.reading._layout import read_layout, without_totals
from relviz.tables.reading._names import (
    Names,
    distinct_names,
    find_columns,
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
    places: pd.Index  # each row's "line" in the file, or its "position" in the DataFrame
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
        cells, typed = _numbered(frame), {}
        alike = {plain(name): name for name in cells}
        for name in columns:
            if (found := name if name in cells else alike.get(plain(name))) is None:
                raise ValueError(f"The new rows have no column {name!r}.")
            typed[name] = self._like(name, cells[found], mark or self.options.decimal)
        return _as_floats(pd.DataFrame(typed), []).set_axis(frame.index)

    def _read_new(self, file: File) -> tuple[pd.DataFrame, str | None]:
        """New rows and their decimal mark, by whichever of this table's options can apply."""
        own = self.options
        # Another file may lack the titles that stand above this one's header.
        header = own.header if own.header in (None, 1) or file.name == self.name else "auto"
        sheet = own.sheet if own.sheet in sheet_names(file) else None
        options = own._replace(header=header, sheet=sheet, text=None, decimal=None)
        cells, lines, _, mark = read_layout(file, options, [])
        return cells.reindex(lines).reset_index(drop=True), mark

    def _like(self, name: str, cells: pd.Series, mark: str | None) -> pd.Series | np.ndarray:
        known, unit = self.typed[name], self.units.get(name, "")
        if known.dtype.kind == "M":
            return pd.to_datetime(cells, format="ISO8601")
        if known.dtype != float:
            seen = set(known.dropna())
            words = pd.Series(TextColumn(cells, is_text=True).as_words(MISSING - seen, []))
            spelling = {_meaning(word): word for word in sorted(seen)}
            return words.replace(
                {w: spelling.get(_meaning(w), w) for w in set(words.dropna()) - seen}
            )
        if cells.dtype.kind in "iuf":
            return cells
        column = TextColumn(cells, is_numeric=True)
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
        name, frame = file.name, typed.frame.reset_index(drop=True)
    else:
        typed = _read_frame(frame, options, notes)
        name, frame = "DataFrame", frame.set_axis(typed.frame.columns, axis=1)
        notes = [n._replace(option="categorical") if n.option == "text" else n for n in notes]
    floats = _as_floats(typed.frame, notes).reset_index(drop=True)
    options = options._replace(decimal=typed.mark)
    return Table(name, frame, floats, typed.frame.index, notes, options, typed.units)


def _read_frame(frame: pd.DataFrame, options: ReadOptions, notes: list[Note]) -> Typed:
    """A DataFrame, with its columns of text read as a file's are."""
    options.refuse(["header", "text", "separator", "encoding", "sheet"], "a DataFrame")
    check_size(rows=len(frame), columns=frame.shape[1])
    cells = _numbered(frame)
    numeric = find_columns(options.numeric, list(cells))
    kinds = ["category", "bool", "boolean"]
    if "notes" in frame.attrs:  # what `read_table` left as text stays text
        kinds += ["object", "str"]
    text = [n for n, kind in cells.dtypes.items() if kind.name in kinds and n not in numeric]
    return type_columns(cells, numeric, text, options.decimal, notes)


def _read_file(file: File, options: ReadOptions, notes: list[Note]) -> tuple[Typed, ReadOptions]:
    """The typed rows by line number, and the options with the header that was found."""
    options.refuse(["separator", "encoding"] if file.is_workbook else ["sheet"], file.name)
    cells, _, header, mark = read_layout(file, options, notes)
    cells = without_totals(cells, mark, notes)
    numeric, text = (find_columns(names, list(cells)) for names in (options.numeric, options.text))
    # New rows may then do without a header too, or have the same doubtful one.
    if header is None or (options.header == "auto" and header == 1):
        options = options._replace(header=header)
    return type_columns(cells, numeric, text, mark, notes), options


def _as_frame(data: object) -> pd.DataFrame | None:
    """A pandas or polars frame as a pandas one. None for anything else."""
    if isinstance(data, pd.DataFrame):
        return data
    if not is_polars_dataframe(data):
        return None
    # polars' own `to_pandas` needs pyarrow.
    frame = pd.DataFrame({column.name: column.to_numpy() for column in data})
    categories = [column.name for column in data if str(column.dtype).startswith(("Cat", "Enum"))]
    return frame.astype(dict.fromkeys(categories, "category"))


def _numbered(frame: pd.DataFrame) -> pd.DataFrame:
    """The rows counted from 0, under distinct names, with durations in seconds."""
    cells = pd.DataFrame(frame).set_axis(distinct_names(frame.columns), axis=1)  # drops `attrs`
    cells.index = pd.RangeIndex(len(cells), name="position")
    for name in cells.select_dtypes("timedelta"):
        cells[name] = cells[name].dt.total_seconds()
    return cells


def _as_floats(frame: pd.DataFrame, notes: list[Note]) -> pd.DataFrame:
    """All numbers as finite floats or NaN."""
    numbers = frame.select_dtypes("number").astype(float)
    is_infinite = np.isinf(numbers)
    for name in numbers.columns[is_infinite.any()]:
        notes.append(Note(f"In {name!r}, infinite cells became missing", column=name))
    return frame.select_dtypes(exclude="number").join(numbers.mask(is_infinite))[frame.columns]
