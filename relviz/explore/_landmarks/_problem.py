"""Outputs to learn from and outputs to be judged on: simulated, or the user's."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator

from relviz.datasets import LandmarkProblem, make_landmarks
from relviz.equations import Array
from relviz.fitting import check_number, check_rows, standard_units
from relviz.landmarks import check_outputs

FRESH_ROWS, MOST_HELD_OUT = 1000, 2000
MOST_SIMULATED, MOST_OUTPUTS = 2500, 20_000


@dataclass(frozen=True, eq=False)
class Problem:
    X: Any  # None if landmarks are measured, and not predicted from inputs
    Y: Array
    X_test: Any
    Y_test: Array
    names: list[str]
    unit: Array | float  # in which errors are counted
    grid: tuple[int, int] | None  # how the outputs are laid out, if they form a picture
    truth: LandmarkProblem | None = None
    scenario: str = ""
    table: Any = None  # the training rows of X, or with no X those of Y, with their column names

    @property
    def plate(self) -> bool:
        return self.scenario == "plate"


def simulated(scenario: str, measured: bool, grid: Any, seed: int, **settings: Any) -> Problem:
    check_number("n_outputs", settings["n_outputs"], 2, MOST_SIMULATED, auto=0)
    check_number("n_samples", settings["n_samples"], 8, 20_000)
    sizes = {name: value for name, value in settings.items() if value != "auto"}
    X, Y = truth = make_landmarks(scenario, random_state=seed, **sizes)
    names = [f"y{k}" for k in range(Y.shape[1])]
    grid = _grid(grid, len(names)) or truth.grid
    fresh = truth.sample(FRESH_ROWS, seed)
    return Problem(None if measured else X, Y, *fresh, names, 1, grid, truth, scenario)


def held_out(X: Any, Y: Any, grid: Any, seed: int) -> Problem:
    """The user's rows, less a quarter. Outputs share one unit only if they form a picture."""
    if Y is None:
        raise ValueError("Landmarks are chosen among outputs. With no inputs, give them as Y=…")
    outputs, names = check_outputs(Y, fewest_rows=8)
    if not 2 <= len(names) <= MOST_OUTPUTS:
        raise ValueError(
            f"Y has {len(names):,} outputs, and the explorer takes 2 to {MOST_OUTPUTS:,}. "
            "LandmarkRegressor and LandmarkSelector take any number."
        )
    inputs = None if X is None else check_rows(BaseEstimator(), X, reset=True)
    if inputs is not None and len(inputs) != len(outputs):
        raise ValueError(f"X has {len(inputs)} rows but Y has {len(outputs)}.")
    order = np.random.default_rng(seed).permutation(len(outputs))
    test, train = np.split(order, [min(len(order) // 4, MOST_HELD_OUT)])
    X_train, X_test = (None if inputs is None else inputs[rows] for rows in (train, test))
    grid, named = _grid(grid, len(names)), Y if X is None else X
    unit = 1 if grid else standard_units(outputs)[1]
    table = named.iloc[train] if hasattr(named, "iloc") else None
    return Problem(
        X_train, outputs[train], X_test, outputs[test], [*names], unit, grid, table=table
    )


def _grid(grid: Any, n_outputs: int) -> tuple[int, int] | None:
    if grid is None:
        return None
    if np.shape(grid) == (2,):
        rows, columns = (check_number("Each side of grid", n, 1, MOST_OUTPUTS) for n in grid)
        if rows * columns == n_outputs:
            return rows, columns
    raise ValueError(f"grid must be (rows, columns) for {n_outputs:,} outputs; got {grid!r}.")
