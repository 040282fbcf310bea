"""Array helpers that the equations share."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]
Indices = NDArray[np.intp]


def floats(*arguments: ArrayLike) -> list[Array]:
    """Each argument as an array of floats, so that the equations take lists too."""
    return [np.asarray(argument, dtype=float) for argument in arguments]


def softmax_in_place(logits: Array) -> Array:
    """Softmax over the first axis, along which numpy sums a short axis many times faster."""
    logits -= logits.max(axis=0)
    np.exp(logits, out=logits)
    logits *= 1 / logits.sum(axis=0)
    return logits


def squared_norms(vectors: Array) -> Array:
    """The squared lengths of vectors that lie along the first axis."""
    return np.einsum("i...,i...->...", vectors, vectors)


def shares(amounts: Array) -> Array:
    """Each amount's share of its row. A row of zeros stays zero."""
    total = amounts.sum(axis=-1, keepdims=True)
    return np.divide(amounts, total, out=np.zeros(amounts.shape), where=total > 0)
