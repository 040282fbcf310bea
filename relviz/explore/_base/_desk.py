"""An explorer's controls: a few above the picture, and the rest behind Details."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import ipywidgets

from relviz.explore._base._controls import Action, Control, Custom


def row(widgets: Sequence[Any] = ()) -> Any:
    return ipywidgets.HBox(widgets).add_class("relviz-controls")


def close_whole(widget: Any) -> None:
    """Close a widget with its children, layouts and styles, which it would leave open."""
    for child in getattr(widget, "children", ()):
        close_whole(child)
    for part in (getattr(widget, "layout", None), getattr(widget, "style", None), widget):
        if part is not None:
            ipywidgets.Widget.close(part)


class Desk:
    """Keeps a widget for each control, and calls `choose(name, value)` when people move one."""

    def __init__(self, view: Any, choose: Callable[[str, Any], None]) -> None:
        self._view, self._choose, self._quiet = view, choose, False
        self._made: dict[str, tuple[Control, Any]] = {}
        self.front, self.back = row(), row()

    def show(
        self, controls: Mapping[str, Control], front: Sequence[str], values: Mapping[str, Any]
    ) -> None:
        """Offer these controls, at these values. A widget stays while its control is the same."""
        old, self._made, self._quiet = self._made, {}, True
        try:
            for name, control in controls.items():
                same = name in old and old[name][0] == control
                widget = old.pop(name)[1] if same else self._make(name, control)
                self._made[name] = control, widget
                control.show(widget, values.get(name))
        finally:
            self._quiet = False
        self.front.children = [self._made[name][1] for name in front if name in controls]
        self.back.children = [made[1] for name, made in self._made.items() if name not in front]
        for _, widget in old.values():
            close_whole(widget)

    def _make(self, name: str, control: Control) -> Any:
        def moved(_: Any) -> None:
            if not self._quiet:
                self._choose(name, control.read(widget))

        widget = control.make(self._view)
        if isinstance(control, Action):
            widget.on_click(lambda _: self._choose(name, self._made[name][0]))
        elif not isinstance(control, Custom):
            widget.observe(moved, "value")
        return widget
