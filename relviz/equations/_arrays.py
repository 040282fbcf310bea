"""Array helpers that the equations share."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Indices = NDArray[np.intp]

CACHE = 2**16  # numbers in a block of work: 1 MB, so that it stays in the processor's cache


def blocks(length: int, width: int, budget: int = CACHE) -> Iterator[slice]:
    """Slices that cover `length` items of `width` numbers each, `budget` numbers at a time."""
    size = max(1, budget // max(1, width))
    return (slice(start, min(start + size, length)) for start in range(0, length, size))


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
    """Each amount's share of its row. A row of zeros is shared equally."""
    total = amounts.sum(axis=-1, keepdims=True)
    equal = np.full(amounts.shape, 1 / amounts.shape[-1])
    return np.divide(amounts, total, out=equal, where=total > 0)
