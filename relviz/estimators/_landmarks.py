"""Regression through a few landmark outputs, after Pandey and Vaze."""

from collections.abc import Callable, Sequence
from copy import copy
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, MultiOutputMixin, RegressorMixin, clone
from sklearn.model_selection import KFold
from sklearn.utils import check_array
from sklearn.utils.validation import check_is_fitted

from relviz.equations._arrays import Array, Indices
from relviz.equations._landmarks import greedy_picks, landmark_gains
from relviz.estimators._checks import check_choice, check_fits, check_rows, check_seed
from relviz.estimators._history import Progress, reporter
from relviz.estimators._landmark_checks import check_count, check_outputs, check_size
from relviz.estimators._landmark_rules import RULES, RidgeFit, automatic_count, fold_errors

FOLDS = 5


def select_landmarks(B: Any, n: int) -> tuple[Indices, Array]:
    """Greedily pick the `n` rows R of B that maximise ½ log det(I + B_R B_Rᵀ), eq. 5.

    B has one row for each output. Returns the rows in order of picking, and what each one gained,
    in nats. Eq. 5 is a mutual information only if the inputs are white and the noise has unit
    variance; `LandmarkRegressor.channel_` is a B for which that holds.
    """
    B = check_array(B, dtype=np.float64, input_name="B")
    if max(B.max(), -B.min()) > 1e100:
        raise ValueError("B has entries beyond the limit of 1e100. Give it in units of the noise.")
    return greedy_picks(B, check_count("n", n, len(B)))


class LandmarkRegressor(MultiOutputMixin, RegressorMixin, BaseEstimator):
    """Predict a few landmark outputs by ridge regression, and all other outputs from those.

    Parameters
    ----------
    n_landmarks : int or "auto"
        "auto" counts the directions of the fit that stand above noise, and checks that count by
        cross-validation, which chooses another if need be.
    rule : {"information", "paper", "coverage", "group_lasso", "random"}
        "information" is greedy on eq. 5, with white inputs and each output in units of its noise.
        "paper" is the same on the raw data, as printed. "coverage" picks the output that explains
        most of all the others. "group_lasso" is eq. 4, which never looks at X. "random" is chance.
    random_state : int, RandomState or None
        Used by the rule "random" alone.
    progress : bool or callable
        True prints to stderr; a function is called with the fraction done.

    Attributes
    ----------
    n_landmarks_ : int
    count_method_ : "given", "spectral" or "cross-validation"
    landmarks_ : (L,) columns of Y, in order of picking
    landmark_names_ : (L,) their names if Y was a DataFrame, otherwise "y0", "y1", ...
    gains_ : (L,) what each landmark adds to eq. 5 for `channel_`, in nats, whatever the rule
    expansion_ : (L, outputs) sparse weights from centred landmarks to centred outputs, in Y's units
    channel_ : (outputs, features) the matrix whose rows eq. 5 selects from
    ridge_coef_ : (outputs, features) the ridge fit of all outputs, in the caller's units
    """

    def __init__(
        self,
        n_landmarks: int | str = "auto",
        rule: str = "information",
        random_state: Any = None,
        progress: Progress = False,
    ) -> None:
        self.n_landmarks = n_landmarks
        self.rule = rule
        self.random_state = random_state
        self.progress = progress

    def fit(self, X: Any, Y: Any) -> Self:
        """Fit ridge to all outputs, pick the landmarks and fit their expansion."""
        report = reporter(self.progress, "LandmarkRegressor")
        rows, outputs, names = self._check(X, Y)
        automatic = isinstance(self.n_landmarks, str) and self.n_landmarks == "auto"
        count = 0 if automatic else check_count("n_landmarks", self.n_landmarks, len(names))
        ridge = self._fit_ridge(rows, outputs, count)
        self.count_method_ = "given"
        if automatic:
            # Folds are blocks of rows, so that a time series is not scored on its own neighbours.
            errors: list[Array] = []
            for train, test in KFold(min(FOLDS, len(rows))).split(rows):
                report((len(errors) + 1) / (FOLDS + 2))
                errors.append(fold_errors(ridge, rows, outputs, train, test))
            count, self.count_method_ = automatic_count(ridge, np.sum(errors, axis=0))
        self._keep_ridge(ridge)
        _expand([self], [count], ridge, names, report)
        return self

    def sweep(self, X: Any, Y: Any, max_landmarks: int) -> list[Self]:
        """Fitted copies with 1, 2, ... `max_landmarks` landmarks, all from one ridge fit.

        They equal separate fits, to the lasso's tolerance. This estimator is left as it is.
        """
        report = reporter(self.progress, "LandmarkRegressor")
        first = clone(copy(self).set_params(progress=False))  # a callback is never deep-copied
        rows, outputs, names = first._check(X, Y)
        most = check_count("max_landmarks", max_landmarks, len(names))
        size = (most * (most + 1) // 2, len(names))
        check_fits("The sweep's expansions", size, "Lower max_landmarks.")
        ridge = first._fit_ridge(rows, outputs, most)
        first._keep_ridge(ridge)
        first.count_method_ = "given"
        counts = range(1, most + 1)
        models = [copy(first) for _ in counts]
        for model, count in zip(models, counts, strict=True):
            model.n_landmarks = count
        _expand(models, counts, ridge, names, report)
        return models

    def predict(self, X: Any) -> Array:
        """All outputs, expanded from the predicted landmarks: X B_Rᵀ A."""
        landmarks = self._centred(X) @ self.ridge_coef_[self.landmarks_].T
        return self._as_given(landmarks @ self.expansion_)

    def predict_ridge(self, X: Any) -> Array:
        """All outputs from the full ridge fit, with no landmarks: X Bᵀ."""
        return self._as_given(self._centred(X) @ self.ridge_coef_.T)

    def _check(self, X: Any, Y: Any) -> tuple[Array, Array, np.ndarray]:
        check_choice("rule", self.rule, RULES)
        rows = check_rows(self, X, reset=True)
        outputs, names = check_outputs(Y, len(rows))
        self._one_dimensional = outputs.ndim == 1
        return rows, outputs.reshape(len(rows), -1), names

    def _fit_ridge(self, X: Array, Y: Array, count: int) -> RidgeFit:
        check_size(self.rule, X.shape[1], Y.shape[1], count)
        return RidgeFit(X, Y, self.rule, check_seed(self.random_state).permutation(Y.shape[1]))

    def _keep_ridge(self, ridge: RidgeFit) -> None:
        self._x_mean, self._y_mean = ridge.x_mean, ridge.y_mean
        self.ridge_coef_ = ridge.B * ridge.y_scale[:, None] / ridge.x_scale
        self.channel_ = ridge.channel

    def _take(self, picks: Indices, names: np.ndarray, gains: Array, expansion: Array) -> None:
        self.n_landmarks_ = count = len(expansion)
        self.landmarks_, self.gains_ = picks[:count].copy(), gains[:count].copy()
        self.landmark_names_ = names[self.landmarks_]
        self.expansion_ = expansion

    def _centred(self, X: Any) -> Array:
        check_is_fitted(self, "expansion_")
        rows = check_rows(self, X)
        check_fits("The predictions", (len(rows), len(self._y_mean)), "Predict in batches of rows.")
        return rows - self._x_mean

    def _as_given(self, centred: Array) -> Array:
        centred += self._y_mean
        return centred[:, 0] if self._one_dimensional else centred


def _expand(
    models: Sequence[LandmarkRegressor],
    counts: Sequence[int],
    ridge: RidgeFit,
    names: np.ndarray,
    report: Callable[[float], None],
) -> None:
    """Give each model its count of the rule's picks, with their gains and their expansion."""
    picks = ridge.picks(counts[-1])
    gains = landmark_gains(ridge.channel, picks)
    for model, expansion in zip(models, ridge.expansions(picks, counts), strict=True):
        model._take(picks, names, gains, expansion)
        report(len(expansion) / len(picks))
