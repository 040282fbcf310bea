"""Ways to read a fitted self-organizing map."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils.validation import check_is_fitted, validate_data

from relviz.equations import Array, Indices, lattice, shares
from relviz.fitting import blocks, check_labels, check_rows, encode
from relviz.metric import Metric
from relviz.som._spaces import PaperSpace, PathSpace, Space


class MapReadouts:
    """Distances here are the map's own: path lengths, or Euclidean in standard deviations."""

    codebook_: Array
    metric_: Metric | None
    _units: Array  # the codebook in standard units
    _shape: tuple[int, int]
    _mean: Array
    _scale: Array
    _as_printed: bool

    def predict(self, X: ArrayLike) -> Indices:
        """Each row's winning unit.

        Parameters
        ----------
        X : (samples, features)

        Returns
        -------
        (samples,) unit numbers, counted row by row on the lattice.
        """
        Z = self._standardize(X)
        return self._space.winners(Z, self._units)

    def transform(self, X: ArrayLike) -> Array:
        """Each row's place on the map.

        Parameters
        ----------
        X : (samples, features)

        Returns
        -------
        (samples, 2): the lattice row and column of its winner.
        """
        return np.column_stack(np.divmod(self.predict(X), self._shape[1])).astype(float)

    def hits(self, X: ArrayLike, y: ArrayLike | None = None) -> Indices:
        """How many rows each unit wins.

        Parameters
        ----------
        X : (samples, features)
        y : (samples,) class labels, or None to count all rows together

        Returns
        -------
        (rows, columns, classes), or (rows, columns) without y. Classes are in the order of
        `classes_`, or sorted if the map was fitted without labels.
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
        """Each class's share of each unit's hits.

        Parameters
        ----------
        X : (samples, features)
        y : (samples,) class labels

        Returns
        -------
        (rows, columns, classes); NaN for a unit that wins no row.
        """
        hits = self.hits(X, check_labels(y, len(self._standardize(X))))
        return np.where(hits.any(axis=2, keepdims=True), shares(hits.astype(float)), np.nan)

    def u_matrix(self) -> Array:
        """Each unit's mean distance to the units above, below and beside it.

        Returns
        -------
        (rows, columns), in the map's own distance: do not compare it between metrics.
        """
        check_is_fitted(self)
        grid = np.arange(len(self._units)).reshape(self._shape)
        # Each edge of the lattice once, from i to j: first those down, then those across.
        i = np.append(grid[:-1], grid[:, :-1])
        j = np.append(grid[1:], grid[:, 1:])
        ends = np.concatenate([i, j])  # an edge counts at both of its units
        lengths = np.tile(self._space.lengths(self._units, self._units, (i, j)), 2)
        degrees = np.maximum(np.bincount(ends, minlength=grid.size), 1)
        return (np.bincount(ends, lengths, grid.size) / degrees).reshape(self._shape)

    def component_planes(self) -> Array:
        """Each feature's value across the map.

        Returns
        -------
        (features, rows, columns), in the caller's units.
        """
        check_is_fitted(self)
        return self.codebook_.T.reshape(-1, *self._shape).copy()

    def quantization_error(self, X: ArrayLike) -> float:
        """How closely the units follow the rows.

        Parameters
        ----------
        X : (samples, features)

        Returns
        -------
        The mean distance from a row to its winner, in the map's own distance.
        """
        Z = self._standardize(X)
        pairs = np.arange(len(Z)), self._space.winners(Z, self._units)
        return float(self._space.lengths(Z, self._units, pairs).mean())

    def topographic_error(self, X: ArrayLike) -> float:
        """How well the map is ordered.

        Parameters
        ----------
        X : (samples, features)

        Returns
        -------
        The share of rows whose two best units do not touch, by an edge or by a corner.
        """
        Z, places, apart = self._standardize(X), lattice(self._shape), 0
        for rows in blocks(len(Z), len(places)):
            best = np.argsort(self._space.distances(Z[rows], self._units), kind="stable")[:, :2]
            apart += int(np.sum(np.ptp(places[best], axis=1).max(axis=1) > 1))
        return apart / len(Z)

    def _standardize(self, X: ArrayLike) -> Array:
        check_is_fitted(self, "metric_")
        if self.metric_ is None:
            return (check_rows(self, X) - self._mean) / self._scale
        Z = self.metric_.standardize(X)  # the metric says what rows it takes
        validate_data(self, X, reset=False, skip_check_array=True)
        return Z

    @property
    def _space(self) -> Space:
        if self.metric_ is None:
            return Space()
        return (PaperSpace if self._as_printed else PathSpace)(self.metric_.geometry_)

    def _count(self, winners: Indices, codes: Indices, n_classes: int) -> Indices:
        counts = np.bincount(winners * n_classes + codes, minlength=len(self._units) * n_classes)
        return counts.reshape(*self._shape, n_classes)
