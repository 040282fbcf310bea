"""A map drawn flat, and as a net among the rows."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from relviz import plot
from relviz.equations import Array, lattice, neighborhood
from relviz.explore._som._replay import MapReplay
from relviz.plot import ACCENT, WHITE, Image, Layer, Lines, Panel, Points, Targets, Text, Words, by
from relviz.slices import Rows, Slice

SQUARE = 0.5 * np.array([(0, -1), (1, -1), (1, 1), (-1, 1), (-1, -1), (0, -1)])


def places(shape: tuple[int, int]) -> Array:
    """Each unit's (column, row) on a flat map."""
    return lattice(shape)[:, ::-1]


def cells(values: Array, shape: tuple[int, int], **options: Any) -> Image:
    """An image that covers a flat map, from its values at each frame."""
    return Image(by(values, "frame"), (-0.5, shape[1] - 0.5, -0.5, shape[0] - 0.5), **options)


def flat_map(
    name: str, shape: tuple[int, int], layers: list[Layer], title: Words, least: float = 7
) -> Panel:
    """Row 0 is on top. Pointing at a cell sets "unit"."""
    outline = by(places(shape)[:, None] + SQUARE, "unit")
    pointed = [Lines(outline, WHITE, 0.35), Lines(outline, ACCENT, 0.18, name="pointed")]
    axes = plot.bare((-0.5, shape[1] - 0.5)), plot.bare((shape[0] - 0.5, -0.5))
    layers = [*layers, *pointed, Targets(places(shape), "unit", reach=5)]
    aspect = np.clip(shape[1] / shape[0], 0.5, 2)
    return Panel(name.lower(), *axes, layers, title, aspect=aspect, least=least)


def net(replay: MapReplay, rows: Rows, variables: Sequence[int]) -> list[Layer]:
    """The lattice among the rows, with each unit in the colour of the fresh rows that it wins."""
    units = rows.pinned(replay.units, variables)
    grid, xy = units.reshape(len(units), *replay.shape, -1), by(units, "frame")
    colors = replay.colors.reshape(len(units), -1, 4)
    opaque = 1 - colors[..., 3:] * (1 - colors[..., :3])
    size = min(0.65, 4.6 / np.sqrt(units.shape[1]))
    return [
        Lines(by(grid, "frame"), "muted", 0.06, name="rows"),
        Lines(by(grid.swapaxes(1, 2), "frame"), "muted", 0.06, name="columns"),
        Points(xy, by(opaque, "frame"), size, "muted", name="units"),
        Points(by(units, "frame", "unit"), None, size + 0.6, ACCENT, name="pointed"),
        Targets(xy, "unit"),
    ]


def step_marks(replay: MapReplay, rows: Rows, variables: Sequence[int]) -> list[Layer]:
    """An online step: its neighbourhood, to go under the net, then its winner and its sample."""
    if replay.model.rule == "batch":
        return []
    units = rows.pinned(replay.units, variables)
    ends = np.full((len(units), 2, len(variables)), np.nan)
    glow = np.tile(plot.rgba(ACCENT) * [1, 1, 1, 0], (*units.shape[:2], 1))
    for k in range(len(units)):
        if update := replay.update(k):
            ends[k] = units[k, update.winner], rows.pinned(rows.X[update.row], variables)
            glow[k, :, 3] = 0.45 * neighborhood(replay.shape, update.winner, update.width)
    winner, sample = (by(xy, "frame") for xy in ends.swapaxes(0, 1))
    return [
        Points(by(units, "frame"), by(glow, "frame"), 1.5, name="neighbours"),
        Lines(by(ends, "frame"), ACCENT, 0.12, jumps=True),
        Points(winner, ACCENT, 0.8, WHITE, name="winner", jumps=True),
        Points(sample, "ink", 1.2, WHITE, "star", name="sample", jumps=True),
        Text(winner, "winner", ACCENT, "center", (0, -1.3), bold=True, halo=True, jumps=True),
    ]


def backdrop(rows: Rows, plane: list[int]) -> list[Layer]:
    """What lies behind a net: the true classes through the middle, or else some rows."""
    if not rows.truth:
        return [replace(rows.dots(plane, 300), size=0.25, alpha=0.4)]
    cut = Slice(rows, tuple(plane))
    shades = plot.class_shades(rows.truth.predict_proba(cut.lift(cut.grid(40))), 0.22)
    left, right, bottom, top = cut.limits.ravel()
    return [Image(shades.reshape(40, 40, 3), (left, right, bottom, top), smooth=True), cut.border()]
