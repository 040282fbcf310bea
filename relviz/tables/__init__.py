"""Users' own tables: from a file to a typed table, and from that to an answer and its report."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from relviz.tables._options import Options
from relviz.tables.reading import read_table

if TYPE_CHECKING:
    from relviz.tables._analysis import Analysis
    from relviz.tables._answer import analyse
    from relviz.tables._page import below, report
    from relviz.tables._targets import likely_target, target_options

__all__ = ["Analysis", "Options", "analyse", "below", "read_table", "report"]
__all__ += ["likely_target", "target_options"]


def __getattr__(name: str) -> Any:
    """These load when first used, so that reading a file needs no matplotlib or scikit-learn."""
    for home in ("_targets", "_answer", "_page") * (name in __all__):
        if hasattr(module := import_module(f"{__name__}.{home}"), name):
            return getattr(module, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
