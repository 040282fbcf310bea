"""What makes a metric a scikit-learn transformer."""

from __future__ import annotations

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from relviz.equations import Array
from relviz.fitting import check_rows, check_size, standard_units
from relviz.metric._metric import Metric


class MetricTransformer(Metric, ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """A metric learned from rows that it keeps, for `transform` and for geodesics."""

    def transform(self, X: ArrayLike) -> Array:
        """Path distances to the training rows, for a next step with metric="precomputed".

        Parameters
        ----------
        X : (samples, features)

        Returns
        -------
        (samples, training rows)

        Examples
        --------
        >>> from relviz import LinearMetric, datasets
        >>> X, y = datasets.ThreeClasses().sample(100, random_state=0)
        >>> LinearMetric().fit(X, y).transform(X[:5]).shape
        (5, 100)
        """
        return self._distances(self.standardize(X), self._rows, "path")

    def fit_transform(self, X: Any, y: ArrayLike | None = None, **fit_params: ArrayLike) -> Array:
        """`fit`, then `transform` the same rows. Too many rows are refused before the fit."""
        n = np.shape(X)[0] if hasattr(X, "shape") else len(np.asarray(X))
        check_size("The distances", (n, n), "Use fit, then transform a part of X at a time.")
        return self.fit(X, y, **fit_params).transform(X)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_rows")

    def __getstate__(self) -> dict[str, Any]:
        """A pickle or a copy holds what was learned, and not what is quickly built from it."""
        return {k: v for k, v in vars(self).items() if k not in ("geometry_", "_graph")}

    def __setstate__(self, state: dict[str, Any]) -> None:
        state.pop("_graph", None)  # release 0.2.0 stored it, in another form
        super().__setstate__(state)

    def _keep_rows(self, X: ArrayLike) -> Array:
        """The first step of a fit: check X, and keep its units and its standardised rows."""
        rows = check_rows(self, X, reset=True)
        self.mean_, self.scale_ = standard_units(rows)
        self.units_, self._n_features_out = self.scale_, len(rows)
        self._rows = (rows - self.mean_) / self.scale_
        return self._rows

    def _measure(self, stride: int = 1) -> Self:
        """The last step of a fit: λ and the importances, from one row in `stride`."""
        self.__dict__ = self._uncached() | {"_stride": stride}
        # Reading a cached property stores it, so that a fitted metric never changes when used.
        self.geometry_, self.feature_importances_  # noqa: B018
        return self

    def _check(self, X: ArrayLike) -> Array:
        check_is_fitted(self)
        return check_rows(self, X)

    def _check_point(self, point: ArrayLike) -> Array:
        check_is_fitted(self)
        return super()._check_point(point)
