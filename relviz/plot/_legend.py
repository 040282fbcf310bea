"""A legend's keys flow over three lines. If more than two are left, a fourth counts them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from relviz.plot._form import GAP, UNIT, PanelBox, TextBox
from relviz.plot._layers import Ellipses, Image, Layer, Lines, Points, Shapes
from relviz.plot._scene import Key, Panel
from relviz.plot._state import When
from relviz.plot._text import LEADING, short_names, shorten, text_width

MOST_LINES = 3
SQUARE = [(0, 0), (1, 0), (1, 1), (0, 1)]
# What makes a layer one mark on a unit square.
SAMPLES: dict[type, dict[str, object]] = {
    Points: {"xy": [(0.5, 0.5)], "size": 0.75},
    Lines: {"xy": [(0, 0.5), (1, 0.5)], "upto": None},
    Ellipses: {"xy": [(0.5, 0.5)], "radii": [np.eye(2) / 2]},
    Shapes: {"xy": SQUARE},
}


def legend_lines(keys: Sequence[Key], width: float) -> list[list[Key]]:
    """The keys by line. A name may fill a line if each key can have one; else it gets 14 ems."""
    keys = [replace(key, before=shorten(key.before, 0.45 * width)) for key in keys]
    room = width - max((_width(key) - text_width(key.label) for key in keys), default=0)
    room = min(room, 14) if keys[MOST_LINES:] else room
    lines: list[list[Key]] = []
    for key, name in zip(keys, short_names([key.label for key in keys], room), strict=True):
        short = replace(key, label=name)
        if not lines or _width(*lines[-1], short) > width:
            lines.append([])
        lines[-1].append(short)
    if (left_out := sum(map(len, lines[MOST_LINES:]))) > 2:
        lines[MOST_LINES:] = [[Key(f"+{left_out} more", Points([], None))]]
    return lines


def place_keys(
    lines: list[list[Key]], middle: float, top: float, when: When
) -> Iterator[PanelBox | TextBox]:
    """The lines of keys, one below another, each centred on `middle`."""
    for keys in lines:
        left = middle - _width(*keys) / 2
        for key in keys:
            before, size = text_width(key.before), _sample_width(key.sample)
            sample = Panel("", UNIT, UNIT, [_sample(key.sample)], frame=None)
            at = left + before + GAP
            yield TextBox(key.before, (left, top, before), when)
            yield PanelBox(sample, (at, top + 0.3, size, 0.7), when)
            yield TextBox(key.label, (at + size + GAP, top, text_width(key.label)), when)
            left += _width(key)
        top += LEADING


def _width(*keys: Key) -> float:
    """The width of these keys side by side, with a gap round each sample and after each label.

    A key that starts with text stands further from the others, or the two texts would read as one.
    """
    gaps = sum(6 if key.before else 3 for key in keys)
    return sum(text_width(k.before + k.label) + _sample_width(k.sample) for k in keys) + gaps * GAP


def _sample_width(layer: Layer) -> float:
    return {Image: 3.5, Lines: 1.6}.get(type(layer), 1)


def _sample(layer: Layer) -> Layer:
    """One mark with the layer's look. A kind that has no such mark gets a pale swatch."""
    if isinstance(layer, Image):
        return Image([np.linspace(0, 1, 24)], (0, 1, 0, 1), layer.colors or "gray")
    color = getattr(layer, "color", [])
    color = color if isinstance(color, str | None) else "muted"
    if type(layer) not in SAMPLES:
        return Shapes(SQUARE, color or "muted", 0.35)
    return replace(layer, color=color, when={}, **SAMPLES[type(layer)])  # type: ignore[call-arg, arg-type]
