"""A table's rows on a map and in t-SNE. Pointing shows the rows and what is relevant there."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist
from sklearn.manifold import TSNE
from sklearn.preprocessing import StandardScaler

from relviz import plot
from relviz.plot import Image, Key, Label, Legend, Panel, Points, Row, Scene, Stack, by, shorten
from relviz.tables.pictures._finding import Finding
from relviz.tables.reading import counted

NAMED = 3  # variables, and classes, in a readout
LISTED = 6  # rows of a unit


class Rows(NamedTuple):
    noun: str  # "line" of a file, or "row" of a DataFrame
    labels: Sequence[str]
    y: np.ndarray
    classes: Sequence[str]
    values: pd.DataFrame
    relevance: np.ndarray  # (rows, variables): each variable's local share


def som(
    finding: Finding,
    rows: Rows,
    units: np.ndarray,
    hits: np.ndarray,
    planes: Mapping[str, np.ndarray],
) -> Scene:
    """Class shares beside a component plane. `units` are those of `rows`; `hits` count all rows."""
    side, names = len(next(iter(planes.values()))), plot.short_names(rows.classes)
    totals, extent = hits.sum(axis=1), (-0.5, side - 0.5) * 2
    places = np.column_stack(np.divmod(np.arange(side**2), side)[::-1])
    ring = places[:, None] + np.array([(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)]) / 2
    pointing = [plot.Lines(by(ring, "unit"), plot.ACCENT, 0.2), plot.Targets(places, "unit", 3)]

    def panel(name: str, title: str, layers: list[Any], label: str, **options: Any) -> Panel:
        axes = plot.bare(extent[:2], label), plot.bare(extent[1::-1])
        return Panel(name, *axes, [*layers, *pointing], finding.title(title), aspect=1, **options)

    shades = plot.class_shades(hits / np.maximum(totals, 1)[:, None], 0.9).reshape(side, side, 3)
    empty = Points(places[totals == 0], "faint", 0.25)
    shares = panel("shares", "Classes", [Image(shades, extent), empty], "pale where they mix")
    components = []
    for (name, plane), brief in zip(planes.items(), plot.short_names(list(planes)), strict=True):
        low, high = plane.min(), plane.max()
        image = Image(plane, extent, "Greys", (low, high + (high - low or 1) / 3))
        span = f"{plot.number(low)} (pale) to {plot.number(high)}"
        components.append(panel("component", brief, [image], span, when={"component": name}))
    told = []
    for unit, total in enumerate(totals):
        members, first = np.flatnonzero(units == unit), np.argsort(-hits[unit])[:NAMED]
        census = ", ".join(f"{hits[unit, c]:,} of {names[c]}" for c in first if hits[unit, c])
        labels = ", ".join(shorten(rows.labels[k], 7) for k in members[:LISTED])
        some = f"{rows.noun.title()}s: {labels}{' and more' * int(total > LISTED)}."
        local = _relevant(rows.relevance[members].sum(axis=0), rows.values.columns)
        told.append(
            f"Unit {unit} has {counted(total, 'row')}" + f": {census}. {some} {local}" * bool(total)
        )
    agree = plot.percent(hits.max(axis=1).sum() / totals.sum())
    legend = Legend([*plot.class_keys(names), Key("no rows", empty)])
    return finding.scene(
        f"On the map, {agree} of rows lie in a unit that their class leads",
        [Row([shares, Stack(components), _readout("unit", told, legend)])],
        choices=[plot.Choice("component", "Component plane", list(planes), front=True)],
        hint="Click a unit for its rows.",
        description="A relevance map coloured by class, beside the same map shaded by a variable.",
    )


def tsne(
    finding: Finding,
    rows: Rows,
    X: np.ndarray,
    paths: np.ndarray | None,
    held_out: np.ndarray,
    scores: pd.DataFrame,
    seed: int,
) -> Scene:
    """The same rows in two layouts. With no `paths`, the relevance metric is Euclidean distance."""
    Z, held_out = StandardScaler().fit_transform(X), held_out[: len(X)]
    options = {"metric": "precomputed", "init": "random", "max_iter": 500, "angle": 0.8}
    layout = TSNE(perplexity=min(30, (len(X) - 1) / 3), random_state=seed, **options)
    colors, names = (
        plot.rgba(plot.class_colors(len(rows.classes)))[rows.y],
        plot.short_names(rows.classes),
    )
    panels, plain = [], cdist(Z, Z)
    for name, D in {"Euclidean": plain, "Relevance": plain if paths is None else paths}.items():
        xy = layout.fit_transform(D / (D.mean() or 1))
        xy = xy - (xy.min(axis=0) + xy.max(axis=0)) / 2
        axis = plot.bare(np.array([-1.06, 1.06]) * (np.abs(xy).max() or 1))
        layers = [
            Points(xy[~held_out], colors[~held_out], 0.35, alpha=0.6, name="training"),
            Points(xy[held_out], colors[held_out], 0.55, "ink", "diamond", name="held out"),
            Points(by(xy[:, None], "row"), None, 1.1, plot.ACCENT, name="pointed"),
            plot.Targets(xy, "row"),
        ]
        panels.append(Panel(name, axis, axis, layers, finding.title(f"{name} metric"), aspect=1))
    told, cells = [], rows.values.to_numpy(dtype=object)
    for k, label in enumerate(rows.labels):
        top = np.argsort(-rows.relevance[k], kind="stable")[:NAMED]
        named = [f"{rows.values.columns[v]} = {_spelled(cells[k, v])}" for v in top]
        local = _relevant(rows.relevance[k, top], named)
        where = f"{rows.noun.title()} {shorten(label)}, of class {names[rows.y[k]]}"
        told.append(f"{where}, {'held out' if held_out[k] else 'trained on'}. {local}")
    legend = Legend(
        [*plot.class_keys(names), Key("held out", Points([], "faint", 0.55, "ink", "diamond"))]
    )
    ours, euclidean = map(plot.percent, scores.mean().iloc[:2])
    return finding.scene(
        f"5-NN gets {ours} right by relevance, {euclidean} by plain distance",
        [Row([*panels, _readout("row", told, legend)])],
        hint="Click a point for its row.",
        description=f"t-SNE of {len(X)} rows in the Euclidean and the relevance metric, by class.",
    )


def _readout(key: str, told: list[str], legend: Legend) -> plot.Column:
    return plot.Column([legend, Label(by(told, key), when={key: plot.ANY})], weight=0.85)


def _relevant(amounts: np.ndarray, names: Sequence[str]) -> str:
    top = [k for k in np.argsort(-amounts, kind="stable")[:NAMED] if amounts[k] > 0]
    total, briefs = max(amounts.sum(), 1), plot.short_names([names[k] for k in top], 13)
    parts = [
        f"{name} ({plot.percent(amounts[k] / total)})" for name, k in zip(briefs, top, strict=True)
    ]
    return f"Relevant here: {', '.join(parts)}." * bool(parts)


def _spelled(cell: Any) -> str:
    return "missing" if pd.isna(cell) else cell if isinstance(cell, str) else plot.number(cell, 4)
