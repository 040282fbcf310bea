"""Metrics that learn relevance.

Read `_geometry.py` first: it takes any posterior to J and to distances. `_metric.py` offers those
in the user's units. `_network.py` is the paper's posterior; `_rules.py` and `_online.py` train it.
"""

from relviz.metric._arrays import nearest_rows
from relviz.metric._differences import choose_step
from relviz.metric._fisher import FisherMetric
from relviz.metric._geometry import Geometry, no_limits
from relviz.metric._history import MetricHistory, NeuronUpdate
from relviz.metric._linear import LinearMetric
from relviz.metric._metric import Metric
from relviz.metric._models import fit_metric, is_fitted
from relviz.metric._relevance import RelevanceMetric
from relviz.metric._rules import RULES
from relviz.metric._section import Section
from relviz.metric._tuned import RelevanceMetricCV

__all__ = [
    "RULES",
    "FisherMetric",
    "Geometry",
    "LinearMetric",
    "Metric",
    "MetricHistory",
    "NeuronUpdate",
    "RelevanceMetric",
    "RelevanceMetricCV",
    "Section",
    "choose_step",
    "fit_metric",
    "is_fitted",
    "nearest_rows",
    "no_limits",
]

# Former names, until their last users have moved to `geometry_`.
Posterior = Metric
Metric._at_codes = lambda self, X: self.at_codes(X)
factors = lambda m, Z: m.geometry_.factors(Z)  # noqa: E731
local_lengths = lambda m, A, B, blend: m.geometry_.local_distances(A, B, blend)  # noqa: E731
path_lengths = lambda m, A, B: m.geometry_.path_lengths(A, B)  # noqa: E731
nearest = lambda m, A, B, k=1: m.geometry_.nearest(A, B, k)  # noqa: E731
is_smooth = lambda m: m.geometry_.is_smooth  # noqa: E731
__all__ += ["Posterior", "factors", "is_smooth", "local_lengths", "nearest", "path_lengths"]
