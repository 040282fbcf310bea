"""What a still figure holds, and how large it is."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike

from relviz.plot._form import Form
from relviz.plot._layout import WIDTHS, solve
from relviz.plot._scene import Column, Legend, Node, Panel, Row, Scene, leaves
from relviz.plot._slide import slide
from relviz.plot._state import State

Size = tuple[float, float | None]  # width and height, in inches
Panels = str | Sequence[str] | None  # the names of some, or None for all that are on show

MOST_BYTES = 1e9  # of memory, to make one file


def select(scene: Scene, state: State, names: Panels, headline: bool | str) -> Scene:
    """The whole scene, or a row of some panels with their legends. There is no hint to click."""
    scene = replace(scene, hint="")
    if isinstance(headline, str):
        scene = replace(scene, headline=headline)
    elif headline not in (True, False):
        raise ValueError(f"headline must be True, False or a text, not {headline!r}.")
    if not headline:
        scene = replace(scene, headline="", note="")
    if names is None:
        return scene
    state = state | {"details": 1}
    known, names = scene.panels(state), list(dict.fromkeys(np.ravel(names).tolist()))
    for name in names or [""]:
        if name not in known:
            raise ValueError(f"No panel {name!r} here. Choose from {list(known)}.")
    whole, shown = Column([scene.body, scene.details]), scene.shown(state)
    legends = dict.fromkeys(k for name in names for k in _legends(known[name], whole, shown))
    panels = []
    for name in names:  # a cell of a grid is named in full: its title names its column at most
        title = name[0].upper() + name[1:] if " " in name else known[name].title
        panels.append(replace(known[name], title=title, weight=1, when={}))
    # A selector would change the words, and no longer the panels.
    choices = [replace(choice, front=False, when={"frame": -1}) for choice in scene.choices]
    body = Column([Row(panels), *legends])
    return replace(scene, body=body, note="", details=None, choices=choices)


def _legends(panel: Panel, group: Node, shown: list[Node]) -> list[Node]:
    """The nearest legends. A chart with open axes names its curves, and looks only beside it."""
    for part in group.parts:
        if panel in dict(leaves(part, {})) and part is not panel:
            legends = _legends(panel, part, shown)
            if legends or panel.frame == "axes":
                return legends
    near = group.parts if panel.frame == "axes" else dict(leaves(group, {}))
    return [part for part in near if isinstance(part, Legend) and part in shown]


def fit(
    scene: Scene, state: State, size: Size | None, font: float | None, usual: float
) -> tuple[Form, float]:
    """The form for a size in inches, and its type size in points.

    With no size, the form is `usual` ems wide. With no font size, the type is the largest at
    which one of the player's forms fits. Larger type than that makes a slide.
    """
    if font is not None and not _from_one_to(200, font):
        raise ValueError(f"font_size must be from 1 to 200 points, not {font!r}.")
    if not state["details"]:
        scene = replace(scene, details=None)
    if size is None:
        return solve(scene, usual), font or 15
    wide, high = size if np.asarray(size).shape == (2,) else (0, 0)
    if not (_from_one_to(60, wide) and (high is None or _from_one_to(60, high))):
        raise ValueError(f"size must be (width, height), each from 1 to 60 inches, not {size!r}.")
    if high:
        scene = replace(scene, body=Column([scene.body, scene.details]), details=None)
        forms = (solve(scene, width) for width in WIDTHS[1:])
        largest = 72 * max(min(wide / form.width, high / form.height) for form in forms)
        font = font or largest
    font = font or 72 * wide / usual
    if (width := 72 * wide / font) < 12:
        raise ValueError(f"{font:g} pt is too large for {wide:g} inches. Use a smaller font_size.")
    if high and font > largest:
        return slide(scene, state, width, 72 * high / font), font
    return solve(scene, width, high and 72 * high / font), font


def most_dpi(inches: ArrayLike, n_frames: int) -> float:
    """The finest resolution at which a picture of so many inches can be made within memory.

    matplotlib takes about 60 bytes a pixel to draw shading, and a GIF's frames 6 bytes each.
    """
    return (MOST_BYTES / (60 + 6 * n_frames) / np.asarray(inches).prod()) ** 0.5


def _from_one_to(most: float, value: float) -> bool:
    return isinstance(value, Real) and 1 <= value <= most
