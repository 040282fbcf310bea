"""The picture of the maps: the paper's Fig. 2, as it forms."""

from dataclasses import replace

import numpy as np

from relviz import plot
from relviz.explore._relevance import cloud, ranked
from relviz.explore._som._headlines import caption, headline, step_equation, unit_readouts
from relviz.explore._som._map_views import MapView
from relviz.explore._som._panels import backdrop, cells, flat_map, net, step_marks
from relviz.explore._som._replay import MapReplay
from relviz.explore._som._thumbnails import Thumbnails
from relviz.plot import (
    ACCENT,
    Column,
    Key,
    Label,
    Layer,
    Legend,
    Node,
    Panel,
    Row,
    Scene,
    Stack,
    Words,
    by,
)

SCORE = "Score: how much a place on the map tells of the class."
STEP = "At each step, the unit nearest to a sample wins, and moves toward it with its neighbours."
NOT_HELD_OUT = "The model came fitted, and may have seen the rows that score the maps."


class MapComparison:
    """Named replays on the same rows, the last of which is the one in question."""

    def __init__(self, replays: dict[str, MapReplay], held_out: bool) -> None:
        *_, self.last = replays.values()
        self.replays, self.rows, self.held_out = replays, self.last.rows, held_out
        self.scored_on = "fresh rows" if held_out else "other rows"
        metric = self.last.model.metric_
        importances = metric.feature_importances_ if metric else np.zeros(len(self.rows.names))
        if self.rows.world:  # variables that matter about equally keep their order
            importances = np.round(4 * importances)
        self.ranked = ranked(importances)
        self.variables = sorted(self.ranked[:2]) + self.ranked[2:][-1:]

        # The same rows, with limits drawn in toward where the units end.
        middle, arms = self.rows.middle[:, None], self.rows.limits - self.rows.middle[:, None]
        ends = np.vstack([replay.units[-1] for replay in replays.values()])
        needed = np.nanmax(((ends[..., None] - middle) / arms)[:, self.variables])
        self.zoomed = replace(self.rows, limits=middle + np.clip(1.12 * needed, 0.5, 1) * arms)

    def scene(self, views: list[MapView], thumbnails: Thumbnails | None) -> Scene:
        frames, batch, note = range(len(self.last.states)), self.last.model.rule == "batch", SCORE
        if views:
            body = self._map_views(views)
        elif thumbnails:
            body = self._flat_maps(thumbnails)
            note = f"Each square shows what typically lands there. {SCORE}"
        elif any(replay.rows is not self.rows for replay in self.replays.values()):
            body = self._flat_maps(None)
        elif len(self.variables) == 2:
            body, note = self._large_nets(), SCORE if batch or self.last.model.metric_ else STEP
        else:
            body, note = self._three_views(), f"A map is its mesh, laid flat. {SCORE}"
        if self.rows.shuffled:
            note = f"The labels are shuffled. {note}"
        return Scene(
            by([headline(self.replays, k, self.scored_on) for k in frames], "frame"),
            body,
            note if self.held_out else NOT_HELD_OUT,
            self._details(),
            captions=[caption(self.replays, k) for k in frames],
            opening=frames[-1],
            description="Self-organizing maps that learn from one start, coloured by class.",
            speed=len(frames) / 8,
        )

    def _three_views(self) -> Node:
        """A line for each map: from above, from the side, and flat."""
        (x, y, z), rows = self.variables, self.zoomed
        lines: dict[str, list[Panel]] = {name: [] for name in self.replays}
        for view, title, plane in (
            ("above", "From above", [x, y]),
            ("side", "From the side", [x, z]),
        ):
            behind = backdrop(rows, plane)
            for name, replay in self.replays.items():
                layers = [*behind, *net(replay, rows, plane)]
                lines[name].append(
                    cloud(f"{name.lower()} {view}", rows, plane, layers, title=title, least=7)
                )
        for name in lines:
            lines[name].append(self._flat_map(name, "The map"))
        return self._lines(lines, plot.class_keys(rows.classes))

    def _large_nets(self) -> Node:
        """With two variables, each net shows the sample, the winner and its neighbourhood."""
        rows, panels, keys = self.rows, [], plot.class_keys(self.rows.classes)
        for name, replay in self.replays.items():
            marks = step_marks(replay, rows, [0, 1])
            layers = [rows.dots([0, 1]), *marks[:1], *net(replay, rows, [0, 1]), *marks[1:]]
            panels.append(
                cloud(f"{name.lower()} above", rows, [0, 1], layers, title=self._title(name))
            )
        if len(panels) == 1:
            panels.append(self._flat_map(name, "The map"))
        if marks:
            glow = plot.Points([], ACCENT, 1.2, alpha=0.45)
            keys = [Key("sample", marks[-2]), Key("neighbourhood", glow), *keys]
        return Column([Row(panels), self._footer(keys)])

    def _flat_maps(self, thumbnails: Thumbnails | None) -> Node:
        columns = []
        for name, replay in self.replays.items():
            panel = self._flat_map(name, self._title(name), thumbnails, least=16)
            legend = Legend(plot.class_keys(replay.rows.classes), when={"unit": plot.NONE})
            columns.append(Column([panel, Stack([legend, _readout(name, replay)])]))
        return Row(columns)

    def _map_views(self, views: list[MapView]) -> Node:
        lines: dict[str, list[Panel]] = {name: [] for name in self.replays}
        keys = []
        for title, values, colors, limits, (low, high) in views:
            for name, replay in self.replays.items():
                shape = replay.shape
                image = cells(values(replay), shape, name="values", colors=colors, limits=limits)
                lines[name].append(flat_map(f"{name} {title}", shape, [image], title))
            if colors:
                keys.append(Key(high, image, before=f"{title}: {low}"))
        if len(keys) < len(views):
            keys += plot.class_keys(self.rows.classes)
        return self._lines(lines, keys)

    def _lines(self, lines: dict[str, list[Panel]], keys: list[Key]) -> Node:
        """Each map's panels, after its name and its score. Only the first line has titles."""
        rows: list[Node] = []
        for name, panels in lines.items():
            tag = Label(
                self._title(name, "\n"), bold=True, size=1.15, align="center", middle=True, least=8
            )
            panels = [replace(panel, title="") for panel in panels] if rows else panels
            rows.append(Row([replace(tag, weight=2 / len(panels)), *panels]))
        return Column([plot.Grid(rows), self._footer(keys)])

    def _footer(self, keys: list[Key]) -> Node:
        """The legend, or what the unit pointed at wins in each map."""
        readouts = Row([_readout(name, replay) for name, replay in self.replays.items()])
        return Stack([Legend(keys, when={"unit": plot.NONE}), readouts])

    def _flat_map(
        self, name: str, title: Words, thumbnails: Thumbnails | None = None, least: float = 7
    ) -> Panel:
        replay = self.replays[name]
        alpha, on_top = (0.36, thumbnails.layers(replay)) if thumbnails else (1, [])
        image = cells(replay.colors * [1, 1, 1, alpha], replay.shape, name="shares")
        return flat_map(f"{name} map", replay.shape, [image, *on_top], title, least)

    def _title(self, name: str, gap: str = " ") -> Words:
        return f"{name}:{gap}score ", by([*map(plot.percent, self.replays[name].scores)], "frame")

    def _details(self) -> Node:
        """The nets in three dimensions, the scores so far, and the equation of the step."""
        rows, axes, first = self.zoomed, self.variables, next(iter(self.replays.values()))
        across, places = plot.step_axis(first.history.steps[first.states], first.step_name)
        shuffled = np.random.default_rng(0).permutation(self.rows.targets)
        chance = [self.last.score(winners, shuffled) for winners in self.last.test_winners]
        curves: list[Layer] = [
            plot.Lines(np.c_[places, chance], "muted", dashed=True, name="chance")
        ]
        cubes, equations = list[Node](), list[Node]()
        for name, replay in self.replays.items():
            color = ACCENT if replay is self.last else "muted"
            curves += plot.growing(places, replay.scores, color, name, name=name.lower())
            lines = [step_equation(name, replay, frame) for frame in range(len(places))]
            equations.append(Label(by(lines, "frame")))
            if len(axes) > 2:
                layers = [*net(replay, rows, axes), *step_marks(replay, rows, axes)[1:]]
                cubes.append(cloud(f"{name.lower()} cube", rows, axes, layers, title=name))
        up = plot.Axis((0, 1), "", {0: "0", 1: "100 %"})
        score = Panel("score", across, up, curves, "Score, and chance", least=14, frame="axes")
        origin = Label(rows.origin, "muted") if self.held_out else None
        return Column([Row([*cubes, score]), *equations, origin])


def _readout(name: str, replay: MapReplay) -> Label:
    """What the unit pointed at wins."""
    wins = f"{name} unit: ", by(unit_readouts(replay), "frame", "unit")
    return Label(wins, ACCENT, align="center", least=8, when={"unit": plot.ANY})
