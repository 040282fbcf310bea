"""The rows that are analysed, and their division into folds that do not leak."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.impute import SimpleImputer

from ._names import counted
from ._options import Decision, Options
from ._prepare import MIN_ROWS, Problem

FOLDS = 5
MOST_ROWS = 20_000
MOST_CELLS = 2_000_000  # rows times features
MOST_VOTES = 260_000  # rows times classes
SERIAL = 0.3  # the correlation of neighbouring rows' targets from which a table is a series


@dataclass(frozen=True)
class Sample:
    """The analysed rows, in a random order. Rows of one group are in one fold."""

    rows: np.ndarray  # positions in the table
    X: np.ndarray  # with NaN for missing cells
    groups: np.ndarray
    folds: np.ndarray

    def splits(self) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Each fold's held-out rows, as a mask, and X filled from the other rows alone."""
        for fold in range(FOLDS):
            held_out = self.folds == fold
            yield held_out, filled(self.X, self.X[~held_out])


def filled(X: np.ndarray, known: np.ndarray) -> np.ndarray:
    """X with each missing cell set to its column's median in `known`."""
    if not np.isnan(X).any():
        return X
    return SimpleImputer(strategy="median", keep_empty_features=True).fit(known).transform(X)


def draw_sample(problem: Problem, options: Options, decisions: list[Decision]) -> Sample:
    """Take as many rows as the options allow, and deal them into folds class by class."""
    rng, X = np.random.default_rng(options.random_state), problem.variables.X
    strata = np.zeros(len(X), int) if problem.classes is None else problem.classes.codes
    rows = rng.permutation(problem.usable)
    affordable = min(MOST_ROWS, MOST_CELLS // X.shape[1], MOST_VOTES // (int(strata.max()) + 1))
    most = options.max_rows or max(2000, affordable)
    if len(rows) > most:
        by_class = pd.Series(rows).groupby(strata[rows])
        quota = np.maximum(by_class.transform("size") * most / len(rows), 2 * FOLDS).round()
        note = f"of the {len(rows):,} rows"
        rows = rows[(by_class.cumcount() < quota).to_numpy()]
        note = f"learned from a random sample of {len(rows):,} {note}"
        decisions.append(Decision("sample", note, "max_rows"))

    groups = _groups(problem.variables.values.iloc[rows])
    firsts = rows[np.unique(groups, return_index=True)[1]]
    if repeats := len(rows) - len(firsts):
        note = f"{counted(repeats, 'row')} with the inputs of another: equal rows share a fold"
        decisions.append(Decision("folds", note))
    if options.folds == "blocks" or (options.folds == "auto" and _is_series(problem)):
        folds = _blocks(firsts, strata[firsts])
        why = ", since neighbouring rows are alike" * (options.folds == "auto")
        decisions.append(Decision("folds", f"{FOLDS} blocks of consecutive rows{why}", "folds"))
    else:
        folds = np.argsort(np.argsort(strata[firsts], kind="stable")) % FOLDS
        decisions.append(Decision("folds", f"{FOLDS} folds of shuffled rows", "folds"))
    return Sample(rows, X[rows], groups, folds[groups])


def _blocks(rows: np.ndarray, strata: np.ndarray) -> np.ndarray:
    """Folds of the same sizes as dealt ones, each a run of consecutive rows of each class."""
    order, dealt = np.lexsort((rows, strata)), np.arange(len(rows)) % FOLDS
    folds = np.empty_like(dealt)
    folds[order] = dealt[np.lexsort((dealt, strata[order]))]
    return folds


def _groups(values: pd.DataFrame) -> np.ndarray:
    """One number for each set of rows with equal inputs, since a copy gives the answer away.

    Where a few coarse variables allow few combinations, equal rows are no copies: they stay apart.
    """
    groups, seen = pd.factorize(pd.util.hash_pandas_object(values, index=False))
    levels = values.nunique(dropna=False)
    coarse = ((levels <= 12) | (values.dtypes == "category")).all()
    crowded = np.log(levels).sum() <= np.log(4 * len(seen))
    return np.arange(len(values)) if (coarse and crowded) or len(seen) < MIN_ROWS else groups


def _is_series(problem: Problem) -> bool:
    """Whether measured targets follow on from row to row, and not because they were sorted."""
    targets = problem.targets.iloc[problem.usable]
    if problem.classes is not None and targets.nunique().item() <= 30:
        return False
    Y = targets.select_dtypes("number").rank().to_numpy()
    if not Y.size or (np.abs(np.sign(np.diff(Y, axis=0)).sum(axis=0)) > 0.9 * len(Y)).all():
        return False
    Y = Y - Y.mean(axis=0)
    serial = (Y[1:] * Y[:-1]).sum(axis=0) / np.maximum((Y * Y).sum(axis=0), 1e-12)
    return bool(np.median(serial) > max(SERIAL, 3 / np.sqrt(len(Y))))
