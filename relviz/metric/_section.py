"""A plane through a posterior, for pictures."""

from collections.abc import Sequence
from functools import cache, cached_property
from math import isqrt

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist

from relviz.equations import Array, Indices, squared_norms
from relviz.metric._geodesics import ROUNDS, Graph, edge_matrix, shortest_curve
from relviz.metric._paths import embed, pair_lengths, roots_at
from relviz.metric._posterior import Posterior

CELLS = 4  # how far an edge of the grid reaches
BENDING = 0.3  # how far, in cells, its middle may stray


class Section(Posterior):
    """A posterior of two features: `metric` with all the others held as they are in `through`.

    `grid` has `size` points a side within `limits`. Reshaped to (size, size), it is [up, across].
    Distances and geodesics keep to the plane, so the metric's own may be shorter.
    """

    def __init__(
        self,
        metric: Posterior,
        through: ArrayLike,
        axes: Sequence[int] = (0, 1),
        limits: ArrayLike = ((-3, 3), (-3, 3)),
        size: int = 41,
    ) -> None:
        self.metric, self.through, self.axes = metric, np.asarray(through, dtype=float), list(axes)
        low, high = np.transpose(limits)
        self.across, self.up = np.linspace(low, high, size).T
        self.mean_, self.units_ = metric.mean_[self.axes], metric.units_[self.axes]
        self.classes_ = getattr(metric, "classes_", None)
        self._step = np.broadcast_to(metric._step, self.through.shape)[self.axes]
        self._limits = [np.broadcast_to(z, self.through.shape)[self.axes] for z in metric._limits]

    @cached_property
    def grid(self) -> Array:
        return np.stack(np.meshgrid(self.across, self.up), axis=-1).reshape(-1, 2)

    @cached_property
    def blend_(self) -> float:
        """The whole metric's λ."""
        return self.metric.blend_

    def embed(self, points: ArrayLike) -> Array:
        """Points of the plane, (n, 2), with all their features."""
        return self._filled(np.asarray(points), self.through)

    def distances(self, point: ArrayLike) -> Array:
        """The geodesic distance from a point of the plane to the whole grid, (size, size)."""
        start = (self._check_point(point) - self.mean_) / self.units_
        return self._graph.search(start[None])[0].reshape(len(self.up), -1)

    def geodesic(self, a: ArrayLike, b: ArrayLike, rounds: int = ROUNDS) -> tuple[Array, float]:
        """The route that `distances` measures from a to b, relaxed, and its length."""
        ends = (np.array([self._check_point(a), self._check_point(b)]) - self.mean_) / self.units_
        curve, length = shortest_curve(self, self._graph.route(*ends), rounds=rounds)
        return curve * self.units_ + self.mean_, length

    def _filled(self, points: Array, others: Array) -> Array:
        rows = np.tile(others, (len(points), 1))
        rows[:, self.axes] = points
        return rows

    def _whole(self, Z: Array) -> Array:
        return self._filled(Z, (self.through - self.metric.mean_) / self.metric.units_)

    def _probabilities(self, Z: Array) -> Array:
        return self.metric._probabilities(self._whole(Z))

    def _roots(self, lifted: Array) -> Array:
        return roots_at(self.metric, self._whole(lifted.T))

    @property
    def _n_roots(self) -> int:
        return self.metric._n_roots

    @property
    def _block(self) -> int:
        return self.metric._block

    @cached_property
    def _graph(self) -> "Grid":
        return Grid(self, (self.grid - self.mean_) / self.units_)


class Grid(Graph):
    """A fine square grid, each node joined to those within a few cells.

    So short an edge counts as one segment of a path, which is quick and lets it bend along a
    contour. If its middle is further from that contour than bending explains, it pays the detour.
    """

    def __init__(self, metric: Posterior, nodes: Array) -> None:
        self.metric, self.nodes, size = metric, nodes, isqrt(len(nodes))
        points, (ends, before, after) = embed(metric, nodes).T.copy(), _stencil(size)
        roots, chords = points[:-2], points.take(ends, axis=1) - points[:, :, None]
        slopes = np.gradient(roots.reshape(-1, size, size), axis=(1, 2))
        leeway = BENDING * np.sqrt(np.square(slopes).sum(axis=(0, 1)))
        bulges = roots.take(before, axis=1) + roots.take(after, axis=1)
        bulges -= 2 * roots[:, :, None] + chords[:-2]
        detours = np.sqrt(squared_norms(bulges)) - leeway.take(before) - leeway.take(after)
        lengths = np.sqrt(squared_norms(chords) + detours.clip(min=0) ** 2)
        self.edges = edge_matrix(ends, lengths, size**2)

    def links(self, Z: Array) -> tuple[Indices, Array]:
        cells = cdist(*(rows / np.ptp(self.nodes, axis=0) for rows in (Z, self.nodes)))
        near = cells.argsort(axis=1)[:, : 4 * CELLS**2]
        starts, ends = Z.repeat(near.shape[1], axis=0), self.nodes[near.ravel()]
        return near, pair_lengths(self.metric, starts, ends).reshape(near.shape)


@cache
def _stencil(size: int) -> list[Indices]:
    """For each node and each direction: the edge's end, and two nodes about its middle."""
    places = np.indices((size, size)).reshape(2, -1, 1)
    moves = np.indices((2 * CELLS + 1,) * 2).reshape(2, 1, -1) - CELLS
    moves = moves[:, :, np.gcd(*moves[:, 0]) == 1]
    moves = moves * ((places + moves >= 0) & (places + moves < size)).all(axis=0)
    return [np.tensordot([size, 1], places + m, 1) for m in (moves, moves // 2, moves - moves // 2)]
