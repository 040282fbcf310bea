"""Declared controls. Each makes an ipywidget, and shows a setting's value on it."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from math import log10
from numbers import Real
from typing import TYPE_CHECKING

import ipywidgets
from ipywidgets import Widget

from relviz.explore._base._settings import Changes
from relviz.plot import short_names, shorten

if TYPE_CHECKING:
    from relviz.explore._base._explorer import Explorer

NOTHING = object()  # stands for None, which would leave a dropdown blank


def spelled(value: object) -> str:
    """A few words for any value."""
    if isinstance(value, tuple):
        return " × ".join(map(spelled, value))
    if isinstance(value, str | Real | None):
        return str(value)
    return getattr(value, "__name__", type(value).__name__)


def labelled(options: Iterable[object]) -> list[tuple[str, object]]:
    named = options if isinstance(options, Mapping) else {spelled(k): k for k in options}
    values = [NOTHING if value is None else value for value in named.values()]
    return list(zip(short_names(list(named), 18), values, strict=True))


class Control:
    """Makes a widget, shows a setting on it, and reads the setting back."""

    def make(self, view: "Explorer") -> Widget:
        """The widget, for this explorer."""
        raise NotImplementedError

    def show(self, widget: Widget, value: object) -> None:
        """Put a setting's value on the widget, if it has a place for one."""

    def read(self, widget: Widget) -> object:
        """The setting that the widget stands at."""
        return None if widget.value is NOTHING else widget.value


@dataclass(frozen=True)
class Menu(Control):
    """A dropdown for a setting. A value that it lacks is added to it.

    Parameters
    ----------
    label : str
    options : iterable of values, or mapping from labels to values

    Examples
    --------
    >>> controls = {"rule": Menu("Rule", ["online", "batch"])}
    """

    label: str
    options: Iterable[object]

    def make(self, view: "Explorer") -> Widget:
        return ipywidgets.Dropdown(description=self.label, options=labelled(self.options))

    def show(self, widget: Widget, value: object) -> None:
        label, value = shorten(spelled(value), 18), NOTHING if value is None else value
        if value not in [known for _, known in widget.options]:
            widget.options = [*(k for k in widget.options if k[0] != label), (label, value)]
        widget.value = value


@dataclass(frozen=True)
class Slider(Control):
    """A slider for a number, which can also be typed. A value beyond its ends widens it.

    Parameters
    ----------
    label : str
    low, high, step : number
        If all three are whole, so is the setting.
    log : bool
        Whether the scale is logarithmic.
    auto : number
        Where the handle stands while the setting is "auto". By default that is, for a setting
        `sigma`, the model's `sigma_`.

    Examples
    --------
    >>> controls = {"k": Slider("Clusters", 2, 8), "sigma": Slider("Width", 0.1, 10, log=True)}
    """

    label: str
    low: float
    high: float
    step: float = 1
    log: bool = False
    auto: float | None = field(default=None, compare=False)

    @property
    def _whole(self) -> bool:
        return all(isinstance(k, int) for k in (self.low, self.high, self.step))

    def make(self, view: "Explorer") -> Widget:
        digits = ".0f" if self._whole else ".3g" if self.log else ".2f"
        look = {"continuous_update": False, "readout_format": digits}
        if self.log:
            ends = {"min": log10(self.low), "max": log10(self.high)}
            return ipywidgets.FloatLogSlider(**ends, step=0.01, **look)
        return ipywidgets.FloatSlider(min=self.low, max=self.high, step=self.step, **look)

    def show(self, widget: Widget, value: object) -> None:
        if isinstance(value, int | float) and (value > 0 or not self.log):
            widget.description, widget.readout = self.label, True
        else:
            widget.description, widget.readout = f"{self.label} ({spelled(value)})", bool(self.auto)
            value = self.auto or self.low
        place = log10(value) if self.log else value
        widget.min, widget.max = min(widget.min, place), max(widget.max, place)
        widget.value = value

    def read(self, widget: Widget) -> object:
        value = float(f"{widget.value:.{3 if self.log else 9}g}")
        return round(value) if self._whole else value


@dataclass(frozen=True)
class Tick(Control):
    """A checkbox for a setting that is true or false.

    Parameters
    ----------
    label : str

    Examples
    --------
    >>> controls = {"shuffle": Tick("Shuffle the labels")}
    """

    label: str

    def make(self, view: "Explorer") -> Widget:
        return ipywidgets.Checkbox(description=self.label, indent=False)

    def show(self, widget: Widget, value: object) -> None:
        widget.value = bool(value)


@dataclass(frozen=True)
class Entry(Control):
    """A line of text. Left empty, it is None."""

    label: str

    def make(self, view: "Explorer") -> Widget:
        return ipywidgets.Text(description=self.label, continuous_update=False)

    def show(self, widget: Widget, value: object) -> None:
        widget.value = str(value or "")

    def read(self, widget: Widget) -> object:
        return widget.value or None


@dataclass(frozen=True)
class Picks(Control):
    """Any number of the options, as a tuple."""

    label: str
    options: Iterable[object]

    def make(self, view: "Explorer") -> Widget:
        return ipywidgets.SelectMultiple(description=self.label, options=labelled(self.options))

    def show(self, widget: Widget, value: object) -> None:
        known = [option for _, option in widget.options]
        widget.value = [k for k in (value if isinstance(value, tuple) else [value]) if k in known]


@dataclass(frozen=True)
class Custom(Control):
    """Any widget. It changes the explorer by calling its `update`."""

    widget: Callable[["Explorer"], Widget]

    def make(self, view: "Explorer") -> Widget:
        return self.widget(view)


@dataclass(frozen=True)
class Action(Control):
    """A button that changes settings. `NEW_SEED` is one, which adds 1 to `random_state`.

    Parameters
    ----------
    label : str
    changes : callable
        From the explorer to a mapping of new settings, or to None for no change.

    Examples
    --------
    >>> controls = {"k": Action("One more", lambda view: {"k": view.settings["k"] + 1})}
    """

    label: str
    changes: Callable[["Explorer"], Changes | None] = field(compare=False)

    def make(self, view: "Explorer") -> Widget:
        return ipywidgets.Button(description=self.label)


NEW_SEED = Action(
    "New seed", lambda view: {"random_state": (view.settings["random_state"] or 0) + 1}
)
