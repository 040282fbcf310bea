"""Checks of the outputs and the sizes that landmark regression is asked to work on."""

from typing import Any

import numpy as np
from sklearn.utils import check_array

from relviz.equations._arrays import Array
from relviz.estimators._checks import check_finite, check_fits, check_number, text_columns

MOST_GROUP_LASSO_OUTPUTS = 2_000
MOST_LANDMARKS = 2_000
FEWEST_ROWS = 3


def check_outputs(Y: Any, n_rows: int) -> tuple[Array, np.ndarray]:
    """Y as a finite vector or matrix of floats, and the names of its columns."""
    if Y is None:
        raise ValueError("LandmarkRegressor requires y to be passed, but the target y is None.")
    try:
        outputs = check_array(Y, dtype=np.float64, ensure_2d=False, ensure_all_finite=False)
    except ValueError as error:
        text = text_columns(Y)
        fault = f"has columns that are not numbers: {text}" if text else "must hold numbers"
        raise ValueError(f"Y {fault}. {error}") from error
    if len(outputs) != n_rows:
        raise ValueError(f"X has {n_rows} rows but Y has {len(outputs)}.")
    if n_rows < FEWEST_ROWS:
        raise ValueError(f"Got {n_rows} sample(s), but a fit needs at least {FEWEST_ROWS}.")
    columns = getattr(Y, "columns", None)
    table = check_finite(outputs.reshape(n_rows, -1), columns, "Y")
    names = [f"y{k}" for k in range(table.shape[1])] if columns is None else map(str, columns)
    return outputs, np.array(list(names), dtype=object)


def check_count(name: str, count: Any, n_outputs: int) -> int:
    """A number of landmarks that `n_outputs` outputs can supply."""
    if isinstance(count, int | np.integer) and count > n_outputs:
        raise ValueError(
            f"{name}={count} asks for more landmarks than there are outputs. "
            f"Ask for {n_outputs} or fewer."
        )
    return check_number(name, count, 1, n_outputs)


def check_size(rule: str, n_features: int, n_outputs: int, n_landmarks: int) -> None:
    """Refuse a fit that is too large, before any of it is done."""
    if rule == "group_lasso" and n_outputs > MOST_GROUP_LASSO_OUTPUTS:
        raise ValueError(
            f"The group lasso holds several matrices of {n_outputs:,} x {n_outputs:,} outputs in "
            f"memory, and its limit is {MOST_GROUP_LASSO_OUTPUTS:,} outputs. "
            "Use rule='information' or rule='coverage', which need no such matrix."
        )
    if n_landmarks > MOST_LANDMARKS:
        raise ValueError(
            f"The limit is {MOST_LANDMARKS:,} landmarks, not {n_landmarks:,}. "
            "Ask for fewer, or use predict_ridge, which keeps every output."
        )
    check_fits("The ridge coefficients", (n_outputs, n_features), "Drop features or outputs.")
    # The lasso keeps about eight arrays the size of the expansion.
    check_fits("Fitting the expansion", (8, n_landmarks, n_outputs), "Ask for fewer landmarks.")
