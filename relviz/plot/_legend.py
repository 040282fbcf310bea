"""A legend's keys flow over at most three lines, and a last key counts any that are left out."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from relviz.plot._form import APART, GAP, PanelBox, TextBox
from relviz.plot._layers import Ellipses, Image, Layer, Lines, Points, Shapes, Surface
from relviz.plot._scene import Axis, Key, Panel
from relviz.plot._state import When
from relviz.plot._text import LEADING, short_names, shorten, text_width

MOST_LINES = 3
UNIT = Axis((0, 1))


def legend_lines(keys: Sequence[Key], width: float) -> list[list[Key]]:
    """The keys by line. A name may fill a line if each key can have one; else it gets 14 ems."""
    keys = [replace(key, before=shorten(key.before, 0.45 * width)) for key in keys]
    room = width - max((_width(key) - text_width(key.label) for key in keys), default=0)
    room = min(room, 14) if len(keys) > MOST_LINES else room
    names = short_names([key.label for key in keys], room)
    keys = [replace(key, label=name) for key, name in zip(keys, names, strict=True)]
    lines, kept = _flow(keys, width), len(keys)
    while len(lines) > MOST_LINES:
        kept = min(kept, sum(map(len, lines[:MOST_LINES]))) - 1
        lines = _flow([*keys[:kept], Key(f"+{len(keys) - kept} more", Points([], None))], width)
    return lines


def _flow(keys: Sequence[Key], width: float) -> list[list[Key]]:
    lines: list[list[Key]] = []
    for key in keys:
        if not lines or _width(*lines[-1], key) > width:
            lines.append([])
        lines[-1].append(key)
    return lines


def place_keys(
    lines: list[list[Key]], middle: float, top: float, when: When
) -> Iterator[PanelBox | TextBox]:
    """The lines of keys, one below another, each centred on `middle`."""
    for keys in lines:
        left = middle - _width(*keys) / 2
        for key in keys:
            size, at = _sample_width(key.sample), left + _padded(key.before)
            sample = Panel("", UNIT, UNIT, [_sample(key.sample)], frame=None)
            yield PanelBox(sample, (at, top + 0.15, size, 1), when)
            for text, start in ((key.before, left), (key.label, at + size + GAP)):
                if text:
                    yield TextBox(text, start, top, text_width(text), when)
            left += _width(key) + APART
        top += LEADING


def _width(*keys: Key) -> float:
    """The width of these keys side by side."""
    widths = (_padded(key.before) + _sample_width(key.sample) + _padded(key.label) for key in keys)
    return sum(widths) + APART * (len(keys) - 1)


def _padded(text: str) -> float:
    return text_width(text) + GAP if text else 0


def _sample_width(layer: Layer) -> float:
    return {Image: 3.5, Lines: 1.6}.get(type(layer), 1)


def _sample(layer: Layer) -> Layer:
    """One mark with the layer's look, on a unit square."""
    if isinstance(layer, Image):
        return Image([np.linspace(0, 1, 24)], (0, 1, 0.15, 0.85), layer.colors or "gray")
    if not isinstance(layer, Points | Lines | Ellipses | Shapes | Surface):
        raise TypeError(f"A legend cannot show a sample of {type(layer).__name__}.")
    color = layer.color if isinstance(layer.color, str | None) else "muted"
    layer = replace(layer, color=color, xy=[(0.5, 0.5)], when={})  # type: ignore[arg-type]
    if isinstance(layer, Points):
        return replace(layer, size=np.clip(layer.size, 0.7, 1))
    if isinstance(layer, Lines):
        return replace(layer, xy=[(0, 0.5), (1, 0.5)], upto=None)
    if isinstance(layer, Ellipses):
        return replace(layer, radii=[[(0.48, 0), (0, 0.3)]])
    swatch = [(0, 0.15), (1, 0.15), (1, 0.85), (0, 0.85)]
    return Shapes(swatch, layer.color, max(0.35, layer.alpha))
