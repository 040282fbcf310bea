"""A panel's layers as matplotlib artists. js/marks.js draws the same on a canvas."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.collections import LineCollection, PathCollection, PolyCollection
from matplotlib.markers import MarkerStyle
from matplotlib.path import Path
from matplotlib.transforms import IdentityTransform, Transform

from relviz.plot._colors import rgba
from relviz.plot._layers import Lines, Points, Shapes, Surface
from relviz.plot._scene import Panel
from relviz.plot._state import State

MARKERS = {"circle": "o", "square": "s", "diamond": "D", "star": "*"}
SHADES = 6  # of a surface, from face-on to edge-on


def camera(state: State) -> np.ndarray:
    """The screen's right and up, and the line of sight, as rows."""
    a, e = np.radians([state["azimuth"], state["elevation"]])
    right = np.cos(a), -np.sin(a), 0
    up = np.sin(e) * np.sin(a), np.sin(e) * np.cos(a), np.cos(e)
    return np.array([right, up, np.cross(right, up)])


def _colors(color: Any, alpha: float = 1) -> Any:
    return "none" if color is None else rgba(color).reshape(-1, 4) * [1, 1, 1, alpha]


@dataclass
class Marks:
    """A method for each kind of layer, named after it."""

    panel: Panel
    state: State
    transform: Transform  # from what `flat` returns to the display
    size: np.ndarray  # the panel's width and height, in ems
    em: float  # in points

    def fractions(self, xy: Any) -> np.ndarray:
        start, end = self.panel.limits
        xy = np.asarray(xy, dtype=float)
        return (xy - start) / (end - start) if xy.size else np.empty((0, 1, len(start)))

    def flat(self, xy: Any) -> np.ndarray:
        """Points as they are, or as the camera sees them in [0, 1]²."""
        if self.panel.z or not np.size(xy):
            seen = camera(self.state)[:2, : len(self.panel.limits[0])]
            return 0.5 + (self.fractions(xy) - 0.5) @ seen.T
        return np.asarray(xy, dtype=float)

    def points(self, layer: Points) -> Iterator[Artist]:
        marker = MarkerStyle(MARKERS[layer.marker])
        yield PathCollection(
            [marker.get_path().transformed(marker.get_transform())],
            [(layer.size * self.em) ** 2],
            offsets=self.flat(layer.xy).reshape(-1, 2),
            offset_transform=self.transform,
            transform=IdentityTransform(),
            facecolors=_colors(layer.color, layer.alpha),
            edgecolors=_colors(layer.edge, layer.alpha),
            linewidths=self.em * min(0.14, layer.size / 8),
        )

    def lines(self, layer: Any) -> Iterator[Artist]:
        xy = self.flat(layer.xy)
        lines = xy.reshape(-1, *xy.shape[-2:])[:, : layer.upto]
        colors, dashes = _colors(layer.color, layer.alpha), np.array([0.4, 0.3]) / layer.width
        yield LineCollection(
            list(lines),
            colors=colors,
            linewidths=layer.width * self.em,
            linestyle=(0, dashes) if layer.dashed else "solid",
            joinstyle="round",
            snap=False,
            transform=self.transform,
        )
        if layer.arrow and lines.shape[1] > 1:
            ems = self.size / (1 if self.panel.z else np.diff(self.panel.limits, axis=0)[0])
            along = (lines[:, -1] - lines[:, -2]) * ems @ [1, 1j]
            heads = np.exp(1j * np.angle(along))[:, None] * [0.15, -0.5 + 0.3j, -0.5 - 0.3j]
            corners = lines[:, -1:] + np.stack([heads.real, heads.imag], axis=-1) / ems
            corners[along == 0] = np.nan
            yield self._filled(corners, colors)

    def ellipses(self, layer: Any) -> Iterator[Artist]:
        angles = np.linspace(0, 2 * np.pi, 33)
        circle = np.column_stack([np.cos(angles), np.sin(angles)])
        outlines = np.reshape(layer.xy, (-1, 1, 2)) + circle @ np.reshape(layer.radii, (-1, 2, 2))
        yield from self.lines(Lines(outlines, layer.color, layer.width, alpha=layer.alpha))

    def shapes(self, layer: Shapes) -> Iterator[Artist]:
        xy = self.flat(layer.xy)
        yield self._filled(xy.reshape(-1, *xy.shape[-2:]), _colors(layer.color, layer.alpha))

    def surface(self, layer: Surface) -> Iterator[Artist]:
        """Faces that look alike are filled as one path, which leaves no seams between them."""
        cube, flat = self.fractions(layer.xy), self.flat(layer.xy)
        normals = np.cross(cube[:, 2] - cube[:, 0], cube[:, -1] - cube[:, 1])
        facing = normals @ camera(self.state)[2] / (np.linalg.norm(normals, axis=1) + 1e-12)
        shades = np.sign(facing) * np.ceil(np.abs(facing) * SHADES)
        for shade in np.unique(shades[np.abs(shades) > 0]):
            path = Path.make_compound_path_from_polys(flat[shades == shade])
            color = _colors(layer.color, min(1, layer.alpha * (SHADES / abs(shade)) ** 0.6))
            yield PathCollection([path], facecolors=color, linewidths=0, transform=self.transform)

    def _filled(self, corners: Any, colors: Any) -> Artist:
        return PolyCollection(corners, facecolors=colors, linewidths=0, transform=self.transform)
