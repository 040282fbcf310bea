"""Checks of settings and sizes, with errors that name the cause."""

from collections.abc import Iterator
from numbers import Integral, Real
from typing import Any

import numpy as np
from sklearn.utils.validation import check_random_state

MOST_BYTES = 4e9  # for any one array
CACHE = 2**16  # numbers in a block of work, so that it stays in the processor's cache

Seed = int | np.random.RandomState | None


def check_choice(name: str, value: object, choices: tuple[str, ...]) -> None:
    """Refuse a setting that is not one of these names."""
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}; got {value!r}.")


def check_number(
    name: str, value: Any, least: float, most: float, auto: float | None = None
) -> Any:
    """A setting within its range, whole if `least` is; "auto" stands for `auto`, if given.

    scikit-learn's `check_scalar` lets NaN through, and knows nothing of "auto".
    """
    if auto is not None and isinstance(value, str) and value == "auto":
        return auto
    whole = isinstance(least, int)
    numeric = isinstance(value, Integral if whole else Real)
    if not (numeric and least <= value <= most):
        kind = ("'auto' or " if auto is not None else "") + ("a whole" if whole else "a")
        raise ValueError(f"{name} must be {kind} number from {least:,} to {most:,}; got {value!r}.")
    return int(value) if whole else float(value)


def check_seed(random_state: Seed) -> np.random.RandomState:
    """A generator for `random_state` that is never numpy's global one."""
    return np.random.RandomState() if random_state is None else check_random_state(random_state)


def check_size(what: str, shape: tuple[int, ...], advice: str) -> None:
    """Refuse an array of floats that is over the limit or finds no room, before any work."""
    size = 8 * np.prod(shape, dtype=float)
    cause = f"the limit is {MOST_BYTES / 1e9:g} GB"
    if size <= MOST_BYTES:
        try:  # half as much again, to work in. Memory that is never written to costs nothing.
            np.empty(int(1.5 * size), dtype=np.uint8)
            return
        except MemoryError:
            cause = "this process has too little left"
    raise ValueError(
        f"{what} ({' x '.join(f'{n:,}' for n in shape)}) would take {size / 1e9:,.1f} GB "
        f"of memory, and {cause}. {advice}"
    )


def blocks(length: int, width: int, budget: int = CACHE) -> Iterator[slice]:
    """Slices that cover `length` items of `width` numbers each, `budget` numbers at a time."""
    size = max(1, budget // max(1, width))
    return (slice(start, min(start + size, length)) for start in range(0, length, size))
