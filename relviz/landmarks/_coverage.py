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
        return self._explained(self._left(chosen) ** 2)

    def greedy(self, n: int, keep: Sequence[int] = (), exclude: Sequence[int] = ()) -> Indices:
        """`n` outputs: `keep`, then each that explains the most of what those before it leave."""
        left, picks = self.signal.copy(), np.empty(n, dtype=np.intp)
        # Outputs that would explain the same amount, or nothing more, go in order of variance.
        tie_break = 1e-12 * np.sum(left**2, axis=1)
        squares = np.empty_like(left)
        for step in range(n):
            np.square(left, out=squares)
            gains = self._explained(squares) + tie_break
            gains[[*picks[:step], *exclude]] = -np.inf
            # Rounding must not choose among copies of an output, so the first of them wins.
            is_best = np.isclose(gains, gains.max(), rtol=1e-9, atol=0)
            best = np.where(is_best, tie_break.astype(np.float32), -1).argmax()
            picks[step] = k = keep[step] if step < len(keep) else best
            slopes = left @ left[k] / (left[k] @ left[k] + self.floor * 1e-14)
            left -= np.outer(slopes, left[k], out=squares)
        return picks

    def swapped(self, n: int, keep: Sequence[int] = (), exclude: Sequence[int] = ()) -> Indices:
        """`n` outputs that no single swap improves: the better of two searches.

        Greedy's first picks are compromises, which later picks make redundant. So one search
        starts from its first `n`, and the other from its first 2n, thinned to `n`.
        """
        rank = min(int(np.sum(self.scatter > self.floor)), len(self.signal) - len(exclude))
        most_swaps = int(MOST_SWAP_WORK / (self.signal.size * n))
        if most_swaps == 0 or not len(keep) < n < rank:  # too slow, or nothing to gain
            return self.greedy(n, keep, exclude)
        picks = thinned = self.greedy(min(2 * n, rank), keep, exclude)
        while len(thinned) > n:
            loss = self.scatter @ self._own(thinned) ** 2
            thinned = np.delete(thinned, len(keep) + loss[len(keep) :].argmin())
        searches = (
            self._swap(start.copy(), most_swaps, len(keep), exclude)
            for start in (picks[:n], thinned)
        )
        return min(searches, key=lambda search: search[0])[1]

    def _swap(
        self, picks: Indices, most_swaps: int, n_kept: int, exclude: Sequence[int]
    ) -> tuple[float, Indices]:
        """Make the best swap while one helps. Returns the variance left, and the picks."""
        least, best, scatter = np.inf, picks, self.scatter
        for _ in range(most_swaps + 1):
            left, own = self._left(picks), self._own(picks)
            overlap = left @ (2 * scatter[:, None] * own)
            left **= 2
            variances, explained = left.sum(axis=1, keepdims=True), left @ scatter[:, None]
            del left  # before the next is made, since it is as large as the signal
            if variances.sum() >= least * (1 - 1e-6):
                break
            least, best = variances.sum(), picks.copy()
            # Without pick j, output k would have left[k] + along[k, j] own[:, j] unexplained.
            along, loss = self.signal @ own, scatter @ own**2
            explained = explained + along * (overlap + along * loss)
            gains = explained / (variances + along**2 + self.floor) - loss
            gains[[*picks, *exclude]] = gains[:, :n_kept] = -np.inf
            newcomer, place = np.unravel_index(gains.argmax(), gains.shape)
            picks[place] = newcomer
        return least, best

    def _left(self, picks: Indices) -> Array:
        """The part of each output's signal that the picks do not explain."""
        span = np.linalg.qr(self.signal[picks].T)[0]
        return self.signal @ span @ -span.T + self.signal

    def _explained(self, squares: Array) -> Array:
        """What each output would explain of all, given the squares of what is left."""
        return squares @ self.scatter / (squares.sum(axis=1) + self.floor)

    def _own(self, picks: Indices) -> Array:
        """For each pick, the unit vector in their span that no other sees. (factors, picks)."""
        duals = np.linalg.pinv(self.signal[picks])
        return duals / np.linalg.norm(duals, axis=0).clip(min=1e-100)
