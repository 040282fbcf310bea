"""An explorer's controls: a few above the picture, and the rest behind Details."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from html import escape
from typing import TYPE_CHECKING

from ipywidgets import HTML, Button, HBox, ToggleButton, VBox, Widget

from relviz.explore._base._controls import Action, Control, Custom, Entry, Menu, Picks, Slider, Tick
from relviz.explore._base._lifetime import close_whole, weakly
from relviz.explore._base._spec import ExplorerSpec, ExplorerState
from relviz.plot import SUFFIXES

if TYPE_CHECKING:
    from relviz.explore._base._explorer import Explorer

RESET = Action("Reset", lambda _: None)


def _row(*widgets: Widget) -> HBox:
    return HBox(widgets).add_class("relviz-controls")


class ControlPanel:
    """Keeps a widget for each control, and the buttons that take a view away as a file or as code.

    It calls `choose(name, value)` when somebody moves a control, and `save(suffix, panels, ...)`.
    """

    def __init__(
        self,
        view: "Explorer",
        spec: ExplorerSpec,
        choose: Callable[[str, object], None],
        save: Callable[..., None],
    ) -> None:
        self._view, self._spec, self._choose, self._save = view, spec, choose, save
        self._made: dict[str, tuple[Control, Widget]] = {}
        self._syncing = False
        self._panels = Picks("Panel", []).make(view)
        self._headed, self._headline = Tick("Headline").make(view), Entry("").make(view)
        self._headed.value, self._headline.placeholder = True, "or type your own"
        self._suffix = Menu("As", SUFFIXES).make(view)
        self._slide = Tick("For a slide").make(view)
        self._code, self._listing = ToggleButton(description="Code"), HTML()
        button = Button(description="Save")
        button.on_click(weakly(self._on_save))
        self._code.observe(weakly(self._list_code), "value")
        tools = _row(
            self._code,
            button,
            self._panels,
            self._suffix,
            self._slide,
            self._headed,
            self._headline,
        )
        for widget in tools.children:
            if not spec.offers("code" if widget is self._code else "save"):
                widget.layout.display = "none"
        self.front, self._others = _row(), _row()
        self.back = VBox([self._others, tools, self._listing])

    def sync_controls(self, state: ExplorerState) -> None:
        """Offer a state's controls at its settings. A widget stays until its control changes."""
        spec, values = self._spec, state.settings | {"preset": state.preset}
        old, self._made, self._syncing = self._made, {}, True
        try:
            for name, control in self._controls(state).items():
                same = name in old and old[name][0] == control
                widget = old.pop(name)[1] if same else self._make(name, control)
                self._made[name] = control, widget
                control.show(widget, values.get(name))
        finally:
            self._syncing = False
        widgets = {name: widget for name, (_, widget) in self._made.items()}
        self.front.children = [widgets.pop(k) for k in spec.named or spec.front if k in widgets]
        self._others.children = list(widgets.values())
        for _, widget in old.values():
            close_whole(widget)

    def sync_view(self, state: ExplorerState) -> None:
        """Follow a state's frame and view."""
        scene, self._state = state.exhibit.scene, state
        shown = scene.state(state.frame, state.view)
        self.back.layout.display = None if shown["details"] else "none"
        if (options := ("all", *scene.panels(shown))) != self._panels.options:
            self._panels.options, self._panels.index = options, [0]
        self._list_code()

    def _controls(self, state: ExplorerState) -> Mapping[str, Control]:
        spec = self._spec
        controls = spec.controls_of(state.exhibit)
        for name, control in controls.items():  # "auto" stands where the fitted model says
            if isinstance(control, Slider):
                fitted = getattr(state.exhibit.model, f"{name}_", None)
                controls[name] = (
                    replace(control, auto=fitted) if isinstance(fitted, float) else control
                )
        if spec.offered_presets:
            names = filter(None, [*spec.offered_presets, state.preset])
            controls["preset"] = Menu("Preset", {"none": None} | {name: name for name in names})
        if spec.controls or state.exhibit.controls:
            controls["reset"] = RESET
        return {name: k for name, k in controls.items() if k and spec.offers(name)}

    def _make(self, name: str, control: Control) -> Widget:
        widget, moved = control.make(self._view), partial(weakly(self._on_control), name)
        if isinstance(control, Action):
            widget.on_click(moved)
        elif not isinstance(control, Custom):
            widget.observe(moved, "value")
        return widget

    def _on_control(self, name: str, _: object) -> None:
        if not self._syncing:
            control, widget = self._made[name]
            self._choose(name, control if isinstance(control, Action) else control.read(widget))

    def _list_code(self, _: object = None) -> None:
        cell = self._spec.code(self._state)[1] if self._code.value else ""
        self._listing.value = cell and f"<pre>{escape(cell)}</pre>"

    def _on_save(self, _: Button) -> None:
        panels = () if "all" in self._panels.value else self._panels.value
        headline = self._headed.value and (self._headline.value or True)
        slide = {"size": (10, 5.6), "font_size": 20} if self._slide.value else {}
        self._save(self._suffix.value, panels, headline, **slide)
