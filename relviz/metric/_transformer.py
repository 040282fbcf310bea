"""What makes a posterior a scikit-learn transformer."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from relviz.equations import Array
from relviz.fitting import check_fits, check_rows, standard_units
from relviz.metric._posterior import Posterior


class MetricTransformer(
    Posterior, ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator
):
    """A posterior learned from rows that it keeps, for `transform` and for geodesics."""

    def transform(self, X: ArrayLike) -> Array:
        """Path distances to the training rows, for a next step with metric="precomputed"."""
        return self._distances(self.standardize(X), self._rows, "path")

    def fit_transform(self, X: Any, y: Any = None, **fit_params: Any) -> Array:
        """Fit, and return the path distances between the training rows."""
        n = np.shape(X)[0] if hasattr(X, "shape") else len(np.asarray(X))
        check_fits("The distances", (n, n), "Use fit, then transform a part of X at a time.")
        return self.fit(X, y, **fit_params).transform(X)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_rows")

    def _keep_rows(self, X: ArrayLike) -> Array:
        """The first step of a fit: check X, and keep its units and its standardised rows."""
        rows = check_rows(self, X, reset=True)
        self.mean_, self.scale_ = standard_units(rows)
        self.units_, self._n_features_out = self.scale_, len(rows)
        self._rows = (rows - self.mean_) / self.scale_
        return self._rows

    def _measure(self, stride: int = 1) -> Self:
        """The last step of a fit: λ and the importances, from one row in `stride`."""
        self.__dict__ = self._parameters() | {"_stride": stride}
        self.blend_, self.feature_importances_  # noqa: B018
        return self

    def _check(self, X: ArrayLike) -> Array:
        check_is_fitted(self)
        return check_rows(self, X)

    def _check_point(self, point: Any) -> Array:
        check_is_fitted(self)
        row = point.to_frame().T if hasattr(point, "to_frame") else point
        names = getattr(row, "columns", ())
        if hasattr(self, "feature_names_in_") and any(isinstance(name, str) for name in names):
            point = self._check(row)
        return super()._check_point(point)
