"""FisherMetric: the metric of any model that gives probabilities, or of a regressor."""

from __future__ import annotations

import reprlib
from contextlib import suppress
from copy import copy
from functools import cached_property
from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin, clone, is_regressor
from sklearn.frozen import FrozenEstimator
from sklearn.utils import ClassifierTags, RegressorTags, Tags, get_tags
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted, validate_data

from relviz.equations import Array
from relviz.fitting import (
    all_or_nothing,
    check_classes,
    check_finite,
    check_number,
    check_rows,
    unmasked,
    usual_units,
)
from relviz.metric._columns import Columns, ReleasedColumns, Rows, as_table
from relviz.metric._differences import SMALL_STEP, choose_step
from relviz.metric._geometry import no_limits
from relviz.metric._linear import LinearMetric  # noqa: F401  pickles of 0.2.0 look for it here
from relviz.metric._metric import BLEND
from relviz.metric._noise import held_out_noise
from relviz.metric._probing import ModelGeometry, holds_codes
from relviz.metric._transformer import MetricTransformer

SLACK = 1e-2  # in a sum of probabilities, for the rounding of half precision
FINEST = 1e-6  # in standard deviations: a rise that is any steeper counts as a jump
STEEP = 0.1  # the same, in a table that has integers or categories
WANTED = "The model must give probabilities: for each row and class, from 0 to 1 with a sum of 1."


def is_estimator(model: object) -> bool:
    """Whether scikit-learn can clone and fit this model."""
    return hasattr(model, "get_params") and not isinstance(model, type)


class FisherMetric(MetricTransformer):
    """The Fisher metric of any model's probabilities, or of a regressor's predictions.

    The model is asked only about rows of the type, names and dtypes of X. Text, booleans,
    categorical columns, and numbers that the model takes as names are categories: they have no
    order, and a path switches them whole. A gap stays a gap.

    Parameters
    ----------
    model : an estimator, a function from rows to probabilities, or an object with `predict_proba`
        A scikit-learn estimator is cloned and fitted, unless it is wrapped in FrozenEstimator.
        Anything else is used as it is. One probability a row is that of the second of two classes.
        For a regressor f, J = ∇f ∇fᵀ / σ², where σ² is the variance of held-out residuals.
    step : float or "auto"
        The step of the central differences, in standard deviations. "auto" is 0.001 along a column
        in which the model is smooth, and 0.5 along one in which it jumps, as trees and bins do; a
        linear model then gets its exact J. Integers step by whole numbers.
    blend : float
        λ, the weight of the Euclidean distance, as a share of J's mean eigenvalue.

    Attributes
    ----------
    model_ : the fitted model
    levels_ : the values of each column of categories, by its position
    coding_ : what turns rows into floats and back, for `encode` and `decode`
    step_ : the step for each feature
    noise_ : a regressor's σ for each target
    mean_, scale_ : of each column, without its gaps and far cells
    classes_, feature_importances_, blend_ : as in RelevanceMetric

    Examples
    --------
    >>> from sklearn.naive_bayes import GaussianNB
    >>> from relviz import FisherMetric, datasets
    >>> X, y = datasets.Slab().sample(1000, random_state=0)  # only x matters
    >>> FisherMetric(GaussianNB()).fit(X, y).feature_importances_.round(1)
    array([1., 0., 0.])
    """

    _slopes: Array | None = None
    _delicate: tuple[tuple[int, Array], ...] = ()  # columns, each with values to keep exact

    def __init__(
        self, model: Any, step: float | Literal["auto"] = "auto", *, blend: float = BLEND
    ) -> None:
        self.model = model
        self.step = step
        self.blend = blend

    @all_or_nothing
    def fit(self, X: Rows, y: ArrayLike | None = None) -> Self:
        """Fit the model, and choose the step of the differences.

        Parameters
        ----------
        X : (samples, features), an array or a pandas or polars frame; or (samples,) texts
        y : class labels, a regressor's targets, or None for a classifier that is used as it is

        Returns
        -------
        self
        """
        step = check_number("step", self.step, 1e-9, 10.0, auto=0.0)
        self._blend_share = check_number("blend", self.blend, 0.0, 1e9)
        for stale in ("classes_", "noise_", "_slopes", "_delicate"):
            self.__dict__.pop(stale, None)
        X, y = _plain(X), y if y is None else unmasked(y)
        self.coding_ = coding = Columns(X)
        rows = self._check(X, reset=True)
        if self._regresses:
            self.model_ = _fitted_clone(self.model, X, y)
        else:
            self._fit_classifier(X, y, len(rows))
        *scalers, last = self._steps
        # A linear model takes numbers as numbers.
        if not (hasattr(last, "coef_") and all(hasattr(step, "scale_") for step in scalers)):
            numbers = set(range(rows.shape[1])) - {*coding.levels, *coding.origins}
            coding.make_categories([j for j in numbers if holds_codes(self._ask, coding, rows, j)])
        rows = coding.encode(X)
        self._keep_encoded(rows)
        self._find_delicate(rows)
        if self._regresses:
            self.noise_ = held_out_noise(self.model_, X, y, self._rows[:, list(self.levels_)])
        self._choose_step(step)
        return self._measure()

    @property
    def levels_(self) -> dict[int, pd.Index]:
        return self.coding_.levels

    def decode(self, rows: Array) -> Rows:
        """The inverse of `encode`: rows of the type, names and dtypes that the fit was given."""
        return self.coding_.decode(rows)

    def unscaled(self, Z: Array) -> Array:
        """The inverse of `scaled`. Zero, and values whose last digit matters, come back exactly."""
        rows = super().unscaled(Z)
        rows[np.abs(rows) < 1e-12 * self.scale_] = 0
        for j, values in self._delicate:
            column = rows[..., j]
            rounding = 1e-12 * self.scale_[j] + 1e-15 * np.abs(column)
            nearest = values.take(values.searchsorted(column - rounding), mode="clip")
            np.copyto(column, nearest, where=np.abs(column - nearest) < rounding)
        return rows

    @available_if(lambda self: not self._regresses)
    def predict_proba(self, X: Rows) -> Array:
        """The model's own p(c|x), (samples, classes), in the order of `classes_`."""
        return self._answer(X)

    def predict(self, X: Rows) -> np.ndarray:
        """The most probable class of each row, or a regressor's prediction."""
        return self._answer(X) if self._regresses else super().predict(X)

    def score(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """The accuracy of `predict`, or R² for a regressor."""
        kind = RegressorMixin if self._regresses else ClassifierMixin
        return kind.score(self, X, y, sample_weight)

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "_codes" in state:  # release 0.2.0
            names = getattr(state["model_"], "feature_names_in_", state.get("feature_names_in_"))
            columns = ReleasedColumns(state["_rows"], names, state.pop("_codes"))
            state |= {"blend": BLEND, "coding_": columns}
        super().__setstate__(state)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        if self._regresses:
            tags.estimator_type, tags.regressor_tags = "regressor", RegressorTags()
            tags.target_tags.multi_output = get_tags(self.model).target_tags.multi_output
        else:
            tags.estimator_type, tags.classifier_tags = "classifier", ClassifierTags()
        return tags

    @property
    def _regresses(self) -> bool:
        return isinstance(self.model, BaseEstimator) and is_regressor(self.model)

    @property
    def _steps(self) -> list[BaseEstimator]:
        """Those of a pipeline, or the model alone."""
        return [step for _, step in getattr(self.model_, "steps", [("", self.model_)])]

    def _fit_classifier(self, X: Rows, y: ArrayLike | None, n_rows: int) -> None:
        model = self.model
        if isinstance(model, type) or not (hasattr(model, "predict_proba") or callable(model)):
            raise ValueError(
                f"{model!r} is not a model that gives class probabilities (predict_proba), and the "
                "metric is made from them. Wrap a classifier in scikit-learn's "
                "CalibratedClassifierCV. For a linear map such as NCA, use LinearMetric."
            )
        if is_estimator(model) and not isinstance(model, FrozenEstimator):
            classes, labels = check_classes(y, n_rows)
            model = _fitted_clone(model, X, classes[labels])
        self.model_ = model
        count = self._ask(X).shape[1]
        named = np.asarray(
            getattr(model, "classes_", [] if y is None else np.unique(np.asarray(y)))
        )
        self.classes_ = named if len(named) == count else np.arange(count)

    def _keep_encoded(self, rows: Array) -> None:
        """Keep the rows and their units. A category keeps its code."""
        self.mean_, self.scale_ = usual_units(rows)
        self.mean_[list(self.levels_)], self.scale_[list(self.levels_)] = 0, 1
        self.units_, self._n_features_out = self.scale_, len(rows)
        self._rows = self.scaled(rows)
        low, high = self._rows.min(axis=0), self._rows.max(axis=0)
        varies = (low < high) | self.coding_.whole
        self._limits = np.where(varies, [low, high], no_limits(len(low)))

    def _find_delicate(self, rows: Array) -> None:
        """Find the values to which standardising must not add an error in the last digit.

        They are those of the rows whose answer it changes: a tree's threshold, or a code like −999.
        """
        rounded = self.unscaled(self._rows)
        own, other = (self._ask(self.decode(k)).reshape(len(k), -1) for k in (rows, rounded))
        same = np.isclose(own, other, rtol=1e-9, atol=1e-12).all(axis=1, keepdims=True)
        changed = ~same & (np.abs(rows - rounded) > 0)
        columns = np.flatnonzero(changed.any(axis=0)).tolist()
        self._delicate = tuple((j, np.unique(rows[changed[:, j], j])) for j in columns)

    def _choose_step(self, step: float) -> None:
        self._set_step(step or SMALL_STEP)
        if step:
            return
        geometry, unit = self._make_geometry(), self.coding_.whole / self.scale_
        self._slopes = geometry.find_slopes(self._offered_slopes())
        if self._slopes is None:
            # A whole step averages over steep spots. To be comparable, other steps must too.
            # Stairs that are finer than that, as from rounding, still need a wide step.
            least, rows = np.where(geometry.numeric, 4 * unit, np.inf), geometry.sample()
            scales = {FINEST, STEEP if unit.any() else FINEST}
            steps = [choose_step(geometry.roots, rows, SMALL_STEP, least.clip(k)) for k in scales]
            self._set_step(np.max(steps, axis=0))

    def _set_step(self, step: Array | float) -> None:
        """Integers step by whole numbers."""
        units = np.round(step * self.scale_).clip(min=1)
        self.step_ = np.where(self.coding_.whole, units / self.scale_, step)

    def _offered_slopes(self) -> Array | None:
        """The `coef_` of a linear model, after any scalers of a pipeline, in standard units."""
        *scalers, last = self._steps
        with suppress(Exception):  # it has none, or not one for each column
            W, Z = np.atleast_2d(last.coef_), np.array([self._rows.min(0), self._rows.max(0)])
            Z[1] += self.step_ * (Z[0] == Z[1])  # so that a constant column moves too
            rows = self.decode(self.unscaled(Z))
            for scaler in scalers:
                rows = scaler.transform(rows)
            W = W * np.diff(np.asarray(rows, float), axis=0) / (Z[1] - Z[0])
            W = W.reshape(len(W), self.n_features_in_)
            if self._regresses:
                return W / self.noise_[:, None]
            return np.pad(W, [(len(self.classes_) - len(W), 0), (0, 0)])  # two classes have one row
        return None

    @cached_property
    def _mean_diagonal(self) -> Array:
        geometry = self._make_geometry()
        return geometry.tensor_diagonal(geometry.sample()).mean(axis=0)

    def _make_geometry(self) -> ModelGeometry:
        return ModelGeometry(
            self._posterior,
            len(self.noise_ if self._regresses else self.classes_),
            self.step_,
            self._limits,
            self._regresses,
            categories=np.array(sorted(self.levels_), dtype=int),
            rows=self._rows,
            integers=np.isfinite(self.coding_.bounds[1]),
            slopes=self._slopes,
        )

    def _posterior(self, Z: Array) -> Array:
        """p(c|z), or f/σ: a target is taken to be Gaussian about f(x), with a fixed σ."""
        answer = self._ask(self.decode(self.unscaled(Z))).reshape(len(Z), -1)
        return answer / self.noise_ if self._regresses else answer

    def _answer(self, X: Rows) -> Array:
        """The model is given X itself. Bare numbers first get the names that the fit had."""
        rows = self._check(X)
        bare = hasattr(self, "feature_names_in_") and not hasattr(X, "columns")
        return self._ask(self.decode(rows) if bare else _plain(X))

    def _ask(self, X: Rows) -> Array:
        """The model's probabilities or predictions. Every question to the model passes here."""
        method = getattr(
            self.model_, "predict" if self._regresses else "predict_proba", self.model_
        )
        given = method(copy(X))  # a model may work in place
        try:
            answer = np.asarray(unmasked(given), dtype=float)
        except (TypeError, ValueError) as error:
            raise ValueError(f"{WANTED} It gave {reprlib.repr(given)}.") from error
        if not np.isfinite(answer).all():
            raise ValueError("The model gave NaN or infinity, at a row or at a point between rows.")
        return answer if self._regresses else _probabilities(answer, len(X))

    def _check(self, X: Rows, reset: bool = False) -> Array:
        check_is_fitted(self, "coding_")
        table = as_table(X)
        validate_data(self, X, reset=reset, skip_check_array=True)
        return check_finite(self.coding_.encode(table), getattr(X, "columns", None), gaps=True)


def _fitted_clone(model: BaseEstimator, X: Rows, y: ArrayLike | None) -> BaseEstimator:
    """A model seldom says which cells it cannot take, so its error gains the first text or gap."""
    try:
        return clone(model).fit(copy(X), y)
    except Exception as error:
        try:
            check_rows(BaseEstimator(), X, reset=True)
        except ValueError as cause:
            raise ValueError(f"{error}\n\nIf the model takes only numbers: {cause}") from error
        raise


def _plain(X: Rows) -> Rows:
    """X itself, with NaN in any masked cell. What has no rows to count is made an array."""
    return unmasked(X) if hasattr(X, "__len__") else np.asarray(X)


def _probabilities(answer: Array, n_rows: int) -> Array:
    """A model's answer as (rows, classes). One number a row is for the second of two classes."""
    p = answer.reshape(-1, 1) if answer.ndim < 2 else answer
    p = np.hstack([1 - p, p]) if p.shape[1] == 1 else p
    if p.shape[:-1] != (n_rows,) or p.min() < -SLACK or np.abs(p.sum(axis=1) - 1).max() > SLACK:
        raise ValueError(
            f"{WANTED} For {n_rows} rows it gave shape {answer.shape}, from "
            f"{answer.min():.3g} to {answer.max():.3g}. Pass logits or logs through a softmax."
        )
    return p.clip(min=0)
