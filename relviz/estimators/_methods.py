"""The prediction and metric methods that learned metrics and true worlds share."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from relviz.equations._arrays import Array, blocks, shares
from relviz.equations._geodesics import Graph
from relviz.equations._geometry import Geometry, tensor_diagonal
from relviz.equations._paths import Field
from relviz.estimators._checks import check_choice, check_finite, check_fits

FEWER_ROWS = "Pass X a part at a time, or use a sample of the rows."


class Space(Geometry):
    """A geometry with the standardisation that leads into it and the rows that it came from."""

    def __init__(self, field: Field, blend: float, mean: Array, scale: Array, rows: Array) -> None:
        super().__init__(field, blend)
        self.mean, self.scale, self.rows = mean, scale, rows

    @cached_property
    def graph(self) -> Graph:
        return Graph(Geometry(self.field, self.blend), self.rows)


class MetricMethods:
    """Everything that follows from a posterior p(c|x), in the caller's units."""

    classes_: Any
    _space: Any

    def _standardize(self, X: ArrayLike) -> Array:
        """X, checked and in standard units."""
        raise NotImplementedError

    def predict_proba(self, X: ArrayLike) -> Array:
        """p(c|x), shape (samples, classes), in the order of `classes_`."""
        Z = self._standardize(X)
        return np.square(self._space.field.roots_at(Z).T)

    def predict(self, X: ArrayLike) -> np.ndarray:
        """The most probable class of each row."""
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]

    def metric_factor(self, X: ArrayLike) -> Array:
        """F, shape (samples, classes, features), such that J = FᵀF."""
        Z = self._standardize(X)
        field = self._space.field
        shape = len(Z), field.n_classes, Z.shape[1]
        check_fits("The factors", shape, FEWER_ROWS)
        F = np.empty(shape)
        for rows in blocks(len(Z), field.width + shape[1] * shape[2]):
            F[rows] = field.factor(Z[rows]) / self._space.scale
        return F

    def metric_tensor(self, X: ArrayLike) -> Array:
        """J(x) of eq. 8, without the Euclidean blend. Shape (samples, features, features)."""
        n, d = self._standardize(X).shape
        check_fits("The tensors", (n, d, d), f"metric_factor is smaller. {FEWER_ROWS}")
        F = self.metric_factor(X)
        return F.transpose(0, 2, 1) @ F

    def local_relevance(self, X: ArrayLike) -> Array:
        """Each variable's share of tr J in standard units. Shape (samples, features)."""
        Z = self._standardize(X)
        return shares(tensor_diagonal(self._space.field, Z))

    def pairwise_distances(
        self, X: ArrayLike, Y: ArrayLike | None = None, method: str = "path"
    ) -> Array:
        """Distances from the rows of X to those of Y (by default X), under J + λI.

        "local" is eq. 9 with J taken at the row of X, so it is not symmetric. "path" integrates
        along the straight line. "geodesic" may also go round by way of the training rows.
        """
        check_choice("method", method, ("path", "local", "geodesic"))
        A = self._standardize(X)
        return self._distances(A, A if Y is None else self._standardize(Y), method)

    def _distances(self, A: Array, B: Array, method: str) -> Array:
        check_fits("The distances", (len(A), len(B)), FEWER_ROWS)
        B = A if np.array_equal(A, B) else B
        if method == "geodesic":
            return self._space.graph.distances(A, B)
        if method == "path":
            return self._space.path(A, B)
        distances = self._space.local(A, B)
        if A is B:
            np.fill_diagonal(distances, 0)
        return distances

    def geodesic(self, a: ArrayLike, b: ArrayLike) -> tuple[Array, float]:
        """The shortest route from point a to point b: its corners, ends included, and length."""
        space, ends = self._space, [np.asarray(end, dtype=float).ravel() for end in (a, b)]
        if any(len(end) != len(space.scale) for end in ends):
            raise ValueError(f"a and b must each be one point of {len(space.scale)} features.")
        corners, length = space.graph.route(
            *(check_finite(np.array(ends)) - space.mean) / space.scale
        )
        return np.vstack([ends[0], corners * space.scale + space.mean, ends[1]]), length
