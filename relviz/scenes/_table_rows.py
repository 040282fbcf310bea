"""A table's rows on a map and in t-SNE. Pointing shows the rows and their local relevance."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from relviz.scenes._maps import map_image, map_panel, share_colors, unit_places
from relviz.scenes._parts import class_entries, colorbar, legend, line_of, notes, sheet
from relviz.scenes._scene import (
    ANY,
    LEADING,
    Axis,
    Choice,
    Layer,
    Lines,
    Panel,
    Points,
    Scene,
    Targets,
    Text,
    by,
)
from relviz.scenes._style import ACCENT, WHITE, class_colors, listing, shorten, text_width, wrap

SIDE = 330
LEFTS = (60, 450)
BARS = 4
READOUT = (8, 408, 828, 84)


@dataclass(frozen=True, eq=False)
class Rows:
    labels: Sequence[str]  # from the table's index
    y: np.ndarray
    relevance: np.ndarray  # (rows, variables): each variable's local share
    variables: Sequence[str]
    classes: Sequence[str]


def map_scene(rows: Rows, units: np.ndarray, planes: Mapping[str, np.ndarray]) -> Scene:
    """Class shares beside one component plane. `units` has each row's unit."""
    shape = next(iter(planes.values())).shape
    members = [np.flatnonzero(units == unit) for unit in range(shape[0] * shape[1])]
    hits = np.array([np.bincount(rows.y[m], minlength=len(rows.classes)) for m in members])
    crowded = len(rows.classes) > 7  # mixed colours no longer tell the classes apart
    words = [rows.classes[h.argmax()] if crowded else str(h.sum()) for h in hits]
    fit = max(map(text_width, words)) <= SIDE / shape[1] - 2
    counts = [
        Text(place, word, align="center", halo=True)
        for place, word, m in zip(unit_places(shape), words, members, strict=True)
        if fit and len(m)
    ]
    shares = map_image(share_colors(hits).reshape(*shape, 4), shape)
    title = "Class shares" + (", and the commonest" if crowded else ", and counts of rows") * fit
    panels = [
        map_panel((LEFTS[0], 22, SIDE, SIDE), shape, [shares, *counts], title=title, name="shares")
    ]
    for name, plane in planes.items():
        limits, when = (plane.min(), plane.max() + (np.ptp(plane) == 0)), {"component": name}
        image = map_image(plane, shape, colors="viridis", limits=limits)
        options = {"title": shorten(name, 300), "name": f"plane {name}", "when": when}
        panels += [
            map_panel((LEFTS[1], 22, SIDE, SIDE), shape, [image], **options),
            colorbar((LEFTS[1] + 40, 360, SIDE - 80, 9), image, "", when=when),
        ]
    means = np.array([rows.relevance[m].sum(axis=0) / max(len(m), 1) for m in members])
    told = [_unit_story(rows, unit, m, hits[unit]) for unit, m in enumerate(members)]
    panels += [
        legend((LEFTS[0] - 40, 356, SIDE + 110, 48), class_entries(rows.classes)),
        *_readout("unit", told, means, lambda _, variable: rows.variables[variable]),
    ]
    description = (
        f"A relevance map of {shape[0]} by {shape[1]} units, coloured by the classes of their "
        "rows, beside the same map coloured by one variable."
    )
    return Scene(
        panels, description, choices=[Choice("component", "Component plane", list(planes))]
    )


def _unit_story(rows: Rows, unit: int, members: np.ndarray, hits: np.ndarray) -> str:
    if not len(members):
        return f"Unit {unit} has no rows."
    present = np.argsort(-hits, kind="stable")[: np.count_nonzero(hits)]
    census = listing(
        (f"{hits[c]:,} of class {shorten(rows.classes[c], 200)}" for c in present), 390
    )
    labels = listing((shorten(rows.labels[row], 150) for row in members[:60]), 900)
    count = f"{len(members):,} row{'s' * (len(members) > 1)}"
    return f"Unit {unit}: {count}\n{census}\n{wrap(f'Index: {labels}', 390)}"


def tsne_scene(
    rows: Rows,
    layouts: Mapping[str, np.ndarray],
    held_out: np.ndarray,
    value: Callable[[int, int], str],
    total: int,
) -> Scene:
    """The same rows in two layouts. `value(row, variable)` spells a cell."""
    colors, panels = np.array(class_colors(len(rows.classes)))[rows.y], []
    for left, (name, xy) in zip(LEFTS, layouts.items(), strict=True):
        xy = xy - (xy.min(axis=0) + xy.max(axis=0)) / 2
        axis = Axis((-(half := 1.06 * float(np.abs(xy).max()) or 1), half), ticks={})
        layers = [
            Points(xy[~held_out], colors[~held_out].tolist(), 5, alpha=0.6, name="training"),
            Points(xy[held_out], colors[held_out].tolist(), 8, "ink", "diamond", name="held out"),
            Points(by(xy, "row"), None, 17, WHITE),
            Points(by(xy, "row"), None, 15, ACCENT, name="pointed"),
            Targets(xy, "row", 12),
        ]
        panels.append(
            Panel((left, 22, SIDE, SIDE), axis, axis, layers, f"{name} metric", name=name)
        )
    marks = [
        ("training", Points([], "faint")),
        ("held out", Points([], "faint", 8, "ink", "diamond")),
    ]
    told = [
        f"Row {shorten(label, 300)}\nClass {shorten(rows.classes[c], 300)}\n"
        + ("Held out" if held else "Trained on")
        for label, c, held in zip(rows.labels, rows.y, held_out, strict=True)
    ]

    def named(row: int, variable: int) -> str:
        return f"{shorten(rows.variables[variable], 160)} = {value(row, variable)}"

    some = f" A random {len(told):,} of the {total:,} rows are drawn." * (len(told) < total)
    panels += [
        legend((20, 358, 810, 48), [*marks, *class_entries(rows.classes)]),
        *_readout("row", told, rows.relevance, named, some),
    ]
    description = (
        f"t-SNE of {len(told)} rows in the Euclidean and the relevance metric, coloured by class. "
        "Held-out rows are outlined."
    )
    return Scene(panels, description)


def _readout(
    key: str, told: list[str], shares: np.ndarray, named: Callable[[int, int], str], more: str = ""
) -> list[Panel]:
    """Words on the item pointed at, beside bars for its most relevant variables."""
    top = np.argsort(-shares, axis=1, kind="stable")[:, :BARS]
    layers: list[Layer] = [
        line_of(by(told, key), name="story"),
        line_of("Local relevance", left=420, bold=True),
    ]
    for line, variables in enumerate(top.T, 1):
        share = shares[np.arange(len(top)), variables]
        names = [shorten(named(k, v), 250) if share[k] else "" for k, v in enumerate(variables)]
        ends = np.stack(
            np.broadcast_arrays(680 + 105 * np.outer(share, (0, 1)), (line + 0.5) * LEADING),
            axis=-1,
        )
        layers += [
            line_of(by(names, key), line, 420),
            Lines(by(ends, key), ACCENT, 10, name=f"share {line}"),
            Text(
                by(ends[:, 1], key),
                by([f"{s:.0%}" if s else "" for s in share], key),
                offset=(5, 0),
            ),
        ]
    what = "a unit to see its rows and their" if key == "unit" else "a point to see its row and its"
    return [
        notes(READOUT, f"Click {what} local relevance.{more}"),
        sheet(READOUT, layers, opaque=True, name="readout", when={key: ANY}),
    ]
