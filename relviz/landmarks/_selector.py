"""Which few outputs to measure, and the rest from those."""

from typing import TYPE_CHECKING, Self, cast

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.linear_model import RidgeCV
from sklearn.utils.validation import check_is_fitted, check_scalar, validate_data

from relviz.equations import Array, Indices
from relviz.fitting import (
    Progress,
    Seed,
    all_or_nothing,
    blocks,
    check_choice,
    check_size,
    reporter,
)
from relviz.landmarks._checks import check_count, check_outputs
from relviz.landmarks._count import automatic_count
from relviz.landmarks._outputs import FACTORS, MeasuredOutputs
from relviz.landmarks._rules import RULES, Rule

if TYPE_CHECKING:
    from pandas import DataFrame

PENALTIES = np.logspace(-8, 4, 13)
MOST_AUTOMATIC = 100
BLOCK = 2**19  # numbers of Y that ridge works on at a time


class LandmarkSelector(SelectorMixin, BaseEstimator):
    """Choose a few columns of Y to measure, from which ridge regression rebuilds all the others.

    Parameters
    ----------
    n_landmarks : int or "auto"
        "auto" is `LandmarkRegressor`'s rule, up to 100, on a sample of 2,000 outputs if there are
        more. A landmark earns nothing for explaining itself.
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

    Examples
    --------
    >>> rng = np.random.default_rng(0)
    >>> Y = rng.normal(size=(100, 3)) @ rng.normal(size=(3, 20))  # three factors, twenty gauges
    >>> selector = LandmarkSelector().fit(Y)
    >>> selector.n_landmarks_
    3
    >>> np.allclose(selector.inverse_transform(selector.transform(Y)), Y, atol=1e-3)
    True
    """

    def __init__(
        self,
        n_landmarks: int | str = "auto",
        rule: Rule = "coverage",
        *,
        standardize: bool = True,
        swap: bool = True,
        random_state: Seed = None,
        progress: Progress = False,
    ) -> None:
        self.n_landmarks = n_landmarks
        self.rule = rule
        self.standardize = standardize
        self.swap = swap
        self.random_state = random_state
        self.progress = progress

    @all_or_nothing
    def fit(self, Y: ArrayLike, y: None = None) -> Self:
        """Pick the landmarks and fit their expansion.

        Parameters
        ----------
        Y : (samples, outputs)
        y : unused; it is there for pipelines

        Returns
        -------
        The fitted selector.
        """
        report, seed = reporter(self.progress, "LandmarkSelector"), self.random_state
        if not callable(self.rule):
            check_choice("rule", self.rule, RULES[1:])  # "paper" needs X
        check_scalar(self.standardize, "standardize", (bool, np.bool_))
        check_scalar(self.swap, "swap", (bool, np.bool_))
        table, names = self._check(Y, reset=True)
        count = check_count("n_landmarks", self.n_landmarks, self.rule, len(names), auto=0)
        outputs = MeasuredOutputs(table, self.standardize, max(FACTORS, 2 * count))
        if not count:
            columns = _sample_columns(table)
            sample, unit = table[:, columns], outputs.scale[columns]
            most = min(*sample.shape, MOST_AUTOMATIC)
            count = automatic_count(outputs, sample, sample, unit, self.rule, seed, most, report)
        if self.swap and self.rule == "coverage":
            picks = outputs.coverage.swapped(count)
        else:
            picks = outputs.pick(self.rule, count, seed, lambda at: report(0.6 + at / 3))
        self.n_landmarks_, self.order_, self.landmarks_ = count, picks, np.sort(picks)
        self.landmark_names_ = names[self.landmarks_]
        self.mean_, self.scale_, self.channel_ = outputs.mean, outputs.scale, outputs.channel
        self._columns = getattr(Y, "columns", None)  # `feature_names_in_` is only for strings
        self._fit_expansion(table, outputs.spread, outputs.weights)
        report(1)
        return self

    def inverse_transform(self, X: "ArrayLike | DataFrame") -> "Array | DataFrame":
        """All outputs, from measurements of the landmarks.

        Parameters
        ----------
        X : (samples, L)
            Its columns go as in `landmarks_`. After a fit on a DataFrame, a DataFrame's are matched
            by name.

        Returns
        -------
        (samples, outputs): a DataFrame if columns were matched by name, otherwise an array.
        """
        check_is_fitted(self, "expansion_")
        measured, names = check_outputs(X, fewest_rows=1)
        if measured.shape[1:] != (self.n_landmarks_,):
            raise ValueError(
                f"The measurements have shape {measured.shape}, but need a row for each sample "
                f"and a column for each of the {self.n_landmarks_} landmarks."
            )
        if self._columns is None or not hasattr(X, "iloc"):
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
        frame = cast("DataFrame", X)
        return type(frame)(self._rebuilt(measured), frame.index, self._columns)

    def score(self, Y: ArrayLike, y: None = None) -> float:
        """How well all outputs of new rows are rebuilt from their landmarks.

        Parameters
        ----------
        Y : (samples, outputs)
        y : unused

        Returns
        -------
        The share of Y's variance about `mean_` that is rebuilt, in units of `scale_`.
        """
        check_is_fitted(self, "expansion_")
        table = self._check(Y, reset=False)[0]
        error = np.linalg.norm((self._rebuilt(table[:, self.landmarks_]) - table) / self.scale_)
        return float(1 - (error / (np.linalg.norm((table - self.mean_) / self.scale_) or 1)) ** 2)

    def _check(self, Y: ArrayLike, reset: bool) -> tuple[Array, np.ndarray]:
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
        check_size("The outputs", (len(measured), len(self.mean_)), "Rebuild batches of rows.")
        outputs = (measured - self.mean_[self.landmarks_]) @ self.expansion_
        outputs += self.mean_
        outputs[:, self.landmarks_] = measured
        return outputs

    def _get_support_mask(self) -> np.ndarray:
        check_is_fitted(self, "landmarks_")
        return np.isin(np.arange(self.n_features_in_), self.landmarks_)


def _sample_columns(Y: Array) -> Indices:
    """At most 2,000 columns, at random. Blank ones are the last to be taken."""
    lots = np.random.default_rng(0).random(Y.shape[1]) + (np.ptp(Y, axis=0) == 0)
    return np.sort(lots.argsort()[:2000])
