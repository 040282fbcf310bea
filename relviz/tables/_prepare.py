"""From a DataFrame and the name of a target to a problem that can be fitted."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from . import _columns as columns
from ._limits import check_size
from ._names import Names, counted, distinct_names, find_columns, listing
from ._options import Decision, Options
from ._targets import as_classes, as_outputs
from ._variables import Variables, choose_variables, encode

MIN_ROWS = 10


@dataclass(frozen=True)
class Problem:
    """Inputs and targets for every row of a table, and which of the rows can be learned from."""

    table: pd.DataFrame  # as it was given, but with a distinct name in text for each column
    variables: Variables
    targets: pd.DataFrame  # as numbers or text
    classes: pd.Categorical | None  # None for several targets
    usable: np.ndarray  # positions of rows
    decisions: list[Decision]


def prepare(table: pd.DataFrame, target: Names, options: Options) -> Problem:
    """Decide what each column is, and record every decision."""
    check_size(*table.shape)
    if len(table) < MIN_ROWS:
        raise ValueError(
            f"The table has {counted(len(table), 'row')}. It needs {MIN_ROWS} or more."
        )
    table = table.set_axis(distinct_names(table.columns), axis=1)
    names = list(table.columns)
    targets, drop, keep, numeric, categorical = (
        find_columns(wanted, names)
        for wanted in (target, options.drop, options.keep, options.numeric, options.categorical)
    )
    if not targets:
        raise ValueError(f"Name a target. The columns are {listing(names, 10)}.")
    if both := [name for name in numeric if name in categorical]:
        raise ValueError(f"{listing(both)} cannot be both numeric and categorical.")
    categorical += [n for n in names if columns.is_declared(table[n]) and n not in numeric]
    notes = table.attrs.get("notes")
    decisions = [_from_note(str(note)) for note in notes] if isinstance(notes, list) else []
    if drop := [name for name in drop if name not in targets]:
        decisions += [Decision(name, "set aside, as asked", "drop") for name in drop]
    typed = columns.typed(table.drop(columns=drop).reset_index(drop=True), numeric, decisions)

    classes = None
    if len(targets) == 1:
        kind = targets[0] in numeric, targets[0] in categorical
        classes = as_classes(typed[targets[0]], options, *kind, decisions)
    outputs = typed[targets] if classes is not None else as_outputs(typed[targets], decisions)
    usable = outputs.notna().all(axis=1).to_numpy(copy=True)
    if not usable.all():
        decisions.append(
            Decision("rows", f"set aside {counted((~usable).sum(), 'row')} with no target")
        )
    keep += [name for name in numeric + categorical if not columns.is_declared(table[name])]
    values = choose_variables(typed.drop(columns=targets), keep, categorical, decisions)
    if classes is not None:
        usable &= classes.codes >= 0
        decisions += _copies_of_target(values[usable], classes[usable])
    usable &= _missing_cells(values, usable, options, decisions)
    if usable.sum() < MIN_ROWS:
        raise ValueError(
            f"Missing cells and tiny classes leave {counted(usable.sum(), 'row')} of "
            f"{len(table):,}. The analysis needs {MIN_ROWS} or more."
        )
    if classes is not None:
        classes = _still_testable(classes, usable, decisions)
        usable &= classes.codes >= 0
    return Problem(table, encode(values), outputs, classes, np.flatnonzero(usable), decisions)


def _from_note(note: str) -> Decision:
    decision, _, option = note.removesuffix(".").partition(" (option: ")
    return Decision("file", decision, option.removesuffix(")"))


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


def _copies_of_target(values: pd.DataFrame, classes: pd.Categorical) -> list[Decision]:
    note = "has one value for each class, so it may be the target under another name; kept"
    return [
        Decision(name, note, "drop")
        for name, column in values.items()
        if column.nunique() == len(classes.categories)
        and (column.groupby(classes.codes).nunique(dropna=False) == 1).all()
    ]
