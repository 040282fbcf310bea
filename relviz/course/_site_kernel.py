"""Inside the kernel that builds the site: how things show to a reader who has no kernel."""

from html import escape
from typing import Any

from IPython.core.getipython import get_ipython
from ipywidgets import Widget

from relviz.course._feedback import Feedback
from relviz.explore import Explorer
from relviz.scenes._sandbox import PEN

HOW = '<a href="#live">How to get a kernel</a>'
GESTURES = {"paint": "painting", "probe": "clicking to probe"}


def begin() -> None:
    """Close the last lesson's widgets, and show the next one's as plain HTML."""
    Widget.close_all()
    shell: Any = get_ipython()
    formatters = shell.display_formatter
    formatters.mimebundle_formatter.for_type(Widget, lambda it: {"text/html": widget_html(it)})
    formatters.formatters["text/html"].for_type(Feedback, feedback_html)


def widget_html(widget: Widget) -> str:
    if isinstance(widget, Explorer):
        return _explorer_html(widget)
    inside = dict.fromkeys(map(widget_html, getattr(widget, "children", ())))
    return "".join(inside) or _absent("A control here needs a kernel.")


def feedback_html(feedback: Feedback) -> str:
    """Leave out what speaks of running a cell, or of the computer that built the page."""
    if feedback.verdict in ("Ready", "Not ready"):
        return _absent("This page has no installation to check: the check needs a kernel.")
    if feedback.verdict != "Not finished":
        return feedback._repr_html_()
    folded = "".join(part._repr_html_() for part in feedback.help)
    task = "Work out what replaces each <code>...</code>, then compare it with the solution."
    return f'<div class="exercise"><p><b>Your turn.</b> {task}</p>{folded}</div>'


def _explorer_html(explorer: Explorer) -> str:
    """The player, its preset's explanation, and the names of the controls that it has lost."""
    controls = explorer._controls
    lost = [getattr(controls[name], "description", "") or name.capitalize() for name in controls]
    actions = sorted({panel.action for panel in explorer._scene.panels if panel.action})
    lost += [GESTURES.get(action, action) for action in actions]
    if "paint" in actions:
        explorer._player.hidden = [*explorer._player.hidden, PEN.key]
    caption = _absent(f"Only with a kernel: {', '.join(lost)}.") if lost else ""
    preset = f'<div class="preset">{explorer._lesson.value}</div>'
    return f'<figure class="explorer">{explorer._embedded()}{preset}{caption}</figure>'


def _absent(what: str) -> str:
    return f'<p class="absent">{escape(what)} {HOW}.</p>'
