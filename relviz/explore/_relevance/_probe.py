"""The probe: a point A with its rings of equal distance, and the shortest route to a point B."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from contourpy import contour_generator
from numpy.typing import ArrayLike

from relviz.equations import Array
from relviz.explore._base import Gesture
from relviz.explore._relevance._rows import ranked
from relviz.metric import Metric, Section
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
    Varying,
    Words,
    number,
    percent,
    stacked,
)
from relviz.slices import GLYPHS, Field, Slice, framed, on_grid, with_gaps

# Each point is (across, up), and then the number of its slice unless that is 0.
Probe: TypeAlias = Sequence[Sequence[float]]

RINGS = 4
PLACES = 11  # along each side of the slice, to which a page can move the probe
NODES = 45  # along each side of the grid on which distances are found


class ProbeResult(NamedTuple):
    """What a probe finds at each frame."""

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
    def is_point(point: Sequence[float]) -> bool:
        if not isinstance(point, tuple) or len(point) < 2 or point[2:] not in [(), (0,), (1,)]:
            return False
        return all(isinstance(value, int | float) and np.isfinite(value) for value in point)

    probe = probe or ()
    if not isinstance(probe, tuple) or len(probe) > 2 or not all(map(is_point, probe)):
        raise ValueError(f"probe must be a list of one or two points (across, up), not {probe!r}.")
    return probe


def moved_probe(probe: Probe, gesture: Gesture, cut: Slice, k: int = 0) -> Probe:
    """A drag moves its point. A click on slice k adds B to A, or else starts again."""
    if gesture.kind == "escape":
        return ()
    xy = cut.rows.rounded(np.clip(gesture.point, *cut.ticks(50)[:, [0, -1]].T), cut.plane)  # inside
    point = (*xy, k) if k else xy
    if gesture.kind == "drag":
        return tuple(point if "AB"[i] == gesture.key else old for i, old in enumerate(probe))
    return (*probe, point) if len(probe) == 1 else (point,)


def probed_everywhere(
    draw: Callable[[Probe, int], Scene], probe: Probe, cut: Slice, frame: int
) -> Scene:
    """For a page with no kernel: the picture with the probe's last point at each of many places."""
    places = np.unique(cut.grid(PLACES), axis=0)
    scene = stacked([draw((*probe[:-1], tuple(xy)), frame) for xy in places], "place")
    return replace(scene, hint=f"Tap the picture to move {'B' if probe[1:] else 'the probe'}.")


def run_probe(fields: Sequence[Field], probe: Probe, frame: int | None = None) -> ProbeResult:
    """The probe on these slices at one frame or at all.

    Its curves are sought on a fine sample of each slice, and then measured by the model itself.
    """
    layers: list[list[Layer]] = [[] for _ in fields]
    if not probe:
        return ProbeResult(layers)
    homes = [int(point[2]) % len(fields) if point[2:] else 0 for point in probe]
    field, cuts = fields[homes[0]], [fields[k].cut for k in homes]
    inside = [np.clip(p[:2], *cut.limits.T) for p, cut in zip(probe, cuts, strict=True)]
    ends = [c.rows.real(c.lift(xy[None]))[0, c.plane] for c, xy in zip(cuts, inside, strict=True)]
    routed = homes[1:] == homes[:1] and field.cut.numeric.all()
    rings, routes, texts, searched = [], [], [], None
    for k in range(len(field.views)) if frame is None else [frame]:
        metric, cut = field.views[k]
        if searched is None or not _alike(field, k, searched):
            searched, (outlines, route) = k, _search(field.sampled(k), cut, ends[: 1 + routed])
        points = [fields[i].views[k][1].lift(xy[None]) for i, xy in zip(homes, ends, strict=True)]
        rings.append(outlines)
        routes.append(route)
        texts.append(_describe(metric, cut, np.vstack(points), route))

    most = max(len(xy) for outlines in rings for xy in outlines)
    padded = np.array([[xy.take(range(most), 0, mode="clip") for xy in k] for k in rings])
    layers[homes[0]].append(Lines(framed(padded, 3), ACCENT, 0.07, name="rings", jumps=True))
    if routed:
        layers[homes[0]] += walk_marks([ends], routes, jumps=True)
    for letter, k, xy in zip("AB", homes, ends, strict=False):
        layers[k] += end_marks(letter, xy[None])
    summary, details, headline = (framed(column, 0) for column in zip(*texts, strict=True))
    if not np.array_equal(inside, [point[:2] for point in probe]):
        summary = summary, " A point off the slice was moved to its edge."
    return ProbeResult(layers, summary, details, headline if routed else "")


def walk_marks(
    straights: ArrayLike, routes: ArrayLike, draped: bool = False, jumps: bool = False
) -> list[Layer]:
    """The shortest route and the straight line, each given at one frame or at all."""
    line = partial(Lines, draped=draped, jumps=jumps)
    return [
        line(framed(routes, 2), WHITE, 0.5),
        line(framed(routes, 2), ACCENT, 0.26, name="route"),
        line(framed(straights, 2), BLACK, 0.14, dashed=True, name="straight"),
    ]


def end_marks(letter: str, xy: Array | Varying) -> list[Layer]:
    """A or B, which can be dragged."""
    tag = Text(xy, letter, ACCENT, offset=(0.6, -0.8), bold=True, halo=True)
    return [Points(xy, ACCENT, 0.95, WHITE, name=letter), tag, Handle(letter, xy)]


def _alike(field: Field, k: int, other: int) -> bool:
    """Whether two frames look the same, so that one search draws both. Each has its own numbers."""
    pairs = field.shades[[k, other]], np.sqrt(np.nan_to_num(field.values[[k, other]]))
    return all(np.abs(a - b).max() <= 0.01 * a.max() for a, b in pairs)


def _search(plane: Section, cut: Slice, ends: list[Array]) -> tuple[list[Array], Array]:
    """The rings round the first end, and the route to any second.

    A rough grid finds the box that holds them, and a fine grid in that box finds them. No curve
    runs along a category, so there are none.
    """
    if not cut.numeric.all():
        return [with_gaps([])], np.empty((0, 2))
    rough = Section(plane, ends[0], limits=cut.limits, size=21)
    distances = rough.distances(ends[0])
    reach = on_grid(rough, distances, ends[1][None])[0] if ends[1:] else 0.4 * distances.max()
    inside = np.vstack([rough.grid[distances.ravel() <= 1.1 * reach], *ends])
    box = np.array([inside.min(axis=0) - cut.span / 15, inside.max(axis=0) + cut.span / 15])
    fine = Section(plane, ends[0], limits=box.clip(*cut.limits.T).T, size=NODES)
    distances, route = fine.distances(ends[0]), np.empty((0, 2))
    levels = np.linspace(0, reach, RINGS + 1)
    if ends[1:]:  # the rings cut the route into equal parts, and the last passes through B
        route = fine.geodesic(ends[0], ends[1], rounds=8)[0]
        levels = on_grid(fine, distances, route[:: len(route) // RINGS])
    tracer: Any = contour_generator(fine.across, fine.up, distances, line_type="Separate")
    return [with_gaps(tracer.lines(level)) for level in levels[1:]], route


def _describe(metric: Metric, cut: Slice, points: Array, route: Array) -> tuple[str, str, str]:
    """The summary, the details and the headline of one frame."""
    rows, geometry = cut.rows, metric.geometry_
    Z = metric.scaled(np.vstack([points, cut.lift(route)]))
    F = geometry.factors(Z[:1])[0].round(9)
    summary = "At A little matters: distance there is mostly the Euclidean blend."
    if np.vdot(F, F) > metric.blend_:
        shares = metric.local_relevance(rows.named(points[:1], metric))[0]
        summary = f"Relevance at A: {_largest(rows.names, shares)}."

    shown = list(cut.plane if rows.is_wide else range(len(rows.names)))
    F = (F / metric.units_)[:, shown]
    J = "; ".join(", ".join(number(cell, 2) for cell in row) for row in F.T @ F)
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
        return f"A to B: {number(path, 2)} straight.", details, ""
    # On a rough posterior, as a forest's is, more stops make any line longer. So both get as many.
    walks = [geometry.embed(stops) for stops in (Z[2:], np.linspace(Z[0], Z[1], len(route)))]
    lengths = np.linalg.norm(np.diff(walks, axis=1), axis=2).sum(axis=1)
    shortest, straight = lengths.min(), lengths[1]
    saved = percent(1 - shortest / straight if straight else 0)
    summary = f"A to B: {number(shortest, 2)} by the route, {number(straight, 2)} straight."
    return summary, details, f"From A to B, the best route is {saved} shorter than going straight"


def _largest(names: Sequence[str], shares: Array) -> str:
    return ", ".join(f"{names[i]}: {percent(shares[i])}" for i in ranked(shares)[:3])
