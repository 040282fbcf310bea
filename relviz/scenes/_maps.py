"""A self-organizing map's lattice: flat with a value on each unit, or as a mesh in data space."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from relviz.scenes._parts import BLANK
from relviz.scenes._scene import Axis, Box, Image, Layer, Lines, Panel, Targets, by
from relviz.scenes._style import ACCENT, WHITE, mixture

Shape = tuple[int, int]


def unit_places(shape: Shape) -> np.ndarray:
    """Each unit's (column, row) on a map panel, in the codebook's order."""
    return np.indices(shape)[::-1].reshape(2, -1).T


def map_image(values: Any, shape: Shape, **options: Any) -> Image:
    return Image(values, (-0.5, shape[1] - 0.5, -0.5, shape[0] - 0.5), **{"name": "map", **options})


def share_colors(hits: np.ndarray) -> np.ndarray:
    """Units coloured by their classes' shares of `hits` (..., classes), and clear if empty."""
    totals = hits.sum(axis=-1, keepdims=True)
    return np.concatenate([mixture(hits / np.maximum(totals, 1)), totals > 0], axis=-1)


def map_panel(room: Box, shape: Shape, layers: Sequence[Layer], **options: Any) -> Panel:
    """Square cells with row 0 on top, centred in `room`. Pointing at one sets "unit"."""
    left, top, width, height = room
    cell = min(width / shape[1], height / shape[0])
    width, height = cell * shape[1], cell * shape[0]
    box = (left + (room[2] - width) / 2, top + (room[3] - height) / 2, width, height)
    places = unit_places(shape)
    corners = 0.5 * np.array([(0, -1), (1, -1), (1, 1), (-1, 1), (-1, -1), (0, -1)])
    outlines = by(places[:, None] + corners, "unit")
    pointed = [Lines(outlines, WHITE, 5), Lines(outlines, ACCENT, 2.5, name="pointed")]
    across = Axis((-0.5, shape[1] - 0.5), ticks=BLANK.ticks)
    up = Axis((shape[0] - 0.5, -0.5), ticks=BLANK.ticks)
    return Panel(box, across, up, [*layers, *pointed, Targets(places, "unit", cell)], **options)


def mesh(codebooks: np.ndarray, shape: Shape) -> list[Lines]:
    """The lattice's rows and columns, from codebooks (frames, units, 2 or 3)."""
    grid = codebooks.reshape(len(codebooks), *shape, -1)
    rows, columns = by(grid, "frame"), by(grid.swapaxes(1, 2), "frame")
    return [
        Lines(rows, width=1, name="lattice rows"),
        Lines(columns, width=1, name="lattice columns"),
    ]
