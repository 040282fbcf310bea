"""Cross-sections through a table's metric, which move with the rows and fade away from them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from relviz import plot
from relviz.metric import FisherMetric
from relviz.plot import Axis, Key, Label, Legend, Lines, Panel, Scene, by, shorten
from relviz.slices import GLYPHS, Rows, Slice, measure
from relviz.tables._one_target import RelevanceAnalysis
from relviz.tables.pictures._frame import scene, title
from relviz.tables.reading import find_columns

STEP = 0.1  # of the differences that give J, in standard deviations


def sections(analysis: RelevanceAnalysis, wanted: Sequence[str]) -> Scene:
    """The plane of `wanted`, where "auto" is the most relevant feature that is not yet shown."""
    verdict, plane = analysis.conclusion, _plane(analysis, wanted)
    names, xy = [analysis.encoder.names[k] for k in plane], analysis.features[:, plane]
    is_flag = ~analysis.encoder.is_number[plane]  # whose rows would hide each other
    xy = xy + np.random.default_rng(0).uniform(-0.15, 0.15, xy.shape) * is_flag
    space = Rows.of(xy, analysis.problem.labels, names, np.array(analysis.classes))

    slabs, metrics, cuts = _slabs(analysis, plane), [], []
    slopes = _slopes(analysis, plane)
    for among in slabs.values():
        through = analysis.features[among].mean(axis=0)
        model = partial(_probabilities, analysis, plane, slopes, through)
        metrics.append(FisherMetric(model, STEP).fit(xy[space.some()]))
        cuts.append(Slice(replace(space, X=xy[among], y=space.y[among])))
    field = measure(metrics, cuts, 13)
    shading, *glyphs = field.layers()
    dots = [replace(cut.rows.dots([0, 1], 250), when={"frame": k}) for k, cut in enumerate(cuts)]
    across, up = map(partial(_axis, analysis), plane, space.limits)
    layers = [replace(shading, jumps=True), *dots, *glyphs]
    panel = Panel("section", across, up, layers, title(verdict), aspect=1, least=16)

    along = np.nansum(field.values[..., None] * field.vectors**2, axis=(1, 2))  # J's diagonal
    headlines = [
        f"Here {shorten(verdict.target)} changes most with {space.names[k]}"
        for k in along.argmax(axis=1)
    ]
    legend = Legend(
        [
            *plot.class_keys(plot.short_names(analysis.classes)),
            Key("steepest", Lines([], width=0.12)),
        ]
    )
    return scene(
        verdict,
        by(headlines, "frame"),
        [plot.Row([panel, plot.Column([Label(by(list(slabs), "frame")), legend])])],
        captions=[f"slice {k + 1} of {len(cuts)}" for k in range(len(cuts))],
        opening=(len(cuts) - 1) // 2,
        speed=1,
        choices=[GLYPHS],
        description=f"A cross-section of {' and '.join(names)}, shaded by the class probabilities.",
    )


def _slopes(analysis: RelevanceAnalysis, plane: list[int]) -> np.ndarray:
    """How each feature moves along each axis, (2, features).

    The features of an axis's variable, or of its near-copies, cannot stay still. They move with the
    axis as they do in the table.
    """
    leaders, covariance = analysis.feature_leaders, np.cov(analysis.features.T)[plane]
    slopes = covariance / covariance[[0, 1], plane].clip(min=1e-12)[:, None]
    return slopes * (leaders == leaders[plane, None])


def _probabilities(
    analysis: RelevanceAnalysis,
    plane: list[int],
    slopes: np.ndarray,
    through: np.ndarray,
    xy: np.ndarray,
) -> np.ndarray:
    """Those at points of a plane, with the hidden features as they are in the row `through`."""
    features = through + (xy - through[plane]) @ slopes
    features[:, plane] = xy
    return analysis.probabilities(analysis.final.predict(features))


def _plane(analysis: RelevanceAnalysis, wanted: Sequence[str]) -> list[int]:
    """Of the variables that clearly matter, a number spans a plane better than a category."""
    encoder = analysis.encoder
    is_good = encoder.is_number & np.isin(encoder.variables, analysis.clear.index)
    named = [_feature(analysis, name) for name in wanted if name != "auto"]
    plane: list[int] = []
    for name in wanted:
        if name == "auto":
            plane.append(max(_hidden(analysis, named + plane), key=is_good.item))
        else:
            plane.append(_feature(analysis, name))
    if plane[0] == plane[1]:
        raise ValueError("across and up must name different variables.")
    return plane


def _feature(analysis: RelevanceAnalysis, name: str) -> int:
    """The feature of that name, or else the first of that variable's."""
    encoder = analysis.encoder
    if name in encoder.names:
        return encoder.names.index(name)
    column = find_columns(name, list(analysis.table.frame))[0]
    if column not in encoder.variables:
        raise ValueError(f"The model does not use {column!r}, so it cannot span a plane.")
    return encoder.variables.index(column)


def _hidden(analysis: RelevanceAnalysis, shown: list[int]) -> np.ndarray:
    """The features that stay still as those on show move, the most relevant first."""
    leaders = analysis.feature_leaders
    return analysis.ranked_features[~np.isin(leaders[analysis.ranked_features], leaders[shown])]


def _slabs(analysis: RelevanceAnalysis, plane: list[int]) -> dict[str, np.ndarray]:
    """The rows of each slice, under its description: thirds by the most relevant hidden feature.

    Slices along a variable that does not clearly matter would all look the same, so there is one.
    """
    encoder = analysis.encoder
    hidden = _hidden(analysis, plane)
    if not hidden.size or encoder.variables[hidden[0]] not in analysis.clear:
        return {"All rows. No hidden variable clearly matters.": np.arange(len(analysis.truth))}
    feature, slabs = hidden[0], {}
    own = pd.Series(encoder.decode(feature, analysis.features[:, feature]))
    for _, third in own.groupby(np.ceil(3 * own.rank(pct=True))):
        span = " to ".join(map(plot.number, np.unique([third.min(), third.max()])))
        if not encoder.is_number[feature]:
            span = "true" if third.any() else "false"
        name = shorten(encoder.names[feature])
        slabs[f"The {len(third):,} rows where {name} is {span}."] = third.index
    return slabs


def _axis(analysis: RelevanceAnalysis, feature: int, limits: np.ndarray) -> Axis:
    """Marked in the variable's own units."""
    encoder, ticks = analysis.encoder, {0.0: "no", 1.0: "yes"}
    if encoder.is_number[feature]:
        places = np.linspace(limits[0], limits[1], 9)[1::2]
        ticks = dict(zip(places, plot.numbers(encoder.decode(feature, places)), strict=True))
    return Axis(tuple(limits), encoder.names[feature], ticks)
