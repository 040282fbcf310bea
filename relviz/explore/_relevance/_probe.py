"""The probe: a point A with its rings of equal distance, and the shortest route to a point B."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np
from contourpy import contour_generator
from numpy.typing import ArrayLike

from relviz.equations import Array, shares
from relviz.explore._base import Exhibit, Gesture
from relviz.explore._relevance._rows import ranked
from relviz.metric import Metric
from relviz.plot import (
    ACCENT,
    BLACK,
    WHITE,
    Handle,
    Layer,
    Lines,
    Points,
    Scene,
    Text,
    Words,
    number,
    percent,
    stacked,
)
from relviz.slices import GLYPHS, Field, Slice, on_grid, with_gaps

# Each point is (across, up), and then the number of its slice unless that is 0.
Probe: TypeAlias = Sequence[Sequence[float]]

RINGS = 4
PLACES = 11  # along each side of the slice, to which a page can move the probe


@dataclass(frozen=True)
class ProbeResult:
    """What a probe finds, at one frame or by frame."""

    layers: list[list[Layer]]  # for each slice
    summary: Words = ""  # a line for the picture
    details: Words = ""
    headline: Words = ""  # if there is a route

    def over(self, ground: Sequence[Layer], k: int = 0) -> list[Layer]:
        """The probe on slice k, above those layers, whose glyphs give way to it."""
        pale: dict[str, Any] = {"alpha": 0.3} if self.layers[k] else {}
        ground = [replace(g, **pale) if g.name in GLYPHS.options else g for g in ground]
        return [*ground, *self.layers[k]]


def check_probe(probe: Probe | None) -> Probe:
    probe = probe or ()
    with suppress(TypeError):
        if len(probe) <= 2 and all(len(p) in (2, 3) and np.isfinite(p).all() for p in probe):
            return probe
    raise ValueError(f"probe must be a list of one or two points (across, up), not {probe!r}.")


def moved_probe(probe: Probe, gesture: Gesture, cut: Slice, k: int = 0) -> Probe:
    """A drag moves its point. A click on slice k adds B to A, or else starts again."""
    if gesture.kind == "escape":
        return ()
    xy = cut.rows.rounded(gesture.point.clip(*cut.limits.T), cut.plane)
    point = (*xy, k) if k else xy
    if gesture.kind == "drag":
        return tuple(point if "AB"[i] == gesture.key else old for i, old in enumerate(probe))
    return (*probe, point) if len(probe) == 1 else (point,)


def probed_exhibit(
    draw: Callable[[Probe, int | None], Scene],
    probe: Probe,
    cut: Slice,
    on_slice: Callable[[Gesture], Gesture] = lambda gesture: gesture,
    **options: Any,
) -> Exhibit:
    """An exhibit whose probe can be moved. `draw` takes a probe, and one frame or None for all."""

    def moved(gesture: Gesture) -> Probe:
        return moved_probe(probe, on_slice(gesture), cut)

    def touched(frame: int) -> Scene:
        places = np.unique(cut.grid(PLACES), axis=0)
        scene = stacked([draw((*probe[:-1], tuple(xy)), frame) for xy in places], "place")
        return replace(scene, hint=f"Tap the picture to move {'B' if probe[1:] else 'the probe'}.")

    return Exhibit(
        draw(probe, None),
        respond=lambda gesture: {"probe": moved(gesture) or None},
        preview=lambda gesture: draw(moved(gesture), gesture.frame),
        touched=touched,
        **options,
    )


def run_probe(fields: Sequence[Field], probe: Probe, frame: int | None = None) -> ProbeResult:
    """The probe on these slices, at one frame or at all. A point off its slice goes to the edge.

    Its curves are sought on a sample of the slice, and frames that look the same share them.
    Every frame's numbers come from the model itself.
    """
    if not probe:
        return ProbeResult([[] for _ in fields])
    homes = [int(point[2]) % len(fields) if point[2:] else 0 for point in probe]
    ends = [fields[i].cut.nearest(point[:2]) for i, point in zip(homes, probe, strict=True)]
    field, results, searched = fields[homes[0]], [], None
    for k in range(len(field.views)) if frame is None else [frame]:
        if searched is None or not np.allclose(field.shades[k], searched, atol=0.01):
            searched = field.shades[k]
            curves, route = _search(field, k, ends[: homes.count(homes[0])])
        layers, points = [curves.copy() if each is field else [] for each in fields], []
        for letter, i, xy in zip("AB", homes, ends, strict=False):
            layers[i] += end_marks(letter, xy[None])
            points.append(fields[i].views[k][1].lift(xy[None]))
        results.append(ProbeResult(layers, *_describe(*field.views[k], np.vstack(points), route)))
    return stacked(results, "frame")


def lengths(walks: ArrayLike) -> Array:
    """The length of each line through points (..., stops, coordinates)."""
    return np.linalg.norm(np.diff(walks, axis=-2), axis=-1).sum(axis=-1)


def walk_marks(straight: ArrayLike, route: ArrayLike, **options: Any) -> list[Layer]:
    """The shortest route and the straight line."""
    return [
        Lines(route, WHITE, 0.5, **options),
        Lines(route, ACCENT, 0.26, name="route", **options),
        Lines(straight, BLACK, 0.14, dashed=True, name="straight", **options),
    ]


def end_marks(letter: str, xy: Array) -> list[Layer]:
    """A or B, which can be dragged."""
    tag = Text(xy, letter, ACCENT, offset=(0.6, -0.8), bold=True, halo=True)
    return [Points(xy, ACCENT, 0.95, WHITE, name=letter), tag, Handle(letter, xy)]


def _search(field: Field, frame: int, ends: list[Array]) -> tuple[list[Layer], Array]:
    """The rings round the first end and the walks to any second, as layers; and the route."""
    walks: list[Layer] = []
    route = np.empty((0, 2))
    if not field.cut.numeric.all():  # no curve runs along a category
        return walks, route
    plane = field.sampled(frame)
    distances = plane.distances(ends[0])
    levels = np.linspace(0, 0.4 * distances.max(), RINGS + 1)
    if ends[1:]:  # the rings cut the route into equal parts, and the last passes through B
        route = plane.geodesic(ends[0], ends[1], rounds=8)[0]
        levels = on_grid(plane, distances, route[:: len(route) // RINGS])
        walks = walk_marks(np.array(ends), route, jumps=True)
    tracer: Any = contour_generator(plane.across, plane.up, distances, line_type="Separate")
    rings = with_gaps(line for level in levels[1:] for line in tracer.lines(level))
    return [Lines(rings, ACCENT, 0.07, name="rings", jumps=True), *walks], route


def _describe(metric: Metric, cut: Slice, points: Array, route: Array) -> tuple[str, str, str]:
    """The summary, the details and the headline of one frame."""
    rows, geometry = cut.rows, metric.geometry_
    Z = metric.scaled(np.vstack([points, cut.lift(route)]))
    F = geometry.factors(Z[:1])[0].round(9) / metric.units_
    changes = np.square(F * metric.scale_).sum(axis=0)  # J's diagonal, in standard units
    summary = "At A little matters: distance there is mostly the Euclidean blend."
    if changes.sum() > metric.blend_:
        summary = f"Relevance at A: {_largest(rows.names, shares(changes))}."

    shown = list(cut.plane if rows.is_wide else range(len(rows.names)))
    J = "; ".join(", ".join(number(cell, 2) for cell in row) for row in F.T[shown] @ F[:, shown])
    where = ", ".join(f"{rows.names[i]} = {rows.reading(i, points[0, i])}" for i in shown)
    if rows.classes:
        prediction = _largest(rows.classes, rows.shares(metric, points)[0])
    else:
        prediction = f"Prediction {number(metric.predict(rows.named(points, metric)).item(0))}"
    details = f"A: {where}. {prediction}.\nJ = [{J}]"
    if len(points) == 1:
        return summary, details, ""

    path = geometry.path_lengths(Z[:1], Z[1:2]).item()  # Z is A, B and then the route
    apart = float(np.linalg.norm(geometry.differences(*points) / metric.scale_))
    local = geometry.local_distances(Z[:1], Z[1:2], metric.blend_).item()
    details += (
        f"\nA to B: Euclidean {number(apart, 2)} sd, local {number(local, 2)}, path "
        f"{number(path, 2)}."
    )
    if not len(route):
        return summary, details, ""
    # On a rough posterior, as a forest's is, more stops make any line longer. So both get as many.
    walks = [geometry.embed(stops) for stops in (Z[2:], np.linspace(Z[0], Z[1], len(route)))]
    by_route, straight = lengths(walks)
    shortest = min(by_route, straight)
    saved = percent(1 - shortest / straight if straight else 0)
    summary = f"A to B: {number(shortest, 2)} by the route, {number(straight, 2)} straight."
    return summary, details, f"From A to B, the best route is {saved} shorter than going straight"


def _largest(names: Sequence[str], parts: Array) -> str:
    return ", ".join(f"{names[i]}: {percent(parts[i])}" for i in ranked(parts)[:3])
