"""What stands round a panel: its title, its ticks and the names of its axes.

Each margin is as large as its text, but one at the side takes little more than a third of the
cell: beyond that, names are cut and the labels of curves wrap.
Where ticks would touch, only every second or third is written.
"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

import numpy as np
from matplotlib.ticker import MaxNLocator

from relviz.plot._form import GAP, Box, Line, PanelBox, TextBox
from relviz.plot._layers import Text
from relviz.plot._scene import Axis, Panel
from relviz.plot._state import When
from relviz.plot._text import LEADING, count_lines, longest, short_names, shorten, text_width

RIMS: dict[str | None, list[Line]] = {
    "box": [[(0, 1), (0, 0), (1, 0), (1, 1), (0, 1)]],
    "axes": [[(0, 1), (0, 0), (1, 0)]],
}
Ticks = list[tuple[float, str]]  # each one's place, as a fraction of the axis, and its text


class AxisMargins:
    """The margins that a panel needs in a cell of some width, and what is written in them."""

    def __init__(self, panel: Panel, width: float) -> None:
        self.panel, self.width = panel, width
        self.x_ticks = _ticks(panel, panel.x, width / max(1, len(panel.x.ticks or ())))
        self.y_ticks = _ticks(panel, panel.y, min(16, 0.4 * width))
        self.x_label, self.y_label = ("", "") if panel.z else (panel.x.label, panel.y.label)
        self.y_depth = max((text_width(text) + GAP for _, text in self.y_ticks), default=0)
        self.y_depth += 1.4 if self.y_label else 0
        self.x_depth = 0.25 + LEADING if self.x_ticks else 0
        tags = [k for k in panel.layers if isinstance(k, Text) and k.outside]
        needs = [text_width(text, k.bold) + GAP for k in tags for text in longest(k.text)]
        self.left = self.y_depth
        self.right = min(max(needs, default=0), max(7, 0.35 * width))
        self.title_lines = min(3, count_lines(panel.title, self.inner, bold=True))
        self.title_depth = self.title_lines * LEADING + 0.3 if self.title_lines else 0
        overhang = 0.4 if self.y_ticks else 0  # of a tick's text, at an end of the y axis
        self.top = max(self.title_depth, overhang)
        self.bottom = max(self.x_depth + (LEADING if self.x_label else 0), overhang)

    @property
    def inner(self) -> float:
        """The width that is left for the panel."""
        return max(1, self.width - self.left - self.right)

    def around(self, box: Box, cell: float, when: When) -> Iterator[PanelBox | TextBox]:
        """The panel in its box and the text round it, in a cell whose left edge is `cell`."""
        panel, (left, top, width, height) = self.panel, box
        bottom = top + height
        marks: list[Line] = []

        spans = []
        for at, text in self.x_ticks:
            size = text_width(text)
            start = min(max(left + at * width - size / 2, cell), cell + self.width - size)
            spans.append((start, size))
        for k in _apart(spans, 0.4):
            (at, text), (start, size) = self.x_ticks[k], spans[k]
            marks.append([(at, 0), (at, -0.25 / height)])
            yield TextBox(text, start, bottom + 0.25, size, when, "muted", "center")

        for k in _apart([(at * height, 1.15) for at, _ in self.y_ticks], 0):
            at, text = self.y_ticks[k]
            size, color = text_width(text), "ink" if panel.y.names else "muted"
            if not panel.y.names:
                marks.append([(0, at), (-0.25 / width, at)])
            level = bottom - at * height - LEADING / 2
            yield TextBox(text, left - GAP - size, level, size, when, color, "right")

        outline = RIMS[panel.frame] + marks if panel.frame and not panel.z else []
        yield PanelBox(panel, box, when, outline, self.right)
        start = left + (width - self.inner) / 2
        if text := shorten(self.x_label, self.inner):
            yield TextBox(text, start, bottom + self.x_depth, self.inner, when, "muted", "center")
        if text := shorten(self.y_label, height + self.bottom):  # the corner below is free
            place = left - self.y_depth, top, max(height, text_width(text))
            yield TextBox(text, *place, when, "muted", "center", upright=True)
        if lines := self.title_lines:
            place = start, top - self.title_depth, self.inner
            yield TextBox(panel.title, *place, when, align="center", bold=True, lines=lines)


def _ticks(panel: Panel, axis: Axis, room: float) -> Ticks:
    """The ticks that lie on the axis, in order. Names are cut to `room`."""
    if panel.z or (axis.ticks is None and not panel.frame):
        return []
    start, end = axis.limits
    ticks = _round_numbers(*sorted(axis.limits)) if axis.ticks is None else axis.ticks
    places = [(place - start) / (end - start) for place in ticks]
    texts = list(map(str, ticks.values()))
    texts = short_names(texts, max(3, room)) if axis.names else texts
    return sorted(tick for tick in zip(places, texts, strict=True) if 0 <= round(tick[0], 6) <= 1)


@lru_cache(256)
def _round_numbers(low: float, high: float) -> dict[float, str]:
    """A few round places and their texts: plain decimals, or powers of ten where those are long."""
    places = np.array(MaxNLocator(4, steps=[1, 2, 5]).tick_values(low, high)).tolist()
    decimals = -int(np.floor(np.log10(places[1] - places[0]) + 1e-6))
    ticks = {}
    for place in places:
        value = round(place, decimals) + 0.0
        text = f"{value:.{max(0, decimals)}f}"
        if len(text.lstrip("-")) > 5:
            power = np.format_float_scientific(value, trim="-", exp_digits=1)
            text = min(text, power.replace("+", ""), key=len)
        ticks[place] = text.replace("-", "−")
    return ticks


def _apart(spans: list[tuple[float, float]], gap: float) -> range:
    """The indices of every span (start, size), or every second, or third…, so that none touch."""
    stride = 1
    while any(a + size + gap > b for (a, size), (b, _) in pairwise(spans[::stride])):
        stride += 1
    return range(0, len(spans), stride)
