"""Metrics that learn relevance, and landmark outputs, as estimators and Jupyter widgets."""

from importlib import import_module
from typing import Any

__version__ = "0.3.0"

# Loaded on first use, so that `import relviz` brings in neither matplotlib nor ipywidgets.
_MODULES = ("course", "datasets", "equations", "explore", "plot")
_HOMES = {
    "FisherMetric": "metric",
    "LinearMetric": "metric",
    "LandmarkRegressor": "landmarks",
    "LandmarkSelector": "landmarks",
    "RelevanceMetric": "metric",
    "RelevanceMetricCV": "metric",
    "SelfOrganizingMap": "som",
    "read_table": "tables",
    "select_landmarks": "landmarks",
}
__all__ = [*_HOMES, *_MODULES]


def __getattr__(name: str) -> Any:
    if name in _MODULES:
        return import_module(f"relviz.{name}")
    if name in _HOMES:
        return getattr(import_module(f"relviz.{_HOMES[name]}"), name)
    raise AttributeError(f"module 'relviz' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted(__all__)
