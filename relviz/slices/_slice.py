"""The plane of two variables through a point, and how near the rows are to it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
from contourpy import contour_generator
from numpy.typing import ArrayLike

from relviz.equations import Array
from relviz.plot import Image, Layer, Lines, Panel, Varying
from relviz.slices._rows import Rows

LEAST_SUPPORT = 0.3  # for a line or a glyph to be drawn


def with_gaps(lines: Iterable[Array]) -> Array:
    """Several lines as one, with a NaN between them."""
    gap = np.full((1, 2), np.nan)
    return np.vstack([gap, *(part for line in lines for part in (line, gap))])


@dataclass(frozen=True, eq=False)
class Slice:
    """The plane of two variables through a point, by default the middle of the rows."""

    rows: Rows
    plane: tuple[int, ...] = (0, 1)
    through: Array | None = None
    depth: int | None = None  # a third variable, in which a row must be near to count as near

    @cached_property
    def limits(self) -> Array:
        return self.rows.limits[list(self.plane)]

    @cached_property
    def span(self) -> Array:
        return np.ptp(self.limits, axis=1)

    @cached_property
    def numeric(self) -> np.ndarray:
        """Whether each axis is a number. Along a category there are bands, and no directions."""
        return np.array([i not in self.rows.levels for i in self.plane])

    @property
    def point(self) -> Array:
        return self.rows.middle if self.through is None else self.through

    def sweep(self, depth: int, n: int) -> list[Self]:
        """n slices from one end of a third variable to the other, by way of its median.

        A category has a slice for each of its n commonest levels, the commonest first.
        """
        rows, column = self.rows, self.rows.X[:, depth]
        middle = np.nanquantile(column, 0.5, method="nearest") if rows.fades else 0
        low, high = middle + (rows.limits[depth] - middle) * 5 / 6
        values = np.interp(np.linspace(-1, 1, n), (-1, 0, 1), (low, middle, high))
        if depth in rows.levels:
            values = pd.Series(column).value_counts().index[:n].to_numpy()
        points = np.tile(self.point, (len(values), 1))
        points[:, depth] = values
        return [replace(self, through=point, depth=depth) for point in rows.real(points)]

    def ticks(self, n: int) -> Array:
        """The middles of n equal parts of each axis, or the levels that they lie in. (2, n)"""
        middles = self.limits[:, :1] + np.outer(self.span, (np.arange(n) + 0.5) / n)
        return np.where(self.numeric[:, None], middles, middles.round())

    def grid(self, n: int) -> Array:
        """The centres of n x n cells, row by row from the bottom. Shape (n², 2)."""
        return np.dstack(np.meshgrid(*self.ticks(n))).reshape(-1, 2)

    def lift(self, xy: Array) -> Array:
        """Points of the plane, as points of the whole space."""
        points = np.tile(self.point, (len(xy), 1))
        points[:, self.plane] = xy
        return points

    def nearest(self, xy: Sequence[float]) -> Array:
        """The nearest point of the plane that is in the picture, and that a row could have."""
        inside = np.clip([xy], *self.limits.T)
        return self.rows.real(self.lift(inside))[0, self.plane]

    def panel(self, name: str, layers: Sequence[Layer], **options: Any) -> Panel:
        across, up = (
            self.rows.axis(i, ticks=not self.rows.world and self.rows.fades) for i in self.plane
        )
        return Panel(name, across, up, layers, aspect=1, **options)

    def image(self, colors: Array | Varying) -> Image:
        """Colours that cover the plane, row by row from the bottom."""
        left, right, bottom, top = self.limits.ravel().tolist()
        return Image(colors, (left, right, bottom, top), smooth=True, name="posterior")

    def border(self, dashed: bool = False) -> Lines:
        """The line on which the likeliest class truly changes."""
        assert self.rows.truth
        p = self.rows.truth.predict_proba(self.lift(self.grid(80))).T.reshape(-1, 80, 80)
        p = p * self.among_rows(80)
        across, up = self.ticks(80)
        lines: list[Any] = []
        for c in range(len(p) - 1):
            lead = p[c] - np.delete(p, c, axis=0).max(axis=0)
            lines += contour_generator(across, up, lead, line_type="Separate").lines(1e-9)
        return Lines(with_gaps(lines), "muted", 0.09, dashed=dashed, name="border")

    def among_rows(self, n: int) -> Array:
        """1 in each of n x n cells that has rows near it. In the rest NaN, which is not drawn."""
        return np.where(self.support(n) > LEAST_SUPPORT, 1, np.nan)

    def support(self, n: int) -> Array:
        """From 0 where no row is near to 1 among rows, in each of n x n cells."""
        if not self.rows.fades:
            return np.ones((n, n))
        X = self.rows.X[self.rows.some(2000)]
        across, up = (self._near(X, *pair) for pair in zip(self.plane, self.ticks(n), strict=True))
        if self.depth is not None:  # a kernel twice as wide, since the slice moves along it
            across *= self._near(X, self.depth, self.point[self.depth]) ** 0.25
        return 1 - np.exp(-2 * up @ across.T)

    def _near(self, X: Array, variable: int, values: ArrayLike) -> Array:
        """A Gaussian kernel from each value to each row, as wide as Scott's rule makes it.

        In a category only the same level is near, and a gap is near to nothing.
        """
        offsets = np.nan_to_num(np.subtract.outer(values, X[:, variable]), nan=np.inf)
        if variable in self.rows.levels:
            return 1.0 * (offsets == 0)
        width = np.ptp(self.rows.limits[variable]) * 0.14 * len(X) ** -0.2
        return np.exp(-np.square(offsets / width) / 2)
