"""The self-organizing map's lattice, its step (section 5 of the paper) and the score of Fig. 2.

Units are numbered row by row on a lattice of `shape` = (rows, columns).
"""

import numpy as np

from relviz.equations._arrays import Array, Indices
from relviz.equations._information import mutual_information


def lattice(shape: tuple[int, int]) -> Array:
    """Each unit's (row, column). Shape (units, 2)."""
    return np.indices(shape, dtype=float).reshape(2, -1).T


def neighborhood(shape: tuple[int, int], winner: int, width: float) -> Array:
    """h = exp(−lattice distance² / 2 width²) from the winner to each unit. Shape (units,)."""
    places = lattice(shape)
    return np.exp(-np.square(places - places[winner]).sum(axis=1) / (2 * width**2))


def som_update(codebook: Array, x: Array, rate: float, h: Array, J: Array | None = None) -> Array:
    """The codebook after one step m += α h J (x − m). Without J, the Euclidean step."""
    pull = x - codebook if J is None else (x - codebook) @ J
    return codebook + rate * h[:, None] * pull


def spread(values: Array, width: float, conserve: bool = False) -> Array:
    """Σ_u h(u, ·) values[u] for `values` of shape (rows, columns, k), one axis at a time.

    With `conserve`, each unit's weights sum to one, so the totals stay as they were.
    """
    for axis in (0, 1):
        places = np.arange(values.shape[axis])
        h = np.exp(-np.square(places[:, None] - places) / (2 * width**2))
        h = h / h.sum(axis=0) if conserve else h
        values = np.moveaxis(np.tensordot(h, values, axes=(1, axis)), 0, axis)
    return values


def unit_sums(winners: Indices, values: Array, shape: tuple[int, int]) -> Array:
    """The sum of the rows of `values` that each unit wins. Shape (rows, columns, k)."""
    sums = [np.bincount(winners, column, shape[0] * shape[1]) for column in values.T]
    return np.stack(sums, axis=1, dtype=float).reshape(*shape, -1)


def map_information(
    winners: Indices, targets: Array, shape: tuple[int, int], smoothing: float = 0.0
) -> float:
    """I(winner; class) in nats, from one-hot or soft labels. Over I(C;X), it scores Fig. 2.

    `smoothing` first spreads each unit's counts over the lattice with a Gaussian of that width,
    so that only a map whose neighbouring units agree scores well.
    """
    counts = unit_sums(np.asarray(winners), np.asarray(targets, dtype=float), shape)
    if smoothing:
        counts = spread(counts, smoothing, conserve=True)
    return mutual_information(counts.reshape(-1, counts.shape[-1]))
