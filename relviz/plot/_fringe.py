"""What stands round a panel: its title, its ticks and the names of its axes."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import Any

import numpy as np
from matplotlib.ticker import MaxNLocator

from relviz.plot._form import Box, Place, Writing
from relviz.plot._layers import Align, Text
from relviz.plot._scene import Axis, Panel
from relviz.plot._state import When
from relviz.plot._text import LEADING, count_lines, longest, short_names, shorten, text_width

TICK = 0.45  # from the frame to a tick's text
Ticks = list[tuple[float, str]]  # fractions of the axis


@dataclass
class Fringe:
    """The margins that a panel needs in a cell of some width, and what is written in them."""

    panel: Panel
    width: float

    def __post_init__(self) -> None:
        panel = self.panel
        self.across, self.up = _ticks(panel, panel.x), _ticks(panel, panel.y)
        self.up = _cut(self.up, min(16, 0.4 * self.width)) if panel.y.names else self.up
        self.x_label, self.y_label = ("", "") if panel.z else (panel.x.label, panel.y.label)
        self.left = _widest(self.up) + TICK * bool(self.up) + 1.4 * bool(self.y_label)
        tags = [k for k in panel.layers if isinstance(k, Text) and k.outside]
        widths = [text_width(text, k.bold) + TICK for k in tags for text in longest(k.text)]
        self.right = min(max(widths, default=0), 0.35 * self.width)
        room = self.inner / max(1, len(self.across))
        self.turned = panel.x.names and _widest(self.across) > room - 0.4 and room < 6
        if panel.x.names:
            self.across = _cut(self.across, 7 if self.turned else room - 0.4)
        depth = _widest(self.across) + TICK if self.turned else 0.25 + LEADING
        self.depth = depth * bool(self.across)
        self.bottom = max(self.depth + LEADING * bool(self.x_label), 0.4 * bool(self.up))
        self.title_lines = min(3, count_lines(panel.title, self.inner, bold=True))
        self.top = max((self.title_lines * LEADING + 0.3) * bool(panel.title), 0.4 * bool(self.up))

    @property
    def inner(self) -> float:
        return max(1, self.width - self.left - self.right)

    def around(self, box: Box, cell: float, when: When) -> Iterator[Place | Writing]:
        """The panel in its box, and its fringe, in a cell whose left edge is `cell`."""
        left, top, width, height = box
        bottom, middle = top + height, left + width / 2
        look: dict[str, Any] = {"color": "muted", "when": when}

        def spans(tick: tuple[float, str]) -> tuple[float, float]:
            size = LEADING if self.turned else text_width(tick[1])
            start = min(max(left + tick[0] * width - size / 2, cell), cell + self.width - size)
            return start, size

        across = _thinned(
            self.across, [spans(tick) for tick in self.across], 0.4 * (not self.turned)
        )
        up = _thinned(self.up, [(at * height, 1.15) for at, _ in self.up], 0)
        marks = [
            [] if k.names else [at for at, _ in ticks]
            for k, ticks in ((self.panel.x, across), (self.panel.y, up))
        ]
        yield Place(self.panel, box, when, marks[0], marks[1], self.right)
        for tick in across:
            place = spans(tick)[0], bottom + (TICK if self.turned else 0.25), text_width(tick[1])
            align: Align = "right" if self.turned else "center"
            yield Writing(tick[1], *place, align=align, upright=self.turned, **look)
        for at, text in up:
            size, color = text_width(text), "ink" if self.panel.y.names else "muted"
            place = left - TICK - size, bottom - at * height - LEADING / 2, size
            yield Writing(text, *place, align="right", color=color, when=when)
        start = middle - self.inner / 2
        if self.x_label:
            text = shorten(self.x_label, self.inner)
            yield Writing(text, start, bottom + self.depth, self.inner, align="center", **look)
        if self.y_label:
            place = left - _widest(up) - TICK * bool(up) - 1.4, top, height
            text = shorten(self.y_label, height)
            yield Writing(text, *place, align="center", upright=True, **look)
        if lines := self.title_lines:
            place = start, top - 0.3 - lines * LEADING, self.inner
            yield Writing(self.panel.title, *place, lines, bold=True, align="center", when=when)


def _ticks(panel: Panel, axis: Axis) -> Ticks:
    if panel.z or (axis.ticks is None and not panel.frame):
        return []
    start, end = axis.limits
    marks = _round_numbers(*sorted(axis.limits)) if axis.ticks is None else axis.ticks
    ticks = (((at - start) / (end - start), str(text)) for at, text in marks.items())
    return sorted((at, text) for at, text in ticks if -1e-6 <= at <= 1 + 1e-6)


@lru_cache(256)
def _round_numbers(low: float, high: float) -> dict[float, str]:
    places = np.array(MaxNLocator(4, steps=[1, 2, 5]).tick_values(low, high))
    exponent = int(np.floor(np.log10(places[1] - places[0]) + 1e-6))
    return {place: _label(place, exponent).replace("-", "−") for place in places.tolist()}


def _label(value: float, exponent: int) -> str:
    """The value to the decimal place `exponent`, in scientific notation where that is shorter."""
    value = round(value, -exponent) + 0.0
    plain = f"{value:.{max(0, -exponent)}f}"
    short = np.format_float_scientific(value, trim="-", exp_digits=1).replace("+", "")
    return short if len(plain.lstrip("-")) > 5 and len(short) < len(plain) else plain


def _widest(ticks: Ticks) -> float:
    return max((text_width(text) for _, text in ticks), default=0)


def _cut(ticks: Ticks, width: float) -> Ticks:
    names = short_names([text for _, text in ticks], max(3, width))
    return [(at, name) for (at, _), name in zip(ticks, names, strict=True)]


def _thinned(ticks: Ticks, spans: list[tuple[float, float]], gap: float) -> Ticks:
    """Every tick, or every second, or third…, so that their spans (start, size) stay apart."""
    for stride in range(1, len(ticks) + 1):
        if all(a + size + gap <= b for (a, size), (b, _) in pairwise(spans[::stride])):
            return ticks[::stride]
    return []
