"""What a build function returns, and what it is told of people's hands."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

import numpy as np

from relviz.explore._base._controls import Control
from relviz.plot import Scene

Changes: TypeAlias = Mapping[str, Any]  # to settings, to the view, or to the frame


@dataclass(frozen=True, eq=False)
class Gesture:
    kind: Literal["drag", "click", "stroke", "escape"]
    panel: str
    key: str  # of the `Handle` dragged
    index: int  # of its point
    points: np.ndarray  # in the panel's coordinates
    frame: int
    view: Mapping[str, Any]

    @property
    def point(self) -> np.ndarray:
        return self.points[-1]


@dataclass(frozen=True)
class Live:
    """An attribute of an explorer that is computed from it when it is read."""

    read: Callable[[Any], Any]


@dataclass(frozen=True, eq=False)
class Exhibit:
    """A scene with its model, and with its answers to gestures."""

    scene: Scene
    model: Any = None
    extras: Mapping[str, Any] = field(default_factory=dict)  # further attributes of the explorer
    controls: Mapping[str, Control | None] = field(default_factory=dict)  # None hides one
    respond: Callable[[Gesture], Changes | None] | None = None  # to a finished gesture
    preview: Callable[[Gesture], Scene | None] | None = None  # during a drag
    below: Callable[[Any], str] | None = None  # HTML under the picture, from the explorer
    page: Callable[[], str] | None = None  # what is saved as .html, in place of the player
    error: str = ""  # what went wrong, if the scene only stands in
    reach: int = 0  # frames that a shorter run lacks, up to this one, mean its last


@dataclass(frozen=True)
class Preset:
    lesson: str
    settings: Mapping[str, Any]
    view: Mapping[str, Any] = field(default_factory=dict)  # may hold a frame
