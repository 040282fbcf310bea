"""The target as classes, or several targets as outputs."""

from collections import Counter

import numpy as np
import pandas as pd

from relviz.tables import _columns as columns
from relviz.tables._options import Options
from relviz.tables.reading import Decision, Table, counted, listing, plain

MAX_CLASSES = 100
BINS, BIN_ROWS = 4, 7  # the most bins of a quantity, and the fewest rows that earn one
TARGET_NAMES = ("target", "class", "label", "species", "outcome", "diagnosis", "quality", "y*")


def target_options(table: Table) -> list[str]:
    """The columns, after a pattern for each prefix that some, but not all, of them share."""
    names = list(table.typed.columns)
    numbers = table.typed.select_dtypes("float").columns
    prefixes = Counter(name.partition("_")[0] for name in numbers if "_" in name)
    return [f"{p}_*" for p, count in prefixes.items() if 1 < count < len(names)] + names


def likely_target(table: Table) -> str:
    """A column named like a target, else a column of few words at either end, else the last."""
    names, options = list(table.typed.columns), target_options(table)
    if not names:
        raise ValueError("The table has no columns.")
    named = [name for key in TARGET_NAMES for name in options if plain(name) == key]
    ends = [table.typed[names[k]] for k in (-1, 0)]
    words = [str(end.name) for end in ends if end.dtype == object and 1 < end.nunique() <= 30]
    return [*named, *words, names[-1]][0]


def is_measured(column: pd.Series, options: Options, numeric: bool, categorical: bool) -> bool:
    """Whether a target is a quantity, to be cut into bins, and does not name classes."""
    if not columns.is_numeric(column):
        return False
    return bool(options.bins or numeric or not (categorical or _holds_codes(column.dropna())))


def as_classes(
    column: pd.Series, options: Options, binned: bool, categorical: bool, decisions: list[Decision]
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
    elif binned:
        labels = _binned(column, options.bins or min(max(2, column.count() // BIN_ROWS), BINS))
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
    codes = pd.qcut(column, min(bins, column.count()), labels=False, duplicates="drop")
    if column.quantile(1 / bins) == column.min():  # the first bin is all ties, and qcut drops it
        codes = codes.fillna(0).mask(column == column.min(), -1).where(column.notna())
    if codes.nunique() < 2:
        codes = (column == column.max()).astype(float).where(column.notna())
    codes = pd.factorize(codes, sort=True)[0]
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
    """Several numeric targets, without those that never vary or have hardly a cell."""
    if words := [name for name, column in table.items() if not columns.is_numeric(column)]:
        raise ValueError(
            f"Several targets must all be numbers, unlike {listing(words)}. "
            "For classes, give one target."
        )
    constant = table.columns[(table.nunique() < 2) | (table.count() < min(10, len(table) / 4))]
    decisions += [Decision(name, "target set aside: constant or nearly empty") for name in constant]
    if table.shape[1] - len(constant) < 2:
        raise ValueError(
            f"Landmarks need two targets that vary, and {listing(list(constant))} do not."
        )
    return table.drop(columns=constant)
