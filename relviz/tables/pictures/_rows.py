"""A table's rows on a map and in t-SNE. A row goes by its line in the file, or by its position."""

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist
from sklearn.manifold import TSNE

from relviz import plot
from relviz.equations import shares
from relviz.fitting import standard_units
from relviz.plot import Image, Key, Label, Legend, Panel, Points, Row, Scene, Stack, by
from relviz.tables._one_target import RelevanceAnalysis
from relviz.tables.pictures._frame import scene, title
from relviz.tables.reading import counted, listing

NAMED = 3  # variables, or classes, in a readout
PLANES = 30  # the most features that get a component plane
TSNE_ROWS = 700
UNIT_ROWS = 40  # the most of a unit's rows, drawn at random, that say what is relevant there
SQUARE = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)]) / 2


def relevance_map(analysis: RelevanceAnalysis) -> Scene:
    """Class shares beside a component plane."""
    verdict, planes, rows = (
        analysis.conclusion,
        analysis.som.component_planes(),
        analysis.problem.usable,
    )
    side, classes = len(planes[0]), plot.short_names(analysis.classes)
    units, hits = analysis.units[rows], np.zeros((side**2, len(classes)), int)
    np.add.at(hits, (units, analysis.codes[rows]), 1)
    extent, places = (-0.5, side - 0.5) * 2, np.argwhere(np.ones((side, side)))[:, ::-1]
    ring = plot.Lines(by(places[:, None] + SQUARE, "unit"), plot.ACCENT, 0.2)

    def panel(name: str, heading: str, layers: list[plot.Layer], label: str, **when: str) -> Panel:
        axes = plot.bare(extent[:2], label), plot.bare(extent[1::-1])
        layers += [ring, plot.Targets(places, "unit", 3)]
        return Panel(name, *axes, layers, title(verdict, heading), aspect=1, when=when)

    shades = plot.class_shades(shares(hits), 0.9).reshape(side, side, -1)
    empty = Points(places[~hits.any(axis=1)], "faint", 0.25)
    by_class = panel("shares", "Classes", [Image(shades, extent), empty], "pale where they mix")
    components = {}
    for feature in analysis.ranked_features[:PLANES]:
        name, plane = analysis.encoder.names[feature], planes[feature]
        ends = plane.min(), plane.max()
        low, high = map(
            plot.number, np.interp(np.round(ends, 2), *analysis.encoder.knots(feature)[::-1])
        )
        image = Image(np.interp(plane, ends, (0, 0.75)), extent, "Greys")
        span = f"{low} (pale) to {high}"
        components[name] = panel("component", plot.shorten(name), [image], span, component=name)

    shuffled = pd.Series(units, rows).sample(frac=1, random_state=analysis.seed)
    some = shuffled.groupby(shuffled).head(UNIT_ROWS)
    readouts, local = [], analysis.local_relevance(some.index.to_numpy())
    for unit, counts in enumerate(hits):
        census = [f"{counts[c]:,} of {classes[c]}" for c in _largest(counts)]
        there = local[some == unit].sum(axis=0)
        readout = f"Unit {unit} has {counted(counts.sum(), 'row')}"
        if census:
            readout += f": {', '.join(census)}. {_describe(analysis, rows[units == unit], there)}"
        readouts.append(readout)
    agreement = plot.percent(hits.max(axis=1).sum() / len(rows))
    readout_column = _beside("unit", readouts, [*plot.class_keys(classes), Key("no rows", empty)])
    return scene(
        verdict,
        f"On the map, {agreement} of rows lie in a unit that their class leads",
        [Row([by_class, Stack(list(components.values())), readout_column])],
        choices=[plot.Choice("component", "Component plane", list(components), front=True)],
        hint="Click a unit for its rows.",
        description="A relevance map coloured by class, beside the same map shaded by a variable.",
    )


def tsne(analysis: RelevanceAnalysis) -> Scene:
    """The same rows in two layouts. The relevance metric is the first fold's."""
    verdict, fit, some = analysis.conclusion, analysis.search.fits[0], analysis.shuffled[:TSNE_ROWS]
    features, held_out, metric = fit.features, fit.held_out[some], analysis.fold_metric(fit)
    Z = features[some] / standard_units(features)[1]
    distances = {"Euclidean": cdist(Z, Z), "Relevance": metric.pairwise_distances(features[some])}
    layout = TSNE(
        perplexity=min(30, (len(some) - 1) / 3),
        metric="precomputed",
        init="random",
        max_iter=500,
        angle=0.8,
        random_state=analysis.seed,
    )
    classes, labels = plot.short_names(analysis.classes), analysis.problem.labels[some]
    colors, panels = plot.rgba(plot.class_colors(len(classes)))[labels], []
    for name, D in distances.items():
        xy = np.asarray(layout.fit_transform(D / (D.mean() or 1)))
        xy = xy - (xy.min(axis=0) + xy.max(axis=0)) / 2
        axis = plot.bare(np.array([-1.06, 1.06]) * (np.abs(xy).max() or 1))
        layers = [
            Points(xy[~held_out], colors[~held_out], 0.35, alpha=0.6, name="training"),
            Points(xy[held_out], colors[held_out], 0.55, "ink", "diamond", name="held out"),
            Points(by(xy[:, None], "row"), None, 1.1, plot.ACCENT, name="pointed"),
            plot.Targets(xy, "row"),
        ]
        panels.append(Panel(name, axis, axis, layers, title(verdict, f"{name} metric"), aspect=1))
    rows = analysis.problem.rows[some]
    readouts = [
        f"Class {classes[label]}. {_describe(analysis, row, local)}"
        for label, row, local in zip(
            labels, rows[:, None], analysis.local_relevance(rows), strict=True
        )
    ]
    keys = [*plot.class_keys(classes), Key("held out", Points([], "faint", 0.55, "ink", "diamond"))]
    ours, euclidean, *_ = map(plot.percent, analysis.scores.mean())
    return scene(
        verdict,
        f"5-NN gets {ours} right by relevance, {euclidean} by plain distance",
        [Row([*panels, _beside("row", readouts, keys)])],
        hint="Click a point for its row.",
        description=f"t-SNE of {len(some)} rows by class, in the Euclidean and relevance metrics.",
    )


def _beside(key: str, readouts: list[str], legend: list[Key]) -> plot.Column:
    return plot.Column(
        [Legend(legend), Label(by(readouts, key), when={key: plot.ANY})], weight=0.85
    )


def _describe(analysis: RelevanceAnalysis, rows: np.ndarray, relevance: np.ndarray) -> str:
    """Which rows they are, and what is relevant there."""
    places = analysis.table.places[rows]
    where = f"{places.name.title()} {listing(places)}."
    first = [
        f"{plot.shorten(analysis.names[j], 13)} ({plot.percent(relevance[j] / relevance.sum())})"
        for j in _largest(relevance)
    ]
    return f"{where} Relevant here: {', '.join(first) or 'nothing'}."


def _largest(amounts: np.ndarray) -> list[int]:
    return [k for k in np.argsort(-amounts, kind="stable")[:NAMED] if amounts[k]]
