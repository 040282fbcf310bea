"""One ridge fit of all outputs on the inputs, as printed or repaired."""

from typing import NamedTuple

import numpy as np
from sklearn.linear_model import Ridge, RidgeCV

from relviz.equations import Array
from relviz.fitting import standard_units


class Outputs(NamedTuple):
    channel: Array
    signal: Array
    observed: Array


PENALTIES = np.logspace(-6, 4, 21)
NOISE_FLOOR = 1e-3  # no output's noise is taken to be below this, in standard deviations


class Standardised:
    """A table's `values` in standard deviations, with each column's `mean` and `scale`."""

    def __init__(self, table: Array) -> None:
        self.mean, self.scale = standard_units(table)
        self.values = (table - self.mean) / self.scale


class RidgeFit(NamedTuple):
    """Standardised outputs, regressed on standardised inputs."""

    B: Array  # (outputs, inputs)
    outputs: Outputs
    fitted: Array  # rows with the second moments of what eq. 6 is fitted on


def best_penalty(X: Standardised, Y: Standardised) -> float:
    """One for all outputs, by leave-one-out error."""
    return RidgeCV(PENALTIES).fit(X.values, Y.values).alpha_


def ridge_fit(X: Standardised, Y: Standardised, rule: str, alpha: float = 0) -> RidgeFit:
    """The fit that this rule picks from. With no `alpha`, the rule chooses its own."""
    return _as_printed(X, Y) if rule == "paper" else _repaired(X, Y, alpha)


def _as_printed(X: Standardised, Y: Standardised) -> RidgeFit:
    """Plain ridge on the raw data. Its coefficients are the channel; eq. 6 sees observed Y."""
    ridge = Ridge(1.0, solver="svd").fit(X.values * X.scale, Y.values * Y.scale)
    channel = ridge.coef_.reshape(len(Y.scale), -1)
    B = channel * X.scale / Y.scale[:, None]
    return RidgeFit(B, Outputs(channel, Y.values.T, Y.values.T), Y.values)


def _repaired(X: Standardised, Y: Standardised, alpha: float) -> RidgeFit:
    """The channel is diag(1/σ) B Σₓ^½, since eq. 5 takes inputs to be white and noise to be 1.

    The noise σ comes from leave-one-out errors. Eq. 6 sees the predicted outputs, to which it will
    be applied.
    """
    alpha = alpha or best_penalty(X, Y)
    ridge = RidgeCV([alpha], store_cv_results=True).fit(X.values, Y.values)
    noise = np.sqrt(ridge.cv_results_.reshape(Y.values.shape).mean(axis=0)).clip(min=NOISE_FLOOR)
    B = ridge.coef_.reshape(len(Y.scale), -1)
    _, spreads, axes = np.linalg.svd(X.values, full_matrices=False)
    signal = B @ axes.T * (spreads / np.sqrt(len(X.values)))
    outputs = Outputs(signal / noise[:, None] @ axes, signal, Y.values.T)
    return RidgeFit(B, outputs, signal.T * np.sqrt(len(axes)))
