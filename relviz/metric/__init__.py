"""Metrics that learn relevance.

Read `_geometry.py` first: it takes any posterior to J and to distances. `_metric.py` offers those
in the user's units. `_network.py` is the paper's posterior; `_rules.py` and `_online.py` train it.
"""

from relviz.metric._arrays import nearest_rows
from relviz.metric._columns import Columns, as_table
from relviz.metric._differences import choose_step
from relviz.metric._fisher import FisherMetric
from relviz.metric._geometry import Geometry, no_limits
from relviz.metric._history import MetricHistory, NeuronUpdate
from relviz.metric._lazy import LazyFisherMetric
from relviz.metric._linear import LinearMetric
from relviz.metric._metric import Metric
from relviz.metric._models import fit_metric, is_fitted
from relviz.metric._relevance import RelevanceMetric
from relviz.metric._rules import RULES
from relviz.metric._section import Section
from relviz.metric._tuned import RelevanceMetricCV

__all__ = [
    "RULES",
    "Columns",
    "FisherMetric",
    "Geometry",
    "LazyFisherMetric",
    "LinearMetric",
    "Metric",
    "MetricHistory",
    "NeuronUpdate",
    "RelevanceMetric",
    "RelevanceMetricCV",
    "Section",
    "as_table",
    "choose_step",
    "fit_metric",
    "is_fitted",
    "nearest_rows",
    "no_limits",
]
