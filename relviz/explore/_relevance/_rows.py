"""Where the rows come from: a world with a known truth, or the caller's table."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator

from relviz.datasets import WORLDS, World
from relviz.equations import Array, Indices, entropy, mutual_information
from relviz.explore._base import Menu, Run
from relviz.fitting import (
    check_choice,
    check_classes,
    check_labels,
    check_number,
    check_rows,
    standard_units,
)
from relviz.plot import Axis, Points, class_colors, short_names, subscript

DATA = Menu("Data", tuple(WORLDS))
MOST_COLUMNS = 1000
MOST_CLASSES = 100
REACH = 3  # from the middle to the edge of a picture, in standard deviations


@dataclass(frozen=True, eq=False)
class Rows:
    """Rows to learn from, rows to be judged on, and the space in which they are drawn."""

    X: Array
    y: Any  # indices into `labels`; or numbers, where there are no labels
    X_test: Array
    y_test: Any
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
    columns: Any = None  # those of the caller's DataFrame
    index: Indices | None = None  # of X, and of X_test, in the caller's table
    test_index: Indices | None = None

    @property
    def truth(self) -> World | None:
        return None if self.shuffled else self.world

    @property
    def controls(self) -> dict[str, Any]:
        return {} if self.world else {"world": None}

    @property
    def answers(self) -> np.ndarray:
        return self.labels[self.y] if self.classes else self.y

    @property
    def table(self) -> Any:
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

    def named(self, points: Array, model: Any = None) -> Any:
        """The points as the caller's table has them, or as this model saw them in its fit."""
        columns = self.columns if model is None else getattr(model, "feature_names_in_", None)
        if columns is None:
            return points
        import pandas as pd

        return pd.DataFrame(points, columns=columns)

    @cached_property
    def ends(self) -> Array:
        """The low and the high value of a quantity, between which its colour changes."""
        return np.quantile(self.y, [0.02, 0.98])

    def shares(self, metric: Any, points: Array) -> Array:
        """p(c|x) for each of `labels`. A quantity is like a class of high values."""
        X = self.named(metric._at_codes(points), metric)
        if self.classes:
            return self.by_label(metric, metric.predict_proba(X))
        level = (metric.predict(X).ravel() - self.ends[0]) / (np.ptp(self.ends) or 1)
        return np.column_stack([level, 1 - level]).clip(0, 1)

    def by_label(self, metric: Any, p: Array) -> Array:
        """Shares of the metric's classes as shares of `labels`, of which it may have met fewer."""
        known = metric.classes_
        if len(known) == len(self.labels):
            return p
        same = known.astype(object)[:, None] == self.labels.astype(object)
        if not same.any(axis=1).all():
            raise ValueError(
                f"The model knows the classes {known.tolist()}, "
                f"but those of the rows are {self.labels.tolist()}."
            )
        return p @ same

    def axis(self, variable: int, ticks: bool = False) -> Axis:
        low, high = self.limits[variable].tolist()
        return Axis((low, high), self.names[variable], None if ticks else {})

    def pinned(self, points: Array, variables: Sequence[int]) -> Array:
        """Those coordinates of the points, with any beyond the edge drawn in along their ray."""
        limits = self.limits[list(variables)]
        centre, half = limits.mean(axis=1), 0.47 * np.ptp(limits, axis=1)
        offsets = points[..., list(variables)] - centre
        return centre + offsets / np.abs(offsets / half).max(axis=-1, keepdims=True).clip(1)

    def some(self, n: int = 700) -> Indices:
        """At most n of the rows, evenly spaced."""
        return np.linspace(0, len(self.X) - 1, min(len(self.X), n)).astype(int)

    def dots(self, variables: Sequence[int], n: int = 700) -> Points:
        """Some of the rows, in their classes' colours; a quantity's are those of high and low."""
        some = self.some(n)
        y = self.y[some] if self.classes else 1 * (self.y[some] < np.median(self.y))
        colors = np.array(class_colors(len(self.classes) or 2))[y]
        size, alpha = (0.34, 0.8) if len(some) < 350 else (0.24, 0.55)
        return Points(self.X[some][:, list(variables)], colors, size, alpha=alpha, name="rows")


def most_relevant(importances: Array, n: int = 3) -> list[int]:
    """The variables to show: up to three in their own order, or else the n most relevant."""
    if len(importances) <= 3:
        return list(range(len(importances)))
    return np.argsort(-importances, kind="stable")[:n].tolist()


def get_rows(
    run: Run,
    X: Any,
    y: Any,
    world: Any,
    n_samples: int,
    shuffle: bool,
    random_state: int,
    hold_out: bool = True,
    most: int = 20_000,
    *,
    stratify: bool = True,
    numeric: bool = False,
    n_fresh: int = 1500,
) -> Rows:
    """`n_samples` rows of a world and `n_fresh` more, or at most `most` of the caller's.

    Of the caller's, a quarter are held out if asked, from each class if `stratify`. With
    `numeric`, y is a quantity and there are no classes.
    """
    if (X is None) != (y is None):
        raise ValueError("Give both X and its class labels y, or neither for the paper's data.")
    check_number("n_samples", n_samples, 30, 100_000)
    if X is None:
        if numeric:
            raise ValueError("A world has classes, so a regressor needs your own X and y.")
        return run.keep(
            _drawn, run.keep(world_of, world), n_samples, n_fresh, shuffle, random_state
        )
    if not (isinstance(world, str) and world == "cylinder"):
        raise ValueError(f"Give X and y, or world={world!r}, but not both.")
    most = n_samples if "n_samples" in run.given else most
    return run.keep(_split, X, y, most, shuffle, random_state, hold_out, stratify, numeric)


def world_of(world: Any) -> World:
    if isinstance(world, type) and issubclass(world, World):
        return world()
    if isinstance(world, World):
        return world
    if callable(world):
        raise ValueError("world must be a name or a World. Wrap a function in datasets.World.")
    check_choice("world", world, tuple(WORLDS))
    return WORLDS[world]()


def _drawn(world: World, n_samples: int, n_fresh: int, shuffle: bool, seed: int) -> Rows:
    rng = np.random.default_rng(seed)
    (X, y), (X_test, y_test) = world.sample(n_samples, rng), world.sample(n_fresh, rng)
    middle, unit = np.zeros(X.shape[1]), np.ones(X.shape[1])
    limits = np.outer(unit, [-REACH, REACH])
    if world.sampler is not None:
        middle, unit = standard_units(X_test)
        limits = _limits(X_test, middle, unit)
        spans = np.ptp(limits, axis=1, keepdims=True)
        if spans.max() < 4 * spans.min():  # like units, so angles and circles are drawn truly
            limits = limits.mean(axis=1, keepdims=True) + spans.max() * np.array([-0.54, 0.54])
    if shuffle:
        y, y_test = rng.permutation(y), rng.permutation(y_test)
    return Rows(
        *(X, y, X_test, y_test, short_names(list(map(str, world.feature_names)), 10)),
        labels=world.classes_,
        classes=[f"class c{subscript(c + 1)}" for c in range(len(world.classes_))],
        middle=middle,
        unit=unit,
        limits=limits,
        origin=f"Trained on {n_samples:,} rows{' with shuffled labels' * shuffle}.",
        world=world,
        shuffled=shuffle,
        fades=world.sampler is not None,
    )


def _split(
    X: Any, y: Any, most: int, shuffle: bool, seed: int, hold_out: bool, strata: bool, numeric: bool
) -> Rows:
    values = check_rows(BaseEstimator(), X, reset=True)
    n, width = values.shape
    labels, y = (np.empty(0), check_labels(y, n).astype(float)) if numeric else check_classes(y, n)
    if not 2 <= width <= MOST_COLUMNS:
        raise ValueError(f"X has {width:,} columns, and an explorer shows 2 to {MOST_COLUMNS:,}.")
    if len(labels) > MOST_CLASSES:
        raise ValueError(
            f"y has {len(labels)} classes, and an explorer shows at most {MOST_CLASSES}. "
            "If y is a quantity, give a regressor as the model."
        )
    rng = np.random.default_rng(seed)
    y = np.random.default_rng([seed, 1]).permutation(y) if shuffle else y
    train, test = _deal(y if strata and not numeric else np.zeros(n), most, hold_out, rng)
    if hold_out and (not len(test) or len(train) <= len(labels)):
        raise ValueError(f"{n} rows are too few to hold some out. Give more rows.")
    origin = f"Trained on {len(train):,}" + f" of {n:,}" * (len(train) + len(test) < n) + " rows"
    origin += f"; {len(test):,} held out" * hold_out + ". Labels shuffled" * shuffle + "."
    columns = getattr(X, "columns", None)
    names = [f"x{k}" for k in range(width)] if columns is None else list(map(str, columns))
    names = [f"column {name}" if name.isdigit() and len(name) < 4 else name for name in names]
    classes = [f"class {c}" if str(c).lstrip("-")[:1].isdigit() else str(c) for c in labels]
    middle, unit = standard_units(values)
    return Rows(
        *(values[train], y[train], values[test], y[test], short_names(names, 10)),
        labels=labels,
        classes=short_names(classes, 10),
        middle=middle,
        unit=unit,
        limits=_limits(values, middle, unit),
        origin=origin,
        shuffled=shuffle,
        fades=True,
        columns=columns,
        index=train,
        test_index=test,
    )


def _deal(groups: Any, most: int, hold_out: bool, rng: Any) -> tuple[Indices, Indices]:
    """The rows to train on and those to hold out, with each group in proportion."""
    train, test = [], []
    for group in np.unique(groups):
        members = rng.permutation(np.flatnonzero(groups == group))
        members = members[: -(-len(members) * most // len(groups))]
        held = (len(members) + 2) // 4 if hold_out else 0
        test.append(members[:held])
        train.append(members[held:])
    arrange = rng.permutation if hold_out else np.sort
    return arrange(np.concatenate(train)), np.concatenate(test)


def _limits(X: Array, middle: Array, unit: Array) -> Array:
    """Each column's range, without its far tails. A constant column gets a unit either side."""
    low = np.maximum(X.min(axis=0), middle - (REACH + 1) * unit)
    high = np.minimum(X.max(axis=0), middle + (REACH + 1) * unit)
    flat = high - low < unit / 2
    return np.column_stack([low - flat * unit, high + flat * unit])
