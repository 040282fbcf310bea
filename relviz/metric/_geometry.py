"""From a posterior to J, and from J to distances: eqs. 8 and 9, and the paths of section 4.

Rows are standardised and nothing is checked. `Metric` has the same methods in the user's units.

One identity carries this file. As √p ∇ log p = ∇ 2√p, the J of eq. 8 is FᵀF with F = ∇ 2√p. So
dzᵀ J dz = ‖d 2√p‖²: a step is as long as the change that it makes in 2√p. The paper has no λ. It is
added because J has rank below the number of classes, so that far points could be zero apart.
"""

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, field
from functools import cached_property
from math import isqrt
from typing import Self

import numpy as np

from relviz.equations import Array, Indices, path_length, posterior_roots, squared_norms
from relviz.fitting import CACHE, blocks
from relviz.metric._arrays import by_blocks, mirror, smallest, squared_distances
from relviz.metric._differences import WIDE_STEP, central_differences, shifts_for

BATCH = 16 * CACHE  # numbers at once, where each call has a price that outweighs the cache
GAP = 1e-100  # a missing cell in standard units: as far from others as the mean is
ROUNDING = 1e-20  # a tr J below this is the noise of arithmetic


@dataclass
class Geometry:
    """The metric J + λI of a posterior p(c|z).

    Attributes
    ----------
    model : a function from rows, (points, features), to p(c|z), (points, classes)
        It is the only way in which the posterior is asked. A subclass may `_lift` the rows first.
    n_outputs : the number of classes
    step : of the central differences, for each feature
    limits : the least and the greatest z at which differences and geodesics may ask `model`
    gaussian : whether `model` gives the means of Gaussians of unit variance, as a regressor does
    blend : λ
    categories : the features that hold the codes of categories, which have no order
    """

    model: Callable[[Array], Array]
    n_outputs: int
    step: Array
    limits: Array
    gaussian: bool = False
    blend: float = 0.0
    categories: Indices = field(default_factory=lambda: np.arange(0))
    batch = 4 * CACHE  # numbers of F at once
    stops = np.linspace(0, 1, 6)  # a straight path is measured in T = 5 segments

    @cached_property
    def numeric(self) -> np.ndarray:
        """Whether each feature is a number, and not a category."""
        return ~np.isin(np.arange(len(self.step)), self.categories)

    @property
    def is_smooth(self) -> bool:
        """Whether J is a true derivative along every feature, and not spread over a wide step."""
        return bool(self.step.max() < WIDE_STEP / 2)

    @property
    def block(self) -> int:
        """How many points to work on at once: many, as each call of a model has its price."""
        return 1 + BATCH // (len(self.step) + self.n_outputs)

    def posteriors(self, Z: Array) -> Array:
        """p(c|z), (points, classes)."""
        return by_blocks(lambda rows: self.model(self._lift(rows)), Z, self.block)

    def roots(self, Z: Array) -> Array:
        """√p, (points, classes). Eq. 8 is the Euclidean metric of 2√p."""
        return posterior_roots(self.posteriors(Z), self.gaussian)

    def embed(self, Z: Array) -> Array:
        """Points (2√p, √λ z). Their distance is a path of one segment, so no path is shorter."""
        return np.hstack([2 * self.roots(Z), np.sqrt(self.blend) * self.numeric * Z])

    def between(self, A: Array, B: Array, t: Array | float) -> Array:
        """The point a share t of the way from A to B. Categories and gaps switch half way."""
        whole = ~self.numeric | (A == GAP) | (B == GAP)
        return np.where(whole, np.where(t > 0.5, B, A), (1 - t) * A + t * B)

    def differences(self, A: Array, B: Array) -> Array:
        """B − A. Any two categories are √2 apart, as two standardised numbers are on average."""
        steps = B - A
        steps[..., self.categories] = np.sqrt(2) * (steps[..., self.categories] != 0)
        return steps

    def factors(self, Z: Array) -> Array:
        """F, (points, classes, features), such that J = FᵀF in eq. 8.

        Each column of categories adds a row of its own, after those of the classes.
        """
        return self._by_blocks(self._factors, Z)

    def tensors(self, Z: Array) -> Array:
        """J of eq. 8, (points, features, features)."""
        return self._by_blocks(lambda rows: (F := self._factors(rows)).mT @ F, Z)

    def tensor_diagonal(self, Z: Array) -> Array:
        """The diagonal of J, (points, features), without forming J."""
        diagonal = self._by_blocks(lambda rows: np.square(self._compact(rows)).sum(axis=1), Z)
        return diagonal * (diagonal.sum(axis=1, keepdims=True) > ROUNDING)

    def local_distances(self, A: Array, B: Array, blend: float) -> Array:
        """Eq. 9 from every row of A, with J taken there, to every row of B."""

        def from_rows(rows: Array) -> Array:
            steps = self.differences(rows[:, None], B)  # δ: (rows, B, features)
            moved = self.factors(rows) @ steps.mT  # Fδ: (rows, classes, B)
            # Eq. 9: δᵀ (J + λI) δ = ‖Fδ‖² + λ‖δ‖².
            return np.sqrt(squared_norms(moved.swapaxes(0, 1)) + blend * np.vecdot(steps, steps))

        width = (self.n_outputs + B.shape[1]) * (len(B) + len(self.categories))
        return by_blocks(from_rows, A, BATCH, width)

    def path_lengths(
        self, A: Array, B: Array, pairs: tuple[Indices, Indices] | None = None
    ) -> Array:
        """The length of the straight path from every row of A to every row of B.

        With `pairs` = (i, j), only from each A[i] to its B[j].
        """
        if pairs is not None:
            return self._listed_lengths(A, B, *pairs)
        # The pairs are measured in square tiles, whose posteriors fit the processor's cache.
        side = 8 + isqrt(CACHE // (len(self.stops) * self.n_outputs))
        if len(A) * len(B) <= side**2 and A is not B:  # one tile, as in each step of a map
            return self._all_lengths(A, B)
        lengths = np.empty((len(A), len(B)))
        for rows in blocks(len(A), min(len(B), side), side**2):
            for columns in blocks(len(B), min(len(A), side), side**2):
                if A is not B or columns.start >= rows.start:  # the rest is mirrored
                    lengths[rows, columns] = self._all_lengths(A[rows], B[columns])
        if A is B:
            mirror(lengths)
        return lengths

    def nearest(self, A: Array, B: Array, k: int = 1) -> Indices:
        """For each row of A, the k rows of B with the shortest straight paths, in no order.

        It measures the paths to k good guesses, and then only those that could beat one of them.
        A path through some of its stops is never longer than through all, which gives the bounds.
        """
        targets, coarse = self.posteriors(B), self.with_stops(self.stops[[0, 3, -1]])
        coarse.blend = 0  # its segments are uneven, so λ is added to their sum

        def search(rows: Array) -> Indices:
            ends = self.posteriors(rows), targets
            # 1. A lower bound on each squared length: one segment, as in `embed`. (rows, B)
            flat = self.blend * squared_distances(rows * self.numeric, B * self.numeric)
            bounds = squared_distances(*(2 * posterior_roots(p, self.gaussian) for p in ends))
            bounds += flat
            # 2. Measure k guesses. Long lines cross more than their ends show, so prefer near rows.
            i, j = np.arange(len(rows)).repeat(k), smallest(3 * flat + bounds, k).ravel()
            lengths = np.full(bounds.shape, np.inf)
            lengths[i, j], bounds[i, j] = self._listed_lengths(rows, B, i, j, ends), np.inf
            worst = lengths[i, j].reshape(-1, k).max(axis=1) ** 2
            # 3. Where the bound is below the worst guess, find a better bound: two segments.
            i, j = np.divmod(np.flatnonzero(bounds < worst[:, None]), len(B))  # np.nonzero, quicker
            rivals = coarse._listed_lengths(rows, B, i, j, ends) ** 2 + flat[i, j] < worst[i]
            # 4. Measure those that are still in the race.
            i, j = i[rivals], j[rivals]
            lengths[i, j] = self._listed_lengths(rows, B, i, j, ends)
            return smallest(lengths, k)

        return by_blocks(search, A, 32 + max(CACHE, 8 * self.block) // len(B))

    def with_stops(self, stops: Array) -> Self:
        """A copy that measures a straight path at these shares of the way."""
        other = copy(self)
        other.stops = stops
        return other

    def _lift(self, Z: Array) -> Array:
        """What `model` takes. It must be affine in Z, so that straight paths stay straight."""
        return Z

    def _factors(self, Z: Array) -> Array:
        """F = ∇ 2√p, since √p ∇ log p = 2 ∇√p. Categories and gaps stay as they are."""
        free, shifts = self.numeric & (Z != GAP), shifts_for(self.step)
        return 2 * central_differences(self.roots, Z, self.step, self.limits, free, shifts)

    def _compact(self, Z: Array) -> Array:
        """F, or a smaller matrix whose columns are as long."""
        return self._factors(Z)

    def _stops(self, ends: Array, t: Array) -> Array:
        """From (features, 2, paths) to the points (1 − t) a + t b: (features, stops, paths)."""
        return np.array([1 - t, t]).T @ ends

    def _by_blocks(self, function: Callable[[Array], Array], Z: Array) -> Array:
        """`function(Z)`, without holding the factors of all rows at once."""
        width = self.n_outputs * Z.shape[1] + 64  # a row's F, and room for the model's own work
        return by_blocks(function, Z, self.batch, width)

    def _all_lengths(self, A: Array, B: Array) -> Array:
        i, j = np.indices((len(A), len(B)))
        return self._listed_lengths(A, B, i.ravel(), j.ravel()).reshape(i.shape)

    def _listed_lengths(
        self, A: Array, B: Array, i: Indices, j: Indices, known: tuple[Array, Array] | None = None
    ) -> Array:
        """The plain way: ask the model at the T + 1 stops of each path, and sum.

        If the posteriors of A and B are `known`, only the stops between them are asked.
        Points are columns here, as numpy is quickest along the last axis.
        """
        a, b, t = self._lift(A).T, self._lift(B).T, self.stops[1:-1] if known else self.stops
        lengths = np.empty(len(i))
        for part in blocks(len(i), len(t), self.block):
            start, end = i[part], j[part]
            ends = np.stack([a.take(start, 1), b.take(end, 1)], axis=1)  # (features, 2, paths)
            stops = self._stops(ends, t).reshape(len(a), -1)  # (features, stops × paths)
            p = self.model(stops.T).T.reshape(-1, len(t), len(start))  # (classes, stops, paths)
            if known:
                p = np.hstack([known[0].T.take([start], 1), p, known[1].T.take([end], 1)])
            euclidean = np.sqrt(squared_norms(self.differences(A.take(start, 0), B.take(end, 0)).T))
            lengths[part] = path_length(p.T, euclidean, self.blend, gaussian=self.gaussian)
        return lengths


def no_limits(n_features: int) -> Array:
    """The `limits` of a posterior that is defined everywhere."""
    return np.outer([-np.inf, np.inf], np.ones(n_features))
