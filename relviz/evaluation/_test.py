"""Is it real? How often shuffled targets agree as well with held-out predictions."""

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
    axes = randomized_svd(guesses, COMPONENTS, random_state=0)[2].T
    guesses, targets = guesses @ axes, targets @ axes
    if series:
        agreement, by_chance = _flip_signs(*_innovations(guesses, targets), rng)
    else:
        agreement, by_chance = _shuffle(guesses, targets, groups, rng)
    if folds is not None:  # two folds teach each other's models, which can double the variance
        agreement /= np.sqrt(2)
    as_good = np.greater_equal(by_chance, agreement) | np.isclose(by_chance, agreement)
    return float(1 + as_good.sum()) / (1 + SHUFFLES)


def _standardized(values: np.ndarray, folds: np.ndarray | None = None) -> np.ndarray:
    """The columns and their ranks, centred within each fold and of unit length. Gaps become 0."""
    both = pd.DataFrame(np.column_stack([values, rankdata(values, axis=0, nan_policy="omit")]))
    means = both.mean() if folds is None else both.groupby(folds).transform("mean")
    centred = np.where(np.isclose(both, means, atol=0, rtol=1e-12), 0, (both - means).fillna(0))
    lengths = np.linalg.norm(centred, axis=0)
    return centred / np.where(lengths, lengths, 1)


def _shuffle(
    guesses: np.ndarray, targets: np.ndarray, groups: np.ndarray | None, rng: np.random.Generator
) -> tuple[float, np.ndarray]:
    """The agreement as it is, and with the targets shuffled.

    Groups count once each and swap their means. What is left is shuffled within each group.
    """
    if groups is None:
        orders = (rng.permutation(len(targets)) for _ in range(SHUFFLES))
        by_chance = [np.vdot(guesses, targets.take(order, axis=0)) for order in orders]
        return np.vdot(guesses, targets), np.array(by_chance)
    members = pd.factorize(groups)[0]
    mean_guess, mean_target = (
        pd.DataFrame(values).groupby(members).mean().to_numpy() for values in (guesses, targets)
    )
    between, by_chance = _shuffle(mean_guess - mean_guess.mean(axis=0), mean_target, None, rng)
    rows = np.argsort(members)
    guesses = (guesses / np.bincount(members)[members, None])[rows]
    rest = (targets - mean_target[members])[rows]
    orders = (np.argsort(members[rows] + rng.random(len(rows))) for _ in range(SHUFFLES))
    within = [np.vdot(guesses, rest[order]) for order in orders]
    return between + np.vdot(guesses, rest), by_chance + within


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


def _flip_signs(
    guesses: np.ndarray, targets: np.ndarray, rng: np.random.Generator
) -> tuple[float, np.ndarray]:
    """The agreement as it is, and with random signs, which leave a series' jumps where they are."""
    by_row = np.sum(guesses * targets, axis=1)
    by_chance = [by_row @ rng.choice([-1, 1], len(by_row)) for _ in range(SHUFFLES)]
    return by_row.sum(), np.array(by_chance)
