"""Ways to read a fitted self-organizing map."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist
from sklearn.utils.validation import check_is_fitted

from relviz.equations import Array, Indices, lattice
from relviz.fitting import blocks, check_labels, check_rows, encode
from relviz.metric import (
    Posterior,
    local_lengths,
    nearest,
    nearest_rows,
    pair_lengths,
    path_lengths,
)


class MapReadouts:
    """Distances here are the map's own: path lengths, or Euclidean in standard deviations."""

    codebook_: Array
    metric_: Posterior | None
    _units: Array  # the codebook in standard units
    _shape: tuple[int, int]
    _mean: Array
    _scale: Array
    _as_printed: bool

    def predict(self, X: ArrayLike) -> Indices:
        """Each row's winning unit, numbered row by row."""
        return self._winners(self._standardize(X), self._units)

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
        ends = np.concatenate([i, j])
        lengths = np.tile(self._lengths(self._units[i], self._units[j]), 2)
        degrees = np.maximum(np.bincount(ends, minlength=grid.size), 1)
        return (np.bincount(ends, lengths, grid.size) / degrees).reshape(self._shape)

    def component_planes(self) -> Array:
        """Each feature's value across the map, in the caller's units: (features, rows, columns)."""
        check_is_fitted(self)
        return self.codebook_.T.reshape(-1, *self._shape).copy()

    def quantization_error(self, X: ArrayLike) -> float:
        """The mean distance from a row to its winner."""
        Z = self._standardize(X)
        return float(self._lengths(Z, self._units[self._winners(Z, self._units)]).mean())

    def topographic_error(self, X: ArrayLike) -> float:
        """The share of rows whose two best units do not touch, by an edge or by a corner."""
        Z, places, apart = self._standardize(X), lattice(self._shape), 0
        for rows in blocks(len(Z), len(places)):
            best = np.argsort(self._distances(Z[rows], self._units), axis=1, kind="stable")[:, :2]
            apart += int(np.sum(np.ptp(places[best], axis=1).max(axis=1) > 1))
        return apart / len(Z)

    def _standardize(self, X: Any) -> Array:
        check_is_fitted(self)
        return (check_rows(self, X) - self._mean) / self._scale

    def _distances(self, Z: Array, units: Array) -> Array:
        """What the winner minimises, from each row to each unit."""
        if self.metric_ is None:
            return cdist(Z, units)
        if self._as_printed:
            return local_lengths(self.metric_, Z, units, 0.0)
        return path_lengths(self.metric_, Z, units)

    def _winners(self, Z: Array, units: Array) -> Indices:
        """The argmin of `_distances`, without measuring all of them at once."""
        if self.metric_ is None:
            return nearest_rows(Z, units)
        if self._as_printed:
            parts = (self._distances(Z[rows], units) for rows in blocks(len(Z), len(units)))
            return np.concatenate([part.argmin(axis=1) for part in parts])
        return nearest(self.metric_, Z, units)[:, 0]

    def _lengths(self, A: Array, B: Array) -> Array:
        """The distance from each row of A to the same row of B."""
        if self.metric_ is None:
            return np.linalg.norm(A - B, axis=1)
        return pair_lengths(self.metric_, A, B)

    def _count(self, winners: Indices, codes: Indices, n_classes: int) -> Indices:
        counts = np.bincount(winners * n_classes + codes, minlength=len(self._units) * n_classes)
        return counts.reshape(*self._shape, n_classes)
