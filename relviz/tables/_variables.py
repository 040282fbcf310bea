"""The columns that the target is predicted from."""

from collections.abc import Collection
from typing import NamedTuple

import pandas as pd

MISSING = "(missing)"


class Decision(NamedTuple):
    """Something that was done to the table, and the option that overrides it."""

    about: str
    decision: str
    option: str = ""


def choose_variables(
    table: pd.DataFrame, keep: Collection[str], categorical: list[str], decisions: list[Decision]
) -> tuple[list[str], dict[str, pd.Index]]:
    """The variables, and the categories of those that have them.

    Numbers are measurements, and text is categories. Dates are used only if they are kept.
    """
    names, levels = [], {}
    for name, column in table.items():
        distinct, filled = column.nunique(), column.count()
        is_measured = column.dtype == float or (name in keep and as_days(column).count() == filled)
        repeats = column.dtype.kind == "O" and 2 * distinct <= filled
        if distinct + column.hasnans < 2:
            decisions.append(Decision(name, "set aside: constant or empty"))
        elif is_measured and name not in categorical:
            names.append(name)
        elif repeats or name in keep or name in categorical:
            names.append(name)
            levels[name] = pd.Index(as_text(column).unique())
        else:
            decisions.append(
                Decision(name, "set aside: dates, or text that seldom repeats", "keep")
            )
    return names, levels


def as_text(column: pd.Series) -> pd.Series:
    """Whole numbers are written without a point. A gap is a category of its own."""
    spell = "{:.15g}".format if column.dtype == float else str
    return column.map(spell, na_action="ignore").astype(object).fillna(MISSING)


def as_days(column: pd.Series) -> pd.Series:
    """Dates and ISO text as days since 1970, and anything else as NaN."""
    dates = pd.to_datetime(column, format="ISO8601", utc=True, errors="coerce")
    return (dates - pd.Timestamp(0, tz="UTC")) / pd.Timedelta(days=1)
