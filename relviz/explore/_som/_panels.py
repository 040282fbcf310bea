"""A map drawn flat, and as a net among the rows."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from relviz import plot
from relviz.equations import Array, lattice, neighborhood
from relviz.explore._relevance import Rows
from relviz.explore._som._replay import Replay
from relviz.plot import ACCENT, WHITE, Image, Label, Layer, Lines, Panel, Points, Targets, Text, by

SQUARE = 0.5 * np.array([(0, -1), (1, -1), (1, 1), (-1, 1), (-1, -1), (0, -1)])
NEIGHBOURS = Points([], ACCENT, 1.2, alpha=0.45)


def places(shape: tuple[int, int]) -> Array:
    """Each unit's (column, row) on a flat map."""
    return lattice(shape)[:, ::-1]


def cells(values: Any, shape: tuple[int, int], **options: Any) -> Image:
    """An image that covers a flat map, from its values at each frame."""
    return Image(by(values, "frame"), (-0.5, shape[1] - 0.5, -0.5, shape[0] - 0.5), **options)


def flat_map(name: str, shape: tuple[int, int], layers: Sequence[Layer], **options: Any) -> Panel:
    """Row 0 is on top. Pointing at a cell sets "unit"."""
    outline = by(places(shape)[:, None] + SQUARE, "unit")
    pointed = [Lines(outline, WHITE, 0.35), Lines(outline, ACCENT, 0.18, name="pointed")]
    axes = plot.bare((-0.5, shape[1] - 0.5)), plot.bare((shape[0] - 0.5, -0.5))
    layers = [*layers, *pointed, Targets(places(shape), "unit", reach=5)]
    return Panel(name, *axes, layers, aspect=float(np.clip(shape[1] / shape[0], 0.5, 2)), **options)


def plane_view(name: str, rows: Rows, plane: list[int], layers: list[Layer], title: Any) -> Panel:
    """Two variables, named inside the panel so that it can be larger."""
    across, up = map(plot.bare, limits := rows.limits[plane])
    names = [
        Text(np.diag(limits[:, ::-1]), rows.names[plane[0]], "muted", "right", (-0.3, -0.8)),
        Text(np.diag(limits), rows.names[plane[1]], "muted", "left", (0.3, 0.8)),
    ]
    return Panel(name, across, up, [*layers, *names], title, aspect=1, least=6)


def net(replay: Replay, rows: Rows, variables: Sequence[int]) -> list[Layer]:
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


def step_marks(replay: Replay, rows: Rows, variables: Sequence[int]) -> list[Layer]:
    """An online step: its neighbourhood, to go under the net, then its winner and its sample."""
    if not any(replay.updates):
        return []
    units = rows.pinned(replay.units, variables)
    ends = np.full((len(units), 2, len(variables)), np.nan)
    glow = np.tile(plot.rgba(ACCENT) * [1, 1, 1, 0], (*units.shape[:2], 1))
    for k, update in enumerate(replay.updates):
        if update:
            ends[k] = units[k, update.winner], rows.pinned(rows.X[update.row], variables)
            glow[k, :, 3] = 0.45 * neighborhood(replay.shape, update.winner, update.width)
    height = np.ptp(rows.limits[list(variables)], axis=1) * np.eye(len(variables))[-1]
    aside = 0.07 * height * np.where(ends[:, 0] < ends[:, 1], -1, 1)  # away from the sample
    winner, sample = by(ends[:, 0], "frame"), by(ends[:, 1], "frame")
    return [
        Points(by(units, "frame"), by(glow, "frame"), 1.5, name="neighbours"),
        Lines(by(ends, "frame"), ACCENT, 0.12),
        Points(winner, ACCENT, 0.8, WHITE, name="winner"),
        Points(sample, "ink", 1.2, WHITE, "star", name="sample"),
        Text(by(ends[:, 0] + aside, "frame"), "winner", ACCENT, "center", bold=True, halo=True),
    ]


def pointed(replay: Replay) -> Label:
    """What the unit pointed at wins."""
    counts = replay.counts.reshape(len(replay.steps), -1, len(replay.rows.classes))
    totals = counts.sum(axis=2)
    shares = np.round(100 * counts.max(axis=2) / np.maximum(totals, 1e-9)).astype(int)
    leaders = np.array([f" {label}" for label in replay.rows.classes])[counts.argmax(axis=2)]
    parts = (
        np.round(totals).astype(int),
        np.where(np.round(totals) == 1, " fresh row", " fresh rows"),
        np.where(totals > 0, np.array([f": {n}\u00a0%" for n in range(101)])[shares], ""),
        np.where(totals > 0, leaders, ""),
    )
    words = tuple(by(part, "frame", "unit") for part in parts)
    return Label(words, ACCENT, least=8, when={"unit": plot.ANY})
