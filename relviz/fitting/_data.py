"""Checks of rows and labels, with errors that name the cause."""

from typing import Any

import numpy as np
from sklearn.utils.validation import column_or_1d, validate_data

from relviz.equations import Array, Indices

MOST_CLASSES = 500


def check_rows(estimator: Any, X: Any, reset: bool = False) -> Array:
    """X as a finite matrix of floats with the columns that the estimator was fitted on."""
    if not reset and _is_plain(X, estimator):  # a replay asks hundreds of times
        return check_finite(X)
    try:
        rows = validate_data(estimator, X, reset=reset, dtype=np.float64, ensure_all_finite=False)
    except (TypeError, ValueError) as error:
        if text := text_columns(X):
            raise ValueError(f"X has columns that are not numbers: {text}. {error}") from error
        raise
    return check_finite(rows, getattr(X, "columns", None))


def _is_plain(X: Any, estimator: Any) -> bool:
    """Whether scikit-learn's validation would return X as it is, without a word."""
    floats = type(X) is np.ndarray and X.dtype == np.float64 and X.size > 0
    named = hasattr(estimator, "feature_names_in_")
    return floats and not named and X.shape[1:] == (estimator.n_features_in_,)


def text_columns(X: Any) -> list[Any]:
    """The names of a DataFrame's columns that are not of a numeric type."""
    kinds = X.dtypes.items() if hasattr(X, "columns") and hasattr(X.dtypes, "items") else ()
    return [name for name, dtype in kinds if dtype.kind not in "biuf"]


def check_finite(X: Array, names: Any = None, table: str = "X") -> Array:
    """X, unless it holds NaN or infinity."""
    bad = ~np.isfinite(X)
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


def check_labels(y: Any, n_rows: int) -> np.ndarray:
    """y as a vector with a label for every row."""
    if y is None:
        raise ValueError("Learning relevance requires y to be passed, but the target y is None.")
    # numpy would turn a NaN in a list of text into the label "nan".
    given = np.asarray(y, dtype=object).ravel() if isinstance(y, list | tuple) else None
    labels = column_or_1d(np.asarray(y), warn=True)
    if len(labels) != n_rows:
        raise ValueError(f"X has {n_rows} rows but y has {len(labels)} labels.")
    values = labels if given is None else given
    if values.dtype.kind in "fO":
        missing = ~np.isfinite(values) if values.dtype.kind == "f" else list(map(_missing, values))
        if np.any(missing):
            raise ValueError(
                f"y has a missing label (NaN, None or infinity), first at row "
                f"{np.argmax(missing)}. Drop the rows without a label."
            )
    return labels


def _missing(label: Any) -> bool:
    same = label == label  # False for NaN, and neither True nor False for pandas' NA
    return label is None or not (isinstance(same, bool | np.bool_) and same)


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
    if len(classes) == n_rows > 1 or len(classes) > max(20, n_rows / 2):
        return f"y has {len(classes)} distinct labels in {n_rows} rows"
    if len(classes) > MOST_CLASSES:
        return f"y has {len(classes)} distinct labels and the limit is {MOST_CLASSES}"
    return None


def check_classes(y: Any, n_rows: int) -> tuple[np.ndarray, Indices]:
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
