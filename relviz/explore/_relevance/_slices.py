"""A metric on a slice: the posterior as shading, and J as segments or ellipses."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from contourpy import contour_generator

from relviz.equations import Array
from relviz.explore._relevance._rows import Rows
from relviz.metric import Section, factors
from relviz.plot import BLACK, Choice, Ellipses, Image, Layer, Lines, Panel, by, class_shades

GLYPHS = Choice("glyph", "Metric as", ("segments", "ellipses"))
SMALLEST_SCALE = 1.8  # so that a metric which is nearly zero looks nearly zero
LONGEST_SEGMENT = 1.5  # in grid cells
SUPPORT_ROWS = 2000
GAP = np.full((1, 2), np.nan)


def framed(values: Any, ndim: int) -> Any:
    """Values of `ndim` axes as they are, or by frame if they have one more."""
    values = np.asarray(values)
    if values.ndim == ndim:
        return values
    return by(values, "frame") if len(values) > 1 else values[0]


def broken(lines: Iterable[Array]) -> Array:
    """Lines as one line with gaps."""
    return np.vstack([GAP, *(part for line in lines for part in (line, GAP))])


@dataclass(frozen=True, eq=False)
class Slice:
    """The plane of two variables through a point, by default the middle of the rows."""

    rows: Rows
    plane: tuple[int, int] = (0, 1)
    through: Array | None = None
    depth: tuple[int, ...] = ()  # other variables in which a row must be near to count as near

    @cached_property
    def limits(self) -> Array:
        return self.rows.limits[list(self.plane)]

    @cached_property
    def span(self) -> Array:
        return np.ptp(self.limits, axis=1)

    @property
    def point(self) -> Array:
        return self.rows.middle if self.through is None else self.through

    def ticks(self, n: int) -> Array:
        """The middles of n equal parts of each axis. Shape (2, n)."""
        return self.limits[:, :1] + np.outer(self.span, (np.arange(n) + 0.5) / n)

    def grid(self, n: int) -> Array:
        """The centres of n x n cells, row by row from the bottom. Shape (n², 2)."""
        across, up = self.ticks(n)
        return np.column_stack([np.tile(across, n), np.repeat(up, n)])

    def lift(self, places: Any) -> Array:
        """Points of the plane, as points of the whole space."""
        points = np.tile(self.point, (len(places), 1))
        points[:, self.plane] = places
        return points

    def section(self, metric: Any, size: int) -> Section:
        return Section(metric, self.point, self.plane, self.limits, size)

    def panel(self, name: str, layers: Sequence[Layer], **options: Any) -> Panel:
        across, up = (self.rows.axis(i, ticks=self.rows.index is not None) for i in self.plane)
        return Panel(name, across, up, layers, **{"aspect": 1, **options})

    def border(self, **style: Any) -> Lines:
        """The line on which the likeliest class truly changes."""
        assert self.rows.truth
        p = self.rows.truth.predict_proba(self.lift(self.grid(80))).T.reshape(-1, 80, 80)
        p = np.where(self.support(80) > 0.3, p, np.nan)
        leads = (p[c] - np.delete(p, c, axis=0).max(axis=0) for c in range(len(p) - 1))
        across, up = self.ticks(80)
        tracers: list[Any] = [
            contour_generator(across, up, lead, line_type="Separate") for lead in leads
        ]
        xy = broken(line for tracer in tracers for line in tracer.lines(1e-9))
        style = {"color": "muted", "width": 0.09, "name": "border", **style}
        return Lines(xy, **style)

    def support(self, n: int) -> Array:
        """From 0 where no row is near to 1 among rows, in each of n x n cells."""
        rows = self.rows
        if not rows.fades:
            return np.ones((n, n))
        X = rows.X[rows.some(SUPPORT_ROWS)]
        across, up = (self._near(X, *pair) for pair in zip(self.plane, self.ticks(n), strict=True))
        return 1 - np.exp(-2 * up @ (across * self.nearness(X)).T)

    def nearness(self, X: Array) -> Array:
        """From 1 for a row on the slice to 0 for one far from it in `depth`."""
        factors = [self._near(X, variable, self.point[variable], 2) for variable in self.depth]
        return np.prod([np.ones(len(X)), *factors], axis=0)

    def _near(self, X: Array, variable: int, places: Any, wider: float = 1) -> Array:
        n = min(len(self.rows.X), SUPPORT_ROWS)
        width = wider * np.ptp(self.rows.limits[variable]) * 0.14 * n**-0.2
        return np.exp(-np.square(np.subtract.outer(places, X[:, variable]) / width) / 2)


@dataclass(frozen=True, eq=False)
class Field:
    """A metric on a slice at each frame. Lengths are in units of the slice's sides."""

    cut: Slice
    views: Sequence[tuple[Any, Slice]]  # each frame's metric and slice
    shades: Array  # (frames, pixels, pixels, 3)
    support: Array  # (frames, pixels, pixels)
    places: Array  # (points, 2)
    values: Array  # (frames, points, 2): J's eigenvalues, the larger last; NaN far from all rows
    vectors: Array  # (frames, points, 2, 2), as rows
    circles: Array  # (frames, points, 2, 2): the semi-axes of equal steps in J + λI, at most 1

    def scale(self, frames: Any = slice(None)) -> float:
        """The √J to draw one grid cell long, judging by those frames."""
        sizes = np.sqrt(self.values[frames, :, 1])
        return float(np.nanquantile(np.append(sizes, 0), 0.95).clip(SMALLEST_SCALE))

    def alike(self, k: int, other: int) -> bool:
        """Whether two frames differ by under 1 %, as slices along an irrelevant variable do."""
        pairs = self.shades[[k, other]], np.sqrt(np.nan_to_num(self.values[[k, other]]))
        return all(np.abs(a - b).max() <= 0.01 * a.max() for a, b in pairs)

    def shading(self, strength: float = 0.6) -> Image:
        colors = 1 - np.float32(strength) * (1 - self.shades)
        if self.cut.rows.fades:
            colors = np.concatenate([colors, self.support[..., None]], axis=-1, dtype=np.float32)
        left, right, bottom, top = self.cut.limits.ravel().tolist()
        return Image(framed(colors, 3), (left, right, bottom, top), smooth=True, name="posterior")

    def layers(self, scale: float | None = None, strength: float = 0.6) -> list[Layer]:
        """The shading under segments and ellipses, of which `GLYPHS` shows one kind."""
        cell = self.cut.span / np.sqrt(len(self.places))
        sizes = np.sqrt(self.values[..., 1]) / (scale or self.scale())
        half = 0.46 * sizes.clip(0.02, LONGEST_SEGMENT)[..., None] * self.vectors[..., 1, :] * cell
        ends = framed(np.stack([self.places - half, self.places + half], axis=-2), 3)
        radii = framed(0.44 * self.circles * cell, 3)
        return [
            self.shading(strength),
            Lines(ends, BLACK, 0.15, name="segments", when={"glyph": "segments"}),
            Ellipses(self.places, radii, BLACK, 0.08, name="ellipses", when={"glyph": "ellipses"}),
        ]


def measure(
    metrics: Sequence[Any], cuts: Sequence[Slice], density: int = 11, pixels: int = 40
) -> Field:
    """The field of one metric and one slice for each frame. A single one serves every frame."""
    first, n = cuts[0], max(len(metrics), len(cuts))
    places, cells = first.grid(density), first.grid(pixels)
    # In two dimensions borders are often thinner than a cell, so J is averaged over each.
    within = (first.grid(3 if len(first.point) == 2 else 1) - first.limits.mean(axis=1)) / density
    spots = (places + within[:, None]).reshape(-1, 2)
    views = [(metrics[k % len(metrics)], cuts[k % len(cuts)]) for k in range(n)]
    shares, tensors, blends = [], [], []
    for metric, cut in views:
        shares.append(cut.rows.shares(metric, cut.lift(cells)).astype(np.float32))
        section = cut.section(metric, 2)
        F = factors(section, (spots - section.mean_) / section.units_) / section.units_
        tensors.append((F.mT @ F).reshape(len(within), -1, 2, 2).mean(axis=0))
        blends.append(np.diag(metric.blend_ / section.units_**2))
    support = np.broadcast_to([cut.support(pixels) for cut in cuts], (n, pixels, pixels))
    under = ((np.arange(density) + 0.5) * pixels / density).astype(int)
    shown = np.where(support[:, under][:, :, under] > 0.3, 1, np.nan).reshape(n, -1, 1)

    sides = np.outer(first.span, first.span)
    J, blend = np.array(tensors) * sides, np.array(blends)[:, None] * sides
    values, vectors = np.linalg.eigh(J)
    stiffness, axes = np.linalg.eigh(J + blend)
    longest = stiffness[..., :1].clip(1e-300).min(axis=1, keepdims=True)
    circles = (shown * np.sqrt(longest / stiffness.clip(longest)))[..., None] * axes.mT
    colors = class_shades(shares).reshape(n, pixels, pixels, 3)
    return Field(first, views, colors, support, places, shown * values.clip(0), vectors.mT, circles)
