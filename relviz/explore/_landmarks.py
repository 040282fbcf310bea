"""explore.landmarks"""

from functools import lru_cache
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator

from relviz.datasets import make_landmarks
from relviz.estimators._checks import check_choice, check_number, check_rows
from relviz.estimators._landmark_checks import check_outputs
from relviz.estimators._landmarks import LandmarkRegressor
from relviz.explore._controls import menu, new_seed, slider
from relviz.explore._data import finished, origin
from relviz.explore._explorer import Explorer, Shown
from relviz.explore._recipe import Exhibit, Preset, Progress, Recipe
from relviz.scenes._landmarks import LOWER, RULE_COLORS, Sweep, landmark_scene

FRESH_ROWS = 1000
MOST_HELD_OUT = 2000
MOST_LANDMARKS = 60
MOST_OUTPUTS = 2000

PRESETS = {
    "too few landmarks": Preset(
        "Each of these landmarks is well chosen, and each gain is large, yet the error is far above "
        "the noise. Good picks do not mean enough picks: look for the count where the gains drop.",
        {},
        {"frame": 7},
    ),
    "the rule as printed": Preset(
        "As printed, eq. 5 takes every output to have unit noise. The decoys' loud noise then "
        "passes for signal, and the rule spends picks on outputs that X cannot predict.",
        {"rule": "paper", "scenario": "decoys"},
    ),
    "a small problem": Preset(
        "With 14 outputs every subset can be tried. Submodularity promises greedy 63 % of the best "
        "value of eq. 5, and in practice it comes much closer.",
        {"n_outputs": 14, "n_landmarks": 5},
        {"lower": LOWER.options[1]},
    ),
}


def landmarks(
    X: Any = None,
    Y: Any = None,
    *,
    scenario: str = "paper",
    rule: str = "information",
    n_landmarks: int = 15,
    n_outputs: int = 100,
    noise: float = 0.5,
    n_samples: int = 500,
    max_landmarks: int | str = "auto",
    grid: tuple[int, int] | None = None,
    random_state: int | None = 0,
    preset: str | None = None,
    controls: Shown = True,
    **view: Any,
) -> Explorer:
    """Sweep the number of landmark outputs, for all five rules. Frame k has k + 1 landmarks.

    With no data, `scenario`, `n_landmarks` (the true count), `n_outputs`, `noise` and `n_samples`
    go to `datasets.make_landmarks`. With X and Y a quarter of the rows are held out. `rule` is the
    one shown in detail, and `model` is its fit with the automatic count. `grid` lays the outputs
    out as (rows, columns) of a picture. `view` takes `frame`, `landmark` and `lower`.
    """
    given = _checked(X, Y)

    @lru_cache(4)
    def sweep(progress: Progress, max_landmarks: Any, random_state: int, **problem: Any) -> Any:
        train, test, names, told, truth = (
            _split(*given, random_state) if given else _simulate(random_state, **problem)
        )
        wanted = 40 if truth is None else max(10, len(truth.landmarks) + 15)
        most = min(
            len(names),
            check_number(
                "max_landmarks", max_landmarks, 1, MOST_LANDMARKS, min(wanted, MOST_LANDMARKS)
            ),
        )
        models = {}
        for k, name in enumerate(RULE_COLORS):
            progress.stage(f"Sweeping the rule {name}…", k / 6)
            models[name] = LandmarkRegressor(rule=name, random_state=random_state).sweep(
                *train, most
            )
        return train, (models, *test, names, told, truth)

    def build(progress: Progress, rule: str, grid: Any, **settings: Any) -> Exhibit:
        check_choice("rule", rule, tuple(RULE_COLORS))
        train, swept = sweep(progress, **settings)
        if grid is not None and (np.shape(grid) != (2,) or np.prod(grid) != train[1].shape[1]):
            raise ValueError(
                f"grid must be (rows, columns) for {train[1].shape[1]} outputs, not {grid!r}."
            )
        progress.stage("Choosing the count…", 5 / 6)
        model = LandmarkRegressor(rule=rule, random_state=settings["random_state"]).fit(*train)
        shown = Sweep(model, *swept, grid)
        named = finished(model, X)
        named.landmark_names_ = np.array(shown.names, dtype=object)[model.landmarks_]
        return Exhibit(landmark_scene(shown), named)

    synthetic = {
        "scenario": menu("Scenario", ("paper", "decoys", "loners")),
        "n_landmarks": slider("True count", (2, 3, 5, 8, 10, 12, 15, 20, 25, 30)),
        "n_outputs": slider("Outputs", (14, 50, 100, 200)),
        "noise": slider("Noise", (0, 0.1, 0.25, 0.5, 1, 2, 4)),
        "n_samples": slider("Samples", (30, 60, 100, 200, 500, 1000, 2000)),
    }
    offered = {"rule": menu("Rule", RULE_COLORS.keys()), "random_state": new_seed} | (
        {} if given else synthetic
    )
    recipe = Recipe(landmarks, "X, Y" if given else "", build, {} if given else PRESETS)
    return Explorer(recipe, locals(), offered)


def _checked(X: Any, Y: Any) -> tuple[Any, ...]:
    if X is None and Y is None:
        return ()
    if X is None or Y is None:
        raise ValueError("Give both X and its outputs Y, or neither for the paper's experiment.")
    rows = check_rows(BaseEstimator(), X, reset=True)
    outputs, names = check_outputs(Y, len(rows))
    if not 2 <= len(names) <= MOST_OUTPUTS:
        raise ValueError(
            f"Y has {len(names):,} outputs, and the explorer compares rules on 2 to "
            f"{MOST_OUTPUTS:,}. LandmarkRegressor takes any number."
        )
    if len(rows) < 8:
        raise ValueError(f"{len(rows)} rows are too few to hold some out. Give at least 8.")
    return rows.copy(), outputs.copy(), [str(name) for name in names]


def _split(X: np.ndarray, Y: np.ndarray, names: list[str], seed: int) -> tuple[Any, ...]:
    order = np.random.default_rng(seed).permutation(len(X))
    test, train = np.split(order, [min(len(X) // 4, MOST_HELD_OUT)])
    return (
        (X[train], Y[train]),
        (X[test], Y[test]),
        names,
        origin(len(train), len(test), len(X)),
        None,
    )


def _simulate(seed: int, **settings: Any) -> tuple[Any, ...]:
    check_number("n_outputs", settings["n_outputs"], 2, MOST_OUTPUTS)
    problem = make_landmarks(random_state=seed, **settings)
    names = [f"y{k}" for k in range(problem.Y.shape[1])]
    told = f"Trained on {len(problem.X):,} rows; judged on {FRESH_ROWS:,} fresh ones."
    return tuple(problem), problem.sample(FRESH_ROWS, seed), names, told, problem
