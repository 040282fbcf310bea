"""Where each output lies: on its grid, with others of its kind, or under its name."""

from collections.abc import Sequence
from math import isqrt

import numpy as np

from relviz import plot
from relviz.equations import Array, Indices
from relviz.explore._landmarks._data import OutputData
from relviz.plot import BLACK, Image, Layer, Panel, Points, Text, bare, by

MOST_NAMED, MOST_OUTLINED = 24, 400
SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)]) - 0.5


class Board:
    def __init__(self, data: OutputData) -> None:
        n_outputs, self.grid, self.smooth = len(data.names), data.grid, data.plate
        self.named = named = not (data.grid or data.truth) and n_outputs <= MOST_NAMED
        kinds, width = _kinds(data)
        width = data.grid[1] if data.grid else 2 if named else width
        places, labels, row = np.empty((n_outputs, 2), dtype=int), list[Layer](), 0
        for label, members in kinds.items():
            if label:
                labels.append(Text((-0.5, row + 0.8), label))
                row += 2
            down, across = np.divmod(np.arange(len(members)), width)
            places[members] = np.c_[across, row + down]
            row += down[-1] + 1
        if not data.grid and n_outputs <= MOST_OUTLINED:
            labels.insert(0, plot.Lines(places[:, None] + SQUARE, "paper", 0.15))
        if named:
            labels.append(
                Text(places - [0.3, 0], plot.short_names(data.names, 9), BLACK, room=0.78)
            )
        self.places, self.labels, self.shape = places, labels, (int(row), width)
        # A named output's landmark stands at the start of its tile, before the name.
        self.spots = places - [0.4 if named else 0, 0]

    def nearest(self, point: Array, picks: list[int]) -> int:
        """The output at a point. On a fine grid, a pick's dot covers its neighbours."""
        distances = np.linalg.norm(self.places - point, axis=1)
        radius = 0.03 * self.shape[0] if self.grid else 0
        return next((k for k in picks if distances[k] <= radius), int(distances.argmin()))

    def image(
        self, values: Array, colors: str | tuple[str, str], name: str, key: str = "frame"
    ) -> Image:
        """Values from 0 to 1, for each output, or a row of them for each value of the `key`."""
        rows, columns = self.shape
        across, down = self.places.T
        cells = np.full((*values.shape[:-1], rows, columns), np.nan, dtype=np.float32)
        cells[..., down, across] = values.clip(0, 1)
        extent = (-0.5, columns - 0.5, -0.5, rows - 0.5)
        return Image(
            by(cells, key) if values.ndim > 1 else cells,
            extent,
            colors,
            smooth=self.smooth,
            name=name,
        )

    def dots(self, picks: Indices, counts: Indices, failed: Sequence[int] = ()) -> Points:
        """In each frame, the picks so far. Those that have failed are white."""
        waiting = np.arange(len(picks)) >= counts[:, None]
        xy = np.where(waiting[..., None], np.nan, self.spots[picks])
        colors = [plot.WHITE if k in failed else BLACK for k in picks] if failed else BLACK
        return Points(
            by(xy, "frame"), colors, 0.75, "#888888" if failed else plot.WHITE, name="picks"
        )

    def panel(self, name: str, title: str, layers: list[Layer]) -> Panel:
        rows, columns = self.shape
        rim = 0.5 + 0.03 * rows if self.smooth else 0.5  # so that a mark on the edge is whole
        return Panel(
            name,
            bare((-rim, columns - 1 + rim)),
            bare((rows - 1 + rim, -rim)),
            [*layers, *self.labels],
            title,
            aspect=np.clip(columns / rows, 0.8, 6) if self.grid else None,
            height=min(17, 1.7 * rows),
            least=9 if self.grid else 22,
            frame="box" if self.grid and not self.smooth else None,
            action="click",
        )


def _kinds(data: OutputData) -> tuple[dict[str, Indices], int]:
    """The outputs under the label of their kind, and how many go in a row."""
    truth, outputs = data.truth, np.arange(len(data.names))
    width = isqrt(2 * len(outputs)) + 1
    if data.grid or not truth:
        return {"": outputs}, width
    if data.scenario == "loners":
        crowds = np.setdiff1d(outputs, truth.loners)
        heads = truth.expansion[:, crowds].argmax(axis=0)
        kinds = {"crowds of equal outputs": crowds[heads.argsort()], "loners": truth.loners}
        largest = int(np.bincount(heads, minlength=1).max())
        width = largest if width <= largest <= 2 * width else width  # a row for each crowd
    else:
        mixed = np.setdiff1d(outputs, [*truth.landmarks, *truth.decoys])
        kinds = {"true landmarks": truth.landmarks, "mixtures of them": mixed}
        kinds["decoys, which cannot be predicted"] = truth.decoys
    return {label: members for label, members in kinds.items() if len(members)}, width
