"""The ipywidgets that change an explorer's settings. Each holds its setting as `value`."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from math import prod
from typing import Any, TypeAlias

import ipywidgets
import numpy as np
from traitlets import Any as AnyTrait

Control: TypeAlias = Callable[[Any], Any]  # from a setting's first value to its widget


def _look(width: int) -> dict[str, Any]:
    return {"style": {"description_width": "initial"}, "layout": {"width": f"{width}px"}}


def menu(label: str, options: Iterable[Any], width: int = 170) -> Control:
    """A dropdown. A mapping gives each value its label."""
    named = options if isinstance(options, Mapping) else {str(o): o for o in options}

    def make(value: Any) -> Any:
        dropdown = ipywidgets.Dropdown(
            options=list(named.items()), description=label, **_look(width)
        )
        show(dropdown, value)
        return dropdown

    return make


def slider(label: str, stops: Iterable[Any], width: int = 204) -> Control:
    """A slider with a few stops, so that a setting seen before is easy to come back to."""
    options = [(_spelled(stop), stop) for stop in stops]

    def make(value: Any) -> Any:
        widget = ipywidgets.SelectionSlider(
            options=options, description=label, continuous_update=False, **_look(width)
        )
        show(widget, value)
        return widget

    return make


def tick(label: str, width: int = 130) -> Control:
    return lambda value: ipywidgets.Checkbox(value, description=label, indent=False, **_look(width))


def button(label: str, kind: Any = ipywidgets.Button, **options: Any) -> Any:
    return kind(description=label, layout={"width": "auto"}, **options)


class _Action(ipywidgets.Button):
    value = AnyTrait()


def action(label: str, change: Callable[[Any], Any]) -> Control:
    """A button that takes a setting from its value to `change(value)`."""

    def make(value: Any) -> Any:
        widget = button(label, _Action, value=value)
        widget.on_click(lambda _: setattr(widget, "value", change(widget.value)))
        return widget

    return make


new_seed = action("New seed", lambda seed: seed + 1)


def preset_menu(names: Iterable[str]) -> Control:
    return menu("Preset", {"none": None} | {name: name for name in names}, 195)


def visible(controls: bool | Sequence[str], known: list[str]) -> list[str]:
    """The names of the controls to show: all, none, or those asked for."""
    if isinstance(controls, bool | np.bool_):
        return known if controls else []
    named = [controls] if isinstance(controls, str) else list(controls)
    if unknown := [name for name in named if name not in known]:
        raise ValueError(f"No control {unknown[0]!r} here. Choose from {known}.")
    return named


def rows(widgets: list[Any]) -> list[Any]:
    """Menus and buttons on one row, and sliders and tick boxes on the next."""
    second = ipywidgets.SelectionSlider, ipywidgets.Checkbox
    sliders = [widget for widget in widgets if isinstance(widget, second)]
    others = [widget for widget in widgets if widget not in sliders]
    boxes = [
        ipywidgets.HBox(row, layout={"flex_flow": "row wrap"}) for row in (others, sliders) if row
    ]
    return [box.add_class("relviz-controls") for box in boxes]


def show(widget: Any, value: Any) -> None:
    """Put a value on a control, adding it to the options if it is not among them."""
    options = list(getattr(widget, "options", []))
    if options and value not in [known for _, known in options]:
        options.append((_spelled(value), value))
        if isinstance(widget, ipywidgets.SelectionSlider):
            widget.options = sorted(options, key=lambda option: _size(option[1]))
            # A slider on show keeps its old number of stops until it is laid out anew.
            widget.orientation, widget.orientation = "vertical", "horizontal"
        else:
            widget.options = options
    widget.value = value


def _size(value: Any) -> float:
    """Where a stop belongs on a slider: words first, then numbers and shapes by size."""
    parts = value if isinstance(value, tuple) else (value, value)
    return abs(prod(parts)) if all(isinstance(part, int | float) for part in parts) else -1


def _spelled(value: Any) -> str:
    return " × ".join(map(str, value)) if isinstance(value, tuple) else str(value)


def close_parts(widget: Any) -> None:
    """Close a widget's children, layouts and styles, which closing the widget leaves open."""
    for child in getattr(widget, "children", ()):
        close_parts(child)
        child.close()
    for part in (getattr(widget, "layout", None), getattr(widget, "style", None)):
        if part is not None:
            part.close()
