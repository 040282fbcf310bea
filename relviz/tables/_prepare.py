"""From a typed table and the name of a target to a problem that can be fitted."""

import warnings
from dataclasses import dataclass

import numpy as np
import pandas as pd

from relviz.tables import _columns as columns
from relviz.tables._dependence import find_subjects
from relviz.tables._options import Options
from relviz.tables._targets import as_classes, as_outputs, is_measured
from relviz.tables._variables import Variables, choose_variables
from relviz.tables.reading import Decision, Names, Table, counted, find_columns, listing

MIN_ROWS = 10


@dataclass(frozen=True)
class Problem:
    """Inputs and targets for every row of a table, and which of the rows can be learned from."""

    table: Table
    values: pd.DataFrame  # a column for each variable: floats or categories
    variables: Variables
    targets: pd.DataFrame  # as numbers or text
    classes: pd.Categorical | None  # None for several targets
    measured: bool  # whether the targets are quantities
    subjects: pd.Series | None  # who each row is about, if several rows share one
    usable: np.ndarray  # positions of rows
    decisions: list[Decision]


def prepare(table: Table, target: Names, options: Options) -> Problem:
    """Decide what each column is, and record every decision."""
    typed, names, decisions = table.typed, list(table.typed.columns), list(table.notes)
    if len(typed) < MIN_ROWS:
        raise ValueError(
            f"The table has {counted(len(typed), 'row')}. It needs {MIN_ROWS} or more."
        )
    targets, drop, keep, numeric, categorical = (
        find_columns(wanted, names)
        for wanted in (target, options.drop, options.keep, options.numeric, options.categorical)
    )
    if not targets:
        raise ValueError(f"Name a target. The columns are {listing(names, 10)}.")
    if both := [name for name in numeric if name in categorical]:
        raise ValueError(f"{listing(both)} cannot be both numeric and categorical.")
    _warn_of_idle(options, targets, keep, drop, categorical)
    wanted = {*keep, *numeric, *categorical}
    categorical += [n for n in names if columns.is_declared(table.frame[n]) and n not in numeric]
    decisions += [Decision(n, "a target, so it was not dropped") for n in drop if n in targets]
    drop = [name for name in drop if name not in targets]
    decisions += [Decision(name, "set aside, as asked", "drop") for name in drop]

    outputs, classes, measured = typed[targets], None, True
    if len(targets) == 1:
        as_written = targets[0] in categorical
        measured = is_measured(typed[targets[0]], options, targets[0] in numeric, as_written)
    if measured:
        outputs, _ = _tamed(outputs, keep, decisions)
    if len(targets) == 1:
        classes = as_classes(outputs[targets[0]], options, measured, as_written, decisions)
    else:
        outputs = as_outputs(outputs, decisions)
    usable = _with_target(outputs, decisions) & (classes is None or classes.codes >= 0)

    others = typed.drop(columns=targets)
    labelled = others.assign(**_index_levels(table))
    subjects = find_subjects(labelled, outputs.iloc[:, 0], options.groups, decisions)
    if subjects is not None and subjects.name in set(others) - wanted:
        drop.append(str(subjects.name))
    values = choose_variables(others.drop(columns=drop), wanted, categorical, decisions)
    if classes is not None and values.empty:
        aside = [f"{d.about!r} is {d.decision[11:]}" for d in decisions if "aside: " in d.decision]
        why = f" ({'; '.join(aside[:3])}; the option keep overrides this)" * bool(aside)
        raise ValueError(f"No column is left to predict the target from{why}.")
    values, wild = _tamed(values, keep, decisions)
    usable &= _missing_cells(values, usable, options, decisions)
    if usable.sum() < MIN_ROWS:
        raise ValueError(
            f"Missing cells and tiny classes leave {counted(usable.sum(), 'row')} of "
            f"{len(typed):,}. The analysis needs {MIN_ROWS} or more."
        )
    if classes is not None:
        classes = _still_testable(classes, usable, decisions)
        usable &= classes.codes >= 0
    variables, rows = Variables(values, wild), np.flatnonzero(usable)
    ranked = [coder.name for coder in variables.coders if getattr(coder, "ranked", False)]
    decisions += [Decision(n, "skewed or heavy-tailed: used by its ranks", "keep") for n in ranked]
    return Problem(table, values, variables, outputs, classes, measured, subjects, rows, decisions)


def _warn_of_idle(options: Options, targets: list, keep: list, drop: list, named: list) -> None:
    """Warn of each option that has no effect. `named` are the columns given as categorical."""
    idle = ["keep has no effect on a column that is dropped."] * (set() < set(keep) <= set(drop))
    if named and set(named) <= set(targets) and (targets[1:] or options.bins):
        idle.append("categorical has no effect on a target that is taken as a quantity.")
    for name in ("bins", "tune", "min_class_size") if targets[1:] else ():
        if getattr(options, name) != getattr(Options, name):
            idle.append(f"{name} has no effect with several targets.")
    for message in idle:
        warnings.warn(message, stacklevel=3)


def _index_levels(table: Table) -> dict[str, np.ndarray]:
    """The named levels of a DataFrame's index, as text. One may say whom each row is about."""
    index = table.frame.index
    names = [name for name in index.names if isinstance(name, str) and name not in table.typed]
    return {name: index.get_level_values(name).astype(str).to_numpy(object) for name in names}


def _tamed(
    table: pd.DataFrame, keep: list[str], decisions: list[Decision]
) -> tuple[pd.DataFrame, dict[str, np.ndarray]]:
    """The table with its wild cells missing, and their values in each column of numbers."""
    numbers = table.select_dtypes("float")
    wild = {n: columns.wild_values(c, decisions) for n, c in numbers.items() if n not in keep}
    masked = {n: table[n].mask(table[n].isin(values)) for n, values in wild.items() if len(values)}
    return table.assign(**masked), wild


def _with_target(targets: pd.DataFrame, decisions: list[Decision]) -> np.ndarray:
    """The rows that have at least one of the targets."""
    gaps = targets.isna().to_numpy()
    empty = gaps.all(axis=1)
    if empty.any():
        note = f"set aside {counted(empty.sum(), 'row')} with no target"
        decisions.append(Decision("rows", note))
    if cells := gaps[~empty].sum():
        note = f"{counted(cells, 'missing cell')}: estimated for learning, and never scored"
        decisions.append(Decision("targets", note))
    return ~empty


def _missing_cells(
    values: pd.DataFrame, usable: np.ndarray, options: Options, decisions: list[Decision]
) -> np.ndarray:
    """Record what happens to missing cells, and return the rows that may stay."""
    gaps = values.isna()
    if options.missing == "drop":
        whole = ~gaps.any(axis=1).to_numpy()
        if lost := (usable & ~whole).sum():
            note = f"set aside {counted(lost, 'row')} with missing cells"
            decisions.append(Decision("rows", note, "missing"))
        return whole
    for name, count in gaps[usable].sum().items():
        if count:
            numbers = columns.is_numeric(values[name])
            how = "filled with the median of each training fold" if numbers else "a category"
            decisions.append(Decision(name, f"{counted(count, 'missing cell')}: {how}", "missing"))
    return usable


def _still_testable(
    classes: pd.Categorical, usable: np.ndarray, decisions: list[Decision]
) -> pd.Categorical:
    """Without any class that has lost all but one of its rows to missing cells."""
    counts = classes[usable].value_counts()
    lost = list(counts.index[counts < 2])
    if len(counts) - len(lost) < 2:
        raise ValueError(
            "The rows with no missing cell hold one class only. Set missing to 'fill'."
        )
    if lost:
        note = f"set aside {listing(lost)}: fewer than two rows with no missing cell"
        decisions.append(Decision("classes", note, "missing"))
    return classes.remove_categories(lost)
