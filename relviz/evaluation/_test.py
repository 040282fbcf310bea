"""Is it real? How often shuffled targets agree as well with held-out predictions."""

from itertools import chain

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view
from scipy.stats import rankdata
from sklearn.utils.extmath import randomized_svd

LEVEL = 0.01  # how often data with no pattern may pass
SHUFFLES = 999
COMPONENTS = 8  # of the predictions, along which they are compared with the truth


def is_real(p_value: float) -> bool:
    return bool(p_value < LEVEL)


def permutation_test(
    predictions: np.ndarray,
    truth: np.ndarray,
    *,
    folds: np.ndarray | None = None,
    groups: np.ndarray | None = None,
    series: bool = False,
    seed: int = 0,
) -> float:
    """The p-value of the agreement between held-out predictions and the truth.

    The agreement is the sum of their correlations, column by column, in value and in rank. So a
    rare class counts as much as a common one, rare large values count, and a wild one hides
    nothing. Pass `folds` if the predictions come from cross-validation, `groups` if rows with the
    same value there are not independent, and `series` if each row follows on from the one before.
    """
    rng = np.random.default_rng(seed)
    guesses, targets = _standardized(predictions, folds), _standardized(truth)
    # Many classes or targets are compared along the few axes on which the predictions vary most.
    axes = randomized_svd(guesses, COMPONENTS, random_state=0)[2].T
    guesses, targets = guesses @ axes, targets @ axes
    if series:
        agreements = _flip_signs(np.multiply(*_innovations(guesses, targets)).sum(axis=1), rng)
    elif groups is None:
        agreements = _shuffle(guesses, targets, rng)
    else:
        agreements = _shuffle_groups(guesses, targets, pd.factorize(groups)[0], rng)
    agreement, *by_chance = agreements.round(12)  # so that ties stay ties
    if folds is not None:  # two folds teach each other's models, which can double the variance
        agreement /= np.sqrt(2)
    return float(1 + np.sum(by_chance >= agreement)) / (1 + SHUFFLES)


def _standardized(values: np.ndarray, folds: np.ndarray | None = None) -> np.ndarray:
    """The columns and their ranks, centred within each fold and of unit length. Gaps become 0."""
    both = pd.DataFrame(np.column_stack([values, rankdata(values, axis=0, nan_policy="omit")]))
    means = both.mean() if folds is None else both.groupby(folds).transform("mean")
    centred = np.where(np.isclose(both, means, atol=0, rtol=1e-12), 0, (both - means).fillna(0))
    lengths = np.linalg.norm(centred, axis=0)
    return centred / np.where(lengths, lengths, 1)


def _shuffle(guesses: np.ndarray, targets: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """The agreement as it is, and then with the targets in random orders."""
    shuffled = (targets.take(rng.permutation(len(targets)), axis=0) for _ in range(SHUFFLES))
    return np.array([np.vdot(guesses, rows) for rows in chain([targets], shuffled)])


def _shuffle_groups(
    guesses: np.ndarray, targets: np.ndarray, members: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """The same between the groups' means or within the groups, whichever stands out more."""
    mean_guess, mean_target = (
        pd.DataFrame(values).groupby(members).mean().to_numpy() for values in (guesses, targets)
    )
    between = _shuffle(mean_guess - mean_guess.mean(axis=0), mean_target, rng)
    rows, rest = np.argsort(members), targets - mean_target[members]
    # Sorting by the group's number plus a random fraction shuffles the rows within each group.
    orders = (np.argsort(members + rng.random(len(members))) for _ in range(SHUFFLES))
    guesses = guesses[rows]
    within = np.array([np.vdot(guesses, rest[order]) for order in chain([rows], orders)])
    return np.maximum(*(part / part.std().clip(min=1e-9) for part in (between, within)))


def _innovations(guesses: np.ndarray, targets: np.ndarray) -> list[np.ndarray]:
    """Both, through the filter that takes out what the targets' own past foretells.

    For a random walk, that leaves the differences from row to row.
    """
    length = 1 + int(np.cbrt(len(targets)))
    windows = [sliding_window_view(values, length, axis=0) for values in (guesses, targets)]
    windows = [window - window.mean(axis=0) for window in windows]  # (rows, columns, length)
    known = windows[1].reshape(-1, length)
    weights = np.linalg.lstsq(known[:, :-1], known[:, -1])[0]
    return [window @ np.append(-weights, 1) for window in windows]


def _flip_signs(by_row: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """The agreement as it is, and then with random signs, which leave a series' jumps in place."""
    flipped = [by_row @ rng.choice([-1, 1], len(by_row)) for _ in range(SHUFFLES)]
    return np.array([by_row.sum(), *flipped])
