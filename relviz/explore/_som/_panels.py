"""A map drawn flat, and as a net among the rows."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from relviz import plot
from relviz.equations import Array, lattice, neighborhood
from relviz.explore._som._replay import FRAMES, MapReplay
from relviz.plot import ACCENT, WHITE, Image, Layer, Lines, Panel, Points, Targets, Text, bare, by
from relviz.slices import Rows, Slice


def places(shape: tuple[int, int]) -> Array:
    """Each unit's (column, row) on a flat map."""
    return lattice(shape)[:, ::-1]


def cells(values: Array, shape: tuple[int, int], **options: Any) -> Image:
    """An image that covers a flat map, from its values at each frame."""
    return Image(by(values, "frame"), (-0.5, shape[1] - 0.5, -0.5, shape[0] - 0.5), **options)


def flat_map(name: str, shape: tuple[int, int], layers: list[Layer], title: str) -> Panel:
    """Row 0 is on top. Pointing at a cell sets "unit"."""
    down, across = shape
    ring = Points(by(places(shape), "unit"), None, 1.4, ACCENT, name="pointed")
    layers = [*layers, ring, Targets(places(shape), "unit", reach=5)]
    x, y = bare((-0.5, across - 0.5)), bare((down - 0.5, -0.5))
    return Panel(name.lower(), x, y, layers, title, aspect=np.clip(across / down, 0.5, 2), least=7)


def net(replay: MapReplay, rows: Rows, variables: Sequence[int]) -> list[Layer]:
    """The lattice among the rows, with each unit in the colour of the fresh rows that it wins."""
    units = rows.pinned(replay.units, variables)
    grid, xy = units.reshape(FRAMES, *replay.shape, -1), by(units, "frame")
    colors = by(replay.colors.reshape(FRAMES, -1, 3), "frame")
    size = min(0.65, 4.6 / max(replay.shape))
    return [
        Lines(by(grid, "frame"), "muted", 0.06, name="rows"),
        Lines(by(grid.swapaxes(1, 2), "frame"), "muted", 0.06, name="columns"),
        Points(xy, colors, size, "muted", name="units"),
        Points(by(units, "frame", "unit"), None, 1.2, ACCENT, name="pointed"),
        Targets(xy, "unit"),
    ]


def net_at_work(replay: MapReplay, rows: Rows, variables: Sequence[int]) -> list[Layer]:
    """The net, with the neighbourhood, the winner and the sample of each online step."""
    units = rows.pinned(replay.units, variables)
    ends = np.full((FRAMES, 2, len(variables)), np.nan)
    glow = np.tile(plot.rgba(ACCENT) * [1, 1, 1, 0], (*units.shape[:2], 1))
    for k, update in replay.updates.items():
        if update:
            ends[k] = units[k, update.winner], rows.pinned(rows.X[update.row], variables)
            glow[k, :, 3] = 0.45 * neighborhood(replay.shape, update.winner, update.width)
    winner, sample = by(ends[:, 0], "frame"), by(ends[:, 1], "frame")
    return [
        Points(by(units, "frame"), by(glow, "frame"), 1.5, name="neighbours"),
        *net(replay, rows, variables),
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
    left, right, bottom, top = cut.limits.flat
    return [Image(shades.reshape(40, 40, 3), (left, right, bottom, top), smooth=True), cut.border()]
