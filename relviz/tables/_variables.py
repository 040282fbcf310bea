"""The columns that serve as inputs, encoded as one matrix."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd

from . import _columns as columns
from ._names import counted
from ._options import Decision

MAX_CATEGORIES = 20
RARE = 3  # a category with fewer rows would be a far outlier once it is standardised


@dataclass(frozen=True)
class Variables:
    """Encoded inputs. Missing numbers are still NaN, so that each fold fills them for itself."""

    values: pd.DataFrame  # a column for each variable: floats or categories
    X: np.ndarray  # (rows, features); a categorical variable has several features
    features: list[str]
    owners: np.ndarray  # (features,): the position of each feature's variable

    @property
    def names(self) -> list[str]:
        return list(self.values.columns)

    def by_variable(self, shares: np.ndarray) -> np.ndarray:
        """Add up the features of each variable: (..., features) -> (..., variables)."""
        starts = np.flatnonzero(np.diff(self.owners, prepend=-1))
        return np.add.reduceat(shares, starts, axis=-1)


def choose_variables(
    table: pd.DataFrame,
    keep: Collection[str],
    categorical: Collection[str],
    decisions: list[Decision],
) -> pd.DataFrame:
    """The usable columns of a typed table, each as floats or as categories."""
    chosen, aside = {}, []
    for name, column in table.items():
        reason = columns.reason_to_set_aside(column)
        useless = bool(reason and reason.startswith(("empty", "constant")))
        if useless or (reason and name not in keep):
            decisions.append(Decision(name, f"set aside: {reason}", "" if useless else "keep"))
            aside.append(f"{name!r} is {reason}")
        elif name in categorical:
            chosen[name] = _pooled(name, columns.as_labels(column), decisions)
        elif columns.is_numeric(column):
            chosen[name] = column
        elif columns.is_date(column):
            chosen[name] = columns.as_days(column)
            decisions.append(Decision(name, "dates, used as days since the earliest", "drop"))
        else:
            labels = columns.as_labels(columns.one_spelling(column, decisions))
            chosen[name] = _pooled(name, labels, decisions)
    if not chosen:
        why = f" ({'; '.join(aside[:3])}; the option keep overrides this)" if aside else ""
        raise ValueError(f"No column is left to predict the target from{why}.")
    return pd.DataFrame(chosen)


def _pooled(name: str, labels: pd.Categorical, decisions: list[Decision]) -> pd.Series:
    """Categories, with the rare ones as one."""
    column = pd.Series(labels)
    counts = column.value_counts()
    rare = counts[(counts < RARE) | (np.arange(len(counts)) >= MAX_CATEGORIES)]
    note = f"categorical, {len(counts):,} " + ("category" if len(counts) == 1 else "categories")
    if 1 < len(rare) < len(counts) or len(counts) > MAX_CATEGORIES:
        rare = rare[1:] if len(rare) == len(counts) else rare
        column = column.astype(object).mask(column.isin(rare.index), "(other)").astype("category")
        note += f"; the {len(rare):,} rarest ({counted(rare.sum(), 'row')}) are one"
    decisions.append(Decision(name, note, "numeric, drop"))
    return column


def encode(values: pd.DataFrame) -> Variables:
    """One feature for a number or a pair of categories, and otherwise one for each category."""
    blocks, features, owners = [], [], []
    for position, (name, column) in enumerate(values.items()):
        if columns.is_numeric(column):
            block, names = column.to_numpy()[:, None], [name]
        else:
            flags = pd.get_dummies(column, dummy_na=column.isna().any(), dtype=float)
            flags = flags.iloc[:, 1:] if flags.shape[1] == 2 else flags
            block = flags.to_numpy()
            names = [f"{name} = {'(missing)' if pd.isna(level) else level}" for level in flags]
        blocks.append(block)
        features += names
        owners += [position] * len(names)
    return Variables(values, np.hstack(blocks), features, np.array(owners))
