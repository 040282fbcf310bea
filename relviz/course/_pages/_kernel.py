"""Inside the kernel that runs a lesson for a page: how things show to a reader with no kernel."""

import sys
from typing import Any

from IPython.core.interactiveshell import InteractiveShell
from IPython.display import HTML, display
from ipywidgets import Widget

from relviz import explore
from relviz.course import _exercise
from relviz.course._exercise import Exercise
from relviz.course._exercises import EXERCISES
from relviz.course._feedback import Feedback, Verdict

ABSENT = '<p class="absent needs-kernel">A control here needs a kernel.</p>'


def begin(variants: list[dict[str, object]]) -> None:
    """Before each cell: show widgets, with the cell's variants, and exercises as plain HTML."""

    def html(widget: Widget) -> str:
        if isinstance(widget, explore.Explorer):
            return f'<figure class="explorer">{widget.html(variants)}</figure>'
        inside = dict.fromkeys(map(html, getattr(widget, "children", ())))
        return "".join(inside) or ABSENT

    _exercise.STANDS_IN = "On this page, the solution stands in for {}, whatever you type."
    formatter: Any = InteractiveShell.instance().display_formatter
    formatter.ipython_display_formatter.for_type(Widget, lambda it: display(HTML(html(it))))
    formatter.formatters["text/html"].for_type(Feedback, _feedback)


def _feedback(feedback: Feedback) -> tuple[str, dict[str, object]]:
    """HTML, and the output's metadata, which tells a page how to check the exercise again."""
    metadata: dict[str, object] = {"exercise": feedback.exercise and _locate(feedback.exercise)}
    if feedback.verdict is not Verdict.UNFINISHED:
        return feedback._repr_html_(), metadata
    folded = "".join(part._repr_html_() for part in feedback.help if part.text)
    task = "Put your code in place of each <code>...</code> above."
    return f'<div class="exercise"><p><b>Your turn.</b> {task}</p>{folded}</div>', metadata


def _locate(exercise: Exercise) -> dict[str, str]:
    """The module to import the exercise from. One that a cell made has none."""
    if EXERCISES.get(exercise.name) is exercise:
        return {"name": exercise.name, "module": "relviz", "checker": "course"}
    for module in list(sys.modules.values()):
        for variable, value in getattr(module, "__dict__", {}).items():
            if value is exercise and module.__name__ != "__main__":
                return {"name": exercise.name, "module": module.__name__, "checker": variable}
    return {"name": exercise.name}
