"""Furniture that every scene needs: notes, legends, colour bars, bar charts and step axes."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from relviz.scenes._scene import (
    LEADING,
    Axis,
    Box,
    Color,
    Image,
    Layer,
    Lines,
    Panel,
    Points,
    Text,
    Words,
    array_of,
    by,
)
from relviz.scenes._style import class_colors, number, shorten, text_width

BLANK = Axis((0, 1), ticks={})


def sheet(box: Box, layers: Sequence[Layer], **options: Any) -> Panel:
    """A panel with no axes, whose coordinates are pixels from its top left corner."""
    return Panel(box, Axis((0, box[2])), Axis((box[3], 0)), layers, framed=False, **options)


def line_of(text: Words, line: int = 0, left: float = 0, **options: Any) -> Text:
    """Text on a sheet, from the given line down."""
    return Text((left, (line + 0.5) * LEADING), text, **options)


def notes(box: Box, text: Words, **options: Any) -> Panel:
    return sheet(box, [line_of(text, name="text")], **options)


def legend(box: Box, entries: Sequence[tuple[str, Points | Lines]], **options: Any) -> Panel:
    """A sample of each layer with its label, in rows. What does not fit is counted."""
    width, height = box[2:]
    layers: list[Layer] = []
    left, line = 0.0, 0
    for k, (label, layer) in enumerate(entries):
        label = shorten(label, min(width - 24, 250))
        indent = 16 if isinstance(layer, Points) else 24
        needed = indent + text_width(label)
        if left + needed > width and (line + 2) * LEADING <= height:
            left, line = 0, line + 1
        spare = 0 if k == len(entries) - 1 or (line + 2) * LEADING <= height else 64
        if left + needed + spare > width:
            layers.append(line_of(f"+{len(entries) - k} more", line, left))
            break
        layers += [
            _sample(layer, left, (line + 0.5) * LEADING),
            line_of(label, line, left + indent),
        ]
        left += needed + 12
    return sheet(box, layers, **options)


def _sample(layer: Points | Lines, left: float, middle: float) -> Layer:
    if isinstance(layer, Points):
        return replace(layer, xy=[(left + 6, middle)], size=9, alpha=1, name="", when={})
    xy = [(left + 1, middle), (left + 20, middle)]
    return replace(layer, xy=xy, width=min(layer.width, 8), upto=None, name="", when={})


def class_entries(names: Sequence[str]) -> list[tuple[str, Points | Lines]]:
    colors = class_colors(len(names))
    return [(name, Points([], color)) for name, color in zip(names, colors, strict=True)]


def colorbar(box: Box, image: Image, label: str, beneath: bool = False, **options: Any) -> Panel:
    """The image's scale, lying flat, with its label on the left or beneath."""
    low, high = image.limits
    beyond = "+" * bool(np.any(array_of(image.values) > high))
    layers = [
        Image(np.linspace(low, high, 64)[None], (0, 1, 0, 1), image.colors, image.limits, True),
        Text((0, 0), number(low), offset=(0, 10)),
        Text((1, 0), number(high) + beyond, align="right", offset=(0, 10)),
        Text((0.5, 0), label, align="center", offset=(0, 10))
        if beneath
        else Text((0, 0.5), label, align="right", offset=(-8, 0)),
    ]
    return Panel(box, BLANK, BLANK, layers, **options)


def bars(
    values: np.ndarray,
    color: Color,
    width: float,
    flat: bool = False,
    first: int = 0,
    **options: Any,
) -> Lines:
    """Bars from zero at positions `first`, `first` + 1, …; with a row for each frame, if 2-D."""
    places = np.broadcast_to(first + np.arange(values.shape[-1]), values.shape)
    xy = np.stack([np.stack([places, 0 * values], -1), np.stack([places, values], -1)], -2)
    xy = xy[..., ::-1] if flat else xy
    return Lines(by(xy, "frame") if values.ndim > 1 else xy, color, width, **options)


def level(value: float, axis: Axis, upright: bool = False, **options: Any) -> Lines:
    """A dashed reference line along the whole of an axis."""
    xy = np.array([(end, value) for end in axis.limits])
    return Lines(xy[:, ::-1] if upright else xy, **{"dashed": True, **options})


def step_axis(steps: np.ndarray, label: str) -> tuple[Axis, np.ndarray]:
    """A logarithmic axis that has room for step 0, and where each step falls on it."""
    marks = [0, *(10**k for k in range(1, 8) if 10**k <= steps[-1])]
    marks += [int(steps[-1])] if steps[-1] < 10 else []
    ticks = {float(np.log1p(m)): f"{m // 1000}k" if m >= 1000 else str(m) for m in marks}
    return Axis((0, max(np.log1p(steps[-1]), 0.1) * 1.03), label, ticks), np.log1p(steps)


def growing(places: np.ndarray, values: np.ndarray, color: Color, **options: Any) -> list[Any]:
    """A curve that is drawn up to the current frame, and the dot at its tip."""
    xy = np.column_stack([places, values])
    upto = by(np.arange(len(xy)) + 1, "frame")
    return [Lines(xy, color, 2, upto=upto, **options), Points(by(xy, "frame"), color, 6)]


def magnification(length: float, wanted: float) -> float:
    """The largest of 1, 2, 5, … 5,000 that keeps a move within `wanted`; NaN if none shows it."""
    fitting = [k * 10**n for n in range(4) for k in (1, 2, 5) if k * 10**n * length <= wanted]
    return max(fitting, default=1) if 5000 * length > wanted / 10 else np.nan


def magnified(factor: float) -> str:
    if np.isnan(factor):
        return "The moves are too small to draw."
    return f"The arrows are {'true to scale' if factor == 1 else f'magnified {factor:,.0f} times'}."
