"""An exercise: a stub, a solution, cases and named mistakes."""

import inspect
import re
from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property, partial
from textwrap import dedent, indent
from typing import Any, Literal

import numpy as np

from relviz.course._feedback import Feedback, Folded, Verdict
from relviz.course._outcomes import (
    Case,
    Function,
    attempt,
    can_replace,
    describe_call,
    diagnose,
    outcomes,
    plain,
    same,
    tolerance,
)
from relviz.course._pictures import PAINTERS, side_by_side

RANDOM_CASES = 60  # a wrong index is often right by luck, so a few would not do
STANDS_IN = "Until you finish {}, its solution stands in for it."  # a page has its own words


@dataclass(frozen=True, repr=False, eq=False)
class Exercise:
    """A function for a student to write, and the means to check it.

    Parameters
    ----------
    solution : function
        The right one. Its name, arguments and docstring head the student's cell.
    stub : str
        The body that the student starts from, with `...` for each gap.
    cases : sequence of tuples
        Arguments to try, simplest first: the first that fails is shown. Each answer gets copies.
    random_case : function
        From a numpy Generator to one more tuple. 60 are drawn, with one seed.
    mistakes : dict
        From what to say to a wrong function, or to an (old, new) edit of the solution's body. An
        answer gets that message if it gives the same results, however it is written.
    hint, praise : str
        Shown folded under a wrong answer, and after a right one.
    picture : "table", "curves", "moves" or None
        Draws the result beside the right one: as a table, as curves against the first argument, or
        as moves of the first argument's points towards the second. A page draws none.
    compare : function
        From the answer's result and the right one to whether they agree, where more than one
        result is right. It sees only results of one shape. By default, numbers must agree in shape
        and to five digits, containers part by part, and tables in their labels too.

    Notes
    -----
    Without `compare`, numbers agree to five digits, or within a ten-millionth of the usual result:
    the median over the cases of each result's largest number, or 1 if that is smaller. So a
    solution that gives nothing but rounding error should round it to zero. Whole numbers of up
    to nine digits may not be one off. A sparse matrix counts as its dense array, and a generator
    as its first 1,000 items.

    Examples
    --------
    >>> def square(x):
    ...     return x**2
    >>> exercise = Exercise(square, cases=[(3,)], mistakes={"That doubles x.": lambda x: 2 * x})
    >>> exercise.check(lambda x: x + x).message
    'That doubles x.'
    >>> bool(exercise.check(lambda x: x * x))
    True
    """

    solution: Function
    _: KW_ONLY
    stub: str = "return ..."
    cases: Sequence[Case] = ()
    random_case: Callable[[np.random.Generator], Case] | None = None
    mistakes: Mapping[str, Function | tuple[str, str]] = field(default_factory=dict)
    hint: str = ""
    praise: str = "It agrees with the solution in every case."
    picture: Literal["curves", "moves", "table"] | None = None
    compare: Callable[[Any, Any], bool] | None = None

    def __post_init__(self) -> None:
        if not inspect.isfunction(self.solution):
            raise TypeError(f"solution must be a function, not {self.solution!r:.60}.")
        if not len(self.cases) and self.random_case is None:
            raise ValueError(f"{self.name} has nothing to try. Give it cases or a random_case.")
        if not (self.compare is None or callable(self.compare)):
            raise TypeError(f"compare must be a function of two results, not {self.compare!r:.60}.")
        if self.picture not in (None, *PAINTERS):
            raise ValueError(f"picture must be one of {', '.join(PAINTERS)}, not {self.picture!r}.")

    def __repr__(self) -> str:
        return f"<relviz exercise: {self.name}>"

    @property
    def name(self) -> str:
        return self.solution.__name__

    @property
    def blank(self) -> str:
        """The unfinished function, to paste into a notebook."""
        doc = [f'"""{inspect.getdoc(self.solution)}"""'] if self.solution.__doc__ else []
        body = "\n".join([*doc, dedent(self.stub).strip()])
        head = self._head
        for name in re.findall(r"= ?(\w+)", head):  # the student lacks the module's constants
            if isinstance(value := self.solution.__globals__.get(name), int | float | str | tuple):
                head = f"={value!r}".join(re.split(rf"= ?{name}\b", head))
        return f"{head}\n{indent(body, '    ')}"

    @cached_property
    def source(self) -> str:
        """The solution's text, or "" where Python has not kept it."""
        try:
            return dedent(inspect.getsource(self.solution)).strip()
        except OSError:
            return ""

    @property
    def help(self) -> tuple[Folded, Folded]:
        """The hint and the solution, each folded until it is clicked."""
        solution = Folded(f"Solution for {self.name}", self.source, is_code=True)
        return Folded(f"Hint for {self.name}", self.hint), solution

    def check(self, function: Function, *, strict: bool = False) -> Feedback:
        """Try an answer on every case. The result says what is wrong, and is true if nothing is.

        With `strict`, an answer that is not right raises AssertionError, as a marking system
        expects, and neither the hint nor the solution is shown.
        """
        if not callable(function):
            raise TypeError(f"Give the function itself, with no brackets: check({self.name}).")
        feedback = self._feedback(function, () if strict else self.help)
        if strict and not feedback:
            raise AssertionError(repr(feedback))
        return replace(feedback, exercise=self)

    def yours(self, function: Function) -> Function:
        """The answer, right or wrong, for later cells to use.

        While it is unfinished, raises an error or gives the wrong shape, it is the solution.
        """
        results = outcomes(function, self._cases)
        if all(map(can_replace, results, self._expected)):
            return function
        if not self._is_unfinished(results):
            print(f"Your {self.name} raises an error or gives the wrong shape: see its check.")
        print(STANDS_IN.format(self.name))
        return self.solution

    def wrong_answer(self, message: str) -> Function:
        """The function that makes the mistake with this message."""
        mistake = self.mistakes[message]
        if callable(mistake):
            return mistake
        old, new = mistake
        decorators, head, body = self.source.partition(self._head)
        if old not in body:
            raise ValueError(f"{old!r} is not in the source of {self.name}'s solution.")
        namespace = {**self.solution.__globals__, **inspect.getclosurevars(self.solution).nonlocals}
        exec(decorators + head + body.replace(old, new), namespace)
        return namespace[self.name]

    @property
    def _head(self) -> str:
        """The def, as it is written if we have it: `inspect`'s defaults cannot all be pasted."""
        written = re.search(rf"(?s)def {self.name}\(.*?\)( *->[^:]*)?:", self.source)
        return written[0] if written else f"def {self.name}{inspect.signature(self.solution)}:"

    @cached_property
    def _cases(self) -> list[Case]:
        rng, draw = np.random.default_rng(0), self.random_case
        cases = [*self.cases, *(draw(rng) for _ in range(RANDOM_CASES) if draw)]
        for case in cases:
            if not isinstance(case, tuple):
                raise TypeError(f"A case is a tuple of arguments, such as (x,), not {case!r:.60}.")
        return cases

    @cached_property
    def _expected(self) -> list[Any]:
        results = outcomes(self.solution, self._cases)
        for case, result in zip(self._cases, results, strict=True):
            if not can_replace(result, result):
                call = describe_call(self.solution, case, result, None)
                raise ValueError(f"The solution of {self.name} gives no result for\n{call}")
        return results

    def _feedback(self, function: Function, help: Sequence[Folded]) -> Feedback:
        yours, right = outcomes(function, self._cases), self._expected
        mistaken = {
            message: outcomes(self.wrong_answer(message), self._cases) for message in self.mistakes
        }
        if self._is_unfinished(yours):
            todo = "Replace each ... with your code, return the result, and run the cell again."
            return Feedback(Verdict.UNFINISHED, todo, help=help)
        agree = partial(self._agree, atol=tolerance(right))
        wrong = [k for k in range(len(right)) if not agree(yours[k], right[k])]
        k = wrong[0] if wrong else 0
        case = self._cases[k]
        attempt(function, case)  # so that what it prints is seen, for this case alone
        picture = side_by_side(self.picture, case, plain(yours[k]), plain(right[k]))
        if not wrong:
            return Feedback(Verdict.RIGHT, self.praise, picture=picture, help=help[1:])
        matches = [
            message for message, results in mistaken.items() if all(map(agree, yours, results))
        ]
        crashes = all(isinstance(result, BaseException) for result in yours)  # all look alike
        message = matches[0] if matches and not crashes else diagnose(yours[k], right[k])
        printed = None if picture and np.ndim(right[k]) > 1 else right[k]  # it is drawn
        call = describe_call(self.solution, case, yours[k], printed)
        return Feedback(Verdict.WRONG, message, call, picture, help)

    def _agree(self, yours: object, right: object, atol: float) -> bool:
        """`compare` sees only results of one shape, so that broadcasting cannot fool it."""
        if self.compare and can_replace(yours, right) and can_replace(right, yours):
            try:
                return bool(self.compare(*deepcopy((yours, right))))
            except Exception:
                # If this fails too, the fault is not the student's.
                bool(self.compare(right, right))
                return False
        return same(yours, right, atol)

    @staticmethod
    def _is_unfinished(results: Sequence[object]) -> bool:
        return all(result is None for result in results)
