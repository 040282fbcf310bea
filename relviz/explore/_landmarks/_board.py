"""Where each output lies: on its grid, with others of its kind, or under its name."""

from typing import Any

import numpy as np

from relviz import plot
from relviz.equations import Array, Indices
from relviz.explore._landmarks._problem import Problem
from relviz.plot import BLACK, Image, Layer, Panel, Points, Text, bare, by

MOST_NAMED, MOST_OUTLINED = 24, 400


class Board:
    def __init__(self, problem: Problem) -> None:
        n_outputs = len(problem.names)
        self.named = not (problem.grid or problem.truth) and n_outputs <= MOST_NAMED
        self.picture = bool(problem.grid)
        self.smooth = bool(problem.grid and min(problem.grid) >= 16)
        kinds, width = _kinds(problem)
        width = problem.grid[1] if problem.grid else 2 if self.named else width
        self.places, self.labels, row = np.empty((n_outputs, 2), dtype=int), list[Layer](), 0
        for label, members in kinds:
            if label:
                self.labels.append(Text((-0.5, row + 0.8), label))
                row += 2
            down, across = np.divmod(np.arange(len(members)), width)
            self.places[members] = np.column_stack([across, row + down])
            row += down[-1] + 1
        self.shape = (int(row), width)
        # A named output's landmark stands at the start of its tile, before the name.
        self.spots = self.places - [0.4 * self.named, 0]
        if not problem.grid and n_outputs <= MOST_OUTLINED:
            corners = (
                self.places[:, None] + np.array([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)]) - 0.5
            )
            self.labels.insert(0, plot.Lines(corners, "paper", 0.15))
        if self.named:
            names = plot.short_names(problem.names, 9)
            self.labels.append(Text(self.places - [0.3, 0], names, BLACK, room=0.78))

    def nearest(self, point: Array, picks: list[int]) -> int:
        """The output at a point. On a fine grid, a pick's dot covers its neighbours."""
        distances = np.linalg.norm(self.places - point, axis=1)
        distances[picks] *= distances[picks] > 0.03 * self.shape[0] * self.picture
        return int(distances.argmin())

    def image(self, values: Array, keys: tuple[str, ...], colors: Any, **options: Any) -> Image:
        """Values from 0 to 1, (..., outputs), whose leading axes go by these keys of the state."""
        cells = np.full((*values.shape[:-1], *self.shape), np.nan, dtype=np.float32)
        cells[..., self.places[:, 1], self.places[:, 0]] = values.clip(0, 1)
        extent = (-0.5, self.shape[1] - 0.5, -0.5, self.shape[0] - 0.5)
        return Image(
            by(cells, *keys) if keys else cells, extent, colors, smooth=self.smooth, **options
        )

    def taken(self, picks: Indices, counts: Indices) -> Any:
        """In each frame, where the picks so far lie."""
        waiting = np.arange(len(picks)) >= counts[:, None]
        return by(np.where(waiting[..., None], np.nan, self.spots[picks]), "frame")

    def marks(self, picks: Indices, counts: Indices) -> list[Layer]:
        """The picks so far, and a ring round the one that is pointed at."""
        ring = Points(by(self.spots[picks][:, None], "landmark"), None, 1.4, plot.ACCENT)
        dots = Points(self.taken(picks, counts), BLACK, 0.75, plot.WHITE, name="picks")
        return [dots, ring] if len(picks) else []

    def panel(self, name: str, title: Any, layers: list[Layer], **options: Any) -> Panel:
        rows, columns = self.shape
        rim = 0.5 + 0.03 * rows * self.smooth  # so that a mark on the edge is whole
        across, up = bare((-rim, columns - 1 + rim)), bare((rows - 1 + rim, -rim))
        size: Any = {"height": min(17, 1.7 * rows), "least": 22, "frame": None}
        if self.picture:
            size = {
                "aspect": np.clip(columns / rows, 0.8, 6),
                "frame": None if self.smooth else "box",
            }
        layers = [*layers, *self.labels]
        return Panel(name, across, up, layers, title, action="click", **size, **options)


def _kinds(problem: Problem) -> tuple[list[tuple[str, Indices]], int]:
    """The outputs by kind, each kind with its label, and how many go in a row."""
    truth, outputs = problem.truth, np.arange(len(problem.names))
    width = int(np.ceil(np.sqrt(2 * len(outputs))))
    if problem.grid or not truth:
        return [("", outputs)], width
    if problem.scenario == "loners":
        crowds = np.setdiff1d(outputs, truth.loners)
        heads = truth.expansion[:, crowds].argmax(axis=0)
        kinds = {"crowds of equal outputs": crowds[heads.argsort()], "loners": truth.loners}
        largest = int(np.bincount(heads, minlength=1).max())
        width = largest if width <= largest <= 2 * width else width  # a row for each crowd
    else:
        mixed = np.setdiff1d(outputs, [*truth.landmarks, *truth.decoys])
        kinds = {"true landmarks": truth.landmarks, "mixtures of them": mixed}
        kinds["decoys, which cannot be predicted"] = truth.decoys
    return [(label, members) for label, members in kinds.items() if len(members)], width
