"""Metrics that learn relevance: a posterior, the estimators that learn one, and its distances."""

from relviz.metric._differences import choose_step, is_smooth
from relviz.metric._fisher import FisherMetric, LinearMetric, fit_metric, is_fitted
from relviz.metric._geometry import Geometry
from relviz.metric._history import MetricHistory, NeuronUpdate
from relviz.metric._paths import (
    factors,
    local_lengths,
    nearest,
    nearest_rows,
    pair_lengths,
    path_lengths,
    paths_from,
    tensor_diagonal,
)
from relviz.metric._posterior import Posterior
from relviz.metric._relevance import RelevanceMetric
from relviz.metric._rules import RULES
from relviz.metric._section import Section
from relviz.metric._tuned import RelevanceMetricCV

Metric = Posterior

__all__ = [
    "RULES",
    "FisherMetric",
    "Geometry",
    "LinearMetric",
    "Metric",
    "MetricHistory",
    "NeuronUpdate",
    "Posterior",
    "RelevanceMetric",
    "RelevanceMetricCV",
    "Section",
    "choose_step",
    "factors",
    "fit_metric",
    "is_fitted",
    "is_smooth",
    "local_lengths",
    "nearest",
    "nearest_rows",
    "pair_lengths",
    "path_lengths",
    "paths_from",
    "tensor_diagonal",
]
