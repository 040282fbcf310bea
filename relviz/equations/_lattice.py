"""The self-organizing map's lattice, its step (section 5 of the paper) and the score of Fig. 2.

Units are numbered row by row on a lattice of `shape` = (rows, columns).
"""

import numpy as np
from numpy.typing import ArrayLike

from relviz.equations._arrays import Array, Indices
from relviz.equations._information import mutual_information


def lattice(shape: tuple[int, int]) -> Array:
    """Each unit's (row, column). Shape (units, 2)."""
    return np.indices(shape, dtype=float).reshape(2, -1).T


def neighborhood(shape: tuple[int, int], winner: ArrayLike, width: ArrayLike) -> Array:
    """h = exp(−lattice distance² / 2 width²) from the winner to each unit. Shape (units,).

    Several winners, or several widths, give a row for each.
    """
    places = lattice(shape)
    squared = np.square(places - places[np.asarray(winner)][..., None, :]).sum(axis=-1)
    return np.exp(-squared / (2 * np.square(width)[..., None]))


def som_update(
    codebook: ArrayLike, x: ArrayLike, rate: float, h: ArrayLike, J: ArrayLike | None = None
) -> Array:
    """The codebook after one step m += α h J (x − m). Without J, the Euclidean step."""
    codebook = np.asarray(codebook)
    offsets = np.subtract(x, codebook)  # (units, features)
    pull = offsets if J is None else offsets @ J
    return codebook + np.multiply(rate, h)[:, None] * pull


def spread(values: Array, width: float, conserve: bool = False) -> Array:
    """Σ_u h(u, ·) values[u], for `values` of shape (..., rows, columns, k).

    h is the product of its factors down and across, so no units x units array is needed.
    With `conserve`, each unit's weights sum to one, and the totals stay as they were.
    """
    down, across = (neighborhood((n, 1), np.arange(n), width) for n in values.shape[-3:-1])
    if conserve:
        down, across = down / down.sum(axis=0), across / across.sum(axis=0)
    return (down @ (across @ values).swapaxes(-3, -2)).swapaxes(-3, -2)


def unit_sums(winners: Indices, values: Array, shape: tuple[int, int]) -> Array:
    """The sum of the rows of `values` that each unit wins. Shape (rows, columns, k)."""
    sums = [np.bincount(winners, column, shape[0] * shape[1]) for column in values.T]
    return np.stack(sums, axis=1, dtype=float).reshape(*shape, -1)


def map_information(
    winners: ArrayLike, targets: ArrayLike, shape: tuple[int, int], smoothing: float = 0.0
) -> float:
    """I(winner; class) in nats, from one-hot or soft labels. Over I(C;X), it scores Fig. 2.

    `smoothing` first spreads each unit's counts over the lattice with a Gaussian of that width,
    so that only a map whose neighbouring units agree scores well.
    """
    counts = unit_sums(np.asarray(winners), np.asarray(targets, dtype=float), shape)
    if smoothing:
        counts = spread(counts, smoothing, conserve=True)
    return mutual_information(counts.reshape(-1, counts.shape[-1]))
