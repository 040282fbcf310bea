"""The probe: a point A with its rings of equal distance, and the shortest route to a point B."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from relviz.equations import Array
from relviz.explore._base import Gesture
from relviz.explore._relevance._slices import GAP, Slice, contours, framed
from relviz.metric import factors, local_lengths, path_lengths
from relviz.plot import (
    ACCENT,
    WHITE,
    Handle,
    Layer,
    Lines,
    Points,
    Text,
    Words,
    number,
    percent,
    reading,
)

# Each point is (across, up), and then the number of its slice unless that is 0.
Places: TypeAlias = tuple[tuple[Any, ...], ...]

RINGS = 5
FLAT = 0.01  # tr J over d λ, below which a step's length is all but Euclidean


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


def slice_of(place: tuple[Any, ...]) -> int:
    return int(place[2]) if len(place) > 2 else 0


def moved_probe(probe: Places, gesture: Gesture, cut: Slice, k: int = 0) -> Places:
    """A drag moves its point. A click on slice k adds B to A, or else starts again."""
    decimals = 2 - np.floor(np.log10(cut.span / 5)).astype(int)
    point = np.clip(gesture.point, *cut.limits.T).tolist()
    place = (*map(round, point, decimals.tolist()), *[k] * bool(k))
    if gesture.kind == "drag":
        return tuple(place if key == gesture.key else old for key, old in zip("AB", probe))  # noqa: B905
    return (*probe, place) if len(probe) == 1 else (place,)


def point_marks(place: tuple[Any, ...], letter: str, cut: Slice) -> list[Layer]:
    xy = np.clip([place[:2]], *cut.limits.T)
    return [
        Points(xy, ACCENT, 0.8, WHITE, name=letter),
        Text(xy[0], letter, ACCENT, offset=(0.5, -0.7), bold=True, halo=True),
        Handle(letter, xy),
    ]


@dataclass(frozen=True, eq=False)
class Survey:
    """What a probe finds at each frame."""

    ticks: tuple[Array, Array]
    distances: Array  # (frames, up, across): from A, within its slice
    routes: list[Array]  # to B, if it is on the same slice
    lengths: list[float]
    summary: Words
    figures: Words

    def spacing(self) -> float:
        return float(f"{np.median(self.distances.max(axis=(1, 2))) / RINGS:.1g}")

    def layers(self, spacing: float) -> list[Layer]:
        """Rings `spacing` apart; with a route, they give way to the one that it ends on."""
        levels: list[Any] = [spacing * np.arange(1, 2 * RINGS + 1)] * len(self.distances)
        if self.routes:
            levels = [[*levels[0][levels[0] < end - spacing / 3], end] for end in self.lengths]
        rings = [contours(*self.ticks, *pair) for pair in zip(self.distances, levels, strict=True)]
        layers: list[Layer] = [Lines(_padded(rings), ACCENT, 0.09, alpha=0.8, name="rings")]
        if self.routes:
            route = _padded(self.routes)
            layers += [Lines(route, WHITE, 0.45), Lines(route, ACCENT, 0.25, name="route")]
        return layers


def survey(metrics: Sequence[Any], *probe: tuple[Sequence[Slice], tuple[Any, ...]]) -> Survey:
    """`probe` has A, and perhaps B, each after its slices. A list of one serves every frame."""
    cuts = probe[0][0]
    places = [np.clip(place[:2], *on[0].limits.T) for on, place in probe]
    routed = len(probe) == 2 and probe[1][0][0].plane == cuts[0].plane
    distances, routes, lengths, told = [], [], [], []
    for k in range(max(len(metrics), len(cuts))):
        metric, cut = metrics[k % len(metrics)], cuts[k % len(cuts)]
        section = cut.section(metric)
        distances.append(section.distances(places[0]))
        if routed:
            route, length = section.geodesic(*places)
            routes.append(route)
            lengths.append(length)
        ends = [on[k % len(on)].lift([xy]) for (on, _), xy in zip(probe, places, strict=True)]
        told.append(_words(metric, cut, np.vstack(ends), lengths[-1] if routed else None))
    summary, figures = (framed(texts, 0) for texts in zip(*told, strict=True))
    ticks = section.across, section.up
    return Survey(ticks, np.array(distances), routes, lengths, summary, figures)


def _padded(lines: Sequence[Array]) -> Any:
    longest = max(map(len, lines))
    return framed([np.vstack([xy, GAP.repeat(longest - len(xy), axis=0)]) for xy in lines], 2)


def _words(metric: Any, cut: Slice, points: Array, route: float | None) -> tuple[str, str]:
    """A line for the picture, and the figures for Details."""
    rows, Z = cut.rows, (points - metric.mean_) / metric.units_
    factor = factors(metric, Z[:1])[0]
    J = factor.T @ factor
    order = np.argsort(-J.diagonal(), kind="stable")[:3]
    flat = J.trace() <= FLAT * len(J) * metric.blend_
    shares = (f"{rows.names[i]} {percent(J[i, i] / (J.trace() or 1))}" for i in order)
    matters = "nothing matters" if flat else f"{', '.join(shares)} of the metric"
    summary = f"At A: {matters}." + " Distance there is only the Euclidean blend." * bool(flat)

    shown = list(range(len(J))) if len(J) <= 3 else list(cut.plane)
    J = np.where(np.abs(J) > 1e-6 * J.max() + 1e-12, J, 0) / np.outer(metric.units_, metric.units_)
    cells = "; ".join("  ".join(number(J[i, j], 2) for j in shown) for i in shown)
    where = ", ".join(f"{rows.names[i]} = {reading(points[0, i], rows.unit[i])}" for i in shown)
    figures = [f"A: {where}. {_prediction(metric, cut, points[0])}.", f"J = [{cells}]"]
    if len(points) == 2:
        a, b = Z[:, None]
        path, local = path_lengths(metric, a, b), local_lengths(metric, a, b, metric.blend_)
        straight, apart = (
            number(path.item(), 2),
            np.linalg.norm(np.diff(points, axis=0) / rows.unit),
        )
        blend = np.sqrt(metric.blend_) * np.linalg.norm(b - a)
        summary = f"A to B: {straight} straight, from slice to slice."
        if route is not None:
            summary = f"A to B: {number(route, 2)} by the route, {straight} straight."
        summary += " That is the Euclidean blend alone." * bool(0 < path.item() < 1.02 * blend)
        figures.append(
            f"A to B: Euclidean {number(apart, 2)} sd, local {number(local.item(), 2)}, path "
            f"{straight}. With J = 0, the Euclidean blend alone would give {number(blend, 2)}."
        )
    return summary, "\n".join(figures)


def _prediction(metric: Any, cut: Slice, point: Array) -> str:
    rows, place = cut.rows, point[None, cut.plane]
    if not rows.classes:
        return f"Prediction {number(cut.section(metric).predict(place).item())}"
    p = cut.shares(metric, place)[0]
    return ", ".join(f"{rows.classes[c]}: {percent(p[c])}" for c in np.argsort(-p)[:3])
