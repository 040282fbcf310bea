"""Jupyter widgets that replay the papers' experiments, or run them on your data."""

from typing import TYPE_CHECKING, Any

from relviz.explore._explorer import Explorer
from relviz.explore._information import information
from relviz.explore._landmarks import landmarks
from relviz.explore._metric import metric
from relviz.explore._repairs import repairs
from relviz.explore._sandbox import sandbox
from relviz.explore._som import som
from relviz.explore._training import training
from relviz.explore._warp import warp

if TYPE_CHECKING:
    from relviz.explore._table import table

__all__ = [
    "Explorer",
    "information",
    "landmarks",
    "metric",
    "repairs",
    "sandbox",
    "som",
    "table",
    "training",
    "warp",
]


def __getattr__(name: str) -> Any:
    """Load `table` on first use: its file readers would delay every other first picture."""
    if name != "table":
        raise AttributeError(f"module 'relviz.explore' has no attribute {name!r}")
    from relviz.explore._table import table

    return table


def __dir__() -> list[str]:
    return __all__
