"""A metric on a cross-section: the posterior as a picture, and J as segments or ellipses."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from relviz.scenes._parts import class_entries, colorbar, legend, line_of, notes, sheet
from relviz.scenes._scene import (
    LEADING,
    Box,
    Choice,
    Ellipses,
    Image,
    Layer,
    Lines,
    Panel,
    Points,
    by,
)
from relviz.scenes._space import Section, Space
from relviz.scenes._style import BLACK, GLYPH, GREYS, WHITE, mixture, number, shorten, text_width

GLYPHS = Choice("glyph", "Draw the metric as", ("segments", "ellipses"))
SMALLEST_SCALE = 0.3  # so that a metric which is nearly zero looks nearly zero
LONGEST_SEGMENT = 2.5  # in grid cells


@dataclass(frozen=True, eq=False)
class Field:
    """A metric measured on a section at each frame. J is in the space's units."""

    section: Section
    shade: np.ndarray  # (frames, pixels, pixels): p(c₁|x); or RGB on a last axis
    places: np.ndarray  # (points, 2)
    eigenvalues: np.ndarray  # (frames, points, 2), of J in the plane, the larger last
    eigenvectors: np.ndarray  # (frames, points, 2, 2), as rows
    blends: np.ndarray  # (frames,): λ

    @property
    def sizes(self) -> np.ndarray:
        """The metric's length of one unit in the dominant direction."""
        return np.sqrt(self.eigenvalues[..., 1])

    def scale(self, frames: Any = slice(None)) -> float:
        """The size to draw one grid cell long, judging by those frames."""
        return max(SMALLEST_SCALE, float(np.quantile(self.sizes[frames], 0.99)))


def measure(slices: Sequence[tuple[Any, Section]], density: int, pixels: int = 48) -> Field:
    """The field of one (metric, section) pair for each frame. The sections are parallel."""
    first = slices[0][1]
    places, cells = first.grid(density), first.grid(pixels)
    shades, tensors = [], []
    for metric, section in slices:
        posterior = metric.predict_proba(section.lift(cells)).reshape(pixels, pixels, -1)
        two_classes = posterior.shape[-1] == 2
        shades.append(posterior[..., 0].astype(np.float32) if two_classes else mixture(posterior))
        factor = metric.metric_factor(section.lift(places))[..., section.plane] * section.unit
        tensors.append(factor.mT @ factor)
    values, vectors = np.linalg.eigh(tensors)
    blends = np.array([metric.blend_ for metric, _ in slices])
    return Field(first, np.array(shades), places, values.clip(0), vectors.mT, blends)


def field_layers(field: Field, scale: float) -> list[Layer]:
    """The posterior under segments and ellipses, of which `GLYPHS` shows one kind."""
    section = field.section
    cell = 2 * section.space.reach / np.sqrt(len(field.places)) * section.unit
    colors = GREYS if field.shade.ndim == 3 else None
    shade = Image(by(field.shade, "frame"), section.extent, colors, smooth=True, name="posterior")

    lengths = np.minimum(field.sizes / scale, LONGEST_SEGMENT)
    half = lengths[..., None] / 2 * field.eigenvectors[..., 1, :] * cell
    ends = by(np.stack([field.places - half, field.places + half], axis=-2), "frame")
    segments = Lines(ends, GLYPH, 1.6, name="segments", when={"glyph": "segments"})

    # Steps of one length under J + λI: a circle where the labels say nothing, else squeezed.
    blends = field.blends[:, None, None]
    radii = 0.36 * np.sqrt(blends / (field.eigenvalues + blends))[..., None] * field.eigenvectors
    semi_axes = by((radii * cell).astype(np.float32), "frame")
    rings = Ellipses(
        field.places, semi_axes, GLYPH, 1.2, name="ellipses", when={"glyph": "ellipses"}
    )
    return [shade, *cased(segments), *cased(rings)]


def cased(layer: Lines | Ellipses) -> list[Layer]:
    """The layer over a dark outline, which shows on any shade."""
    return [replace(layer, color=BLACK, width=layer.width + 1.4, name=""), layer]


def centre_marks(xy: Any) -> Points:
    return Points(xy, WHITE, 9, BLACK, name="centres")


def field_key(box: Box, space: Space, scale: float, marks: Sequence[Any] = ()) -> list[Panel]:
    """Two lines that explain the colours and the glyphs. `marks` join the classes' legend."""
    left, top, width, _ = box
    if len(space.classes) == 2:
        label = f"p({shorten(space.classes[0], 180)} | x)"
        greys = Image([], (0, 1, 0, 1), GREYS)
        shading = colorbar((left + width - 100, top + 3, 90, 10), greys, label)
        taken = text_width(label) + 120
    else:
        label = "Shade: classes mixed by p(c | x)"
        taken = text_width(label) + 10
        shading = notes((left + width - taken + 10, top, taken - 10, LEADING), label)
    segment = Lines([(2, 8), (18, 8)], GLYPH, 1.6)
    ellipse = Ellipses([(10, 8)], [[(3, 0), (0, 6)]], GLYPH, 1.2)
    size = f"√J = {number(scale, 2)} per standard deviation"
    meanings: dict[str, tuple[Lines | Ellipses, str]] = {
        "segments": (
            segment,
            f"dominant direction of J; a segment one grid step long means {size}",
        ),
        "ellipses": (
            ellipse,
            "steps of equal length in J + λI: narrow in the direction that matters",
        ),
    }
    below = (left, top + LEADING + 1, width - 110, LEADING)
    return [
        legend((left, top, width - taken, LEADING), [*marks, *class_entries(space.classes)]),
        shading,
        *(
            sheet(below, [*cased(sample), line_of(meaning, left=24)], when={"glyph": glyph})
            for glyph, (sample, meaning) in meanings.items()
        ),
    ]
