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
from typing import Any

import numpy as np
from scipy.sparse import issparse

UNFINISHED = ...
MOST_YIELDED = 1000  # items of a generator, which may never end
MOST_PRINTED = 24  # numbers of an array; a larger one is described by its shape


def outcomes(function: Callable[..., Any], cases: Sequence[tuple[Any, ...]]) -> list[Any]:
    with redirect_stdout(StringIO()):
        return [attempt(function, case) for case in cases]


def attempt(function: Callable[..., Any], case: tuple[Any, ...]) -> Any:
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


def as_numbers(result: Any) -> Any:
    if issparse(result):
        result = result.toarray()
    with suppress(ValueError):  # parts of unequal shape
        if (array := np.array(result)).dtype.kind in "biufc":
            return array * 1.0
    return result


def _is_numbers(outcome: Any) -> bool:
    return isinstance(outcome, np.ndarray | np.number) and outcome.dtype.kind in "fc"


def _has_labels(outcome: Any) -> bool:
    return hasattr(outcome, "iloc")


def _labels_differ(a: Any, b: Any) -> bool:
    both = _has_labels(a) and _has_labels(b)
    return both and not all(x.equals(y) for x, y in zip(a.axes, b.axes, strict=False))


def _plain(outcome: Any) -> Any:
    """Numbers as an array, and any other table as lists."""
    if _has_labels(outcome):
        outcome = outcome.to_numpy(object, na_value=np.nan).tolist()
    return as_numbers(outcome)


def _size(outcome: Any) -> float:
    if _is_numbers(outcome := _plain(outcome)):
        return np.abs(outcome[np.isfinite(outcome)]).max(initial=0)
    parts = outcome.values() if isinstance(outcome, dict) else outcome
    return max(map(_size, parts), default=0) if isinstance(outcome, dict | tuple | list) else 0


def tolerance(results: Sequence[Any]) -> float:
    """What counts as zero beside the usual result, or beside 1 if that is smaller."""
    sizes = [size for size in map(_size, results) if size]
    return 1e-7 * min(1, median_low(sizes or [1]))


def same(a: Any, b: Any, zero: float) -> bool:
    """Numbers agree to five digits, and containers part by part. Exceptions go by their type."""
    if _labels_differ(a, b):
        return False
    a, b = _plain(a), _plain(b)
    if _is_numbers(a) and _is_numbers(b):
        counts = np.array_equal(b, b.round()) and abs(b).max(initial=0) > 1e4  # one off is wrong
        share = 1e-9 if counts else 1e-5
        return a.shape == b.shape and np.allclose(a, b, rtol=share, atol=zero, equal_nan=True)
    if isinstance(a, BaseException):
        return type(a) is type(b)
    if isinstance(a, dict) and isinstance(b, dict):
        return a.keys() == b.keys() and all(same(a[key], b[key], zero) for key in b)
    if isinstance(a, tuple | list) and isinstance(b, tuple | list):
        return len(a) == len(b) and all(map(same, a, b, repeat(zero)))
    return np.array_equal(a, b)


def fault(yours: Any, right: Any, zero: float) -> str:
    """What can be said of a wrong outcome that is none of the named mistakes."""
    if yours is UNFINISHED:
        return "These arguments reach a ... that you have yet to replace."
    if yours is None:
        return "For these arguments your function returns nothing."
    if isinstance(yours, BaseException):
        return "These arguments led to an error."
    if _labels_differ(yours, right):
        return "The labels of the rows or the columns differ, or their order does."
    yours, right = _plain(yours), _plain(right)
    if not _is_numbers(right):
        return "The results differ. Try this case by hand, one line at a time."
    if not _is_numbers(yours):
        return f"The result should be a number or an array, not {yours!r:.60}."
    if yours.shape != right.shape:
        return f"Your result is {_form(yours)}, and it should be {_form(right)}."
    if not np.isfinite(yours).all():
        return "Your result holds nan or inf. Look for a division by zero, or the log of zero."
    if same(-yours, right, zero):
        return "The size is right, and the sign is wrong."
    return "The numbers differ. Try this case by hand, one line at a time."


def evidence(solution: Any, case: tuple[Any, ...], function: Any, yours: Any, right: Any) -> str:
    """The arguments, and then the error with the student's line, or both results."""
    given = zip(signature(solution).parameters, case, strict=False)
    lines = [f"{name} = {_spelled(value)}" for name, value in given]
    if isinstance(yours, BaseException):
        name = getattr(function, "__name__", None)
        own = [frame for frame in extract_tb(yours.__traceback__) if frame.name == name]
        lines += [f"in the line: {frame.line}" for frame in own[-1:] if frame.line]
        lines.append(f"{type(yours).__name__}: {yours}")
    elif yours is not None and right is not None:
        lines += [f"yours: {_spelled(yours)}", f"right: {_spelled(right)}"]
    return "\n".join(lines)


def _form(array: Any) -> str:
    return f"an array of shape {array.shape}" if array.ndim else "a single number"


def _spelled(value: Any) -> str:
    if _has_labels(value) or not _is_numbers(array := as_numbers(value)):
        return f"{value!r:.200}"
    if array.size > MOST_PRINTED:
        return _form(array)
    return f"[{', '.join(map(_spelled, array))}]" if array.ndim else f"{array + 0:.6g}"
