"""Any landmarks, judged on held-out rows at every count at once."""

from collections.abc import Callable
from typing import NamedTuple, Self

import numpy as np

from relviz.equations import Array, Indices
from relviz.landmarks._ridge import RidgeFit, Standardised
from relviz.landmarks._rules import Outputs

PENALTY = 1e-3  # of an expansion, on standardised outputs


class Study(NamedTuple):
    """What training rows say of the outputs, and what can be read of them on held-out rows.

    It expands by ridge, since one factorisation then serves every count. Like eq. 6 with the same
    penalty, that cannot use a landmark that all but repeats the others.
    """

    outputs: Outputs
    fitted: Array  # standardised rows, on which to fit the expansion
    readings: Array  # (held-out rows, outputs), standardised: predicted or measured
    mean: Array
    scale: Array

    @classmethod
    def predicted(cls, regress: Callable[..., RidgeFit], X: Array, Y: Array, X_new: Array) -> Self:
        """Landmarks are predicted from the inputs, by `regress` on standardised X and Y."""
        inputs, outputs = Standardised(X), Standardised(Y)
        ridge = regress(inputs, outputs)
        readings = (X_new - inputs.mean) / inputs.scale @ ridge.B.T
        return cls(ridge.outputs, ridge.fitted, readings, outputs.mean, outputs.scale)

    def measured(self, Y: Array, Y_new: Array) -> Self:
        """The same outputs, with the landmarks measured."""
        fitted, readings = ((rows - self.mean) / self.scale for rows in (Y, Y_new))
        return self._replace(fitted=fitted, readings=readings)

    def expand(self, picks: Indices) -> tuple[Array, Array]:
        """Scores and weights: the first c picks give mean + scores[:, :c] @ weights[:c]."""
        landmarks, n = self.fitted[:, picks], len(self.fitted)
        triangle = np.linalg.cholesky(landmarks.T @ landmarks / n + PENALTY * np.eye(len(picks)))
        inverse = np.linalg.inv(triangle)
        weights = inverse @ (landmarks.T @ self.fitted / n)
        return self.readings[:, picks] @ inverse.T, weights * self.scale

    def errors(self, picks: Indices, Y_new: Array, unit: Array | float = 1) -> Array:
        """The mean squared error against `Y_new`, with the first 0, 1, 2, ... picks."""
        scores, weights = self.expand(picks)
        weights, Y = weights / unit, (Y_new - self.mean) / unit
        agreement = np.sum((scores.T @ Y) * weights, axis=1).cumsum()
        size = ((scores.T @ scores) * (weights @ weights.T)).cumsum(axis=0).cumsum(axis=1)
        return (np.vdot(Y, Y) + np.r_[0, size.diagonal() - 2 * agreement]).clip(min=0) / Y.size
