"""Which two variables a picture lies along."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from relviz.explore._base import Menu, Settings
from relviz.explore._relevance._rows import ranked
from relviz.fitting import check_columns
from relviz.metric import Metric
from relviz.slices import Rows

FAINT = 0.1  # a share of the true metric


def by_relevance(metric: Metric, rows: Rows) -> list[int]:
    """The variables by relevance. A small world keeps its own order, but for a faint variable."""
    if rows.world and not rows.is_wide:
        order = np.argsort(rows.world.feature_importances_ < FAINT, kind="stable").tolist()
        return sorted(order[:2]) + order[2:]
    return ranked((rows.truth or metric).feature_importances_)


def plane_axes(plane: str | Sequence[str | int], rows: Rows, order: list[int]) -> tuple[int, ...]:
    """The two variables that `plane` names. Each "auto" takes the next of `order`."""
    pair = ("auto", "auto") if plane == "auto" else plane
    if not isinstance(pair, str | tuple) or len(pair) != 2:
        raise ValueError(f"plane must be two of the variables, not {plane!r}.")
    given = [variable for variable in pair if variable != "auto"]
    named = check_columns("plane", given, list(map(str, rows.columns)))
    if len(named) < len(given):
        raise ValueError(f"A plane needs two different variables, not {pair[0]!r} twice.")
    spare = [i for i in order if i not in named]
    return tuple((spare if variable == "auto" else named).pop(0) for variable in pair)


def plane_menu(rows: Rows, order: list[int]) -> Menu | None:
    """The pairs of the six most relevant variables, of which the first is "auto"."""
    names = list(map(str, rows.columns))
    options: Settings = {}
    for i, j in combinations(order[:6], 2):
        letters = names[i] + names[j]
        value = letters if len(letters) == 2 else (names[i], names[j])
        options[f"{rows.names[i]}, {rows.names[j]}"] = value if options else "auto"
    return Menu("Plane", options) if len(options) > 1 else None
