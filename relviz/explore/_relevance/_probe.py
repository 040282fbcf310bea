"""The probe: a point A with its rings of equal distance, and the shortest route to a point B."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from contourpy import contour_generator
from scipy.ndimage import map_coordinates

from relviz.equations import Array
from relviz.explore._base import Gesture
from relviz.metric import FisherMetric, Section, factors, local_lengths, path_lengths
from relviz.plot import (
    ACCENT,
    BLACK,
    WHITE,
    Handle,
    Layer,
    Lines,
    Points,
    Shapes,
    Text,
    number,
    percent,
    reading,
)
from relviz.slices import GLYPHS, Field, Rows, Slice, framed, with_gaps

# Each point is (across, up), and then the number of its slice unless that is 0.
Places: TypeAlias = tuple[tuple[Any, ...], ...]

RINGS = 4
NODES = 45  # along each side of the grid on which distances are found
FLAT = 0.01  # tr J over d λ, below which a step's length is all but Euclidean


class Survey(NamedTuple):
    """What a probe finds at each frame."""

    layers: list[list[Layer]]  # for each slice
    summary: Any = ""  # a line for the picture
    figures: Any = ""  # and more, for Details
    headline: Any = ""  # what a route shows

    def over(self, ground: Sequence[Any], k: int = 0) -> list[Layer]:
        """The probe on slice k, above those layers, whose glyphs give way to it."""
        if not self.layers[k]:
            return list(ground)
        paled = (replace(g, alpha=0.3) if g.name in GLYPHS.options else g for g in ground)
        return [*paled, *self.layers[k]]


def check_probe(probe: Any, n_slices: int) -> Places:
    def is_place(place: Any) -> bool:
        if not isinstance(place, tuple) or len(place) < 2:
            return False
        finite = all(isinstance(value, int | float) and np.isfinite(value) for value in place)
        return finite and place[2:] in [(), *((k,) for k in range(n_slices))]

    probe = probe or ()
    if not isinstance(probe, tuple) or len(probe) > 2 or not all(map(is_place, probe)):
        raise ValueError(f"probe must be a list of one or two points (across, up), not {probe!r}.")
    return probe


def moved_probe(probe: Places, gesture: Gesture, cut: Slice, k: int = 0) -> Places:
    """A drag moves its point. A click on slice k adds B to A, or else starts again."""
    if gesture.kind == "escape":
        return ()
    decimals = 2 - np.floor(np.log10(cut.span / 5)).astype(int)
    point = np.clip(gesture.point, *(cut.limits + np.outer(cut.span, (0.01, -0.01))).T).tolist()
    place = (*map(round, point, decimals.tolist()), *[k] * bool(k))
    if gesture.kind == "drag":
        return tuple(place if "AB"[i] == gesture.key else old for i, old in enumerate(probe))
    return (*probe, place) if len(probe) == 1 else (place,)


def survey(fields: Sequence[Field], probe: Places, frame: int | None = None) -> Survey:
    """The probe on these slices, at one frame or at all."""
    layers: list[list[Layer]] = [[] for _ in fields]
    if not probe:
        return Survey(layers)
    homes = [int(place[2]) % len(fields) if place[2:] else 0 for place in probe]
    ends = [np.clip(p[:2], *fields[k].cut.limits.T) for p, k in zip(probe, homes, strict=True)]
    routed, home = homes[1:] == homes[:1], fields[homes[0]]
    rings, routes, told = [], [], []
    for k in range(len(home.views)) if frame is None else [frame]:
        metric, cut = home.views[k]
        # Each round of relaxing asks the model again, and only our own answer at once.
        rounds = 2 * (frame is None) if isinstance(metric, FisherMetric) else 8
        outlines, route, length = _explored(metric, cut, ends[: 1 + routed], rounds)
        points = [fields[i].views[k][1].lift([xy]) for i, xy in zip(homes, ends, strict=True)]
        rings.append(outlines)
        routes.append(route)
        told.append(_words(metric, cut, np.vstack(points), length))
    most = max(len(xy) for outlines in rings for xy in outlines)
    padded = np.array([[xy[np.arange(most).clip(max=len(xy) - 1)] for xy in k] for k in rings])
    joined = np.where(np.isnan(padded), ends[0], padded)  # islands and holes meet at A, in no area
    layers[homes[0]] += [
        Shapes(framed(joined, 3), ACCENT, 0.08),
        Lines(framed(padded, 3), ACCENT, 0.07, alpha=0.8, name="rings"),
    ]
    if routed:
        way = framed(routes, 2)
        layers[homes[0]] += [
            Lines(ends, BLACK, dashed=True),
            Lines(way, WHITE, 0.5),
            Lines(way, ACCENT, 0.26, name="route"),
        ]
    for letter, k, xy in zip("AB", homes, ends, strict=False):
        tag = Text(xy, letter, ACCENT, offset=(0.6, -0.8), bold=True, halo=True)
        layers[k] += [Points([xy], ACCENT, 0.95, WHITE, name=letter), tag, Handle(letter, [xy])]
    outside = any(tuple(xy) != place[:2] for xy, place in zip(ends, probe, strict=True))
    edge = " A point off the slice was moved to its edge." * outside
    summaries, figures, headlines = zip(*told, strict=True)
    summary = framed([text + edge for text in summaries], 0)
    return Survey(layers, summary, framed(figures, 0), framed(headlines, 0) if routed else "")


def _explored(metric: Any, cut: Slice, ends: list[Array], rounds: int) -> tuple[Any, Any, Any]:
    """The rings round the first end, and the route to any second, with its length."""
    rough = cut.section(metric, 21)
    distances = rough.distances(ends[0])
    reach = _read(rough, distances, ends[-1][None])[0] if ends[1:] else 0.4 * distances.max()
    inside = np.vstack([rough.grid[distances.ravel() <= 1.1 * reach], *ends])
    box = np.array([inside.min(axis=0) - cut.span / 15, inside.max(axis=0) + cut.span / 15])
    fine = Section(metric, cut.point, cut.plane, box.clip(*cut.limits.T).T, NODES)
    distances, route, length = fine.distances(ends[0]), None, None
    levels = reach * np.arange(1, RINGS + 1) / RINGS
    if ends[1:]:  # the rings cut the route into equal parts, and the last passes through B
        route, length = fine.geodesic(ends[0], ends[1], rounds)
        levels = _read(fine, distances, route[:: len(route) // RINGS][1:])
    tracer: Any = contour_generator(fine.across, fine.up, distances, fill_type="OuterOffset")
    outlines = []
    for level in levels:
        pieces = zip(*tracer.filled(-1, level), strict=True)
        outlines.append(with_gaps(k for xy, starts in pieces for k in np.split(xy, starts[1:-1])))
    return outlines, route, length


def _read(section: Section, values: Array, places: Array) -> Array:
    """Values on a section's grid, interpolated at those places."""
    steps = (places - section.grid[0]) / np.ptp(section.grid, axis=0) * (len(values) - 1)
    return map_coordinates(values.T, steps.T, order=1, mode="nearest")


def _words(metric: Any, cut: Slice, points: Array, route: float | None) -> tuple[str, str, str]:
    rows, headline = cut.rows, ""
    Z = (points - metric.mean_) / metric.units_
    factor = factors(metric, Z[:1])[0]
    weights = np.square(factor).sum(axis=0)
    if weights.sum() <= FLAT * len(weights) * metric.blend_:
        summary = "At A nothing matters: distance there is only the Euclidean blend."
    else:
        order = np.argsort(-weights, kind="stable")[:3]
        shares = (f"{rows.names[i]} {percent(weights[i] / weights.sum())}" for i in order)
        summary = f"Relevance at A: {', '.join(shares)}."

    shown = list(range(len(weights))) if len(weights) <= 3 else list(cut.plane)
    factor = (factor * (weights > 1e-9 * weights.max() + 1e-16) / metric.units_)[:, shown]
    J = "; ".join(", ".join(number(cell, 2) for cell in row) for row in factor.T @ factor)
    where = ", ".join(f"{rows.names[i]} = {reading(points[0, i], rows.unit[i])}" for i in shown)
    figures = f"A: {where}. {_prediction(metric, rows, points[:1])}.\nJ = [{J}]"
    if len(points) == 2:
        a, b = Z[:, None]
        path, local = path_lengths(metric, a, b).item(), local_lengths(metric, a, b, metric.blend_)
        apart = float(np.linalg.norm(b - a))
        blend = np.sqrt(metric.blend_) * apart
        by_route = "" if route is None else f"{number(min(route, path), 2)} by the route, "
        summary = f"A to B: {by_route}{number(path, 2)} straight."
        summary += " That is the Euclidean blend alone." * bool(0 < path < 1.02 * blend)
        figures += (
            f"\nA to B: Euclidean {number(apart, 2)} sd, local {number(local.item(), 2)}, path "
            f"{number(path, 2)}. The Euclidean blend alone would give {number(blend, 2)}."
        )
        if route is not None and route < 0.95 * path:
            saved = percent(1 - route / path)
            headline = f"From A to B, going round is {saved} shorter than going straight"
        elif route is not None:
            headline = "From A to B, no route is much shorter than the straight one"
    return summary, figures, headline


def _prediction(metric: Any, rows: Rows, point: Array) -> str:
    if not rows.classes:
        return f"Prediction {number(metric.predict(rows.named(point, metric)).item())}"
    p = rows.shares(metric, point)[0]
    return ", ".join(f"{rows.classes[c]}: {percent(p[c])}" for c in np.argsort(-p)[:3])
