"""A panel's layers as matplotlib artists. js/marks.js draws the same on a canvas."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
from matplotlib.artist import Artist
from matplotlib.collections import LineCollection, PathCollection, PolyCollection
from matplotlib.image import BboxImage
from matplotlib.markers import MarkerStyle
from matplotlib.path import Path
from matplotlib.transforms import Bbox, IdentityTransform, Transform, TransformedBbox

from relviz.plot._colors import pixels, rgba
from relviz.plot._form import PanelBox
from relviz.plot._layers import Colors, Ellipses, Image, Lines, Points, Shapes, Surface
from relviz.plot._state import Numbers, State

MARKERS = {"circle": "o", "square": "s", "diamond": "D", "star": "*"}
ARROWHEAD = 0.15, -0.5 + 0.3j, -0.5 - 0.3j  # in ems, pointing right


def marker_path(name: str) -> Path:
    """A marker's outline, about one unit across. The player is sent the same."""
    marker = MarkerStyle(MARKERS[name])
    return marker.get_path().transformed(marker.get_transform())


def camera(state: State) -> np.ndarray:
    """The screen's right and up, the line of sight, and the back of the floor, as rows."""
    a, e = np.radians([state["azimuth"], state["elevation"]])
    right, back = (np.cos(a), -np.sin(a), 0), np.array([np.sin(a), np.cos(a), 0])
    up = np.sin(e) * back + (0, 0, np.cos(e))
    return np.array([right, up, np.cross(right, up), back])


def _colors(color: Colors | None, alpha: float) -> np.ndarray | str:
    return "none" if color is None else rgba(color).reshape(-1, 4) * [1, 1, 1, alpha]


@dataclass
class Marks:
    """Makes the artists of one panel in one state. Each kind of mark has a method of its name."""

    place: PanelBox
    state: State
    ems: Transform  # from the form to the display
    em: float  # in points
    far_slopes: np.ndarray = field(init=False)  # the projected faces of a surface that look away

    def project(self, xy: Numbers) -> np.ndarray:
        """Each point's x and y in the form, how near it is and how far back: (lines, n, 4)."""
        panel, (left, top, width, height) = self.place.content, self.place.box
        centred = np.atleast_2d(panel.fractions(xy) - 0.5)
        axes = camera(self.state) if panel.z else np.eye(4, 2)
        seen = centred.reshape(-1, *centred.shape[-2:]) @ axes.T
        middle = left + width / 2, top + height / 2, 0, 0
        return middle + seen * (width, -height * panel.stretch, width, width)

    def image(self, layer: Image) -> Iterator[Artist]:
        # A transformed box keeps its orientation, so the first row lies at the first corner.
        box = TransformedBbox(Bbox(self.project(layer.xy)[0, :, :2]), self.ems)
        method = "bilinear" if layer.smooth else "nearest"
        image = BboxImage(box, origin="upper", interpolation=method)
        image.set_data(pixels(layer, np.asarray(layer.values)))
        yield image

    def points(self, layer: Points) -> Iterator[Artist]:
        yield PathCollection(
            [marker_path(layer.marker)],
            [(layer.size * self.em) ** 2],
            offsets=self.project(layer.xy).reshape(-1, 4)[:, :2],
            offset_transform=self.ems,
            transform=IdentityTransform(),
            facecolors=_colors(layer.color, layer.alpha),
            edgecolors=_colors(layer.edge, layer.alpha),
            linewidths=self.em * min(0.14, layer.size / 8),
        )

    def lines(self, layer: Lines) -> Iterator[Artist]:
        lines, colors = self.project(layer.xy)[:, : layer.upto], _colors(layer.color, layer.alpha)
        if layer.draped:
            # A point is out of sight if a slope that faces away covers it, and is no further off.
            past = lines[:, :, None] >= self.far_slopes.min(axis=1)
            within = past & (lines[:, :, None] <= self.far_slopes.max(axis=1))
            lines[(within[..., 0] & within[..., 1] & past[..., 3]).any(axis=-1)] = np.nan
        yield LineCollection(
            list(lines[..., :2]),
            colors=colors,
            linewidths=layer.width * self.em,
            linestyle=(0, (0.4 / layer.width, 0.3 / layer.width)) if layer.dashed else "solid",
            joinstyle="round",
            snap=False,
            transform=self.ems,
        )
        if layer.arrow and lines.shape[1] > 1:
            before, tips = (lines[:, -2:, :2] @ (1, 1j)).T[..., None]
            heads = tips + np.exp(1j * np.angle(tips - before)) * ARROWHEAD
            yield self._filled(np.dstack([heads.real, heads.imag]), colors)

    def ellipses(self, layer: Ellipses) -> Iterator[Artist]:
        circle = Path.unit_regular_polygon(32).vertices
        outlines = np.asarray(layer.xy).reshape(-1, 1, 2) + circle @ np.asarray(layer.radii)
        return self.lines(Lines(outlines, layer.color, layer.width, alpha=layer.alpha))

    def shapes(self, layer: Shapes) -> Iterator[Artist]:
        yield self._filled(self.project(layer.xy), _colors(layer.color, layer.alpha))

    def surface(self, layer: Surface) -> Iterator[Artist]:
        """Faces from the back to the front. Opaque ones are lit, and edges close their seams."""
        rise = 1 if layer.rise is None else layer.rise
        faces = self.project(np.asarray(layer.xy) * np.array([1, 1, rise]))
        normals = np.cross(faces[:, -1, :3] - faces[:, 1, :3], faces[:, 2, :3] - faces[:, 0, :3])
        x, y, facing = normals.T / (np.linalg.norm(normals, axis=1) + 1e-12)
        self.far_slopes = faces[facing < 0]
        colors = rgba(layer.color) * np.ones((len(faces), 1))
        colors[:, 3] = layer.alpha / np.maximum(abs(facing) ** 0.6, layer.alpha)
        if opaque := layer.alpha == 1:  # the light is at the viewer's upper left
            colors[:, :3] *= (0.66 + 0.27 * (facing - y) - 0.33 * x).clip(0, 1)[:, None]
        order = np.argsort(-faces[..., 3].sum(axis=1))
        yield self._filled(faces[order], colors[order], self.em / 16 if opaque else 0)

    def _filled(self, corners: np.ndarray, colors: Colors, edge: float = 0) -> Artist:
        return PolyCollection(list(corners[..., :2]), color=colors, lw=edge, transform=self.ems)
