"""Step 2: rows that are not independent, in groups or in a series.

Only dependence in the target can spoil a permutation test, so that is what is looked for.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from relviz.evaluation import FOLDS, LEVEL
from relviz.tables._targets import LEAST_ROWS
from relviz.tables.reading import Names, Table, distinct_names, find_columns

FOLLOWS = 0.2  # the least correlation between neighbouring rows' residuals in a series
STANDARD_ERRORS = 2.5  # by which it must also exceed zero
CURVE_STEPS = 30  # a sweep is judged in few, long steps, over which its curve outgrows its noise


class Groups(NamedTuple):
    """Rows that are held out and shuffled together."""

    name: str  # of the column
    members: np.ndarray  # each analysed row's group, numbered in order of appearance
    fixes_target: bool


def declared_groups(groups: Names, table: Table) -> list[str] | None:
    """The columns or levels of the index that the option names. "none" names none."""
    if groups is None:
        return None
    return [] if groups == "none" else find_columns(groups, list(_with_index(table)))


def find_groups(
    table: Table,
    rows: np.ndarray,
    targets: pd.DataFrame,
    is_quantity: bool,
    declared: list[str] | None,
) -> Groups | None:
    """The declared groups, or else the fewest within which the target is fixed beyond chance.

    A column that merely renames the classes does not count, as it leaves no group to learn from.
    """
    columns, outcomes = _with_index(table).iloc[rows], _codes(targets.iloc[rows])

    def fixes_target(members: np.ndarray) -> bool:
        _, first_rows = np.unique(members, return_index=True)
        return np.array_equal(outcomes, outcomes[first_rows][members])

    if declared is not None:
        if not declared:
            return None
        members = _codes(columns[declared])
        return Groups(" and ".join(declared), members, fixes_target(members))

    found = []
    match_by_chance = np.square(np.bincount(outcomes) / len(rows)).sum()
    for name, column in columns.drop(columns=targets.columns).items():
        codes = pd.factorize(column)[0]
        # Each gap is a group of its own: ~k is negative, and differs from row to row.
        members = pd.factorize(np.where(column.isna(), ~np.arange(len(rows)), codes))[0]
        repeats = len(rows) - members.max() - 1
        is_beyond_chance = match_by_chance**repeats * columns.shape[1] < LEVEL
        renames = not is_quantity and np.array_equal(members, outcomes)
        if is_beyond_chance and fixes_target(members) and not renames:
            found.append(Groups(name, members, True))
    return min(found, key=lambda groups: groups.members.max(), default=None)


def is_sorted(truth: np.ndarray, is_quantity: bool, groups: Groups | None) -> bool:
    """Whether the rows, or the groups that fix the target, are in the target's order."""
    if groups and groups.fixes_target:
        truth = truth[np.unique(groups.members, return_index=True)[1]]
    keys = truth.T if is_quantity else [pd.factorize(truth.argmax(axis=1))[0]]
    columns = (pd.Series(key).dropna() for key in keys)
    return any(c.is_monotonic_increasing or c.is_monotonic_decreasing for c in columns)


def follows_on(values: np.ndarray, is_quantity: bool, groups: Groups | None) -> bool:
    """Whether targets, or residuals, are like those of the row before.

    A group that fixes the target counts as one row. In any other, its own level is taken out.
    """
    errors = pd.DataFrame(values)
    if groups:
        by_group = errors.groupby(groups.members)
        errors = by_group.mean() if groups.fixes_target else errors - by_group.transform("mean")
    if is_quantity:  # one wild row would hide the rest
        errors = errors.rank(pct=True)
    centred = (errors - errors.mean()).fillna(0).to_numpy()
    least = max(FOLLOWS, STANDARD_ERRORS / np.sqrt(len(centred)))
    return bool(np.vdot(centred[1:], centred[:-1]) > least * np.vdot(centred, centred))


def is_sweep(X: np.ndarray, quantities: np.ndarray) -> bool:
    """Whether just one variable drifts from row to row, and the target is a smooth curve of it.

    Residuals then follow on because the model misses a bend, and no second series is there to
    agree with the target by chance. A curve's steps are like their neighbours, unlike a walk's.
    """
    drifting = [column for column in X.T if follows_on(column, True, None)]
    if len(drifting) != 1:
        return False
    curve = pd.DataFrame(quantities).groupby(drifting[0]).mean()
    stride = max(1, len(curve) // CURVE_STEPS)
    return follows_on(curve.iloc[::stride].diff().to_numpy(), False, None)


def row_numbers(columns: pd.DataFrame, truth: np.ndarray, is_quantity: bool) -> list[str]:
    """The columns that count the rows or subjects of a table that is sorted by its target.

    The sorting alone makes them foretell the target. Counting starts at 0 or 1, or at 101 or the
    like, and mostly goes up by one. Sorted values rise by jerks, so a quantity that rises evenly
    was not sorted but swept, and its column is a measurement.
    """
    if not is_sorted(truth, is_quantity, None):
        return []
    steps = pd.DataFrame(truth).diff()
    if is_quantity and (2 * steps.diff().abs().median() < steps.abs().median()).any():
        return []

    def counts(column: pd.Series) -> bool:
        values = column.unique()
        is_long = column.is_monotonic_increasing and len(values) >= LEAST_ROWS
        return bool(is_long and values[0] % 100 in (0, 1) and np.median(np.diff(values)) == 1)

    return [name for name, column in columns.select_dtypes("float").items() if counts(column)]


def short_runs(n_rows: int, groups: Groups | None) -> np.ndarray:
    """Runs of consecutive rows, or of groups that fix the target, dealt to the folds in turn."""
    if groups and not groups.fixes_target:
        return groups.members
    units = groups.members if groups else np.arange(n_rows)
    return units // int(np.cbrt(units.max() + 1)) % FOLDS


def _with_index(table: Table) -> pd.DataFrame:
    """The table's columns, and the levels of its index."""
    levels = table.frame.index.to_frame(index=False)
    names = [str(name or "the index") for name in table.frame.index.names]
    both = pd.concat([table.typed, levels], axis=1)
    return both.set_axis(distinct_names([*table.typed, *names]), axis=1)


def _codes(columns: pd.DataFrame) -> np.ndarray:
    """A number for each different row, in order of appearance."""
    return pd.factorize(pd.util.hash_pandas_object(columns, index=False))[0]
