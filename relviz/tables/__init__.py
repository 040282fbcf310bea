"""Users' own tables: from a file to a typed table, and from that to an answer and its report."""

from relviz.tables._analysis import Analysis
from relviz.tables._answer import analyse
from relviz.tables._options import Options
from relviz.tables._page import below, report
from relviz.tables._targets import likely_target, target_options
from relviz.tables.reading import read_table

__all__ = [
    "Analysis",
    "Options",
    "analyse",
    "below",
    "likely_target",
    "read_table",
    "report",
    "target_options",
]
