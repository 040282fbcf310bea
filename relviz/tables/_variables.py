"""The columns that the target is predicted from, as one matrix of numbers and category codes."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from relviz.tables.reading import counted

MISSING = "(missing)"


class Decision(NamedTuple):
    """Something that was done to the table, and the option that overrides it."""

    about: str
    decision: str
    option: str = ""


@dataclass(frozen=True)
class Variables:
    names: list[str]
    levels: dict[str, pd.Index]  # the categories of each variable that has them
    dates: list[str]

    def values(self, table: pd.DataFrame) -> np.ndarray:
        """(rows, variables). A category is its position in `levels`, or −1 if it is not there."""
        values = np.empty((len(table), len(self.names)))
        for j, name in enumerate(self.names):
            if name in self.levels:
                values[:, j] = self.levels[name].get_indexer(as_text(table[name]).fillna(MISSING))
            else:
                values[:, j] = as_days(table[name]) if name in self.dates else table[name]
        return values


def choose_variables(
    table: pd.DataFrame, keep: Collection[str], categorical: list[str], decisions: list[Decision]
) -> Variables:
    """Numbers are measurements, and text is categories. Dates are used only if they are kept."""
    names, levels, dates = [], {}, []
    for name, column in table.items():
        distinct = column.nunique()
        if distinct + column.hasnans < 2:
            decisions.append(Decision(name, "set aside: constant or empty"))
            continue
        if name in categorical:
            levels[name] = _levels(column)
        elif column.dtype == float:
            pass
        elif name in keep and as_days(column).count() == column.count():
            dates.append(name)
        elif name in keep or (column.dtype.kind == "O" and 2 * distinct <= column.count()):
            levels[name] = _levels(column)
        else:
            decisions.append(
                Decision(name, "set aside: dates, or text that seldom repeats", "keep")
            )
            continue
        names.append(name)
    return Variables(names, levels, dates)


def note_gaps(table: pd.DataFrame) -> list[Decision]:
    gaps = table.isna().sum()
    return [
        Decision(name, f"{counted(count, 'missing cell')}; such rows were kept", "missing")
        for name, count in gaps[gaps > 0].items()
    ]


def as_text(column: pd.Series) -> pd.Series:
    """Whole numbers are written without a point. Gaps stay gaps."""
    spell = "{:.15g}".format if column.dtype == float else str
    return column.map(spell, na_action="ignore").astype(object)


def as_days(column: pd.Series) -> pd.Series:
    """Dates and ISO text as days since 1970, and anything else as NaN."""
    dates = pd.to_datetime(column, format="ISO8601", utc=True, errors="coerce")
    return (dates - pd.Timestamp(0, tz="UTC")) / pd.Timedelta(days=1)


def _levels(column: pd.Series) -> pd.Index:
    return pd.Index(as_text(column).fillna(MISSING).unique())
