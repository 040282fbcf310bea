"""Checking a student's function against an exercise."""

import warnings
from collections.abc import Callable, Sequence
from inspect import signature
from traceback import extract_tb
from typing import Any

import numpy as np

from relviz.course._exercise import Exercise
from relviz.course._exercises import EXERCISES
from relviz.course._feedback import Feedback, Folded
from relviz.course._pictures import beside

MOST_PRINTED = 16  # numbers of an array; a larger one is described by its shape

Outcome = np.ndarray | BaseException | None  # None for an answer that is not written yet


def check(function: Callable[..., Any]) -> Feedback:
    """Try your answer to an exercise, which is known by the function's name.

    The result says what is wrong, if anything, and is true if the answer is right. A function
    that is unfinished or that crashes gets feedback too, so Run All carries on.
    """
    if not callable(function):
        raise TypeError("Give the function itself, with no brackets: course.check(entropy).")
    exercise = _exercise(function)
    yours, right = _outcomes(exercise, function), _outcomes(exercise, exercise.answer())
    folded = hint(exercise.name), solution(exercise.name)
    if all(outcome is None for outcome in yours):
        todo = "Replace each ... with your code, return the result, and run the cell again."
        return Feedback("Not finished", todo, help=folded)
    wrong = [case for case in range(len(right)) if not _same(yours[case], right[case])]
    case = wrong[0] if wrong else 0
    expected = np.asarray(right[case])
    picture = beside(exercise.picture, exercise.arguments(case), yours[case], expected)
    if not wrong:
        return Feedback("Right", exercise.praise, picture=picture, help=folded[1:])
    message = _usual_mistake(exercise, yours) or _fault(yours[case], expected)
    evidence = _evidence(exercise, case, function, yours[case], expected, drawn=bool(picture))
    return Feedback("Not yet", message, evidence, picture, folded)


def hint(name: str) -> Folded:
    """A hint for the exercise of that name, folded until it is clicked. `.text` is its text."""
    exercise = _exercise(name)
    return Folded(f"Hint for {exercise.name}", exercise.hint)


def solution(name: str) -> Folded:
    """The solution to the exercise of that name, folded until it is clicked."""
    exercise = _exercise(name)
    return Folded(f"Solution for {exercise.name}", exercise.solution, is_code=True)


def _exercise(named: Any) -> Exercise:
    name = str(getattr(named, "__name__", named))
    if name not in EXERCISES:
        raise ValueError(f"No exercise is called {name!r}. The names are {', '.join(EXERCISES)}.")
    return EXERCISES[name]


def _outcomes(exercise: Exercise, function: Callable[..., Any]) -> list[Outcome]:
    return [_outcome(function, exercise.arguments(case)) for case in range(len(exercise.cases))]


def _outcome(function: Callable[..., Any], arguments: Sequence[Any]) -> Outcome:
    try:
        with warnings.catch_warnings(action="ignore"):
            return _numbers(function(*arguments))
    except (Exception, SystemExit) as error:
        # Whatever is done with a gap that is still `...` fails with the name of its type.
        return None if "ellipsis" in str(error).lower() else error


def _numbers(result: Any) -> np.ndarray | None:
    try:
        return None if result is None else np.asarray(result, dtype=float)
    except (TypeError, ValueError):
        raise TypeError(f"the result should be a number or an array, not {result!r:.60}") from None


def _same(a: Outcome, b: Outcome) -> bool:
    if isinstance(a, np.ndarray) and isinstance(b, np.ndarray):
        return a.shape == b.shape and np.allclose(a, b, rtol=1e-5, atol=1e-7, equal_nan=True)
    return type(a) is type(b)


def _usual_mistake(exercise: Exercise, yours: list[Outcome]) -> str | None:
    if any(isinstance(outcome, np.ndarray) for outcome in yours):
        for mistake in exercise.mistakes:
            if all(map(_same, yours, _outcomes(exercise, exercise.answer(mistake)))):
                return mistake.message
    return None


def _fault(yours: Outcome, right: np.ndarray) -> str:
    """What can be said of a wrong result that is none of the usual mistakes."""
    if yours is None:
        return "For these arguments your function returns nothing."
    if isinstance(yours, BaseException):
        return "These arguments led to an error."
    if yours.shape != right.shape:
        return f"Your result is {_form(yours)}, and it should be {_form(right)}."
    if not np.isfinite(yours).all():
        return (
            "Your result holds nan or inf. Look for a division by zero, or a log of zero or less."
        )
    if _same(-yours, right):
        return "The size is right, and the sign is wrong."
    return "The numbers differ. Try this case by hand, one line at a time."


def _form(array: np.ndarray) -> str:
    return f"an array of shape {array.shape}" if array.ndim else "a single number"


def _evidence(
    exercise: Exercise, case: int, function: Any, yours: Outcome, right: np.ndarray, drawn: bool
) -> str:
    names = signature(exercise.answer()).parameters
    given = zip(names, exercise.arguments(case), strict=True)
    lines = [f"{name} = {_spelled(value)}" for name, value in given]
    if isinstance(yours, BaseException):
        own = [f for f in extract_tb(yours.__traceback__) if f.name == function.__name__]
        lines += [f"in the line: {frame.line}" for frame in own[-1:] if frame.line]
        lines.append(f"{type(yours).__name__}: {yours}")
    elif yours is not None and not (drawn and right.ndim > 1):
        lines += [f"yours: {_spelled(yours)}", f"right: {_spelled(right)}"]
    return "\n".join(lines)


def _spelled(value: Any) -> str:
    array = np.asarray(value)
    if array.size > MOST_PRINTED:
        return _form(array)
    return f"[{', '.join(map(_spelled, array))}]" if array.ndim else f"{array + 0:.4g}"
