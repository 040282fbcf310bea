"""Any landmarks, judged on held-out rows at every count at once."""

from typing import Any, NamedTuple, Self

import numpy as np

from relviz.equations import Array, Indices
from relviz.landmarks import _outputs
from relviz.landmarks._coverage import Coverage
from relviz.landmarks._ridge import Outputs, Standardised, ridge_fit

PENALTY = 1e-3  # of an expansion, on standardised outputs


class Study(NamedTuple):
    """What training rows say of the outputs, and what can be read of them on held-out rows.

    It expands by ridge with one penalty, since one factorisation then serves every count.
    """

    outputs: Outputs
    fitted: Array  # standardised rows, on which to fit the expansion
    readings: Array  # (held-out rows, outputs), standardised: predicted or measured
    mean: Array
    scale: Array
    penalty: float = PENALTY
    exact: bool = False  # whether a landmark is taken as it is read, with no penalty

    @classmethod
    def predicted(cls, X: Array, Y: Array, X_new: Array, rule: str, alpha: float = 0) -> Self:
        """Landmarks are predicted from the inputs, by this rule's ridge fit."""
        inputs, outputs = Standardised(X), Standardised(Y)
        ridge = ridge_fit(inputs, outputs, rule, alpha)
        readings = (X_new - inputs.mean) / inputs.scale @ ridge.B.T
        return cls(ridge.outputs, ridge.fitted, readings, outputs.mean, outputs.scale)

    @classmethod
    def measured(cls, Y: Array, Y_new: Array, channel: Array, errors: Array) -> Self:
        """Landmarks are measured. `channel` and `errors` are those of a `LandmarkSelector`."""
        outputs = Standardised(Y)
        readings = (Y_new - outputs.mean) / outputs.scale
        # The penalty that is best if an output's weights have a total variance of 1.
        penalty = np.mean((errors / outputs.scale) ** 2) * np.sum(errors == 0) / len(Y) + 1e-9
        known = Outputs(channel, channel, channel)
        return cls(known, outputs.values, readings, outputs.mean, outputs.scale, penalty, True)

    def expand(self, picks: Indices) -> tuple[Array, Array]:
        """Scores and weights: the first c picks give mean + scores[:, :c] @ weights[:c]."""
        landmarks, n = self.fitted[:, picks], len(self.fitted)
        gram = landmarks.T @ landmarks / n + self.penalty * np.eye(len(picks))
        inverse = np.linalg.inv(np.linalg.cholesky(gram))
        weights = inverse @ (landmarks.T @ self.fitted / n)
        return self.readings[:, picks] @ inverse.T, weights * self.scale

    def errors(self, picks: Indices, Y_new: Array, unit: Array | float) -> Array:
        """Each output's mean squared error with the first 0, 1, 2, ... picks. (counts, outputs)."""
        scores, weights = self.expand(picks)
        weights /= unit
        Y, gram = (Y_new - self.mean) / unit, scores.T @ scores
        errors = np.vstack([np.sum(Y**2, axis=0), -2 * scores.T @ Y])
        errors[1:] += (np.tril(gram) + np.tril(gram, -1)) @ weights
        errors[1:] *= weights
        np.cumsum(errors, axis=0, out=errors).clip(min=0, out=errors)
        if self.exact:
            own = np.square(self.readings[:, picks] * (self.scale / unit)[picks] - Y[:, picks]).sum(
                axis=0
            )
            errors[1:, picks] = np.where(np.tri(len(picks)), own, errors[1:, picks])
        return errors / len(Y)


def coverage_gains(signal: Array, chosen: Indices) -> Array:
    return Coverage(signal, 1e-6).gains(chosen)


def pick(rule: Any, outputs: Outputs, n: int, seed: Any, report: Any = None) -> Indices:
    known = object.__new__(_outputs.PredictedOutputs)
    vars(known).update(outputs._asdict(), mean=outputs.channel[:, 0])
    return known.pick(rule, n, seed, report)
