"""The answer to one or two clicks on a cross-section, as panels to lay over the scene."""

from typing import Any

import numpy as np
from contourpy import contour_generator

from relviz.scenes._field import cased
from relviz.scenes._parts import line_of, sheet
from relviz.scenes._scene import Box, Layer, Lines, Panel, Points, Text
from relviz.scenes._space import Section
from relviz.scenes._style import ACCENT, WHITE, listing, number

CONTOUR = "#7fdbff"
INVITATION = "Click a slice to probe the metric, and again for a distance."


def probe(metric: Any, section: Section, points: np.ndarray, on: Panel, box: Box) -> list[Panel]:
    """Contours around the first point and routes to a second, with their numbers in `box`."""
    clicks = points[:, section.plane]
    layers, spacing = _contours(metric, section, points[0])
    readout = _describe(metric, section, points[0], box[2])
    if len(points) == 1:
        readout.append(line_of(f"Blue contours: path distance from A, every {number(spacing)}.", 4))
        readout.append(line_of("Click a second point, B. Click outside to clear.", 5))
    else:
        route, geodesic = metric.geodesic(*points)
        layers += cased(Lines(clicks, WHITE, 4, name="path"))
        layers += cased(Lines(route[:, section.plane], ACCENT, 2, name="geodesic"))
        readout.append(line_of(_lengths(metric, section, points, geodesic), 4, name="lengths"))
    layers.append(Points(clicks, ACCENT, 10, WHITE, name="clicks"))
    layers += [
        Text(uv, "AB"[k], offset=(8, -9), bold=True, halo=True) for k, uv in enumerate(clicks)
    ]
    return [on.overlaid(layers), sheet(box, readout, opaque=True, name=f"{on.name} readout")]


def _contours(metric: Any, section: Section, point: np.ndarray) -> tuple[list[Layer], float]:
    grid = section.grid(44)
    distances = metric.pairwise_distances(point[None], section.lift(grid)).reshape(44, 44)
    spacing = float(f"{distances.max() / 7:.1g}")
    u, v = grid.T.reshape(2, 44, 44)
    tracer: Any = contour_generator(u, v, distances, line_type="Separate")
    gap = np.full((1, 2), np.nan)
    pieces = [np.vstack([piece, gap]) for k in range(1, 11) for piece in tracer.lines(k * spacing)]
    return cased(Lines(np.vstack([gap, *pieces]), CONTOUR, 1.2, name="contours")), spacing


def _describe(metric: Any, section: Section, point: np.ndarray, width: float) -> list[Layer]:
    space = section.space
    posterior = metric.predict_proba(point[None])[0]
    shares = metric.local_relevance(point[None])[0]
    variables = list(range(len(point))) if len(point) <= 3 else list(section.plane)
    factor = metric.metric_factor(point[None])[0][:, variables]
    tensor, column = factor.T @ factor, 44 if len(point) <= 3 else 66
    left = width - column * len(variables)
    cell = (lambda v: f"{round(v, 2) + 0:.2f}") if len(point) <= 3 else (lambda v: number(v, 2))
    classes = (f"{space.classes[c]} {posterior[c]:.2f}" for c in np.argsort(-posterior))
    relevant = (f"{space.names[i]} {shares[i]:.0%}" for i in np.argsort(-shares, kind="stable"))
    return [
        line_of(f"A = {space.spell(point, variables)}", 0, bold=True),
        line_of(
            "p(c | A):\n" + listing(classes, left if len(point) <= 3 else width),
            1,
            name="posterior",
        ),
        line_of("Local relevance: " + listing(relevant, width - 110), 3, name="relevance"),
        line_of("J =" if len(point) <= 3 else "J in plane =", 1, left, align="right"),
        *(
            line_of(text.replace("-", "−"), 0, left + column * (k + 1), align="right", name=f"J{k}")
            for k, text in enumerate("\n".join(map(cell, values)) for values in tensor.T)
        ),
    ]


def _lengths(metric: Any, section: Section, points: np.ndarray, geodesic: float) -> str:
    a, b = points[:, None]
    euclidean = np.linalg.norm((b - a) / section.space.unit)
    local, path = (metric.pairwise_distances(a, b, method=m).item() for m in ("local", "path"))
    return (
        f"A to B: Euclidean {euclidean:.2f} sd, local {local:.2f},\n"
        f"path {path:.2f} (white), geodesic {geodesic:.2f} (pink, projected)"
    )
