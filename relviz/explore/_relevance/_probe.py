"""The probe: a point A with its rings of equal distance, and the shortest route to a point B."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from scipy.ndimage import map_coordinates

from relviz.equations import Array
from relviz.explore._base import Gesture
from relviz.explore._relevance._rows import Rows
from relviz.explore._relevance._slices import GAP, GLYPHS, Field, Slice, contours, framed
from relviz.metric import FisherMetric, factors, local_lengths, path_lengths
from relviz.plot import ACCENT, WHITE, Handle, Layer, Lines, Points, Text, number, percent, reading

# Each point is (across, up), and then the number of its slice unless that is 0.
Places: TypeAlias = tuple[tuple[Any, ...], ...]

RINGS = 4
NODES = 37  # along each side of the grid on which distances are found
FLAT = 0.01  # tr J over d λ, below which a step's length is all but Euclidean


class Survey(NamedTuple):
    """What a probe finds at each frame."""

    layers: list[list[Layer]]  # for each slice
    summary: Any = ""  # a line for the picture
    figures: Any = ""  # and more, for Details

    def over(self, ground: Sequence[Any], k: int = 0) -> list[Layer]:
        """The probe on slice k, above those layers, whose lines and names give way to it."""
        if not self.layers[k]:
            return list(ground)
        ground = [layer for layer in ground if layer.name != "names"]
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
    routed, views = homes[1:] == homes[:1], fields[homes[0]].views
    rings, routes, told = [], [], []
    for k in range(len(views)) if frame is None else [frame]:
        metric, cut = views[k]
        section, length = cut.section(metric, NODES), None
        distances = section.distances(ends[0])
        levels = distances.max() * np.arange(1, RINGS + 1) / (RINGS + 1)
        if routed:  # each round asks the model again, and only our own answer at once
            rounds = 2 * (frame is None) if isinstance(metric, FisherMetric) else 10
            route, length = section.geodesic(ends[0], ends[1], rounds)
            # The rings cut the route into equal parts, and the last passes through B.
            stops = (route[:: len(route) // RINGS][1:] - cut.limits[:, 0]) / cut.span * (NODES - 1)
            levels = map_coordinates(distances.T, stops.T, order=1, mode="nearest")
            routes.append(route)
        rings.append(contours(section.across, section.up, distances, levels))
        points = [fields[i].views[k][1].lift([xy]) for i, xy in zip(homes, ends, strict=True)]
        told.append(_words(section, fields[0].cut.rows, np.vstack(points), length))
    most = max(map(len, rings))
    rings = [np.vstack([xy, GAP.repeat(most - len(xy), axis=0)]) for xy in rings]
    layers[homes[0]].append(Lines(framed(rings, 2), ACCENT, 0.11, alpha=0.85, name="rings"))
    if routed:
        way = framed(routes, 2)
        layers[homes[0]] += [Lines(way, WHITE, 0.55), Lines(way, ACCENT, 0.28, name="route")]
    for letter, k, xy in zip("AB", homes, ends, strict=False):
        tag = Text(xy, letter, ACCENT, offset=(0.6, -0.8), bold=True, halo=True)
        layers[k] += [Points([xy], ACCENT, 0.95, WHITE, name=letter), tag, Handle(letter, [xy])]
    outside = any(tuple(xy) != place[:2] for xy, place in zip(ends, probe, strict=True))
    summaries, figures = zip(*told, strict=True)
    edge = " A point off the slice was moved to its edge." * outside
    return Survey(layers, framed([text + edge for text in summaries], 0), framed(figures, 0))


def _words(section: Any, rows: Rows, points: Array, route: float | None) -> tuple[str, str]:
    metric = section.metric
    Z = (points - metric.mean_) / metric.units_
    factor = factors(metric, Z[:1])[0]
    weights = np.square(factor).sum(axis=0)
    if weights.sum() <= FLAT * len(weights) * metric.blend_:
        summary = "At A nothing matters: distance there is only the Euclidean blend."
    else:
        order = np.argsort(-weights, kind="stable")[:3]
        shares = (f"{rows.names[i]} {percent(weights[i] / weights.sum())}" for i in order)
        summary = f"Relevance at A: {', '.join(shares)}."

    shown = list(range(len(weights))) if len(weights) <= 3 else section.axes
    factor = (factor * (weights > 1e-9 * weights.max() + 1e-16) / metric.units_)[:, shown]
    J = "; ".join(", ".join(number(cell, 2) for cell in row) for row in factor.T @ factor)
    where = ", ".join(f"{rows.names[i]} = {reading(points[0, i], rows.unit[i])}" for i in shown)
    figures = f"A: {where}. {_prediction(metric, rows, points[:1])}.\nJ = [{J}]"
    if len(points) == 2:
        a, b = Z[:, None]
        path, local = path_lengths(metric, a, b).item(), local_lengths(metric, a, b, metric.blend_)
        apart = float(np.linalg.norm(b - a))
        blend = np.sqrt(metric.blend_) * apart
        by_route = "" if route is None else f"{number(route, 2)} by the route, "
        summary = f"A to B: {by_route}{number(path, 2)} straight."
        summary += " That is the Euclidean blend alone." * bool(0 < path < 1.02 * blend)
        figures += (
            f"\nA to B: Euclidean {number(apart, 2)} sd, local {number(local.item(), 2)}, path "
            f"{number(path, 2)}. The Euclidean blend alone would give {number(blend, 2)}."
        )
    return summary, figures


def _prediction(metric: Any, rows: Rows, point: Array) -> str:
    if not rows.classes:
        return f"Prediction {number(metric.predict(rows.named(point, metric)).item())}"
    p = rows.shares(metric, point)[0]
    return ", ".join(f"{rows.classes[c]}: {percent(p[c])}" for c in np.argsort(-p)[:3])
