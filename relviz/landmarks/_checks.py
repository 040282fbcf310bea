"""Checks of the outputs, and of the sizes that a choice of landmarks is asked to work on."""

from typing import Any

import numpy as np
from sklearn.utils import check_array

from relviz.equations import Array
from relviz.fitting import check_finite, check_fits, check_number, text_columns

MOST_GROUP_LASSO_OUTPUTS = 2_000
MOST_LANDMARKS = 2_000


def check_outputs(Y: Any, fewest_rows: int = 3) -> tuple[Array, np.ndarray]:
    """Y as a finite vector or matrix of floats, and the names of its columns."""
    try:
        outputs = check_array(Y, dtype=np.float64, ensure_2d=False, ensure_all_finite=False)
    except ValueError as error:
        text = text_columns(Y)
        fault = f"has columns that are not numbers: {text}" if text else "must hold numbers"
        raise ValueError(f"Y {fault}. {error}") from error
    if len(outputs) < fewest_rows:
        raise ValueError(f"Got {len(outputs)} sample(s), but this needs at least {fewest_rows}.")
    columns = getattr(Y, "columns", None)
    table = check_finite(outputs.reshape(len(outputs), -1), columns, "Y")
    names = [f"y{k}" for k in range(table.shape[1])] if columns is None else map(str, columns)
    return outputs, np.array(list(names), dtype=object)


def check_count(name: str, count: Any, n_outputs: int, auto: int | None = None) -> int:
    """A number of landmarks that `n_outputs` outputs can supply; "auto" stands for `auto`."""
    if isinstance(count, int | np.integer) and count > n_outputs:
        raise ValueError(
            f"{name}={count} asks for more landmarks than there are outputs. "
            f"Ask for {n_outputs} or fewer."
        )
    return check_number(name, count, 1, n_outputs, auto)


def check_size(rule: Any, n_outputs: int, n_landmarks: int) -> None:
    """Refuse a fit that is too large, before any of it is done."""
    if rule == "group_lasso" and n_outputs > MOST_GROUP_LASSO_OUTPUTS:
        raise ValueError(
            f"The group lasso holds several matrices of {n_outputs:,} x {n_outputs:,} outputs in "
            f"memory, and its limit is {MOST_GROUP_LASSO_OUTPUTS:,} outputs. "
            "Use rule='information' or rule='coverage', which need no such matrix."
        )
    if n_landmarks > MOST_LANDMARKS:
        raise ValueError(
            f"The limit is {MOST_LANDMARKS:,} landmarks, not {n_landmarks:,}. Ask for fewer."
        )
    # The lasso keeps about eight arrays the size of the expansion.
    check_fits("Fitting the expansion", (8, n_landmarks, n_outputs), "Ask for fewer landmarks.")
