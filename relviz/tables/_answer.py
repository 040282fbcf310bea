"""From a table to its analysis, and from that to its pictures and its report."""

from collections.abc import Callable, Sequence

import numpy as np
from jinja2 import Environment, PackageLoader

from relviz import plot
from relviz.fitting import check_choice
from relviz.tables import pictures
from relviz.tables._analysis import Analysis
from relviz.tables._one_target import RelevanceAnalysis
from relviz.tables._options import Options
from relviz.tables._problem import prepare
from relviz.tables._search import Progress
from relviz.tables._several_targets import LandmarkAnalysis, SensorAnalysis
from relviz.tables.reading import Names, Table

GENERATOR = '<meta name="generator" content="relviz report">'
PICTURES: dict[str, Callable[..., plot.Scene]] = {
    "variables": pictures.ranking,
    "sections": pictures.sections,
    "map": pictures.relevance_map,
    "t-SNE": pictures.tsne,
    "landmarks": pictures.sweep,
    "errors": pictures.errors,
}
TEMPLATES = Environment(loader=PackageLoader("relviz.tables", "."), autoescape=True)
TEMPLATES.filters["number"] = plot.number


def analyse(table: Table, target: Names, options: Options, progress: Progress) -> Analysis:
    """The relevance of the other columns for one target, or the landmarks among several."""
    problem = prepare(table, target, options)
    if problem.targets.shape[1] == 1:
        return RelevanceAnalysis(problem, progress)
    return (LandmarkAnalysis if problem.names else SensorAnalysis)(problem, progress)


def draw(analysis: Analysis, view: str, plane: Sequence[str] = ("auto", "auto")) -> plot.Scene:
    """The picture of one of the analysis's views. `plane` names the axes of a cross-section."""
    check_choice("show", view, analysis.views)
    return PICTURES[view](analysis, plane) if view == "sections" else PICTURES[view](analysis)


def below(analysis: Analysis, view: str, clicked: np.ndarray) -> str:
    """The rows that were clicked; then the verdict, the figures and the decisions, folded.

    This goes into saved pages too, so it has the analysed columns alone, and not the index.
    """
    table = analysis.table
    rows = table.frame.iloc[clicked][[*analysis.problem.targets, *analysis.names]]
    rows.index = table.places[clicked]
    return TEMPLATES.get_template("below.html.j2").render(analysis=analysis, view=view, rows=rows)


def report(analysis: Analysis, plane: Sequence[str] = ("auto", "auto")) -> str:
    """One page that needs neither a kernel nor a network."""
    players = {view: plot.embed(draw(analysis, view, plane)) for view in analysis.views}
    title = f"{analysis.table.name}: {analysis.conclusion.target}"
    template = TEMPLATES.get_template("report.html.j2")
    return plot.page(
        title, template.render(analysis=analysis, title=title, players=players), GENERATOR
    )
