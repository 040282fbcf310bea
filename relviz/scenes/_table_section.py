"""Cross-sections through a table's metric, which move with the rows and fade away from them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.spatial import KDTree

from relviz.scenes._field import GLYPHS, Field, field_key, field_layers, measure
from relviz.scenes._parts import class_entries, notes
from relviz.scenes._scene import Choice, Image, Panel, Points, Scene, by
from relviz.scenes._space import Section, Space
from relviz.scenes._style import BLACK, class_colors, mixture, reading, shorten, wrap

SLICES = 7
DENSITY, PIXELS = 21, 48
MOST_DOTS = 250  # in a slice
NEAR, FAR = 0.3, 0.9  # standard deviations from a row at which fading starts and ends
BOX = (76, 14, 400, 400)


def section_scene(
    metric: Any,
    space: Space,
    X: np.ndarray,
    y: np.ndarray,
    planes: Sequence[tuple[int, int]],
    ranked: Sequence[int],
) -> Scene:
    """One section for each plane. Frames move it along the first of `ranked` that it hides."""
    labels = [" and ".join(space.names[i] for i in plane) for plane in planes]
    hidden = [[i for i in ranked if i not in plane] for plane in planes]
    slabs = [_slabs(X[:, rest[0]]) if rest else [np.arange(len(X))] for rest in hidden]
    n_frames = max(map(len, slabs))
    panels: list[Panel] = []
    for label, plane, rest, own in zip(labels, planes, hidden, slabs, strict=True):
        by_frame = [own[frame * len(own) // n_frames] for frame in range(n_frames)]
        parts = _panels(metric, space, X, y, plane, rest, by_frame)
        when = {"section": label} if len(planes) > 1 else {}
        panels += [replace(panel, when={**panel.when, **when}) for panel in parts]
    description = (
        f"A cross-section of {labels[0]}. Shades give the class probabilities, and segments the "
        "direction in which they change fastest. It fades where there are no rows."
    )
    captions = [f"slice {k + 1} of {n_frames}" for k in range(n_frames)]
    choices = [Choice("section", "Plane", labels)] * (len(planes) > 1)
    return Scene(panels, description, captions, n_frames // 2, [*choices, GLYPHS])


def _panels(
    metric: Any,
    space: Space,
    X: np.ndarray,
    y: np.ndarray,
    plane: tuple[int, int],
    hidden: list[int],
    slabs: list[np.ndarray],
) -> list[Panel]:
    # Frame the rows, not the mean: a skewed variable has none on one side.
    low, high = np.quantile(X, [0.002, 0.998], axis=0)
    reach = max(1.0, 0.56 * ((high - low) / space.unit)[list(plane)].max())
    space = replace(space, middle=(low + high) / 2, reach=float(reach))
    sections = [Section(space, plane, X[slab].mean(axis=0)) for slab in slabs]
    field = measure([(metric, section) for section in sections], DENSITY, PIXELS)
    trees = [KDTree(X[slab][:, plane] / sections[0].unit) for slab in slabs]

    def presence(places: np.ndarray) -> np.ndarray:
        gaps = np.array([tree.query(places / sections[0].unit)[0] for tree in trees])
        return np.interp(gaps, (NEAR, FAR), (1, 0))

    near = presence(field.places) > 0.3
    scale = replace(field, eigenvalues=field.eigenvalues[near][None]).scale() if near.any() else 1
    field = replace(field, eigenvalues=np.where(near[..., None], field.eigenvalues, np.nan))
    _, *glyphs = field_layers(field, scale)
    shade = _faded(field, presence(sections[0].grid(PIXELS)))
    dots = _dots(X[:, plane], y, slabs, len(space.classes))
    told = [wrap(_whereabouts(space, X, slab, hidden), 320) for slab in slabs]
    brief = [shorten(name, max(70, 560 / len(space.classes) - 30)) for name in space.classes]
    return [
        sections[0].panel(BOX, [shade, *dots, *glyphs], name="section"),
        notes((504, 14, 330, 400), by(told, "frame"), name="whereabouts"),
        *field_key((8, 456, 828, 34), replace(space, classes=()), scale, class_entries(brief)),
    ]


def _slabs(values: np.ndarray) -> list[np.ndarray]:
    """Overlapping thirds of the rows, from the lowest values up; or each of a few values' rows."""
    if len(distinct := np.unique(values)) <= SLICES:
        return [np.flatnonzero(values == value) for value in distinct]
    shares = np.linspace((0, 1 / 3), (2 / 3, 1), SLICES)
    spans = np.unique(np.quantile(values, shares, method="nearest"), axis=0)
    return [np.flatnonzero((values >= low) & (values <= high)) for low, high in spans]


def _faded(field: Field, presence: np.ndarray) -> Image:
    colors = field.shade
    if colors.ndim == 3:  # two classes: on a grey scale, one of them would look like no data
        colors = mixture(np.stack([colors, 1 - colors], axis=-1))
    opacity = 0.05 + 0.55 * presence.reshape(*colors.shape[:-1], 1)
    pixels = np.concatenate([colors, opacity], axis=-1)
    return Image(by(pixels, "frame"), field.section.extent, smooth=True, name="posterior")


def _dots(xy: np.ndarray, y: np.ndarray, slabs: list[np.ndarray], n_classes: int) -> list[Points]:
    colors, layers = np.array(class_colors(n_classes)), []
    for frame, slab in enumerate(slabs):
        rows, when = slab[:MOST_DOTS], {"frame": frame}
        layers.append(Points(xy[rows], colors[y[rows]].tolist(), 6, BLACK, name="rows", when=when))
    return layers


def _whereabouts(space: Space, X: np.ndarray, slab: np.ndarray, hidden: list[int]) -> str:
    """Which rows a slice shows, and where it holds the variables that it hides."""
    some = f", {MOST_DOTS} of them drawn" * (len(slab) > MOST_DOTS)
    if not hidden:
        return f"The plane holds all {len(slab):,} rows{some}."
    along, values, through = hidden[0], X[slab, hidden[0]], X[slab].mean(axis=0)
    low, high = (reading(v, space.unit[along]) for v in (values.min(), values.max()))
    span = low if low == high else f"{low} to {high}"
    held = [
        f"{shorten(space.names[i], 200)}: {through[i]:.0%} of rows"
        if " = " in space.names[i]  # one category of a variable
        else space.value(i, through[i], 310)
        for i in hidden[:12]
    ]
    return "\n".join(
        [
            f"The slider moves the slice along {shorten(space.names[along], 250)}.\n",
            f"Here it is {span}: {len(slab):,} rows{some}. "
            "The hidden variables are held at those rows' means:\n",
            *held,
            *[f"and {len(hidden) - 12:,} more"] * (len(hidden) > 12),
        ]
    )
