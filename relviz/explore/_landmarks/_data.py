"""Outputs to learn from and outputs to be scored on: simulated, or the user's."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.preprocessing import StandardScaler

from relviz.datasets import LandmarkProblem, make_landmarks
from relviz.equations import Array
from relviz.evaluation import hold_out
from relviz.fitting import check_number, check_rows
from relviz.landmarks import check_outputs

MOST_OUTPUTS = 20_000

Grid = tuple[int, int] | None


@dataclass(frozen=True, eq=False)
class OutputData:
    X: Array | None  # None if landmarks are measured, and not predicted from inputs
    Y: Array
    test_rows: Array  # what the held-out rows' landmarks are read from: their X, or else their Y
    Y_test: Array
    names: list[str]
    unit: Array | float  # in which errors are counted
    grid: Grid  # how the outputs are laid out, if they form a picture
    table: ArrayLike  # the training rows of X, or with no X those of Y, with their column names
    truth: LandmarkProblem | None = None
    scenario: str = ""

    @property
    def plate(self) -> bool:
        return self.scenario == "plate"


def simulate(scenario: str, measured: bool, grid: Grid, seed: int, **sizes: Any) -> OutputData:
    """A scenario's rows, and a thousand fresh ones."""
    check_number("n_outputs", sizes["n_outputs"], 2, 2500, auto=0)
    check_number("n_samples", sizes["n_samples"], 8, 20_000)
    sizes = {name: value for name, value in sizes.items() if value != "auto"}
    X, Y = truth = make_landmarks(scenario, random_state=seed, **sizes)
    X_test, Y_test = truth.sample(1000, seed)
    inputs, rows, table = (None, Y_test, Y) if measured else (X, X_test, X)
    names = [f"y{k}" for k in range(Y.shape[1])]
    grid = _check_grid(grid, len(names)) or truth.grid
    return OutputData(inputs, Y, rows, Y_test, names, 1, grid, table, truth, scenario)


def split(X: Any, Y: Any, grid: Grid, seed: int) -> OutputData:
    """The user's rows, less a quarter. Outputs share one unit only if they form a picture."""
    if Y is None:
        raise ValueError("Landmarks are chosen among outputs. With no inputs, give them as Y=…")
    outputs, names = check_outputs(Y, fewest_rows=8, gaps=X is None)
    if not 2 <= len(names) <= MOST_OUTPUTS:
        raise ValueError(
            f"Y has {len(names):,} outputs, and the explorer takes 2 to {MOST_OUTPUTS:,}. "
            "LandmarkRegressor and LandmarkSelector take any number."
        )
    given, rows = (Y, outputs) if X is None else (X, check_rows(BaseEstimator(), X, reset=True))
    if len(rows) != len(outputs):
        raise ValueError(f"X has {len(rows)} rows but Y has {len(outputs)}.")
    test = hold_out(np.zeros(len(rows), int), max(4, len(rows) // 2000), seed=seed)
    grid = _check_grid(grid, len(names))
    return OutputData(
        None if X is None else rows[~test],
        outputs[~test],
        rows[test],
        outputs[test],
        list(names),
        1 if grid else StandardScaler().fit(outputs).scale_,
        grid,
        given.iloc[~test] if hasattr(given, "iloc") else rows[~test],
    )


def _check_grid(grid: Grid, n_outputs: int) -> Grid:
    if grid is None:
        return None
    if np.shape(grid) == (2,):
        rows, columns = (check_number("Each side of grid", n, 1, MOST_OUTPUTS) for n in grid)
        if rows * columns == n_outputs:
            return rows, columns
    raise ValueError(f"grid must be (rows, columns) for {n_outputs:,} outputs; got {grid!r}.")
