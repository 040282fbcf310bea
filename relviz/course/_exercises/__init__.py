"""The course's own exercises, one module a topic, and the functions that find them by name."""

from types import MappingProxyType
from typing import Any

from relviz.course._exercise import Exercise, Function
from relviz.course._exercises import information, landmarks, metric, misreading, som, training
from relviz.course._feedback import Feedback, Folded

EXERCISES = MappingProxyType(
    {
        exercise.name: exercise
        for topic in (information, training, metric, som, landmarks, misreading)
        for exercise in vars(topic).values()
        if isinstance(exercise, Exercise)
    }
)


def check(function: Function, *, strict: bool = False) -> Feedback:
    """Try your answer to an exercise, which is known by the function's name.

    The result says what is wrong, if anything, and is true if the answer is right. A function
    that is unfinished or that crashes gets feedback too, so Run All carries on. With `strict`,
    any answer but a right one raises AssertionError.
    """
    if not callable(function):
        raise TypeError("Give the function itself, with no brackets: course.check(entropy).")
    return _exercise(function).check(function, strict=strict)


def yours(function: Function) -> Function:
    """Your answer, right or wrong, to drive an explorer; the solution while it is unfinished."""
    return _exercise(function).yours(function)


def hint(name: str) -> Folded:
    """A hint for the exercise of that name, folded until it is clicked. `.text` is its text."""
    return _exercise(name).help[0]


def solution(name: str) -> Folded:
    """The solution to the exercise of that name, folded until it is clicked."""
    return _exercise(name).help[1]


def _exercise(named: Any) -> Exercise:
    name = str(getattr(named, "__name__", named))
    if name not in EXERCISES:
        raise ValueError(
            f"No exercise is called {name!r}. The names are {', '.join(EXERCISES)}. "
            "An Exercise of your own has its own check: exercise.check(function)."
        )
    return EXERCISES[name]
