"""Settings as plain values, which can be compared, remembered and written down as code."""

from collections.abc import Container, Hashable, Mapping
from os import PathLike, fspath
from random import randrange
from typing import Any, TypeAlias

import numpy as np

Settings: TypeAlias = dict[str, Any]
Changes: TypeAlias = Mapping[str, Any]  # to settings, to the view, or to the frame


def without(values: Changes, names: Container[str]) -> Settings:
    return {name: value for name, value in values.items() if name not in names}


def plain(value: Any) -> Any:
    """A setting as Python's own immutable values, where it can be."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if type(value) in (list, range, tuple):
        return tuple(map(plain, value))
    return fspath(value) if isinstance(value, PathLike) else value


def plain_settings(settings: Changes) -> Settings:
    """Plain settings. The seed becomes a number, so that the code for a view can recreate it."""
    settings = {name: plain(value) for name, value in settings.items()}
    seed = settings.get("random_state", 0)
    if seed is None:
        settings["random_state"] = randrange(10**6)
    elif not isinstance(seed, int) or seed < 0:
        raise ValueError(f"random_state must be a whole number from 0, not {seed!r}.")
    return settings


def is_literal(value: object) -> bool:
    """Whether a plain value's `repr` is Python that recreates it."""
    if isinstance(value, tuple):
        return all(map(is_literal, value))
    return isinstance(value, str | int | None) or (type(value) is float and np.isfinite(value))


def key_of(value: object) -> Hashable:
    """Equal for equal plain values, and for one and the same array or table."""
    if isinstance(value, list | tuple):
        return tuple(map(key_of, value))
    if isinstance(value, Mapping):
        return frozenset(map(key_of, value.items()))
    try:
        hash(value)
    except TypeError:
        return id, id(value)
    return type(value), value
