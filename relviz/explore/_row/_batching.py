"""Several searches share each call of the model, since a call costs far more than a row does."""

from collections import defaultdict
from collections.abc import Callable, Generator
from typing import TypeAlias, TypeVar

import numpy as np

from relviz.equations import Array

Result = TypeVar("Result")
Question: TypeAlias = Callable[[Array], np.ndarray]  # it has an answer for each point
# In a task, `answers = yield question, points` stands for `answers = question(points)`.
Task: TypeAlias = Generator[tuple[Question, Array], np.ndarray, Result]


def run_together(tasks: list[Task[Result]]) -> list[Result]:
    """The result of each task. In each round, those with the same question ask it as one."""
    results, answers = {}, dict.fromkeys(tasks)
    while answers:
        waiting = defaultdict[Question, dict[Task[Result], Array]](dict)
        for task, answer in answers.items():
            try:
                question, points = task.send(answer)  # type: ignore[arg-type]
                waiting[question][task] = points
            except StopIteration as stop:
                results[task] = stop.value
        answers = {}
        for question, asked in waiting.items():
            ends = np.cumsum(list(map(len, asked.values())))
            parts = np.split(question(np.vstack(list(asked.values()))), ends[:-1])
            answers.update(zip(asked, parts, strict=True))
    return [results[task] for task in tasks]
