"""Landmarks that explain the most of all outputs' variance."""

from collections.abc import Sequence

import numpy as np

from relviz.equations import Array, Indices

MOST_SWAP_WORK = 5e9  # multiplications, after which a large problem keeps the picks that it has


class Coverage:
    """How much of all outputs' variance some of them explain.

    `signal` has shape (outputs, factors), and the outputs' covariance is signal @ signal.T. An
    output is of little use once all but a `negligible` share of a variance is explained.
    """

    def __init__(self, signal: Array, negligible: float) -> None:
        _, strengths, axes = np.linalg.svd(np.linalg.qr(signal, mode="r"), full_matrices=False)
        self.signal, self.scatter = signal @ axes.T, strengths**2  # along the principal axes
        self.floor = negligible * np.sum(signal**2, axis=1).max() + 1e-100

    def gains(self, chosen: Indices) -> Array:
        """The variance that each output would explain, beyond what `chosen` do."""
        span = np.linalg.qr(self.signal[chosen].T)[0]
        return self._explained(self.signal - self.signal @ span @ span.T)

    def greedy(self, n: int, keep: Sequence[int] = (), exclude: Sequence[int] = ()) -> Indices:
        """`n` outputs: `keep`, then each that explains the most of what those before it leave."""
        left, picks = self.signal.copy(), np.empty(n, dtype=np.intp)
        # Outputs that explain nothing more go in order of variance.
        tie_break = 1e-12 * np.sum(left**2, axis=1)
        for step in range(n):
            gains = self._explained(left) + tie_break
            gains[[*picks[:step], *exclude]] = -np.inf
            picks[step] = k = keep[step] if step < len(keep) else _first_best(gains)
            left -= np.outer(left @ left[k] / (left[k] @ left[k] + self.floor * 1e-14), left[k])
        return picks

    def swapped(self, n: int, keep: Sequence[int] = (), exclude: Sequence[int] = ()) -> Indices:
        """`n` outputs that no single swap improves.

        Greedy's first picks are compromises, which later picks make redundant. So each in turn
        gives way to the output that adds the most to the others.
        """
        picks = self.greedy(n, keep, exclude)
        for _ in range(int(MOST_SWAP_WORK / (self.signal.size * n**2))):
            before = picks.copy()
            for place in range(len(keep), n):
                others = np.delete(picks, place)
                gains = self.gains(others)
                gains[[*others, *exclude]] = -np.inf
                if gains.max() > gains[picks[place]] + self.floor:
                    picks[place] = _first_best(gains)
            if np.array_equal(picks, before):
                break
        return picks

    def _explained(self, left: Array) -> Array:
        """What each output would explain of all, given what is left of each one's signal."""
        squares = left**2
        return squares @ self.scatter / (squares.sum(axis=1) + self.floor)


def _first_best(gains: Array) -> int:
    """Rounding must not choose among copies of an output, so the first of them wins."""
    return int(np.isclose(gains, gains.max(), rtol=1e-9, atol=0).argmax())
