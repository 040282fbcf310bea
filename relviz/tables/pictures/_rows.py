"""A table's rows on a map and in t-SNE. A row goes by its line in the file, or by its position."""

from functools import partial

import numpy as np
import pandas as pd
from sklearn.metrics import euclidean_distances

from relviz import plot
from relviz.equations import shares
from relviz.fitting import standard_units
from relviz.plot import Image, Key, Label, Legend, Panel, Points, Row, Scene, Stack, by
from relviz.tables._one_target import RelevanceAnalysis
from relviz.tables.pictures._frame import scene, title
from relviz.tables.reading import listing

NAMED = 3  # variables in a readout
PLANES = 30  # the most features that get a component plane
TSNE_ROWS = 700
UNIT_ROWS = 40  # the most of a unit's rows, drawn at random, that say what is relevant there
SQUARE = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)]) / 2


def relevance_map(analysis: RelevanceAnalysis) -> Scene:
    """Class shares beside a component plane."""
    verdict, planes, labels = (
        analysis.conclusion,
        analysis.som.component_planes(),
        analysis.problem.classes,
    )
    side, units = len(planes[0]), pd.Series(analysis.units)[labels.notna()]
    hits = pd.crosstab(units, labels.dropna()).reindex(range(side**2), fill_value=0).to_numpy()
    ends, places = (-0.5, side - 0.5), np.argwhere(np.ones((side, side)))[:, ::-1]
    ring = plot.Lines(by(places[:, None] + SQUARE, "unit"), plot.ACCENT, 0.2)

    def panel(name: str, heading: str, layers: list[plot.Layer], label: str, **when: str) -> Panel:
        axes = plot.bare(ends, label), plot.bare(ends[::-1])
        layers += [ring, plot.Targets(places, "unit", 3)]
        return Panel(name, *axes, layers, title(verdict, heading), aspect=1, when=when)

    shades = plot.class_shades(shares(hits), 0.9).reshape(side, side, -1)
    empty = Points(places[~hits.any(axis=1)], "faint", 0.25)
    by_class = panel("shares", "Classes", [Image(shades, ends * 2), empty], "pale where they mix")
    components = {}
    for feature in analysis.ranked_features[:PLANES]:
        name, plane = analysis.encoder.names[feature], planes[feature]
        span = plane.min(), plane.max()
        low, high = plot.numbers(analysis.encoder.decode(feature, np.round(span, 2)))
        image = Image(np.interp(plane, span, (0, 0.75)), ends * 2, "Greys")
        label = f"{low} (pale) to {high}"
        components[name] = panel("component", plot.shorten(name), [image], label, component=name)

    some = units.sample(frac=1, random_state=analysis.seed).groupby(units).head(UNIT_ROWS)
    local = analysis.local_relevance(some.index)
    readouts = [f"Unit {unit} has no rows." for unit in range(side**2)]
    for unit, rows in units.groupby(units).groups.items():
        readouts[unit] = (
            f"Unit {unit}. {_describe(analysis, rows, local[some == unit].sum(axis=0))}"
        )
    agreement = plot.percent(hits.max(axis=1).sum() / len(units))
    beside = _beside(analysis, "unit", readouts, Key("no rows", empty))
    return scene(
        verdict,
        f"On the map, {agreement} of rows lie in a unit that their class leads",
        [Row([by_class, Stack(list(components.values())), beside])],
        choices=[plot.Choice("component", "Component plane", list(components), front=True)],
        hint="Click a unit for its rows.",
        description="A relevance map coloured by class, beside the same map shaded by a variable.",
    )


def tsne(analysis: RelevanceAnalysis) -> Scene:
    """The same rows in two layouts. The relevance metric is the first fold's."""
    from sklearn.manifold import TSNE  # slow to load

    verdict, fit, some = analysis.conclusion, analysis.fits[0], analysis.shuffled[:TSNE_ROWS]
    X, held_out = fit.features[some], fit.held_out[some]
    distances = {
        "Euclidean": euclidean_distances(X / standard_units(X)[1]),
        "Relevance": analysis.fold_metric(fit).pairwise_distances(X),
    }
    layout = TSNE(
        perplexity=min(30, (len(some) - 1) / 3),
        metric="precomputed",
        init="random",
        max_iter=500,
        angle=0.8,
        random_state=analysis.seed,
    )
    labels, panels = analysis.problem.labels[some], []
    colors = plot.rgba(plot.class_colors(len(analysis.classes)))[labels]
    for name, D in distances.items():
        xy = np.array(layout.fit_transform(D / (D.mean() or 1)))
        xy -= xy.min(axis=0) + np.ptp(xy, axis=0) / 2
        reach = 1.06 * xy.max() or 1
        axis = plot.bare((-reach, reach))
        layers = [
            Points(xy[~held_out], colors[~held_out], 0.35, alpha=0.6, name="training"),
            Points(xy[held_out], colors[held_out], 0.55, "ink", "diamond", name="held out"),
            Points(by(xy[:, None], "row"), None, 1.1, plot.ACCENT, name="pointed"),
            plot.Targets(xy, "row"),
        ]
        panels.append(Panel(name, axis, axis, layers, title(verdict, f"{name} metric"), aspect=1))
    rows = analysis.problem.rows[some]
    readouts = list(
        map(partial(_describe, analysis), rows[:, None], analysis.local_relevance(rows))
    )
    key = Key("held out", Points([], "faint", 0.55, "ink", "diamond"))
    ours, euclidean, *_ = map(plot.percent, analysis.scores.mean())
    return scene(
        verdict,
        f"5-NN gets {ours} right by relevance, {euclidean} by plain distance",
        [Row([*panels, _beside(analysis, "row", readouts, key)])],
        hint="Click a point for its row.",
        description=f"t-SNE of {len(some)} rows by class, in the Euclidean and relevance metrics.",
    )


def _beside(analysis: RelevanceAnalysis, name: str, readouts: list[str], key: Key) -> plot.Column:
    """The legend, and the readout of the unit or row that is pointed at."""
    legend = Legend([*plot.class_keys(plot.short_names(analysis.classes)), key])
    return plot.Column([legend, Label(by(readouts, name), when={name: plot.ANY})], weight=0.85)


def _describe(analysis: RelevanceAnalysis, rows: np.ndarray, relevance: np.ndarray) -> str:
    """Which rows they are, their commonest class, and what is relevant there."""
    places, relevance = analysis.table.places[rows], shares(relevance)
    first = [
        f"{plot.shorten(analysis.names[j], 13)} ({plot.percent(relevance[j])})"
        for j in np.argsort(-relevance)[:NAMED]
        if relevance[j]
    ]
    counts = analysis.problem.classes[rows].value_counts()
    return (
        f"{places.name.title()} {listing(places)}. Class {plot.shorten(counts.idxmax())}: "
        f"{counts.max():,} of {len(rows):,}. Relevant here: {', '.join(first) or 'nothing'}."
    )
