"""A metric on a slice: the posterior as shading, and J as segments or ellipses."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from relviz.equations import Array
from relviz.metric import Metric, Section
from relviz.plot import BLACK, Choice, Ellipses, Image, Layer, Lines, by, class_shades
from relviz.slices._sampled import sampled_plane
from relviz.slices._slice import Slice

GLYPHS = Choice("glyph", "Metric as", ("segments", "ellipses"))
SMALLEST_SCALE = 1.8  # so that a metric which is nearly zero looks nearly zero


def framed(values: ArrayLike, ndim: int) -> Any:
    """Values of `ndim` axes as they are, or by frame if they have one more."""
    values = np.asarray(values)
    if values.ndim == ndim:
        return values
    return by(values, "frame") if len(values) > 1 else values[0]


@dataclass(frozen=True, eq=False)
class Field:
    """A metric on a slice at each frame. Lengths are in units of the slice's sides."""

    cut: Slice  # the first frame's
    views: Sequence[tuple[Metric, Slice]]  # each frame's metric and slice
    shades: Array  # (frames, pixels, pixels, 3)
    support: Array  # (frames, pixels, pixels)
    places: Array  # (points, 2)
    values: Array  # (frames, points, 2): J's eigenvalues, the larger last; NaN far from all rows
    vectors: Array  # (frames, points, 2, 2), as rows
    circles: Array  # (frames, points, 2, 2): the semi-axes of equal steps in J + λI, at most 1

    @cached_property
    def sampled(self) -> Callable[[int], Section]:
        """From a frame to its plane, on which a drag is as quick for a forest as for a formula."""
        return lru_cache(1)(lambda frame: sampled_plane(*self.views[frame]))

    def scale(self, frames: int | slice = slice(None)) -> float:
        """The √J to draw one grid cell long, judging by those frames."""
        sizes = np.sqrt(self.values[frames, :, 1])
        return float(np.nanquantile(np.append(sizes, 0), 0.95).clip(SMALLEST_SCALE))

    def shading(self, strength: float = 0.6) -> Image:
        """p(c|x) in the classes' colours, which fade where there are no rows."""
        colors = 1 - np.float32(strength) * (1 - self.shades)
        if self.cut.rows.fades:
            colors = np.concatenate([colors, self.support[..., None]], axis=-1, dtype=np.float32)
        return self.cut.image(framed(colors, 3))

    def layers(self, scale: float | None = None, strength: float = 0.6) -> list[Layer]:
        """The shading under segments and ellipses, of which `GLYPHS` shows one kind."""
        cell = self.cut.numeric * self.cut.span / np.sqrt(len(self.places))
        sizes = np.sqrt(self.values[..., 1:]) / (scale or self.scale())
        half = 0.46 * sizes.clip(0.02, 1.5) * self.vectors[..., 1, :] * cell
        ends = framed(np.stack([self.places - half, self.places + half], axis=-2), 3)
        radii = framed(0.44 * self.circles * cell, 3)
        return [  # an eigenvector's sign may flip between frames, so neither glyph can glide
            self.shading(strength),
            Lines(ends, BLACK, 0.15, name="segments", when={"glyph": "segments"}, jumps=True),
            Ellipses(
                self.places,
                radii,
                BLACK,
                0.08,
                name="ellipses",
                when={"glyph": "ellipses"},
                jumps=True,
            ),
        ]


def measure(
    metrics: Sequence[Metric], cuts: Sequence[Slice], density: int = 11, pixels: int = 40
) -> Field:
    """The field of one metric and one slice for each frame. A single one serves every frame."""
    first, n = cuts[0], max(len(metrics), len(cuts))
    places, cells = first.grid(density), first.grid(pixels)
    # In two dimensions borders are often thinner than a cell, so J is averaged over each.
    within = (first.grid(3 if len(first.point) == 2 else 1) - first.limits.mean(axis=1)) / density
    spots = (places + first.numeric * within[:, None]).reshape(-1, 2)
    views = [(metrics[k % len(metrics)], cuts[k % len(cuts)]) for k in range(n)]
    shares, tensors, blends = [], [], []
    for metric, cut in views:
        shares.append(cut.rows.shares(metric, cut.lift(cells)).astype(np.float32))
        section = Section(metric, cut.point, cut.plane, size=2)
        F = section.metric_factor(spots) * cut.span * cut.numeric
        tensors.append((F.mT @ F).reshape(len(within), -1, 2, 2).mean(axis=0))
        blends.append([np.diag(metric.blend_ * (cut.span / section.units_) ** 2)])
    support = np.broadcast_to([cut.support(pixels) for cut in cuts], (n, pixels, pixels))
    shown = np.array([cut.among_rows(density).reshape(-1, 1) for cut in cuts])

    values, vectors = np.linalg.eigh(tensors)
    stiffness, axes = np.linalg.eigh(np.add(tensors, blends))
    softest = stiffness[..., :1].clip(1e-300).min(axis=1, keepdims=True)
    circles = (shown * np.sqrt(softest / stiffness.clip(softest)))[..., None] * axes.mT
    colors = class_shades(shares).reshape(n, pixels, pixels, 3)
    return Field(first, views, colors, support, places, shown * values.clip(0), vectors.mT, circles)
