"""The target as classes or as a quantity."""

import numpy as np
import pandas as pd

from relviz.plot import numbers
from relviz.tables._options import Options
from relviz.tables._variables import Decision, as_text
from relviz.tables.reading import counted, distinct_names, listing

LEAST_ROWS = 10
MOST_CLASSES = 100
MOST_CODES = 30  # different numbers that can be names of classes
BINS = 4


def holds_classes(column: pd.Series) -> bool:
    """Text does. So do a few whole numbers, if they repeat as often as they are many."""
    if column.dtype != float:
        return True
    is_few = column.nunique() <= min(MOST_CODES, np.sqrt(column.count()))
    return is_few and not (column % 1).any()


def as_classes(column: pd.Series, options: Options, decisions: list[Decision]) -> pd.Categorical:
    """Each row's class. It is missing where the row has no target, or a class too small to test."""
    counts = column.value_counts().sort_index()
    large = counts.index[counts >= options.min_class_size]
    if not 2 <= len(large) <= MOST_CLASSES:
        raise ValueError(
            f"The target {column.name!r} has {counted(len(large), 'class')} of at least "
            f"{options.min_class_size} rows, and needs from two to {MOST_CLASSES}. Choose another "
            "column, or change min_class_size."
        )
    if tiny := len(counts) - len(large):
        note = f"set aside {counted(tiny, 'class')} of under {options.min_class_size} rows"
        decisions.append(Decision(column.name, note, "min_class_size"))
    if column.dtype == float:
        decisions.append(
            Decision(column.name, f"numbers, taken as {len(large)} classes", "numeric")
        )
    return pd.Categorical.from_codes(large.get_indexer(column), as_text(large.to_series()))


def as_bins(column: pd.Series, options: Options, decisions: list[Decision]) -> pd.Categorical:
    """A quantity cut at quantiles, for colouring. Equal values share a bin."""
    below = (column.rank(method="min") - 1) / column.count()
    bins = np.floor(below * min(options.bins or BINS, column.count() // 2, MOST_CLASSES))
    if bins.nunique() == 1:  # nearly all values are the least
        bins = np.sign(below)
    spans = column.groupby(bins).agg(["min", "max"])
    ends = zip(*map(numbers, spans.to_numpy().T), strict=True)
    names = [low if low == high else f"{low} to {high}" for low, high in ends]
    note = f"a quantity, coloured in {len(names)} bins"
    decisions.append(Decision(column.name, note, "bins, categorical"))
    return pd.Categorical.from_codes(spans.index.get_indexer(bins), distinct_names(names))


def as_quantities(targets: pd.DataFrame, decisions: list[Decision]) -> pd.DataFrame:
    """Numeric targets, without those that never vary or are nearly empty."""
    if words := list(targets.select_dtypes(exclude="float")):
        raise ValueError(
            f"Several targets, or one that is cut into bins, must be numbers, unlike "
            f"{listing(words)}. Drop those, or for classes give one target and no bins."
        )
    constant = list(targets.columns[(targets.nunique() < 2) | (targets.count() < LEAST_ROWS)])
    if targets.shape[1] - len(constant) < min(2, targets.shape[1]):
        raise ValueError(
            f"A target must vary over {LEAST_ROWS} rows or more, unlike {listing(constant)}."
        )
    decisions += [Decision(name, "target set aside: constant or nearly empty") for name in constant]
    return targets.drop(columns=constant)
