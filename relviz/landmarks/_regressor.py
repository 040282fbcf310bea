"""Regression through a few landmark outputs."""

from collections.abc import Iterator, Sequence
from copy import copy
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, MultiOutputMixin, RegressorMixin
from sklearn.model_selection import KFold
from sklearn.utils.validation import check_is_fitted

from relviz.equations import Array, Indices, expansion_matrix, landmark_gains
from relviz.fitting import Progress, all_or_nothing, check_choice, check_fits, check_rows, reporter
from relviz.landmarks._checks import MOST_LANDMARKS, check_count, check_outputs, check_size
from relviz.landmarks._count import predicted_count
from relviz.landmarks._ridge import Standardised, best_penalty, ridge_fit
from relviz.landmarks._rules import RULES, Rule, named, pick
from relviz.landmarks._study import PENALTY, Study

FOLDS = 5


class LandmarkRegressor(MultiOutputMixin, RegressorMixin, BaseEstimator):
    """Predict a few landmark outputs by ridge regression, and all other outputs from those.

    Parameters
    ----------
    n_landmarks : int or "auto"
        "auto" counts the directions of the fit that stand above noise, and checks that count by
        cross-validation, which chooses another if need be.
    rule : {"information", "paper", "coverage", "group_lasso", "random"} or function
        "information" is greedy on eq. 5, with white inputs and each output in units of its noise.
        "paper" is the same on the raw data, as printed. "coverage" picks the output that explains
        most of all the others. "group_lasso" is eq. 4, which never looks at X. "random" is chance.
        A function takes the place of `equations.greedy_step` in "information", whose automatic
        count it keeps.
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
        rule: Rule = "information",
        random_state: Any = None,
        progress: Progress = False,
    ) -> None:
        self.n_landmarks = n_landmarks
        self.rule = rule
        self.random_state = random_state
        self.progress = progress

    @all_or_nothing
    def fit(self, X: Any, Y: Any) -> Self:
        """Fit ridge to all outputs, pick the landmarks and fit their expansion."""
        rows, outputs, names = self._check(X, Y)
        count = check_count("n_landmarks", self.n_landmarks, len(names), auto=0)
        return next(self._fits(rows, outputs, names, [count]))

    def sweep(self, X: Any, Y: Any, max_landmarks: int) -> list[Self]:
        """Fitted copies with 1, 2, ... `max_landmarks` landmarks, all from one ridge fit.

        They equal separate fits, to the lasso's tolerance. This estimator is left as it is.
        """
        growing = type(self)(**self.get_params(deep=False))
        growing.random_state = copy(self.random_state)
        rows, outputs, names = growing._check(X, Y)
        most = check_count("max_landmarks", max_landmarks, len(names))
        size = (most * (most + 1) // 2, len(names))
        check_fits("The sweep's expansions", size, "Lower max_landmarks.")
        models = [copy(model) for model in growing._fits(rows, outputs, names, range(1, most + 1))]
        for model in models:
            model.n_landmarks, model.progress = model.n_landmarks_, False
        return models

    def predict(self, X: Any) -> Array:
        """All outputs, expanded from the predicted landmarks: X B_Rᵀ A."""
        landmarks = self._centred(X) @ self.ridge_coef_[self.landmarks_].T
        return self._as_given(landmarks @ self.expansion_)

    def predict_ridge(self, X: Any) -> Array:
        """All outputs from the full ridge fit, with no landmarks: X Bᵀ."""
        return self._as_given(self._centred(X) @ self.ridge_coef_.T)

    def _check(self, X: Any, Y: Any) -> tuple[Array, Array, np.ndarray]:
        check_choice("rule", named(self.rule), RULES)
        if Y is None:
            raise ValueError(
                "LandmarkRegressor requires y to be passed, but the target y is None. "
                "With outputs and no inputs, use LandmarkSelector."
            )
        rows, (outputs, names) = check_rows(self, X, reset=True), check_outputs(Y)
        if len(outputs) != len(rows):
            raise ValueError(f"X has {len(rows)} rows but Y has {len(outputs)}.")
        self._one_dimensional = outputs.ndim == 1
        return rows, outputs.reshape(len(rows), -1), names

    def _fits(self, X: Array, Y: Array, names: np.ndarray, counts: Sequence[int]) -> Iterator[Self]:
        """This estimator, fitted with each of the rising `counts` in turn. 0 is automatic."""
        report = reporter(self.progress, "LandmarkRegressor")
        check_size(self.rule, len(names), counts[-1])
        check_fits("The ridge coefficients", (len(names), X.shape[1]), "Drop features or outputs.")
        inputs, outputs = Standardised(X), Standardised(Y)
        alpha, self.count_method_ = 0.0, "given"
        if counts[-1] == 0:
            alpha = best_penalty(inputs, outputs)
            errors = self._cross_validate(X, Y, alpha, outputs.scale, report)
            count, self.count_method_ = predicted_count(inputs.values, outputs.values, errors)
            counts = [count]

        ridge, seed = ridge_fit(inputs, outputs, named(self.rule), alpha), self.random_state
        self._x_mean, self._y_mean, self.channel_ = inputs.mean, outputs.mean, ridge.outputs.channel
        self.ridge_coef_ = ridge.B * outputs.scale[:, None] / inputs.scale
        picks = pick(self.rule, ridge.outputs, counts[-1], seed, lambda at: report(0.4 + at / 4))
        gains, A = landmark_gains(self.channel_, picks), np.zeros((len(picks), len(names)))
        for count in counts:
            R, fitted = picks[:count].copy(), ridge.fitted
            A[:count] = expansion_matrix(
                fitted[:, R], fitted, PENALTY, start=A[:count], tolerance=0.1
            )
            self.n_landmarks_, self.landmarks_, self.gains_ = count, R, gains[:count].copy()
            self.landmark_names_ = names[R]
            self.expansion_ = A[:count] * outputs.scale / outputs.scale[R, None]
            self.expansion_[:, R] = np.eye(count)  # a landmark stands for itself, unshrunk
            report(0.7 + 0.3 * count / len(picks))
            yield self

    def _cross_validate(self, X: Array, Y: Array, alpha: float, unit: Array, report: Any) -> Array:
        """The held-out mean squared error at each count from 1."""
        rule, most = named(self.rule), min(*X.shape, Y.shape[1], MOST_LANDMARKS)  # the fit's rank

        def fold(train: Indices, test: Indices) -> Array:
            study = Study.predicted(X[train], Y[train], X[test], rule, alpha)
            picks = pick(rule, study.outputs, most, copy(self.random_state))
            report(0.4 * int(test[-1]) / len(X))
            return study.errors(picks, Y[test], unit)[1:].mean(axis=1) * len(test) / len(X)

        # Folds are blocks of rows, so that a time series is not scored on its own neighbours.
        return np.sum([fold(*rows) for rows in KFold(min(FOLDS, len(X))).split(X)], axis=0)

    def _centred(self, X: Any) -> Array:
        check_is_fitted(self, "expansion_")
        rows = check_rows(self, X)
        check_fits("The predictions", (len(rows), len(self._y_mean)), "Predict in batches of rows.")
        return rows - self._x_mean

    def _as_given(self, centred: Array) -> Array:
        centred += self._y_mean
        return centred[:, 0] if self._one_dimensional else centred
