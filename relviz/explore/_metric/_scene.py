"""The paper's Fig. 1: a learned metric on a moving slice, beside the true one."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from relviz import plot
from relviz.equations import Array
from relviz.explore import _relevance as shared
from relviz.explore._relevance import Field, Rows, Survey, Verdict, listed
from relviz.metric import FisherMetric, LinearMetric
from relviz.plot import Column, Label, Layer, Panel, Row, Scene, Text, percent

MOST_BARS = 6
RINGS = "Each pink ring joins points that are equally far from A."


def finding(model: Any, rows: Rows, verdict: Verdict | None) -> str:
    """What is true of the model, to follow its name. With no verdict, no rows were held out."""
    shares = model.feature_importances_
    if not shares.any():
        return "finds that no direction matters"
    if rows.truth and verdict and isinstance(model, LinearMetric):
        fits = "fits" if verdict.match > 0.9 else "misses"
        return f"has one shape for all of space, which {fits} the border"
    if verdict and not verdict.real:
        return "does no better than guessing on new rows"
    if not (verdict and rows.truth):
        ranked = np.argsort(-shares, kind="stable").tolist()
        leaders = ranked[: np.searchsorted(shares[ranked].cumsum(), 0.55) + 1]
        if np.ptp(shares) < 0.01:
            return "weighs every variable alike"
        if len(leaders) > 3:
            return f"leans on many variables, led by {listed(rows, leaders[:1])}"
        return f"leans most on {listed(rows, leaders)}"
    if verdict.walls:
        return "has a metric that collapses onto thin walls"
    if verdict.faint:
        return "is too blunt: its metric is far fainter than the truth"
    if not verdict.found:
        return f"{'finds only part of' if verdict.skill > 0.3 else 'misses'} the class border"
    if not (idle := shared.idle(rows)):
        return "learns that what counts is a step across the border"
    heeded = [i for i in range(len(shares)) if i not in idle]
    matter = f"{listed(rows, heeded)} matter{'s' * (len(heeded) == 1)}"
    if shares[idle].sum() > shared.IDLE:
        return f"finds that {matter}, but is misled by {listed(rows, idle)}"
    return f"learns that {matter}, and {listed(rows, idle)} do{'es' * (len(idle) == 1)} not"


def grounds(*fields: Field) -> list[list[Layer]]:
    """For each field its shading, any rows, and its glyphs."""
    last, model = fields[-1], fields[0].views[0][0]
    if isinstance(model, LinearMetric):  # it gives no odds of its own, so show it the true ones
        fields = (replace(fields[0], shades=last.shades), *fields[1:])
    layers = [field.layers(scale) for field, scale in zip(fields, _scales(*fields), strict=False)]
    if last.cut.rows.index is not None:
        layers[0].insert(1, _dots(last))
    return layers


def picture(
    headline: Any,
    verdict: Verdict | None,
    fields: Mapping[str, Field],
    layers: list[list[Layer]],
    probes: list[Survey],
) -> Scene:
    model, cut = fields["learned"].views[0]
    rows, linear, probed = cut.rows, isinstance(model, LinearMetric), bool(probes[0].summary)
    if hasattr(model, "centers_"):
        xy = rows.pinned(model.centers_, cut.plane)
        centres = replace(shared.centre_marks(xy), when={"details": 1})
        layers = [[*layers[0], centres], *layers[1:]]
    if probes[0].headline and (not verdict or verdict.real) and not shared.no_pattern(rows):
        headline = probes[0].headline
    captions = [
        f"Slice at {rows.names[i]} = {plot.reading(on.point[i], rows.unit[i])}"
        for i in ([] if cut.depth is None else [cut.depth])
        for _, on in fields["learned"].views
    ]
    columns, zoom = [], _scales(*fields.values())
    for name, ground, probe in zip(fields, layers, probes, strict=True):
        title = name.capitalize() if rows.truth else ""
        if title == "Learned" and linear:
            title = "One shape everywhere"
        elif title == "Learned" and zoom[1] > zoom[0]:
            title += f", magnified {plot.number(zoom[1] / zoom[0], 2)} times"
        panel = cut.panel(name, probe.over(ground), title=title, action="click", least=15)
        summary = Label(probe.summary, plot.ACCENT, align="center") if probed else None
        columns.append(Column([panel, summary], weight=2.6))
    what = "class" if rows.classes else "prediction"
    score = _score(rows, verdict)
    told = Label(f"Each variable’s share of the change in {what}.{score}", "muted", least=9)
    key = plot.Legend(plot.class_keys(rows.classes) or [_ramp(rows)], least=9)
    bars = _bars(rows, model.feature_importances_)
    side = Column([bars, told, key], weight=1.2 if rows.truth else 2)
    figures = Row([Label(probe.figures) for probe in probes]) if probed else None
    notes = [
        f"Segments point where the {what} changes. The longer, the more distance a step adds.",
        "An ellipse joins points equally far from its middle. It is narrow where steps count.",
    ]
    return Scene(
        headline,
        Row([*columns, side]),
        note=RINGS if probed else plot.by(notes, "glyph"),
        details=Column([figures, Label(shared.facts(model, rows), "muted")]),
        captions=captions or [""],
        opening=len(captions) // 2,
        view={"glyph": "ellipses"} if linear else {},
        choices=[shared.GLYPHS],
        hint="Play moves the slice. " * bool(captions)
        + ("Drag the probe." if probed else "Click to probe it."),
        description=f"A slice along {listed(rows, cut.plane)} is shaded by {what}, "
        "with segments in the direction in which that changes fastest.",
    )


def _scales(*fields: Field) -> tuple[float, float]:
    """One scale for both, unless a model as smooth as a forest would leave only dots."""
    own, true = fields[0].scale(), fields[-1].scale()
    return own if isinstance(fields[0].views[0][0], FisherMetric) and own < true / 2 else true, true


def _dots(field: Field) -> Layer:
    """The rows, which pale as the slice moves away from them."""
    rows = field.cut.rows
    dots, X = rows.dots(field.cut.plane), rows.X[rows.some()]
    colors = np.tile(plot.rgba(dots.color), (len(field.views), 1, 1))
    colors[..., 3] = [0.2 + 0.8 * cut.nearness(X) for _, cut in field.views]
    return replace(dots, color=shared.framed(colors, 2), alpha=1)


def _ramp(rows: Rows) -> plot.Key:
    """The key to a quantity's colours."""
    low, high = (plot.reading(end, np.ptp(rows.ends) or 1) for end in rows.ends)
    ramp = plot.Image([[0]], (0, 1, 0, 1), (plot.BLUE, plot.WHITE, plot.ORANGE))
    return plot.Key(high, ramp, before=low)


def _score(rows: Rows, verdict: Verdict | None) -> str:
    if not verdict or rows.world:
        return ""
    if not rows.classes:
        return f"\nR² = {plot.number(verdict.score, 2)} on held-out rows."
    return f"\nThe model is right on {percent(verdict.score)} of held-out rows."


def _bars(rows: Rows, shares: Array) -> Panel:
    shown = shared.most_relevant(shares, MOST_BARS)
    ends = np.column_stack([shares[shown], range(len(shown))])
    layers: list[Layer] = [plot.bars(shares[shown], "muted", flat=True, name="shares")]
    layers += [Text(end, percent(end[0]), offset=(0.3, 0)) for end in ends]
    across = plot.bare((0, (1.9 if rows.truth else 1.35) * shares.max() or 1))
    up = plot.named_axis([rows.names[i] for i in shown])
    aspect = (4.2 if rows.truth else 7.5) / len(shown)
    return Panel("relevance", across, up, layers, "Relevance", aspect=aspect, frame=None)
