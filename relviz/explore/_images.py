"""The `images` argument, for the explorers that take one."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

WANTED = (
    "images must be a grey or RGB picture for each of the {:,} rows of X, all of one size and "
    "finite; or the (height, width) into which a row of X folds"
)


def check_images(images: Any, X: Any) -> list[ArrayLike]:
    """A picture for each row. None is read or copied until it is shown."""
    try:
        if np.ndim(next(iter(images))) == 0:
            images = np.asarray(X, dtype=float).reshape(len(X), *images)
        shape, *others = {(len(images), *np.shape(image)) for image in images}
    except (TypeError, ValueError, StopIteration) as error:
        raise ValueError(f"{WANTED.format(len(X))}. {error}") from error
    channels = shape[3:] in ((), (1,), (3,), (4,))
    if not (channels and len(shape) > 2 and len(images) == len(X)) or others:
        raise ValueError(f"{WANTED.format(len(X))}; got shape {shape}.")
    return list(images)
