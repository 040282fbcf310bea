"""LinearMetric: the single ellipse of a linear map."""

from __future__ import annotations

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin, clone

from relviz.equations import Array
from relviz.fitting import all_or_nothing, check_classes
from relviz.metric._arrays import by_blocks
from relviz.metric._differences import SMALL_STEP
from relviz.metric._geometry import BATCH, Geometry, no_limits
from relviz.metric._transformer import MetricTransformer


class LinearGeometry(Geometry):
    """The metric of a Gaussian whose mean is Az. Its factor F is A, everywhere."""

    def __init__(self, A: Array) -> None:
        self.A, d = A, A.shape[1]
        super().__init__(np.asarray, len(A), np.full(d, SMALL_STEP), no_limits(d), gaussian=True)

    def _lift(self, Z: Array) -> Array:
        return Z @ self.A.T

    def _factors(self, Z: Array) -> Array:
        return np.tile(self.A, (len(Z), 1, 1))


class LinearMetric(ClassifierMixin, MetricTransformer):
    """One ellipse for all of space: J = AᵀA, where A is a linear map learned from the classes.

    Parameters
    ----------
    model : a linear scikit-learn transformer, or None
        Such as NeighborhoodComponentsAnalysis. None is linear discriminant analysis. It is cloned,
        and fitted on the standardised rows.

    Attributes
    ----------
    components_ : A, (directions, features), in the caller's units
    classes_, feature_importances_, mean_, scale_, blend_ : as in RelevanceMetric

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from relviz import LinearMetric
    >>> LinearMetric().fit(*load_iris(return_X_y=True)).components_.shape
    (2, 4)
    """

    def __init__(self, model: BaseEstimator | None = None) -> None:
        self.model = model

    @all_or_nothing
    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn the map.

        Parameters
        ----------
        X : (samples, features)
        y : (samples,), class labels

        Returns
        -------
        self
        """
        from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

        Z = self._keep_rows(X)
        self.classes_, labels = check_classes(y, len(Z))
        if not Z.any():
            raise ValueError("Every column of X is constant, so there is no direction to find.")
        model = LinearDiscriminantAnalysis() if self.model is None else clone(self.model)
        mapped = np.asarray(model.fit(Z, labels).transform(Z))
        # Where the unit vectors go, and last the origin.
        d = Z.shape[1]
        corners = by_blocks(
            lambda axes: np.asarray(model.transform(np.eye(len(axes), d, axes[0]))),
            np.arange(d + 1),
            BATCH,
            d,
        )
        self._map = (corners[:-1] - corners[-1]).T
        if not np.allclose(mapped - corners[-1], Z @ self._map.T, atol=1e-6 * np.abs(mapped).max()):
            raise ValueError(f"{model!r} is not a linear map. For a classifier, use FisherMetric.")
        self.components_ = self._map / self.scale_
        self._classifier = LinearDiscriminantAnalysis().fit(Z @ self._map.T, labels)
        return self._measure(stride=len(Z))

    def predict_proba(self, X: ArrayLike) -> Array:
        """p(c|x), (samples, classes), by linear discriminant analysis of the mapped rows."""
        mapped = self.standardize(X) @ self._map.T
        return self._classifier.predict_proba(mapped)

    def _make_geometry(self) -> Geometry:
        return LinearGeometry(self._map)
