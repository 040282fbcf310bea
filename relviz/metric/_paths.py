"""A posterior's metric at many points, a block at a time. Unchecked, and in standard units."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np
from scipy.spatial.distance import cdist

from relviz.equations import (
    Array,
    Indices,
    factored_distance,
    fisher_factor,
    fisher_information,
    local_distance,
    root_path_length,
    squared_norms,
)
from relviz.fitting import CACHE, blocks

if TYPE_CHECKING:
    from relviz.metric._posterior import Posterior

STOPS = np.linspace(0, 1, 6)  # a path has five segments
ROUNDING = 1e-20  # a tr J below this is the noise of arithmetic

Ends = tuple[Array, Array]  # points as columns: lifted, and their √p


def by_blocks(function: Callable[[np.ndarray], np.ndarray], Z: np.ndarray, size: int) -> np.ndarray:
    """A function of rows, applied to `size` of them at a time."""
    first = function(Z[:size])
    result = np.empty((len(Z), *first.shape[1:]), first.dtype)
    for rows in blocks(len(Z), 1, size):
        result[rows] = function(Z[rows]) if rows.start else first
    return result


def roots_at(metric: "Posterior", Z: Array) -> Array:
    """√p at the rows of Z, (classes, points)."""
    return np.hstack([metric._roots(metric._lift(Z[i])) for i in blocks(len(Z), 1, metric._block)])


def roots_along(metric: "Posterior", a: Array, b: Array, stops: Array = STOPS) -> Array:
    """√p at `stops` on the way from each lifted a to its own b, (classes, stops, points)."""
    points = np.column_stack([1 - stops, stops]) @ np.stack([a, b], axis=1)
    return metric._roots(points.reshape(len(points), -1)).reshape(-1, *points.shape[1:])


def embed(metric: "Posterior", Z: Array) -> Array:
    """Points (2√p, √λ z). Their distance is a path of one segment, so no path is shorter."""
    return np.hstack([2 * roots_at(metric, Z).T, np.sqrt(metric.blend_) * Z])


def factors(metric: "Posterior", Z: Array) -> Array:
    """F, (points, classes, features), such that J = FᵀF."""
    return metric._from_gradients(fisher_factor, Z)


def tensor_diagonal(metric: "Posterior", Z: Array) -> Array:
    """The diagonal of J at each row, (points, features), without forming J."""
    diagonal = metric._from_gradients(lambda p, g: np.einsum("nc,ncd,ncd->nd", p, g, g), Z)
    return diagonal * (diagonal.sum(axis=1, keepdims=True) > ROUNDING)


def local_lengths(metric: "Posterior", A: Array, B: Array, blend: float) -> Array:
    """Eq. 9 from every row of A, with J taken there, to every row of B."""

    def plain(rows: Array) -> Array:
        J = metric._from_gradients(fisher_information, rows)
        return local_distance(B - rows[:, None], J[:, None], blend)

    def factored(rows: Array) -> Array:
        F, squares = factors(metric, rows), cdist(rows, B, "sqeuclidean")
        moved = F @ B.T - F @ rows[:, :, None]  # Fδ: (rows, classes, B)
        return factored_distance(moved.swapaxes(0, 1), blend * squares) * (squares > 0)

    lengths = plain if A.shape[1] <= metric._n_roots + 1 else factored  # J or F, the smaller
    return by_blocks(lengths, A, 1 + 2**20 // (metric._n_roots * sum(B.shape)))


def path_lengths(metric: "Posterior", A: Array, B: Array) -> Array:
    """The straight path from every row of A to every row of B, in tiles that fit the cache."""
    lengths, side = np.empty((len(A), len(B))), 16 + int(np.sqrt(CACHE / (metric._n_roots + 4)))
    for rows in blocks(len(A), 1, max(side, side**2 // len(B))):
        a, first = _ends(metric, A[rows])
        for columns in blocks(len(B), 1, max(side, side**2 // len(A))):
            if A is B and columns.start < rows.start:
                lengths[rows, columns] = lengths[columns, rows].T
                continue
            b, last = _ends(metric, B[columns])
            roots = np.empty((len(first), len(STOPS), a.shape[1], b.shape[1]))
            roots[:, 0], roots[:, -1] = first[:, :, None], last[:, None]
            for stop, t in enumerate(STOPS[1:-1], 1):
                roots[:, stop] = metric._roots_between(a, b, t)
            flat = metric.blend_ * cdist(A[rows], B[columns], "sqeuclidean")
            tile = root_path_length(roots, flat)
            if A is B and columns == rows:  # the two directions differ by rounding
                tile = np.triu(tile, 1) + np.triu(tile, 1).T
            lengths[rows, columns] = tile
    return lengths


def pair_lengths(metric: "Posterior", A: Array, B: Array) -> Array:
    """The straight path from each row of A to the same row of B."""
    rows = np.arange(len(A))
    return listed_lengths(metric, A, B, rows, rows)


def listed_lengths(metric: "Posterior", A: Array, B: Array, i: Indices, j: Indices) -> Array:
    """The straight paths from A[i] to B[j]."""
    parts = blocks(len(i), A.shape[1])
    flat = np.concatenate([squared_norms((A[i[part]] - B[j[part]]).T) for part in parts])
    return _between(metric, _ends(metric, A), _ends(metric, B), i, j, metric.blend_ * flat)


def paths_from(metric: "Posterior", Z: Array, reach: float) -> Callable[[int, Array], Array]:
    """A function of (i, offsets) for the paths from Z[i] to Z[i] − offsets: a map's inner loop.

    The offsets are columns, none longer than `reach`.
    """
    fan, blend = metric._fan(Z, reach), metric.blend_
    return lambda i, offsets: root_path_length(fan(i, offsets), blend * squared_norms(offsets))


def nearest(metric: "Posterior", A: Array, B: Array, k: int = 1) -> Indices:
    """For each row of A, the k rows of B with the shortest straight paths, in no order.

    It measures the paths to k good guesses, and then only those whose lower bound could beat one.
    """
    ends = _ends(metric, B)

    def search(rows: Array) -> Indices:
        starts, flat = _ends(metric, rows), _squared_distances(rows, B)
        flat *= metric.blend_
        bounds = _squared_distances(2 * starts[1].T, 2 * ends[1].T)
        bounds += flat
        guesses = _least(3 * flat + bounds, k)  # a long line tends to cross more than it seems
        i, j = np.arange(len(rows)).repeat(k), guesses.ravel()
        lengths = np.full(bounds.shape, np.inf)
        lengths[i, j] = _between(metric, starts, ends, i, j, np.abs(flat[i, j]))
        bounds[i, j], radii = np.inf, lengths[i, j].reshape(-1, k).max(axis=1, keepdims=True)
        i, j = np.divmod(np.flatnonzero(bounds < np.square(radii)), len(B))
        lengths[i, j] = _between(metric, starts, ends, i, j, np.abs(flat[i, j]))
        return _least(lengths, k)

    return by_blocks(search, A, 1 + min(metric._block, max(CACHE, 8 * metric._block) // len(B)))


def nearest_rows(A: Array, B: Array) -> Indices:
    """For each row of A, the nearest row of B in the Euclidean metric."""
    size = 1 + CACHE // sum(B.shape)
    return by_blocks(lambda rows: _squared_distances(rows, B).argmin(axis=1), A, size)


def _ends(metric: "Posterior", Z: Array) -> Ends:
    lifted = metric._lift(Z)
    return lifted, metric._roots(lifted.copy())


def _between(
    metric: "Posterior", starts: Ends, ends: Ends, i: Indices, j: Indices, flat: Array
) -> Array:
    lengths = np.empty(len(i))
    for part in blocks(len(i), len(STOPS) - 2, metric._block):
        a, first = (array.take(i[part], axis=1) for array in starts)
        b, last = (array.take(j[part], axis=1) for array in ends)
        roots = [first[:, None], roots_along(metric, a, b, STOPS[1:-1]), last[:, None]]
        lengths[part] = root_path_length(np.concatenate(roots, axis=1), flat[part])
    return lengths


def _least(values: Array, k: int) -> Indices:
    return values.argmin(axis=1)[:, None] if k == 1 else values.argpartition(k - 1)[:, :k]


def _squared_distances(A: Array, B: Array) -> Array:
    """‖a − b‖² for all pairs by one matrix product: fast, but only as exact as ‖a‖² + ‖b‖²."""
    left = np.column_stack([A, squared_norms(A.T), np.ones(len(A))])
    return left @ np.vstack([-2 * B.T, np.ones(len(B)), squared_norms(B.T)])
