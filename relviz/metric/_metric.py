"""What every metric can do, learned or true, in the user's units."""

from __future__ import annotations

from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from relviz.equations import Array, shares
from relviz.fitting import check_choice, check_size, unmasked
from relviz.metric._chains import Chains
from relviz.metric._columns import Rows, as_table
from relviz.metric._geodesics import Graph
from relviz.metric._geometry import GAP, Geometry

BLEND = 0.1  # λ as a share of J's mean eigenvalue
LEAST_BLEND = 1e-6  # so that distinct points stay apart when the labels say nothing
FEWER_ROWS = "Pass X a part at a time, or use a sample of the rows."


class Metric:
    """Anything that gives p(c|x). Relevance, paths and geodesics follow from it.

    A subclass writes `_check`, which turns the user's rows into floats, and `_make_geometry`, which
    gives the posterior in standard units. The methods here only convert between the two.
    """

    classes_: np.ndarray
    scale_: Array
    mean_: Array
    units_: Array  # of Z: `scale_`, but larger for a feature that counts less in distances
    _rows: Array  # standardised rows, by way of which geodesics go
    _blend_share = BLEND
    _stride = 1  # the mean of J is taken over one row in so many

    @cached_property
    def feature_importances_(self) -> Array:
        """Each variable's share of the mean tr J, in standard units. All zero if J is."""
        return self._shares(self._mean_diagonal)

    @cached_property
    def blend_(self) -> float:
        """λ, the weight of the squared Euclidean distance in standard units."""
        return max(self._blend_share * float(self._mean_diagonal.mean()), LEAST_BLEND)

    @cached_property
    def geometry_(self) -> Geometry:
        """J + λI in standard units, without checks: what the rest of relviz computes with."""
        geometry = self._make_geometry()
        geometry.blend = self.blend_
        return geometry

    def standardize(self, X: ArrayLike) -> Array:
        """X, checked and in the standard units that λ and the relevances refer to."""
        return self.scaled(self._check(X))

    @property
    def levels_(self) -> dict[int, pd.Index]:
        """The values of each column of categories, by its position."""
        return {}

    def encode(self, X: Rows) -> Array:
        """X as floats in its own units. A category is its place in `levels_`, and a gap is NaN."""
        return self._check(X)

    def decode(self, rows: Array) -> Rows:
        """The inverse of `encode`: rows of the user's own type."""
        return rows

    def scaled(self, rows: Array) -> Array:
        """Encoded rows in standard units, which are always finite."""
        return np.where(np.isnan(rows), GAP, (rows - self.mean_) / self.units_)

    def unscaled(self, Z: Array) -> Array:
        """The inverse of `scaled`."""
        rows = Z * self.units_ + self.mean_
        rows[Z == GAP] = np.nan
        return rows

    def predict_proba(self, X: ArrayLike) -> Array:
        """The class probabilities p(c|x).

        Parameters
        ----------
        X : (samples, features)

        Returns
        -------
        (samples, classes), in the order of `classes_`

        Examples
        --------
        >>> from relviz.datasets import Cylinder
        >>> Cylinder().predict_proba([[0, 0, 5]]).round(2)
        array([[0.9, 0.1]])
        """
        Z = self.standardize(X)
        return self._make_geometry().posteriors(Z)

    def predict(self, X: ArrayLike) -> np.ndarray:
        """The most probable class of each row.

        Parameters
        ----------
        X : (samples, features)

        Returns
        -------
        (samples,), of `classes_`

        Examples
        --------
        >>> from relviz.datasets import Cylinder
        >>> Cylinder().predict([[0, 0, 0], [3, 0, 0]])
        array([0, 1])
        """
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]

    def metric_factor(self, X: ArrayLike) -> Array:
        """F such that J = FᵀF. With fewer classes than features it is smaller than J.

        Parameters
        ----------
        X : (samples, features)

        Returns
        -------
        (samples, classes, features), in the units of X

        Examples
        --------
        >>> from relviz.datasets import Cylinder
        >>> Cylinder().metric_factor([[1, 0, 0]]).shape
        (1, 2, 3)
        """
        Z, geometry = self.standardize(X), self._make_geometry()
        height = geometry.n_outputs + len(geometry.categories)
        check_size("The factors", (*Z.shape, height), FEWER_ROWS)
        F = geometry.factors(Z)
        F /= self.units_
        return F

    def metric_tensor(self, X: ArrayLike) -> Array:
        """J(x) of eq. 8, without the Euclidean blend.

        Parameters
        ----------
        X : (samples, features)

        Returns
        -------
        (samples, features, features), in the units of X

        Examples
        --------
        >>> from relviz.datasets import Cylinder
        >>> Cylinder().metric_tensor([[1, 0, 0]])[0].diagonal().round(2)  # only the radius counts
        array([0.97, 0.  , 0.  ])
        """
        Z = self.standardize(X)
        check_size("The tensors", (*Z.shape, Z.shape[1]), f"metric_factor is smaller. {FEWER_ROWS}")
        J = self._make_geometry().tensors(Z)
        J /= np.outer(self.units_, self.units_)
        return J

    def local_relevance(self, X: ArrayLike) -> Array:
        """Each variable's share of tr J(x), in standard units.

        Parameters
        ----------
        X : (samples, features)

        Returns
        -------
        (samples, features). A row sums to one, or is all zero where J is.

        Examples
        --------
        >>> from relviz.datasets import Cylinder
        >>> Cylinder().local_relevance([[1, 1, 0]]).round(2)
        array([[0.5, 0.5, 0. ]])
        """
        Z = self.standardize(X)
        return self._shares(self._make_geometry().tensor_diagonal(Z))

    def pairwise_distances(
        self,
        X: ArrayLike,
        Y: ArrayLike | None = None,
        method: Literal["path", "local", "geodesic"] = "path",
    ) -> Array:
        """Distances between rows, under J + λI.

        Parameters
        ----------
        X : (n, features)
        Y : (m, features), or None for X
        method : "path", "local" or "geodesic"
            "path" integrates along the straight line. "geodesic" may also go round by way of the
            training rows. "local" is eq. 9 with J taken at the row of X, so it is not symmetric.

        Returns
        -------
        (n, m)

        Examples
        --------
        A step up the cylinder is short, and a step out of it is long.

        >>> from relviz.datasets import Cylinder
        >>> Cylinder().pairwise_distances([[0.5, 0, 0]], [[0.5, 0, 1], [1.5, 0, 0]]).round(1)
        array([[0.1, 1. ]])
        """
        check_choice("method", method, ("path", "local", "geodesic"))
        A = self.standardize(X)
        return self._distances(A, A if Y is None else self.standardize(Y), method)

    def geodesic(self, a: ArrayLike, b: ArrayLike) -> tuple[Rows, float]:
        """The shortest curve between two points: the minimal path of section 4.

        Parameters
        ----------
        a, b : (features,)

        Returns
        -------
        curve : (33, features), from a to b. A `FisherMetric` gives rows of the type of its X.
        length : float

        Examples
        --------
        The way round the cylinder is shorter than the way through it.

        >>> from relviz.datasets import Cylinder
        >>> world, a, b = Cylinder(), [1.5, 0, 0], [-1.5, 0, 0]
        >>> curve, length = world.geodesic(a, b)
        >>> bool(length < world.pairwise_distances([a], [b])[0, 0] / 2)
        True
        """
        ends = np.array([self._check_point(a), self._check_point(b)])
        curve, length = self._graph.geodesic(self.scaled(ends))
        return self.decode(np.vstack([ends[0], self.unscaled(curve[1:-1]), ends[1]])), length

    def _make_geometry(self) -> Geometry:
        """The posterior in standard units, with λ = 0."""
        raise NotImplementedError

    def _check(self, X: ArrayLike) -> Array:
        """X as a finite matrix with this metric's features."""
        raise NotImplementedError

    def _check_point(self, point: Rows) -> Array:
        """One row: a frame or a Series with the names of the fit, or its values in order."""
        if np.prod(np.shape(point)) != len(self.mean_):
            raise ValueError(f"a and b must each be one point of {len(self.mean_)} features.")
        row = point.to_frame().T if isinstance(point, pd.Series) else point
        names = getattr(self, "feature_names_in_", None)
        if names is None or not any(isinstance(name, str) for name in getattr(row, "columns", ())):
            cells = as_table(point) if hasattr(point, "columns") else unmasked(point)
            row = pd.DataFrame(np.array(cells, object).reshape(1, -1), columns=names)
        return self._check(row)[0]

    def _shares(self, diagonal: Array) -> Array:
        """From J's diagonal in the units of Z to its shares in standard units."""
        return shares(diagonal * (self.scale_ / self.units_) ** 2)

    def _distances(self, A: Array, B: Array, method: str) -> Array:
        check_size("The distances", (len(A), len(B)), FEWER_ROWS)
        B = A if np.array_equal(A, B) else B  # then the answer is made exactly symmetric
        if method == "geodesic":
            check_size("The geodesics and their search", (10, len(A), len(B)), FEWER_ROWS)
            graph = self._graph
            return graph.distances(B, A).T if len(A) > len(B) else graph.distances(A, B)
        if method == "path":
            return self.geometry_.path_lengths(A, B)
        return self.geometry_.local_distances(A, B, self.blend_)

    @cached_property
    def _graph(self) -> Graph:
        return (Graph if self.geometry_.is_smooth else Chains)(self.geometry_, self._rows)

    @cached_property
    def _mean_diagonal(self) -> Array:
        return self._make_geometry().tensor_diagonal(self._rows[:: self._stride]).mean(axis=0)

    def _uncached(self) -> dict[str, Any]:
        """The attributes, without those that are worked out from the others when first used."""
        return {
            name: value
            for name, value in vars(self).items()
            if not isinstance(getattr(type(self), name, None), cached_property)
        }
