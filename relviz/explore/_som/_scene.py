"""The picture of the maps: the paper's Fig. 2, as it forms."""

from dataclasses import replace

import numpy as np

from relviz import plot
from relviz.explore._relevance import cloud
from relviz.explore._som._headlines import (
    caption,
    headline,
    step_equation,
    step_name,
    unit_readouts,
)
from relviz.explore._som._map_views import MapView
from relviz.explore._som._panels import backdrop, cells, flat_map, net, net_at_work
from relviz.explore._som._replay import FRAMES, MapReplay
from relviz.explore._som._thumbnails import Thumbnails
from relviz.plot import ACCENT, Column, Label, Layer, Legend, Node, Panel, Row, Scene, by
from relviz.slices import Rows

FRESH = "fresh rows"
SCORE = "Score: how much a place on the map tells of the class."
STEP = "The unit nearest to a sample (★) wins, and moves toward it with its neighbours (pink)."
NOT_HELD_OUT = "The model came fitted, and may have seen the rows that score the maps."

Replays = dict[str, MapReplay]  # by title, of which the last is the one in question


def maps_scene(
    replays: Replays,
    ranked: list[int],
    views: list[MapView],
    thumbnails: Thumbnails | None,
    scored_on: str,
) -> Scene:
    """`ranked` has the variables, from the most relevant on."""
    *_, last = replays.values()
    held_out = scored_on == FRESH
    questions = dict.fromkeys(replay.rows for replay in replays.values())
    others = [i for i in ranked[2:] if len(np.unique(last.rows.X[:, i])) > 1]
    x, y, *z = variables = sorted(ranked[:2]) + others[-1:]
    rows, zoomed = last.rows, _zoomed(last.rows, replays, variables)

    def panels(name: str, replay: MapReplay) -> list[Panel]:
        shape = replay.shape
        if views:
            return [view.panel(name, replay) for view in views]
        layers: list[Layer] = (
            thumbnails.layers(replay) if thumbnails else [cells(replay.colors, shape)]
        )
        flat = flat_map(f"{name} map", shape, layers, "The map")
        if thumbnails or len(questions) > 1:
            return [replace(flat, title="")]
        if z:
            above = _seen(f"{name} above", "From above", replay, zoomed, [x, y])
            return [above, _seen(f"{name} side", "From the side", replay, zoomed, [x, *z]), flat]
        layers = [rows.dots([x, y]), *net_at_work(replay, rows, [x, y])]
        above = cloud(f"{name.lower()} above", rows, [x, y], layers)
        return [above, flat] if len(replays) == 1 else [above]

    maps, readouts = list[Node](), list[Node]()
    for name, replay in replays.items():
        own = panels(name, replay)
        maps.append(_with_score(name, replay, own, titled=not maps))
        wins = f"{name} unit: ", by(unit_readouts(replay), "frame", "unit")
        readouts.append(Label(wins, ACCENT, align="center", least=8))
    scales = [
        plot.Key(view.ends[1], panel.layers[0], f"{view.title}: {view.ends[0]}")
        for view, panel in zip(views, own, strict=False)
        if view.colors
    ]
    legends = [Legend(scales + plot.class_keys(question.classes)) for question in questions]
    if len(scales) == len(own):
        legends = [Legend(scales)]
    footer = [Row(legends, when={"unit": plot.NONE}), Row(readouts, when={"unit": plot.ANY})]

    note = SCORE
    if rows.shuffled:
        note = f"The labels are shuffled. {SCORE}"
    elif thumbnails:
        note = f"Each square shows what typically lands there. {SCORE}"
    elif z and not views:
        note = f"A map is its mesh, laid flat. {SCORE}"
    elif last.updates and not (views or last.model.metric_):
        note = STEP
    return Scene(
        by([headline(replays, k, scored_on) for k in range(FRAMES)], "frame"),
        Column([plot.Grid(maps) if own[0].title else Row(maps), plot.Stack(footer)]),
        note if held_out else NOT_HELD_OUT,
        Column(
            [
                *_details(replays, zoomed, variables),
                Label(rows.origin, "muted") if held_out else None,
            ]
        ),
        captions=[caption(replays, k) for k in range(FRAMES)],
        opening=FRAMES - 1,
        description="Self-organizing maps that learn from one start, coloured by class.",
        speed=1.5,
    )


def _zoomed(rows: Rows, replays: Replays, variables: list[int]) -> Rows:
    """The same rows, with limits drawn in toward where the units end."""
    middle = rows.middle[:, None]
    arms = rows.limits - middle
    ends = np.vstack([replay.units[-1] for replay in replays.values()])
    needed = np.nanmax(((ends[..., None] - middle) / np.where(arms, arms, np.inf))[:, variables])
    return replace(rows, limits=middle + np.clip(1.12 * needed, 0.5, 1) * arms)


def _seen(name: str, title: str, replay: MapReplay, rows: Rows, plane: list[int]) -> Panel:
    layers = [*backdrop(rows, plane), *net(replay, rows, plane)]
    return cloud(name.lower(), rows, plane, layers, title=title, least=7)


def _with_score(name: str, replay: MapReplay, panels: list[Panel], titled: bool) -> Node:
    """A map's panels with its name and score: over the first if that has no title, else beside."""
    first, *others = panels
    scores = by([*map(plot.percent, replay.scores)], "frame")
    if not first.title:
        return Row([replace(first, title=(f"{name}: score ", scores), least=16), *others])
    text, weight = (f"{name}:\nscore ", scores), 2 / len(panels)
    tag = Label(text, bold=True, size=1.15, align="center", middle=True, least=8, weight=weight)
    return Row([tag, *(panel if titled else replace(panel, title="") for panel in panels)])


def _details(replays: Replays, rows: Rows, variables: list[int]) -> list[Node]:
    """The nets in three dimensions, the scores so far, and the equation of the step."""
    maps = list(replays.values())
    across, places = plot.step_axis(maps[0].steps, step_name(maps[0]))
    chance = maps[-1].score(np.random.default_rng(0).permutation(rows.targets))
    curves: list[Layer] = [plot.Lines(np.c_[places, chance], "muted", dashed=True, name="chance")]
    cubes, equations = list[Node](), list[Node]()
    for name, replay in replays.items():
        color = ACCENT if replay is maps[-1] else "muted"
        curves += plot.growing(places, replay.scores, color, name, name=name.lower())
        equations.append(
            Label(by([step_equation(name, replay, k) for k in range(FRAMES)], "frame"))
        )
        if len(variables) > 2:
            layers = net_at_work(replay, rows, variables)[1:]
            cubes.append(cloud(f"{name.lower()} cube", rows, variables, layers, title=name))
    up = plot.Axis((0, 1), "", {0: "0", 1: "100 %"})
    score = Panel("score", across, up, curves, "Score, and chance", least=14, frame="axes")
    return [Row([*cubes, score]), *equations]
