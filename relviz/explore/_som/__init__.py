"""explore.som: a Euclidean and a relevance map, trained from one start."""

from collections.abc import Callable
from typing import Any

import numpy as np
from sklearn.base import is_regressor

from relviz.explore._base import NEW_SEED, Exhibit, Menu, Picks, Preset, Run, Slider, Tick, explorer
from relviz.explore._relevance import DATA, get_rows
from relviz.explore._som._readings import MAPS, readings
from relviz.explore._som._replay import Plan, train
from relviz.explore._som._scene import Comparison
from relviz.explore._som._study import METRICS, MOST_ROWS, Study, study
from relviz.explore._som._things import Things, get_things
from relviz.fitting import check_choice, check_number
from relviz.plot import short_names
from relviz.som import RULES

MOST_UNITS = 400
FRESH_ROWS = 4000
ONLINE_COLUMNS = 20  # with more, steps along J carry the units far from the rows

PRESETS = {
    "the rule as printed": Preset(
        "As printed, a unit is judged by J at the sample alone. With two classes that distance is "
        "zero along a whole plane, so far units win, and the map never orders itself.",
        {"rule": "paper", "metric": "information"},
    ),
    "shuffled labels": Preset(
        "These labels are pure chance, yet most units hold training rows of one class. "
        "The fresh rows beside them show that nothing was learned.",
        {"shuffle": True, "n_samples": 60, "metric": "information", "rule": "batch"}
        | {"maps": "class share"},
    ),
}


@explorer(
    controls={
        "world": DATA,
        "metric": Menu("Model", ()),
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
    random_state: Any = 0,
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
    numeric = hasattr(metric, "__sklearn_tags__") and is_regressor(metric)
    # The split never looks at y, so that other labels leave the Euclidean map as it is.
    split: dict[str, Any] = {"most": MOST_ROWS, "stratify": False, "n_fresh": FRESH_ROWS}
    studies = {}
    for title, labels in run.keep(_questions, y).items():
        rows = get_rows(
            run, X, labels, world, n_samples, shuffle, random_state, numeric=numeric, **split
        )
        things = run.keep(get_things, X, images, names)
        studies[title] = last = run.keep(study, run, rows, metric, bool(things), random_state)
    if len(studies) > 1 and (callable(rule) or maps != "auto" or classes or variables):
        raise ValueError("Several columns of y go with neither a rule of your own nor other maps.")

    rows, plan, error = last.rows, _plan([*studies.values()], things, shape, rule, random_state), ""
    plain = run.keep(train, run, rows, None, plan)
    shown = {k: run.keep(train, run, own.rows, own.metric, plan) for k, own in studies.items()}
    if callable(rule):
        shown = {"Right rule": shown[title]}
        try:
            shown["Your rule"] = run.keep(train, run, rows, last.metric, plan._replace(rule=rule))
        except ValueError as fault:
            error = str(fault)
    elif len(shown) == 1:
        shown = {"Euclidean": plain} | (shown if last.metric else {})

    comparison = Comparison(shown, things)
    scene = comparison.scene(readings(rows, comparison.ranked, maps, classes, variables))
    idle = ["world", "n_samples"] * (not rows.world) + ["maps"] * (len(studies) > 1)
    controls = dict.fromkeys(idle + ["shuffle"] * (metric == "truth")) | {
        "metric": Menu("Model", {v: k for k, v in METRICS.items() if rows.truth or k != "truth"}),
        "rule": Menu("Rule", ["auto", *(k for k in RULES if last.metric or k != "paper")]),
        "shape": Slider("Map size", 3, 20, auto=plan.shape[0]),
        "classes": Picks("Classes", rows.classes) if maps == "class hits" else None,
        "variables": Picks("Variables", rows.names) if maps == "component planes" else None,
    }
    extras = {"euclidean_model": plain.model, "models": {k: v.model for k, v in shown.items()}}
    return Exhibit(scene, comparison.last.model, extras, controls, error=error, reach=100)


def _questions(y: Any) -> dict[str, Any]:
    """The labels for each relevance map, by its title."""
    if not hasattr(y, "columns") or len(y.columns) == 1:
        return {"Relevance": y}
    titles = short_names([str(column) for column in y.columns])
    if not len(y.columns) == len({title.lower() for title in titles}) <= 3:
        raise ValueError(f"y may have three columns of different names at most, not {titles[:9]}.")
    return {title: y[column] for title, column in zip(titles, y.columns, strict=True)}


def _plan(studies: list[Study], things: Things | None, shape: Any, rule: Any, seed: int) -> Plan:
    """By default the paper's 10 x 10, or less if held-out rows are few or things need room."""
    rows, slow = studies[0].rows, any(own.slow for own in studies)
    most = 10 if not things else 5 if things.images is None else 8
    auto = int(np.clip(np.sqrt(len(rows.X_test)), 4, most))
    pair = shape if isinstance(shape, tuple) else (shape, shape)
    if len(pair) != 2:
        raise ValueError(f"shape must be one number, or (rows, columns); got {shape!r}.")
    a, b = (check_number("Each side of shape", side, 1, MOST_UNITS, auto) for side in pair)
    if a * b > MOST_UNITS:
        raise ValueError(f"The explorer replays maps of at most {MOST_UNITS} units, not {(a, b)}.")
    rule = "online" if callable(rule) else rule
    check_choice("rule, unless it is a function,", rule, ("auto", *RULES))
    if rule == "auto":
        rule = "batch" if slow or (len(rows.names) > ONLINE_COLUMNS and not things) else "online"
    return Plan((a, b), rule, seed, paths=bool(studies[0].metric), brief=slow or bool(things))
