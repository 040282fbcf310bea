"""A solved scene: where each panel and each text goes, in ems from the top left corner."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

from relviz.plot._layers import Align, Color
from relviz.plot._scene import Axis, Panel
from relviz.plot._state import When, Words

GAP = 0.4  # round the picture, between parts that are stacked, and from a mark to its text
APART = 1.1  # between parts that stand side by side

Box: TypeAlias = tuple[float, float, float, float]  # left, top, width, height
UNIT = Axis((0, 1), ticks={})


@dataclass
class PanelBox:
    """A panel in its place. A frame, or a legend's sample, is a panel with no name."""

    content: Panel
    box: Box
    when: When
    margin: float = 0  # the room on its right, for text that stands outside


@dataclass
class TextBox:
    """Text that wraps in a box. An upright one is turned about its corner, to read upwards."""

    content: Words
    box: tuple[float, float, float]  # left, top, width
    when: When
    color: Color = "ink"
    align: Align = "left"
    bold: bool = False
    lines: int = 1
    size: float = 1
    upright: bool = False


@dataclass
class Form:
    """A scene laid out at one width."""

    width: float
    height: float
    below: float  # the further height of the details
    head: float  # where the headline and the note end
    parts: Sequence[PanelBox | TextBox]
    scrolls: bool  # whether it is for a narrow screen, and so as high as it likes
