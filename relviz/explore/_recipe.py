"""An explorer without its widgets: settings in, a fitted exhibit out, and the call for both."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from inspect import signature
from numbers import Integral
from pprint import pformat
from time import monotonic
from typing import Any

import numpy as np

from relviz.explore._clicks import Clicks
from relviz.scenes._scene import CAMERA, Panel, Scene

REMEMBERED = 12  # settings whose pictures come back without a new fit
PAUSE = 0.4  # seconds between reports within a stage; each costs the browser a repaint
NOT_SETTINGS = ("X", "y", "Y", "preset", "controls", "view")


@dataclass(frozen=True, eq=False)
class Exhibit:
    scene: Scene
    model: Any
    extras: Mapping[str, Any] = field(default_factory=dict)  # further attributes of the explorer
    probe: Callable[[int, Clicks], list[Panel]] | None = None  # from frame and clicks


@dataclass(frozen=True)
class Preset:
    lesson: str
    settings: Mapping[str, Any]
    view: Mapping[str, Any] = field(default_factory=dict)  # may hold a frame


class Progress:
    """Passes a fit's progress on to whoever is listening."""

    def __init__(self) -> None:
        self.listener: Callable[[str, float], None] = lambda message, done: None
        self._told = 0.0

    def stage(self, message: str, start: float, end: float = 1) -> Callable[[float], None]:
        """Announce a stage, and return the callback for the fraction of it that is done."""
        self._tell(message, start)

        def report(done: float) -> None:
            if monotonic() - self._told > PAUSE:
                self._tell(message, start + done * (end - start))

        return report

    def _tell(self, message: str, done: float) -> None:
        self._told = monotonic()
        self.listener(message, done)


class Recipe:
    """How an explorer is made.

    `function` is the public call, whose signature gives the settings and their defaults, and `data`
    is how its data arguments are written.
    `build(progress, **settings)` fits, and returns an `Exhibit`.
    """

    def __init__(
        self,
        function: Callable[..., Any],
        data: str,
        build: Callable[..., Exhibit],
        presets: Mapping[str, Preset] | None = None,
    ) -> None:
        self.name, self.data, self.presets = function.__name__, data, presets or {}
        self.defaults = {k: p.default for k, p in signature(function).parameters.items()}
        self.settings = [name for name in self.defaults if name not in NOT_SETTINGS]
        self.progress = progress = Progress()
        self.exhibit = lru_cache(REMEMBERED)(lambda **settings: build(progress, **settings))

    def preset(self, name: str | None) -> Preset:
        if name is not None and name not in self.presets:
            known = (
                f"Choose from {list(self.presets)}" if self.presets else "Your own data has none"
            )
            raise ValueError(f"No preset {name!r} here. {known}.")
        return Preset("", {}) if name is None else self.presets[name]

    def call(self, arguments: Mapping[str, Any]) -> str:
        """The Python for a call with these arguments, less those at their defaults."""
        changed = {
            k: v for k, v in arguments.items() if k not in self.defaults or v != self.defaults[k]
        }
        spelled = (f"{k}={pformat(v, width=88, compact=True)}" for k, v in changed.items())
        parts = [part for part in (self.data, *spelled) if part]
        if len(line := ", ".join(parts)) > 70:
            line = "".join(f"\n    {part}," for part in parts) + "\n"
        return f"explore.{self.name}({line})"


def plain(value: Any) -> Any:
    """A setting as hashable Python values, which can key a cache and be written as code."""
    if isinstance(value, list | tuple | np.ndarray):
        return tuple(map(plain, value))
    return value.item() if isinstance(value, np.generic) else value


def seed_from(random_state: Any) -> int:
    """The seed as a number, so that the code for a view can recreate it."""
    if random_state is None:
        return int(np.random.default_rng().integers(10**6))
    if not isinstance(random_state, Integral) or random_state < 0:
        raise ValueError(f"random_state must be a whole number from 0, not {random_state!r}.")
    return int(random_state)


def view_fault(scene: Scene, key: str, value: Any, settings: Sequence[str] = ()) -> str | None:
    """Why the scene cannot be viewed that way, if it cannot."""
    options = {choice.key: list(choice.options) for choice in scene.choices}
    targets = scene.targets
    if key in options:
        wanted, fits = f"one of {options[key]}", value in options[key]
    elif key in targets:
        wanted, fits = f"from 0 to {targets[key] - 1}", value in range(targets[key])
    elif key in CAMERA:
        wanted, fits = "an angle in degrees", isinstance(value, int | float) and np.isfinite(value)
    else:
        known = [*settings, *options, *targets, *CAMERA]
        return f"Unknown argument {key!r}. This explorer takes {known}."
    return None if fits else f"{key} must be {wanted}, not {value!r}."


def frame_index(scene: Scene, frame: Any) -> int:
    """A frame's number, which like a list index may count from the end."""
    if not isinstance(frame, Integral) or not -scene.n_frames <= int(frame) < scene.n_frames:
        raise ValueError(f"frame must be from 0 to {scene.n_frames - 1}, not {frame!r}.")
    return int(frame) % scene.n_frames
