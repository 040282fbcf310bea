"""Which outputs are landmarks, and how the rest are made from them, at each count."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from relviz.scenes._maps import unit_places
from relviz.scenes._parts import colorbar, legend, notes
from relviz.scenes._scene import ANY, Axis, Image, Lines, Panel, Points, Targets, by
from relviz.scenes._style import ACCENT, listing, number, reading, shorten

MOST_OUTPUTS = 300  # that are drawn
EXPLAINS = 0.1  # the least weight, in standard deviations, that is spoken of
LEFT, WIDTH = 490, 340


class Outputs:
    """`models` have 1, 2, … landmarks, and the picks of each begin those of the next."""

    def __init__(
        self, models: Sequence[Any], Y: np.ndarray, names: Sequence[str], truth: Any, grid: Any
    ) -> None:
        self.names, self.truth, self.picks = names, truth, models[-1].landmarks_
        self.gains, n = models[-1].gains_, len(models)
        others = np.setdiff1d(np.arange(len(names)), self.picks)[: MOST_OUTPUTS - n]
        self.drawn = np.union1d(self.picks, others)
        columns = int(np.ceil(np.sqrt(4 * len(self.drawn))))
        fits = grid and len(self.drawn) == len(names)
        self.grid = grid if fits else (-(-len(self.drawn) // columns), columns)
        self.places = unit_places(self.grid)[: len(self.drawn)]
        # Weights in standard deviations, so that outputs in different units can be compared.
        spread = np.where(Y.std(axis=0), Y.std(axis=0), np.inf)
        self.weights = np.full((n, n, len(names)), np.nan, dtype=np.float32)  # frame, pick, output
        for k, model in enumerate(models):
            self.weights[k, : k + 1] = (
                model.expansion_ * Y.std(axis=0)[model.landmarks_, None] / spread
            )
        self.taken = np.where(np.tri(n, dtype=bool), 1, np.nan)[..., None]  # frame, pick

    def panels(self) -> list[Panel]:
        told = [
            [self._told(frame, pick) for pick in range(len(self.picks))]
            for frame in range(len(self.picks))
        ]
        names = [self.names[k] for k in self.picks]
        chosen = [f"Chosen: {listing(names[: k + 1], WIDTH - 20)}" for k in range(len(names))]
        box = (LEFT - 40, 154, WIDTH + 46, 48)
        return [
            *self._chosen(),
            notes(box, (by(chosen, "frame"), "\nPoint at a landmark to see what it explains.")),
            notes(
                box,
                by(told, "frame", "landmark"),
                opaque=True,
                name="landmark",
                when={"landmark": ANY},
            ),
            *self._expansion(),
        ]

    def _chosen(self) -> list[Panel]:
        rows, columns = self.grid
        cell = min(WIDTH / columns, 106 / rows)
        box = (LEFT + (WIDTH - cell * columns) / 2, 22, cell * columns, cell * rows)
        size = min(12, 0.55 * cell)
        picked = self.places[np.searchsorted(self.drawn, self.picks)]
        shading = np.full((*self.weights.shape[:2], rows * columns), np.nan, dtype=np.float32)
        shading[..., : len(self.drawn)] = self.weights[..., self.drawn]
        shading = shading.reshape(*shading.shape[:2], rows, columns)
        marks = {
            "output": Points(self.places, "faint", max(2, size / 3)),
            "chosen": Points(by(picked * self.taken, "frame"), "ink", size, "paper", name="chosen"),
        }
        if self.truth:
            for name, outputs in (
                ("true landmark", self.truth.landmarks),
                ("decoy", self.truth.decoys),
            ):
                if len(outputs):
                    look: Any = ("circle", ACCENT) if name != "decoy" else ("square", "faint")
                    where = self.places[np.isin(self.drawn, outputs)]
                    marks[name] = Points(where, None, size + 5, look[1], look[0], name=name)
        layers = [
            self._image(by(shading, "frame", "landmark"), (rows, columns), "explained"),
            *marks.values(),
            Points(by(picked * self.taken, "frame", "landmark"), ACCENT, size, name="pointed"),
            Targets(by(picked * self.taken, "frame"), "landmark", 0.7 * cell),
        ]
        across, up = Axis((-0.5, columns - 0.5), ticks={}), Axis((rows - 0.5, -0.5), ticks={})
        some = "The" if len(self.drawn) == len(self.names) else f"{len(self.drawn)} of the"
        title = f"{some} {len(self.names):,} outputs"
        return [
            Panel(box, across, up, layers, title, name="outputs"),
            legend((LEFT - 40, 134, WIDTH + 46, 16), list(marks.items())),
        ]

    def _expansion(self) -> list[Panel]:
        n, width = len(self.picks), len(self.drawn)
        image = self._image(by(self.weights[..., self.drawn], "frame"), (n, width), "expansion")
        rows = np.column_stack([np.zeros(n), range(n)])
        corners = np.array(
            [(-0.5, -0.5), (width - 0.5, -0.5), (width - 0.5, 0.5), (-0.5, 0.5), (-0.5, -0.5)]
        )
        layers = [
            image,
            Lines(by(rows[:, None] + corners, "landmark"), ACCENT, 1.5, name="pointed"),
            Targets(by(rows * self.taken, "frame"), "landmark", 90 / n, "y"),
        ]
        marks = {k - 1.0: str(k) for k in (1, *range(5, n + 1, 5))}
        across = Axis((-0.5, width - 0.5), "outputs", {})
        up = Axis((n - 0.5, -0.5), "landmark, as picked", marks)
        return [
            Panel(
                (LEFT, 228, WIDTH, 176), across, up, layers, "Expansion matrix A", name="expansion"
            ),
            colorbar((LEFT + 210, 430, 120, 8), image, "weight, in standard deviations"),
        ]

    def _image(self, values: Any, shape: tuple[int, int], name: str) -> Image:
        return Image(
            values, (-0.5, shape[1] - 0.5, -0.5, shape[0] - 0.5), "BrBG", (-1, 1), name=name
        )

    def _told(self, frame: int, pick: int) -> str:
        name = shorten(self.names[self.picks[pick]], 180)
        told = f"Pick {pick + 1}: {name}, gain {number(self.gains[pick])} nats"
        if pick > frame:
            return f"{told}\nNot yet chosen at this count."
        weights = self.weights[frame, pick]
        strong = np.flatnonzero(np.abs(weights) >= EXPLAINS)
        order = strong[np.argsort(-np.abs(weights[strong]))]
        order = order[order != self.picks[pick]]
        named = listing((f"{self.names[k]} {reading(weights[k])}" for k in order), WIDTH + 40)
        return f"{told}\nOther outputs with a weight of {EXPLAINS} or more: {len(order)}\n{named}"
