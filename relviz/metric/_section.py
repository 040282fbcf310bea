"""A plane through a posterior, for pictures."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from relviz.equations import Array
from relviz.metric._geodesics import ROUNDS, Grid, shortest_curve
from relviz.metric._paths import roots_at
from relviz.metric._posterior import Posterior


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
        self.across, self.up = np.linspace(*np.transpose(limits), size).T
        self.grid = np.stack(np.meshgrid(self.across, self.up), axis=-1).reshape(-1, 2)
        self.mean_, self.units_ = metric.mean_[self.axes], metric.units_[self.axes]
        self.classes_ = getattr(metric, "classes_", None)
        self._step = np.broadcast_to(metric._step, self.through.shape)[self.axes]
        self._limits = [np.broadcast_to(z, self.through.shape)[self.axes] for z in metric._limits]

    @cached_property
    def blend_(self) -> float:
        """The whole metric's λ."""
        return self.metric.blend_

    def embed(self, points: ArrayLike) -> Array:
        """Points of the plane, (n, 2), with all their features."""
        return self._filled(np.asarray(points), self.through)

    def distances(self, point: ArrayLike) -> Array:
        """The geodesic distance from a point of the plane to the whole grid, (size, size)."""
        (reach,), _ = self._graph.search(
            (self._check_point(point)[None] - self.mean_) / self.units_
        )
        return reach.reshape(len(self.up), -1)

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
    def _graph(self) -> Grid:
        return Grid(self, (self.grid - self.mean_) / self.units_)
