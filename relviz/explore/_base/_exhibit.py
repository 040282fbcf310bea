"""What a build function returns, and the gestures that it may answer."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from relviz.explore._base._controls import Control
from relviz.explore._base._settings import Changes
from relviz.plot import Scene

if TYPE_CHECKING:
    from relviz.explore._base._explorer import Explorer


@dataclass(frozen=True, eq=False)
class Gesture:
    """What a mouse, a finger or the keyboard did in a panel."""

    kind: Literal["drag", "click", "stroke", "escape"]
    panel: str
    key: str  # of the `Handle` dragged
    index: int  # of its point
    points: np.ndarray  # in the panel's coordinates
    frame: int  # of the scene that is asked to respond
    view: Changes

    @property
    def point(self) -> np.ndarray:
        """Where it ended."""
        return self.points[-1]


@dataclass(frozen=True)
class Live:
    """An attribute of an explorer that is computed from it when it is read."""

    read: Callable[["Explorer"], object]


@dataclass(frozen=True, eq=False)
class Exhibit:
    """What a build function returns: a scene, its model, and its answers to gestures.

    Parameters
    ----------
    scene : plot.Scene
        The picture.
    model : object
        The explorer's `model`.
    extras : mapping
        Further attributes of the explorer, by name.
    controls : mapping
        Controls that replace the declared ones, or join them for this picture, by setting.
    idle : mapping
        By setting, whether its control has no use in this picture, and is hidden.
    respond : callable
        From a finished gesture to changes of the settings, or None. A gesture has `kind`
        ("drag", "click", "stroke" or "escape"), `panel`, the `key` and `index` of a handle,
        `points` and `point` in the panel's coordinates, `frame` and `view`.
    preview : callable
        From a drag that is under way to a scene, which is shown until the drag ends.
    touched : callable
        For a page with no kernel: from a frame to a scene in which a `Handle`, and all that
        follows from it, is `by` "place". A touch there shows the nearest place.
    below : callable
        From the explorer to HTML, which is shown under the picture.
    page : callable
        Returns what is saved as .html, in place of the player.
    error : str
        What went wrong, if the scene only stands in for the one that was asked for.
    reach : int
        Where runs differ in length, a frame past the end, up to this one, means the last.

    Examples
    --------
    >>> from relviz import explore, plot
    >>> @explore.explorer()
    ... def square(side=2):
    ...     scene = plot.Scene(f"Its area is {side**2}", plot.Label("A square"))
    ...     return explore.Exhibit(scene, extras={"area": side**2})
    >>> square(side=3).area
    9
    """

    scene: Scene
    model: Any = None
    extras: Mapping[str, object] = field(default_factory=dict)
    controls: Mapping[str, Control | None] = field(default_factory=dict)
    respond: Callable[[Gesture], Changes | None] | None = None
    preview: Callable[[Gesture], Scene | None] | None = None
    below: Callable[["Explorer"], str] | None = None
    page: Callable[[], str] | None = None
    error: str = ""
    reach: int = 0
    touched: Callable[[int], Scene] | None = None
    idle: Mapping[str, object] = field(default_factory=dict)


@dataclass(frozen=True)
class Preset:
    """Settings that show one way to be misled, with a sentence on what to see."""

    lesson: str
    settings: Changes
    view: Changes = field(default_factory=dict)  # may hold a frame
