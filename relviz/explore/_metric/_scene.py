"""The paper's Fig. 1: a learned metric on a moving slice, beside the true one."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from relviz import plot
from relviz.equations import Array
from relviz.explore import _relevance as shared
from relviz.explore._relevance import Model, ProbeResult
from relviz.metric import FisherMetric, LinearMetric, Metric
from relviz.plot import Column, Label, Layer, Panel, Row, Scene, Text, percent
from relviz.slices import GLYPHS, Field, Rows, framed

MOST_BARS = 6


class Summary(NamedTuple):
    """What is said of the model as a whole."""

    warning: str  # that the picture may be noise, if it may
    finding: str
    score: str
    facts: str


def summarize(model: Model, metric: Metric, rows: Rows) -> Summary:
    name, score = shared.model_name(model), ""
    if shared.came_fitted(model):
        rows = replace(rows, origin="The model may have seen any row, so none counts as held out.")
    elif not rows.world:
        score = f"\n{shared.held_out_score(metric, rows)}."
    finding = f"{name} {_finding(metric, rows)}"
    return Summary(shared.doubt(metric, rows, name), finding, score, shared.facts(metric, rows))


def _finding(metric: Metric, rows: Rows) -> str:
    """What is true of the model, to follow its name."""
    shares = metric.feature_importances_
    if not shares.any():
        return "finds that no direction matters"
    if shared.has_true_metric(rows):
        finding = f"finds {percent(shared.match(metric, rows))} of the true metric"
        if useless := shared.useless_variables(rows):
            names, wasted = shared.listed(rows, useless), shares[useless].sum().round(2)
            finding += (
                f", but spends {percent(wasted)} on {names}" if wasted else f", and ignores {names}"
            )
        return finding
    if np.allclose(shares, shares[0]):
        return "weighs every variable alike"
    return f"leans most on {rows.names[int(shares.argmax())]}"


def backgrounds(fields: list[Field]) -> list[list[Layer]]:
    """For the learned field and any true one: its shading, the caller's rows, and its glyphs."""
    learned, *others = fields
    metric, cut = learned.views[0]
    if isinstance(metric, LinearMetric):  # it has no odds of its own to show
        learned = replace(learned, shades=fields[-1].shades)
    # On the true scale, a model as smooth as a forest would show only dots.
    scale = (learned if isinstance(metric, FisherMetric) else fields[-1]).scale()
    shading, *glyphs = learned.layers(scale)
    shading = replace(shading, jumps=cut.depth in cut.rows.levels)  # nothing lies between levels
    dots = [] if cut.rows.world else [_dots(learned)]
    return [[shading, *dots, *glyphs], *(field.layers() for field in others)]


def _dots(field: Field) -> Layer:
    """The caller's rows. A slice at one level of a category has only the rows of that level."""
    rows, depth = field.cut.rows, field.cut.depth
    dots = rows.dots(field.cut.plane)
    if depth not in rows.levels:
        return dots
    here = [rows.X[rows.some(), depth, None] == cut.point[depth] for _, cut in field.views]
    return replace(dots, xy=framed(np.where(here, np.asarray(dots.xy), np.nan), 2), jumps=True)


def picture(
    summary: Summary, fields: list[Field], layers: list[list[Layer]], probes: list[ProbeResult]
) -> Scene:
    model, cut = fields[0].views[0]
    rows, linear, probed = cut.rows, isinstance(model, LinearMetric), bool(probes[0].summary)
    title = "One shape everywhere" if linear else "Learned"
    if isinstance(model, FisherMetric):
        title += ", on its own scale"
    titles = {"learned": title, "true": "True"} if rows.truth else {"learned": ""}
    columns = []
    for name, ground, probe in zip(titles, layers, probes, strict=True):
        panel = cut.panel(name, probe.over(ground), title=titles[name], action="click", least=15)
        lengths = Label(probe.summary, plot.ACCENT, align="center") if probed else None
        columns.append(Column([panel, lengths], weight=2.6))

    shares = model.feature_importances_
    what = "class" if rows.classes else "prediction"
    side = [
        _bars(rows, shares),
        Label(f"Each variable’s share of the change in {what}.{summary.score}", "muted", least=9),
        plot.Legend(plot.class_keys(rows.classes or _ends(rows)), least=9),
    ]
    details = Row([Label(probe.details) for probe in probes]) if probed else None
    notes = [
        f"Segments point where the {what} changes. The longer, the more distance a step adds.",
        "An ellipse joins points equally far from its middle. It is narrow where steps count.",
    ]
    held = shares[list(cut.plane)].sum()
    if rows.classes and not (rows.world or linear or summary.warning) and held < shares.sum() / 2:
        notes = [f"{note} Most relevance is off this slice: try explore.row." for note in notes]
    rings = "Each pink ring joins points that are equally far from A."
    hint, captions = "Drag the probe." if probed else "Click to probe it.", [""]
    if (i := cut.depth) is not None:
        hint = f"Play moves the slice. {hint}"
        depths = (rows.reading(i, each.point[i]) for _, each in fields[0].views)
        captions = [f"Slice at {rows.names[i]} = {depth}" for depth in depths]
    return Scene(
        summary.warning or probes[0].headline or summary.finding,
        Row([*columns, Column(side, weight=1.2 if rows.truth else 2)]),
        note=rings if probed and cut.numeric.all() else plot.by(notes, "glyph"),
        details=Column([details, Label(summary.facts, "muted")]),
        captions=captions,
        opening=0 if cut.depth in rows.levels else len(captions) // 2,
        view={"glyph": "ellipses"} if linear else {},
        speed=1 if cut.depth in rows.levels else Scene.speed,
        choices=[GLYPHS],
        hint=hint,
        description=f"A slice along {shared.listed(rows, cut.plane)} is shaded by {what}, "
        "with segments in the direction in which that changes fastest.",
    )


def _ends(rows: Rows) -> list[str]:
    """What a quantity's two colours stand for."""
    low, high = (plot.reading(end, np.ptp(rows.ends) or 1) for end in rows.ends)
    return [f"{high} or more", f"{low} or less"]


def _bars(rows: Rows, shares: Array) -> Panel:
    shown = shared.ranked(shares)[:MOST_BARS]
    ends = np.column_stack([shares[shown], range(len(shown))])
    layers: list[Layer] = [plot.bars(shares[shown], "muted", flat=True, name="shares")]
    layers += [Text(end, percent(end[0]), offset=(0.3, 0)) for end in ends]
    room, width = (1.9, 4.2) if rows.truth else (1.35, 7.5)
    across, up = plot.bare((0, room * shares.max() or 1)), [rows.names[i] for i in shown]
    panel = Panel("relevance", across, plot.named_axis(up), layers, "Relevance", frame=None)
    return replace(panel, aspect=width / len(shown))
