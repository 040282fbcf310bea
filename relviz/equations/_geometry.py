"""Distances between many points of standardised space, a block at a time."""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.spatial.distance import cdist

from relviz.equations._arrays import CACHE, Array, Indices, blocks
from relviz.equations._paths import SEGMENTS, STOPS, Field, crossed_lengths, lengths_of

Ends = tuple[Array, Array]  # points as columns: lifted, and their √p

BLEND = 0.1  # λ as a share of J's mean eigenvalue
LEAST_BLEND = 1e-6  # so that distinct points stay apart when the labels say nothing


def tensor_diagonal(field: Field, Z: Array) -> Array:
    """The diagonal of J at each row, (points, features), without forming J."""
    width = field.width + field.n_classes * Z.shape[1]
    factors = (field.factor(Z[rows]) for rows in blocks(len(Z), width))
    return np.vstack([np.einsum("ncd,ncd->nd", F, F) for F in factors])


def default_blend(mean_diagonal: Array, share: float = BLEND) -> float:
    """λ, the weight of the Euclidean term, from the mean diagonal of J over the data."""
    return max(share * float(mean_diagonal.mean()), LEAST_BLEND)


def nearest_rows(A: Array, B: Array) -> Indices:
    """For each row of A, the nearest row of B in the Euclidean metric."""
    parts = blocks(len(A), len(B) + A.shape[1])
    return np.concatenate([_squared_distances(A[rows], B).argmin(axis=1) for rows in parts])


class Geometry:
    """The metric J + λI of a field."""

    def __init__(self, field: Field, blend: float) -> None:
        self.field, self.blend = field, blend

    def local(self, A: Array, B: Array) -> Array:
        """Eq. 9 from every row of A, with J taken there, to every row of B."""
        return _tiled(self._local_block, A, B, self.field.n_classes)

    def _local_block(self, A: Array, B: Array) -> Array:
        F = self.field.factor(A)
        moved = F @ B.T - F @ A[:, :, None]  # Fδ: (a, classes, b)
        flat = self.blend * cdist(A, B, "sqeuclidean")
        return np.sqrt(np.einsum("acb,acb->ab", moved, moved) + flat)

    def path(self, A: Array, B: Array) -> Array:
        """The length of the straight path from every row of A to every row of B."""
        block = partial(crossed_lengths, self.field, self.blend)
        return _tiled(block, A, B, self.field.n_classes + 4, symmetric=A is B)

    def pairs(self, A: Array, B: Array, i: Indices, j: Indices) -> Array:
        """The lengths of the straight paths from A[i] to B[j]."""
        lengths = np.empty(len(i))
        for part in blocks(len(i), self.field.width + A.shape[1], 16 * CACHE):
            a, b = A[i[part]], B[j[part]]
            each = np.arange(len(a))
            flat = self.blend * np.square(a - b).sum(axis=1)
            lengths[part] = self._between(self._ends(a), self._ends(b), each, each, flat)
        return lengths

    def embed(self, Z: Array) -> Array:
        """Points (2√p, √λ z). Their distance is a path of one segment, so no path is shorter."""
        return np.hstack([2 * self.field.roots_at(Z).T, np.sqrt(self.blend) * Z])

    def nearest(self, A: Array, B: Array) -> Indices:
        """For each row of A, the row of B at the end of the shortest straight path."""
        ends = self._ends(B)
        parts = blocks(len(A), len(B) + self.field.width)
        return np.concatenate([self._nearest_block(A[rows], B, ends) for rows in parts])

    def _nearest_block(self, A: Array, B: Array, ends: Ends) -> Indices:
        # Measure the path to a good guess, then only those whose lower bound could beat it.
        starts, rows = self._ends(A), np.arange(len(A))
        flat = _squared_distances(np.sqrt(self.blend) * A, np.sqrt(self.blend) * B)
        bounds = _squared_distances(2 * starts[1].T, 2 * ends[1].T)
        bounds += flat
        best = (3 * flat + bounds).argmin(axis=1)  # a long line tends to cross more than it seems
        shortest = self._between(starts, ends, rows, best, np.abs(flat[rows, best]))
        bounds[rows, best] = np.inf
        rivals = np.flatnonzero(bounds < np.square(shortest)[:, None])
        i, j = np.divmod(rivals, len(B))
        lengths = self._between(starts, ends, i, j, np.abs(flat.take(rivals)))
        np.minimum.at(shortest, i, lengths)
        wins = lengths == shortest[i]
        best[i[wins]] = j[wins]
        return best

    def _ends(self, Z: Array) -> Ends:
        lifted = self.field.lift(Z)
        return lifted, self.field.roots(lifted.copy())

    def _between(self, starts: Ends, ends: Ends, i: Indices, j: Indices, flat: Array) -> Array:
        lengths = np.empty(len(i))
        for part in blocks(len(i), SEGMENTS * self.field.width):
            a, first = (array.take(i[part], axis=1) for array in starts)
            b, last = (array.take(j[part], axis=1) for array in ends)
            inner = self.field.roots_along(a, b, STOPS[1:-1])
            roots = np.concatenate([first[:, None], inner, last[:, None]], axis=1)
            lengths[part] = lengths_of(roots, flat[part])
        return lengths


def _squared_distances(A: Array, B: Array) -> Array:
    """‖a − b‖² for all pairs by one matrix product: fast, but only as exact as ‖a‖² + ‖b‖²."""
    left = np.column_stack([A, np.einsum("nd,nd->n", A, A), np.ones(len(A))])
    return left @ np.vstack([-2 * B.T, np.ones(len(B)), np.einsum("nd,nd->n", B, B)])


def _tiled(
    block: Callable[[Array, Array], Array], A: Array, B: Array, width: int, symmetric: bool = False
) -> Array:
    """All pairs, in tiles that fit the cache. A symmetric result is computed once and mirrored."""
    distances = np.empty((len(A), len(B)))
    side = max(16, int(np.sqrt(2 * CACHE / width)))
    height = side if symmetric else max(side, side**2 // max(1, len(B)))
    for rows in blocks(len(A), 1, height):
        for columns in blocks(len(B), 1, side if symmetric else max(side, side**2 // len(A))):
            if symmetric and columns.start < rows.start:
                distances[rows, columns] = distances[columns, rows].T
            elif symmetric and columns == rows:
                upper = np.triu(block(A[rows], B[columns]), 1)
                distances[rows, columns] = upper + upper.T
            else:
                distances[rows, columns] = block(A[rows], B[columns])
    return distances
