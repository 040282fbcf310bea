"""The picture of a training: the centres among the rows, slices of the metric, and I(C;V)."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from relviz import plot
from relviz.explore import _relevance as shared
from relviz.explore._relevance import ProbeResult
from relviz.explore._training._replay import Replay
from relviz.explore._training._words import equation, headline, note, outcome
from relviz.plot import ACCENT, Column, Label, Layer, Lines, Panel, Points, Row, Scene, Text, by
from relviz.slices import GLYPHS, Field, framed

SLICES = ("above", "side")


class Stage:
    """What stays as it is during a drag. Of the runs, a second is the right rule's."""

    def __init__(self, runs: list[Replay], variables: list[int], fields: list[Field]) -> None:
        model, rows = runs[0].model, runs[0].rows
        self.right = runs[1] if runs[1:] else None
        self.variables = variables
        self.ground = [rows.dots(variables, 500), *shared.border(rows, variables)]
        if len(fields) > 1 and not rows.fades:  # a ball of rows: mark the slice from above
            cut, turn = fields[0].cut, np.linspace(0, 2 * np.pi, 48)
            rim = cut.lift(cut.span / 2 * np.c_[np.cos(turn), np.sin(turn)])
            self.ground.insert(0, plot.Shapes(rim[:, variables], "faint", 0.2, name="sheet"))
        self.scale = max(field.scale(-1) for field in fields)
        self.warning = shared.doubt(runs[-1].model, rows, "This run")
        self.outcome = outcome(model, rows)

    def picture(self, ours: Replay, fields: Sequence[Field], probe: ProbeResult) -> Scene:
        right, rows, flat = self.right, ours.rows, len(fields) == 1
        slices = []
        titles = ["What they have learned"] if flat else ["From above", "From the side"]
        for k, field in enumerate(fields):
            layers = field.layers(self.scale, 0.6 if rows.fades else 0.9)
            layers = probe.over([*layers, *_centres(ours, field.cut.plane)], k)
            slices.append(field.cut.panel(SLICES[k], layers, title=titles[k], action="click"))

        title = "Your rule" if right else "Centres among the rows" if flat else ""
        main = Column(
            [self._cloud("cloud", title, ours), plot.Legend(plot.class_keys(rows.classes))]
        )
        if right:
            body = Row([main, self._cloud("right", "The right rule", right), _curve(ours, right)])
        elif flat:
            body = Row([main, *slices, _curve(ours)])
        else:
            body = Row([main, Column([Row(slices), _curve(ours)], weight=1.3)])

        frames = range(len(ours.metrics))
        words = [
            Label(by([equation(ours, k) for k in frames], "frame")),
            Label(probe.details) if probe.details else None,
            Label(shared.facts(ours.model, rows), "muted"),
        ]
        notes = by([note(ours, k, right) for k in frames], "frame"), self.outcome
        return Scene(
            self.warning or by([headline(ours, k, right) for k in frames], "frame"),
            body,
            note=probe.summary
            or ("Big dots: neurons’ centres. Any segment may be noise." if self.warning else notes),
            details=Row([Column(words, weight=2), *(slices if right else [])]),
            captions=[f"Step {metric.n_iter_:,}" for metric in (right or ours).metrics],
            opening=frames[-1] if ours.model.init is None else 0,
            view={"details": True} if right and probe.summary else {},
            choices=[GLYPHS],
            hint="Drag a centre, then Play to train on.",
            description="Neurons' centres move among the rows, and a curve shows what they know "
            "of the class.",
            speed=7,
        )

    def _cloud(self, name: str, title: str, replay: Replay) -> Panel:
        """The centres among the rows, each with a line from where it began."""
        xy = replay.rows.pinned(replay.centres, self.variables)
        trails = np.stack(np.broadcast_arrays(xy[0], xy), axis=2)
        dots, handle = _centres(replay, self.variables)
        layers = [
            *self.ground,
            Lines(framed(trails, 3), "ink", 0.1, alpha=0.7, name="trails"),
            Points(xy[0], "paper", 0.45, "ink", name="starts"),
            Text(xy[0, xy[0, :, -1].argmin()], "start", "ink", "center", (0, 0.9), halo=True),
            dots,
        ]
        if replay is not self.right:
            layers.append(handle)
        return shared.cloud(name, replay.rows, self.variables, layers, title=title, least=14)


def _centres(replay: Replay, variables: Sequence[int]) -> tuple[Layer, Layer]:
    """The centres, and a handle by which to drag them."""
    rows, shares = replay.rows, np.array([metric.neuron_classes_ for metric in replay.metrics])
    xy = rows.pinned(replay.centres, variables)
    dots = shared.centre_marks(xy, rows.by_label(replay.model, shares))
    return dots, plot.Handle("centre", dots.xy)


def _curve(*replays: Replay) -> Panel:
    across, places = plot.step_axis(np.array([metric.n_iter_ for metric in replays[-1].metrics]))
    layers = [plot.level(1, across), Text((0, 1), "all there is", "muted", offset=(0.3, -0.7))]
    styles = [("yours", ACCENT), ("right", "ink")] if replays[1:] else [("", "ink")]
    for replay, (name, color) in zip(replays, styles, strict=True):
        labels = by(
            [f"{name} {plot.percent(share)}".strip() for share in replay.information], "frame"
        )
        layers += plot.growing(places, replay.information, color, labels, name=name or "kept")
    title, up = "Information I(C;V)", plot.bare((-0.04, 1.2))
    across = replace(across, ticks={**(across.ticks or {}), 0.0: "step 0"})
    return Panel(
        "information", across, up, layers, title, height=8.5, weight=0.8, least=13, frame="axes"
    )
