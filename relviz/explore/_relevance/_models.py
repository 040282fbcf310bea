"""The models on offer, and the controls, presets and fit of the papers' network."""

from __future__ import annotations

import warnings
from collections.abc import Callable
from functools import partial
from inspect import ismethod
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, is_regressor
from sklearn.exceptions import ConvergenceWarning
from sklearn.frozen import FrozenEstimator

from relviz.datasets import World
from relviz.explore._base import Menu, Preset, Run, Slider
from relviz.explore._relevance._rows import check_numbers, get_rows, rows_with_fit
from relviz.fitting import Progress, check_choice
from relviz.metric import FisherMetric, LinearMetric, Metric, RelevanceMetric, fit_metric, is_fitted
from relviz.slices import Rows

Model: TypeAlias = str | Metric | BaseEstimator | Callable[..., ArrayLike]  # a name is in MODELS

NCA_ROWS = 600  # its time grows with the square of the rows
PAPER_SIGMA = 0.5

MODELS = {  # by what `model=` calls them, and then a sentence
    "network": "the network",
    "logistic regression": "logistic regression",
    "forest": "the forest",
    "mlp": "the MLP",
    "lda": "LDA",
    "nca": "NCA",
    "euclidean": "Euclidean distance",
}
MODEL = Menu("Model", {title.removeprefix("the "): name for name, title in MODELS.items()})
CLASSIFIERS = "network", "logistic regression", "forest", "mlp"  # whose metric is their odds'
RULE = Menu("Rule", ("online", "batch", "likelihood", "paper"))
NEURONS = Slider("Neurons", 2, 32)
SIGMA = Slider("σ", 0.05, 3.0, log=True)
DECAY = Menu("Decay", ("auto", 0, 0.001, 0.003, 0.01, 0.03, 0.1, 1))

PRESETS = {
    "the rule as printed": Preset(
        "Eq. 5 as printed climbs a biased gradient, with no decay. The centres stay spread where "
        "the labels say nothing, and J tilts with them.",
        {"rule": "paper"},
    ),
    "no weight decay": Preset(
        "With nothing to hold them, the centres fly apart. I(C;V) looks better, while the metric "
        "collapses onto thin walls.",
        {"rule": "batch", "weight_decay": 0},
    ),
    "σ too small": Preset(
        "Narrow neurons cut the space into hard cells. The metric shows where the cells end, not "
        "where the classes change.",
        {"rule": "batch", "sigma": 0.2},
    ),
    "σ too large": Preset(
        "Wide neurons all respond alike. A faint metric then means a blunt model, not irrelevant "
        "variables.",
        {"rule": "batch", "sigma": 1.5},
    ),
}


def model_name(model: Model) -> str:
    """What the model is called at the start of a sentence."""
    name = MODELS[model] if isinstance(model, str) else "your model"
    return name[0].upper() + name[1:]


def _fit(run: Run, rows: Rows, model: Model, seed: int, **network: Any) -> Metric:
    report = run.stage("Fitting the model…", 0, 0.7)
    if model == "network" and network:
        return fit_network(report, rows, random_state=seed, **network)
    return fit_model(rows, model, seed)


def rows_and_metric(
    run: Run,
    X: ArrayLike | None,
    y: ArrayLike | None,
    model: Model,
    seed: int,
    world: str | World = "cylinder",
    n_samples: int = 10_000,
    shuffle: bool = False,
    most: int = 20_000,
    fit: Callable[..., Metric] = _fit,
    **network: Any,
) -> tuple[Rows, Metric]:
    """The rows of `get_rows`, coded as the model takes them, and its metric.

    Rows are held out only from a model that has yet to learn. `network` is for `fit_network`.
    """
    numeric = isinstance(model, BaseEstimator) and is_regressor(model)
    hold_out = not came_fitted(model)
    rows, metric = rows_with_fit(
        partial(
            get_rows, run, X, y, world, n_samples, shuffle, seed, hold_out, most, numeric=numeric
        ),
        lambda rows: run.keep(fit, run, rows, model, seed, **network),
    )
    return run.keep(Rows.seen_by, rows, metric), metric


def came_fitted(model: Model) -> bool:
    """Whether the model, or a part of it, may have learned already, perhaps from any row."""
    return not isinstance(model, str | type) and (is_fitted(model) or _outlives_a_fit(model))


def _outlives_a_fit(part: object) -> bool:
    """Whether a new fit may leave knowledge in place, as it does in anyone's own function."""
    if isinstance(part, BaseEstimator) and not isinstance(part, FrozenEstimator):
        part = part.get_params(deep=False)
    if isinstance(part, dict | list | tuple):
        return any(map(_outlives_a_fit, part.values() if isinstance(part, dict) else part))
    if isinstance(part, FrozenEstimator) or ismethod(part):
        return True
    is_stock = isinstance(part, type | np.ufunc) or str(getattr(part, "__module__", "")).startswith(
        "sklearn"
    )
    return not is_stock and (callable(part) or hasattr(part, "predict_proba"))


def fit_model(rows: Rows, model: Model, seed: int) -> Metric:
    """A metric of the rows, from one of `MODELS` or from any metric or model, fitted or not."""
    if rows.world and getattr(model, "n_features_in_", len(rows.names)) != len(rows.names):
        raise ValueError("The model was fitted on other variables. Give its X and y too.")
    if not isinstance(model, str):
        metric = fit_metric(model, rows.table, rows.answers, seed)
        if not isinstance(metric, FisherMetric):
            check_numbers(rows)
        return metric
    check_numbers(rows)
    some = rows.some(NCA_ROWS if model == "nca" else len(rows.X))
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        model = _named(model, len(some))
        return fit_metric(model, rows.named(rows.X[some]), rows.answers[some], seed)


def _named(name: str, n_rows: int) -> BaseEstimator:
    """The unfitted model of that name, with settings that give a smooth p(c|x) on so many rows."""
    from sklearn.ensemble import RandomForestClassifier
    from sklearn.linear_model import LogisticRegression
    from sklearn.neighbors import NeighborhoodComponentsAnalysis
    from sklearn.neural_network import MLPClassifier
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import FunctionTransformer, StandardScaler

    check_choice("model", name, tuple(MODELS))
    mlp = MLPClassifier((24,), "tanh", solver="lbfgs", alpha=1, max_iter=150)
    models = {
        "network": RelevanceMetric(),
        "logistic regression": make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000)),
        "forest": RandomForestClassifier(
            30, min_samples_leaf=max(3, n_rows // 150), max_samples=0.5
        ),
        "mlp": make_pipeline(StandardScaler(), mlp),
        "lda": LinearMetric(),
        "nca": LinearMetric(NeighborhoodComponentsAnalysis()),
        "euclidean": LinearMetric(FunctionTransformer()),
    }
    return models[name]


def fit_network(
    report: Progress,
    rows: Rows,
    rule: str | Callable[..., ArrayLike],
    random_state: int,
    sigma: float | str = "auto",
    **settings: Any,
) -> RelevanceMetric:
    """In a normal world, "auto" gives the information rules the σ of the paper's Fig. 1."""
    check_numbers(rows)
    normal = not (rows.fades or rows.is_wide)
    if sigma == "auto" and rule != "likelihood" and normal:
        sigma = PAPER_SIGMA
    model = RelevanceMetric(
        rule, sigma=sigma, random_state=random_state, progress=report, **settings
    )
    return model.fit(rows.table, rows.answers).set_params(progress=False)
