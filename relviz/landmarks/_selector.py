"""Which few outputs to measure, and the rest from those."""

from __future__ import annotations

from typing import Self, cast

import numpy as np
from numpy.typing import ArrayLike
from pandas import DataFrame, Index
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, check_scalar, validate_data

from relviz.equations import Array, Indices
from relviz.fitting import (
    Progress,
    Seed,
    all_or_nothing,
    check_choice,
    check_columns,
    check_size,
    reporter,
    unmasked,
)
from relviz.landmarks._checks import FEWEST_ROWS, Columns, check_count, check_outputs
from relviz.landmarks._count import automatic_count
from relviz.landmarks._expansion import fit_expansion
from relviz.landmarks._gaps import failures_rebuilt, gaps_drawn
from relviz.landmarks._outputs import FACTORS, MeasuredOutputs
from relviz.landmarks._rules import RULES, Rule

MOST_AUTOMATIC = 100


class LandmarkSelector(SelectorMixin, BaseEstimator):
    """Choose a few columns of Y to measure, from which ridge regression rebuilds all the others.

    Parameters
    ----------
    n_landmarks : int or "auto"
        "auto" is `LandmarkRegressor`'s rule, up to 100, on a sample of 2,000 outputs if there are
        more. A landmark earns nothing for explaining itself or its copies.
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
    keep, exclude : lists of columns, optional
        Those that must be landmarks, and those that must not. Each goes by its name or, if no
        column has that name, by its position. `keep` counts towards `n_landmarks`. Excluded columns
        are still rebuilt; a function for `rule` gets the channel without their rows.

    Attributes
    ----------
    n_landmarks_ : int
    landmarks_ : (L,) columns of Y, in rising order, as `transform` gives them
    landmark_names_ : (L,) their names if Y was a DataFrame, otherwise "y0", "y1", ...
    order_ : (L,) the same columns, in order of picking
    errors_ : (outputs,) each output's RMSE on held-out blocks of consecutive rows, in Y's units
        It is 0 for a landmark.
    errors_without_ : (L, outputs) `errors_` if that one of `landmarks_` fails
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

    keep: Columns = None  # as in pickles that were made without these settings
    exclude: Columns = None

    def __init__(
        self,
        n_landmarks: int | str = "auto",
        rule: Rule = "coverage",
        *,
        standardize: bool = True,
        swap: bool = True,
        random_state: Seed = None,
        progress: Progress = False,
        keep: Columns = None,
        exclude: Columns = None,
    ) -> None:
        self.n_landmarks = n_landmarks
        self.rule = rule
        self.standardize = standardize
        self.swap = swap
        self.random_state = random_state
        self.progress = progress
        self.keep = keep
        self.exclude = exclude

    @all_or_nothing
    def fit(self, Y: ArrayLike, y: None = None) -> Self:
        """Pick the landmarks and fit their expansion.

        Parameters
        ----------
        Y : (samples, outputs)
            NaN and masked cells are gaps.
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
        self._columns = getattr(Y, "columns", None)  # `feature_names_in_` is only for strings
        known = ~np.isnan(table)
        if scarce := list(names[known.sum(axis=0) < FEWEST_ROWS]):
            raise ValueError(f"Column {scarce[0]!r} of Y is empty, or nearly. Drop it.")
        count = check_count("n_landmarks", self.n_landmarks, self.rule, len(names), auto=0)
        keep, exclude = self._check_constraints(names, count)
        table = gaps_drawn(table)
        outputs = MeasuredOutputs(table, self.standardize, max(FACTORS, 2 * count))
        if not count:
            columns = _sample_columns(outputs, keep, exclude)
            sample, unit = table[:, columns], outputs.scale[columns]
            kept = np.searchsorted(columns, keep).tolist()
            barred = np.flatnonzero(np.isin(columns, exclude)).tolist()
            most = max(len(keep), min(len(table), len(columns) - len(barred), MOST_AUTOMATIC))
            count = automatic_count(
                outputs, sample, sample, unit, self.rule, seed, most, report, kept, barred
            )
        if self.swap and self.rule == "coverage":
            picks = outputs.coverage.swapped(count, keep, exclude)
        else:
            picks = outputs.pick(
                self.rule, count, seed, lambda at: report(0.6 + at / 3), keep, exclude
            )
        self.n_landmarks_, self.order_, self.landmarks_ = count, picks, np.sort(picks)
        self.landmark_names_ = names[self.landmarks_]
        self.mean_, self.scale_, self.channel_ = outputs.mean, outputs.scale, outputs.channel
        self.expansion_, errors, self._precisions = fit_expansion(
            table, known, self.landmarks_, outputs
        )
        self.errors_, self.errors_without_ = errors[0], errors[1:]
        report(1)
        return self

    def inverse_transform(self, X: ArrayLike | DataFrame) -> Array | DataFrame:
        """All outputs, from measurements of the landmarks.

        Parameters
        ----------
        X : (samples, L)
            Its columns go as in `landmarks_`. After a fit on a DataFrame, a DataFrame's are matched
            by name. NaN is a failed sensor: its row is rebuilt from the others.

        Returns
        -------
        (samples, outputs): a pandas DataFrame if one was matched by name, otherwise an array.
        """
        check_is_fitted(self, "expansion_")
        measured, names = check_outputs(X, fewest_rows=1, gaps=True)
        if measured.shape[1:] != (self.n_landmarks_,):
            raise ValueError(
                f"The measurements have shape {measured.shape}, but need a row for each sample "
                f"and a column for each of the {self.n_landmarks_} landmarks."
            )
        if self._columns is None or not hasattr(X, "columns"):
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
        if not hasattr(X, "iloc"):
            return self._rebuilt(measured)
        frame = cast(DataFrame, X)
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
        Gaps are not scored.
        """
        check_is_fitted(self, "expansion_")
        table = self._check(Y, reset=False)[0]
        error = np.nansum(((self._rebuilt(table[:, self.landmarks_]) - table) / self.scale_) ** 2)
        return float(1 - error / (np.nansum(((table - self.mean_) / self.scale_) ** 2) or 1))

    def transform(self, X: ArrayLike) -> Array | DataFrame:
        """The landmarks' columns of X, with NaN in masked cells.

        Parameters
        ----------
        X : (samples, outputs)

        Returns
        -------
        (samples, L), as in `landmarks_`.
        """
        return super().transform(unmasked(X))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _check(self, Y: ArrayLike, reset: bool) -> tuple[Array, np.ndarray]:
        table, names = check_outputs(Y, fewest_rows=FEWEST_ROWS if reset else 1, gaps=True)
        if table.ndim == 1:
            raise ValueError("Y must have a column for each output. Reshape your data to 2-D.")
        validate_data(self, Y, reset=reset, skip_check_array=True)
        return table, names

    def _check_constraints(self, names: np.ndarray, count: int) -> tuple[list[int], list[int]]:
        labels = list(names if self._columns is None else self._columns)
        keep = check_columns("keep", self.keep, labels)
        exclude = check_columns("exclude", self.exclude, labels)
        if both := [names[k] for k in keep if k in exclude]:
            raise ValueError(f"keep and exclude both have {both}.")
        if 0 < count < len(keep):
            raise ValueError(f"keep has {len(keep)} columns, but n_landmarks is only {count}.")
        if (left := len(names) - len(exclude)) < (count or 1):
            raise ValueError(f"exclude leaves {left} columns: too few for n_landmarks.")
        return keep, exclude

    def _rebuilt(self, measured: Array) -> Array:
        check_size("The outputs", (len(measured), len(self.mean_)), "Rebuild batches of rows.")
        mean = self.mean_[self.landmarks_]
        if np.isnan(measured).any():
            stale = "This selector was saved by an older relviz. Fit it again to rebuild from NaN."
            check_is_fitted(self, "_precisions", msg=stale)
            readings, measured = measured, measured.copy()
            for own, P in self._precisions:
                measured[:, own] = failures_rebuilt(readings, mean, P)[:, own]
        outputs = (measured - mean) @ self.expansion_
        outputs += self.mean_
        outputs[:, self.landmarks_] = measured
        return outputs

    def _get_support_mask(self) -> np.ndarray:
        check_is_fitted(self, "landmarks_")
        return np.isin(np.arange(self.n_features_in_), self.landmarks_)


def _sample_columns(outputs: MeasuredOutputs, keep: list[int], exclude: list[int]) -> Indices:
    """`keep`, and up to 2,000 different columns at random. Excluded ones come last.

    Copies of a column, in whatever unit, have the same random projection, and so do all blank ones.
    """
    rng = np.random.default_rng(0)
    lots = rng.random(len(outputs.mean))
    lots[exclude] += 1
    lots[keep] = -1
    order = lots.argsort()
    projections = outputs.signal @ rng.normal(size=outputs.signal.shape[1])
    marks = np.abs(projections * outputs.scale / outputs.spread).round(6)
    is_copy = Index(marks[order]).duplicated()
    return np.sort(order[~is_copy | (lots[order] < 0)][:2000])
