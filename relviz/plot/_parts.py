"""Pieces that many pictures need."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from relviz.plot._colors import class_colors
from relviz.plot._layers import Color, Colors, Layer, Lines, Points, Shapes, Text
from relviz.plot._scene import Axis, Key
from relviz.plot._state import Words, by


def bare(limits: Any, label: str = "") -> Axis:
    """An axis with no ticks."""
    return Axis((float(limits[0]), float(limits[1])), label, {})


def named_axis(names: Sequence[str], label: str = "", downward: bool = True) -> Axis:
    """An axis with a name at 0, 1, 2, …; for a y axis, from the top."""
    limits = (-0.5, len(names) - 0.5)
    return Axis(limits[::-1] if downward else limits, label, dict(enumerate(names)), names=True)


def step_axis(steps: np.ndarray, label: str = "") -> tuple[Axis, np.ndarray]:
    """A logarithmic axis that has room for step 0, and where each step falls on it."""
    stride = 2 if steps[-1] >= 10_000 else 1
    marks = [0, *(10**k for k in range(stride, 8, stride) if 10**k <= steps[-1])]
    marks += [int(steps[-1])] if steps[-1] < 10 else []
    ticks = {float(np.log1p(mark)): f"{mark:,}" for mark in marks}
    return Axis((0, max(np.log1p(steps[-1]), 0.1) * 1.02), label, ticks), np.log1p(steps)


def class_keys(names: Sequence[str]) -> list[Key]:
    colors = class_colors(len(names))
    return [Key(name, Points([], color)) for name, color in zip(names, colors, strict=True)]


def bars(values: Any, color: Colors, flat: bool = False, **options: Any) -> Shapes:
    """Bars from zero at 0, 1, 2, …; with a row of values for each frame, if they are 2-D."""
    values = np.asarray(values, dtype=float)
    places = np.arange(values.shape[-1])[:, None] + np.array([-1, -1, 1, 1]) * 0.36
    xy = np.stack(np.broadcast_arrays(places, values[..., None] * [0, 1, 1, 0]), axis=-1)
    xy = xy[..., ::-1] if flat else xy
    return Shapes(by(xy, "frame") if values.ndim > 1 else xy, color, **options)


def level(value: float, axis: Axis, upright: bool = False, **options: Any) -> Lines:
    """A dashed reference line along the whole of an axis."""
    xy = np.array([(end, value) for end in axis.limits])
    style: dict[str, Any] = {"dashed": True, "color": "muted", **options}
    return Lines(xy[:, ::-1] if upright else xy, **style)


def growing(
    places: Any, values: Any, color: Color, label: Words = "", **options: Any
) -> list[Layer]:
    """A curve that is drawn up to the current frame, the dot at its tip, and its label."""
    xy = np.column_stack([places, values])
    upto, tip = by(np.arange(len(xy)) + 1, "frame"), by(xy[:, None], "frame")
    when = options.get("when", {})
    layers = [Lines(xy, color, 0.16, upto=upto, **options), Points(tip, color, 0.5, when=when)]
    tag = Text(by(xy, "frame"), label, color, bold=True, outside=True, when=when)
    return [*layers, *[tag] * bool(label)]
