"""The guard round a function that a user gives as a rule."""

from __future__ import annotations

from collections.abc import Callable
from copy import copy
from inspect import unwrap
from traceback import extract_tb
from typing import Any

import numpy as np
from numpy.typing import ArrayLike


def guarded(
    rule: Callable[..., ArrayLike],
    shape: tuple[int, ...] = (),
    complaint: Callable[[Any], str | None] = lambda result: None,
) -> Callable[..., Any]:
    """`rule` as a function of (step, *arguments) that gives a new, finite array of this shape.

    The rule gets copies of the arguments. If it raises, or returns anything else, or something of
    which `complaint` has a complaint, a ValueError names the step and what went wrong.
    """
    name = getattr(rule, "__name__", type(rule).__name__)

    def call(step: int, *arguments: ArrayLike) -> np.ndarray:
        try:
            with np.errstate(all="ignore"):  # NaN and infinity have their own message
                result = rule(*map(copy, arguments))
            fault = _fault(result, shape) or complaint(np.array(result, dtype=float))
        except Exception as error:
            raised = f"raised {type(error).__name__}: {error}{_own_line(rule, error)}"
            raise ValueError(f"At step {step:,}, your rule {name} {raised}") from error
        if fault:
            raise ValueError(f"At step {step:,}, your rule {name} {fault}.")
        return np.array(result, dtype=float)

    return call


def _fault(result: ArrayLike, shape: tuple[int, ...]) -> str | None:
    """What is wrong with a rule's result, if anything."""
    numbers = np.asarray(result)
    if result is None or result is Ellipsis:
        return "returned nothing. End it with `return` and the result"
    if numbers.dtype.kind not in "biuf":
        return f"returned a {type(result).__name__} that is not real numbers"
    if numbers.shape != shape:
        wanted = f"shape {shape}" if shape else "one number"
        return f"returned shape {numbers.shape}, where {wanted} is needed"
    return None if np.isfinite(numbers).all() else "returned NaN or infinity"


def _own_line(rule: Callable[..., ArrayLike], error: Exception) -> str:
    """The last line of the traceback that is in the rule's own file or notebook cell."""
    code = getattr(unwrap(rule), "__code__", None)
    frames = [f for f in extract_tb(error.__traceback__) if code and f.filename == code.co_filename]
    return f" (see line {frames[-1].lineno}: {frames[-1].line})" if frames else ""
