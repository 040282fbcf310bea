"""explore.som"""

from functools import lru_cache
from typing import Any

import numpy as np
from sklearn.frozen import FrozenEstimator

from relviz.estimators._checks import check_choice
from relviz.estimators._som import SelfOrganizingMap
from relviz.explore._controls import menu, new_seed, slider, tick
from relviz.explore._data import finished, source
from relviz.explore._explorer import Explorer, Shown
from relviz.explore._neurons import fit_metric
from relviz.explore._recipe import Exhibit, Preset, Progress, Recipe
from relviz.scenes._som import TwoMaps
from relviz.scenes._som_replay import replay

MOST_ROWS = 4000
MOST_UNITS = 400
MOST_ONLINE_COLUMNS = 20  # with more, steps along J carry the units far from the rows
METRIC_RULES = {"information": "online", "likelihood": "likelihood"}

PRESETS = {
    "the rule as printed": Preset(
        "As printed, a unit is judged by J at the sample alone. With two classes that distance is "
        "zero along a whole plane, so far units win, and the map never orders itself.",
        {"rule": "paper", "metric": "information"},
    ),
    "shuffled labels": Preset(
        "These labels are pure chance, yet with few rows the training maps look well separated. "
        "The held-out maps beside them, and the accuracy, show that nothing was learned.",
        {"shuffle": True, "n_samples": 60, "metric": "information", "rule": "batch"},
        {"maps": "class share"},
    ),
}


def som(
    X: Any = None,
    y: Any = None,
    *,
    world: str = "cylinder",
    shape: int | tuple[int, int] | str = "auto",
    rule: str = "auto",
    metric: str = "likelihood",
    n_samples: int = 10_000,
    shuffle: bool = False,
    random_state: int | None = 0,
    preset: str | None = None,
    controls: Shown = True,
    **view: Any,
) -> Explorer:
    """Train a Euclidean and a relevance map side by side, from one start on one sample order.

    `rule` is "online" by default, or "batch" above 20 columns.
    `metric` is where the relevance metric comes from: "information", "likelihood" or, for a
    world, "truth". `model` is the relevance map and `euclidean_model` the other. `view` takes
    `frame`, `maps`, `classes`, `variables`, `unit`, `azimuth` and `elevation`.
    """
    data = source(X, y, MOST_ROWS)
    usual_rule = "online" if len(data.names) <= MOST_ONLINE_COLUMNS else "batch"
    rule = usual_rule if rule == "auto" else rule

    @lru_cache(4)
    def euclidean(progress: Progress, rows: tuple[Any, ...], **settings: Any) -> Any:
        study = data.study(*rows)
        plain = SelfOrganizingMap(
            record=True,
            progress=progress.stage("Training the Euclidean map…", 0.2, 0.3),
            **settings,
        )
        return replay(plain.fit(study.X, data.labels(study)), study)

    def build(
        progress: Progress,
        world: str,
        n_samples: int,
        shuffle: bool,
        metric: str,
        shape: Any,
        **settings: Any,
    ) -> Exhibit:
        check_choice("metric", metric, (*METRIC_RULES, "truth"))
        seed = settings["random_state"]
        study = data.study(*(rows := (world, n_samples, shuffle, seed)))
        settings["shape"] = _lattice_shape(shape, len(study.X_test))
        if metric != "truth":
            learned = fit_metric(
                progress.stage("Learning the metric…", 0, 0.2),
                data,
                study,
                rule=METRIC_RULES[metric],
                random_state=seed,
            )
            geometry = FrozenEstimator(finished(learned))
        elif not (geometry := study.truth):
            raise ValueError("These labels have no known true metric. Choose a learned one.")
        plain = euclidean(progress, rows, **settings)
        report = progress.stage("Training the relevance map…", 0.4, 0.7)
        model = SelfOrganizingMap(metric=geometry, record=True, progress=report, **settings)
        model.fit(study.X, data.labels(study))
        progress.stage("Scoring each state on held-out rows…", 0.7)
        scene = TwoMaps(plain, replay(model, study), study).scene
        return Exhibit(scene, finished(model, X), {"euclidean_model": finished(plain.model, X)})

    offered = {
        **data.controls,
        "rule": menu("Rule", ("online", "batch", "paper"), 130),
        "metric": menu("Metric", [*METRIC_RULES, *["truth"] * (X is None)], 160),
        "random_state": new_seed,
        "shape": slider("Map size", ["auto", *((n, n) for n in (3, 4, 6, 8, 10, 12, 15))], 270),
        **(
            {"n_samples": slider("Samples", (60, 200, 1000, 3000, 10_000), 250)}
            if X is None
            else {}
        ),
        "shuffle": tick("Shuffle labels"),
    }
    recipe = Recipe(som, data.arguments, build, PRESETS)
    recipe.defaults["rule"] = usual_rule
    return Explorer(recipe, locals(), offered)


def _lattice_shape(shape: Any, held_out: int) -> Any:
    """By default the paper's 10 x 10, or less if that would outnumber the held-out rows."""
    shape = int(np.clip(np.sqrt(held_out), 4, 10)) if shape == "auto" else shape
    shape = (shape, shape) if isinstance(shape, int) else shape
    if (
        isinstance(shape, tuple)
        and all(isinstance(n, int) for n in shape)
        and np.prod(shape) > MOST_UNITS
    ):
        raise ValueError(f"The explorer replays maps of at most {MOST_UNITS} units, not {shape}.")
    return shape
