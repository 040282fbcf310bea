"""Where the rows come from: a world with a known truth, or the caller's table."""

from typing import Any

import numpy as np
from sklearn.base import BaseEstimator

from relviz.datasets import WORLDS, World
from relviz.equations import Array, Indices
from relviz.explore._base import Menu, Run
from relviz.fitting import (
    check_choice,
    check_classes,
    check_labels,
    check_number,
    check_rows,
    standard_units,
)
from relviz.plot import short_names, subscript
from relviz.slices import REACH, Rows

DATA = Menu("Data", tuple(WORLDS))
MOST_COLUMNS = 1000
MOST_CLASSES = 100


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
