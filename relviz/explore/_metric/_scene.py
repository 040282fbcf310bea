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
QUARTERS = "almost none", "about a quarter", "about half", "about three quarters", "nearly all"


class Summary(NamedTuple):
    """What is said of the model as a whole."""

    headline: str
    is_warning: bool  # that the picture may be noise, so that no probe replaces the headline
    numbers: str  # behind the headline
    score: str
    facts: str


def summarize(model: Model, metric: Metric, rows: Rows) -> Summary:
    name = shared.MODELS[model] if isinstance(model, str) else "your model"
    warning, score = shared.doubt(metric, rows, name), ""
    if shared.came_fitted(model):
        rows = replace(rows, origin="The model may have seen any row, so none counts as held out.")
    elif not rows.world:
        value = shared.held_out_score(metric, rows)
        score = f"{percent(value)} right" if rows.classes else f"R² = {plot.number(value, 2)}"
        score = f"\n{score} on held-out rows."
    finding, numbers = _finding(metric, rows)
    headline = warning or f"{name[0].upper()}{name[1:]} {finding}"
    return Summary(headline, bool(warning), numbers, score, shared.facts(metric, rows))


def _finding(metric: Metric, rows: Rows) -> tuple[str, str]:
    """What is true of the model, to follow its name, and any numbers that say so."""
    shares = metric.feature_importances_
    if not shares.any():
        return "finds that no direction matters", ""
    if not shared.has_true_metric(rows):
        first = int(shares.argmax())
        if np.allclose(shares, shares[first]):
            return "weighs every variable alike", ""
        return f"leans most on {rows.names[first]}", ""
    match, useless = shared.match(metric, rows), shared.useless_variables(rows)
    finding = f"finds {QUARTERS[round(4 * match)]} of the true metric"
    if isinstance(metric, LinearMetric):
        finding = f"has one shape everywhere, and {finding}"
    elif useless:
        heeds = "but heeds" if shares[useless].sum().round(2) else "and ignores"
        finding += f", {heeds} {shared.listed(rows, useless)}"
    return finding, f"It matches {percent(match)}{shared.useless_share(metric, rows)}. "


def backgrounds(fields: list[Field]) -> list[list[Layer]]:
    """For the learned field and any true one: its shading, the caller's rows, and its glyphs."""
    learned, *others = fields
    if isinstance(learned.views[0][0], LinearMetric):  # it has no odds of its own to show
        learned = replace(learned, shades=fields[-1].shades)
    layers = learned.layers(fields[-1].scale() / _zoom(fields))
    if learned.cut.depth in learned.cut.rows.levels:  # there is nothing between two levels
        layers[0] = replace(layers[0], jumps=True)
    if not learned.cut.rows.world:
        layers.insert(1, _dots(learned))
    return [layers, *(field.layers() for field in others)]


def _dots(field: Field) -> Layer:
    """The caller's rows. A slice at one level of a category has only the rows of that level."""
    rows, depth = field.cut.rows, field.cut.depth
    dots = rows.dots(field.cut.plane)
    if depth not in rows.levels:
        return dots
    here = [rows.X[rows.some(), depth, None] == cut.point[depth] for _, cut in field.views]
    return replace(dots, xy=framed(np.where(here, np.asarray(dots.xy), np.nan), 2))


def picture(
    summary: Summary, fields: list[Field], layers: list[list[Layer]], probes: list[ProbeResult]
) -> Scene:
    model, cut = fields[0].views[0]
    rows, linear, probed = cut.rows, isinstance(model, LinearMetric), bool(probes[0].summary)
    title, zoom = "One shape everywhere" if linear else "Learned", _zoom(fields)
    if zoom > 1:
        title += f", magnified {plot.number(zoom, 2)} times"
    titles = {"learned": title, "true": "True"} if rows.truth else {"learned": ""}
    columns = []
    for name, ground, probe in zip(titles, layers, probes, strict=True):
        panel = cut.panel(name, probe.over(ground), title=titles[name], action="click", least=15)
        lengths = Label(probe.summary, plot.ACCENT, align="center") if probed else None
        columns.append(Column([panel, lengths], weight=2.6))

    what = "class" if rows.classes else "prediction"
    side = [
        _bars(rows, model.feature_importances_),
        Label(f"Each variable’s share of the change in {what}.{summary.score}", "muted", least=9),
        plot.Legend(plot.class_keys(rows.classes) or [_ramp(rows)], least=9),
    ]
    details = Row([Label(probe.details) for probe in probes]) if probed else None
    notes = [
        f"Segments point where the {what} changes. The longer, the more distance a step adds.",
        "An ellipse joins points equally far from its middle. It is narrow where steps count.",
    ]
    held = model.feature_importances_[list(cut.plane)].sum()
    if rows.classes and not (rows.world or linear) and held < model.feature_importances_.sum() / 2:
        notes = [f"{note} Most relevance is off this slice: try explore.row." for note in notes]
    numbers = "" if probes[0].headline else summary.numbers
    rings = "Each pink ring joins points that are equally far from A."
    hint, captions = "Drag the probe." if probed else "Click to probe it.", [""]
    if (i := cut.depth) is not None:
        hint = f"Play moves the slice. {hint}"
        depths = (rows.reading(i, each.point[i]) for _, each in fields[0].views)
        captions = [f"Slice at {rows.names[i]} = {depth}" for depth in depths]
    return Scene(
        summary.headline if summary.is_warning else probes[0].headline or summary.headline,
        Row([*columns, Column(side, weight=1.2 if rows.truth else 2)]),
        note=(numbers, rings if probed and cut.numeric.all() else plot.by(notes, "glyph")),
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


def _zoom(fields: list[Field]) -> float:
    """1, unless the true scale would leave only dots of a model as smooth as a forest."""
    ratio = fields[-1].scale() / fields[0].scale()
    return ratio if ratio > 2 and isinstance(fields[0].views[0][0], FisherMetric) else 1


def _ramp(rows: Rows) -> plot.Key:
    """The key to a quantity's colours."""
    low, high = (plot.reading(end, np.ptp(rows.ends) or 1) for end in rows.ends)
    ramp = plot.Image([[0]], (0, 1, 0, 1), (plot.BLUE, plot.WHITE, plot.ORANGE))
    return plot.Key(high, ramp, before=low)


def _bars(rows: Rows, shares: Array) -> Panel:
    shown = shared.ranked(shares)[:MOST_BARS]
    ends = np.column_stack([shares[shown], range(len(shown))])
    layers: list[Layer] = [plot.bars(shares[shown], "muted", flat=True, name="shares")]
    layers += [Text(end, percent(end[0]), offset=(0.3, 0)) for end in ends]
    room, width = (1.9, 4.2) if rows.truth else (1.35, 7.5)
    across, up = plot.bare((0, room * shares.max() or 1)), [rows.names[i] for i in shown]
    panel = Panel("relevance", across, plot.named_axis(up), layers, "Relevance", frame=None)
    return replace(panel, aspect=width / len(shown))
