"""The picture of a training: the centres among the rows, slices of the metric, and I(C;V)."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.stats import binom

from relviz import plot
from relviz.explore import _relevance as shared
from relviz.explore._relevance import ProbeResult
from relviz.explore._training._replay import Replay
from relviz.explore._training._words import caption, equation, headline, note
from relviz.plot import ACCENT, Column, Label, Layer, Lines, Panel, Points, Row, Scene, Text, by
from relviz.slices import GLYPHS, Field, framed

SLICES = ("above", "side")
BENDS = 16  # of a trail


def picture(
    replays: Sequence[Replay],
    variables: Sequence[int],
    ground: Sequence[Layer],
    fields: Sequence[Field],
    scale: float,
    probe: ProbeResult,
) -> Scene:
    """The first replay is the subject. A second is the right rule, beside the student's own."""
    ours, right = replays[0], replays[1] if replays[1:] else None
    rows, frames, flat = ours.rows, range(len(ours.states)), len(variables) == 2

    def cloud(name: str, title: str, replay: Replay, *more: Layer) -> Panel:
        layers = [*ground, *_trails(replay, variables), _centres(replay, variables), *more]
        panel = shared.cloud(name, rows, variables, layers, title=title, weight=1.15, least=14)
        return panel if flat or right else replace(panel, aspect=0.88)

    titles = ["What they have learned"] if flat else ["From above", "From the side"]
    slices = []
    for k, field in enumerate(fields):
        cut, layers = field.cut, field.layers(scale, 0.6 if rows.fades else 0.9)
        layers = probe.over([*layers, _centres(ours, cut.plane), _handle(ours, cut.plane)], k)
        slices.append(cut.panel(SLICES[k], layers, title=titles[k], action="click", weight=1.15))
    title = "Your rule" if right else "Centres among the rows" if flat else ""
    subject = cloud("cloud", title, ours, _handle(ours, variables))
    main = Column([subject, plot.Legend(plot.class_keys(rows.classes))], weight=subject.weight)
    curve = _curve(replays)
    if right:
        body = Row([main, cloud("right", "The right rule", right), curve])
    elif flat:
        body = Row([main, *slices, curve])
    else:
        body = Row([main, Column([Row(slices), curve], weight=1.5)])

    words = [
        Label(by([equation(ours, k) for k in frames], "frame")),
        Label(probe.details) if probe.details else None,
        Label(shared.facts(ours.model, rows), "muted"),
    ]
    headlines = [headline(ours, k, right) for k in frames]
    notes = [note(ours, k, right) for k in frames]
    return Scene(
        by(headlines, "frame"),
        body,
        note=probe.summary or by(notes, "frame"),
        details=Row([Column(words, weight=2), *(slices if right else [])]),
        captions=[caption(replays[-1], k) for k in frames],
        opening=frames[-1] if ours.model.init is None else 0,
        view={"details": True} if right and probe.summary else {},
        choices=[GLYPHS],
        hint="Drag a centre, then Play to train on.",
        description=f"Neurons' centres move among the rows in {shared.listed(rows, variables)}, "
        "and a curve shows what they know of the class.",
        speed=9,
    )


def _handle(replay: Replay, variables: Sequence[int]) -> Layer:
    return plot.Handle("centre", framed(replay.rows.pinned(replay.centres, variables), 2))


def _centres(replay: Replay, variables: Sequence[int]) -> Layer:
    rows, shares = replay.rows, np.array([state.metric.neuron_classes_ for state in replay.states])
    xy = rows.pinned(replay.centres, variables)
    return shared.centre_marks(xy, rows.by_label(replay.model, shares))


def _trails(replay: Replay, variables: Sequence[int]) -> list[Layer]:
    """A Bézier curve through each centre's past, which smooths away the jitter of its updates."""
    xy = replay.rows.pinned(replay.centres, variables)
    weights = binom.pmf(range(BENDS), BENDS - 1, np.linspace(0, 1, BENDS)[:, None])
    stops = np.linspace(0, np.arange(len(xy)), BENDS).T.round().astype(int)
    lowest = xy[0, xy[0, :, -1].argmin()]
    return [
        Lines(framed(weights @ xy[stops].swapaxes(1, 2), 3), "ink", 0.1, alpha=0.7, name="trails"),
        Points(xy[0], "paper", 0.45, "ink", name="starts"),
        Text(lowest, "start", "ink", "center", (0, 0.9), halo=True),
    ]


def _curve(replays: Sequence[Replay]) -> Panel:
    across, places = plot.step_axis(np.array([s.metric.n_iter_ for s in replays[-1].states]))
    layers = [plot.level(1, across), Text((0, 1), "all there is", "muted", offset=(0.3, -0.7))]
    styles = [("yours", ACCENT), ("right", "ink")] if replays[1:] else [("", "ink")]
    for replay, (name, color) in zip(replays, styles, strict=True):
        shares = [state.information for state in replay.states]
        labels = [f"{name} {plot.percent(share)}".strip() for share in shares]
        layers += plot.growing(places, shares, color, by(labels, "frame"), name=name or "kept")
    title, up = "Information I(C;V)", plot.bare((-0.04, 1.2))
    across = replace(across, ticks={**(across.ticks or {}), 0.0: "step 0"})
    return Panel(
        "information", across, up, layers, title, height=8.5, weight=0.9, least=13, frame="axes"
    )
