"""A metric of two classes as a surface over a plane, and the walks on that surface."""

from functools import cached_property

import numpy as np
from scipy.ndimage import map_coordinates, zoom

from relviz.equations import Array
from relviz.explore._relevance import lengths
from relviz.metric import Geometry, Metric, Section


class Hill(Metric):
    """Heights on a grid, [across, up], and the metric of walking over them.

    The ground runs from the origin to `size`. Lengths are those of J + λI, over √λ. The model is
    asked only for the grid, so a drag is as quick on a forest as on a formula.
    """

    mean_, units_, blend_ = np.zeros(2), np.ones(2), 1.0

    def __init__(self, heights: Array, size: Array) -> None:
        self.heights, self.size, self.cell = heights, size, size / (len(heights) - 1)

    def height(self, xy: Array) -> Array:
        """The heights, (..., 1), at places (..., 2)."""
        cells = np.moveaxis(xy / self.cell, -1, 0)
        return map_coordinates(self.heights, cells, order=1, mode="nearest")[..., None]

    def lift(self, xy: Array) -> Array:
        """Places (..., 2) as points of the surface, (..., 3)."""
        return np.concatenate([xy, self.height(xy)], axis=-1)

    def circles(self, xy: Array, radius: float) -> Array:
        """A circle that lies on the slope at each of n places. (n, vertices, 3)"""
        turns, slopes = np.linspace(0, 2 * np.pi, 17), self.geometry_.factors(xy)
        level = radius * np.column_stack([np.cos(turns), np.sin(turns)])
        stretch = np.sqrt(1 + np.vecdot(slopes, slopes))[..., None]  # of a step straight uphill
        rises = np.vecdot(level, slopes)[..., None] / stretch
        tilted = np.dstack([level - rises * slopes / (1 + stretch), rises])
        return self.lift(xy)[:, None] + tilted

    def walks(self, a: Array, b: Array) -> Array:
        """The straight line from a to b, and the shortest route, on the surface. (2, stops, 3)"""
        corners = self._section.geodesic(a, b)[0]
        route = zoom(corners, (3, 1), order=1, mode="nearest")  # more stops, to hug the ground
        both = self.lift(np.array([np.linspace(a, b, len(route)), route]))
        return both[[0, int(lengths(both).argmin())]]

    def hit(self, point: Array, sight: Array) -> Array:
        """The place that an eye sees, when it looks through a point from the direction `sight`."""
        ray = point + np.outer(np.linspace(2, -2, 4000) * self.size.max(), sight)
        return ray[np.argmax(ray[:, 2:] <= self.height(ray[:, :2])), :2]

    @cached_property
    def _section(self) -> Section:
        """A route is sought through every second node, and then relaxes."""
        limits = np.outer(self.size, (0, 1))
        return Section(self, self.mean_, limits=limits, size=len(self.heights[::2]))

    def _make_geometry(self) -> Geometry:
        # A height counts as a regressor's prediction does: J = ∇h ∇hᵀ.
        return Geometry(self.height, 1, self.cell / 2, np.outer((0, 1), self.size), gaussian=True)
