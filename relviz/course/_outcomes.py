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

UNFINISHED = ...
MOST_YIELDED = 1000  # items of a generator, which may never end
MOST_PRINTED = 24  # numbers of an array; a larger one is described by its shape and its start


def outcomes(function: Function, cases: Sequence[Case]) -> list[object]:
    with redirect_stdout(StringIO()):
        return [attempt(function, case) for case in cases]


def attempt(function: Function, case: Case) -> object:
    """The result, with unlabelled numbers as an array; or the exception; or UNFINISHED."""
    try:
        with warnings.catch_warnings(action="ignore"):
            result = function(*deepcopy(case))
            if isinstance(result, Iterator):  # its work, and any error, is yet to come
                result = list(islice(result, MOST_YIELDED))
    except NotImplementedError:  # nbgrader's gap
        return UNFINISHED
    except (TypeError, AttributeError) as error:
        # Whatever is done with a gap that is still `...` fails with the name of its type.
        return UNFINISHED if "ellipsis" in str(error) else error
    except (Exception, SystemExit) as error:
        return error
    return result if _has_labels(result) else as_numbers(result)


def as_numbers(result: Any) -> object:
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


def _unlabelled(outcome: object) -> object:
    """Numbers as an array, and any other table as lists."""
    if _has_labels(outcome):
        outcome = outcome.to_numpy(object, na_value=np.nan).tolist()
    return as_numbers(outcome)


def _magnitude(outcome: object) -> float:
    if _is_numbers(outcome := _unlabelled(outcome)):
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
    a, b = _unlabelled(a), _unlabelled(b)
    if _is_numbers(a) and _is_numbers(b):
        is_count = np.array_equal(b, b.round()) and abs(b).max(initial=0) > 1e4  # one off is wrong
        rtol = 1e-9 if is_count else 1e-5
        return a.shape == b.shape and np.allclose(a, b, rtol=rtol, atol=atol, equal_nan=True)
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
    return not (isinstance(yours, BaseException) or yours is None or yours is UNFINISHED)


def diagnose(yours: object, right: object, atol: float) -> str:
    """What can be said of a wrong outcome that is none of the named mistakes."""
    if yours is UNFINISHED:
        return "These arguments reach a ... that you have yet to replace."
    if yours is None:
        return "For these arguments your function returns nothing."
    if isinstance(yours, BaseException):
        return "These arguments led to an error."
    if _labels_differ(yours, right):
        return "The labels of the rows or the columns differ, or their order does."
    yours, right = _unlabelled(yours), _unlabelled(right)
    if not _is_numbers(right):
        return "The results differ. Try this case by hand, one line at a time."
    if not _is_numbers(yours):
        return f"The result should be a number or an array, not {yours!r:.60}."
    if yours.shape != right.shape:
        return (
            f"Your result is {_describe_shape(yours)}, and it should be {_describe_shape(right)}."
        )
    if not np.isfinite(yours).all():
        return "Your result holds nan or inf. Look for a division by zero, or the log of zero."
    if same(-yours, right, atol):
        return "The size is right, and the sign is wrong."
    return "The numbers differ. Try this case by hand, one line at a time."


def describe_call(
    solution: Function, case: Case, function: Function, yours: object, right: object
) -> str:
    """The arguments, and then the error with the student's line, or both results."""
    given = zip(signature(solution).parameters, case, strict=False)
    lines = [f"{name} = {_format(value)}" for name, value in given]
    if isinstance(yours, BaseException):
        name = getattr(function, "__name__", None)
        own = [frame for frame in extract_tb(yours.__traceback__) if frame.name == name]
        lines += [f"in the line: {frame.line}" for frame in own[-1:] if frame.line]
        lines.append(f"{type(yours).__name__}: {yours}")
    elif yours is not None and right is not None:
        lines += [f"yours: {_format(yours)}", f"right: {_format(right)}"]
    return "\n".join(lines)


def _describe_shape(array: np.ndarray) -> str:
    return f"an array of shape {array.shape}" if array.ndim else "a single number"


def _format(value: object) -> str:
    if _has_labels(value) or not _is_numbers(array := as_numbers(value)):
        return f"{value!r:.200}"
    if array.size > MOST_PRINTED:
        return f"{_describe_shape(array)} that starts {_format(array.flat[:3])}"
    return f"[{', '.join(map(_format, array))}]" if array.ndim else f"{array + 0:.6g}"
