"""What a map needs of a metric: who wins a row, and the J along which units move.

Rows Z and units are in standard units. There is one class for each way of measuring.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import repeat

import numpy as np
from scipy.spatial.distance import cdist

from relviz.equations import Array, Indices
from relviz.fitting import blocks
from relviz.metric import Geometry, nearest_rows


@dataclass(slots=True)
class FactoredMatrix:
    """The matrix FᵀF + flat·I, which multiplies without being formed. F is (classes, features)."""

    F: Array
    flat: float
    __array_ufunc__ = None  # so that `array @ self` is left to the method below

    def __rmatmul__(self, rows: Array) -> Array:
        """`rows @ self`, as (rows Fᵀ) F + flat · rows. The transposes are only for speed."""
        return (self.F.T.dot(self.F.dot(rows.T)) + self.flat * rows.T).T


class Space:
    """Euclidean: the nearest unit wins, and units move along x − m."""

    def distances(self, Z: Array, units: Array) -> Array:
        """What the winner minimises, from each row to each unit."""
        return cdist(Z, units)

    def winners(self, Z: Array, units: Array) -> Indices:
        """The argmin of `distances`, without holding all of them at once."""
        return nearest_rows(Z, units)

    def winner(self, x: Array, units: Array, J: FactoredMatrix | None) -> int:
        """The same for one row, whose step matrix is J."""
        return int(self.distances(x[None], units).argmin())

    def lengths(self, Z: Array, units: Array, pairs: tuple[Indices, Indices]) -> Array:
        """The distance from Z[i] to units[j], for each i and j of `pairs`."""
        return np.linalg.norm(Z[pairs[0]] - units[pairs[1]], axis=1)

    def step_matrices(self, Z: Array, order: Indices) -> Iterator[FactoredMatrix | None]:
        """The J of `som_update` for each row in `order`."""
        return repeat(None, len(order))

    def with_every_class(self, Z: Array, units: Array) -> Array:
        """The units, with one in each class that the metric knows."""
        return units

    def levels(self, Z: Array) -> dict[int, Array]:
        """The codes of each column of categories. They have no mean, so rows vote on them."""
        return {}


@dataclass
class PathSpace(Space):
    """The unit with the shortest path wins, and units move along (J + d²λI)(x − m)."""

    geometry: Geometry

    def distances(self, Z: Array, units: Array) -> Array:
        return self.geometry.path_lengths(Z, units)

    def winners(self, Z: Array, units: Array) -> Indices:
        return self.geometry.nearest(Z, units)[:, 0]

    def lengths(self, Z: Array, units: Array, pairs: tuple[Indices, Indices]) -> Array:
        return self.geometry.path_lengths(Z, units, pairs)

    def step_matrices(self, Z: Array, order: Indices) -> Iterator[FactoredMatrix]:
        """J + d²λI over tr J + d²λ, so that no step overshoots; a small trace counts as the median.

        J moves a unit in a few of the d directions, and only I keeps it among the rows in the
        others. So I must weigh more as d grows, while λ itself falls as 1/d.

        Dividing by the largest trace would freeze a map on well separated classes, where J is a
        thin, high wall.
        """
        median = np.median(self.geometry.tensor_diagonal(Z).sum(axis=1))
        blend = Z.shape[1] ** 2 * self.geometry.blend
        for F in self._factors(Z, order):
            traces = np.sum(F**2, axis=(1, 2))  # tr FᵀF, which no eigenvalue of J exceeds
            bounds = np.maximum(traces, median) + blend
            scaled, flats = F / np.sqrt(bounds)[:, None, None], blend / bounds
            yield from map(FactoredMatrix, scaled, flats.tolist())

    def with_every_class(self, Z: Array, units: Array) -> Array:
        """If no unit is as sure of a class as its typical row is, the nearest free one goes there.

        Means of several classes can all fall within one, or on a border. Paths to them then cross
        the same wall and are about as long, so no winner could tell the classes apart.
        """
        if self.geometry.gaussian:  # a quantity has no classes
            return units
        p, q, units = self.geometry.posteriors(Z), self.geometry.posteriors(units), np.copy(units)
        order = np.lexsort([p.max(axis=1), p.argmax(axis=1)])  # by class, then by how sure
        classes, firsts, counts = np.unique(p.argmax(axis=1)[order], True, return_counts=True)
        typical = order[firsts + counts // 2]
        is_held = q.max(axis=0)[classes] >= p[typical, classes]
        free = np.setdiff1d(range(len(units)), q.argmax(axis=0)[classes[is_held]])
        for row in Z[typical[~is_held]][: len(free)]:
            unit = free[nearest_rows(row[None], units[free])]
            units[unit], free = row, free[free != unit]
        return units

    def levels(self, Z: Array) -> dict[int, Array]:
        return {column: np.arange(Z[:, column].max() + 1) for column in self.geometry.categories}

    def _factors(self, Z: Array, order: Indices) -> Iterator[Array]:
        """F, where J = FᵀF, for one block of the rows in `order` after another."""
        for block in blocks(len(order), 10 * Z.shape[1]):
            yield self.geometry.factors(Z[order[block]])


class PaperSpace(PathSpace):
    """As printed: the winner by eq. 9, with J at the row, and units move along J (x − m)."""

    with_every_class = Space.with_every_class

    def distances(self, Z: Array, units: Array) -> Array:
        return self.geometry.local_distances(Z, units, 0.0)

    def winners(self, Z: Array, units: Array) -> Indices:
        parts = blocks(len(Z), len(units))
        return np.concatenate([self.distances(Z[rows], units).argmin(axis=1) for rows in parts])

    def winner(self, x: Array, units: Array, J: FactoredMatrix | None) -> int:
        offsets = self.geometry.differences(x, units)  # δ, and eq. 9 is δᵀ J δ
        return int(np.vecdot(offsets @ J, offsets).argmin())  # type: ignore[operator]

    def step_matrices(self, Z: Array, order: Indices) -> Iterator[FactoredMatrix]:
        return (FactoredMatrix(F, 0) for block in self._factors(Z, order) for F in block)
