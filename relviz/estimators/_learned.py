"""What makes a learned metric a scikit-learn classifier and transformer."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import (
    BaseEstimator,
    ClassifierMixin,
    ClassNamePrefixFeaturesOutMixin,
    TransformerMixin,
)
from sklearn.utils.validation import check_is_fitted

from relviz.equations._arrays import Array, shares
from relviz.equations._geometry import BLEND, default_blend, tensor_diagonal
from relviz.equations._paths import Field
from relviz.estimators._checks import check_fits, check_rows
from relviz.estimators._methods import MetricMethods, Space


class LearnedMetric(
    MetricMethods, ClassNamePrefixFeaturesOutMixin, ClassifierMixin, TransformerMixin, BaseEstimator
):
    """A posterior learned from rows that it keeps, for `transform` and for geodesics."""

    def _adopt(
        self,
        field: Field,
        mean: Array,
        scale: Array,
        Z: Array,
        blend: float = BLEND,
        every: int = 1,
    ) -> None:
        """Make `field`, learned from the standardised rows Z, the fitted state.

        The mean of J, which sets λ and the importances, is taken over one row in `every`.
        """
        diagonal = tensor_diagonal(field, Z[::every]).mean(axis=0)
        self.scale_ = scale
        self.blend_ = default_blend(diagonal, blend)
        self.feature_importances_ = shares(diagonal)
        self._space = Space(field, self.blend_, mean, scale, Z)
        self._n_features_out = len(Z)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_space")

    def _standardize(self, X: ArrayLike) -> Array:
        check_is_fitted(self)
        return (check_rows(self, X) - self._space.mean) / self._space.scale

    def activations(self, X: ArrayLike) -> Array:
        """The neurons' responses y_j(x), eq. 3. Shape (samples, neurons)."""
        Z = self._standardize(X)
        return self._space.field.activations(Z)

    def transform(self, X: ArrayLike) -> Array:
        """Path distances to the training rows, for a next step with metric="precomputed"."""
        return self._distances(self._standardize(X), self._space.rows, "path")

    def fit_transform(self, X: Any, y: Any = None) -> Array:
        """Fit, and return the path distances between the training rows."""
        n = np.shape(X)[0] if hasattr(X, "shape") else len(np.asarray(X))
        check_fits("The distances", (n, n), "Use fit, then transform a part of X at a time.")
        return self.fit(X, y).transform(X)

    def geodesic(self, a: ArrayLike, b: ArrayLike) -> tuple[Array, float]:
        """The shortest route from point a to point b: its corners, ends included, and length."""
        check_is_fitted(self)
        return super().geodesic(a, b)
