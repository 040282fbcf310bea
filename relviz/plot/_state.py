"""What is on show: the frame, the options taken, the items pointed at, and the camera.

A field of a layer may be `by(array, *keys)`: the array indexed by those entries of the state.
A layer that needs an entry which is None is not drawn, and neither is a NaN.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, is_dataclass
from functools import cached_property
from heapq import nlargest
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

State: TypeAlias = dict[str, Any]  # the frame, indices of options and items, and angles
View: TypeAlias = Mapping[str, str | float | None]  # some of a state, with options by name
When: TypeAlias = Mapping[str, str | int]  # shown only at this frame, or with these options
ANY = "any"  # in a `When`: only while some item of that kind is pointed at
NONE = "none"  # and only while none is
CAMERA = {"azimuth": -30.0, "elevation": 22.0}


@dataclass(frozen=True, eq=False)
class Varying:
    """An array whose first axes are indexed by entries of the state. `by` makes one."""

    values: np.ndarray
    keys: tuple[str, ...]

    @cached_property
    def longest_texts(self) -> list[str]:
        """The twenty longest values as text, longest first. The layout measures only these."""
        texts = dict.fromkeys(map(str, self.values.ravel().tolist()))
        return nlargest(20, texts, key=len) or [""]


Numbers: TypeAlias = ArrayLike | Varying
Words: TypeAlias = str | Varying | tuple[str | Varying, ...]  # a tuple's parts are joined


def by(values: ArrayLike, *keys: str) -> Varying:
    """An array or a list of texts that is indexed by the state when the picture is drawn.

    Parameters
    ----------
    values : array
        Numbers, colours or texts, with one leading axis for each key.
    *keys : str
        Each is "frame", the key of a `Choice`, or the key of some `Targets`.

    Returns
    -------
    Varying
        It stands for `values[state[keys[0]], state[keys[1]], ...]`.

    Examples
    --------
    >>> from relviz import plot
    >>> headline = plot.by(["Before", "After"], "frame")
    >>> print(plot.look_up(headline, {"frame": 1}))
    After
    """
    return Varying(np.asarray(values), keys)


def stacked(parts: Sequence[Any], key: str) -> Any:
    """Scenes of one build, or like parts of them, as one: whatever differs is `by` the key.

    A line that has fewer vertices than the others repeats its last.
    """
    first = parts[0]
    if all(part is first for part in parts):
        return first
    if isinstance(first, Varying):
        inner = as_varying(stacked([part.values for part in parts], key))
        return Varying(inner.values, inner.keys + first.keys)
    if is_dataclass(first):
        names = (field.name for field in fields(first))
        alike = {name: stacked([getattr(part, name) for part in parts], key) for name in names}
        return type(first)(**alike)  # type: ignore[misc]
    if isinstance(first, list | tuple):
        return type(first)(stacked(items, key) for items in zip(*parts, strict=True))
    if all(np.array_equal(part, first) for part in parts):
        return first
    if not isinstance(first, str):
        shape = np.max([part.shape for part in parts], axis=0)
        parts = [np.pad(part, [(0, n) for n in shape - part.shape], "edge") for part in parts]
    return by(parts, key)


def as_varying(value: Numbers) -> Varying:
    """A field as a `Varying`, which has no keys if the field is constant."""
    return value if isinstance(value, Varying) else by(value)


def varies(value: object) -> bool:
    """Whether a field depends on the state."""
    return isinstance(value, Varying) or (isinstance(value, tuple) and any(map(varies, value)))


def look_up(value: Any, state: State) -> Any:
    """A field's value in this state, or None if it needs an entry that is unset."""
    if isinstance(value, tuple):
        parts = [look_up(part, state) for part in value]
        return None if None in parts else "".join(map(str, parts))
    if not isinstance(value, Varying):
        return value
    index = tuple(state.get(key) for key in value.keys)
    return None if None in index else value.values[index]


def meets(value: int | None, wanted: int | str) -> bool:
    """Whether an entry of the state is what a `When` asks for."""
    return wanted in (value, NONE if value is None else ANY)
