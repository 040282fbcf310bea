"""Whatever a user gives as a model, as a fitted metric."""

from __future__ import annotations

from contextlib import suppress

from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, clone
from sklearn.exceptions import NotFittedError
from sklearn.frozen import FrozenEstimator
from sklearn.utils.validation import check_is_fitted

from relviz.fitting import Seed
from relviz.metric._fisher import FisherMetric, is_estimator
from relviz.metric._linear import LinearMetric
from relviz.metric._metric import Metric


def fit_metric(
    model: Metric | BaseEstimator, X: ArrayLike, y: ArrayLike | None, random_state: Seed = None
) -> Metric:
    """Any metric or model as a fitted metric of X. What is fitted already is not fitted again."""
    model = model.estimator if isinstance(model, FrozenEstimator) else model
    if isinstance(model, Metric) and is_fitted(model):
        model.standardize(X)  # refuses other columns
        return model
    if not is_estimator(model):
        return FisherMetric(model).fit(X, y)
    if hasattr(model, "transform") and not hasattr(model, "predict"):
        model = LinearMetric(model)
    elif not isinstance(model, Metric):
        model = FisherMetric(FrozenEstimator(model) if is_fitted(model) else model)
    metric = clone(model)
    unset = [name for name, value in metric.get_params().items() if value is None]
    seeds = {name: random_state for name in unset if name.endswith("random_state")}
    return metric.set_params(**seeds).fit(X, y)


def is_fitted(model: Metric | BaseEstimator) -> bool:
    """Whether a model is ready for use, as a world or a function always is."""
    with suppress(NotFittedError):
        return not is_estimator(model) or check_is_fitted(model) is None
    return False
