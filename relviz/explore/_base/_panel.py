"""An explorer's controls: a few above the picture, and the rest behind Details."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from ipywidgets import HBox, Widget

from relviz.explore._base._controls import Action, Control, Custom, Menu, Slider
from relviz.explore._base._lifetime import close_whole, weakly
from relviz.explore._base._spec import ExplorerSpec, ExplorerState

if TYPE_CHECKING:
    from relviz.explore._base._explorer import Explorer

RESET = Action("Reset", lambda _: {"preset": None})


def control_row(*widgets: Widget) -> HBox:
    return HBox(widgets).add_class("relviz-controls")


class ControlPanel:
    """Keeps a widget for each control, and calls `choose(name, value)` when somebody moves one."""

    def __init__(
        self, view: "Explorer", spec: ExplorerSpec, choose: Callable[[str, object], None]
    ) -> None:
        self._view, self._spec, self._choose = view, spec, choose
        self._made: dict[str, tuple[Control, Widget]] = {}
        self.front, self.back = control_row(), control_row()

    def follow(self, state: ExplorerState) -> None:
        """Offer a state's controls at its settings. A widget stays until its control changes."""
        values = state.settings | {"preset": state.preset}
        old, made = self._made, {}
        self._made = {}  # so that nothing which happens meanwhile counts as a move
        for name, control in self._controls(state).items():
            same = name in old and old[name][0] == control
            widget = old.pop(name)[1] if same else self._make(name, control)
            control.show(widget, values.get(name))
            made[name] = control, widget
        self._made = made
        widgets = {name: widget for name, (_, widget) in made.items()}
        front = self._spec.named or self._spec.front
        self.front.children = [widgets.pop(name) for name in front if name in widgets]
        self.back.children = list(widgets.values())
        for _, widget in old.values():
            close_whole(widget)

    def _controls(self, state: ExplorerState) -> Mapping[str, Control]:
        spec = self._spec
        controls = spec.controls_of(state.exhibit)
        for name, control in controls.items():  # "auto" stands where the fitted model says
            if isinstance(control, Slider) and control.auto is None:
                fitted = getattr(state.exhibit.model, f"{name}_", None)
                if isinstance(fitted, int | float):
                    controls[name] = replace(control, auto=fitted)
        if spec.presets:
            names = filter(None, [*spec.presets, state.preset])
            controls["preset"] = Menu("Preset", {"none": None} | {name: name for name in names})
        if controls:
            controls["reset"] = RESET
        return {name: k for name, k in controls.items() if spec.offers(name)}

    def _make(self, name: str, control: Control) -> Widget:
        widget, moved = control.make(self._view), partial(weakly(self._on_control), name)
        if isinstance(control, Action):
            widget.on_click(moved)
        elif not isinstance(control, Custom):
            widget.observe(moved, "value")
        return widget

    def _on_control(self, name: str, _: object) -> None:
        if name in self._made:
            control, widget = self._made[name]
            self._choose(name, control if isinstance(control, Action) else control.read(widget))
