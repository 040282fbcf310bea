"""One row: what the model says, what speaks for that and for a rival, and the least change.

Every row on offer is in the scene, and "pick" says which one shows, so picking needs no kernel.
Of the two classes, the earlier is orange and the later blue, as in any picture of two classes.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from relviz import plot
from relviz.equations import Array, Indices
from relviz.explore._relevance import listed
from relviz.explore._row._example import Example
from relviz.explore._row._search import ROUTE, Search, differs
from relviz.plot import BLUE, ORANGE, Column, Label, Layer, Panel, Row, Text, bare, by, percent
from relviz.slices import Rows

LINES = 6  # of a list
PURPLE, OLIVE = plot.PALETTE[7:9]  # a change must not look like either class


def picture(
    search: Search, examples: list[Example], subject: str, shape: tuple[int, ...]
) -> plot.Scene:
    """The rows as images of that shape, or with no shape as lists."""
    rows = search.rows
    notes = (
        f"It is {percent(each.p[0, each.own])} sure. Row {each.position} is "
        f"{'held out, and ' if each.held_out else ''}"
        f"labelled {rows.classes[each.label]}."
        for each in examples
    )
    return plot.Scene(
        _picked(f"{subject} says {_finding(rows, each, bool(shape))}" for each in examples),
        _images(rows, examples, shape) if shape else _lists(search, examples),
        _picked(notes),
        captions=[f"{percent(share)} of the way" for share in ROUTE.flat] if shape else [""],
        view={"pick": 0},
        description="One row, what in it speaks for each of two classes, and the least change "
        "that makes the model say the other.",
    )


def _finding(rows: Rows, each: Example, is_image: bool) -> str:
    own, rival = rows.classes[each.own], rows.classes[each.rival]
    if each.turn is None:
        return f"{own}, and no change was found that makes it say {rival}"
    if not each.turn:
        return f"{own} already"
    if is_image:
        return f"{own}, until {percent(ROUTE.flat[each.turn])} of the way to the nearest {rival}"
    return f"{own}; a change in {listed(rows, _changes(each))} makes it say {rival}"


def _changes(each: Example) -> list[int]:
    return np.flatnonzero(differs(each.route[0], each.route[-1])).tolist()


def _pairs(examples: list[Example]) -> Indices:
    """The orange class and the blue one, for each example."""
    return np.sort([(each.own, each.rival) for each in examples])


def _picked(values: Iterable[ArrayLike], *keys: str) -> plot.Varying:
    """One value for each example, of which the picked one's shows."""
    return by(np.array(list(values)), "pick", *keys)


def _scaled(values: Array) -> Array:
    return values / (np.abs(values).max() or 1)


def _factor(log_odds: float) -> str:
    return f"×{plot.number(np.exp(abs(log_odds)), 2)}"


def _picker(marks: list[Layer]) -> Panel:
    """A mark for each example, at 0, 1, 2, …, over a line that is pink if it is picked."""
    middles = np.column_stack([range(len(marks)), np.zeros(len(marks))])
    lines = middles[:, None] + [(-0.45, 0), (0.45, 0)]
    layers = [
        *marks,
        plot.Lines(lines, "faint"),
        plot.Lines(_picked(lines), plot.ACCENT, 0.3),
        plot.Targets(middles, "pick", reach=9, along="x"),
    ]
    across, up = bare((-0.5, len(marks) - 0.5)), bare((-0.1, 1))
    return Panel("rows", across, up, layers, "Pick a row", height=2.6, least=20, frame=None)


def _lists(search: Search, examples: list[Example]) -> Column:
    rows, evidence = search.rows, np.array([each.evidence for each in examples])
    shown = np.argsort(-np.abs(evidence))[:, :LINES]
    odds = np.take_along_axis(evidence, shown, axis=1)
    values = (
        [f"{rows.names[j]}: {search.reading(j, each.route[0, j])}" for j in columns]
        for each, columns in zip(examples, shown, strict=True)
    )
    bars = _picked(np.asarray(plot.bars(_scaled(each), BLUE, flat=True).xy) for each in odds)
    places, up = np.c_[np.zeros(len(odds.T)), range(len(odds.T))], bare((LINES - 0.5, -1.5))
    orange, blue = np.array(rows.classes)[_pairs(examples)].T
    layers = [
        plot.Shapes(bars, _picked(np.where(odds > 0, BLUE, ORANGE)), name="evidence"),
        plot.level(0, up, upright=True),
        Text((0.1, -1), _picked(blue), BLUE, bold=True, room=1.9),
        Text((-0.1, -1), _picked(orange), ORANGE, "right", bold=True, room=1.9),
        Text(places - (4, 0), _picked(values), room=2.9, name="values"),
        Text(places + np.array([1.1, 0]), _picked(np.vectorize(_factor)(odds)), "muted"),
    ]
    title = "What each value does to the odds"
    speaks = Panel("evidence", bare((-4, 2)), up, layers, title, height=14, least=22, frame=None)
    changes = _picked(_listing(search, each) for each in examples)
    after = (
        f"Then it is {percent(each.p[-1, each.rival])} sure." if each.turn else ""
        for each in examples
    )
    least = [
        Label("The least change", bold=True),
        Label(changes, plot.ACCENT, bold=True, size=1.3),
        Label(_picked(after), "muted"),
    ]
    marks: list[Layer] = [
        Text((k, 0.5), str(each.position), align="center") for k, each in enumerate(examples)
    ]
    return Column([Row([speaks, Column(least, weight=0.75)]), _picker(marks)])


def _listing(search: Search, each: Example) -> str:
    names, reading, (old, new) = search.rows.names, search.reading, each.route[[0, -1]]
    lines = [f"{names[j]} {reading(j, old[j])} → {reading(j, new[j])}" for j in _changes(each)]
    if more := lines[LINES:]:
        lines[LINES:] = [f"and {len(more)} more"]
    return "\n".join(lines) or ("None found" if each.turn is None else "None needed")


def _images(rows: Rows, examples: list[Example], shape: tuple[int, ...]) -> Column:
    routes, names = np.array([each.route for each in examples]), np.array(rows.classes)
    turns = range(len(examples)), [each.turn or 0 for each in examples]
    evidence, aspect = np.array([each.evidence for each in examples]), shape[1] / shape[0]
    said = names[[each.said for each in examples]]

    levels = np.nanmin(rows.X), np.nanmax(rows.X)
    is_ink = np.median(rows.X[:, 0]) == levels[0] and not shape[2:]  # the corner is blank paper
    shades = np.interp(routes, levels, (1, 0) if is_ink else (0, 1))
    photos = shades.reshape(*routes.shape[:2], *shape[:2], -1)[..., :3] * np.ones(3)

    def image(values: plot.Varying, *ramp: plot.Color) -> Layer:
        return plot.Image(values, (0, 1, 1, 0), ramp or None, (-1, 1), name="image")

    def signed(values: Array, negative: plot.Color, positive: plot.Color) -> Layer:
        pixels = values.reshape(len(values), *shape[:2], -1).sum(axis=3)
        return image(_picked(map(_scaled, pixels)), negative, plot.WHITE, positive)

    def panel(name: str, title: str, layer: Layer, below: plot.Words) -> Column:
        framed = Panel(name, bare((0, 1)), bare((0, 1)), [layer], title, aspect=aspect)
        return Column([framed, Label(below, "muted", align="center", least=9)])

    sizes = _picked(map(_factor, np.abs(evidence).max(axis=1)))
    moving, change = image(_picked(photos, "frame")), routes[turns] - routes[:, 0]
    more = "purple: more ink" if is_ink else "purple: brighter"
    top = [
        panel("row", "This row", moving, ("It says ", _picked(said, "frame"))),
        panel(
            "evidence", "For and against", signed(evidence, ORANGE, BLUE), ("odds up to ", sizes)
        ),
        panel("change", "The least change", signed(change, OLIVE, PURPLE), more),
        panel(
            "changed", "Changed", image(_picked(photos[turns])), ("It says ", _picked(said[turns]))
        ),
    ]
    uprights = np.array([[(share, 0), (share, 1)] for share in ROUTE.flat])
    layers: list[Layer] = [
        plot.Lines(_picked(uprights[turns[1]]), "muted", dashed=True),
        plot.Lines(by(uprights, "frame"), plot.ACCENT, 0.16),
    ]
    for classes, color in zip(_pairs(examples).T, (ORANGE, BLUE), strict=True):
        curves = list(zip(examples, classes, strict=True))
        tags = _picked((0.15 if c == each.own else 0.85, 0.6) for each, c in curves)
        layers += [
            plot.Lines(_picked(np.c_[ROUTE, each.p[:, c]] for each, c in curves), color, 0.2),
            Text(tags, _picked(names[classes]), color, "center", bold=True, halo=True),
        ]
    across = plot.Axis((0, 1), ticks={0: "this row", 1: "nearest rival"})
    up = plot.Axis((0, 1), ticks={0: "0", 1: percent(1)})
    route = Panel("route", across, up, layers, height=5, least=20, frame="axes")
    marks: list[Layer] = [
        plot.Image(photo, (k - 0.45, k + 0.45, 1, 0.1)) for k, photo in enumerate(photos[:, 0])
    ]
    picker = replace(_picker(marks), aspect=len(marks) * aspect / 1.1)
    return Column([Row(top), Row([route, picker])])
