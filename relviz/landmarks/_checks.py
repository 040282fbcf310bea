"""Checks of the outputs, and of the sizes that a choice of landmarks is asked to work on."""

from __future__ import annotations

from collections.abc import Collection, Hashable

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import check_array

from relviz.equations import Array
from relviz.fitting import check_finite, check_number, check_size, naming_text, unmasked
from relviz.landmarks._rules import Rule

FEWEST_ROWS = 3
MOST_LANDMARKS = 2_000  # also the most outputs for the group lasso, where each may be one

Columns = Collection[Hashable] | None  # by name or by position


def check_outputs(
    Y: ArrayLike, fewest_rows: int = FEWEST_ROWS, gaps: bool = False
) -> tuple[Array, np.ndarray]:
    """Y as a vector or matrix of floats, finite but for any `gaps`, and its columns' names."""
    with naming_text(Y, "Y"):
        outputs = check_array(
            unmasked(Y),
            dtype=float,
            ensure_2d=False,
            ensure_all_finite=False,
            ensure_min_samples=fewest_rows,
        )
    columns = getattr(Y, "columns", None)
    table = check_finite(outputs.reshape(len(outputs), -1), columns, "Y", gaps)
    names = [f"y{k}" for k in range(table.shape[1])] if columns is None else map(str, columns)
    return outputs, np.array(list(names), dtype=object)


def check_count(name: str, count: int | str, rule: Rule, n_outputs: int, auto: int | None) -> int:
    """A number of landmarks; "auto" stands for `auto`. A fit that is too large is refused."""
    if rule == "group_lasso" and n_outputs > MOST_LANDMARKS:
        raise ValueError(
            f"The group lasso holds several matrices of {n_outputs:,} x {n_outputs:,} outputs in "
            f"memory, and its limit is {MOST_LANDMARKS:,} outputs. "
            "Use rule='information' or rule='coverage', which need no such matrix."
        )
    n_landmarks = check_number(name, count, 1, min(n_outputs, MOST_LANDMARKS), auto)
    # The lasso keeps about eight arrays the size of the expansion.
    check_size("Fitting the expansion", (8, n_landmarks, n_outputs), "Ask for fewer landmarks.")
    return n_landmarks
