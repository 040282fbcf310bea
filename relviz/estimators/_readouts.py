"""Ways to read a fitted self-organizing map."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist
from sklearn.utils.validation import check_is_fitted

from relviz.equations._arrays import Array, Indices, blocks
from relviz.equations._geometry import Geometry, nearest_rows
from relviz.equations._lattice import lattice
from relviz.estimators._checks import check_labels, check_rows, encode


class MapReadouts:
    """Distances here are the map's own: path lengths, or Euclidean in standard deviations."""

    codebook_: Array
    _units: Array  # the codebook in standard units
    _shape: tuple[int, int]
    _mean: Array
    _scale: Array
    _geometry: Geometry | None
    _as_printed: bool

    def predict(self, X: ArrayLike) -> Indices:
        """Each row's winning unit, numbered row by row."""
        return self._winners(self._standardize(X))

    def transform(self, X: ArrayLike) -> Array:
        """The lattice coordinates (row, column) of each row's winner."""
        winners = self.predict(X)
        return lattice(self._shape)[winners]

    def hits(self, X: ArrayLike, y: ArrayLike | None = None) -> Indices:
        """How many rows of each class each unit wins: (rows, columns, classes).

        Classes are in the order of `classes_`, or sorted if the map was fitted without labels.
        Without y, all rows are counted together: (rows, columns).
        """
        winners = self.predict(X)
        if y is None:
            return self._count(winners, np.zeros_like(winners), 1)[:, :, 0]
        seen, codes = encode(check_labels(y, len(winners)))
        places = {label: c for c, label in enumerate(getattr(self, "classes_", seen).tolist())}
        if unknown := [label for label in seen.tolist() if label not in places]:
            raise ValueError(f"y has labels that the map was not fitted with: {unknown[:5]}.")
        columns = np.array([places[label] for label in seen.tolist()])
        return self._count(winners, columns[codes], len(places))

    def class_shares(self, X: ArrayLike, y: ArrayLike) -> Array:
        """Each class's share of each unit's hits; NaN for a unit that wins no row."""
        hits = self.hits(X, check_labels(y, len(self._standardize(X))))
        totals = hits.sum(axis=2, keepdims=True)
        return np.divide(hits, totals, out=np.full(hits.shape, np.nan), where=totals > 0)

    def u_matrix(self) -> Array:
        """Each unit's mean distance to the units above, below and beside it: (rows, columns)."""
        check_is_fitted(self)
        grid = np.arange(len(self._units)).reshape(self._shape)
        i = np.concatenate([grid[:-1].ravel(), grid[:, :-1].ravel()])
        j = np.concatenate([grid[1:].ravel(), grid[:, 1:].ravel()])
        ends, lengths = np.concatenate([i, j]), np.tile(self._lengths(self._units, i, j), 2)
        degrees = np.maximum(np.bincount(ends, minlength=grid.size), 1)
        return (np.bincount(ends, lengths, grid.size) / degrees).reshape(self._shape)

    def component_planes(self) -> Array:
        """Each feature's value across the map, in the caller's units: (features, rows, columns)."""
        check_is_fitted(self)
        return self.codebook_.T.reshape(-1, *self._shape).copy()

    def quantization_error(self, X: ArrayLike) -> float:
        """The mean distance from a row to its winner."""
        Z = self._standardize(X)
        return float(self._lengths(Z, np.arange(len(Z)), self._winners(Z)).mean())

    def topographic_error(self, X: ArrayLike) -> float:
        """The share of rows whose two best units do not touch, by an edge or by a corner."""
        Z, places, apart = self._standardize(X), lattice(self._shape), 0
        for rows in blocks(len(Z), len(places)):
            best = np.argsort(self._distances(Z[rows]), axis=1, kind="stable")[:, :2]
            apart += int(np.sum(np.ptp(places[best], axis=1).max(axis=1) > 1))
        return apart / len(Z)

    def _standardize(self, X: Any) -> Array:
        check_is_fitted(self)
        return (check_rows(self, X) - self._mean) / self._scale

    def _distances(self, Z: Array) -> Array:
        """What the winner minimises, from each row to each unit."""
        if self._geometry is None:
            return cdist(Z, self._units)
        if self._as_printed:
            return Geometry(self._geometry.field, blend=0.0).local(Z, self._units)
        return self._geometry.path(Z, self._units)

    def _winners(self, Z: Array) -> Indices:
        if self._geometry is None:
            return nearest_rows(Z, self._units)
        if self._as_printed:
            parts = blocks(len(Z), len(self._units))
            return np.concatenate([self._distances(Z[rows]).argmin(axis=1) for rows in parts])
        return self._geometry.nearest(Z, self._units)

    def _lengths(self, Z: Array, i: Indices, j: Indices) -> Array:
        """The distances from Z[i] to units j."""
        if self._geometry is None:
            return np.linalg.norm(Z[i] - self._units[j], axis=1)
        return self._geometry.pairs(Z, self._units, i, j)

    def _count(self, winners: Indices, codes: Indices, n_classes: int) -> Indices:
        counts = np.bincount(winners * n_classes + codes, minlength=len(self._units) * n_classes)
        return counts.reshape(*self._shape, n_classes)
