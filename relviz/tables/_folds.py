"""The rows that are analysed, and their division into folds that do not leak."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.model_selection import KFold, StratifiedKFold

from relviz.tables._dependence import FOLDS, row_groups
from relviz.tables._options import Options
from relviz.tables._prepare import Problem
from relviz.tables._series import series_order
from relviz.tables.reading import Decision

MOST_ROWS = 20_000
USUAL_CELLS, MOST_CELLS = 2_000_000, 10_000_000  # rows times features and targets
MOST_VOTES = 260_000  # rows times classes


@dataclass(frozen=True)
class Sample:
    """The analysed rows, in a random order. Rows of one group are in one fold."""

    rows: np.ndarray  # positions in the table
    X: np.ndarray  # with NaN for missing cells
    groups: np.ndarray
    folds: np.ndarray
    times: np.ndarray  # that put the rows in order: of their series, or else of the table
    series: bool

    def splits(self) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Each fold's held-out rows, as a mask, and X filled from the other rows alone."""
        for fold in range(FOLDS):
            held_out = self.folds == fold
            yield held_out, filled(self.X, self.X[~held_out])


def medians(known: np.ndarray) -> np.ndarray:
    with warnings.catch_warnings(action="ignore"):  # of a column with nothing in it
        return np.nan_to_num(np.nanmedian(known, axis=0))


def filled(X: np.ndarray, known: np.ndarray) -> np.ndarray:
    """X with each missing cell set to its column's median in `known`."""
    gaps = np.isnan(X)
    return np.where(gaps, medians(known), X) if gaps.any() else X


def draw_sample(problem: Problem, options: Options, decisions: list[Decision]) -> Sample:
    """Take as many rows as the options allow, and deal them into folds class by class."""
    table = problem.table.typed
    strata = np.zeros(len(table), int) if problem.classes is None else problem.classes.codes
    rows = _some_rows(problem, strata, options, decisions)
    known = problem.targets if problem.values.empty else problem.values
    subjects = None if problem.subjects is None else problem.subjects.iloc[rows]
    groups = row_groups(known.iloc[rows], problem.targets.iloc[rows, 0], subjects, decisions)
    firsts = rows[np.unique(groups, return_index=True)[1]]
    if len(firsts) < FOLDS:
        raise ValueError(f"The rows that can be used hold fewer than {FOLDS} different groups.")

    apart = options.folds == "shuffled" or (subjects is not None and len(firsts) <= len(rows) / 2)
    targets = problem.targets.iloc[problem.usable]
    places = None if apart else series_order(table, targets, problem.measured)
    times, found = np.arange(len(table)) if places is None else places, places is not None
    if options.folds == "blocks" or found:
        order, folds = np.argsort(times[firsts]), np.empty(len(firsts), int)
        folds[order] = _deal(strata[firsts[order]], in_turn=found)
        why = ", since neighbouring rows are alike" * (options.folds == "auto")
        decisions.append(Decision("folds", f"{FOLDS} blocks of consecutive rows{why}", "folds"))
    else:
        folds = _deal(strata[firsts], in_turn=False)
        decisions.append(Decision("folds", f"{FOLDS} folds of shuffled rows", "folds"))
    X = problem.variables.encode(problem.values.iloc[rows])
    return Sample(rows, X, groups, folds[groups], times[rows], found)


def _some_rows(
    problem: Problem, strata: np.ndarray, options: Options, decisions: list[Decision]
) -> np.ndarray:
    """The usable rows, shuffled; or a sample of them that keeps some of every class."""
    rows = np.random.default_rng(options.random_state).permutation(problem.usable)
    width = len(problem.variables.features) + problem.targets.shape[1]
    usual = min(MOST_ROWS, USUAL_CELLS // width, MOST_VOTES // (int(strata.max()) + 1))
    most = options.max_rows or min(max(2000, usual), MOST_CELLS // width)
    if min(most, len(rows)) * width > 2 * MOST_CELLS:
        raise ValueError(
            f"With {width:,} columns and categories, max_rows may be at most "
            f"{2 * MOST_CELLS // width:,}. Lower it, or drop columns."
        )
    if len(rows) <= most:
        return rows
    by_class = pd.Series(rows).groupby(strata[rows])
    quota = np.maximum(by_class.transform("size") * most / len(rows), 2 * FOLDS).round()
    some = rows[(by_class.cumcount() < quota).to_numpy()]
    note = f"learned from a random sample of {len(some):,} of the {len(rows):,} rows"
    decisions.append(Decision("sample", note, "max_rows"))
    return some


def _deal(strata: np.ndarray, in_turn: bool) -> np.ndarray:
    """Each item's fold: runs of each class; or with `in_turn` plain runs, if classes allow."""
    runs, folds = list(KFold(FOLDS).split(strata)), np.empty(len(strata), int)
    in_turn = in_turn and all(set(strata[train]) == set(strata) for train, _ in runs)
    if np.bincount(strata).max() < FOLDS:
        return np.argsort(np.argsort(strata, kind="stable")) % FOLDS
    with warnings.catch_warnings(action="ignore"):  # of classes with fewer rows than folds
        splits = runs if in_turn else list(StratifiedKFold(FOLDS).split(strata, strata))
    for fold, (_, held_out) in enumerate(splits):
        folds[held_out] = fold
    return folds
