"""The self-organizing map's lattice, its step (section 5 of the paper) and the score of Fig. 2.

Units are numbered row by row on a lattice of `shape` = (rows, columns).
"""

from __future__ import annotations

from functools import lru_cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike

from relviz.equations._arrays import Array, Indices
from relviz.equations._information import mutual_information


def lattice(shape: tuple[int, int]) -> Array:
    """Each unit's (row, column). Shape (units, 2)."""
    return np.indices(shape, dtype=float).reshape(2, -1).T


def neighborhood(shape: tuple[int, int], winner: ArrayLike, width: ArrayLike) -> Array:
    """h = exp(−lattice distance² / 2 width²), from the winner to each unit.

    Parameters
    ----------
    shape : (rows, columns)
    winner : a unit's number
    width : in lattice steps

    Returns
    -------
    (units,) weights. Several winners, or several widths, give a row for each.

    Examples
    --------
    >>> neighborhood((2, 3), winner=0, width=1).reshape(2, 3).round(2)
    array([[1.  , 0.61, 0.14],
           [0.61, 0.37, 0.08]])
    """
    if not (isinstance(winner, (int, np.integer)) and isinstance(width, (float, int, np.number))):
        pairs = np.broadcast(np.asarray(winner, int), np.asarray(width, float))
        return np.reshape([neighborhood(shape, *pair) for pair in pairs], (*pairs.shape, -1))
    squares = _squared_distances(*shape)[divmod(int(winner), shape[1])]  # (rows, columns)
    return np.exp(squares.ravel() * (-0.5 / float(width) ** 2))


@lru_cache(maxsize=8)  # a map asks at every step
def _squared_distances(rows: int, columns: int) -> Array:
    """From each unit to every unit: (rows, columns, rows, columns).

    Only the offset counts, so each unit's distances are a window on one small table.
    """
    down, across = np.ogrid[1.0 - rows : rows, 1.0 - columns : columns]
    return sliding_window_view(down**2 + across**2, (rows, columns))[::-1, ::-1]


def som_update(
    codebook: ArrayLike, x: ArrayLike, rate: float, h: ArrayLike, J: ArrayLike | None = None
) -> Array:
    """One step of the map: m += α h J (x − m), for every unit m.

    Parameters
    ----------
    codebook : (units, features)
    x : (features,) the sample
    rate : α
    h : (units,) the winner's `neighborhood`
    J : (features, features) the metric at x, or None for the Euclidean step

    Returns
    -------
    The new codebook. The old one is not changed.

    Examples
    --------
    >>> som_update([[0, 0], [4, 0]], x=[2, 2], rate=0.5, h=[1, 0.5])
    array([[1. , 1. ],
           [3.5, 0.5]])
    """
    offsets = np.subtract(x, codebook)  # (units, features)
    pull = offsets if J is None else offsets @ J
    return codebook + (rate * np.asarray(h) * pull.T).T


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
    """I(winner; class). Divided by I(C;X), it is the score of the paper's Fig. 2.

    Parameters
    ----------
    winners : (samples,) unit numbers
    targets : (samples, classes) one-hot or soft labels
    shape : (rows, columns)
    smoothing : float
        First spread each unit's counts over the lattice with a Gaussian of this width, so that
        only a map whose neighbouring units agree scores well.

    Returns
    -------
    The information, in nats.

    Examples
    --------
    >>> round(map_information([0, 1], [[1, 0], [0, 1]], (1, 2)), 3)  # log 2
    0.693
    """
    counts = unit_sums(np.asarray(winners), np.asarray(targets, dtype=float), shape)
    if smoothing:
        counts = spread(counts, smoothing, conserve=True)
    return mutual_information(counts.reshape(-1, counts.shape[-1]))
