"""What is on show: the frame, the options taken, the items pointed at, and the camera.

A field of a layer may be `by(array, *keys)`: the array indexed by those entries of the state.
A layer that needs an entry which is None is not drawn, and neither is a NaN.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

State: TypeAlias = dict[str, Any]
When: TypeAlias = Mapping[str, str | int]  # shown only at this frame, or with these options
ANY = -1  # in a `When`: only while some item of that kind is pointed at
NONE = -2  # and only while none is
CAMERA = {"azimuth": -30.0, "elevation": 22.0}


@dataclass(frozen=True, eq=False)
class Varying:
    values: np.ndarray
    keys: tuple[str, ...]


Numbers: TypeAlias = ArrayLike | Varying
Words: TypeAlias = str | Varying | tuple[str | Varying, ...]  # a tuple's parts are joined


def by(values: Any, *keys: str) -> Varying:
    """`values[state[keys[0]], state[keys[1]], ...]`, looked up when the picture is drawn."""
    return Varying(np.asarray(values), keys)


def array_of(value: Any) -> np.ndarray:
    """The whole array behind a field, whether it varies or not."""
    return value.values if isinstance(value, Varying) else np.asarray(value)


def varies(value: Any) -> bool:
    return isinstance(value, Varying) or (isinstance(value, tuple) and any(map(varies, value)))


def look_up(value: Any, state: State) -> Any:
    """A field's value in this state, or None if it needs an entry that is unset."""
    if not varies(value):
        return value
    if isinstance(value, tuple):
        parts = [look_up(part, state) for part in value]
        return None if any(part is None for part in parts) else "".join(map(str, parts))
    index = tuple(state.get(key) for key in value.keys)
    return None if None in index else value.values[index]


def meets(value: int | None, wanted: int) -> bool:
    return {ANY: value is not None, NONE: value is None}.get(wanted, value == wanted)
