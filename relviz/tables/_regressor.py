"""A regressor that can bend, for one quantity or several."""

from typing import Self

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.linear_model import RidgeCV

from relviz.equations import shares
from relviz.fitting import standard_units

ROUNDS = 3
REFILLS = 15  # in a round. Each shrinks a filled gap's error by the share of rows that are known
PENALTIES = np.logspace(-4, 4, 9)


class BendingRidge(RegressorMixin, BaseEstimator):
    """Ridge regression on the features, and on Gaussian neurons that sit on random rows.

    It is fitted a few times over. Each time, the features are scaled by how steeply the last fit
    rose along them, so that the neurons come to ignore those that say nothing; and gaps in the
    targets take the last fit's predictions. With no neurons, it is plain ridge.
    """

    def __init__(self, n_neurons: int = 0, random_state: int = 0) -> None:
        self.n_neurons = n_neurons
        self.random_state = random_state

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        rng, Y = np.random.default_rng(self.random_state), y.reshape(len(X), -1)
        gaps = np.isnan(Y)
        self.mean_, self.unit_ = known_units(Y)
        self.shape_, Y = y.shape[1:], np.nan_to_num((Y - self.mean_) / self.unit_)
        self.centers_ = rng.permutation(X)[: self.n_neurons]
        self.scales_ = np.full(X.shape[1], X.shape[1] ** -0.5)
        for step in range(ROUNDS if self.n_neurons or gaps.any() else 1):
            if step and self.n_neurons:
                self.scales_ = np.sqrt(shares(self._steepness(X, rng)))
            basis = self.basis(X)
            ridge = RidgeCV(PENALTIES).fit(basis, Y)
            self.weights_, self.intercept_ = ridge.coef_.reshape(Y.shape[1], -1), ridge.intercept_
            if gaps.any():
                Y = _filled(Y, gaps, basis - basis.mean(axis=0), ridge.alpha_)
        return self

    def basis(self, X: np.ndarray) -> np.ndarray:
        """What the prediction is linear in: the scaled features, and the neurons' responses."""
        Z = X * self.scales_
        return np.hstack([Z, np.exp(-cdist(Z, self.centers_ * self.scales_, "sqeuclidean") / 2)])

    def predict(self, X: np.ndarray) -> np.ndarray:
        standard = self.basis(np.asarray(X)) @ self.weights_.T + self.intercept_
        return (self.mean_ + self.unit_ * standard).reshape(len(X), *self.shape_)

    def _steepness(self, X: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """The mean squared slope along each feature, per standard deviation.

        Each row adds the targets up with random signs, which keeps the sum of their squared slopes.
        """
        coef = rng.choice([-1, 1], (len(X), len(self.weights_))) @ self.weights_
        straight, bent = np.hsplit(coef, [X.shape[1]])
        pulls = bent * self.basis(X)[:, X.shape[1] :]
        towards = pulls @ self.centers_ - pulls.sum(axis=1, keepdims=True) * X
        slopes = straight * self.scales_ + towards * self.scales_**2
        return np.mean(slopes**2, axis=0) * X.var(axis=0)


def _filled(Y: np.ndarray, gaps: np.ndarray, centred: np.ndarray, alpha: float) -> np.ndarray:
    """Y with ridge's predictions in its gaps, refitted until they no longer hold the fit back."""
    solver = np.linalg.solve(centred.T @ centred + alpha * np.eye(centred.shape[1]), centred.T)
    for _ in range(REFILLS):
        Y = np.where(gaps, centred @ (solver @ Y) + Y.mean(axis=0), Y)
    return Y


def known_units(Y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each column's mean and standard deviation, where a gap counts as the mean."""
    means = np.nansum(Y, axis=0) / np.isfinite(Y).sum(axis=0).clip(min=1)
    return standard_units(np.where(np.isnan(Y), means, Y))
