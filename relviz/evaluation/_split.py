"""Which rows are held out. Classes are spread evenly, and the rows of a group stay together."""

import numpy as np

FOLDS = 5


def assign_folds(
    strata: np.ndarray,
    n_folds: int = FOLDS,
    *,
    groups: np.ndarray | None = None,
    blocks: bool = False,
    seed: int = 0,
) -> np.ndarray:
    """Each row's fold, from 0.

    `strata` are class numbers, or zeros if there are no classes. With `blocks`, a fold is a run of
    consecutive rows of each stratum. Otherwise the rows, or the `groups`, are dealt out at random.
    """
    if groups is None:
        groups = np.arange(len(strata))
    _, first_rows, members = np.unique(groups, return_index=True, return_inverse=True)
    strata = strata[first_rows]
    turns = first_rows if blocks else np.random.default_rng(seed).random(len(strata))
    order = np.lexsort((turns, strata))
    dealt = np.arange(len(order)) % n_folds
    if blocks:  # each stratum keeps the folds that it was dealt, but takes them in order
        dealt = dealt[np.lexsort((dealt, strata[order]))]
    return dealt[np.argsort(order)][members]


def hold_out(strata: np.ndarray, n_folds: int = 4, *, seed: int = 0) -> np.ndarray:
    """A mask of one row in `n_folds`. The only row of a class is never held out."""
    has_company = np.bincount(strata)[strata] > 1
    return (assign_folds(strata, n_folds, seed=seed) == 0) & has_company
