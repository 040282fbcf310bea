"""One row: what the model says, what speaks for that and for a rival, and the least change.

Every row on offer is in the scene, and "pick" says which one shows, so picking needs no kernel.
Of the two classes, the earlier is orange and the later blue, as in any picture of two classes.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from relviz import plot
from relviz.equations import Array
from relviz.explore._relevance import listed
from relviz.explore._row._example import Example
from relviz.explore._row._search import ROUTE, Search, differs
from relviz.plot import (
    BLUE,
    ORANGE,
    WHITE,
    Column,
    Label,
    Layer,
    Panel,
    Row,
    Text,
    bare,
    by,
    percent,
)
from relviz.slices import Rows

LINES = 6  # of a list
PURPLE, OLIVE = plot.PALETTE[7:9]  # a change must not look like either class


def picture(
    search: Search, examples: list[Example], subject: str, shape: tuple[int, ...]
) -> plot.Scene:
    """The rows as images of that shape, or with no shape as lists."""
    marks: list[Layer]
    if shape:
        photos = [_photos(search.rows, each.route, shape) for each in examples]
        marks = [plot.Image(p[0], (k - 0.45, k + 0.45, 1, 0.1)) for k, p in enumerate(photos)]
        picker = replace(_picker(marks), aspect=len(marks) * shape[1] / shape[0] / 1.1)
        bodies = [
            Column([_images(search, each, frames), Row([_beliefs(search, each), picker])])
            for each, frames in zip(examples, photos, strict=True)
        ]
    else:
        marks = [Text((k, 0.5), str(e.position), align="center") for k, e in enumerate(examples)]
        bodies = [Column([_lists(search, each), _picker(marks)]) for each in examples]
    headlines = [f"{subject} says {_finding(search, each, bool(shape))}" for each in examples]
    notes = [
        f"It is {percent(each.p[0, each.own])} sure. Row {each.position} is "
        f"{'held out, and ' if each.held_out else ''}labelled {each.label}."
        for each in examples
    ]
    return plot.Scene(
        by(headlines, "pick"),
        plot.stacked(bodies, "pick"),
        by(notes, "pick"),
        captions=[f"{percent(share)} of the way" for share in ROUTE.flat] if shape else [""],
        view={"pick": 0},
        description="One row, what in it speaks for each of two classes, and the least change "
        "that makes the model say the other.",
    )


def _finding(search: Search, each: Example, is_image: bool) -> str:
    own, rival = search.classes[each.own], search.classes[each.rival]
    if each.turn is None:
        return f"{own}, and no change was found that makes it say {rival}"
    if not each.turn:
        return f"{own} already"
    if is_image:
        return f"{own}, until {percent(ROUTE.flat[each.turn])} of the way to the nearest {rival}"
    return f"{own}; a change in {listed(search.rows, _changes(each))} makes it say {rival}"


def _changes(each: Example) -> list[int]:
    return np.flatnonzero(differs(each.route[0], each.route[-1])).tolist()


def _scaled(values: Array) -> Array:
    return values / (np.abs(values).max() or 1)


def _factor(log_odds: float) -> str:
    return f"×{plot.number(np.exp(abs(log_odds)), 2)}"


def _picker(marks: Sequence[Layer]) -> Panel:
    """A mark for each example, at 0, 1, 2, …, over a line that is pink if it is picked."""
    middles = np.column_stack([range(len(marks)), np.zeros(len(marks))])
    lines = middles[:, None] + [(-0.45, 0), (0.45, 0)]
    layers = [
        *marks,
        plot.Lines(lines, "faint"),
        plot.Lines(by(lines, "pick"), plot.ACCENT, 0.3),
        plot.Targets(middles, "pick", reach=9, along="x"),
    ]
    across, up = bare((-0.5, len(marks) - 0.5)), bare((-0.1, 1))
    return Panel("rows", across, up, layers, "Pick a row", height=2.6, least=20, frame=None)


def _lists(search: Search, each: Example) -> Row:
    names, reading, (old, new) = search.rows.names, search.reading, each.route[[0, -1]]
    shown = np.argsort(-np.abs(each.evidence))[:LINES]
    odds, up = each.evidence[shown], bare((LINES - 0.5, -1.5))
    orange, blue = (search.classes[c] for c in sorted([each.own, each.rival]))
    layers = [
        plot.bars(_scaled(odds), np.where(odds > 0, BLUE, ORANGE), flat=True, name="evidence"),
        plot.level(0, up, upright=True),
        Text((0.1, -1), blue, BLUE, bold=True, room=1.9),
        Text((-0.1, -1), orange, ORANGE, "right", bold=True, room=4.9),
    ]
    for line, j in enumerate(shown):
        layers.append(Text((-5, line), f"{names[j]}: {reading(j, old[j])}", room=3.9))
        layers.append(Text((1.1, line), _factor(odds[line]), "muted"))
    title = "What each value does to the odds"
    speaks = Panel("evidence", bare((-5, 2)), up, layers, title, height=14, least=22, frame=None)

    lines = [f"{names[j]} {reading(j, old[j])} → {reading(j, new[j])}" for j in _changes(each)]
    if more := lines[LINES:]:
        lines[LINES:] = [f"and {len(more)} more"]
    least = [
        Label("The least change", bold=True),
        Label("\n".join(lines) or "None", plot.ACCENT, bold=True, size=1.1),
        Label(f"Then it is {percent(each.p[-1, each.rival])} sure." if each.turn else "", "muted"),
    ]
    return Row([speaks, Column(least, weight=0.75)])


def _photos(rows: Rows, points: Array, shape: tuple[int, ...]) -> Array:
    """The points as RGB images. Where the corner is blank paper, high values are dark ink."""
    levels = np.nanmin(rows.X), np.nanmax(rows.X)
    is_ink = np.median(rows.X[:, 0]) == levels[0] and not shape[2:]
    shades = np.interp(points, levels, (1, 0) if is_ink else (0, 1))
    return shades.reshape(len(points), *shape[:2], -1)[..., :3] * np.ones(3)


def _images(search: Search, each: Example, photos: Array) -> Row:
    """The row on its way, the evidence, the least change, and the changed row."""
    turn, said = each.turn or 0, np.array(search.classes)[each.said]
    height, width = photos.shape[1:3]

    def panel(
        name: str, title: str, below: plot.Words, values: Array | plot.Varying, *ramp: str
    ) -> Column:
        image = plot.Image(values, (0, 1, 1, 0), ramp or None, (-1, 1), name="image")
        framed = Panel(name, bare((0, 1)), bare((0, 1)), [image], title, aspect=width / height)
        return Column([framed, Label(below, "muted", align="center", least=9)])

    evidence = _scaled(each.evidence.reshape(height, width, -1).sum(axis=2))
    change = _scaled((photos[0] - photos[turn]).sum(axis=2))
    odds = f"odds up to {_factor(np.abs(each.evidence).max())}"
    return Row(
        [
            panel("row", "This row", ("It says ", by(said, "frame")), by(photos, "frame")),
            panel("evidence", "For and against", odds, evidence, ORANGE, WHITE, BLUE),
            panel("change", "The least change", "purple: darker", change, OLIVE, WHITE, PURPLE),
            panel("changed", "Changed", f"It says {said[turn]}", photos[turn]),
        ]
    )


def _beliefs(search: Search, each: Example) -> Panel:
    """The two classes' probabilities along the route."""
    uprights = np.array([[(share, 0), (share, 1)] for share in ROUTE.flat])
    layers: list[Layer] = [plot.Lines(by(uprights, "frame"), plot.ACCENT, 0.16)]
    for c, color in zip(sorted([each.own, each.rival]), (ORANGE, BLUE), strict=True):
        place = np.array([0.15 if c == each.own else 0.85, 0.6])
        layers.append(plot.Lines(np.c_[ROUTE, each.p[:, c]], color, 0.2))
        layers.append(Text(place, search.classes[c], color, "center", bold=True, halo=True))
    across = plot.Axis((0, 1), ticks={0: "this row", 1: "nearest rival"})
    up = plot.Axis((0, 1), ticks={0: "0", 1: percent(1)})
    return Panel("route", across, up, layers, height=5, least=20, frame="axes")
