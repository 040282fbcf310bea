"""Checks of rows and labels, with errors that name the cause."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Iterator, Sequence
from contextlib import contextmanager
from numbers import Integral

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.utils.validation import column_or_1d, validate_data

from relviz.equations import Array, Indices

MOST_CLASSES = 500


def check_rows(estimator: BaseEstimator, X: ArrayLike, reset: bool = False) -> Array:
    """X as a finite matrix of floats with the columns that the estimator was fitted on."""
    with naming_text(X):
        X = unmasked(X)
        rows = validate_data(estimator, X, reset=reset, dtype=np.float64, ensure_all_finite=False)
    return check_finite(rows, getattr(X, "columns", None))


def unmasked(X: ArrayLike) -> ArrayLike:
    """X, with NaN in its masked cells. numpy's conversions would take what lies under the mask."""
    return np.where(np.ma.getmask(X), np.nan, X) if np.ma.isMaskedArray(X) else X


@contextmanager
def naming_text(X: ArrayLike, table: str = "X") -> Iterator[None]:
    """If X cannot be made numbers, the error names its columns of other types."""
    try:
        yield
    except (TypeError, ValueError) as error:
        kinds = X.dtypes.items() if isinstance(X, pd.DataFrame) else ()
        if text := [name for name, dtype in kinds if dtype.kind not in "biuf"]:
            raise ValueError(
                f"{table} has columns that are not numbers: {text}. {error}"
            ) from error
        raise


def check_finite(
    X: Array, names: Sequence[Hashable] | None = None, table: str = "X", gaps: bool = False
) -> Array:
    """X, unless it holds infinity, or NaN where there may be no `gaps`."""
    bad = np.isinf(X) if gaps else ~np.isfinite(X)
    if bad.any():
        column = int(bad.any(axis=0).argmax())
        row, name = int(bad[:, column].argmax()), column if names is None else list(names)[column]
        if np.isnan(X[:, column]).all():
            raise ValueError(f"Column {name!r} of {table} is empty (all NaN). Drop it.")
        what = "NaN" if np.isnan(X[row, column]) else "infinity"
        raise ValueError(
            f"{table} contains {what} in column {name!r}, first at row {row}. "
            "Drop those rows or fill them in, for example with scikit-learn's SimpleImputer."
        )
    return X


def check_columns(
    setting: str, given: Collection[Hashable] | None, labels: Sequence[Hashable]
) -> list[int]:
    """The positions of columns that are given by label or, failing that, by position."""
    places = {k: k for k in range(len(labels))} | {label: k for k, label in enumerate(labels)}
    columns = () if given is None else [given] if isinstance(given, str | Integral) else given
    for column in columns:
        if isinstance(column, bool | np.bool_) or column not in places:
            raise ValueError(f"{setting} has {column!r}, which is no column's name or position.")
    return list(dict.fromkeys(places[column] for column in columns))


def testable(held: np.ndarray, codes: Array) -> np.ndarray:
    """The mask of held-out rows, less those with a category that none of the other rows has.

    An encoder may refuse such a row. One that meets mostly new values, as of text, must take them.
    """
    for column in codes.T:
        known = held & np.isin(column, column[~held])
        held = known if 2 * known.sum() > held.sum() else held
    return held


def check_labels(y: ArrayLike | None, n_rows: int) -> np.ndarray:
    """y as a vector with a label for every row."""
    if y is None:
        raise ValueError("Learning relevance requires y to be passed, but the target y is None.")
    labels = column_or_1d(np.asarray(y), warn=True)
    if len(labels) != n_rows:
        raise ValueError(f"X has {n_rows} rows but y has {len(labels)} labels.")
    # As objects, since numpy has turned a NaN in a list of text into the label "nan".
    missing = ~np.isfinite(labels) if labels.dtype.kind == "f" else pd.isna(np.array(y, object))
    missing = missing.ravel() | np.ravel(np.ma.getmask(y))
    if missing.any():
        raise ValueError(
            f"y has a missing label (NaN, None, infinity or masked), first at row "
            f"{missing.argmax()}. Drop the rows without a label."
        )
    return labels


def encode(labels: np.ndarray) -> tuple[np.ndarray, Indices]:
    """The sorted classes, and each label's place among them."""
    try:
        return np.unique(labels, return_inverse=True)
    except TypeError as error:
        raise ValueError("y mixes text and numbers. Make every label one or the other.") from error


def why_not_classes(classes: np.ndarray, n_rows: int) -> str | None:
    """Why these distinct values of y look like measurements or names, if they do."""
    if any(isinstance(label, float | np.floating) and label % 1 for label in classes):
        return "Unknown label type: y is continuous"
    if len(classes) == n_rows > 1 or len(classes) > np.clip(n_rows / 2, 20, MOST_CLASSES):
        return f"y has {len(classes)} distinct labels in {n_rows} rows ({MOST_CLASSES} at most)"
    return None


def check_classes(y: ArrayLike | None, n_rows: int) -> tuple[np.ndarray, Indices]:
    """The classes in y and each row's class, if relevance can be learned from them."""
    classes, codes = encode(check_labels(y, n_rows))
    if reason := why_not_classes(classes, n_rows):
        raise ValueError(
            f"{reason}, but relevance is learned from classes that many rows share. "
            "Group the values into a few classes first, for example with pandas.qcut(y, 4)."
        )
    if len(classes) < 2:
        raise ValueError("y has only one class. Give rows of at least two classes.")
    return classes, codes


def standard_units(X: Array) -> tuple[Array, Array]:
    """Each column's mean and standard deviation. A constant column has a unit of 1."""
    shifted = X - X[0]  # exact for a large offset, and exactly zero for a constant
    peak = np.abs(shifted).max(axis=0)
    varies = peak > 4 * np.spacing(np.abs(X[0]))
    shifted /= np.where(varies, peak, 1)  # so that squares neither overflow nor vanish
    mean = X[0] + shifted.mean(axis=0) * np.where(varies, peak, 0)
    return mean, np.where(varies, shifted.std(axis=0) * peak, 1.0)


def usual_units(X: Array) -> tuple[Array, Array]:
    """`standard_units`, in which a gap counts as the column's mean, and so does a far cell.

    A cell is far if it lies beyond the middle nine tenths of its column's distinct values by ten
    times their range. It would make the unit wider than the range of all the other cells.
    """
    ordered = np.sort(X, axis=0)
    distinct = pd.DataFrame(ordered).mask(np.diff(ordered, axis=0, prepend=np.nan) == 0)
    low, high = distinct.quantile([0.05, 0.95]).to_numpy()
    reach = 10 * (high - low)
    usual = pd.DataFrame(X).mask((low - reach > X) | (high + reach < X))
    return standard_units(np.where(usual.isna(), usual.mean().fillna(0), usual))
