"""How long an explorer lives: while somebody holds it, or a cell shows it.

ipywidgets keeps every open widget for good, and IPython keeps every cell's result, so each run of
a cell would leave its fits behind. Here neither holds the explorer, which closes once it is freed.
"""

import sys
from collections import defaultdict
from collections.abc import Callable
from typing import Any
from weakref import WeakMethod

import traitlets
from IPython import get_ipython
from ipywidgets import VBox, Widget

SHOWN: dict[str | None, list[Widget]] = defaultdict(list)  # by cell; None is outside any


def weakly(method: Callable[..., Any]) -> Callable[..., Any]:
    """A callback that does not keep the method's object alive."""
    reference = WeakMethod(method)
    return lambda *args, **options: reference()(*args, **options)  # type: ignore[misc]


class CollectableBox(VBox):
    """A box that is never opened, so ipywidgets does not keep it. A plain `twin` shows for it."""

    def __init__(self) -> None:
        self.twin = VBox()
        super().__init__(layout=self.twin.layout)

    def open(self) -> None:
        """Leave the browser to the twin."""

    def __del__(self, is_finalizing: Callable[[], bool] = sys.is_finalizing) -> None:
        if not is_finalizing():  # as Python exits, the modules that `close` needs are gone
            self.close()

    @property
    def model_id(self) -> str:
        return self.twin.model_id

    @traitlets.observe(traitlets.All)
    def _copy_to_twin(self, change: traitlets.Bunch) -> None:
        if change.name in self.twin.keys:
            setattr(self.twin, change.name, change.new)


def close_whole(widget: Widget) -> None:
    """Close a widget with its children, layouts and styles, which it would leave open."""
    for child in getattr(widget, "children", ()):
        close_whole(child)
    for part in getattr(widget, "layout", None), getattr(widget, "style", None), widget:
        if part is not None:
            Widget.close(part)


def hold_while_shown(widget: Widget) -> None:
    """Keep a widget until the cell that is running now is run again."""
    if cell := _running_cell():
        get_ipython().events.register("pre_run_cell", _release)
    SHOWN[cell].append(widget)


def _running_cell() -> str | None:
    """The cell's id, or its code where the front end sends no ids."""
    request = getattr(get_ipython(), "parent_header", {})
    return request.get("metadata", {}).get("cellId") or request.get("content", {}).get("code")


def _release(_: object) -> None:
    """Let go of what the cell showed, in `Out` and `_` too, but not in the user's variables."""
    shell = get_ipython()
    for widget in SHOWN.pop(_running_cell() or "", ()):
        names = {name for name, value in shell.user_ns.items() if value is widget}
        results = names & shell.user_ns_hidden.keys()  # such as _ and _7
        if results and not any(widget in others for others in SHOWN.values()):
            try:
                shell.del_var(min(results))  # which deletes every name of the object
            finally:
                shell.user_ns.update(dict.fromkeys(names - results, widget))
