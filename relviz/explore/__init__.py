"""Jupyter widgets that replay the papers' experiments, or run them on your data."""

from importlib import import_module
from typing import Any

# Loaded on first use, so that no explorer's first picture waits for what another needs.
_EXPLORERS = (
    *("information", "landmarks", "landscape", "metric"),
    *("repairs", "sandbox", "som", "training", "warp"),
)
_PARTS = "Explorer", "Exhibit", "explorer", "Action", "Menu", "Slider", "Tick", "NEW_SEED"
_HOMES = {name: f"_{name}" for name in _EXPLORERS} | {"row": "_row", "table": "_tables"}
_HOMES |= dict.fromkeys(_PARTS, "_base")
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'relviz.explore' has no attribute {name!r}")
    return getattr(import_module(f"relviz.explore.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted(__all__)
