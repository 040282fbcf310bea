"""What can be drawn on a panel. Places are in the panel's coordinates, and sizes in ems.

Any array or text may be `by(...)`, and then follows the state.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

import numpy as np

from relviz.plot._state import Numbers, Varying, When, Words

Color: TypeAlias = str  # "#rrggbb"; or "ink", "muted", "faint" or "paper", which follow the theme
Colors: TypeAlias = Color | Sequence[Color] | Numbers  # one, one each, or RGB(A) rows in [0, 1]
Align: TypeAlias = Literal["left", "center", "right"]


@dataclass(frozen=True, eq=False, kw_only=True)
class Layer:
    """What all layers take, as keywords.

    Parameters
    ----------
    name : str
        The label of its artist in a matplotlib figure.
    when : dict
        It shows only in this state, such as `{"frame": 0}` or `{"glyph": "ellipses"}`.
    jumps : bool
        Whether it goes straight from one frame to the next, as a pick does. Otherwise its places
        and colours glide while the scene plays.
    """

    name: str = ""
    when: When = field(default_factory=dict)
    jumps: bool = False

    @property
    def kind(self) -> str:
        """The name of the function that draws it, in both renderers."""
        return type(self).__name__.lower()


@dataclass(frozen=True, eq=False)
class Image(Layer):
    """A grid of values in a colour map, or of colours.

    Parameters
    ----------
    values : array of shape (rows, columns), or with no `colors` (rows, columns, 3 or 4)
        RGB(A) runs from 0 to 1. In a colour map, NaN is left blank.
    extent : (x0, x1, y0, y1)
        The outer edges of the first and last column, and of the first and last row.
    colors : the name of a matplotlib colour map, a tuple of a ramp's colours, or None
    limits : (low, high)
        The values at the two ends of the colour map.
    smooth : bool
        Whether to blend between the cells.
    name, when, jumps : see `Layer`

    Examples
    --------
    >>> from relviz import plot
    >>> heat = plot.Image([[0, 1], [2, 3]], (0, 1, 0, 1), "viridis", limits=(0, 3))
    """

    values: Numbers
    extent: tuple[float, float, float, float]
    colors: str | tuple[Color, ...] | None = None
    limits: tuple[float, float] = (0, 1)
    smooth: bool = False

    @property
    def xy(self) -> np.ndarray:
        """The outer corners of the first cell and the last."""
        return np.reshape(self.extent, (2, 2)).T


@dataclass(frozen=True, eq=False)
class Points(Layer):
    """A marker at each place.

    Parameters
    ----------
    xy : array of shape (n, 2), or (n, 3) in a panel with a z axis
    color : a colour, one for each point, or None to leave them hollow
        A colour is "#rrggbb", a row of RGB(A), or one of the theme's: "ink", "muted", "faint"
        and "paper".
    size : float
        The diameter, in ems.
    edge : a colour, or None
    marker : {"circle", "square", "diamond", "star"}
    alpha : float
    name, when, jumps : see `Layer`

    Examples
    --------
    >>> from relviz import plot
    >>> dots = plot.Points([(0, 0), (1, 2)], plot.class_colors(2), size=0.6)
    """

    xy: Numbers
    color: Colors | None = "ink"
    size: float = 0.4
    edge: Color | None = None
    marker: Literal["circle", "square", "diamond", "star"] = "circle"
    alpha: float = 1


@dataclass(frozen=True, eq=False)
class Lines(Layer):
    """Lines through vertices.

    Parameters
    ----------
    xy : array of shape (..., vertices, 2 or 3)
        A NaN breaks a line.
    color : a colour, or one for each line
    width : float, in ems
    dashed : bool
    arrow : bool
        Whether each line ends in an arrowhead.
    alpha : float
    upto : `by(counts, ...)` or None
        How many vertices of each line are drawn.
    draped : bool
        Whether they lie on an opaque `Surface` that comes before them, which then hides their far
        parts.
    name, when, jumps : see `Layer`

    Examples
    --------
    >>> from relviz import plot
    >>> path = plot.Lines([(0, 0), (1, 1), (2, 0)], upto=plot.by([2, 3], "frame"))
    """

    xy: Numbers
    color: Colors = "ink"
    width: float = 0.1
    dashed: bool = False
    arrow: bool = False
    alpha: float = 1
    upto: Varying | None = None
    draped: bool = False


@dataclass(frozen=True, eq=False)
class Ellipses(Layer):
    """The outlines of ellipses.

    Parameters
    ----------
    xy : array of shape (n, 2)
        The centres.
    radii : array of shape (n, 2, 2)
        Each ellipse's two semi-axes, as vectors.
    color : a colour, or one for each ellipse
    width : float, in ems
    alpha : float
    name, when, jumps : see `Layer`

    Examples
    --------
    >>> from relviz import plot
    >>> tilted = plot.Ellipses([(0, 0)], [[(1, 1), (-0.2, 0.2)]])
    """

    xy: Numbers
    radii: Numbers
    color: Colors = "ink"
    width: float = 0.1
    alpha: float = 1


@dataclass(frozen=True, eq=False)
class Shapes(Layer):
    """Filled polygons: bars, bands and sheets.

    Parameters
    ----------
    xy : array of shape (..., corners, 2 or 3)
    color : a colour, or one for each polygon
    alpha : float
    name, when, jumps : see `Layer`

    Examples
    --------
    >>> from relviz import plot
    >>> triangle = plot.Shapes([(0, 0), (1, 0), (0, 1)], plot.ACCENT, alpha=0.3)
    """

    xy: Numbers
    color: Colors = "faint"
    alpha: float = 1


@dataclass(frozen=True, eq=False)
class Surface(Layer):
    """Faces in a panel with a z axis: a sheet of glass, or opaque ground.

    Parameters
    ----------
    xy : array of shape (faces, 3 or 4, 3)
        The corners, which go the same way round on every face: anticlockwise, seen from above.
    color : a colour, or one for each face
    alpha : float
        Of a face that is seen from the front. Seen from the side it is denser. At 1 the faces are
        lit and hide each other, and none may overhang another.
    rise : `by(factors, ...)` or None
        What its z is multiplied by.
    name, when, jumps : see `Layer`

    Examples
    --------
    >>> from relviz import plot
    >>> floor = plot.Surface([[(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)]])
    """

    xy: Numbers
    color: Colors = "faint"
    alpha: float = 0.12
    rise: Varying | None = None


@dataclass(frozen=True, eq=False)
class Text(Layer):
    """Plain text, never markup, that stays inside its panel.

    One text steps up or down to clear those before it. With n places and n texts, those that
    would overlap are left out.

    Parameters
    ----------
    xy : array of shape (2,) or (n, 2); 3 with a z axis
        The text is level with this point.
    text : str, a tuple of parts to join, or a list of n texts
    color : a colour
    align : {"left", "center", "right"}
    offset : (right, down), in ems
    bold : bool
    halo : bool
        Whether to set it off from what is behind it.
    outside : bool
        Whether it stands in a margin to the right of the panel.
    room : float or None
        If given, the text is cut to one line of this width, in the x axis's units.
    name, when, jumps : see `Layer`

    Examples
    --------
    >>> from relviz import plot
    >>> tag = plot.Text((0.5, 0.5), "the middle", align="center", halo=True)
    """

    xy: Numbers
    text: Words | list[str]
    color: Color = "ink"
    align: Align = "left"
    offset: tuple[float, float] = (0, 0)
    bold: bool = False
    halo: bool = False
    outside: bool = False
    room: float | None = None


@dataclass(frozen=True, eq=False)
class Targets(Layer):
    """Invisible points. The index of the one nearest the pointer goes into the state.

    Parameters
    ----------
    xy : array of shape (n, 2 or 3)
    key : str
        The entry of the state, for `by`. It is None while nothing is pointed at.
    reach : float
        How near the pointer must be, in ems.
    along : {"xy", "x", "y"}
        The directions in which that distance counts.
    name, when, jumps : see `Layer`

    Examples
    --------
    >>> from relviz import plot
    >>> xy = [(0, 0), (1, 2)]
    >>> ring = plot.Points(plot.by(xy, "row"), None, 1, plot.ACCENT)
    >>> layers = [plot.Points(xy), plot.Targets(xy, "row"), ring]
    """

    xy: Numbers
    key: str
    reach: float = 1.4
    along: Literal["x", "y", "xy"] = "xy"


@dataclass(frozen=True, eq=False)
class Handle(Layer):
    """Invisible points that can be dragged, where there is a kernel to answer.

    Parameters
    ----------
    key : str
        The gesture that the `Exhibit` responds to has this key, and the point's index.
    xy : array of shape (n, 2 or 3)
    name, when, jumps : see `Layer`

    Examples
    --------
    >>> from relviz import plot
    >>> layers = [plot.Points([(0, 0)], size=1), plot.Handle("probe", [(0, 0)])]
    """

    key: str
    xy: Numbers
