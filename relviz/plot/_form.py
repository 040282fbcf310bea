"""A solved scene: where each panel and each text goes, in ems from the top left corner."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from relviz.plot._layers import Align, Color
from relviz.plot._scene import Panel
from relviz.plot._state import When, Words

Box: TypeAlias = tuple[float, float, float, float]  # left, top, width, height


@dataclass(frozen=True)
class Place:
    panel: Panel  # a legend's sample is a panel with no name
    box: Box
    when: When
    x_ticks: Sequence[float] = ()  # as fractions of the axes
    y_ticks: Sequence[float] = ()
    margin: float = 0  # the room on its right, for text that stands outside


@dataclass(frozen=True)
class Writing:
    """Text that wraps in a box. An upright one reads upwards, and `width` is then its height."""

    text: Words
    left: float
    top: float
    width: float
    lines: int = 1
    color: Color = "ink"
    bold: bool = False
    size: float = 1
    align: Align = "left"
    upright: bool = False
    when: When = field(default_factory=dict)


@dataclass(frozen=True)
class Form:
    width: float
    height: float
    below: float  # the further height of the details
    places: Sequence[Place]
    writings: Sequence[Writing]
