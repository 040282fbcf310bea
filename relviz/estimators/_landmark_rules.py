"""One ridge fit of all outputs, and what each landmark rule makes of it."""

from collections.abc import Iterator, Sequence

import numpy as np
from sklearn.linear_model import Ridge, RidgeCV

from relviz.equations._arrays import Array, Indices
from relviz.equations._landmark_count import NOISE_FLOOR, nested_errors, spectral_count
from relviz.equations._landmark_lasso import LASSO_PENALTY, expansion_path, group_lasso_picks
from relviz.equations._landmarks import coverage_picks, greedy_picks, whitened_coefficients
from relviz.estimators._checks import standard_units
from relviz.estimators._landmark_checks import MOST_LANDMARKS

RULES = ("paper", "information", "coverage", "group_lasso", "random")
RIDGE_PENALTIES = np.logspace(-6, 4, 21)
NEGLIGIBLE_ERROR = 0.02  # in standard deviations; no landmark is added to fight the penalty's bias


class RidgeFit:
    """All outputs regressed on X. `X`, `Y` and `B`, shape (outputs, inputs), are standardised.

    `shuffle` is the order in which the rule "random" takes the outputs. With no `alpha`, the
    ridge penalty is chosen by leave-one-out error.
    """

    def __init__(
        self, X: Array, Y: Array, rule: str, shuffle: Indices, alpha: float | None = None
    ) -> None:
        self.rule, self.shuffle = rule, shuffle
        self.X, self.x_mean, self.x_scale = _standardise(X)
        self.Y, self.y_mean, self.y_scale = _standardise(Y)
        shape = (Y.shape[1], X.shape[1])
        if rule == "paper":
            self.alpha = 1.0
            ridge = Ridge(self.alpha, solver="svd").fit(
                self.X * self.x_scale, self.Y * self.y_scale
            )
            self.channel = ridge.coef_.reshape(shape)
            self.B = self.channel * self.x_scale / self.y_scale[:, None]
        else:
            self.alpha = alpha or RidgeCV(RIDGE_PENALTIES).fit(self.X, self.Y).alpha_
            ridge = RidgeCV([self.alpha], store_cv_results=True).fit(self.X, self.Y)
            squared_errors = ridge.cv_results_.reshape(Y.shape)  # leave-one-out
            self.noise = np.sqrt(squared_errors.mean(axis=0)).clip(min=NOISE_FLOOR)[:, None]
            self.B = ridge.coef_.reshape(shape)
            self.channel = whitened_coefficients(self.B, self.X)
            self.channel /= self.noise

    def picks(self, n: int) -> Indices:
        """The rule's first `n` landmarks. A larger `n` only adds to them."""
        match self.rule:
            case "paper" | "information":
                return greedy_picks(self.channel, n)[0]
            case "coverage":
                return coverage_picks(self.channel * self.noise, n)
            case "group_lasso":
                return group_lasso_picks(self.Y, n)
            case _:
                return self.shuffle[:n]

    def outputs(self) -> Array:
        """What the expansion is fitted on: observed outputs in the paper, otherwise predicted."""
        return self.Y if self.rule == "paper" else self.X @ self.B.T

    def expansions(self, picks: Indices, counts: Sequence[int]) -> Iterator[Array]:
        """Eq. 6 for each count of leading picks, in the caller's units."""
        outputs = self.outputs()
        for A in expansion_path(outputs[:, picks], outputs, counts):
            landmarks = picks[: len(A)]
            A[:, landmarks] = np.eye(len(A))  # a landmark stands for itself, unshrunk
            yield A * self.y_scale / self.y_scale[landmarks, None]


def fold_errors(whole: RidgeFit, X: Array, Y: Array, train: Indices, test: Indices) -> Array:
    """Squared error on the `test` rows with 1, 2, ... landmarks learned from the `train` rows."""
    most = min(*X.shape, Y.shape[1], MOST_LANDMARKS)  # the predictions have no higher rank
    fold = RidgeFit(X[train], Y[train], whole.rule, whole.shuffle, whole.alpha)
    picks, outputs = fold.picks(most), fold.outputs()
    predicted = (X[test] - fold.x_mean) / fold.x_scale @ fold.B[picks].T
    observed = (Y[test] - fold.y_mean) / whole.y_scale
    units = fold.y_scale / whole.y_scale  # every fold is scored on the same scale
    return nested_errors(outputs[:, picks], outputs * units, predicted, observed, LASSO_PENALTY)


def automatic_count(whole: RidgeFit, errors: Array) -> tuple[int, str]:
    """The count, and which method gave it, from the sum of `fold_errors`.

    The spectral count stands if its held-out RMSE is within 5 % of the best count's. Otherwise
    the answer is the least count within 1 %.
    """
    rmse = np.sqrt(errors / whole.Y.size + NEGLIGIBLE_ERROR**2)
    count = spectral_count(whole.X, whole.Y)
    if count and count <= len(rmse) and rmse[count - 1] <= 1.05 * rmse.min():
        return count, "spectral"
    return 1 + int(np.argmax(rmse <= 1.01 * rmse.min())), "cross-validation"


def _standardise(table: Array) -> tuple[Array, Array, Array]:
    mean, scale = standard_units(table)
    return (table - mean) / scale, mean, scale
