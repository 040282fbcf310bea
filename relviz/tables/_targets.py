"""The target as classes, or several targets as outputs."""

import numpy as np
import pandas as pd

from . import _columns as columns
from ._names import counted, listing
from ._options import Decision, Options

MAX_CLASSES = 100
BINS = 4


def as_classes(
    column: pd.Series, options: Options, numeric: bool, categorical: bool, decisions: list[Decision]
) -> pd.Categorical:
    """Each row's class. It is missing where the row has no target, or a class too small to test."""
    name = str(column.name)
    if options.bins and not columns.is_numeric(column):
        raise ValueError(f"The target {name!r} holds no numbers, so it cannot be cut into bins.")
    if column.nunique() < 2:
        raise ValueError(f"The target {name!r} has fewer than two values. Choose another column.")
    if not columns.is_numeric(column):
        as_written = categorical or column.dtype != object
        labels = columns.as_labels(
            column if as_written else columns.one_spelling(column, decisions)
        )
    elif options.bins or numeric or not (categorical or _holds_codes(column.dropna())):
        labels = _binned(column, options.bins or (BINS if column.count() >= 40 else 2))
        note = f"{counted(column.nunique(), 'different number')}, cut at quantiles into "
        decisions.append(Decision(name, note + _census(labels), "bins, categorical"))
    else:
        labels = columns.as_labels(column)
        decisions.append(Decision(name, f"numbers, taken as {_census(labels)}", "bins"))
    counts = labels.value_counts()
    tiny = counts[counts < options.min_class_size]
    if len(counts) - len(tiny) < 2:
        raise ValueError(
            f"The target {name!r} has {counted(len(counts), 'value')} in "
            f"{counted(counts.sum(), 'row')}, and it needs two classes of at least "
            f"{options.min_class_size} rows. Choose another column, or lower min_class_size."
        )
    if len(counts) - len(tiny) > MAX_CLASSES:
        raise ValueError(
            f"The target {name!r} has {len(counts):,} classes and the limit is {MAX_CLASSES}. "
            "Join some, or raise min_class_size."
        )
    if len(tiny):
        note = (
            f"set aside {counted(len(tiny), 'tiny class')} with {counted(tiny.sum(), 'row')} "
            f"in all: {listing(tiny.index)}"
        )
        decisions.append(Decision(name, note, "min_class_size"))
    return labels.remove_categories(list(tiny.index))


def _holds_codes(cells: pd.Series) -> bool:
    """Whether numbers are few and repeated enough to be names of classes."""
    distinct = cells.nunique()
    whole = (cells == cells.round()).all()
    return distinct <= min(10, len(cells) / 3) or (whole and distinct <= min(30, len(cells) / 20))


def _binned(column: pd.Series, bins: int) -> pd.Categorical:
    cells = column.dropna().to_numpy()
    tops = np.quantile(cells, np.arange(1, min(bins, len(cells))) / bins, method="lower")
    tops = np.unique(np.minimum(tops, cells[cells < cells.max()].max()))  # ties join bins
    codes = np.where(column.isna(), -1, np.searchsorted(tops, column))
    spans = column.groupby(codes).agg(["min", "max"]).drop(index=-1, errors="ignore").to_numpy()
    ends = np.unique(spans)
    digits = next(d for d in range(4, 18) if len({f"{v:.{d}g}" for v in ends}) == len(ends))

    def written(value: float) -> str:
        return np.format_float_positional(value, digits, fractional=False, trim="-")

    names = [" to ".join(map(written, np.unique(span))) for span in spans]
    return pd.Categorical.from_codes(codes, names)


def _census(labels: pd.Categorical) -> str:
    sizes = listing(labels.value_counts().tolist(), 8)
    return f"{counted(len(labels.categories), 'class')} of {sizes} rows"


def as_outputs(table: pd.DataFrame, decisions: list[Decision]) -> pd.DataFrame:
    """Several numeric targets, without those that never vary."""
    if words := [name for name, column in table.items() if not columns.is_numeric(column)]:
        raise ValueError(
            f"Several targets must all be numbers, unlike {listing(words)}. "
            "For classes, give one target."
        )
    constant = [name for name, column in table.items() if column.nunique() < 2]
    decisions += [Decision(name, "target set aside: constant or empty") for name in constant]
    if table.shape[1] - len(constant) < 2:
        raise ValueError(f"Landmarks need two targets that vary, and {listing(constant)} do not.")
    return table.drop(columns=constant)
