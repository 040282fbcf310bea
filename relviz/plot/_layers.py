"""What can be drawn on a panel. Places are in the panel's coordinates, and sizes in ems."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from relviz.plot._state import Numbers, Varying, When, Words

Color: TypeAlias = str  # "#rrggbb"; or "ink", "muted", "faint" or "paper", which follow the theme
Colors: TypeAlias = Color | Sequence[Color] | Numbers  # one, one each, or RGB(A) rows in [0, 1]
Align: TypeAlias = Literal["left", "center", "right"]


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
    xy: Numbers  # (n, 2), or (n, 3) in a panel with a z axis
    color: Colors | None = "ink"  # None leaves them hollow
    size: float = 0.4
    edge: Color | None = None
    marker: Literal["circle", "square", "diamond", "star"] = "circle"
    alpha: float = 1


@dataclass(frozen=True, eq=False)
class Lines(Layer):
    xy: Numbers  # (..., vertices, 2 or 3); a NaN breaks a line
    color: Colors = "ink"
    width: float = 0.1
    dashed: bool = False
    arrow: bool = False
    alpha: float = 1
    upto: Varying | None = None  # how many vertices of each line are drawn


@dataclass(frozen=True, eq=False)
class Ellipses(Layer):
    xy: Numbers  # (n, 2)
    radii: Numbers  # (n, 2, 2): each ellipse's two semi-axes, as vectors
    color: Colors = "ink"
    width: float = 0.1
    alpha: float = 1


@dataclass(frozen=True, eq=False)
class Shapes(Layer):
    """Filled polygons: bars, bands and sheets."""

    xy: Numbers  # (..., corners, 2 or 3)
    color: Colors = "faint"
    alpha: float = 1


@dataclass(frozen=True, eq=False)
class Surface(Layer):
    """Faces drawn like glass: `alpha` where they face the camera, and denser seen edge-on."""

    xy: Numbers  # (faces, 3 or 4 corners, 3), wound alike
    color: Color = "faint"
    alpha: float = 0.12


@dataclass(frozen=True, eq=False)
class Text(Layer):
    """Plain text, never markup, centred vertically on `xy`. It stays inside its panel.

    One text steps up or down to clear those before it. With n places and n texts, those that
    would overlap are left out.
    """

    xy: Numbers  # (2,) or (n, 2); 3 with a z axis
    text: Words | list[str]
    color: Color = "ink"
    align: Align = "left"
    offset: tuple[float, float] = (0, 0)  # right and down
    bold: bool = False
    halo: bool = False
    outside: bool = False  # in a margin of its own to the right of the panel, level with `xy`
    room: float | None = None  # cut to one line of this width, in the x axis's units


@dataclass(frozen=True, eq=False)
class Targets(Layer):
    """Invisible points. The one nearest the pointer, within `reach`, is `state[key]`."""

    xy: Numbers  # (n, 2 or 3)
    key: str
    reach: float = 1.4
    along: Literal["x", "y", "xy"] = "xy"  # the directions in which distance counts


@dataclass(frozen=True, eq=False)
class Handle(Layer):
    """Invisible points that can be dragged, where there is a kernel to answer."""

    key: str
    xy: Numbers  # (n, 2 or 3)
