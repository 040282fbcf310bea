"""Users' own tables: from a file to a typed table, and from that to an answer and its report."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from relviz.tables.reading import read_table

if TYPE_CHECKING:
    from relviz.tables._answer import Analysis, Options, analyse, below, draw, report

__all__ = ["Analysis", "Options", "analyse", "below", "draw", "read_table", "report"]


def __getattr__(name: str) -> Any:
    """These load when first used, so that reading a file needs no matplotlib or scikit-learn."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module("relviz.tables._answer"), name)
