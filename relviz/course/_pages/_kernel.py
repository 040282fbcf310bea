"""Inside the kernel that runs a lesson for a page: how things show to a reader with no kernel."""

from typing import Any

from IPython.core.interactiveshell import InteractiveShell
from IPython.display import HTML, display
from ipywidgets import Widget

from relviz import explore
from relviz.course._feedback import Feedback, Verdict

ABSENT = '<p class="absent">A control here needs a kernel.</p>'


def begin() -> None:
    """From here on, show widgets and unfinished exercises as plain HTML."""
    formatter: Any = InteractiveShell.instance().display_formatter
    formatter.ipython_display_formatter.for_type(Widget, lambda it: display(HTML(_widget(it))))
    formatter.formatters["text/html"].for_type(Feedback, _feedback)


def _widget(widget: Widget) -> str:
    if isinstance(widget, explore.Explorer):
        return f'<figure class="explorer">{widget.html()}</figure>'
    inside = dict.fromkeys(map(_widget, getattr(widget, "children", ())))
    return "".join(inside) or ABSENT


def _feedback(feedback: Feedback) -> str:
    if feedback.verdict is not Verdict.UNFINISHED:
        return feedback._repr_html_()
    folded = "".join(part._repr_html_() for part in feedback.help if part.text)
    task = "Work out what replaces each <code>...</code>, then compare it with the solution."
    return f'<div class="exercise"><p><b>Your turn.</b> {task}</p>{folded}</div>'
