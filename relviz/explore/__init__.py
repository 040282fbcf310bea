"""Jupyter widgets that replay the papers' experiments, or run them on your data."""

from relviz.explore._explorer import Explorer
from relviz.explore._information import information
from relviz.explore._landmarks import landmarks
from relviz.explore._metric import metric
from relviz.explore._repairs import repairs
from relviz.explore._sandbox import sandbox
from relviz.explore._som import som
from relviz.explore._table import table
from relviz.explore._training import training
from relviz.explore._warp import warp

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
