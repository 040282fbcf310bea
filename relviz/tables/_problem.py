"""From a table and the name of its target to the rows and columns that are analysed."""

import warnings
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from relviz.tables._dependence import Groups, declared_groups, find_groups, row_numbers
from relviz.tables._encoding import MOST_LEVELS
from relviz.tables._options import Options
from relviz.tables._targets import LEAST_ROWS, as_bins, as_classes, as_quantities, holds_classes
from relviz.tables._variables import Decision, Variables, choose_variables, note_gaps
from relviz.tables.reading import Names, Table, counted, find_columns, listing

USUAL_ROWS = 2000, 20_000  # the least and the most that are sampled by default
USUAL_CELLS, MOST_CELLS = 1_000_000, 20_000_000  # rows times columns, categories and classes


@dataclass(frozen=True)
class Problem:
    table: Table
    variables: Variables
    values: np.ndarray  # of the variables, in every row of the table
    targets: pd.DataFrame  # in every row
    classes: pd.Categorical | None  # of one target in every row: its own, or a quantity's bins
    is_quantity: bool
    usable: np.ndarray  # the positions of the rows that can be learned from
    rows: np.ndarray  # and of those that are: all of them or a sample, in the table's order
    groups: Groups | None  # of `rows`
    decisions: list[Decision]

    @cached_property
    def labels(self) -> np.ndarray:
        """The class or bin of each analysed row. With several targets, zeros."""
        if self.classes is None:
            return np.zeros(len(self.rows), int)
        return self.classes.codes[self.rows].astype(int)

    @cached_property
    def truth(self) -> np.ndarray:
        """The analysed rows' quantities, or their classes as one-hot rows."""
        if self.is_quantity:
            return self.targets.to_numpy()[self.rows]
        return np.eye(self.labels.max() + 1)[self.labels]


def prepare(table: Table, target: Names, options: Options) -> Problem:
    """Apply the options, and record all that is done."""
    typed, names = table.typed, list(table.typed)
    chosen, drop, keep, numeric, categorical = (
        find_columns(wanted, names)
        for wanted in (target, options.drop, options.keep, options.numeric, options.categorical)
    )
    if not chosen:
        raise ValueError(f"Name a target. The columns are {listing(names, 10)}.")
    if both := set(numeric) & set(categorical):
        raise ValueError(f"{listing(both)} cannot be both numeric and categorical.")
    categorical += [name for name in table.frame.select_dtypes("category") if name not in numeric]
    declared = declared_groups(options.groups, table)

    decisions = [
        Decision(name, "set aside, as asked", "drop") for name in drop if name not in chosen
    ]
    unused = {*chosen, *drop} | (set(declared or ()) - set(keep))
    others = typed[[name for name in names if name not in unused]]
    variables = choose_variables(others, keep, categorical, decisions)
    if len(chosen) == 1 and not variables.names:
        raise ValueError("No column is left to predict from. The option keep uses dates and text.")
    # A note may quote cells, so those on columns that are not used are left out.
    used = {None, *chosen, *variables.names}
    decisions += [
        Decision(n.column or "file", n.text, n.option) for n in table.notes if n.column in used
    ]

    usable = typed[chosen].notna().any(axis=1)
    if options.missing == "drop":
        usable &= typed[variables.names].notna().all(axis=1)
    else:
        decisions += note_gaps(typed[variables.names])
    if usable.sum() < LEAST_ROWS:
        raise ValueError(
            f"The table has {counted(usable.sum(), 'usable row')}. It needs {LEAST_ROWS} or more."
        )
    if lost := (~usable).sum():
        decisions.append(Decision("rows", f"set aside {lost:,} with missing cells", "missing"))
    targets, first = typed[chosen].where(usable, axis=0), chosen[0]

    is_quantity = len(chosen) > 1 or options.bins is not None or first in numeric
    is_quantity |= first not in categorical and not holds_classes(targets[first])
    if is_quantity:
        targets = as_quantities(targets, decisions)
        _warn_of_idle(options, several=len(chosen) > 1)
    if len(chosen) > 1:
        classes, usable = None, targets.notna().any(axis=1)
    else:
        classes = (as_bins if is_quantity else as_classes)(targets[first], options, decisions)
        usable = classes.notna()

    usable = np.flatnonzero(usable)
    strata = np.zeros(len(typed), int) if classes is None else classes.codes.astype(int)
    width = len(chosen) + strata.max() + len(variables.names)
    width += sum(min(len(levels), MOST_LEVELS) for levels in variables.levels.values())
    rows = _sample(usable, strata[usable], width, options)
    if len(rows) < len(usable):
        decisions.append(Decision("rows", f"learned from {len(rows):,} at random", "max_rows"))
    groups = find_groups(table, rows, targets, is_quantity, declared)
    values = variables.values(typed)
    problem = Problem(
        table, variables, values, targets, classes, is_quantity, usable, rows, groups, decisions
    )
    return _without_row_numbers(problem, asked_for={*keep, *numeric, *categorical})


def _without_row_numbers(problem: Problem, asked_for: set[str]) -> Problem:
    """A table's only variable stays, and the verdict then names it."""
    names, typed = problem.variables.names, problem.table.typed
    counters = row_numbers(typed[names].iloc[problem.rows], problem.truth, problem.is_quantity)
    kept = [name for name in names if name in asked_for or name not in counters]
    if not kept or kept == names:
        return problem
    note = "set aside: it counts up through rows that are sorted by the target"
    decisions = [d for d in problem.decisions if d.about in kept or d.about not in names]
    decisions += [Decision(name, note, "keep") for name in names if name not in kept]
    variables = replace(problem.variables, names=kept)
    return replace(
        problem, variables=variables, values=variables.values(typed), decisions=decisions
    )


def _warn_of_idle(options: Options, several: bool) -> None:
    what = "several targets" if several else "a quantity"
    for name in ("tune", "min_class_size", "bins") if several else ("tune", "min_class_size"):
        if getattr(options, name) != getattr(Options, name):
            warnings.warn(f"{name} has no effect with {what}.", stacklevel=2)


def _sample(rows: np.ndarray, strata: np.ndarray, width: int, options: Options) -> np.ndarray:
    """All the rows, or a random part that keeps some of every class."""
    most = min(len(rows), options.max_rows or np.clip(USUAL_CELLS // width, *USUAL_ROWS))
    if options.max_rows is None:
        most = min(most, MOST_CELLS // width)
    if most * width > MOST_CELLS:
        raise ValueError(
            f"With {width:,} columns and categories, max_rows may be at most "
            f"{MOST_CELLS // width:,}. Lower it, or drop columns."
        )
    lots = pd.Series(np.random.default_rng(options.random_state).random(len(rows))).groupby(strata)
    return rows[(lots.rank(pct=True) <= most / len(rows)) | (lots.rank() <= LEAST_ROWS)]
