"""Pieces that many pictures need."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from relviz.plot._colors import class_colors
from relviz.plot._layers import Color, Colors, Layer, Lines, Points, Shapes, Text
from relviz.plot._scene import Axis, Key
from relviz.plot._state import Words, by


def bare(limits: Sequence[float] | np.ndarray, label: str = "") -> Axis:
    """An axis with no ticks.

    Parameters
    ----------
    limits : (start, end)
    label : str

    Returns
    -------
    Axis

    Examples
    --------
    >>> from relviz import plot
    >>> plot.bare((0, 1)).limits
    (0.0, 1.0)
    """
    return Axis((float(limits[0]), float(limits[1])), label, {})


def named_axis(names: Sequence[str], label: str = "") -> Axis:
    """A y axis with a name at 0, 1, 2, …, from the top."""
    return Axis((len(names) - 0.5, -0.5), label, dict(enumerate(names)), names=True)


def step_axis(steps: np.ndarray, label: str = "") -> tuple[Axis, np.ndarray]:
    """A logarithmic axis that has room for step 0, and where each step falls on it."""
    last = int(steps[-1])
    marks = [0, *([10**k for k in range(1, len(str(last)))] or [last])]
    ticks = {float(np.log1p(mark)): f"{mark:,}" for mark in marks}
    return Axis((0, max(np.log1p(last), 0.1) * 1.02), label, ticks), np.log1p(steps)


def class_keys(names: Sequence[str]) -> list[Key]:
    """The keys of a legend of classes: a dot in each one's colour.

    Parameters
    ----------
    names : list of str

    Returns
    -------
    list of Key

    Examples
    --------
    >>> from relviz import plot
    >>> [(key.label, key.sample.color) for key in plot.class_keys(["ill", "well"])]
    [('ill', '#e69f00'), ('well', '#0072b2')]
    """
    colors = class_colors(len(names))
    return [Key(name, Points([], color)) for name, color in zip(names, colors, strict=True)]


def bars(values: ArrayLike, color: Colors, flat: bool = False, **options: Any) -> Shapes:
    """Bars from zero at 0, 1, 2, …; with a row of values for each frame, if they are 2-D."""
    values = np.asarray(values, dtype=float)
    places = np.arange(values.shape[-1])[:, None] + np.array([-1, -1, 1, 1]) * 0.36
    xy = np.stack(np.broadcast_arrays(places, values[..., None] * [0, 1, 1, 0]), axis=-1)
    xy = xy[..., ::-1] if flat else xy
    return Shapes(by(xy, "frame") if values.ndim > 1 else xy, color, **options)


def level(
    value: float, axis: Axis, upright: bool = False, color: Color = "muted", **options: Any
) -> Lines:
    """A dashed reference line along the whole of an axis."""
    xy = [(value, end) if upright else (end, value) for end in axis.limits]
    return Lines(xy, color, dashed=True, **options)


def growing(
    places: ArrayLike, values: ArrayLike, color: Color, label: Words = "", **options: Any
) -> list[Layer]:
    """A curve that is drawn up to the current frame, with a dot at its tip.

    Parameters
    ----------
    places, values : arrays of shape (frames,)
        The curve's x and y at each frame.
    color : str
    label : str or `by(texts, "frame")`
        It stands to the right of the panel, level with the tip.
    **options
        Further arguments of `Lines`, such as `name` and `when`.

    Returns
    -------
    list of layers

    Examples
    --------
    >>> from relviz import plot
    >>> layers = plot.growing([1, 2, 3], [0.9, 0.5, 0.4], plot.ACCENT, "error")
    >>> [type(layer).__name__ for layer in layers]
    ['Lines', 'Points', 'Text']
    """
    xy = np.column_stack([places, values])
    curve = Lines(xy, color, 0.16, upto=by(np.arange(len(xy)) + 1, "frame"), **options)
    tip: list[Layer] = [Points(by(xy[:, None], "frame"), color, 0.5)]
    if label:
        tip.append(Text(by(xy, "frame"), label, color, bold=True, outside=True))
    return [curve, *(replace(layer, when=curve.when, jumps=True) for layer in tip)]
