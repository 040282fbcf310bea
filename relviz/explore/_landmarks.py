"""explore.landmarks"""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator

from relviz.datasets import make_landmarks
from relviz.estimators._checks import check_choice, check_number, check_rows
from relviz.landmarks import check_outputs
from relviz.landmarks import LandmarkRegressor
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
        "Each landmark is well chosen, and each gain is large, yet the error is far above "
        "the noise. Good picks do not mean enough picks: look for the count where the gains drop.",
        {},
        {"frame": 7},
    ),
    "the rule as printed": Preset(
        "As printed, eq. 5 takes every output to have unit noise. Past the true 15, the decoys' "
        "noise passes for signal: gains stay high, decoys are picked, and the error rises again.",
        {"rule": "paper", "scenario": "decoys"},
        {"frame": 24},
    ),
    "a small problem": Preset(
        "With 16 outputs every subset can be tried. Submodularity promises greedy 63 % of the best "
        "value of eq. 5, and in practice it comes much closer.",
        {"n_outputs": 16, "n_landmarks": 5},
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
    given = None if X is None and Y is None else _checked(X, Y)

    @lru_cache(4)
    def sweep(progress: Progress, max_landmarks: Any, seed: int, **problem: Any) -> Any:
        rows = given.split(seed) if given else _simulated(seed, **problem)
        auto = min(MOST_LANDMARKS, len(rows.truth.landmarks) + 15) if rows.truth else 40
        most = check_number("max_landmarks", max_landmarks, 1, MOST_LANDMARKS, auto)
        models = {}
        for k, name in enumerate(RULE_COLORS):
            progress.stage(f"Sweeping the rule {name}…", k / 6)
            estimator = LandmarkRegressor(rule=name, random_state=seed)
            models[name] = estimator.sweep(rows.X, rows.Y, min(most, len(rows.names)))
        return rows, models

    def build(
        progress: Progress, rule: str, grid: Any, random_state: int, **settings: Any
    ) -> Exhibit:
        check_choice("rule", rule, tuple(RULE_COLORS))
        rows, models = sweep(progress, seed=random_state, **settings)
        if grid is not None and (np.shape(grid) != (2,) or np.prod(grid) != len(rows.names)):
            raise ValueError(f"grid must be (rows, columns) for {len(rows.names)} outputs.")
        progress.stage("Choosing the count…", 5 / 6)
        model = LandmarkRegressor(rule=rule, random_state=random_state).fit(rows.X, rows.Y)
        model.landmark_names_ = np.array(rows.names, dtype=object)[model.landmarks_]
        X_test, Y_test = rows.held_out
        shown = Sweep(model, models, X_test, Y_test, rows.names, rows.origin, rows.truth, grid)
        return Exhibit(landmark_scene(shown), finished(model, X))

    synthetic = {
        "scenario": menu("Scenario", ("paper", "decoys", "loners")),
        "n_landmarks": slider("True count", (2, 3, 5, 8, 10, 12, 15, 20, 25, 30)),
        "n_outputs": slider("Outputs", (16, 50, 100, 200)),
        "noise": slider("Noise", (0, 0.1, 0.25, 0.5, 1, 2, 4)),
        "n_samples": slider("Samples", (30, 60, 100, 200, 500, 1000, 2000)),
    }
    offered = {"rule": menu("Rule", RULE_COLORS.keys()), "random_state": new_seed} | (
        {} if given else synthetic
    )
    recipe = Recipe(landmarks, "X, Y" if given else "", build, {} if given else PRESETS)
    return Explorer(recipe, locals(), offered)


@dataclass(frozen=True, eq=False)
class _Rows:
    X: np.ndarray
    Y: np.ndarray
    names: list[str]
    held_out: Any = None  # X and Y
    origin: str = ""
    truth: Any = None

    def split(self, seed: int) -> "_Rows":
        X, Y = self.X, self.Y
        order = np.random.default_rng(seed).permutation(len(X))
        test, train = np.split(order, [min(len(X) // 4, MOST_HELD_OUT)])
        told = origin(len(train), len(test), len(X))
        return _Rows(X[train], Y[train], self.names, (X[test], Y[test]), told)


def _checked(X: Any, Y: Any) -> _Rows:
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
    return _Rows(rows.copy(), outputs.copy(), [str(name) for name in names])


def _simulated(seed: int, **settings: Any) -> _Rows:
    check_number("n_outputs", settings["n_outputs"], 2, MOST_OUTPUTS)
    check_number("n_samples", settings["n_samples"], 8, 20_000)
    problem = make_landmarks(random_state=seed, **settings)
    names = [f"y{k}" for k in range(problem.Y.shape[1])]
    told = f"Trained on {len(problem.X):,} rows; judged on {FRESH_ROWS:,} fresh ones."
    return _Rows(problem.X, problem.Y, names, problem.sample(FRESH_ROWS, seed), told, problem)
