"""What stands round a panel: its frame, its title, its ticks and the names of its axes.

Each margin is as large as its text, but one at the side takes little more than a third of the
cell: beyond that, names are cut and the labels of curves wrap.
Where ticks would touch, only every second or third is written.
"""

from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import pairwise
from math import floor, log10

from matplotlib.ticker import MaxNLocator

from relviz.plot._form import GAP, UNIT, Box, PanelBox, TextBox
from relviz.plot._layers import Lines, Text
from relviz.plot._scene import Axis, Panel
from relviz.plot._state import When
from relviz.plot._text import LEADING, count_lines, longest, short_names, shorten, text_width

RIM = [(0, 1), (0, 0), (1, 0), (1, 1), (0, 1)]
FRAMES = {
    name: Panel("", UNIT, UNIT, [Lines(rim, "faint", 0.07)], frame=None)
    for name, rim in (("box", RIM), ("axes", RIM[:3]))
}
Ticks = list[tuple[float, str]]  # each one's place, as a fraction of the axis, and its text


class AxisMargins:
    """The margins that a panel needs in a cell of some width, and what is written in them."""

    def __init__(self, panel: Panel, width: float) -> None:
        self.panel, self.width = panel, width
        x, y = (UNIT, UNIT) if panel.z else (panel.x, panel.y)
        self.x, self.y = x, y
        self.x_ticks = _ticks(panel, x, width / max(1, len(x.ticks or ())))
        self.y_ticks = _ticks(panel, y, min(16, 0.4 * width))
        self.left = max((text_width(text) + GAP for _, text in self.y_ticks), default=0)
        self.left += LEADING if y.label else 0
        self.bottom = LEADING if self.x_ticks else 0
        self.bottom += LEADING if x.label else 0
        tags = [k for k in panel.layers if isinstance(k, Text) and k.outside]
        needs = [text_width(text, k.bold) + GAP for k in tags for text in longest(k.text)]
        self.right = min(max(needs, default=0), max(7, 0.35 * width))
        self.top = min(3, count_lines(panel.title, self.inner, bold=True)) * LEADING + GAP

    @property
    def inner(self) -> float:
        """The width that is left for the panel."""
        return max(1, self.width - self.left - self.right)

    def around(self, box: Box, cell: float, when: When) -> Iterator[PanelBox | TextBox]:
        """The panel in its box and the text round it, in a cell whose left edge is `cell`."""
        panel, (left, top, width, height) = self.panel, box
        bottom, start = top + height, left + (width - self.inner) / 2
        centred = partial(TextBox, when=when, color="muted", align="center")
        title = start, top - self.top, self.inner
        yield centred(panel.title, title, color="ink", bold=True, lines=3)
        yield PanelBox(panel, box, when, self.right)
        if panel.frame and not panel.z:
            yield PanelBox(FRAMES[panel.frame], box, when)

        across = []
        for at, text in self.x_ticks:
            size = text_width(text)
            x = min(max(left + at * width - size / 2, cell), cell + self.width - size)
            across.append((x, size, centred(text, (x, bottom + 0.1, size))))
        up = []
        for at, text in self.y_ticks:
            size = text_width(text)
            spot = left - GAP - size, bottom - at * height - LEADING / 2, size
            up.append(
                (
                    at * height,
                    0.75,
                    TextBox(text, spot, when, "ink" if self.y.names else "muted", "right"),
                )
            )
        yield from _apart(across) + _apart(up)

        below = start, bottom + self.bottom - LEADING, self.inner
        yield centred(shorten(self.x.label, self.inner), below)
        name = shorten(self.y.label, height + self.bottom)  # the corner below is free
        size = max(height, text_width(name))
        yield centred(name, (left - self.left, top + size, size), upright=True)


def _ticks(panel: Panel, axis: Axis, room: float) -> Ticks:
    """The ticks that lie on the axis, in order. Names are cut to `room`."""
    start, end = axis.limits
    ticks = axis.ticks
    if ticks is None:
        ticks = _round_numbers(start, end) if panel.frame else {}
    places = [(place - start) / (end - start) for place in ticks]
    texts = list(map(str, ticks.values()))
    texts = short_names(texts, max(3, room)) if axis.names else texts
    return sorted(tick for tick in zip(places, texts, strict=True) if 0 <= round(tick[0], 6) <= 1)


@lru_cache(256)
def _round_numbers(start: float, end: float) -> dict[float, str]:
    """A few round places and their texts, which are short unless that would lose a digit."""
    places = MaxNLocator(4, steps=[1, 2, 5]).tick_values(start, end)
    decimals = 1 - floor(log10(places[1] - places[0]))
    values = [round(float(place), decimals) + 0 for place in places]
    digits = 6 if all(float(f"{value:g}") == value for value in values) else 15
    return {value: f"{value:.{digits}g}".replace("-", "−") for value in values}


def _apart(ticks: list[tuple[float, float, TextBox]]) -> list[TextBox]:
    """Of texts with their starts and sizes: all, or every second, or third…, so none touch."""
    stride = 1
    while any(a + size + GAP > b for (a, size, _), (b, _, _) in pairwise(ticks[::stride])):
        stride += 1
    return [text for _, _, text in ticks[::stride]]
