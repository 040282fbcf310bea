"""Landmarks that explain the most of all outputs' variance.

Throughout, `signal` has shape (outputs, factors), and the outputs' covariance is signal @ signal.T.
"""

import numpy as np

from relviz.equations import Array, Indices

ROUNDING = 1e-10  # the share of a variance that rounding could leave
MOST_SWAP_WORK = 5e9  # multiplications, after which a large problem keeps the picks that it has


def coverage_gains(signal: Array, chosen: Indices) -> Array:
    """How much of all outputs' variance each output would explain, beyond what `chosen` do."""
    span = np.linalg.qr(signal[chosen].T)[0]
    left = signal - signal @ span @ span.T
    floor = 1e-6 * np.sum(signal**2, axis=1).max() + 1e-100
    return np.sum(left @ (left.T @ left) * left, axis=1) / (np.sum(left**2, axis=1) + floor)


def coverage_steps(signal: Array, n: int, negligible: float = 1e-6) -> Indices:
    """`n` outputs, each of which explains the most of what the ones before it leave.

    An output is of little use once all but a `negligible` share of a variance is explained.
    """
    left, scatter, floor = _principal(signal, negligible)
    # Outputs that would explain the same amount, or nothing more, go in order of their variance.
    tie_break = 1e-12 * np.sum(left**2, axis=1)
    picks = np.empty(n, dtype=np.intp)
    for step in range(n):
        squares = left**2
        explained = squares @ scatter / (squares.sum(axis=1) + floor) + tie_break
        explained[picks[:step]] = -np.inf
        picks[step] = k = explained.argmax()
        left -= np.outer(left @ left[k], left[k] / (left[k] @ left[k] + floor * 1e-14), squares)
    return picks


def swapped_coverage(signal: Array, n: int) -> Indices:
    """`n` outputs that no single swap improves: the better of two searches.

    Greedy's first picks are compromises, which later picks make redundant. So one search starts
    from its first `n`, and the other from its first 2n, thinned to `n`.
    """
    picks = coverage_steps(signal, min(2 * n, len(signal)), ROUNDING)
    signal, scatter, floor = _principal(signal, ROUNDING)
    most_swaps = int(MOST_SWAP_WORK / (signal.size * n))
    if most_swaps == 0 or n >= np.sum(scatter > floor):  # too slow, or nothing is left to explain
        return picks[:n]
    thinned = picks[: np.sum(scatter > floor)]
    while len(thinned) > n:
        thinned = np.delete(thinned, np.argmin(scatter @ _own_directions(signal[thinned]) ** 2))
    searches = (_swap(signal, scatter, floor, start, most_swaps) for start in (picks[:n], thinned))
    return min(searches, key=lambda search: search[0])[1]


def _swap(
    signal: Array, scatter: Array, floor: float, picks: Indices, most_swaps: int
) -> tuple[float, Indices]:
    """Make the best swap while one helps. Returns the variance left unexplained, and the picks."""
    least, best = np.inf, picks
    for _ in range(most_swaps + 1):
        span = np.linalg.qr(signal[picks].T)[0]
        left = signal - signal @ span @ span.T
        squares = left**2
        if squares.sum() >= least * (1 - 1e-6):
            break
        least, best = squares.sum(), picks.copy()
        # Without pick j, output k would have left[k] + along[k, j] own[:, j] unexplained.
        own = _own_directions(signal[picks])
        along, worth = signal @ own, scatter @ own**2
        overlap = 2 * left @ (scatter[:, None] * own) + along * worth
        explained = (squares @ scatter)[:, None] + along * overlap
        gains = explained / (squares.sum(axis=1, keepdims=True) + along**2 + floor) - worth
        gains[picks] = -np.inf
        newcomer, place = np.unravel_index(gains.argmax(), gains.shape)
        picks = np.where(np.arange(len(picks)) == place, newcomer, picks)
    return least, best


def _own_directions(rows: Array) -> Array:
    """For each row, the unit vector in the rows' span that no other row sees. (factors, rows)."""
    duals = np.linalg.pinv(rows)
    return duals / np.linalg.norm(duals, axis=0).clip(min=1e-100)


def _principal(signal: Array, negligible: float) -> tuple[Array, Array, float]:
    """The signal in its principal axes, the variance along each, and a negligible variance."""
    _, strengths, axes = np.linalg.svd(np.linalg.qr(signal, mode="r"), full_matrices=False)
    largest = np.einsum("kf,kf->k", signal, signal).max()
    return signal @ axes.T, strengths**2, negligible * largest + 1e-100
