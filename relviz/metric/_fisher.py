"""The metric of any scikit-learn model, and the single ellipse of a linear map."""

from contextlib import suppress
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import ClassifierMixin, RegressorMixin, clone, is_regressor
from sklearn.exceptions import NotFittedError
from sklearn.frozen import FrozenEstimator
from sklearn.utils import ClassifierTags, RegressorTags, Tags, get_tags
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted

from relviz.equations import Array
from relviz.fitting import all_or_nothing, check_classes, check_number
from relviz.metric._differences import choose_step, usual_gap
from relviz.metric._paths import by_blocks
from relviz.metric._posterior import Posterior
from relviz.metric._transformer import MetricTransformer

SMALL_STEP = 1e-3
FOLDS = 5
MOST_LEVELS = 100  # of a column of codes
MEASURED_ROWS = 1000  # enough for the mean of J


def _regresses(model: Any) -> bool:
    return hasattr(model, "__sklearn_tags__") and is_regressor(model)


class FisherMetric(MetricTransformer):
    """The Fisher metric of any classifier's probabilities, or of a regressor's predictions.

    Parameters
    ----------
    model : a scikit-learn classifier with `predict_proba`, a regressor, or a pipeline of either
        It is cloned and fitted, unless it is wrapped in FrozenEstimator. For a regressor f,
        J = ∇f ∇fᵀ / σ², where σ² is the variance of the held-out residuals.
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
    """

    def __init__(self, model: Any, step: float | str = "auto") -> None:
        self.model = model
        self.step = step

    @all_or_nothing
    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        """Fit the model on rows X and targets y. A frozen classifier needs no y."""
        step, Z = check_number("step", self.step, 1e-9, 10.0, 0.0), self._keep_rows(X)
        for stale in ("classes_", "noise_"):
            self.__dict__.pop(stale, None)
        (self._fit_regressor if _regresses(self.model) else self._fit_classifier)(X, y)
        self._check_columns()
        self._find_codes(np.asarray(X, dtype=float))
        varies = np.ptp(Z, axis=0) > 0
        self._limits = np.where(varies, [Z.min(axis=0), Z.max(axis=0)], [[-np.inf], [np.inf]])
        self.step_ = np.full(Z.shape[1], step or choose_step(self, Z, SMALL_STEP))
        self.step_[list(self._codes)] = [usual_gap(Z[:, j]) for j in self._codes]
        return self._measure(stride=1 + len(Z) // MEASURED_ROWS)

    @available_if(lambda self: not _regresses(self.model))
    def predict_proba(self, X: ArrayLike) -> Array:
        """p(c|x), shape (samples, classes), in the order of `classes_`."""
        return super().predict_proba(X)

    def predict(self, X: ArrayLike) -> np.ndarray:
        """The most probable class of each row, or a regressor's prediction."""
        if not _regresses(self.model):
            return super().predict(X)
        return by_blocks(self._ask, self.standardize(X), self._block)

    def standardize(self, X: ArrayLike) -> Array:
        """X in standard units. A code that the fit did not see may not pass for its neighbour."""
        rows = self._check(X)
        for column, known in self._codes.items():
            codes = rows[:, column]
            for code in np.setdiff1d(codes[codes % 1 == 0], known):
                taken = self._at_codes(rows[codes == code])
                given = np.where(np.arange(rows.shape[1]) == column, code, taken)
                if not np.allclose(self._answer(given), self._answer(taken)):
                    raise ValueError(
                        f"Column {column} of X has the code {code:g}, which is not in the rows "
                        "that the metric was fitted on. Fit it on rows that have every code."
                    )
        return (rows - self.mean_) / self.units_

    def score(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """The accuracy of `predict`, or R² for a regressor."""
        kind = RegressorMixin if _regresses(self.model) else ClassifierMixin
        return kind.score(self, X, y, sample_weight)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        if _regresses(self.model):
            tags.estimator_type, tags.regressor_tags = "regressor", RegressorTags()
            tags.target_tags.multi_output = get_tags(self.model).target_tags.multi_output
        else:
            tags.estimator_type, tags.classifier_tags = "classifier", ClassifierTags()
        return tags

    def _fit_classifier(self, X: Any, y: Any) -> None:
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

    def _fit_regressor(self, X: Any, y: Any) -> None:
        from sklearn.model_selection import KFold, cross_val_predict

        if y is None:
            raise ValueError(
                "The noise of a regressor requires y to be passed, but the target y is None."
            )
        self.model_ = clone(self.model).fit(X, y)
        y = np.asarray(y, dtype=float).reshape(len(self._rows), -1)
        folds = KFold(max(2, min(FOLDS, len(y))), shuffle=True, random_state=0)
        guesses = cross_val_predict(self.model, X, y if y.shape[1] > 1 else y[:, 0], cv=folds)
        noise = np.sqrt(np.square(y - guesses.reshape(y.shape)).mean(axis=0))
        self.noise_ = np.where(y.std(axis=0) > 0, np.maximum(noise, 1e-3 * y.std(axis=0)), 1.0)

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
        levels = {j: np.unique(column) for j, column in enumerate(X.T)}
        self._codes = {j: known for j, known in levels.items() if len(known) <= MOST_LEVELS}
        rows = self._rows[:50]
        exact, codes = self._ask(rows), self._codes

        def answers_between(columns: list[int]) -> bool:
            self._codes = {j: known for j, known in codes.items() if j not in columns}
            nudged = rows + 1e-9 * np.isin(range(X.shape[1]), columns)
            with suppress(ValueError):  # an encoder's, of an unknown category
                return bool(np.abs(self._ask(nudged) - exact).max() <= 1e-4 * exact.std())
            return False

        suspects = [] if answers_between(list(codes)) else codes
        self._codes = {j: codes[j] for j in suspects if not answers_between([j])}

    def _at_codes(self, X: Array) -> Array:
        X = X.copy() if self._codes else X
        for column, known in self._codes.items():
            X[:, column] = known[np.searchsorted((known[1:] + known[:-1]) / 2, X[:, column])]
        return X

    def _ask(self, Z: Array) -> Array:
        return self._answer(self._at_codes(Z * self.units_ + self.mean_))

    def _answer(self, X: Any) -> Array:
        """The model's probabilities or predictions, for rows given as it saw them in its fit."""
        method = "predict" if _regresses(self.model) else "predict_proba"
        knows = hasattr(self.model_, "n_features_in_")
        names = getattr(self.model_ if knows else self, "feature_names_in_", None)
        if names is not None:
            import pandas as pd

            X = pd.DataFrame(X, columns=names)
        answer = np.asarray(getattr(self.model_, method)(X), dtype=float)
        if not np.isfinite(answer).all():
            raise ValueError(f"The model's {method} gave NaN or infinity at a point between rows.")
        return answer

    def _probabilities(self, Z: Array) -> Array:
        return self._ask(Z).clip(min=0)

    def _roots(self, lifted: Array) -> Array:
        if not hasattr(self, "noise_"):
            return super()._roots(lifted)
        # Between Gaussians of equal σ the Fisher distance is |Δf|/σ, so f/2σ stands for √p.
        return (self._ask(lifted.T).reshape(-1, self._n_roots) / (2 * self.noise_)).T

    @property
    def _n_roots(self) -> int:
        return len(self.noise_ if hasattr(self, "noise_") else self.classes_)

    @property
    def _step(self) -> Array:
        return self.step_


class LinearMetric(ClassifierMixin, MetricTransformer):
    """One ellipse for all of space: J = AᵀA, where A is a linear map learned from the classes.

    Parameters
    ----------
    model : a linear scikit-learn transformer, or None
        Such as NeighborhoodComponentsAnalysis. None is linear discriminant analysis. It is cloned,
        and fitted on the standardised rows. `predict_proba` is that of LDA on the mapped rows.

    Attributes
    ----------
    components_ : A, (directions, features), in the caller's units
    classes_, feature_importances_, mean_, scale_, blend_ : as in RelevanceMetric
    """

    _step = SMALL_STEP

    def __init__(self, model: Any = None) -> None:
        self.model = model

    @all_or_nothing
    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn the map from rows X and their class labels y."""
        from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

        Z = self._keep_rows(X)
        self.classes_, labels = check_classes(y, len(Z))
        if not Z.any():
            raise ValueError("Every column of X is constant, so there is no direction to find.")
        model = LinearDiscriminantAnalysis() if self.model is None else clone(self.model)
        mapped = np.asarray(model.fit(Z, labels).transform(Z))
        corners = np.asarray(model.transform(np.eye(Z.shape[1] + 1, Z.shape[1])))
        self._map = (corners[:-1] - corners[-1]).T
        if not np.allclose(mapped - corners[-1], Z @ self._map.T, atol=1e-6 * np.abs(mapped).max()):
            raise ValueError(f"{model!r} is not a linear map. For a classifier, use FisherMetric.")
        self.components_ = self._map / self.scale_
        self._classifier = LinearDiscriminantAnalysis().fit(Z @ self._map.T, labels)
        return self._measure(stride=len(Z))

    def _probabilities(self, Z: Array) -> Array:
        return self._classifier.predict_proba(Z @ self._map.T)

    def _gradients(self, Z: Array) -> tuple[Array, Array]:
        return np.ones((len(Z), len(self._map))), np.tile(self._map, (len(Z), 1, 1))

    def _roots(self, lifted: Array) -> Array:
        return self._map @ lifted / 2

    @property
    def _n_roots(self) -> int:
        return len(self._map)


def fit_metric(model: Any, X: ArrayLike, y: Any, random_state: Any = None) -> Posterior:
    """Any metric or model as a fitted metric of X. What is fitted already is not fitted again."""
    model = model.estimator if isinstance(model, FrozenEstimator) else model
    if isinstance(model, Posterior) and is_fitted(model):
        model.standardize(X)
        return model
    if isinstance(model, type) or not hasattr(model, "fit"):
        raise ValueError(f"Give a metric or a scikit-learn model, such as SVR(); got {model!r}.")
    if hasattr(model, "transform") and not hasattr(model, "predict"):
        model = LinearMetric(model)
    elif not isinstance(model, Posterior):
        model = FisherMetric(FrozenEstimator(model) if is_fitted(model) else model)
    model = clone(model)
    unset = [name for name, value in model.get_params().items() if value is None]
    seeds = {name: random_state for name in unset if name.endswith("random_state")}
    return model.set_params(**seeds).fit(X, y)


def is_fitted(model: Any) -> bool:
    """Whether a model is ready for use, as a world always is."""
    with suppress(NotFittedError):
        return not hasattr(model, "fit") or check_is_fitted(model) is None
    return False
