"""The picture of a training: the centres among the rows, slices of the metric, and I(C;V)."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.special import comb

from relviz import plot
from relviz.explore import _relevance as shared
from relviz.explore._relevance import Field, Survey, framed
from relviz.explore._training._replay import Replay
from relviz.plot import ACCENT, Column, Label, Layer, Lines, Panel, Points, Row, Scene, Text, by

SLICES = ("above", "side")
BENDS = 16  # of a trail


def picture(
    replays: Sequence[Replay],
    variables: Sequence[int],
    ground: Sequence[Layer],
    fields: Sequence[Field],
    scale: float,
    probe: Survey,
) -> Scene:
    """The first replay is the subject. A second is the right rule, beside the student's own."""
    ours, *rival = replays
    rows, frames, flat = ours.rows, range(len(ours.states)), len(variables) == 2

    def cloud(name: str, title: str, replay: Replay, *more: Layer) -> Panel:
        layers = [*ground, *_trails(replay, variables), *_centres(replay, variables), *more]
        look = {"aspect": 1 if flat or rival else 0.88, "weight": 1.15, "least": 14}
        return shared.cloud(name, rows, variables, layers, title=title, **look)

    titles = ["What they have learned"] if flat else ["From above", "From the side"]
    slices = []
    for k, (name, title, field) in enumerate(zip(SLICES, titles, fields, strict=False)):
        layers = field.layers(scale, 0.6 if rows.fades else 0.9)
        layers = probe.over([*layers, *_centres(ours, field.cut.plane, True)], k)
        slices.append(field.cut.panel(name, layers, title=title, action="click", weight=1.15))
    title = "Your rule" if rival else "Centres among the rows" * flat
    subject = cloud("cloud", title, ours, _handle(ours, variables), *_update(ours, variables))
    main = Column([subject, plot.Legend(plot.class_keys(rows.classes))], weight=subject.weight)
    if rival:
        body = Row([main, cloud("right", "The right rule", rival[0]), _curve(replays, True)])
    elif flat:
        body = Row([main, *slices, _curve(replays, True)])
    else:
        body = Row([main, Column([Row(slices), _curve(replays, False)], weight=1.5)])

    words = [
        Label(by([ours.story(k) for k in frames], "frame")),
        Label(probe.figures) if probe.figures else None,
        Label(shared.facts(ours.model, rows), "muted"),
    ]
    who = "With your rule, the centres" if rival else "The centres"
    headlines = [f"{who} {ours.finding(k)}" for k in frames]
    if why := shared.no_pattern(rows):
        headlines = [f"{why}, so the centres have nothing to find" for _ in frames]
    notes = [f"Big dots: neurons’ centres. {'' if rival else _note(ours, k)}" for k in frames]
    return Scene(
        by(headlines, "frame"),
        body,
        note=probe.summary or by(notes, "frame"),
        details=Row([Column(words, weight=2), *slices * len(rival)]),
        captions=_captions(replays[-1]),
        opening=frames[-1] if ours.model.init is None else 0,
        view={"details": True} if rival and probe.summary else {},
        choices=[shared.GLYPHS],
        hint="Drag a centre, then Play to train on.",
        description=f"{headlines[-1]}. Neurons' centres move among the rows in "
        f"{shared.listed(rows, variables)}, and a curve shows what they know of the class.",
        speed=9,
    )


def _note(replay: Replay, k: int) -> str:
    rows, shares = replay.rows, replay.states[k].feature_importances_
    if shared.no_pattern(rows):
        return "Any segment in the slices is noise."
    if replay.model.rule == "likelihood":
        return "This rule fits p(c|x) directly, and does not aim at I(C;V)."
    note, idle = "Segments: the way the class changes", shared.idle(rows)
    if idle:
        note += f", {plot.percent(shares[idle].sum())} of it along {shared.listed(rows, idle)}"
    return f"{note}."


def _captions(replay: Replay) -> list[str]:
    steps = [state.n_iter_ for state in replay.states]
    word = "Step" if replay.update(1) else "Iteration"
    passed = np.diff(steps, prepend=-1) - 1
    return [
        f"{word} {k:,}" + f" (past {n:,} smaller move{'s' * int(n > 1)})" * bool(n)
        for k, n in zip(steps, passed, strict=True)
    ]


def _handle(replay: Replay, variables: Sequence[int]) -> Layer:
    return plot.Handle("centre", framed(replay.rows.pinned(replay.centres, variables), 2))


def _centres(replay: Replay, variables: Sequence[int], held: bool = False) -> list[Layer]:
    shares = np.array([state.neuron_classes_ for state in replay.states])
    shares = replay.rows.by_label(replay.model, shares)
    marks = shared.centre_marks(replay.rows.pinned(replay.centres, variables), shares)
    return [marks, _handle(replay, variables)] if held else [marks]


def _trails(replay: Replay, variables: Sequence[int]) -> list[Layer]:
    """A Bézier curve through each centre's past, which smooths away the jitter of its updates."""
    xy = replay.rows.pinned(replay.centres, variables)
    t, powers = np.linspace(0, 1, BENDS)[:, None], np.arange(BENDS)
    weights = comb(BENDS - 1, powers) * t**powers * (1 - t) ** powers[::-1]
    stops = np.linspace(0, np.arange(len(xy)), BENDS).T.round().astype(int)
    ways = framed(weights @ xy[stops].swapaxes(1, 2), 3)
    lowest = xy[0, xy[0, :, -1].argmin()]
    return [
        Lines(ways, "ink", 0.1, alpha=0.7, name="trails"),
        Points(xy[0], "paper", 0.45, "ink", name="starts"),
        Text(lowest, "start", "ink", "center", (0, 0.9), halo=True),
    ]


def _update(replay: Replay, variables: Sequence[int]) -> list[Layer]:
    """The row of each frame's update, joined to the two neurons that it drew. For Details."""
    points = np.full((len(replay.states), 3, len(variables)), np.nan)
    for k in range(len(points)):
        if update := replay.update(k):
            trio = np.array([update.after[0], replay.rows.X[update.row], update.after[1]])
            points[k] = replay.rows.pinned(trio, variables)
    when = {"details": 1}
    return [
        Lines(framed(points, 2), ACCENT, 0.12, dashed=True, name="drawn", when=when),
        Points(framed(points[:, 1:2], 2), ACCENT, 1, plot.WHITE, "star", name="row", when=when),
    ]


def _curve(replays: Sequence[Replay], tall: bool) -> Panel:
    across, places = plot.step_axis(np.array([state.n_iter_ for state in replays[-1].states]))
    layers = [plot.level(1, across), Text((0, 1), "all there is", "muted", offset=(0.3, -0.7))]
    looks = [("yours ", ACCENT), ("right ", "ink")] if replays[1:] else [("", "ink")]
    for replay, (name, color) in zip(replays, looks, strict=True):
        label = by([f"{name}{plot.percent(share)}" for share in replay.kept], "frame")
        layers += plot.growing(places, replay.kept, color, label, name=name.strip() or "kept")
    look: Any = {"height": 8.5, "weight": 0.9, "least": 13, "frame": "axes"}
    first = plot.percent(replays[0].kept[0])
    told = [f"Class information I(C;V): from {first} to {plot.percent(k)}" for k in replays[0].kept]
    title: Any = "Information I(C;V)" if tall else by(told, "frame")
    across = replace(across, ticks={**(across.ticks or {}), 0.0: "step 0"})
    up = plot.bare((-0.04, 1.14 if tall else 1.22))
    return Panel("information", across, up, layers, title, **look)
