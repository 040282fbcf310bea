"""A panel's layers as matplotlib artists. js/marks.js draws the same on a canvas."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import cycle

import numpy as np
from matplotlib.artist import Artist
from matplotlib.collections import LineCollection, PathCollection, PolyCollection
from matplotlib.image import BboxImage
from matplotlib.markers import MarkerStyle
from matplotlib.patches import FancyArrowPatch
from matplotlib.path import Path
from matplotlib.transforms import Bbox, IdentityTransform, Transform, TransformedBbox

from relviz.plot._colors import colormap, rgba
from relviz.plot._layers import Colors, Ellipses, Image, Layer, Lines, Points, Shapes, Surface
from relviz.plot._scene import Panel
from relviz.plot._state import Numbers, State

MARKERS = {"circle": "o", "square": "s", "diamond": "D", "star": "*"}
ARROWHEAD = "-|>, head_length=0.65, head_width=0.3"  # in ems
SHADES = 6  # of a surface, from face-on to edge-on
LIGHT = -0.33, 0.27, 0.27  # from the viewer's upper left, in the camera's axes
AMBIENT = 0.66


def marker_path(name: str) -> Path:
    """A marker's outline, about one unit across. The player is sent the same."""
    marker = MarkerStyle(MARKERS[name])
    return marker.get_path().transformed(marker.get_transform())


def camera(state: State) -> np.ndarray:
    """The screen's right and up, and the line of sight, as rows."""
    a, e = np.radians([state["azimuth"], state["elevation"]])
    right = np.cos(a), -np.sin(a), 0
    up = np.sin(e) * np.sin(a), np.sin(e) * np.cos(a), np.cos(e)
    return np.array([right, up, np.cross(right, up)])


def _colors(color: Colors | None, alpha: float) -> np.ndarray | str:
    return "none" if color is None else rgba(color).reshape(-1, 4) * [1, 1, 1, alpha]


@dataclass
class Marks:
    """Makes the artists of one panel in one state."""

    panel: Panel
    state: State
    transform: Transform  # from what `project` returns to the display
    em: float  # in points
    far_slopes: np.ndarray = field(init=False)  # of opaque ground, as `_seen` gives their corners

    def project(self, xy: Numbers) -> np.ndarray:
        """Points as they are, or as the camera sees them in [0, 1]². Shape (lines, points, 2)."""
        points = np.array(xy, dtype=float, ndmin=2)
        if not points.size:
            return np.empty((0, 1, 2))
        if self.panel.z:
            points = self._seen(self.panel.fractions(points))[..., :2]
        return points.reshape(-1, *points.shape[-2:])

    def artists(self, layer: Layer) -> Iterator[Artist]:
        """What shows of a layer. Targets and handles are invisible, and text is not a mark."""
        match layer:
            case Image():
                yield self._image(layer)
            case Points():
                yield self._points(layer)
            case Lines():
                yield self._lines(layer)
                if layer.arrow:
                    yield from self._arrowheads(layer)
            case Ellipses():
                yield self._lines(_outlines(layer))
            case Shapes():
                corners, colors = self.project(layer.xy), _colors(layer.color, layer.alpha)
                yield PolyCollection(list(corners), fc=colors, lw=0, transform=self.transform)
            case Surface(alpha=1):
                yield self._ground(layer)
            case Surface() if np.asarray(layer.xy).size:
                yield from self._surface(layer)

    def _image(self, layer: Image) -> Artist:
        # A BboxImage runs right and up, so the values are turned round where the axes do not.
        corners = np.reshape(layer.extent, (2, 2)).T
        first, last = self.transform.transform(corners)
        dx, dy = np.where(last < first, -1, 1)
        box = TransformedBbox(Bbox(np.sort(corners, axis=0)), self.transform)
        method = "bilinear" if layer.smooth else "nearest"
        image = BboxImage(box, origin="lower", interpolation=method)
        values = np.asarray(layer.values)[::dy, ::dx]
        image.set_data(values if layer.colors else rgba(values.astype(float)))
        image.set(cmap=colormap(layer.colors or "gray"), clim=layer.limits)
        return image

    def _points(self, layer: Points) -> Artist:
        return PathCollection(
            [marker_path(layer.marker)],
            [(layer.size * self.em) ** 2],
            offsets=self.project(layer.xy).reshape(-1, 2),
            offset_transform=self.transform,
            transform=IdentityTransform(),
            facecolors=_colors(layer.color, layer.alpha),
            edgecolors=_colors(layer.edge, layer.alpha),
            linewidths=self.em * min(0.14, layer.size / 8),
        )

    def _lines(self, layer: Lines) -> Artist:
        lines = self.project(layer.xy)
        if layer.draped:
            # A point is out of sight if a slope that faces away covers it, and is no further off.
            seen = self._seen(self.panel.fractions(layer.xy)).reshape(*lines.shape[:2], 1, 3)
            low, high = self.far_slopes.min(axis=1), self.far_slopes.max(axis=1)
            covered = (seen >= low).all(axis=-1) & (seen <= high)[..., :2].all(axis=-1)
            lines = np.where(covered.any(axis=-1, keepdims=True), np.nan, lines)
        return LineCollection(
            list(lines[:, : layer.upto]),
            colors=_colors(layer.color, layer.alpha),
            linewidths=layer.width * self.em,
            linestyle=(0, (0.4 / layer.width, 0.3 / layer.width)) if layer.dashed else "solid",
            joinstyle="round",
            snap=False,
            transform=self.transform,
        )

    def _arrowheads(self, layer: Lines) -> Iterator[Artist]:
        lines = self.project(layer.xy)[:, : layer.upto]
        for line, color in zip(lines, cycle(_colors(layer.color, layer.alpha))):
            if np.isfinite(line[-2:]).all() and len(line) > 1:
                head = FancyArrowPatch(*line[-2:], arrowstyle=ARROWHEAD, shrinkB=0)
                head.set(mutation_scale=self.em, color=color, lw=0, transform=self.transform)
                yield head

    def _seen(self, cube: np.ndarray) -> np.ndarray:
        """Fractions of the axes as places on the screen, and how far back they lie on the floor."""
        right, up, _ = camera(self.state)
        return (
            0.5
            + (cube - 0.5)
            @ np.array([right, self.panel.stretch * up, np.cross((0, 0, 1), right)]).T
        )

    def _ground(self, layer: Surface) -> Artist:
        """Lit faces from the back to the front. Each has an edge, which closes the seams."""
        cube = self.panel.fractions(layer.xy)
        if layer.rise is not None:
            cube[..., 2] += (cube[..., 2] - cube[..., 2].min()) * (np.asarray(layer.rise) - 1)
        seen, normals = self._seen(cube), _normals(cube) @ camera(self.state).T
        colors = rgba(layer.color)[..., :3] * (AMBIENT + normals @ LIGHT)[:, None].clip(0, 1)
        self.far_slopes, order = seen[normals[:, 2] < 0], np.argsort(-seen[..., 2].sum(axis=1))
        return PolyCollection(
            list(seen[order, :, :2]), color=colors[order], lw=self.em / 16, transform=self.transform
        )

    def _surface(self, layer: Surface) -> Iterator[Artist]:
        """Faces that look alike are filled as one path, which leaves no seams between them."""
        flat = self.project(layer.xy)
        facing = _normals(self.panel.fractions(layer.xy)) @ camera(self.state)[2]
        shades = np.sign(facing) * np.ceil(np.abs(facing) * SHADES)
        for shade in np.unique(shades[np.abs(shades) > 0]):
            path = Path.make_compound_path_from_polys(flat[shades == shade])
            color = _colors(layer.color, min(1, layer.alpha * (SHADES / abs(shade)) ** 0.6))
            yield PathCollection([path], facecolors=color, linewidths=0, transform=self.transform)


def _normals(faces: np.ndarray) -> np.ndarray:
    normals = np.cross(faces[:, 2] - faces[:, 0], faces[:, -1] - faces[:, 1])
    return normals / (np.linalg.norm(normals, axis=1, keepdims=True) + 1e-12)


def _outlines(layer: Ellipses) -> Lines:
    circle = Path.unit_regular_polygon(32).vertices
    centers, radii = np.asarray(layer.xy), np.asarray(layer.radii)
    outlines = centers.reshape(-1, 1, 2) + circle @ radii.reshape(-1, 2, 2)
    return Lines(outlines, layer.color, layer.width, alpha=layer.alpha)
