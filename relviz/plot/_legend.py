"""A legend's keys, flowing over a few lines."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from relviz.plot._colors import colormap
from relviz.plot._form import Place, Writing
from relviz.plot._layers import Ellipses, Image, Layer, Lines, Points, Shapes
from relviz.plot._scene import Axis, Key, Panel
from relviz.plot._state import When
from relviz.plot._text import LEADING, short_names, shorten, text_width

MOST_LINES, APART, SPACE = 3, 1.1, 0.35
COUNT = 8  # the room kept for the count of keys left out
UNIT = Axis((0, 1))
SWATCH = np.array([(0, 0.15), (1, 0.15), (1, 0.85), (0, 0.85)])


def flow(keys: Sequence[Key], width: float) -> list[list[Key]]:
    """The keys by line, with names cut to fit. The last line counts those left out."""
    keys = [replace(key, before=shorten(key.before, 0.45 * width)) for key in keys]
    room = width - max((_width(replace(key, label="")) for key in keys), default=0)
    names = short_names(
        [key.label for key in keys], min(room, 30) if len(keys) < 4 else min(room - COUNT, 16)
    )
    lines: list[list[Key]] = [[]]
    for count, (key, name) in enumerate(zip(keys, names, strict=True)):
        key = replace(key, label=name)
        spare = COUNT * (len(lines) == MOST_LINES and count < len(keys) - 1)
        if lines[-1] and sum(_width(k) + APART for k in lines[-1]) + _width(key) > width - spare:
            if len(lines) == MOST_LINES:
                lines[-1].append(Key(f"+{len(keys) - count} more", Points([], None)))
                break
            lines.append([])
        lines[-1].append(key)
    return lines if keys else []


def put_keys(
    keys: Sequence[Key], left: float, top: float, width: float, when: When
) -> Iterator[Place | Writing]:
    """One line of keys, centred."""
    left += max(0, (width + APART - sum(_width(key) + APART for key in keys)) / 2)
    for key in keys:
        size, before = _sample_width(key.sample), text_width(key.before)
        at = left + before + SPACE * bool(before)
        sample = Panel("", UNIT, UNIT, [_sample(key.sample)], frame=None)
        yield Place(sample, (at, top + (LEADING - 1) / 2, size, 1), when)
        for text, start in ((key.before, left), (key.label, at + size + SPACE)):
            if text:
                yield Writing(text, start, top, text_width(text), when=when)
        left += _width(key) + APART


def _sample_width(layer: Layer) -> float:
    return {Image: 3.5, Lines: 1.6}.get(type(layer), 1)


def _width(key: Key) -> float:
    texts = sum(text_width(text) + SPACE for text in (key.before, key.label) if text)
    return _sample_width(key.sample) + texts


def _sample(layer: Any) -> Layer:
    """A layer's look, on a unit square."""
    if isinstance(layer, Image):
        shares = np.linspace(0, 1, 24, endpoint=False)
        strips = SWATCH * [1.5 / 24, 1] + shares[:, None, None] * [1, 0]
        return Shapes(strips, colormap(layer.colors or "gray")(np.linspace(0, 1, 24)))
    color = layer.color if isinstance(layer.color, str | None) else "muted"
    look: dict[str, Any] = {"color": color, "when": {}}
    if isinstance(layer, Points):
        return replace(layer, xy=[(0.5, 0.5)], size=min(1, max(0.7, layer.size)), **look)
    if isinstance(layer, Lines):
        return replace(layer, xy=[(0, 0.5), (1, 0.5)], upto=None, **look)
    if isinstance(layer, Ellipses):
        return replace(layer, xy=[(0.5, 0.5)], radii=[[(0.48, 0), (0, 0.3)]], **look)
    return Shapes(SWATCH, color or "faint", max(0.35, layer.alpha))
