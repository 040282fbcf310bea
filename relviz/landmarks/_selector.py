"""Which few outputs to measure, and the rest from those."""

from copy import copy
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.linear_model import RidgeCV
from sklearn.utils.extmath import randomized_svd
from sklearn.utils.validation import check_is_fitted, validate_data

from relviz.equations import Array
from relviz.fitting import (
    Progress,
    all_or_nothing,
    blocks,
    check_choice,
    check_fits,
    reporter,
    standard_units,
)
from relviz.landmarks._checks import check_count, check_outputs, check_size
from relviz.landmarks._count import measured_count
from relviz.landmarks._coverage import swapped_coverage
from relviz.landmarks._rules import RULES, Outputs, Rule, named, pick

PENALTIES = np.logspace(-8, 4, 13)
NOISE = 0.1  # that eq. 5 assumes on a measurement, in standard deviations
WILD = 4
MOST_AUTOMATIC = 100
FACTORS = 200  # that a large table is reduced to, or twice the landmarks if that is more
BLOCK = 2**19  # numbers of Y that are copied at a time


class LandmarkSelector(SelectorMixin, BaseEstimator):
    """Choose a few columns of Y to measure, from which ridge regression rebuilds all the others.

    Parameters
    ----------
    n_landmarks : int or "auto"
        "auto" stops where more landmarks explain little but themselves.
    rule : {"coverage", "information", "group_lasso", "random"} or function
        As in `LandmarkRegressor`, with the principal components of Y in the place of X. A function
        takes the place of `equations.greedy_step` in "information".
    standardize : bool
        True counts each output's error in its own standard deviations, so that units do not matter.
        False counts it in the units given: use it if the outputs share one, as pixels do.
    swap : bool
        Whether the picks of "coverage" are then improved by swaps. Without them, the picks of a
        smaller count begin those of a larger one.
    random_state : int, RandomState or None
        Used by the rule "random" alone.
    progress : bool or callable
        True prints to stderr; a function is called with the fraction done.

    Attributes
    ----------
    n_landmarks_ : int
    landmarks_ : (L,) columns of Y, in rising order, as `transform` gives them
    landmark_names_ : (L,) their names if Y was a DataFrame, otherwise "y0", "y1", ...
    order_ : (L,) the same columns, in order of picking
    errors_ : (outputs,) each output's leave-one-out RMSE, in Y's units; 0 for a landmark
    expansion_ : (L, outputs) weights from centred landmarks to centred outputs, in Y's units
    mean_, scale_ : (outputs,) each output's centre, and the unit in which its error is counted
    channel_ : (outputs, factors) the matrix whose rows eq. 5 selects from
    """

    def __init__(
        self,
        n_landmarks: int | str = "auto",
        rule: Rule = "coverage",
        *,
        standardize: bool = True,
        swap: bool = True,
        random_state: Any = None,
        progress: Progress = False,
    ) -> None:
        self.n_landmarks = n_landmarks
        self.rule = rule
        self.standardize = standardize
        self.swap = swap
        self.random_state = random_state
        self.progress = progress

    @all_or_nothing
    def fit(self, Y: Any, y: Any = None) -> Self:
        """Pick the landmarks and fit their expansion. `y` is there for pipelines, and unused."""
        report = reporter(self.progress, "LandmarkSelector")
        check_choice("rule", named(self.rule), tuple(name for name in RULES if name != "paper"))
        for name in ("standardize", "swap"):
            if not isinstance(value := getattr(self, name), bool | np.bool_):
                raise ValueError(f"{name} must be True or False; got {value!r}.")
        table, names = self._check(Y, reset=True)
        count = check_count("n_landmarks", self.n_landmarks, len(names), auto=0)
        check_size(self.rule, len(names), count)

        columns = blocks(len(names), len(table), BLOCK)
        mean, spread = np.hstack([standard_units(table[:, block]) for block in columns])
        varies = np.ptp(table, axis=0) > 0
        shared = spread[varies].mean() if varies.any() else 1
        self.scale_ = spread if self.standardize else np.full(len(names), shared)
        weights = _row_weights(table, mean, self.scale_)
        self.mean_ = np.where(varies, weights @ table / len(table), mean)
        # The channel is also the signal, since only eq. 5 depends on their common unit.
        unit, n_factors = NOISE * self.scale_, max(FACTORS, 2 * count)
        self.channel_, variance = _factors(table, self.mean_, unit, weights, n_factors)
        outputs, seed = Outputs(self.channel_, self.channel_, self.channel_), self.random_state
        report(0.2)

        most = min(len(names) - 1, len(names) // 2 + 1, len(table) - 2, MOST_AUTOMATIC)
        if not count and most:
            picks = pick(named(self.rule), outputs, most, copy(seed))
            count = measured_count(self.channel_, picks, variance, len(table))
        if self.swap and self.rule == "coverage":
            self.order_ = swapped_coverage(self.channel_, count or 1)
        else:
            self.order_ = pick(
                self.rule, outputs, count or 1, seed, lambda at: report(0.2 + at / 2)
            )
        self.n_landmarks_, self.landmarks_ = len(self.order_), np.sort(self.order_)
        self.landmark_names_ = names[self.landmarks_]
        self._columns = getattr(Y, "columns", None)  # `feature_names_in_` is only for strings
        self._fit_expansion(table, spread, weights)
        report(1)
        return self

    def inverse_transform(self, X: Any) -> Any:
        """All outputs, from measurements `X` of the landmarks, shape (samples, L).

        Its columns go as in `landmarks_`. After a fit on a DataFrame, a DataFrame's are matched
        by name, and the result is a DataFrame too.
        """
        check_is_fitted(self, "expansion_")
        measured, names = check_outputs(X, fewest_rows=1)
        if measured.shape[1:] != (self.n_landmarks_,):
            raise ValueError(
                f"The measurements have shape {measured.shape}, but need a row for each sample "
                f"and a column for each of the {self.n_landmarks_} landmarks."
            )
        columns = getattr(self, "_columns", getattr(self, "feature_names_in_", None))
        if columns is None or not hasattr(X, "iloc"):
            return self._rebuilt(measured)
        known = [self.landmark_names_, self.get_feature_names_out()]
        if not hasattr(self, "feature_names_in_"):
            known.append(np.arange(self.n_landmarks_).astype(str))  # a bare array in a DataFrame
        wanted = next((list(k) for k in known if set(k) == set(names)), None)
        if wanted is None:
            missing = [name for name in self.landmark_names_ if name not in names]
            raise ValueError(f"The measurements lack the landmark columns named {missing}.")
        if list(names) != wanted:  # names may repeat
            measured = measured[:, [list(names).index(name) for name in wanted]]
        return type(X)(self._rebuilt(measured), X.index, columns)

    def score(self, Y: Any, y: Any = None) -> float:
        """The share of Y's variance about `mean_` that is rebuilt, in units of `scale_`."""
        check_is_fitted(self, "expansion_")
        table = self._check(Y, reset=False)[0]
        error = np.linalg.norm((self._rebuilt(table[:, self.landmarks_]) - table) / self.scale_)
        return float(1 - (error / (np.linalg.norm((table - self.mean_) / self.scale_) or 1)) ** 2)

    def _check(self, Y: Any, reset: bool) -> tuple[Array, np.ndarray]:
        table, names = check_outputs(Y, fewest_rows=3 if reset else 1)
        if table.ndim == 1:
            raise ValueError("Y must have a column for each output. Reshape your data to 2-D.")
        validate_data(self, Y, reset=reset, skip_check_array=True)
        return table, names

    def _fit_expansion(self, Y: Array, spread: Array, weights: Array) -> None:
        """Ridge from the landmarks to each output, with its penalty by leave-one-out error."""
        R = self.landmarks_
        landmarks = (Y[:, R] - self.mean_[R]) / spread[R]
        A, squared_errors = np.empty((len(R), len(spread))), np.empty(len(spread))
        for block in blocks(len(spread), len(Y), BLOCK):
            ridge = RidgeCV(PENALTIES, alpha_per_target=True, store_cv_results=True)
            ridge.fit(landmarks, (Y[:, block] - self.mean_[block]) / spread[block], weights)
            A[:, block] = ridge.coef_.reshape(-1, len(R)).T
            squares = ridge.cv_results_.reshape(len(Y), -1, len(PENALTIES))  # times the weights
            plain = np.tensordot(1 / weights, squares, axes=1) / len(Y)
            squared_errors[block] = plain[range(len(plain)), squares.sum(axis=0).argmin(axis=1)]
        A[:, R], squared_errors[R] = np.eye(len(R)), 0
        self.expansion_ = A * spread / spread[R, None]
        self.errors_ = np.sqrt(squared_errors) * spread

    def _rebuilt(self, measured: Array) -> Array:
        check_fits("The outputs", (len(measured), len(self.mean_)), "Rebuild batches of rows.")
        outputs = (measured - self.mean_[self.landmarks_]) @ self.expansion_
        outputs += self.mean_
        outputs[:, self.landmarks_] = measured
        return outputs

    def _get_support_mask(self) -> np.ndarray:
        check_is_fitted(self, "landmarks_")
        return np.isin(np.arange(self.n_features_in_), self.landmarks_)


def _row_weights(Y: Array, mean: Array, scale: Array) -> Array:
    """Weights of mean 1, under which no row counts for more than `WILD` average ones."""
    sizes = np.concatenate(
        [
            np.sum(((Y[rows] - mean) / scale) ** 2, axis=1)
            for rows in blocks(len(Y), Y.shape[1], BLOCK)
        ]
    )
    weights = 1 / sizes.clip(min=WILD * sizes.mean() or 1)
    return weights / weights.mean()


def _factors(Y: Array, mean: Array, unit: Array, weights: Array, most: int) -> tuple[Array, float]:
    """The outputs' loadings on white factors, (outputs, factors), and their total variance.

    The loadings are exact unless the table has far more than `most` rows and columns.
    """
    large = min(Y.shape) > 1.5 * most
    Z = np.empty(Y.shape, dtype=np.float32 if large else float)
    for rows in blocks(len(Y), Y.shape[1], BLOCK):
        Z[rows] = (Y[rows] - mean) / unit * np.sqrt(weights[rows, None] / len(Y))
    if large:
        _, strengths, axes = randomized_svd(Z, most, n_iter=2, random_state=0)
        loadings = (axes.T * strengths).astype(float)
    else:
        loadings = Z.T if len(Y) <= Y.shape[1] else np.transpose(np.linalg.qr(Z, mode="r"))
    return loadings, float(np.einsum("nk,nk->k", Z, Z).sum())
