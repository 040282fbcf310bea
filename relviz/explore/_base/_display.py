"""How an explorer reaches a notebook: the player, a still, and progress before either exists."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from html import escape
from importlib.resources import files
from time import monotonic

from anywidget import AnyWidget
from IPython import get_ipython
from IPython.display import HTML, DisplayHandle, display
from ipywidgets import Widget
from traitlets import Bytes, Dict, Float, Int

from relviz.plot import SCRIPT, STYLE

PATIENCE = 1.0  # seconds before a first fit shows its progress
WIDGET = "application/vnd.jupyter.widget-view+json"
# JupyterLab prefers a widget to a still in the same output, even a widget whose kernel is gone.
# So the still is an output of its own, and this one, between the two, shows whichever works.
BETWEEN = """<style>
:is(.jp-OutputArea-child, .output_area):has(+ * .relviz-still):not(:has(.relviz-player)),
:is(.jp-OutputArea-child, .output_area):has(.relviz-player) + :has(.relviz-still),
:is(.jp-OutputArea-child, .output_area):has(.relviz-player) + :has(.relviz-still) + *
{ display: none !important }
</style><small class="relviz-still">A still picture. Run the cell to bring it to life.</small>"""


class Player(AnyWidget):
    """Plays a packed scene. Gestures arrive from it as custom messages."""

    _esm = SCRIPT
    _css = STYLE + (files("relviz.explore._base") / "controls.css").read_text(encoding="utf-8")

    scene = Bytes().tag(sync=True)
    version = Int().tag(sync=True)  # counts the states shown; a gesture says which it was made on
    preview = Bytes().tag(sync=True)  # stands in for the scene during a drag
    frame = Int().tag(sync=True)
    view: Dict = Dict().tag(sync=True)
    status: Dict = Dict().tag(sync=True)  # empty, or a message with `progress` or `failed`
    answered = Float().tag(sync=True)  # the number of the last gesture dealt with


def reference(widget: Widget) -> dict[str, object]:
    """The entry that shows a widget, which ipywidgets 7 has no method for."""
    return {WIDGET: widget.get_view_spec()} if widget.comm else {}


def show(widget: Widget, still: Callable[[], tuple[dict, dict]]) -> None:
    """Display a widget at once, and then its still for the day when the notebook is reopened."""
    shell, live = get_ipython(), reference(widget)
    # These hosts keep outputs apart, so that no style could hide the still.
    apart = "google.colab" in sys.modules or "__vsc_ipynb_file__" in getattr(shell, "user_ns", ())
    if hasattr(shell, "kernel") and not apart and live:
        display(live, raw=True)
        display({"text/html": BETWEEN}, raw=True)
        live = {}
    bundle, metadata = still()
    display(bundle | live, metadata=metadata, raw=True)


@contextmanager
def waiting() -> Iterator[Callable[[str, float], None]]:
    """A listener that shows a slow first fit's progress, and leaves no trace of it."""
    start = monotonic()
    output: DisplayHandle | None = None

    def listen(message: str, done: float) -> None:
        nonlocal output
        if monotonic() - start > PATIENCE and hasattr(get_ipython(), "kernel"):
            output = output or display(display_id=True)  # an empty place, to fill and clear
            output.update(HTML(f'<progress value="{done:.2f}"></progress> {escape(message)}'))

    try:
        yield listen
    finally:
        if output:
            output.update({}, raw=True)
