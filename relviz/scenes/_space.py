"""The input space as it is drawn: its variables, a plane through it, and the cloud of rows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from relviz.scenes._scene import Axis, Box, Layer, Lines, Panel, Points, Text
from relviz.scenes._style import ACCENT, WHITE, class_colors, number, reading, shorten, text_width

CLOUD_ROWS = 700


@dataclass(frozen=True, eq=False)
class Space:
    """Every axis spans the same number of its own units, so angles are drawn truly."""

    names: Sequence[str]
    classes: Sequence[str]
    middle: np.ndarray
    unit: np.ndarray  # standard deviations
    reach: float = 3  # from the middle to the edge, in units
    widest: float = 5  # the most reach that centres can claim

    @classmethod
    def around(cls, X: np.ndarray, names: Sequence[str], classes: Sequence[str]) -> Self:
        """For a real table, where a wider view would be mostly values that never occur."""
        unit = np.where(np.ptp(X, axis=0), X.std(axis=0), 1)
        return cls(names, classes, X.mean(axis=0), unit, widest=3)

    def widened(self, points: np.ndarray, variables: Sequence[int]) -> Self:
        """With room for the points, as far as `widest` allows."""
        farthest = np.abs((points - self.middle) / self.unit)[..., list(variables)].max()
        return replace(self, reach=float(np.clip(farthest + 0.25, self.reach, self.widest)))

    def pinned(self, points: np.ndarray, variables: Sequence[int]) -> np.ndarray:
        """Those coordinates of the points, with any beyond the edge drawn in along their ray."""
        shown = list(variables)
        offsets = (points - self.middle)[..., shown]
        excess = np.abs(offsets / self.unit[shown]).max(axis=-1, keepdims=True) / self.reach
        return self.middle[shown] + offsets / np.maximum(excess / 0.97, 1)

    def axis(self, variable: int, pixels: float) -> Axis:
        middle, half = self.middle[variable], self.reach * self.unit[variable]
        return Axis((middle - half, middle + half), shorten(self.names[variable], pixels))

    def spell(self, point: np.ndarray, variables: Sequence[int], move: bool = False) -> str:
        """Those coordinates of a point, as text. A move gets two significant digits."""
        parts = [
            number(point[i], 2) if move else reading(point[i], self.unit[i]) for i in variables
        ]
        return f"({', '.join(parts)}{', …' if len(parts) < len(point) > 3 else ''})"

    def order(self, variables: Sequence[int], pixels: float) -> str:
        """What the coordinates of `spell` are, where that is not plain."""
        names = (shorten(self.names[i], (pixels - 100) / len(variables)) for i in variables)
        return f"Coordinates: {', '.join(names)}." if len(self.names) > 3 else ""

    def value(self, variable: int, value: float, pixels: float) -> str:
        spelled = f" = {reading(value, self.unit[variable])}"
        return shorten(self.names[variable], pixels - text_width(spelled)) + spelled

    def slice_title(self, plane: Sequence[int], pixels: float) -> str:
        """Where a slice through the middle holds the variables that it does not show."""
        hidden = [i for i in range(len(self.names)) if i not in plane]
        if len(hidden) == 1:
            return "Slice at " + self.value(hidden[0], self.middle[hidden[0]], pixels - 70)
        return f"Other {len(hidden)} at their means" if hidden else "The metric"


@dataclass(frozen=True, eq=False)
class Section:
    """The plane of two variables through a point."""

    space: Space
    plane: tuple[int, int]
    through: np.ndarray

    @property
    def unit(self) -> np.ndarray:
        return self.space.unit[list(self.plane)]

    @property
    def extent(self) -> tuple[float, float, float, float]:
        across, up = (self.space.axis(i, 0).limits for i in self.plane)
        return (*across, *up)

    def grid(self, n: int) -> np.ndarray:
        """The centres of n x n cells, row by row from the bottom. Shape (n², 2)."""
        steps = self.space.reach * ((2 * np.arange(n) + 1) / n - 1)
        offsets = np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2)
        return self.space.middle[list(self.plane)] + offsets * self.unit

    def lift(self, uv: np.ndarray) -> np.ndarray:
        """Points of the plane, as points of the whole space."""
        points = np.tile(self.through, (len(uv), 1))
        points[:, self.plane] = uv
        return points

    def panel(self, box: Box, layers: Sequence[Layer], **options: Any) -> Panel:
        across, up = (self.space.axis(i, box[2] + 20) for i in self.plane)
        return Panel(box, across, up, layers, **options)


def most_relevant(importances: np.ndarray, n: int = 3) -> list[int]:
    """The variables to show: up to three in their own order, or else the n most relevant."""
    if len(importances) <= 3:
        return list(range(len(importances)))
    return np.argsort(-importances, kind="stable")[:n].tolist()


def scatter(space: Space, xy: np.ndarray, y: np.ndarray, size: float = 3.5) -> Points:
    """An even share of the rows, in their classes' colours."""
    rows = np.linspace(0, len(xy) - 1, min(len(xy), CLOUD_ROWS)).astype(int)
    colors = np.array(class_colors(len(space.classes)))[y[rows]].tolist()
    few = len(rows) < CLOUD_ROWS / 2
    return Points(xy[rows], colors, size + few, alpha=0.85 if few else 0.55, name="rows")


def sample_mark(xy: Any) -> Points:
    return Points(xy, ACCENT, 8, WHITE, "diamond", name="sample")


def cloud(
    box: Box, space: Space, variables: Sequence[int], layers: Sequence[Layer], **options: Any
) -> Panel:
    """Layers in two variables, or in three, where the panel turns."""
    axes = [space.axis(i, 0.45 * box[2]) for i in variables]
    if len(axes) == 2:
        left, top, width, height = box
        side = min(width, height) - 42
        return Panel((left + width - side, top, side, side), axes[0], axes[1], layers, **options)
    middle = space.middle[list(variables)]
    arms = np.diag(0.92 * space.reach * space.unit[list(variables)])
    cross = Lines(np.stack([middle - arms, middle + arms], axis=1), "faint", 1)
    names = [Text(middle + arms[k], axes[k].label, align="center", halo=True) for k in range(3)]
    return Panel(box, axes[0], axes[1], [cross, *layers, *names], z=axes[2], **options)
