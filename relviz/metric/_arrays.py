"""Work on many rows within bounded memory."""

from collections.abc import Callable

import numpy as np

from relviz.equations import Array, Indices, squared_norms
from relviz.fitting import CACHE, blocks


def by_blocks(
    function: Callable[[np.ndarray], np.ndarray], Z: np.ndarray, budget: int, width: int = 1
) -> np.ndarray:
    """`function(Z)`, a few rows at a time: `budget` numbers at once, if each row takes `width`."""
    size = max(1, budget // width)
    first = function(Z[:size])  # which shows the shape and the type of the result
    result = np.empty_like(first, shape=(len(Z), *first.shape[1:]))
    for rows in blocks(len(Z), 1, size):
        result[rows] = function(Z[rows]) if rows.start else first
    return result


def squared_distances(A: Array, B: Array) -> Array:
    """‖a − b‖² for all pairs by one matrix product: fast, but only as exact as ‖a‖² + ‖b‖²."""
    # ‖a − b‖² = −2 a·b + ‖a‖² + ‖b‖², which is (a, ‖a‖², 1) · (−2b, 1, ‖b‖²).
    left = np.column_stack([A, squared_norms(A.T), np.ones(len(A))])
    return left @ np.vstack([-2 * B.T, np.ones(len(B)), squared_norms(B.T)])


def smallest(values: Array, k: int) -> Indices:
    """Where the k smallest values of each row are, in no order."""
    return values.argmin(axis=1)[:, None] if k == 1 else values.argpartition(k - 1)[:, :k]


def nearest_rows(A: Array, B: Array) -> Indices:
    """For each row of A, the nearest row of B in the Euclidean metric."""
    return by_blocks(lambda rows: squared_distances(rows, B).argmin(axis=1), A, CACHE, sum(B.shape))


def mirror(distances: Array) -> None:
    """Copy the upper triangle to the lower, and put zeros on the diagonal."""
    for i, row in enumerate(distances):
        row[:i], row[i] = distances[:i, i], 0
