"""A plane through a metric, for pictures."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, cached_property
from math import isqrt

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.spatial.distance import cdist

from relviz.equations import Array, Indices, squared_norms
from relviz.metric._curves import Effort
from relviz.metric._geodesics import ROUNDS, TINY, Graph
from relviz.metric._geometry import Geometry
from relviz.metric._metric import Metric

CELLS = 4  # how far an edge of the grid reaches
BENDING = 0.3  # how far, in cells, its middle may stray


class Section(Metric):
    """A metric of two features: `metric` with all the others held as they are in `through`.

    `grid` has `size` points a side within `limits`. Reshaped to (size, size), it is [up, across].
    Distances and geodesics keep to the plane, so the metric's own may be shorter.
    """

    def __init__(
        self,
        metric: Metric,
        through: ArrayLike,
        axes: Sequence[int] = (0, 1),
        limits: ArrayLike = ((-3, 3), (-3, 3)),
        size: int = 41,
    ) -> None:
        self.metric, self.through, self.axes = metric, np.asarray(through, dtype=float), list(axes)
        low, high = np.transpose(limits)
        self.across, self.up = np.linspace(low, high, size).T
        self.grid = np.dstack(np.meshgrid(self.across, self.up)).reshape(-1, 2)
        self.mean_, self.units_ = metric.mean_[self.axes], metric.units_[self.axes]
        self.blend_ = metric.blend_

    def embed(self, points: ArrayLike) -> Array:
        """Points of the plane, (n, 2), with all their features."""
        return _put(self._check(points), self.axes, self.through)

    def distances(self, point: ArrayLike) -> Array:
        """The geodesic distance from a point of the plane to the whole grid, (size, size)."""
        links = self._graph.links(self.standardize(point))
        return self._graph.search(links)[0].reshape(len(self.up), -1)

    def geodesic(self, a: ArrayLike, b: ArrayLike, rounds: int = ROUNDS) -> tuple[Array, float]:
        """The route that `distances` measures from a to b, relaxed, and its length."""
        curve, length = self._graph.geodesic(self.standardize(np.array([a, b])), rounds)
        return curve * self.units_ + self.mean_, length

    def _check(self, X: ArrayLike) -> Array:
        return np.reshape(X, (-1, 2))

    def _make_geometry(self) -> Geometry:
        whole, axes = self.metric.geometry_, self.axes
        others = self.metric.scaled(self.through)
        return Geometry(
            lambda Z: whole.posteriors(_put(Z, axes, others)),
            whole.n_outputs,
            whole.step[axes],
            whole.limits[:, axes],
            whole.gaussian,
            categories=np.flatnonzero(~whole.numeric[axes]),
        )

    @cached_property
    def _graph(self) -> Grid:
        return Grid(self.geometry_, self.standardize(self.grid))


def _put(points: Array, axes: list[int], others: Array) -> Array:
    """For each point, a copy of the row `others` with the point's values at `axes`."""
    rows = np.tile(others, (len(points), 1))
    rows[:, axes] = points
    return rows


class Grid(Graph):
    """A fine square grid, each node joined to those within a few cells.

    So short an edge counts as one segment of a path, which is quick and lets it bend along a
    contour. If its middle is further from that contour than bending explains, it pays the detour.
    """

    has_shortcuts = False
    effort = Effort(3e-3, 2)  # a route follows the pointer

    def __init__(self, geometry: Geometry, nodes: Array) -> None:
        self.geometry, self.nodes, size = geometry, nodes, isqrt(len(nodes))
        ends, before, after = _stencil(size)  # each (nodes, directions)
        points = geometry.embed(nodes).T.copy()  # (classes + 2, nodes)
        roots = points[:-2]  # 2√p, without the plane's own two coordinates
        chords = points.take(ends, axis=1) - points[:, :, None]  # (classes + 2, nodes, directions)
        # The leeway is how much 2√p can change within `BENDING` of a cell about each node.
        slopes = np.gradient(roots.reshape(-1, size, size), axis=(1, 2))
        leeway = BENDING * np.sqrt(np.square(slopes).sum(axis=(0, 1)))
        # A bulge is twice the way from the mean of an edge's ends to its middle: there and back.
        bulges = roots.take(before, axis=1) + roots.take(after, axis=1)
        bulges -= 2 * roots[:, :, None] + chords[:-2]
        detours = np.sqrt(squared_norms(bulges)) - leeway.take(before) - leeway.take(after)
        lengths = np.sqrt(squared_norms(chords) + detours.clip(min=0) ** 2)
        starts = np.arange(0, ends.size + 1, ends.shape[1])
        self.edges = sparse.csr_matrix((lengths.ravel() + TINY, ends.ravel(), starts))

    def links(self, Z: Array) -> Array:
        """Each point is joined only to the nodes within about `CELLS` cells of it."""
        span, lengths = np.ptp(self.nodes, axis=0), np.full((len(Z), len(self.nodes)), np.inf)
        near = cdist(Z / span, self.nodes / span).argsort(axis=1)[:, : 4 * CELLS**2]
        pairs = np.arange(len(Z)).repeat(near.shape[1]), near.ravel()
        lengths[pairs] = self.geometry.path_lengths(Z, self.nodes, pairs)
        return lengths


@cache
def _stencil(size: int) -> list[Indices]:
    """For each node and each direction: the edge's end, and two nodes about its middle."""
    places = np.indices((size, size)).reshape(2, -1, 1)
    moves = np.indices((2 * CELLS + 1,) * 2).reshape(2, 1, -1) - CELLS
    moves = moves[:, :, np.gcd(*moves[:, 0]) == 1]  # one edge in each direction
    # A move that would leave the grid becomes no move.
    moves = moves * ((places + moves >= 0) & (places + moves < size)).all(axis=0)
    # From (up, across) to a node's number, up × size + across.
    return [np.tensordot([size, 1], places + m, 1) for m in (moves, moves // 2, moves - moves // 2)]
