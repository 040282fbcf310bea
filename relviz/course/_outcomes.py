"""Calling a student's function, comparing what comes of it, and putting that into words."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import redirect_stdout, suppress
from copy import deepcopy
from inspect import signature
from io import StringIO
from itertools import islice, repeat
from statistics import median_low
from traceback import extract_tb
from typing import TYPE_CHECKING, Any, TypeGuard

import numpy as np

if TYPE_CHECKING:
    import pandas as pd

# A student's function may take and give anything at all.
Function = Callable[..., object]
Case = tuple[Any, ...]

MOST_YIELDED = 1000  # items of a generator, which may never end


def outcomes(function: Function, cases: Sequence[Case]) -> list[object]:
    with redirect_stdout(StringIO()):
        return [attempt(function, case) for case in cases]


def attempt(function: Function, case: Case) -> object:
    """The result, with unlabelled numbers as an array; or the exception; or None for a gap."""
    try:
        with warnings.catch_warnings(action="ignore"):
            result = function(*deepcopy(case))
            if isinstance(result, Iterator):  # its work, and any error, is yet to come
                result = list(islice(result, MOST_YIELDED))
    except NotImplementedError:  # nbgrader's gap
        return None
    except (Exception, SystemExit) as error:
        # Whatever is done with a gap that is still `...` fails with the name of its type.
        is_gap = isinstance(error, TypeError | AttributeError) and "ellipsis" in str(error)
        return None if is_gap else error
    if result is ...:
        return None
    return result if _has_labels(result) else plain(result)


def plain(result: Any) -> object:
    """Numbers as an array of floats, any other table as lists, and all else as it is."""
    if _has_labels(result):
        result = result.to_numpy(object, na_value=np.nan).tolist()
    if hasattr(result, "toarray"):  # a sparse matrix
        result = result.toarray()
    with suppress(ValueError):  # parts of unequal shape
        if (array := np.array(result)).dtype.kind in "biufc":
            return array * 1.0
    return result


def _is_numbers(outcome: object) -> TypeGuard[np.ndarray]:
    return isinstance(outcome, np.ndarray | np.number) and outcome.dtype.kind in "fc"


def _has_labels(outcome: object) -> "TypeGuard[pd.DataFrame | pd.Series]":
    return hasattr(outcome, "iloc")


def _labels_differ(a: object, b: object) -> bool:
    if _has_labels(a) and _has_labels(b):
        return not all(x.equals(y) for x, y in zip(a.axes, b.axes, strict=False))
    return False


def _magnitude(outcome: object) -> float:
    if _is_numbers(outcome := plain(outcome)):
        return np.abs(outcome[np.isfinite(outcome)]).max(initial=0)
    parts = list(outcome.values()) if isinstance(outcome, dict) else outcome
    return max(map(_magnitude, parts), default=0) if isinstance(parts, tuple | list) else 0


def tolerance(results: Sequence[object]) -> float:
    """What counts as zero beside the usual result, or beside 1 if that is smaller."""
    sizes = [size for size in map(_magnitude, results) if size]
    return 1e-7 * min(1, median_low(sizes or [1]))


def same(a: Any, b: Any, atol: float) -> bool:
    """Numbers agree to five digits, and containers part by part. Exceptions go by their type."""
    if _labels_differ(a, b):
        return False
    a, b = plain(a), plain(b)
    if _is_numbers(a) and _is_numbers(b):
        rtol = 1e-5
        if np.array_equal(b, b.round()):  # a large count that is one off is wrong
            rtol = np.clip(0.5 / abs(b).max(initial=1), 1e-9, rtol)
        return a.shape == b.shape and np.allclose(a, b, rtol, atol, equal_nan=True)
    if isinstance(a, BaseException):
        return type(a) is type(b)
    if isinstance(a, dict) and isinstance(b, dict):
        return a.keys() == b.keys() and all(same(a[key], b[key], atol) for key in b)
    if isinstance(a, tuple | list) and isinstance(b, tuple | list):
        return len(a) == len(b) and all(map(same, a, b, repeat(atol)))
    return _is_numbers(a) == _is_numbers(b) and np.array_equal(a, b)


def can_replace(yours: object, right: object) -> bool:
    """Whether code that expects the right outcome can go on with this one, right or wrong."""
    if _is_numbers(right):
        return _is_numbers(yours) and yours.shape == right.shape
    return not isinstance(yours, BaseException | None)


def diagnose(yours: object, right: object) -> str:
    """What can be said of a wrong outcome that is none of the named mistakes."""
    if yours is None:
        return "For these arguments your function returns nothing, or reaches a gap."
    if isinstance(yours, BaseException):
        return "These arguments led to an error."
    if _labels_differ(yours, right):
        return "The labels of the rows or the columns differ, or their order does."
    yours, right = plain(yours), plain(right)
    if not can_replace(yours, right):
        return f"Your result is {_describe(yours)}, and it should be {_describe(right)}."
    if _is_numbers(yours) and not np.isfinite(yours).all():
        return "Your result holds nan or inf. Look for a division by zero, or the log of zero."
    return "The results differ. Try this case by hand, one line at a time."


def describe_call(solution: Function, case: Case, yours: object, right: object) -> str:
    """The arguments, and then the error with the student's line, or both results."""
    given = zip(signature(solution).parameters, case, strict=False)
    lines = [f"{name} = {_format(value)}" for name, value in given]
    if isinstance(yours, BaseException):
        own = extract_tb(yours.__traceback__)[1:2]  # the first frame is that of `attempt`
        lines += [f"in the line: {frame.line}" for frame in own if frame.line]
        lines.append(f"{type(yours).__name__}: {yours}")
    elif yours is not None and right is not None:
        lines += [f"yours: {_format(yours)}", f"right: {_format(right)}"]
    return "\n".join(lines)


def _describe(outcome: object) -> str:
    if not _is_numbers(outcome):
        return f"{outcome!r:.60}"
    return f"an array of shape {outcome.shape}" if outcome.ndim else "a single number"


def _format(value: object) -> str:
    """Numbers on one line, to six digits. Of a large array, only the corners."""
    if _has_labels(value) or not _is_numbers(array := plain(value)):
        return f"{value!r:.200}"
    text = np.array2string(
        array + 0, separator=", ", threshold=24, formatter={"all": "{:.6g}".format}
    )
    return text.replace("\n", "")
