"""Between a user's own rows and the matrix of floats that relviz computes with."""

from collections import defaultdict
from typing import Any

import numpy as np
import pandas as pd
from narwhals.dependencies import is_polars_dataframe
from sklearn.utils import check_array

from relviz.equations import Array
from relviz.fitting import unmasked

Rows = Any  # a pandas or polars frame, an array, or a list or Series of texts
TICK = pd.Timedelta(1, "ms")
FLAGS = pd.Index([False, True], object)


class Columns:
    """The type, names and dtypes of X, so that any floats can be turned back into such rows.

    As a float, a category is its position in `levels`, a date is the ticks since its column's
    first, and a gap is NaN. Among categories, a gap is one more level.

    Attributes
    ----------
    levels : the values of each column of categories, by position, in order of first appearance
    bounds : the least and the greatest value that each column's dtype can hold, (2, features)
    whole : whether each column holds only whole numbers
    """

    def __init__(self, X: Rows) -> None:
        self.empty: Rows = X.head(0) if hasattr(X, "head") else _as_array(X)[:0].copy()
        self.as_list = isinstance(X, list) and self.empty.dtype == object
        # A polars column of integers with gaps comes as floats, so its type is read without rows.
        table = as_table(X)
        self.dtypes = (as_table(self.empty) if is_polars_dataframe(X) else table).dtypes
        floats = [each for each in X if each.dtype.is_float()] if is_polars_dataframe(X) else []
        self.with_nan = [each.name for each in floats if each.is_nan().any()]  # and not null
        kinds = np.array([dtype.kind for dtype in self.dtypes])
        self.whole, self.bounds = kinds != "f", np.array([*map(_bounds, self.dtypes)], float).T
        self.origins = {j: table[j].min() for j, kind in enumerate(kinds) if kind in "Mm"}
        self.levels = {
            j: FLAGS if kind == "b" else pd.Index([], object)
            for j, kind in enumerate(kinds)
            if kind not in "Mmiuf"
        }
        # Hashes are so large that a float would change them, so they are kept as categories.
        huge = (np.abs(self.encode(table)) > 2**53).any(axis=0)
        self.make_categories(np.flatnonzero(self.whole & huge).tolist())

    def make_categories(self, positions: list[int]) -> None:
        """From now on, encode these columns of numbers as categories."""
        for j in positions:
            self.levels[j], self.whole[j], self.bounds[:, j] = pd.Index([]), True, (0, np.inf)

    def encode(self, X: Rows) -> Array:
        """X as floats. A category that is new is added to `levels`."""
        table = as_table(X)
        for j, known in self.levels.items():
            values = pd.Index(np.r_[known.to_numpy(object), table[j].to_numpy(object)], object)
            try:
                codes = values.factorize(use_na_sentinel=False)[0]
            except TypeError as error:
                raise TypeError(
                    f"Each cell of the argument must be a string, a date or a number ({error})."
                ) from error
            # A gap stays None or NaN, as it was given: an encoder tells them apart.
            if codes.max() >= len(known):
                self.levels[j] = values[np.unique(codes, return_index=True)[1]]
            table[j] = codes[len(known) :]
            if isinstance(dtype := self.dtypes[j], pd.CategoricalDtype):
                new = self.levels[j].dropna().difference(dtype.categories)
                if len(new):
                    self.dtypes[j] = pd.Categorical([], dtype=dtype).add_categories(new).dtype
                self.levels[j] = self.levels[j].astype(self.dtypes[j])  # once, and not in each cell
        for j, origin in self.origins.items():
            table[j] = (table[j].astype(self.dtypes[j]) - origin) / TICK
        return table.to_numpy(float, na_value=np.nan, copy=True)

    def decode(self, rows: Array) -> Rows:
        """Rows of X's own type. Integers and categories are the nearest there are."""
        if self.whole.any():
            rows = np.where(self.whole, rows.round().clip(*self.bounds), rows)
        special = {
            j: known[rows[:, j].astype(int)]
            for j, known in self.levels.items()
            if known is not FLAGS  # whose codes are cast, as numbers are
        }
        special |= {
            j: first + pd.Index(rows[:, j] * np.timedelta64(10**6, "ns"))
            for j, first in self.origins.items()
        }
        if not isinstance(self.empty, np.ndarray):
            return self._frame(rows, special)
        dtype = _holding(self.empty.dtype, np.isnan(rows).any()).type
        if special or self.empty.dtype.kind != "f":
            rows = self._table(rows, special).to_numpy(dtype)
        rows = rows.astype(dtype).reshape(-1, *self.empty.shape[1:])
        return rows.tolist() if self.as_list else rows

    def _table(self, rows: Array, special: dict[int, pd.Index]) -> pd.DataFrame:
        """Columns of one dtype are cast together, which is much quicker than one by one."""
        parts = [pd.Series(values, name=j, dtype=self.dtypes[j]) for j, values in special.items()]
        alike, gaps = defaultdict(list), np.isnan(rows.sum(axis=0))
        for j, dtype in enumerate(self.dtypes):
            if j not in special:
                alike[_holding(dtype, gaps[j])].append(j)
        for dtype, columns in alike.items():
            parts.append(pd.DataFrame(rows[:, columns], columns=np.array(columns)).astype(dtype))
        return pd.concat(parts, axis=1).sort_index(axis=1)

    def _frame(self, rows: Array, special: dict[int, pd.Index]) -> Rows:
        empty = self.empty.to_frame() if hasattr(self.empty, "to_frame") else self.empty
        if is_polars_dataframe(empty):
            cells = [np.asarray(special.get(j, column)) for j, column in enumerate(rows.T)]
            for j in special.keys() - self.origins:
                cells[j] = special[j].to_numpy(object, na_value=None).tolist()
            frame = type(empty)(dict(zip(empty.columns, cells, strict=True)), nan_to_null=True)
            frame = frame.cast(empty.schema)
            frame = frame.with_columns(frame[name].fill_null(np.nan) for name in self.with_nan)
        else:
            frame = self._table(rows, special).set_axis(empty.columns, axis=1)
        return frame if empty is self.empty else frame[empty.columns[0]].rename(self.empty.name)


def _holding(dtype: np.dtype, gaps: np.bool_) -> np.dtype:
    """New rows may have gaps where the first had none. Plain integers then come as floats."""
    return np.dtype(float) if gaps and isinstance(dtype, np.dtype) and dtype.kind in "iu" else dtype


def _bounds(dtype: np.dtype) -> tuple[float, float]:
    if dtype.kind not in "iu":
        return -np.inf, np.inf
    integers = np.iinfo(f"{dtype.kind}{dtype.itemsize}")
    return integers.min, integers.max


def as_table(X: Rows) -> pd.DataFrame:
    """Any rows as a new pandas frame, with its columns numbered. Texts alone are one column."""
    X = X.to_frame() if hasattr(X, "to_frame") else X
    if is_polars_dataframe(X):
        X = {column.name: column.to_numpy() for column in X}
    elif not isinstance(X, pd.DataFrame):
        X = _as_array(X)
    table = pd.DataFrame(X)
    table = table.set_axis(range(table.shape[1]), axis=1)
    for j in np.flatnonzero(table.dtypes == "object"):
        cells = table[j].mask(table[j].isna()).infer_objects()
        if cells.dtype.kind != "O":  # numbers or dates; text keeps the dtype that it came in
            table[j] = cells
    return table


def _as_array(X: Rows) -> np.ndarray:
    cells = check_array(unmasked(X), dtype=None, ensure_all_finite=False, ensure_2d=False)
    if isinstance(X, list) and cells.dtype.kind == "U":  # numpy has turned numbers to text too
        cells = np.array(X, dtype=object)
    if cells.ndim == 1 and isinstance(cells[0], str):
        return cells
    return check_array(cells, dtype=None, ensure_all_finite=False)


class ReleasedColumns(Columns):
    """How a pickle of release 0.2.0 asks its model: floats, and codes at the nearest known one."""

    def __init__(self, rows: Array, names: np.ndarray | None, codes: dict[int, Array]) -> None:
        super().__init__(rows if names is None else pd.DataFrame(rows, columns=names))
        self.codes = codes

    def decode(self, rows: Array) -> Rows:
        rows = rows.copy()
        for j, known in self.codes.items():
            rows[:, j] = known[np.searchsorted((known[1:] + known[:-1]) / 2, rows[:, j])]
        return super().decode(rows)
