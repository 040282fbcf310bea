"""The course's own exercises, one module a topic, and the functions that find them by name."""

from types import MappingProxyType

from relviz.course._exercise import Exercise
from relviz.course._exercises import information, landmarks, metric, misreading, som, training
from relviz.course._feedback import Feedback, Folded
from relviz.course._outcomes import Function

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

    Parameters
    ----------
    function : function
        If it is unfinished or crashes, it gets feedback too, so Run All carries on.
    strict : bool
        Whether any answer but a right one raises AssertionError.

    Returns
    -------
    Feedback
        It says what is wrong, if anything, and is true if the answer is right.

    Examples
    --------
    >>> def p_value(score, shuffled):
    ...     return (1 + sum(shuffled > score)) / (1 + len(shuffled))
    >>> check(p_value).message
    'A tie counts: chance did just as well. Use >=.'
    """
    if not callable(function):
        raise TypeError("Give the function itself, with no brackets: course.check(entropy).")
    return _exercise(function).check(function, strict=strict)


def yours(function: Function) -> Function:
    """Your answer to an exercise, to drive an explorer.

    Parameters
    ----------
    function : function
        Its name says which exercise it answers.

    Returns
    -------
    function
        Your answer, right or wrong; or the solution, while yours is unfinished, raises an error
        or gives the wrong shape.

    Examples
    --------
    >>> def p_value(score, shuffled):
    ...     return ...
    >>> rule = yours(p_value)
    Until you finish p_value, its solution stands in for it.
    """
    return _exercise(function).yours(function)


def hint(name: str) -> Folded:
    """A hint for an exercise.

    Parameters
    ----------
    name : str
        The name of the exercise's function.

    Returns
    -------
    Folded
        A notebook shows it folded until it is clicked. `.text` is its text.

    Examples
    --------
    >>> hint("p_value").text
    'shuffled >= score is an array...'
    """
    return _exercise(name).help[0]


def solution(name: str) -> Folded:
    """The solution to an exercise.

    Parameters
    ----------
    name : str
        The name of the exercise's function.

    Returns
    -------
    Folded
        A notebook shows it folded until it is clicked. `.text` is its text.

    Examples
    --------
    >>> solution("p_value").text
    'def p_value(score, shuffled):...'
    """
    return _exercise(name).help[1]


def _exercise(named: Function | str) -> Exercise:
    name = str(getattr(named, "__name__", named))
    if name not in EXERCISES:
        raise ValueError(
            f"No exercise is called {name!r}. The names are {', '.join(EXERCISES)}. "
            "An Exercise of your own has its own check: exercise.check(function)."
        )
    return EXERCISES[name]
