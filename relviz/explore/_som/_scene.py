"""The picture of the maps: the paper's Fig. 2, as it forms."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from relviz import plot
from relviz.explore._relevance import Rows, Slice, cloud
from relviz.explore._som._findings import headline, step_story
from relviz.explore._som._panels import (
    NEIGHBOURS,
    cells,
    flat_map,
    net,
    plane_view,
    pointed,
    step_marks,
)
from relviz.explore._som._readings import Reading
from relviz.explore._som._replay import Replay
from relviz.explore._som._things import Things
from relviz.plot import Axis, Column, Key, Label, Layer, Legend, Node, Panel, Row, Scene, Stack, by

NET = "Each mesh is laid flat on the right. "
THINGS = "Each square shows what typically lands there. "
SCORE = "Score: how much a place on the map tells of the class."
STEP = "At each step, the unit nearest to a sample wins, and moves toward it with its neighbours."


class Comparison:
    """Named replays of the same rows, the last of which is the one in question."""

    def __init__(self, replays: dict[str, Replay], things: Things | None) -> None:
        *_, self.last = replays.values()
        self.replays, self.rows, self.things = replays, self.last.rows, things
        metric, width = self.last.model.metric_, len(self.rows.names)
        importances = metric.feature_importances_ if metric else np.zeros(width)
        # In a world, variables that matter about equally keep their order.
        importances = np.round(4 * importances) if self.rows.world else importances
        self.ranked = np.argsort(-importances, kind="stable").tolist()
        self.variables = sorted(self.ranked[:2]) + self.ranked[2:][-1:]

    def scene(self, readings: Sequence[Reading]) -> Scene:
        steps, replays = self.last.steps, list(self.replays.values())
        side, note = None, NET + SCORE
        if readings:
            body, note = self._readings(readings), SCORE
        elif self.things or replays[0].rows is not self.rows:
            body, note = self._maps(), THINGS * bool(self.things) + SCORE
        elif len(self.variables) == 2:
            plain = any(self.last.updates) and not self.last.model.metric_
            body, note = self._planes(), STEP if plain else SCORE
        else:
            body, side = self._views(), self.variables[2]
        word = "epoch" if self.last.model.rule == "batch" else "step"
        return Scene(
            by([headline(replays, frame, side) for frame in range(len(steps))], "frame"),
            body,
            note="The labels are shuffled. " * self.rows.shuffled + note,
            details=self._details(word),
            captions=[f"{word} {step:,} of {steps[-1]:,}" for step in steps],
            opening=len(steps) - 1,
            description="Self-organizing maps that learn from one start, coloured by class.",
            speed=len(steps) / 7,
        )

    def _views(self) -> Node:
        """A line for each map: from above, from the side, and flat."""
        (x, y, z), rows = self.variables, self._zoomed()
        lines: dict[str, list[Panel]] = {name: [] for name in self.replays}
        for view, plane in (("above", [x, y]), ("the side", [x, z])):
            ground, title = _ground(rows, plane), f"From {view}"
            for name, replay in self.replays.items():
                layers, own = [*ground, *net(replay, rows, plane)], f"{name} {view.split()[-1]}"
                lines[name].append(plane_view(own.lower(), rows, plane, layers, title))
        for name in lines:
            lines[name].append(self._map(name, title="The map", least=6))
        return self._lines(lines, plot.class_keys(rows.classes))

    def _planes(self) -> Node:
        """Two variables: each net is large, with the sample, the winner and its neighbourhood."""
        rows, panels = self.rows, []
        for name, replay in self.replays.items():
            marks, title = step_marks(replay, rows, [0, 1]), self._title(name, ": ")
            layers = [rows.dots([0, 1]), *marks[:1], *net(replay, rows, [0, 1]), *marks[1:]]
            panels.append(plane_view(f"{name.lower()} above", rows, [0, 1], layers, title))
        if len(panels) == 1:
            panels.append(self._map(name, title="The map"))
        keys = [Key("sample", marks[-2]), Key("neighbourhood", NEIGHBOURS)] if marks else []
        legend = Legend([*keys, *plot.class_keys(rows.classes)], when={"unit": plot.NONE})
        readouts = Row([pointed(replay) for replay in self.replays.values()])
        return Column([Row(panels), Stack([legend, readouts])])

    def _maps(self) -> Node:
        """The flat maps alone, with any things on them."""
        columns = []
        for name, replay in self.replays.items():
            things = self.things.layers(replay) if self.things else []
            panel = self._map(name, things, title=self._title(name, ": "), least=16)
            legend = Legend(plot.class_keys(replay.rows.classes), when={"unit": plot.NONE})
            columns.append(Column([panel, Stack([legend, pointed(replay)])]))
        return Row(columns)

    def _readings(self, readings: Sequence[Reading]) -> Node:
        lines: dict[str, list[Panel]] = {name: [] for name in self.replays}
        keys = []
        for reading in readings:
            for name, replay in self.replays.items():
                image = cells(reading.values(replay), replay.shape, name="values", **reading.look)
                own, title = f"{name} {reading.title}".lower(), reading.title
                lines[name].append(flat_map(own, replay.shape, [image], title=title, least=6))
            low, high = reading.ends
            keys += [Key(high, image, before=f"{reading.title}: {low}")] * bool(reading.look)
        return self._lines(
            lines, keys + plot.class_keys(self.rows.classes) * (len(keys) < len(readings))
        )

    def _lines(self, lines: dict[str, list[Panel]], keys: list[Key]) -> Node:
        """Each map's panels, after its name and its score. Only the first line has titles."""
        rows: list[Node] = []
        for name, panels in lines.items():
            tag = Label(self._title(name, ":\n"), bold=True, size=1.15, middle=True, least=8)
            panels = [replace(panel, title="") for panel in panels] if rows else panels
            rows.append(
                Row(
                    [
                        Column([tag, pointed(self.replays[name])]),
                        Row(panels, weight=len(panels) ** 2 / 2),
                    ]
                )
            )
        return Column([*rows, Legend(keys)])

    def _map(self, name: str, things: Sequence[Layer] = (), **options: Any) -> Panel:
        replay, alpha = self.replays[name], 0.36 if things else 1
        image = cells(replay.colors * [1, 1, 1, alpha], replay.shape, name="shares")
        return flat_map(f"{name.lower()} map", replay.shape, [image, *things], **options)

    def _zoomed(self) -> Rows:
        """The rows, with limits drawn in toward where the units end."""
        rows, middle = self.rows, self.rows.middle[:, None]
        ends = np.vstack([replay.units[-1] for replay in self.replays.values()])
        needed = ((ends[..., None] - middle) / (rows.limits - middle))[:, self.variables].max()
        return replace(
            rows, limits=middle + np.clip(1.12 * needed, 0.5, 1) * (rows.limits - middle)
        )

    def _title(self, name: str, gap: str) -> Any:
        scores = [f"score {plot.percent(round(score, 2))}" for score in self.replays[name].scores]
        return name + gap, by(scores, "frame")

    def _details(self, word: str) -> Node:
        rows, axes = self._zoomed(), self.variables
        across, places = plot.step_axis(self.last.steps, word)
        curves, cubes, stories = list[Layer](), list[Node](), list[Node]()
        for name, replay in self.replays.items():
            color = plot.ACCENT if replay is self.last else "muted"
            scores = np.interp(places, places[:: replay.every], replay.scores[:: replay.every])
            curves += plot.growing(places, scores, color, name, name=name.lower())
            story = [step_story(name, replay, frame) for frame in range(len(places))]
            stories.append(Label(by(story, "frame")))
            if len(axes) == 3:
                layers = [*net(replay, rows, axes), *step_marks(replay, rows, axes)[1:]]
                cubes.append(cloud(f"{name.lower()} cube", rows, axes, layers, title=name))
        up = Axis((0, 1), "", {0: "0", 1: "100 %"})
        curves.append(plot.level(self.last.chance, across, name="chance"))
        score = Panel("score", across, up, curves, "Score, and chance", least=14, frame="axes")
        return Column([Row([*cubes, score]), *stories, Label(self.rows.origin, "muted")])


def _ground(rows: Rows, plane: list[int]) -> list[Layer]:
    """What lies behind a net: the true classes through the middle, or else some rows."""
    if not rows.truth:
        return [replace(rows.dots(plane, 300), size=0.25, alpha=0.4)]
    cut = Slice(rows, (plane[0], plane[1]))
    shades = plot.class_shades(rows.truth.predict_proba(cut.lift(cut.grid(40))), 0.22)
    extent: Any = tuple(cut.limits.ravel())
    return [plot.Image(shades.reshape(40, 40, 3), extent, smooth=True), cut.border()]
