"""The scene description: panels, the layers on them, and the state that selects what shows.

The state is the frame, the option taken in each `Choice`, the item pointed at in each `Targets`
layer, and the camera. A field may be `by(array, *keys)`: the array indexed by those entries of
the state. A layer that needs an entry which is None is not drawn, and neither is a NaN.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any, Literal, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike

WIDTH, HEIGHT = 840, 492  # with the player's two bars, what a 1280 x 720 projector leaves
FONT, LEADING = 12, 16
CAMERA = {"azimuth": -30.0, "elevation": 22.0}

Box: TypeAlias = tuple[float, float, float, float]  # left, top, width, height, in pixels
State: TypeAlias = dict[str, Any]
When: TypeAlias = Mapping[str, str | int]  # shown only at this frame, or with these options
ANY = -1  # in a `When`: only while some item of that kind is pointed at
Color: TypeAlias = str  # "#rrggbb", or "ink", "faint" or "paper", which follow the theme


@dataclass(frozen=True, eq=False)
class Varying:
    values: np.ndarray
    keys: tuple[str, ...]


def by(values: Any, *keys: str) -> Varying:
    """`values[state[keys[0]], state[keys[1]], ...]`, looked up when the picture is drawn."""
    return Varying(np.asarray(values), keys)


def array_of(value: Any) -> np.ndarray:
    """The whole array behind a field, whether it varies or not."""
    return value.values if isinstance(value, Varying) else np.asarray(value)


Numbers: TypeAlias = ArrayLike | Varying
Words: TypeAlias = str | Varying | tuple[str | Varying, ...]  # a tuple's parts are joined


@dataclass(frozen=True, eq=False, kw_only=True)
class Layer:
    name: str = ""
    when: When = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Image(Layer):
    """Values (rows, columns) in `colors`, or with no `colors` RGB(A) in [0, 1] on a last axis."""

    values: Numbers
    extent: tuple[float, float, float, float]  # outer edges: first column, last, first row, last
    colors: str | tuple[Color, ...] | None = None  # a matplotlib colour map, or a ramp's stops
    limits: tuple[float, float] = (0, 1)
    smooth: bool = False


@dataclass(frozen=True, eq=False)
class Points(Layer):
    xy: Numbers  # (..., 2), or (..., 3) in a panel with a z axis
    color: Color | Sequence[Color] | None = "ink"  # one for all, one each, or hollow
    size: float = 6
    edge: Color | None = None
    marker: Literal["circle", "square", "diamond"] = "circle"
    alpha: float = 1


@dataclass(frozen=True, eq=False)
class Lines(Layer):
    xy: Numbers  # (..., vertices, 2 or 3); segments and bars have two vertices
    color: Color = "ink"
    width: float = 1.5
    dashed: bool = False
    arrow: bool = False
    alpha: float = 1
    upto: Varying | None = None  # how many vertices of each line are drawn


@dataclass(frozen=True, eq=False)
class Ellipses(Layer):
    xy: Numbers  # (n, 2)
    radii: Numbers  # (n, 2, 2): each ellipse's two semi-axes, as vectors
    color: Color = "ink"
    width: float = 1.5


@dataclass(frozen=True, eq=False)
class Text(Layer):
    """Plain text, never markup. Its first line is centred vertically on `xy` plus `offset`."""

    xy: Numbers
    text: Words
    color: Color = "ink"
    align: Literal["left", "center", "right"] = "left"
    offset: tuple[float, float] = (0, 0)  # pixels, right and down
    bold: bool = False
    halo: bool = False


@dataclass(frozen=True, eq=False)
class Targets(Layer):
    """Invisible points. The one nearest the pointer, within `reach` pixels, is `state[key]`."""

    xy: Numbers  # (n, 2 or 3)
    key: str
    reach: float = 20
    along: Literal["x", "y", "xy"] = "xy"  # the directions in which distance counts


@dataclass(frozen=True)
class Axis:
    limits: tuple[float, float]  # left to right, or bottom to top
    label: str = ""
    ticks: Mapping[float, str] | None = None  # None asks for round numbers


@dataclass(frozen=True, eq=False)
class Panel:
    """A rectangle of the picture. With `z` it is a rotatable view of a cube."""

    box: Box
    x: Axis
    y: Axis
    layers: Sequence[Layer]
    title: Words = ""
    z: Axis | None = None
    framed: bool = True
    opaque: bool = False  # hides the panels under it
    action: Literal["probe", "paint"] | None = None  # pointer strokes go to the kernel
    name: str = ""
    when: When = field(default_factory=dict)

    @property
    def axes(self) -> list[Axis]:
        return [self.x, self.y, self.z] if self.z else [self.x, self.y]

    @property
    def limits(self) -> np.ndarray:
        """The starts of the axes, then their ends. Shape (2, axes)."""
        return np.array([axis.limits for axis in self.axes], dtype=float).T

    def layer(self, name: str) -> Any:
        return next(layer for layer in self.layers if layer.name == name)

    def overlaid(self, layers: Sequence[Layer]) -> "Panel":
        """A bare panel in the same place and coordinates, to draw other layers on top."""
        name = f"{self.name} overlay"
        return replace(self, layers=layers, title="", framed=False, action=None, name=name)


@dataclass(frozen=True)
class Choice:
    """A selector in the player. It needs no kernel, since all its options are in the scene."""

    key: str
    label: str
    options: Sequence[str]
    when: When = field(default_factory=dict)


Part = TypeVar("Part", Layer, Panel)


@dataclass(frozen=True, eq=False)
class Scene:
    panels: Sequence[Panel]
    description: str  # the picture in words, for screen readers
    captions: Sequence[str] = ("",)  # one for each frame
    opening: int = 0
    choices: Sequence[Choice] = ()

    @property
    def n_frames(self) -> int:
        return len(self.captions)

    @property
    def targets(self) -> dict[str, int]:
        """For each kind of thing that can be pointed at, how many there are."""
        layers = [k for panel in self.panels for k in panel.layers if isinstance(k, Targets)]
        return {layer.key: array_of(layer.xy).shape[-2] for layer in layers}

    def panel(self, name: str) -> Panel:
        return next(panel for panel in self.panels if panel.name == name)

    def numbered(self, named: Mapping[str, Any]) -> State:
        """The same mapping, with each choice's option as its index."""
        options = {choice.key: list(choice.options) for choice in self.choices}
        return {k: options[k].index(v) if k in options else v for k, v in named.items()}

    def state(self, frame: int, view: Mapping[str, Any]) -> State:
        """The whole state, from a frame and whatever `view` sets."""
        defaults = {choice.key: 0 for choice in self.choices} | dict.fromkeys(self.targets)
        return CAMERA | defaults | self.numbered(view) | {"frame": frame}

    def shown(self, parts: Sequence[Part], state: State) -> Iterator[Part]:
        """Those panels or layers that show in this state, with their varying fields looked up."""
        for part in parts:
            if all(_meets(state[key], index) for key, index in self.numbered(part.when).items()):
                given = {f.name: getattr(part, f.name) for f in fields(part)}
                found = {k: _look_up(v, state) for k, v in given.items() if _varies(v)}
                if all(value is not None for value in found.values()):
                    yield replace(part, **found)


def _meets(value: int | None, wanted: int) -> bool:
    return value is not None if wanted == ANY else value == wanted


def _varies(value: Any) -> bool:
    return isinstance(value, Varying) or (isinstance(value, tuple) and any(map(_varies, value)))


def _look_up(value: Any, state: State) -> Any:
    if isinstance(value, tuple):
        parts = [_look_up(part, state) for part in value]
        return None if any(part is None for part in parts) else "".join(map(str, parts))
    if not isinstance(value, Varying):
        return value
    index = tuple(state[key] for key in value.keys)
    return None if None in index else value.values[index]
