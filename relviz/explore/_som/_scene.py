"""The picture of the maps: the paper's Fig. 2, as it forms."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from relviz import plot
from relviz.explore._relevance import Slice, border, cloud, measure
from relviz.explore._som._findings import headline, step_story
from relviz.explore._som._panels import NEIGHBOURS, cells, flat_map, net, pointed, step_marks
from relviz.explore._som._readings import Reading
from relviz.explore._som._replay import Replay
from relviz.explore._som._things import Things
from relviz.plot import Axis, Column, Key, Label, Layer, Legend, Node, Panel, Row, Scene, by

NOTE = "Colour: the classes of the fresh rows that a unit wins. Score: how well regions sort them."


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
        side, steps, replays = None, self.last.steps, list(self.replays.values())
        if readings:
            body = self._readings(readings)
        elif self.things or replays[0].rows is not self.rows:
            body = self._maps()
        elif len(self.variables) == 2:
            body = self._planes()
        else:
            body, side = self._views(), self.variables[2]
        word = "epoch" if self.last.model.rule == "batch" else "step"
        return Scene(
            by([headline(replays, frame, side) for frame in range(len(steps))], "frame"),
            body,
            note="The labels are shuffled. " * self.rows.shuffled + NOTE,
            details=self._details(word),
            captions=[f"{word} {step:,} of {steps[-1]:,}" for step in steps],
            opening=len(steps) - 1,
            description="Self-organizing maps that learn from one start, coloured by class.",
            speed=len(steps) / 7,
        )

    def _views(self) -> Node:
        """A line for each map: from above, from the side, and flat."""
        x, y, z = self.variables
        lines: dict[str, list[Panel]] = {name: [] for name in self.replays}
        for view, title, plane in (
            ("above", "From above", [x, y]),
            ("side", "From the side", [x, z]),
        ):
            ground = self._ground(plane)
            for k, (name, replay) in enumerate(self.replays.items()):
                layers, own = [*ground, *net(replay, plane, 0.5)], f"{name.lower()} {view}"
                lines[name].append(
                    cloud(own, self.rows, plane, layers, title=title * (not k), least=6)
                )
        for k, name in enumerate(lines):
            lines[name].append(self._map(name, title="The map" * (not k), least=6))
        return self._lines(lines, Legend(plot.class_keys(self.rows.classes)))

    def _planes(self) -> Node:
        """Two variables: each net is large, with the sample, the winner and its neighbourhood."""
        ground, panels = [self.rows.dots([0, 1])], list[Node]()
        for name, replay in self.replays.items():
            marks, title = step_marks(replay, [0, 1]), self._title(name, ": ")
            layers = [*ground, *marks[:1], *net(replay, [0, 1], 0.6), *marks[1:]]
            panel = cloud(f"{name.lower()} above", self.rows, [0, 1], layers, title=title)
            panels.append(Column([panel, pointed(replay)]))
        if len(panels) == 1:
            panels.append(self._map(name, title="The map"))
        keys = [Key("sample", marks[-1]), Key("neighbourhood", NEIGHBOURS)] if marks else []
        return Column([Row(panels), Legend([*keys, *plot.class_keys(self.rows.classes)])])

    def _maps(self) -> Node:
        """The flat maps alone, with any things on them."""
        columns = []
        for name, replay in self.replays.items():
            things = self.things.layers(replay) if self.things else []
            panel = self._map(name, things, title=self._title(name, ": "), least=16)
            columns.append(
                Column([panel, Legend(plot.class_keys(replay.rows.classes)), pointed(replay)])
            )
        return Row(columns)

    def _readings(self, readings: Sequence[Reading]) -> Node:
        lines: dict[str, list[Panel]] = {name: [] for name in self.replays}
        keys = []
        for reading in readings:
            for k, (name, replay) in enumerate(self.replays.items()):
                image = cells(reading.values(replay), replay.shape, name="values", **reading.look)
                own, title = f"{name} {reading.title}".lower(), reading.title * (not k)
                lines[name].append(flat_map(own, replay.shape, [image], title=title, least=6))
            low, high = reading.ends
            keys += [Key(high, image, before=f"{reading.title}: {low}")] * bool(reading.look)
        return self._lines(lines, Legend(keys or plot.class_keys(self.rows.classes)))

    def _lines(self, lines: dict[str, list[Panel]], legend: Legend) -> Node:
        """Each map's panels, after its name and its score."""
        rows = []
        for name, panels in lines.items():
            tag = Label(self._title(name, "\n"), bold=True, size=1.15, middle=True, least=8)
            rows.append(Row([Column([tag, pointed(self.replays[name])]), Row(panels, weight=4)]))
        return Column([*rows, legend])

    def _map(self, name: str, things: Sequence[Layer] = (), **options: Any) -> Panel:
        replay, alpha = self.replays[name], 0.36 if things else 1
        image = cells(replay.colors * [1, 1, 1, alpha], replay.shape, name="shares")
        return flat_map(f"{name.lower()} map", replay.shape, [image, *things], **options)

    def _ground(self, plane: list[int]) -> list[Layer]:
        """What lies behind a net: the true classes through the middle, or else some rows."""
        if not (truth := self.rows.truth):
            return [self.rows.dots(plane, 300)]
        field = measure([truth], [Slice(self.rows, (plane[0], plane[1]))], 2)
        return [field.shading(0.3), *border(self.rows, plane)]

    def _title(self, name: str, gap: str) -> Any:
        scores = [f"score {plot.percent(round(score, 2))}" for score in self.replays[name].scores]
        return name + gap, by(scores, "frame")

    def _details(self, word: str) -> Node:
        across, places = plot.step_axis(self.last.steps, word)
        curves, cubes, stories = list[Layer](), list[Node](), list[Node]()
        for name, replay in self.replays.items():
            color = plot.ACCENT if replay is self.last else "muted"
            curves += plot.growing(places, replay.scores, color, name, name=name.lower())
            story = [step_story(name, replay, frame) for frame in range(len(places))]
            stories.append(Label(by(story, "frame")))
            if len(self.variables) == 3:
                layers = [
                    *net(replay, self.variables, 0.4),
                    *step_marks(replay, self.variables)[1:],
                ]
                cubes.append(
                    cloud(f"{name.lower()} cube", self.rows, self.variables, layers, title=name)
                )
        up = Axis((0, 1), "", {0: "0", 1: "100 %"})
        score = Panel("score", across, up, curves, "Score", least=14, frame="axes", weight=1.4)
        return Column([Row([*cubes, score]), *stories, Label(self.rows.origin, "muted")])
