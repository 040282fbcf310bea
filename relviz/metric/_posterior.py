"""A posterior p(c|x), and the metric that follows from it."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import check_array

from relviz.equations import Array, fisher_factor, fisher_information, shares
from relviz.fitting import blocks, check_choice, check_finite, check_fits
from relviz.metric._differences import central_differences
from relviz.metric._geodesics import Graph, shortest_curve
from relviz.metric._geometry import Geometry
from relviz.metric._paths import (
    by_blocks,
    local_lengths,
    path_lengths,
    roots_along,
    tensor_diagonal,
)

BLEND = 0.1  # λ as a share of J's mean eigenvalue
LEAST_BLEND = 1e-6  # so that distinct points stay apart when the labels say nothing
FEWER_ROWS = "Pass X a part at a time, or use a sample of the rows."


class Posterior:
    """Anything that gives class probabilities. Relevance, paths and geodesics follow from them.

    The public methods take and give the caller's units. A subclass writes `_probabilities`, for
    standardised rows Z, and may override the other private methods with faster forms.
    """

    classes_: Any
    scale_: Any
    mean_: Any
    units_: Any  # of Z: `scale_`, but larger for a feature that hardly counts in any distance
    _rows: Any  # standardised rows, by way of which geodesics go
    _step: Any  # of the central differences, for each feature
    _limits: Any = (-np.inf, np.inf)  # of Z, past which the posterior may not be defined
    _blend_share: Any = BLEND
    _stride = 1  # the mean of J is taken over one row in so many

    @cached_property
    def feature_importances_(self) -> Array:
        """Each variable's share of the mean tr J, in standard units. All zero if J is."""
        return shares(self._mean_diagonal)

    @cached_property
    def blend_(self) -> float:
        """λ, the weight of the squared Euclidean distance in standard units."""
        return max(self._blend_share * float(self._mean_diagonal.mean()), LEAST_BLEND)

    @property
    def geometry_(self) -> Geometry:
        """The metric in standard units."""
        return Geometry(self)

    def at_codes(self, X: Array) -> Array:
        """X, with any column that is known only at its codes moved to the nearest of them."""
        return self._at_codes(X)

    def standardize(self, X: ArrayLike) -> Array:
        """X, checked and in the standard units that λ and the relevances refer to."""
        return (self._check(X) - self.mean_) / self.units_

    def predict_proba(self, X: ArrayLike) -> Array:
        """p(c|x), shape (samples, classes), in the order of `classes_`."""
        Z = self.standardize(X)
        return by_blocks(self._probabilities, Z, self._block)

    def predict(self, X: ArrayLike) -> np.ndarray:
        """The most probable class of each row."""
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]

    def metric_factor(self, X: ArrayLike) -> Array:
        """F, shape (samples, classes, features), such that J = FᵀF."""
        Z = self.standardize(X)
        check_fits("The factors", (len(Z), self._n_roots, Z.shape[1]), FEWER_ROWS)
        return self._from_gradients(fisher_factor, Z, self.units_)

    def metric_tensor(self, X: ArrayLike) -> Array:
        """J(x) of eq. 8, without the Euclidean blend. Shape (samples, features, features)."""
        Z = self.standardize(X)
        check_fits("The tensors", (*Z.shape, Z.shape[1]), f"metric_factor is smaller. {FEWER_ROWS}")
        return self._from_gradients(fisher_information, Z, self.units_)

    def local_relevance(self, X: ArrayLike) -> Array:
        """Each variable's share of tr J in standard units, (samples, features); 0 where J is."""
        return shares(tensor_diagonal(self, self.standardize(X)))

    def pairwise_distances(
        self, X: ArrayLike, Y: ArrayLike | None = None, method: str = "path"
    ) -> Array:
        """Distances from the rows of X to those of Y (by default X), under J + λI.

        "local" is eq. 9 with J taken at the row of X, so it is not symmetric. "path" integrates
        along the straight line. "geodesic" may also go round by way of the training rows.
        """
        check_choice("method", method, ("path", "local", "geodesic"))
        A = self.standardize(X)
        return self._distances(A, A if Y is None else self.standardize(Y), method)

    def geodesic(self, a: ArrayLike, b: ArrayLike) -> tuple[Array, float]:
        """The shortest curve from point a to point b: 33 points, ends included, and its length."""
        ends = np.array([self._check_point(a), self._check_point(b)])
        standard = (ends - self.mean_) / self.units_
        curve, length = shortest_curve(self, standard, self._graph.route(*standard))
        return np.vstack([ends[0], curve[1:-1] * self.units_ + self.mean_, ends[1]]), length

    def _probabilities(self, Z: Array) -> Array:
        """p(c|z), (points, classes)."""
        raise NotImplementedError

    def _at_codes(self, X: Array) -> Array:
        """X, with any column that is known only at its codes moved to the nearest of them."""
        return X

    def _gradients(self, Z: Array) -> tuple[Array, Array]:
        """p(c|z) and ∇ log p(c|z), (points, classes, features): the two parts of eq. 8."""
        return central_differences(self, Z, self._step)

    def _lift(self, Z: Array) -> Array:
        """What the posterior depends on, as columns: affine in Z, so that lines stay straight."""
        return Z.T.copy()

    def _roots(self, lifted: Array) -> Array:
        """√p, (classes, points), in which J is Euclidean. May overwrite `lifted`."""
        return np.sqrt(self._probabilities(lifted.T).T)

    def _roots_between(self, a: Array, b: Array, t: float) -> Array:
        """√p a fraction t of the way from each lifted a to each lifted b, (classes, a, b)."""
        parts = blocks(a.shape[1], b.shape[1], self._block)
        points = ((1 - t) * a[:, part, None] + t * b[:, None] for part in parts)
        roots = np.hstack([self._roots(some.reshape(len(a), -1)) for some in points])
        return roots.reshape(-1, a.shape[1], b.shape[1])

    def _fan(self, Z: Array, reach: float) -> Callable[[int, Array], Array]:
        """√p at the stops of the paths from Z[i] to Z[i] − offsets, none longer than `reach`."""
        starts = self._lift(Z)
        return lambda i, offsets: roots_along(
            self, starts[:, [i] * offsets.shape[1]], self._lift(Z[i] - offsets.T)
        )

    @property
    def _n_roots(self) -> int:
        return len(self.classes_)

    @property
    def _block(self) -> int:
        """How many points to work on at once. Each call of a foreign model has its price."""
        return 1 + 2**20 // (len(self.mean_) + self._n_roots)

    @cached_property
    def _graph(self) -> Any:
        return Graph(self, self._rows)

    @cached_property
    def _mean_diagonal(self) -> Array:
        return tensor_diagonal(self, self._rows[:: self._stride]).mean(axis=0)

    def _parameters(self) -> dict[str, Any]:
        """The attributes, without those that are worked out from the others when first used."""
        cached = {n for n in vars(self) if isinstance(getattr(type(self), n, 0), cached_property)}
        return {name: value for name, value in vars(self).items() if name not in cached}

    def _from_gradients(self, equation: Callable, Z: Array, units: Any = 1.0) -> Array:
        """An equation of p and ∇ log p, at each row of Z."""

        def apply(rows: Array) -> Array:
            p, gradients = self._gradients(rows)
            return equation(p, gradients / units)

        return by_blocks(apply, Z, 1 + 2**18 // (self._n_roots * Z.shape[1] + 64))

    def _distances(self, A: Array, B: Array, method: str) -> Array:
        check_fits("The distances", (len(A), len(B)), FEWER_ROWS)
        B = A if np.array_equal(A, B) else B
        if method == "geodesic":
            return self._graph.distances(A, B)
        if method == "path":
            return path_lengths(self, A, B)
        return local_lengths(self, A, B, self.blend_)

    def _check(self, X: ArrayLike) -> Array:
        """X as a finite matrix with this posterior's features."""
        rows, d = check_array(X, dtype=np.float64, ensure_all_finite=False), len(self.mean_)
        if rows.shape[1] != d:
            raise ValueError(f"X has {rows.shape[1]} features, but {self} has {d}.")
        return check_finite(rows)

    def _check_point(self, point: Any) -> Array:
        values, d = np.asarray(point, dtype=float).reshape(1, -1), len(self.mean_)
        if values.size != d:
            raise ValueError(f"a and b must each be one point of {d} features.")
        return check_finite(values)[0]
