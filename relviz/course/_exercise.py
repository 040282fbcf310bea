"""An exercise, from whose one source come its blank, its solution and its wrong answers."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from textwrap import dedent
from typing import Any, Literal, NamedTuple

import numpy as np

from relviz import equations

GAP = re.compile("«(.*?)»")


class Mistake(NamedTuple):
    """What to say to a student whose results are those of the solution with `old` made `new`."""

    old: str
    new: str
    message: str


@dataclass(frozen=True)
class Exercise:
    source: str  # the solution, with what the student writes between « and »
    hint: str
    cases: Sequence[tuple[Any, ...]]  # arguments to try, simplest first; lists become arrays
    mistakes: Sequence[Mistake]
    praise: str  # what a right answer shows
    # "curves" and "moves" draw the result against the first argument.
    picture: Literal["curves", "moves", "table"] | None = None

    @property
    def name(self) -> str:
        return self.solution.removeprefix("def ").partition("(")[0]

    @property
    def solution(self) -> str:
        return GAP.sub(r"\1", dedent(self.source).strip())

    @property
    def cell(self) -> str:
        """The notebook's cell: the blank function and the call that checks it."""
        return f"{GAP.sub('...', dedent(self.source).strip())}\n\n\ncourse.check({self.name})"

    def answer(self, mistake: Mistake | None = None) -> Callable[..., Any]:
        """The solution as a function, or the wrong answer that makes this mistake."""
        head, _, body = self.solution.rpartition('"""')
        body = body.replace(mistake.old, mistake.new) if mistake else body
        namespace: dict[str, Any] = {"np": np, "equations": equations}
        exec(f'{head}"""{body}', namespace)
        return namespace[self.name]

    def arguments(self, case: int) -> list[Any]:
        """New copies each time, since an answer may change them."""
        return [np.array(a) if isinstance(a, list | np.ndarray) else a for a in self.cases[case]]
