"""explore.som: a Euclidean and a relevance map, trained from one start."""

from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import is_regressor

from relviz.datasets import World
from relviz.explore._base import (
    NEW_SEED,
    Exhibit,
    Menu,
    Picks,
    Preset,
    Run,
    Slider,
    Tick,
    explorer,
)
from relviz.explore._relevance import DATA, came_fitted, get_rows, ranked, rows_with_fit
from relviz.explore._som._map_views import MAPS, Names, map_views
from relviz.explore._som._question import METRICS, MetricSetting, in_classes, learn_metric
from relviz.explore._som._replay import MapRule, train
from relviz.explore._som._scene import FRESH, maps_scene
from relviz.explore._som._thumbnails import Thumbnails, check_thumbnails
from relviz.fitting import check_choice, check_number
from relviz.plot import short_names
from relviz.slices import Rows
from relviz.som import RULES

MOST_ROWS, MOST_UNITS = 4000, 400

PRESETS = {
    "the rule as printed": Preset(
        "As printed, a unit is judged by J at the sample alone. With two classes that distance is "
        "zero along a whole plane, so far units win, and the map never orders itself.",
        {"rule": "paper", "metric": "information"},
    ),
    "shuffled labels": Preset(
        "These labels are pure chance, yet most units hold training rows of one class. "
        "The fresh rows beside them show that nothing was learned.",
        {
            "shuffle": True,
            "n_samples": 60,
            "metric": "information",
            "rule": "batch",
            "maps": "class share",
        },
    ),
}


@explorer(
    controls={
        "world": DATA,
        "random_state": NEW_SEED,
        "n_samples": Slider("Samples", 60, 10_000, log=True),
        "shuffle": Tick("Shuffle labels"),
        "maps": Menu("Maps", MAPS),
    },
    front=("world", "metric", "random_state"),
    data=("X", "y", "images", "names"),
    presets=PRESETS,
    behind_details=("azimuth", "elevation"),
    resets={"maps": ["classes", "variables"], "world": ["classes", "variables"]},
)
def som(
    run: Run,
    X: ArrayLike | None = None,
    y: ArrayLike | None = None,
    *,
    images: ArrayLike | None = None,
    names: ArrayLike | None = None,
    world: str | World = "cylinder",
    shape: int | tuple[int, int] | str = "auto",
    rule: MapRule = "auto",
    metric: MetricSetting = "likelihood",
    n_samples: int = 10_000,
    shuffle: bool = False,
    maps: str = "auto",
    classes: Names = (),
    variables: Names = (),
    random_state: int = 0,
) -> Exhibit:
    """Train a Euclidean and a relevance map, from one start and on one order of samples.

    Each frame is coloured and scored by held-out rows: up to 300, and all of them at the last.
    A regressor's target colours the maps as two classes, cut at its median.

    Parameters
    ----------
    X : (rows, columns), optional
        Your own data, of which a random quarter is held out. Without it, rows come from `world`.
    y : class labels, optional
        A DataFrame of two or three columns gives a relevance map for each.
    images : (rows of X, height, width) in grey or with RGB last, or the (height, width) of a row
    names : a name for each row of X; by default a DataFrame's index, if that is text
        With either, each unit shows the most typical rows that it wins.
    world : the name of one of `datasets.WORLDS`, or a `datasets.World`
    shape : int, (rows, columns) or "auto"
        At most 400 units. "auto" is 10 x 10, or less with few rows, or with images or names.
    rule : "auto", "online", "batch", "paper", or a function like `equations.som_update`
        "auto" is "online". But under "auto" and "batch", a map of a `FisherMetric`, or of rows with
        text or gaps, learns in batches of at most 1,000 rows. A function's map stands beside the
        right rule's.
    metric : "likelihood", "information", "truth", a name in the Model menu, or any metric or model
        "euclidean" shows one plain map. A fitted model is used as it is, and since it may have
        seen any of your rows, the picture then says that the scores are not held out.
    n_samples : int
        The rows to draw from a world, or the most of yours to use.
    shuffle : bool
        Shuffle the labels, so that there is nothing to find.
    maps : "auto", "class hits", "class share", "U-matrix" or "component planes"
    classes, variables : a name, or a list of up to six
        Whose hits, or whose component planes, to show.
    random_state : int
    preset : "the rule as printed" or "shuffled labels", optional
    controls : bool, or the names of the controls to offer
    **view : `frame`, `details`, `unit`, `azimuth` or `elevation`

    Returns
    -------
    Explorer
        `model` is the relevance map, `euclidean_model` the other, and `models` those on show, by
        title. Frame k shows `model.at(k)`.

    Examples
    --------
    >>> from relviz import explore
    >>> view = explore.som(world="moons", shape=4, n_samples=300)
    >>> list(view.models), view.model.codebook_.shape
    (['Euclidean', 'Relevance'], (16, 2))
    """
    seed, thumbnails = random_state, run.keep(check_thumbnails, X, images, names)
    numeric = hasattr(metric, "__sklearn_tags__") and is_regressor(metric)
    if not callable(rule):
        check_choice("rule, unless it is a function,", rule, ("auto", *RULES))
    usual = "online" if callable(rule) else rule
    columns = run.keep(_labels_by_title, y)
    several = len(columns) > 1
    if several and (callable(rule) or maps != "auto" or classes or variables):
        raise ValueError("Several columns of y go with neither a rule of your own nor other maps.")

    shown, error = {}, ""
    for title, labels in columns.items():
        # The split never looks at y, so that other labels leave the Euclidean map as it is.
        source = partial(
            get_rows,
            run,
            X,
            labels,
            world,
            n_samples,
            shuffle,
            seed,
            most=MOST_ROWS,
            stratify=False,
            numeric=numeric,
            n_fresh=2000,
        )
        sides = _check_shape(shape, source(), thumbnails)
        rows, learned = rows_with_fit(
            source, lambda rows: run.keep(learn_metric, run, rows, metric, bool(thumbnails), seed)
        )
        rows = run.keep(in_classes, rows)
        shown[title] = run.keep(train, run, rows, learned, sides, usual, seed)
    plain = run.keep(train, run, rows, None, sides, usual, seed)
    if callable(rule):
        shown = {"Right rule": shown[title]}
        try:
            shown["Your rule"] = run.keep(train, run, rows, learned, sides, rule, seed)
        except ValueError as fault:
            error = str(fault)
    elif not several:
        shown = {"Euclidean": plain} | (shown if learned else {})

    importances = learned.feature_importances_ if learned else np.zeros(len(rows.names))
    if rows.world:  # variables that matter about equally keep their order
        importances = np.round(4 * importances)
    order = ranked(importances)
    scored_on = "other rows" if came_fitted(metric) and not rows.world else FRESH
    views = map_views(rows, order, maps, classes, variables, scored_on)
    scene = maps_scene(shown, order, views, thumbnails, scored_on)
    controls = {
        "metric": Menu("Model", {v: k for k, v in METRICS.items() if rows.truth or k != "truth"}),
        "rule": Menu("Rule", ["auto", *(k for k in RULES if learned or k != "paper")]),
        "shape": Slider("Map size", 3, 20, auto=sides[0]),
        "classes": Picks("Classes", rows.classes),
        "variables": Picks("Variables", rows.names),
    }
    idle = {
        "world": not rows.world,
        "n_samples": not rows.world,
        "shuffle": metric == "truth",
        "maps": several,
        "classes": maps != "class hits",
        "variables": maps != "component planes",
    }
    models = {title: replay.model for title, replay in shown.items()}
    *_, model = models.values()
    extras = {"euclidean_model": plain.model, "models": models}
    return Exhibit(scene, model, extras, controls, idle=idle, error=error, reach=100)


def _labels_by_title(y: Any) -> dict[str, ArrayLike]:
    """The labels for each relevance map."""
    if not hasattr(y, "columns") or len(y.columns) == 1:
        return {"Relevance": y}
    titles = short_names([str(column) for column in y.columns])
    if not len(y.columns) == len({title.lower() for title in titles}) <= 3:
        raise ValueError(f"y may have three columns of different names at most, not {titles[:9]}.")
    return {title: y[column] for title, column in zip(titles, y.columns, strict=True)}


def _check_shape(
    shape: int | tuple[int, int] | str, rows: Rows, thumbnails: Thumbnails | None
) -> tuple[int, int]:
    """By default the paper's 10 x 10, or less if held-out rows are few or thumbnails need room."""
    most = 10 if not thumbnails else 8 if thumbnails.images else 5
    auto = int(np.clip(np.sqrt(len(rows.X_test)), 4, most))
    pair = shape if isinstance(shape, tuple) else (shape, shape)
    if len(pair) != 2:
        raise ValueError(f"shape must be one number, or (rows, columns); got {shape!r}.")
    a, b = (check_number("Each side of shape", side, 1, MOST_UNITS, auto) for side in pair)
    if a * b > MOST_UNITS:
        raise ValueError(f"The explorer replays maps of at most {MOST_UNITS} units, not {(a, b)}.")
    return a, b
