"""FisherMetric: the metric of any scikit-learn classifier or regressor."""

from contextlib import suppress
from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import ClassifierMixin, RegressorMixin, clone, is_regressor
from sklearn.frozen import FrozenEstimator
from sklearn.utils import ClassifierTags, RegressorTags, Tags, get_tags
from sklearn.utils.metaestimators import available_if

from relviz.equations import Array
from relviz.fitting import all_or_nothing, check_classes, check_number
from relviz.metric._differences import SMALL_STEP, choose_step, usual_gap
from relviz.metric._geometry import Geometry, no_limits
from relviz.metric._linear import LinearMetric  # noqa: F401  pickles of 0.2.0 look for it here
from relviz.metric._transformer import MetricTransformer

MOST_LEVELS = 100  # of a column of codes
MEASURED_ROWS = 1000  # enough for the mean of J


class FisherMetric(MetricTransformer):
    """The Fisher metric of any classifier's probabilities, or of a regressor's predictions.

    Parameters
    ----------
    model : a scikit-learn classifier with `predict_proba`, a regressor, or a pipeline of either
        It is cloned and fitted, unless it is wrapped in FrozenEstimator. For a regressor f,
        J = ∇f ∇fᵀ / σ², where σ² is the variance of five-fold held-out residuals.
    step : float or "auto"
        The step of the central differences, in standard deviations. "auto" is 0.001 along a column
        in which the model is smooth, and 0.5 along one in which it jumps, as trees and bins do. A
        column that the model one-hot codes always steps from one of its values to the next.

    Attributes
    ----------
    model_ : the fitted model
    step_ : the step for each feature
    noise_ : a regressor's σ for each target
    classes_, feature_importances_, mean_, scale_, blend_ : as in RelevanceMetric

    Examples
    --------
    >>> from sklearn.naive_bayes import GaussianNB
    >>> from relviz import FisherMetric, datasets
    >>> X, y = datasets.Slab().sample(1000, random_state=0)  # only x matters
    >>> FisherMetric(GaussianNB()).fit(X, y).feature_importances_.round(1)
    array([1., 0., 0.])
    """

    def __init__(self, model: Any, step: float | Literal["auto"] = "auto") -> None:
        self.model = model
        self.step = step

    @all_or_nothing
    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        """Fit the model, and choose the step of the differences.

        Parameters
        ----------
        X : (samples, features)
        y : class labels, a regressor's targets, or None for a frozen classifier

        Returns
        -------
        self
        """
        step, Z = check_number("step", self.step, 1e-9, 10.0, auto=0.0), self._keep_rows(X)
        for stale in ("classes_", "noise_"):
            self.__dict__.pop(stale, None)
        if self._regresses:
            self._fit_regressor(X, y)
        else:
            self._fit_classifier(X, y)
        self._check_columns()
        self._find_codes(np.asarray(X, dtype=float))
        low, high = Z.min(axis=0), Z.max(axis=0)
        self._limits = np.where(low < high, [low, high], no_limits(len(low)))
        self.step_ = np.full(len(low), step)
        if not step:
            self.step_ = choose_step(self._make_geometry().roots, Z, SMALL_STEP)
        self.step_[list(self._codes)] = [usual_gap(Z[:, j]) for j in self._codes]
        return self._measure(stride=1 + len(Z) // MEASURED_ROWS)

    @available_if(lambda self: not self._regresses)
    def predict_proba(self, X: ArrayLike) -> Array:
        """The model's p(c|x), (samples, classes), in the order of `classes_`."""
        return super().predict_proba(X)

    def predict(self, X: ArrayLike) -> np.ndarray:
        """The most probable class of each row, or a regressor's prediction."""
        if not self._regresses:
            return super().predict(X)
        return self._ask(self.standardize(X) * self.units_ + self.mean_)

    def score(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """The accuracy of `predict`, or R² for a regressor."""
        kind = RegressorMixin if self._regresses else ClassifierMixin
        return kind.score(self, X, y, sample_weight)

    def at_codes(self, X: Array) -> Array:
        """X, with any column that is known only at its codes moved to the nearest of them."""
        X = X.copy() if self._codes else X
        for column, known in self._codes.items():
            X[:, column] = known[np.searchsorted((known[1:] + known[:-1]) / 2, X[:, column])]
        return X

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
        return hasattr(self.model, "__sklearn_tags__") and is_regressor(self.model)

    def _fit_classifier(self, X: ArrayLike, y: ArrayLike | None) -> None:
        if not hasattr(self.model, "predict_proba"):
            raise ValueError(
                f"{self.model!r} gives no class probabilities (predict_proba), and the metric is "
                "made from them. Wrap a classifier in scikit-learn's CalibratedClassifierCV. For "
                "a linear map such as NCA, use LinearMetric."
            )
        if not isinstance(self.model, FrozenEstimator):
            classes, labels = check_classes(y, len(self._rows))
            y = classes[labels]
        self.model_ = clone(self.model).fit(X, y)
        self.classes_ = np.asarray(self.model_.classes_)

    def _fit_regressor(self, X: ArrayLike, y: ArrayLike | None) -> None:
        from sklearn.model_selection import KFold, cross_val_predict

        if y is None:
            raise ValueError(
                "The noise of a regressor requires y to be passed, but the target y is None."
            )
        self.model_ = clone(self.model).fit(X, y)
        Y = np.asarray(y, dtype=float).reshape(len(self._rows), -1)
        folds = KFold(np.clip(len(Y), 2, 5), shuffle=True, random_state=0)
        targets = Y if Y.shape[1] > 1 else Y[:, 0]
        held_out = cross_val_predict(self.model, X, targets, cv=folds).reshape(Y.shape)
        noise, spread = np.sqrt(np.square(Y - held_out).mean(axis=0)), Y.std(axis=0)
        self.noise_ = np.where(spread > 0, np.maximum(noise, 1e-3 * spread), 1.0)

    def _make_geometry(self) -> Geometry:
        if self._regresses:
            return Geometry(self._means, len(self.noise_), self.step_, self._limits, gaussian=True)
        return Geometry(self._probabilities, len(self.classes_), self.step_, self._limits)

    def _probabilities(self, Z: Array) -> Array:
        return self._ask(Z * self.units_ + self.mean_).clip(min=0)

    def _means(self, Z: Array) -> Array:
        """f/σ: the target given x is taken to be Gaussian about f(x), with a fixed σ."""
        return self._ask(Z * self.units_ + self.mean_).reshape(len(Z), -1) / self.noise_

    def _ask(self, X: Array, snap: bool = True) -> Array:
        """The model's probabilities or predictions. Every question to the model passes here."""
        method = "predict" if self._regresses else "predict_proba"
        knows = hasattr(self.model_, "n_features_in_")
        names = getattr(self.model_ if knows else self, "feature_names_in_", None)
        X = self.at_codes(X) if snap else X
        rows = X if names is None else pd.DataFrame(X, columns=names)
        answer = np.asarray(getattr(self.model_, method)(rows), dtype=float)
        if not np.isfinite(answer).all():
            raise ValueError(f"The model's {method} gave NaN or infinity at a point between rows.")
        return answer

    def _check_columns(self) -> None:
        """A frozen model must have been fitted on the columns of X."""
        ours, theirs = (getattr(m, "feature_names_in_", None) for m in (self, self.model_))
        if ours is not None and theirs is not None and list(ours) != list(theirs):
            raise ValueError(
                f"The model was fitted on the columns {list(theirs)}, but X has {list(ours)}. "
                "Give the same names in the same order."
            )

    def _find_codes(self, X: Array) -> None:
        """The levels of each column that the model knows only at those, as after one-hot coding."""
        rows, levels = X[:50], [np.unique(column) for column in X.T]
        exact = self._ask(rows, snap=False)

        def answers_between(columns: list[int]) -> bool:
            nudged = rows.copy()
            nudged[:, columns] += 1e-9 * self.scale_[columns]
            with suppress(ValueError):  # an encoder's, of an unknown category
                return np.allclose(self._ask(nudged, snap=False), exact, 0, 1e-4 * exact.std())
            return False

        few = [j for j, known in enumerate(levels) if len(known) <= MOST_LEVELS]
        suspects = [] if answers_between(few) else few
        self._codes = {j: levels[j] for j in suspects if not answers_between([j])}

    def _check(self, X: ArrayLike) -> Array:
        """A code that the fit did not see may not pass for its neighbour."""
        rows = super()._check(X)
        for column, known in self._codes.items():
            codes = rows[:, column]
            for code in np.setdiff1d(codes[codes % 1 == 0], known):
                given = self.at_codes(rows[codes == code])
                given[:, column] = code
                if not np.allclose(self._ask(given, snap=False), self._ask(given)):
                    raise ValueError(
                        f"Column {column} of X has the code {code:g}, which is not in the rows "
                        "that the metric was fitted on. Fit it on rows that have every code."
                    )
        return rows
