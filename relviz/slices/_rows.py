"""Labelled rows, and the space in which they are drawn."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from relviz.datasets import World
from relviz.equations import Array, Indices, entropy, mutual_information
from relviz.fitting import usual_units
from relviz.metric import Columns, FisherMetric, Metric
from relviz.plot import Axis, Points, class_colors, reading, short_names

REACH = 3  # from the middle to the edge of a picture, in standard deviations
MOST_LEVELS = 10  # of a category, along an axis


def class_names(labels: np.ndarray) -> list[str]:
    """The labels as they are drawn. A bare number would be taken for a quantity."""
    names = [f"class {c}" if str(c).lstrip("-")[:1].isdigit() else str(c) for c in labels]
    return short_names(names, 10)


@dataclass(frozen=True, eq=False)
class Rows:
    """Rows to learn from, rows to be scored on, and the space in which they are drawn.

    X holds floats: a category is its position in `levels`, and a gap is NaN.
    """

    X: Array
    y: np.ndarray  # indices into `labels`; or a quantity, where there are no labels
    X_test: Array
    y_test: np.ndarray
    names: Sequence[str]  # of the variables, short enough to draw
    labels: np.ndarray
    classes: Sequence[str]  # the labels, as they are drawn
    middle: Array
    unit: Array
    limits: Array  # (variables, 2)
    origin: str = ""  # a sentence on where the rows came from
    world: World | None = None
    shuffled: bool = False
    fades: bool = False  # whether the limits take in much that has no rows
    columns: Sequence[Hashable] = ()  # the variables' names in full
    coding: Columns | None = None  # between X and rows of the caller's own type
    index: Indices | None = None  # of X, and of X_test, in the caller's table
    test_index: Indices | None = None

    @classmethod
    def of(cls, X: Array, y: np.ndarray, names: Sequence[str], labels: np.ndarray) -> Self:
        """All these rows, in a space that spans each column but for its far tails.

        y holds indices into `labels`, or a quantity if `labels` is empty.
        """
        drawn = short_names(names, 10), labels, class_names(labels)
        return cls(X, y, X[:0], y[:0], *drawn, *space(X), fades=True, columns=names)

    def coded(self, coding: Columns) -> Self:
        """The same rows in that coding. A category's middle is its commonest level."""
        both = coding.encode(self.named(np.vstack([self.X, self.X_test])))
        middle, unit, limits = space(both)
        for i, levels in coding.levels.items():
            middle[i] = pd.Series(both[:, i]).value_counts().idxmax()
            limits[i] = -0.49, min(len(levels), MOST_LEVELS) - 0.51
        X, X_test = np.split(both, [len(self.X)])
        rows = replace(self, X=X, X_test=X_test, unit=unit, limits=limits, coding=coding)
        return replace(rows, middle=rows.real(middle[None])[0])

    def seen_by(self, metric: Metric) -> Self:
        """The rows as this metric codes them: its model may take whole numbers as categories."""
        if self.coding and isinstance(metric, FisherMetric):
            return self.coded(metric.coding_)
        return self

    @property
    def levels(self) -> dict[int, pd.Index]:
        """The values of each variable that is a category."""
        return self.coding.levels if self.coding else {}

    @property
    def truth(self) -> World | None:
        """The world, if the labels are still its own."""
        return None if self.shuffled else self.world

    @property
    def is_wide(self) -> bool:
        """Whether there are more variables than a picture can hold."""
        return len(self.names) > 3

    @property
    def answers(self) -> np.ndarray:
        """y as the caller gave it."""
        return self.labels[self.y] if self.classes else self.y

    @property
    def table(self) -> Any:
        """X as the caller gave it."""
        return self.named(self.X)

    @cached_property
    def targets(self) -> Array:
        """The held-out rows' true posteriors, or failing that their labels. (rows, classes)"""
        if self.truth:
            return self.truth.predict_proba(self.X_test)
        return np.eye(len(self.labels))[self.y_test]

    @cached_property
    def information(self) -> float:
        """I(C;X) on the held-out rows, or with no truth its upper bound, H(C)."""
        p = self.targets
        return float(mutual_information(p) if self.truth else entropy(p.mean(axis=0)))

    @cached_property
    def ends(self) -> Array:
        """The low and the high value of a quantity, between which its colour changes."""
        return np.quantile(self.y, [0.02, 0.98])

    def named(self, points: Array, model: Metric | None = None) -> Any:
        """The points as rows of the caller's own type; for one of our networks, as named floats."""
        if self.coding and isinstance(model, FisherMetric | None):
            return self.coding.decode(points)
        columns = getattr(model, "feature_names_in_", None)
        return points if columns is None else pd.DataFrame(points, columns=columns)

    def real(self, points: Array) -> Array:
        """The nearest points that could be rows: their categories and integers are whole."""
        return self.coding.encode(self.coding.decode(points)) if self.coding else points

    def reading(self, variable: int, value: float) -> str:
        """A value of a variable in the caller's terms."""
        if variable in self.levels:
            return str(self.levels[variable][round(value)])
        if self.coding and variable in self.coding.origins:
            moment = self.coding.origins[variable] + pd.Timedelta(value // 1000, "s")
            return str(moment).removesuffix(" 00:00:00")
        if self.coding and self.coding.whole[variable]:
            return str(round(value))
        return reading(value, self.unit[variable])

    def shares(self, metric: Metric, points: Array) -> Array:
        """p(c|x) for each of `labels`. A quantity is like a class of high values."""
        X = self.named(points, metric)
        if self.classes:
            return self.by_label(metric, metric.predict_proba(X))
        if len(getattr(metric, "noise_", ())) > 1:
            raise ValueError("The model predicts several targets, and a picture shows one.")
        level = (metric.predict(X).ravel() - self.ends[0]) / (np.ptp(self.ends) or 1)
        return np.column_stack([level, 1 - level]).clip(0, 1)

    def by_label(self, metric: Metric, p: Array) -> Array:
        """Shares of the metric's classes as shares of `labels`, of which it may have met fewer."""
        known = metric.classes_
        same = known.astype(object)[:, None] == self.labels.astype(object)
        if same.any(axis=1).all():
            return p @ same
        if len(known) != len(self.labels):
            raise ValueError(
                f"The model knows the classes {known.tolist()}, "
                f"but those of the rows are {self.labels.tolist()}."
            )
        return p

    def axis(self, variable: int, ticks: bool = False) -> Axis:
        low, high = self.limits[variable].tolist()
        if ticks and self.coding and variable in self.levels | self.coding.origins:
            places = range(int(high) + 1) if variable in self.levels else (low, high)  # or dates
            marks: dict[float, str] = {at: self.reading(variable, at) for at in places}
            return Axis((low, high), self.names[variable], marks, names=True)
        return Axis((low, high), self.names[variable], None if ticks else {})

    def pinned(self, points: Array, variables: Sequence[int]) -> Array:
        """Those coordinates of the points, with any beyond the edge drawn in along their ray."""
        limits = self.limits[list(variables)]
        centre, half = limits.mean(axis=1), 0.47 * np.ptp(limits, axis=1)
        offsets = points[..., list(variables)] - centre
        return centre + offsets / np.abs(offsets / half).max(axis=-1, keepdims=True).clip(1)

    def rounded(self, point: Array, variables: Sequence[int]) -> tuple[float, ...]:
        """A point in those variables, to a thousandth of a unit or so, for use as a setting."""
        decimals = 3 - np.log10(self.unit.take(variables)) // 1
        return tuple(map(round, point.tolist(), map(int, decimals)))

    def some(self, n: int = 700) -> Indices:
        """At most n of the rows, evenly spaced."""
        return np.linspace(0, len(self.X) - 1, min(len(self.X), n)).astype(int)

    def dots(self, variables: Sequence[int], n: int = 700) -> Points:
        """Some of the rows, in their classes' colours; a quantity's are those of high and low."""
        some = self.some(n)
        y = self.y[some] if self.classes else 1 * (self.y[some] < np.median(self.y))
        colors = np.array(class_colors(len(self.classes) or 2))[y]
        size = min(0.34, 6 / len(some) ** 0.5)  # many rows share the ink of three hundred
        xy = self.X[some][:, list(variables)]
        spread = np.random.default_rng(0).uniform(-0.3, 0.3, xy.shape)  # across a level's band
        xy += spread * np.isin(variables, list(self.levels))
        return Points(xy, colors, size, alpha=2.3 * size, name="rows")


def space(X: Array) -> tuple[Array, Array, Array]:
    """Each column's mean, unit and limits, which no gap and no far cell affects."""
    middle, unit = usual_units(X)
    low = np.fmax(np.fmin.reduce(X), middle - (REACH + 1) * unit)
    high = np.fmin(np.fmax.reduce(X), middle + (REACH + 1) * unit)
    margin = np.where(high - low < unit / 2, unit, 0)  # for a constant column
    return middle, unit, np.column_stack([low - margin, high + margin])
