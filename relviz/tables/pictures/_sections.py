"""Cross-sections through a table's metric, which move with the rows and fade away from them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.frozen import FrozenEstimator

from relviz import plot
from relviz.metric import FisherMetric
from relviz.plot import Axis, Key, Label, Legend, Lines, Panel, Scene, by, shorten
from relviz.slices import GLYPHS, Rows, Slice, measure
from relviz.tables._one_target import RelevanceAnalysis
from relviz.tables.pictures._frame import scene, title
from relviz.tables.reading import find_columns

STEP = 0.1  # of the differences that give J, in standard deviations


class PlaneModel(BaseEstimator):
    """The analysis's probabilities on the plane of two features, among some of the rows.

    Hidden features sit at those rows' means. Those of an axis's variable, or of its near-copies,
    cannot stay still, and move with the axis as they do in the table.
    """

    def __init__(self, analysis: RelevanceAnalysis, plane: list[int], among: np.ndarray) -> None:
        self.analysis, self.plane, self.among = analysis, plane, among

    def fit(self) -> Self:
        features, leaders = self.analysis.features, self.analysis.feature_leaders
        self.classes_, self.through_ = (
            np.arange(len(self.analysis.classes)),
            features[self.among].mean(axis=0),
        )
        covariance = np.cov(features.T)[self.plane]
        slopes = covariance / covariance[[0, 1], self.plane].clip(min=1e-12)[:, None]
        self.moves_ = slopes * (leaders == leaders[self.plane, None])
        self.moves_[:, self.plane] = np.eye(2)
        return self

    def predict_proba(self, xy: np.ndarray) -> np.ndarray:
        features = self.through_ + (xy - self.through_[self.plane]) @ self.moves_
        return self.analysis.probabilities(self.analysis.final.predict(features))


def sections(analysis: RelevanceAnalysis, wanted: Sequence[str]) -> Scene:
    """The plane of `wanted`, where "auto" is the most relevant feature that is not yet shown."""
    verdict, plane = analysis.conclusion, _plane(analysis, wanted)
    names, xy = [analysis.encoder.names[k] for k in plane], analysis.features[:, plane]
    is_flag = ~analysis.encoder.is_number[plane]  # whose rows would hide each other
    xy = xy + np.random.default_rng(0).uniform(-0.15, 0.15, xy.shape) * is_flag
    space = Rows.of(xy, analysis.problem.labels, names, np.array(analysis.classes))

    slabs, metrics, cuts = _slabs(analysis, plane), [], []
    for among in slabs.values():
        model = FrozenEstimator(PlaneModel(analysis, plane, among).fit())
        metrics.append(FisherMetric(model, STEP).fit(xy[space.some()]))
        cuts.append(Slice(replace(space, X=xy[among], y=space.y[among])))
    field = measure(metrics, cuts, 13)
    shading, *glyphs = field.layers()
    dots = [replace(cut.rows.dots([0, 1], 250), when={"frame": k}) for k, cut in enumerate(cuts)]
    axes = [_axis(analysis, *pair) for pair in zip(plane, space.limits, strict=True)]
    panel = Panel(
        "section",
        axes[0],
        axes[1],
        [replace(shading, jumps=True), *dots, *glyphs],
        title(verdict),
        aspect=1,
        least=16,
    )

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


def _plane(analysis: RelevanceAnalysis, wanted: Sequence[str]) -> list[int]:
    """Of the variables that clearly matter, a number spans a plane better than a category."""
    encoder = analysis.encoder
    is_good = encoder.is_number & np.isin(analysis.names, analysis.clear.index)[encoder.owners]
    named = {name: _feature(analysis, name) for name in wanted if name != "auto"}
    shown, plane = list(named.values()), list[int]()
    for name in wanted:
        if name not in named:
            named[name] = max(_hidden(analysis, shown + plane), key=is_good.item)
        plane.append(named.pop(name))  # so a name that is given twice counts once
    return plane


def _feature(analysis: RelevanceAnalysis, name: str) -> int:
    """The feature of that name, or else the first of that variable's."""
    encoder = analysis.encoder
    if name in encoder.names:
        return encoder.names.index(name)
    column = find_columns(name, list(analysis.table.frame))[0]
    for feature, owner in enumerate(encoder.owners):
        if analysis.names[owner] == column:
            return feature
    raise ValueError(f"The model does not use {column!r}, so it cannot span a plane.")


def _hidden(analysis: RelevanceAnalysis, shown: list[int]) -> np.ndarray:
    """The features that stay still as those on show move, the most relevant first."""
    leaders = analysis.feature_leaders
    return analysis.ranked_features[~np.isin(leaders[analysis.ranked_features], leaders[shown])]


def _slabs(analysis: RelevanceAnalysis, plane: list[int]) -> dict[str, np.ndarray]:
    """The rows of each slice, under its description: thirds by the most relevant hidden feature.

    Slices along a variable that does not clearly matter would all look the same, so there is one.
    """
    encoder = analysis.encoder
    for feature in _hidden(analysis, plane)[:1]:
        if analysis.names[encoder.owners[feature]] in analysis.clear:
            own = pd.Series(np.interp(analysis.features[:, feature], *encoder.knots(feature)[::-1]))
            slabs = {}
            for _, third in own.groupby(np.ceil(3 * own.rank(pct=True))):
                span = " to ".join(map(plot.number, np.unique([third.min(), third.max()])))
                if not encoder.is_number[feature]:
                    span = "true" if third.any() else "false"
                slabs[
                    f"The {len(third):,} rows where {shorten(encoder.names[feature])} is {span}."
                ] = third.index
            return slabs
    return {"All rows. No hidden variable clearly matters.": np.arange(len(analysis.X))}


def _axis(analysis: RelevanceAnalysis, feature: int, limits: np.ndarray) -> Axis:
    """Marked in the variable's own units."""
    ticks = {0.0: "no", 1.0: "yes"}
    if analysis.encoder.is_number[feature]:
        own, encoded = analysis.encoder.knots(feature)
        places = np.linspace(limits[0], limits[1], 9)[1::2]
        marks = [float(f"{value:.3g}") for value in np.interp(places, encoded, own)]
        ticks = {np.interp(mark, own, encoded): plot.number(mark) for mark in marks}
    return Axis(tuple(limits), analysis.encoder.names[feature], ticks)
