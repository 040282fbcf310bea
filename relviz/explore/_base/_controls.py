"""Declared controls. Each makes an ipywidget, and shows a setting's value on it."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from math import log10
from numbers import Real
from typing import Any

import ipywidgets

from relviz.plot import short_names, shorten

NOTHING = object()  # stands for None, which would leave a dropdown blank


def spelled(value: Any) -> str:
    """A few words for any value."""
    if isinstance(value, tuple):
        return " × ".join(map(spelled, value))
    if isinstance(value, str | Real | None):
        return str(value)
    return getattr(value, "__name__", type(value).__name__)


def _labelled(kind: Any, label: str, **options: Any) -> Any:
    return kind(description=label, style={"description_width": "initial"}, **options)


def _pairs(options: Iterable[Any]) -> list[tuple[str, Any]]:
    named = options if isinstance(options, Mapping) else {spelled(k): k for k in options}
    values = [NOTHING if value is None else value for value in named.values()]
    return list(zip(short_names(list(named), 18), values, strict=True))


class Control:
    def make(self, view: Any) -> Any:
        """The widget, for this explorer."""
        raise NotImplementedError

    def show(self, widget: Any, value: Any) -> None:
        widget.value = value

    def read(self, widget: Any) -> Any:
        """The setting that the widget stands at."""
        return None if widget.value is NOTHING else widget.value


@dataclass(frozen=True)
class Menu(Control):
    """A list of values, or a mapping from labels to values. Any other value is added to it."""

    label: str
    options: Iterable[Any]

    def make(self, view: Any) -> Any:
        return _labelled(ipywidgets.Dropdown, self.label, options=_pairs(self.options))

    def show(self, widget: Any, value: Any) -> None:
        label, value = shorten(spelled(value), 18), NOTHING if value is None else value
        if value not in [known for _, known in widget.options]:
            widget.options = [*(k for k in widget.options if k[0] != label), (label, value)]
        widget.value = value


@dataclass(frozen=True)
class Slider(Control):
    """A number, which can also be typed. Whole ends and a whole step make a whole number."""

    label: str
    low: float
    high: float
    step: float = 1
    log: bool = False
    auto: float | None = field(default=None, compare=False)  # what "auto" has come to

    @property
    def _whole(self) -> bool:
        return all(isinstance(k, int) for k in (self.low, self.high, self.step))

    def make(self, view: Any) -> Any:
        look = {
            "continuous_update": False,
            "readout_format": ".0f"
            if self._whole
            else ".2f"
            if self.low >= 0.01 or not self.log
            else ".3f",
        }
        if self.log:
            ends = {"min": log10(self.low), "max": log10(self.high), "step": 0.01}
            return _labelled(ipywidgets.FloatLogSlider, self.label, **ends, **look)
        kind = ipywidgets.IntSlider if self._whole else ipywidgets.FloatSlider
        return _labelled(kind, self.label, min=self.low, max=self.high, step=self.step, **look)

    def show(self, widget: Any, value: Any) -> None:
        known = isinstance(value, int | float) and (value > 0 or not self.log)
        widget.description = self.label if known else f"{self.label} ({spelled(value)})"
        widget.readout = known or self.auto is not None
        value = value if known else self.auto or self.low
        place = log10(value) if self.log else value
        widget.min, widget.max = min(widget.min, place), max(widget.max, place)
        widget.value = value

    def read(self, widget: Any) -> Any:
        value = float(f"{widget.value:.{3 if self.log else 9}g}")
        return round(value) if self._whole else value


@dataclass(frozen=True)
class Tick(Control):
    label: str

    def make(self, view: Any) -> Any:
        return _labelled(ipywidgets.Checkbox, self.label, indent=False)

    def show(self, widget: Any, value: Any) -> None:
        widget.value = bool(value)


@dataclass(frozen=True)
class Entry(Control):
    """A line of text. Left empty, it is None."""

    label: str

    def make(self, view: Any) -> Any:
        return _labelled(ipywidgets.Text, self.label, continuous_update=False)

    def show(self, widget: Any, value: Any) -> None:
        parts = value if isinstance(value, tuple) else () if value is None else (value,)
        widget.value = ", ".join(map(str, parts))

    def read(self, widget: Any) -> Any:
        return widget.value or None


@dataclass(frozen=True)
class Picks(Control):
    """Any number of the options, as a tuple."""

    label: str
    options: Iterable[Any]

    def make(self, view: Any) -> Any:
        pairs = _pairs(self.options)
        return _labelled(ipywidgets.SelectMultiple, self.label, options=pairs, rows=4)

    def show(self, widget: Any, value: Any) -> None:
        known = [option for _, option in widget.options]
        widget.value = [k for k in (value if isinstance(value, tuple) else [value]) if k in known]


@dataclass(frozen=True)
class Custom(Control):
    """Any widget. It changes the explorer by calling its `update`."""

    widget: Callable[[Any], Any]

    def make(self, view: Any) -> Any:
        return self.widget(view)

    def show(self, widget: Any, value: Any) -> None:
        pass


@dataclass(frozen=True)
class Action(Control):
    """A button. `changes(view)` says what it does to the settings."""

    label: str
    changes: Callable[[Any], Mapping[str, Any] | None] = field(compare=False)

    def make(self, view: Any) -> Any:
        return ipywidgets.Button(description=self.label)

    def show(self, widget: Any, value: Any) -> None:
        pass


NEW_SEED = Action("New seed", lambda view: {"random_state": view.settings["random_state"] + 1})
