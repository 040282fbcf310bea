"""An analysis as HTML: what the widget shows under its picture, and the whole offline page."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import pandas as pd
from jinja2 import Environment, PackageLoader

from relviz import plot
from relviz.tables._analysis import Analysis, Progress

MOST_LISTED = 100  # rows of a unit
GENERATOR = '<meta name="generator" content="relviz report">'


def below(analysis: Analysis, show: str, view: Mapping[str, Any] | None = None) -> str:
    """The rows that `view` points at; then the verdict, the figures and the decisions, folded."""
    positions, table = analysis.selected(view or {}), analysis.table
    rows = table.frame.iloc[positions[:MOST_LISTED]].astype(object).fillna("")
    if table.lines is not None:
        rows = rows.set_axis(pd.Index(table.lines[positions[:MOST_LISTED]], name="line"))
    return str(_macros().below(analysis, analysis.views[show], rows, len(positions)))


def report(
    analysis: Analysis, plane: Sequence[Any] = ("auto", "auto"), progress: Progress | None = None
) -> str:
    """One page that needs neither a kernel nor a network."""
    views, players = analysis.views, {}
    if "sections" not in views and set(plane) - {"auto"}:
        raise ValueError("This answer has no cross-section, so across and up do not apply.")
    for done, name in enumerate(views):
        if progress:
            progress(f"Drawing the view {name!r}", done / len(views))
        players[name] = plot.embed(analysis.scene(name, plane))
    title = f"{analysis.table.name}: {analysis.finding.target}"
    return plot.page(title, str(_macros().report(analysis, title, views, players)), GENERATOR)


@cache
def _macros() -> Any:
    templates = Environment(loader=PackageLoader("relviz.tables", "."), autoescape=True)
    return templates.get_template("page.html.j2").module
