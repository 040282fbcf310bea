"""From a table and the name of its target to the rows and columns that are analysed."""

import warnings
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from relviz.tables._dependence import Groups, declared_groups, find_groups, row_numbers
from relviz.tables._encoding import MOST_LEVELS
from relviz.tables._options import Options
from relviz.tables._targets import LEAST_ROWS, as_bins, as_classes, as_quantities, holds_classes
from relviz.tables._variables import Decision, as_days, as_text, choose_variables
from relviz.tables.reading import Names, Table, counted, find_columns, listing

USUAL_ROWS = 2000, 20_000  # the least and the most that are sampled by default
USUAL_CELLS, MOST_CELLS = 1_000_000, 20_000_000  # rows times columns, categories and classes


@dataclass(frozen=True)
class Problem:
    table: Table
    options: Options
    names: list[str]  # of the variables
    levels: dict[str, pd.Index]  # the categories of each variable that has them
    targets: pd.DataFrame  # in every row
    classes: pd.Categorical  # in every row: the target's, or its bins. Several targets have one
    is_quantity: bool
    rows: np.ndarray  # the positions of those that are analysed, in the table's order
    groups: Groups | None  # of `rows`
    decisions: list[Decision]

    def as_values(self, table: pd.DataFrame) -> np.ndarray:
        """(rows, variables). A category is its position in `levels`, or −1 if it is not there."""
        values = np.empty((len(table), len(self.names)))
        for j, (name, column) in enumerate(table[self.names].items()):
            if name in self.levels:
                values[:, j] = self.levels[name].get_indexer(as_text(column))
            else:
                values[:, j] = column if column.dtype == float else as_days(column)
        return values

    @cached_property
    def values(self) -> np.ndarray:
        """Those of every row of the table."""
        return self.as_values(self.table.typed)

    @cached_property
    def X(self) -> np.ndarray:
        """Those of the analysed rows."""
        return self.values[self.rows]

    @cached_property
    def labels(self) -> np.ndarray:
        """The class or bin of each analysed row."""
        return self.classes.codes[self.rows].astype(int)

    @cached_property
    def truth(self) -> np.ndarray:
        """The analysed rows' quantities, or their classes as one-hot rows."""
        if self.is_quantity:
            return self.targets.to_numpy()[self.rows]
        return np.eye(self.labels.max() + 1)[self.labels]


def prepare(table: Table, target: Names, options: Options) -> Problem:
    """Apply the options, and record all that is done."""
    typed, columns = table.typed, list(table.typed)
    chosen, drop, keep, numeric, categorical = (
        find_columns(wanted, columns)
        for wanted in (target, options.drop, options.keep, options.numeric, options.categorical)
    )
    if not chosen:
        raise ValueError(f"Name a target. The columns are {listing(columns, 10)}.")
    if both := set(numeric) & set(categorical):
        raise ValueError(f"{listing(both)} cannot be both numeric and categorical.")
    categorical += [name for name in table.frame.select_dtypes("category") if name not in numeric]
    declared = declared_groups(options.groups, table)
    unwanted = {*drop, *(declared or ())}
    chosen = [name for name in chosen if name not in unwanted] or chosen
    first, several = chosen[0], len(chosen) > 1

    decisions = [
        Decision(name, "set aside, as asked", "drop") for name in drop if name not in chosen
    ]
    unused = {*chosen, *drop} | (set(declared or ()) - set(keep))
    others = typed.drop(columns=list(unused), errors="ignore")
    names, levels = choose_variables(others, keep, categorical, decisions)
    if not (several or names):
        raise ValueError("No column is left to predict from. The option keep uses dates and text.")

    targets = typed[chosen].where(_usable(typed[names], typed[chosen], options, decisions), axis=0)
    is_quantity = several or options.bins is not None or first in numeric
    is_quantity |= first not in categorical and not holds_classes(targets[first])
    if is_quantity:
        targets = as_quantities(targets, decisions)
        for name in ("tune", "min_class_size", "bins") if several else ("tune", "min_class_size"):
            if getattr(options, name) != getattr(Options, name):
                what = "several targets" if several else "a quantity"
                warnings.warn(f"{name} has no effect with {what}.", stacklevel=2)
    if several:
        classes = pd.Categorical(targets.notna().any(axis=1)).set_categories([True])
    else:
        classes = (as_bins if is_quantity else as_classes)(targets[first], options, decisions)

    width = len(chosen) + len(classes.categories) + len(names)
    width += sum(min(len(categories), MOST_LEVELS) for categories in levels.values())
    rows = _sample(classes, width, options)
    if len(rows) < classes.notna().sum():
        decisions.append(Decision("rows", f"learned from {len(rows):,} at random", "max_rows"))
    groups = find_groups(table, rows, targets, is_quantity, declared)
    problem = Problem(
        table, options, names, levels, targets, classes, is_quantity, rows, groups, decisions
    )

    _set_aside_row_numbers(problem, asked_for=keep + numeric + categorical)
    # A note may quote cells, so those on columns that are not used are left out.
    used = {None, *chosen, *names}
    decisions += [
        Decision(n.column or "file", n.text, n.option) for n in table.notes if n.column in used
    ]
    return problem


def _set_aside_row_numbers(problem: Problem, asked_for: list[str]) -> None:
    """They leave `names`, before any value is read. If they are all there is, the verdict warns."""
    names = problem.names
    counters = row_numbers(
        problem.table.typed[names].iloc[problem.rows], problem.truth, problem.is_quantity
    )
    if counters != names:
        for name in counters:
            if name not in asked_for:
                names.remove(name)
                note = "set aside: it counts up through rows that are sorted by the target"
                problem.decisions.append(Decision(name, note, "keep"))


def _usable(
    variables: pd.DataFrame, targets: pd.DataFrame, options: Options, decisions: list[Decision]
) -> pd.Series:
    """A mask of the rows that have a target, and no gaps if those are dropped."""
    usable, gaps = targets.notna().any(axis=1), variables.isna()
    if options.missing == "drop":
        usable &= ~gaps.any(axis=1)
    else:
        decisions += [
            Decision(name, f"{counted(count, 'missing cell')}; such rows were kept", "missing")
            for name, count in gaps.sum().items()
            if count
        ]
    if usable.sum() < LEAST_ROWS:
        raise ValueError(
            f"The table has {counted(usable.sum(), 'usable row')}. It needs {LEAST_ROWS} or more."
        )
    if lost := sum(~usable):
        decisions.append(Decision("rows", f"set aside {lost:,} with missing cells", "missing"))
    return usable


def _sample(classes: pd.Categorical, width: int, options: Options) -> np.ndarray:
    """All the rows that have a class, or a random part that keeps some of every class."""
    rows, limit = np.flatnonzero(classes.notna()), MOST_CELLS // width
    usual = min(np.clip(USUAL_CELLS // width, *USUAL_ROWS), limit)
    most = min(len(rows), options.max_rows or usual)
    if most > limit:
        raise ValueError(
            f"With {width:,} columns and categories, max_rows may be at most {limit:,}. "
            "Lower it, or drop columns."
        )
    lots = pd.Series(np.random.default_rng(options.random_state).random(len(rows)))
    by_class = lots.groupby(classes.codes[rows])
    return rows[(by_class.rank(pct=True) <= most / len(rows)) | (by_class.rank() <= LEAST_ROWS)]
