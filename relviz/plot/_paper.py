"""What a still figure holds, and how large it is."""

from collections.abc import Iterator
from dataclasses import replace
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike

from relviz.plot._form import Form
from relviz.plot._layout import WIDTHS, solve
from relviz.plot._scene import Column, Legend, Node, Panel, Scene, leaves
from relviz.plot._state import State

Size = tuple[float, float | None]  # width and height, in inches

MOST_BYTES = 1e9  # of memory, to make one file


def select(scene: Scene, state: State, name: str | None) -> Scene:
    """All that is on show, or one panel with the legends nearest to it. There is no hint to click.

    A chart with open axes names its curves itself, so it takes only legends right beside it.
    """
    scene = replace(scene, hint="")
    if name is None:
        return scene if state["details"] else replace(scene, details=None)
    state = state | {"details": 1}
    if name not in (panels := scene.panels(state)):
        raise ValueError(f"No panel {name!r} here. Choose from {list(panels)}.")
    panel, shown = panels[name], scene.shown(state)
    for group in _groups_round(panel, Column([scene.body, scene.details])):
        legends = [part for part in group.parts if isinstance(part, Legend) and part in shown]
        if legends or panel.frame == "axes":
            break
    if " " in name:  # a cell of a grid, whose title would name its column at most
        panel = replace(panel, title=name[0].upper() + name[1:])
    return replace(scene, body=Column([panel, *legends]), note="", details=None)


def _groups_round(panel: Panel, node: Node) -> Iterator[Node]:
    """The rows and columns that hold the panel, from the innermost outwards."""
    if node.parts and panel in dict(leaves(node, {})):
        for part in node.parts:
            yield from _groups_round(panel, part)
        yield node


def fit(scene: Scene, size: Size | None, font: float | None, usual: float) -> tuple[Form, float]:
    """The form for a size in inches, and its type size in points.

    With no size, the form is `usual` ems wide. With no font size, the type is the largest at
    which one of the player's forms fits.
    """
    if font is not None and not _from_one_to(200, font):
        raise ValueError(f"font_size must be from 1 to 200 points, not {font!r}.")
    if size is None:
        return solve(scene, usual), font or 15
    wide, high = size if np.asarray(size).shape == (2,) else (0, 0)
    if not (_from_one_to(60, wide) and (high is None or _from_one_to(60, high))):
        raise ValueError(f"size must be (width, height), each from 1 to 60 inches, not {size!r}.")
    if high:
        scene = replace(scene, body=Column([scene.body, scene.details]), details=None)
        forms = (solve(scene, width) for width in WIDTHS[1:])
        font = font or 72 * max(min(wide / form.width, high / form.height) for form in forms)
    font = font or 72 * wide / usual
    if (width := 72 * wide / font) < 12:
        raise ValueError(f"{font:g} pt is too large for {wide:g} inches. Use a smaller font_size.")
    return solve(scene, width, high and 72 * high / font), font


def most_dpi(inches: ArrayLike, n_frames: int) -> float:
    """The finest resolution at which a picture of so many inches can be made within memory.

    matplotlib takes about 60 bytes a pixel to draw shading, and a GIF's frames 6 bytes each.
    """
    return (MOST_BYTES / (60 + 6 * n_frames) / np.asarray(inches).prod()) ** 0.5


def _from_one_to(most: float, value: float) -> bool:
    return isinstance(value, Real) and 1 <= value <= most
