"""Where the rows come from: a world with a known truth, or the caller's table."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from relviz.datasets import WORLDS, World
from relviz.equations import Array
from relviz.evaluation import hold_out as held_out_mask
from relviz.explore._base import Menu, Run
from relviz.fitting import (
    check_choice,
    check_classes,
    check_finite,
    check_labels,
    check_number,
    testable,
)
from relviz.metric import Columns, Metric
from relviz.plot import short_names, subscript
from relviz.slices import REACH, Rows, space

DATA = Menu("Data", tuple(WORLDS))
MOST_COLUMNS = 1000
MOST_CLASSES = 100

Fit = TypeVar("Fit", bound=Metric | None)


def ranked(importances: Array, decimals: int = 9) -> list[int]:
    """The variables, most relevant first. Those that agree to so many decimals keep their order."""
    return np.argsort(-importances.round(decimals), kind="stable").tolist()


def get_rows(
    run: Run,
    X: ArrayLike | None,
    y: ArrayLike | None,
    world: str | World,
    n_samples: int,
    shuffle: bool,
    random_state: int,
    hold_out: bool = True,
    most: int = 20_000,
    *,
    stratify: bool = True,
    numeric: bool = False,
    n_fresh: int = 1500,
    codes: tuple[int, ...] = (),
) -> Rows:
    """`n_samples` rows of a world and `n_fresh` more, or at most `most` of the caller's.

    Of the caller's, a quarter are held out if asked, from each class if `stratify`. With
    `numeric`, y is a quantity and there are no classes.
    Columns in `codes` are split as categories are.
    """
    if (X is None) != (y is None):
        raise ValueError("Give both X and its class labels y, or neither for the paper's data.")
    check_number("n_samples", n_samples, 30, 100_000)
    if X is None:
        if numeric:
            raise ValueError("A world has classes, so a regressor needs your own X and y.")
        world = run.keep(world_of, world)
        return run.keep(_world_rows, world, n_samples, n_fresh, shuffle, random_state)
    if world != "cylinder":
        raise ValueError(f"Give X and y, or world={world!r}, but not both.")
    rows = run.keep(_table_rows, X, y, numeric)
    most = n_samples if "n_samples" in run.given else most
    stratify = stratify and not numeric
    return run.keep(_split, rows, most, shuffle, random_state, hold_out, stratify, codes)


def rows_with_fit(source: Callable[..., Rows], fit: Callable[[Rows], Fit]) -> tuple[Rows, Fit]:
    """The rows of `source`, which is `get_rows` but for its `codes`, and the metric of their `fit`.

    Only a fit shows which numbers a model takes as categories. If held-out rows then turn out to
    have categories of their own, they join the training rows, and the model is fitted again.
    """
    metric = fit(rows := source())
    levels = metric.levels_ if isinstance(metric, Metric) else {}
    again = source(codes=tuple(j for j in levels if j not in rows.levels))
    return (again, fit(again)) if len(again.X) > len(rows.X) else (rows, metric)


def world_of(world: str | World | type[World]) -> World:
    if isinstance(world, World):
        return world
    if isinstance(world, type) and issubclass(world, World):
        return world()
    check_choice("world, unless it is a datasets.World,", world, tuple(WORLDS))
    return WORLDS[world]()


def _world_rows(world: World, n_samples: int, n_fresh: int, shuffle: bool, seed: int) -> Rows:
    rng = np.random.default_rng(seed)
    (X, y), (X_test, y_test) = world.sample(n_samples, rng), world.sample(n_fresh, rng)
    if shuffle:
        y, y_test = rng.permutation(y), rng.permutation(y_test)
    return Rows(
        X,
        y,
        X_test,
        y_test,
        names=short_names(world.feature_names, 10),
        labels=world.classes_,
        classes=[f"class c{subscript(c + 1)}" for c in world.classes_],
        middle=world.mean_,
        unit=world.scale_,
        limits=_limits(X_test) if world.sampler else np.outer(world.scale_, [-REACH, REACH]),
        origin=f"Trained on {n_samples:,} rows.",
        world=world,
        shuffled=shuffle,
        fades=world.sampler is not None,
        columns=world.feature_names,
    )


def _limits(X: Array) -> Array:
    """Variables of like units get one span, so that angles and circles are drawn truly."""
    limits = space(X)[2]
    spans = np.ptp(limits, axis=1)
    if spans.max() < 4 * spans.min():
        return limits.mean(axis=1, keepdims=True) + spans.max() * np.array([-0.54, 0.54])
    return limits


def _table_rows(X: ArrayLike, y: ArrayLike, numeric: bool) -> Rows:
    coding = Columns(X)
    values = coding.encode(X)
    check_finite(values, getattr(X, "columns", None), gaps=True)
    n, width = values.shape
    labels, y = (np.empty(0), check_labels(y, n).astype(float)) if numeric else check_classes(y, n)
    if not 2 <= width <= MOST_COLUMNS:
        raise ValueError(f"X has {width:,} columns, and an explorer shows 2 to {MOST_COLUMNS:,}.")
    if len(labels) > MOST_CLASSES:
        raise ValueError(
            f"y has {len(labels)} classes, and an explorer shows at most {MOST_CLASSES}. "
            "If y is a quantity, give a regressor as the model."
        )
    columns = getattr(X, "columns", [f"x{k}" for k in range(width)])
    names = [k if isinstance(k, str) else f"x{k}" for k in columns]
    rows = Rows.of(values[:1], y, names, labels)  # `_split` finds the space of those it takes
    return replace(rows, X=values, columns=list(columns), coding=coding)


def why_not_numbers(rows: Rows) -> str:
    """The first column with a category or a gap, if any. Yes or no is a number: it has no order."""
    for i, name in enumerate(rows.columns):
        if rows.coding and rows.coding.dtypes[i].kind not in "biuf":
            return f"Column {name!r} has text, categories or dates"
        if pd.isna(rows.levels.get(i, np.r_[rows.X[:, i], rows.X_test[:, i]])).any():
            return f"Column {name!r} has gaps (NaN)"
    return ""


def idle_menus(rows: Rows) -> dict[str, bool]:
    """Whether the menu of worlds, and that of the built-in models, are of no use for these rows."""
    return {"world": not rows.world, "model": not rows.classes or bool(why_not_numbers(rows))}


def check_numbers(rows: Rows) -> None:
    """Refuse rows that only a model of the caller's could take."""
    if why := why_not_numbers(rows):
        raise ValueError(
            f"{why}, and the built-in models take only numbers. Drop that column, use "
            "explore.table, or give explore.metric a model of your own that takes it."
        )


def _split(
    rows: Rows,
    most: int,
    shuffle: bool,
    seed: int,
    hold_out: bool,
    stratify: bool,
    codes: tuple[int, ...],
) -> Rows:
    """A sample of about `most` rows, in which no stratum is lost, less those held out."""
    rng, n = np.random.default_rng(seed), len(rows.X)
    y = rng.spawn(1)[0].permutation(rows.y) if shuffle else rows.y
    strata = y if stratify else np.zeros(n, dtype=int)
    members = (rng.permutation(np.flatnonzero(strata == k)) for k in np.unique(strata))
    used = rng.permutation(np.concatenate([k[: -(-len(k) * most // n)] for k in members]))
    held = held_out_mask(strata[used], seed=seed) & hold_out
    held = testable(held, rows.X[used][:, [*rows.levels, *codes]])
    train, test = used[~held], used[held]
    if hold_out and not len(test):
        raise ValueError(f"{n} rows are too few to hold some out. Give more rows.")
    rows = replace(
        rows,
        X=rows.X[train],
        y=y[train],
        X_test=rows.X[test],
        y_test=y[test],
        origin=f"Trained on {len(train):,} of {n:,} rows; {len(test):,} held out.",
        shuffled=shuffle,
        index=train,
        test_index=test,
    )
    assert rows.coding
    return rows.coded(rows.coding)
