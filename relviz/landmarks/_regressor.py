"""Regression through a few landmark outputs."""

from __future__ import annotations

from copy import copy
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, MultiOutputMixin, RegressorMixin
from sklearn.utils.validation import check_is_fitted

from relviz.equations import Array, Indices, expansion_matrix, landmark_gains
from relviz.fitting import (
    Progress,
    Seed,
    all_or_nothing,
    check_choice,
    check_rows,
    check_size,
    reporter,
)
from relviz.landmarks._checks import MOST_LANDMARKS, check_count, check_outputs
from relviz.landmarks._count import automatic_count
from relviz.landmarks._outputs import PredictedOutputs
from relviz.landmarks._rules import RULES, Rule


class LandmarkRegressor(MultiOutputMixin, RegressorMixin, BaseEstimator):
    """Predict a few landmark outputs by ridge regression, and all other outputs from those.

    Parameters
    ----------
    n_landmarks : int or "auto"
        "auto" takes the count with the least held-out RMSE, when each landmark is charged 0.2 % of
        the RMSE with none. It costs five more fits.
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
    count_method_ : "given" or "cross-validation"
    landmarks_ : (L,) columns of Y, in order of picking
    landmark_names_ : (L,) their names if Y was a DataFrame, otherwise "y0", "y1", ...
    gains_ : (L,) what each landmark adds to eq. 5 for `channel_`, in nats, whatever the rule
    expansion_ : (L, outputs) sparse weights from centred landmarks to centred outputs, in Y's units
    channel_ : (outputs, features) the matrix whose rows eq. 5 selects from
    ridge_coef_ : (outputs, features) the ridge fit of all outputs, in the caller's units

    Examples
    --------
    >>> from relviz.datasets import make_landmarks
    >>> problem = make_landmarks("paper", 200, 8, 20, 3, random_state=0)
    >>> model = LandmarkRegressor().fit(problem.X, problem.Y)
    >>> sorted(model.landmarks_) == list(problem.landmarks)
    True
    >>> model.predict(problem.X).shape
    (200, 20)
    """

    def __init__(
        self,
        n_landmarks: int | str = "auto",
        rule: Rule = "information",
        random_state: Seed = None,
        progress: Progress = False,
    ) -> None:
        self.n_landmarks = n_landmarks
        self.rule = rule
        self.random_state = random_state
        self.progress = progress

    @all_or_nothing
    def fit(self, X: ArrayLike, Y: ArrayLike) -> Self:
        """Fit ridge to all outputs, pick the landmarks and fit their expansion.

        Parameters
        ----------
        X : (samples, features)
        Y : (samples, outputs), or a vector for one output

        Returns
        -------
        The fitted estimator.
        """
        report = reporter(self.progress, "LandmarkRegressor")
        rows, table, names = self._check(X, Y)
        count = check_count("n_landmarks", self.n_landmarks, self.rule, len(names), auto=0)
        outputs = self._fit_ridge(rows, table)
        if not count:
            rank = min(*rows.shape, len(names), MOST_LANDMARKS)  # of the ridge fit
            count = automatic_count(
                outputs, rows, table, outputs.scale, self.rule, self.random_state, rank, report
            )
            self.count_method_ = "cross-validation"
        picks = outputs.pick(self.rule, count, self.random_state, lambda at: report(0.6 + at / 3))
        self._fit_expansion(outputs, picks, names, start=None)
        report(1)
        return self

    def sweep(self, X: ArrayLike, Y: ArrayLike, max_landmarks: int) -> list[Self]:
        """Fit a copy for every count, all from one ridge fit. This estimator is left as it is.

        Parameters
        ----------
        X, Y : as in `fit`
        max_landmarks : the largest count

        Returns
        -------
        Models with 1, 2, ... landmarks. They make the picks of separate fits, and their expansions
        agree to the lasso's tolerance, a gradient of 1e-4 in standard units.

        Examples
        --------
        >>> from relviz.datasets import make_landmarks
        >>> X, Y = make_landmarks("paper", 200, 8, 20, 3, random_state=0)
        >>> [model.n_landmarks_ for model in LandmarkRegressor().sweep(X, Y, 3)]
        [1, 2, 3]
        """
        report = reporter(self.progress, "LandmarkRegressor")
        model = type(self)(rule=self.rule, random_state=copy(self.random_state))
        rows, table, names = model._check(X, Y)
        most = check_count("max_landmarks", max_landmarks, self.rule, len(names), auto=None)
        check_size("The sweep's expansions", (most**2 // 2, len(names)), "Lower max_landmarks.")
        outputs = model._fit_ridge(rows, table)
        picks = outputs.pick(self.rule, most, model.random_state)
        models, A = [], np.zeros((most, len(names)))
        for count in range(1, most + 1):
            model.n_landmarks = count
            A[:count] = model._fit_expansion(outputs, picks[:count].copy(), names, A[:count])
            models.append(copy(model))
            report(count / most)
        return models

    def predict(self, X: ArrayLike) -> Array:
        """All outputs, expanded from the predicted landmarks: X B_Rᵀ A.

        Parameters
        ----------
        X : (samples, features)

        Returns
        -------
        (samples, outputs), in Y's units.
        """
        landmarks = self._centred(X) @ self.ridge_coef_[self.landmarks_].T
        return self._as_given(landmarks @ self.expansion_)

    def predict_ridge(self, X: ArrayLike) -> Array:
        """All outputs from the full ridge fit, with no landmarks: X Bᵀ.

        Parameters
        ----------
        X : (samples, features)

        Returns
        -------
        (samples, outputs), in Y's units.
        """
        return self._as_given(self._centred(X) @ self.ridge_coef_.T)

    def _check(self, X: ArrayLike, Y: ArrayLike | None) -> tuple[Array, Array, np.ndarray]:
        if not callable(self.rule):
            check_choice("rule", self.rule, RULES)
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

    def _fit_ridge(self, X: Array, Y: Array) -> PredictedOutputs:
        check_size("The ridge coefficients", (Y.shape[1], X.shape[1]), "Drop features or outputs.")
        outputs = PredictedOutputs(X, Y, as_printed=self.rule == "paper")
        self._x_mean, self._y_mean, self.count_method_ = outputs.x_mean, outputs.mean, "given"
        return outputs

    def _fit_expansion(
        self, outputs: PredictedOutputs, R: Indices, names: np.ndarray, start: Array | None
    ) -> Array:
        """Eq. 6 for the landmarks R. Returns A in standard units, to start the next count from."""
        A = expansion_matrix(outputs.fitted[:, R], outputs.fitted, start=start, tolerance=0.1)
        self.n_landmarks_, self.landmarks_, self.landmark_names_ = len(R), R, names[R]
        self.ridge_coef_, self.channel_ = outputs.coef, outputs.channel
        self.gains_ = landmark_gains(self.channel_, R)
        self.expansion_ = A * outputs.scale / outputs.scale[R, None]
        self.expansion_[:, R] = np.eye(len(R))  # a landmark stands for itself, unshrunk
        return A

    def _centred(self, X: ArrayLike) -> Array:
        check_is_fitted(self, "expansion_")
        rows = check_rows(self, X)
        check_size("The predictions", (len(rows), len(self._y_mean)), "Predict in batches of rows.")
        return rows - self._x_mean

    def _as_given(self, centred: Array) -> Array:
        centred += self._y_mean
        return centred[:, 0] if self._one_dimensional else centred
