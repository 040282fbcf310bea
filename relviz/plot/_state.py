"""What is on show: the frame, the options taken, the items pointed at, and the camera.

A field of a layer may be `by(array, *keys)`: the array indexed by those entries of the state.
A layer that needs an entry which is None is not drawn, and neither is a NaN.
"""

from collections.abc import Mapping
from dataclasses import dataclass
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


def as_varying(value: Numbers) -> Varying:
    """A field as a `Varying`, which has no keys if the field is constant."""
    return value if isinstance(value, Varying) else by(value)


def varies(value: object) -> bool:
    """Whether a field depends on the state."""
    return isinstance(value, Varying) or (isinstance(value, tuple) and any(map(varies, value)))


def look_up(value: Any, state: State) -> Any:
    """A field's value in this state, or None if it needs an entry that is unset."""
    if not varies(value):
        return value
    if isinstance(value, tuple):
        parts = [look_up(part, state) for part in value]
        return None if None in parts else "".join(map(str, parts))
    index = tuple(state.get(key) for key in value.keys)
    return None if None in index else value.values[index]


def meets(value: int | None, wanted: int | str) -> bool:
    """Whether an entry of the state is what a `When` asks for."""
    return wanted in (value, NONE if value is None else ANY)
