"""explore.som: a Euclidean and a relevance map, trained from one start."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.base import is_regressor

from relviz.explore._base import NEW_SEED, Exhibit, Menu, Picks, Preset, Run, Slider, Tick, explorer
from relviz.explore._relevance import DATA, MODEL, Rows, fit_network, get_rows, make_model
from relviz.explore._som._readings import MAPS, readings
from relviz.explore._som._replay import Replay, train
from relviz.explore._som._scene import Comparison
from relviz.explore._som._things import Things, get_things
from relviz.fitting import check_choice, check_number
from relviz.metric import FisherMetric, Posterior, fit_metric
from relviz.plot import short_names
from relviz.som import RULES

MOST_ROWS, MOST_UNITS, FRESH_ROWS = 4000, 400, 4000
EVERY = 4  # one frame in so many is judged, where finding winners takes paths
ONLINE_COLUMNS = 20  # with more, steps along J carry the units far from the rows
ONLINE_CLASSES = 12  # with more, a path for every unit at every step is slow
THINGS_BLEND = 3.0  # λ over J's mean eigenvalue: within a class, like things stay together
NETWORKS = {"likelihood": "likelihood", "information": "online"}  # and the rule that trains each
METRICS = {
    "papers’ network": "likelihood",
    "the same, by eq. 5": "information",
    "the truth": "truth",
    **{label: name for label, name in MODEL.options.items() if name != "network"},
    "none: Euclidean": "euclidean",
}

PRESETS = {
    "the rule as printed": Preset(
        "As printed, a unit is judged by J at the sample alone. With two classes that distance is "
        "zero along a whole plane, so far units win, and the map never orders itself.",
        {"rule": "paper", "metric": "information"},
    ),
    "shuffled labels": Preset(
        "These labels are pure chance, yet the few training rows look well separated. "
        "The fresh rows beside them show that nothing was learned.",
        {"shuffle": True, "n_samples": 60, "metric": "information", "rule": "batch"}
        | {"maps": "class share"},
    ),
}


@explorer(
    controls={
        "world": DATA,
        "metric": Menu("Model", METRICS),
        "random_state": NEW_SEED,
        "rule": Menu("Rule", ("auto", *RULES)),
        "shape": Slider("Map size", 3, 20),
        "n_samples": Slider("Samples", 60, 10_000, log=True),
        "shuffle": Tick("Shuffle labels"),
        "maps": Menu("Maps", MAPS),
        "classes": Picks("Classes", ()),
        "variables": Picks("Variables", ()),
    },
    front=("world", "metric", "random_state"),
    data=("X", "y", "images", "names"),
    presets=PRESETS,
    revise=lambda _, changes: (
        {"classes": (), "variables": ()} | changes if {"maps", "world"} & set(changes) else changes
    ),
)
def som(
    run: Run,
    X: Any = None,
    y: Any = None,
    *,
    images: Any = None,
    names: Any = None,
    world: Any = "cylinder",
    shape: int | tuple[int, int] | str = "auto",
    rule: str | Callable[..., Any] = "auto",
    metric: Any = "likelihood",
    n_samples: int = 10_000,
    shuffle: bool = False,
    maps: str = "auto",
    classes: Any = (),
    variables: Any = (),
    random_state: int | None = 0,
) -> Exhibit:
    """Train a Euclidean and a relevance map, from one start and on one order of samples.

    Parameters
    ----------
    y : class labels; or a DataFrame of two or three columns, for a relevance map of each
    images : (rows of X, height, width) in grey or with RGB last, or the (height, width) of a row
    names : a name for each row of X; by default a DataFrame's index, if that is text
        With either, each unit shows the most typical rows that it wins.
    rule : "auto", "online", "batch", "paper", or a function like `equations.som_update`
        A function's map is shown beside that of the right rule.
    metric : "likelihood", "information", "truth", a name in the Model menu, or any metric or model
        "euclidean" shows one plain map.
    maps : "auto", "class hits", "class share", "U-matrix" or "component planes"
    classes, variables : whose hits, or whose component planes, to show

    `model` is the relevance map, `euclidean_model` the other, and `models` those on show, by
    title. `view` takes `frame`, `unit`, `azimuth` and `elevation`.
    """
    if not callable(rule):
        check_choice("rule, unless it is a function,", rule, ("auto", *RULES))
    # The split never looks at y, so that other labels leave the Euclidean map as it is.
    numeric = hasattr(metric, "__sklearn_tags__") and is_regressor(metric)
    split = {"most": MOST_ROWS, "stratify": False, "numeric": numeric, "n_fresh": FRESH_ROWS}
    questions = run.keep(_questions, y)
    if questions[1:] and (callable(rule) or maps != "auto" or classes or variables):
        raise ValueError("Several columns of y go with neither a rule of your own nor other maps.")
    studies = {}
    for name, labels in questions:
        rows = get_rows(run, X, labels, world, n_samples, shuffle, random_state, **split)
        things = run.keep(get_things, X, images, names)
        fitted = run.keep(_fit_metric, run, rows, metric, bool(things), random_state)
        studies[name] = rows, fitted = run.keep(_halved, rows) if numeric else rows, fitted
    sides, every = _sides(shape, rows, things), EVERY if fitted or things else 1
    if rule == "auto":
        rule = min(_usual_rule(*study, things) for study in studies.values())

    def replay(rows: Rows, metric: Posterior | None, rule: Any) -> Replay:
        return run.keep(train, run, rows, metric, rule, sides, random_state, every, bool(things))

    right = "online" if callable(rule) else rule
    plain = replay(rows, None, right)
    shown = {name: replay(*study, right) for name, study in studies.items()}
    if callable(rule):
        shown = {"Right rule": shown[name], "Your rule": replay(rows, fitted, rule)}
    elif len(shown) == 1:
        shown = {"Euclidean": plain} | (shown if fitted else {})
    comparison = Comparison(shown, things)
    columns = readings(rows, comparison.ranked, maps, classes, variables)
    models = {label: name for label, name in METRICS.items() if rows.truth or name != "truth"}
    controls = {
        **dict.fromkeys([] if rows.world else ["world", "n_samples"]),
        **dict.fromkeys(["shuffle"] * (metric == "truth") + ["maps"] * (len(studies) > 1)),
        "metric": Menu("Model", models),
        "rule": Menu("Rule", ["auto", *(name for name in RULES if fitted or name != "paper")]),
        "shape": Slider("Map size", 3, 20, auto=sides[0]),
        "classes": Picks("Classes", rows.classes) if maps == "class hits" else None,
        "variables": Picks("Variables", rows.names) if maps == "component planes" else None,
    }
    extras = {"euclidean_model": plain.model, "models": {k: v.model for k, v in shown.items()}}
    return Exhibit(comparison.scene(columns), comparison.last.model, extras, controls, reach=100)


def _questions(y: Any) -> list[tuple[str, Any]]:
    """The labels for each relevance map, after its title."""
    if not hasattr(y, "columns") or len(y.columns) == 1:
        return [("Relevance", y)]
    titles = short_names([str(column) for column in y.columns])
    if not len(y.columns) == len({title.lower() for title in titles}) <= 3:
        raise ValueError(f"y may have three columns of different names at most, not {titles[:9]}.")
    return [(title, y[column]) for title, column in zip(titles, y.columns, strict=True)]


def _halved(rows: Rows) -> Rows:
    """A quantity colours the maps as two classes, cut at its median."""
    middle, names = np.median(rows.y), ["high", "low"]
    cut = np.less if middle > rows.y.min() else np.less_equal
    y, y_test = (cut(values, middle).astype(int) for values in (rows.y, rows.y_test))
    return replace(rows, y=y, y_test=y_test, labels=np.array(names), classes=names)


def _sides(shape: Any, rows: Rows, things: Things | None) -> tuple[int, int]:
    """By default the paper's 10 x 10, or less if held-out rows are few or things need room."""
    most = 10 if not things else 5 if things.images is None else 8
    auto = int(np.clip(np.sqrt(len(rows.X_test)), 4, most))
    pair = shape if isinstance(shape, tuple | list) else (shape, shape)
    if len(pair) != 2:
        raise ValueError(f"shape must be one number, or (rows, columns); got {shape!r}.")
    a, b = (check_number("Each side of shape", side, 1, MOST_UNITS, auto) for side in pair)
    if a * b > MOST_UNITS:
        raise ValueError(f"The explorer replays maps of at most {MOST_UNITS} units, not {(a, b)}.")
    return a, b


def _fit_metric(run: Run, rows: Rows, metric: Any, things: bool, seed: int) -> Posterior | None:
    report = run.stage("Learning the metric…", 0, 0.3)
    if isinstance(metric, str):
        metric = "likelihood" if metric in ("network", "relevance") else metric
        check_choice("metric, unless it is a metric or a model,", metric, (*METRICS.values(),))
        if metric in NETWORKS:
            settings = {"blend": THINGS_BLEND} if things else {}
            if metric == "likelihood" and len(rows.X) > MOST_ROWS:
                settings["n_iter"] = 50  # on so many rows, more iterations give no better map
            return fit_network(report, rows, NETWORKS[metric], seed, **settings)
        if metric == "euclidean":
            return None
        if metric == "truth" and not rows.truth:
            raise ValueError("These labels have no known true metric. Choose a learned one.")
        metric = rows.truth if metric == "truth" else make_model(metric, len(rows.X))
    return fit_metric(metric, rows.table, rows.answers, seed)


def _usual_rule(rows: Rows, metric: Posterior | None, things: Things | None) -> str:
    """Online, unless that is slow or strays. A foreign model is best asked many rows at once."""
    slow = isinstance(metric, FisherMetric) or len(rows.classes) > ONLINE_CLASSES
    return "batch" if slow or (len(rows.names) > ONLINE_COLUMNS and not things) else "online"
