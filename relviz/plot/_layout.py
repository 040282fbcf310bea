"""Solves a scene's tree for a width. Both renderers draw the solution as it stands.

Widths are shared out from the top of the tree down, and heights are added from the leaves up.
If the whole is too high, all panels shrink by one factor. Text never shrinks.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from relviz.plot._form import APART, GAP, Form, PanelBox, TextBox
from relviz.plot._legend import legend_lines, place_keys
from relviz.plot._margins import AxisMargins
from relviz.plot._scene import Column, Grid, Label, Legend, Node, Panel, Row, Scene, Stack
from relviz.plot._state import When, by
from relviz.plot._text import LEADING, count_lines

WIDTHS = (24, 32, 42, 56, 64)  # of the forms that a player chooses from
NORMAL, TALLEST = 56, 34  # at 15 px, what a notebook leaves on a small projector
SHRUNK = 0.6  # the least factor by which a player's panels shrink

Boxes = Iterable[PanelBox | TextBox]


class Block(NamedTuple):
    """A node whose width is settled. `place(left, top, height)` gives its boxes."""

    height: float  # the least that `place` may be given
    place: Callable[[float, float, float], Boxes]
    grows: bool = False  # whether it has a use for more


def solve(
    scene: Scene, width: float, height: float | None = None, like: Scene | None = None
) -> Form:
    """The scene at this width, and at this height if one is given and the text allows.

    There is room for the texts of `like` too, so that one scene can follow it with no jump.
    """
    like = like or scene
    headline = Label(scene.headline, bold=True, size=1.3, room_for=like.headline)
    heading = Column([headline, Label(scene.note, "muted", room_for=like.note)])
    hint = Label(scene.hint, "muted", align="right", least=20) if scene.hint else None
    page = Column([heading, scene.body, Row([caption(scene, like, least=20), hint])])

    inner, scrolls = width - 2 * GAP, width <= TALLEST
    if height is None:
        selectors = 2.2 if any(choice.front for choice in scene.choices) else 0
        main = _shrunk(page, inner, np.inf if scrolls else TALLEST - selectors, [SHRUNK])
        height = main.height + 2 * GAP
    else:
        main = _shrunk(page, inner, height, [0.05, SHRUNK])
        height = max(height, main.height)
    used = height - 2 * GAP if main.grows else main.height
    details = _Solver().block(Column([scene.details]), inner, {"details": 1})
    parts = [
        *main.place(GAP, (height - used) / 2, used),
        *details.place(GAP, height + GAP, details.height),
    ]
    below = details.height + 2 * GAP if scene.details else 0
    head = GAP + _Solver().block(heading, inner, {}).height
    return Form(width, height, below, head, parts, scrolls)


def caption(scene: Scene, like: Scene, least: float) -> Label | None:
    """The frame's caption, if the frames have any, with room for those of `like`."""
    label = Label(by(scene.captions, "frame"), least=least, room_for=by(like.captions))
    return label if any(scene.captions) else None


def _shrunk(page: Node, width: float, most: float, scales: list[float]) -> Block:
    """The page with its panels scaled to fit a height of `most`.

    The scale is interpolated between `scales` and 1. Between those the height is convex in the
    scale, so the result is never too high unless the least of them is.
    """

    def solved(scale: float) -> Block:
        return _Solver(scale).block(page, width, {})

    full, room = solved(1), most - 2 * GAP
    if full.height <= room:
        return full
    heights = [solved(scale).height for scale in scales]
    return solved(float(np.interp(room, [*heights, full.height], [*scales, 1])))


@dataclass
class _Solver:
    scale: float = 1  # of the panels' heights

    def block(
        self, node: Node, width: float, when: When, margins: AxisMargins | None = None
    ) -> Block:
        when = {**when, **node.when}
        if isinstance(node, Panel):
            return self._panel(margins or AxisMargins(node, width), when)
        if isinstance(node, Label):
            return _label(node, width, when)
        if isinstance(node, Legend):
            lines = legend_lines(node.keys, width)
            return Block(
                len(lines) * LEADING,
                lambda left, top, _: place_keys(lines, left + width / 2, top, when),
            )
        if isinstance(node, Row):
            return _piled([self._line(line, width, when) for line in self._lines(node, width)])
        if isinstance(node, Grid) and self._least(node) > width:
            node = Column([Row(cells) for cells in zip_longest(*(k.parts for k in node.parts))])
        widths = [width] * len(node.parts)
        if isinstance(node, Stack):
            return _beside(self._aligned(node.parts, widths, when, []), [0] * len(widths))
        return _piled(self._aligned(node.parts, widths, when, ["left", "right"]))

    def _panel(self, margins: AxisMargins, when: When) -> Block:
        """A panel keeps its aspect if it has one. Otherwise it takes all the height on offer."""
        panel, inner, rim = margins.panel, margins.inner, margins.top + margins.bottom
        height = self.scale * (inner / panel.aspect if panel.aspect else panel.height)
        lines = len(margins.y_ticks) if panel.y.names else 0  # one for each name, in every player
        least = LEADING * lines * min(1, self.scale / SHRUNK)

        def place(left: float, top: float, room: float) -> Boxes:
            wide, high = inner, room - rim
            if panel.aspect:
                wide = min(inner, high * panel.aspect)
                high = max(wide / panel.aspect, least)
            box = left + margins.left + (inner - wide) / 2, top + margins.top, wide, high
            return margins.around(box, left, when)

        return Block(max(height, least) + rim, place, grows=not panel.aspect)

    def _least(self, node: Node) -> float:
        """The width below which a node breaks its row."""
        if isinstance(node, Row):
            return sum(self._least(part) + APART for part in node.parts) - APART
        return max(map(self._least, node.parts), default=getattr(node, "least", 0))

    def _lines(self, row: Row, width: float) -> list[list[Node]]:
        """The fewest lines that fit, about equally full."""
        lines = []
        for n_lines in range(1, len(row.parts) + 1):
            lines = list(map(list, np.array_split(np.array(row.parts), n_lines)))
            if all(len(line) == 1 or self._least(Row(line)) <= width for line in lines):
                break
        return lines

    def _line(self, parts: list[Node], width: float, when: When) -> Block:
        """Widths go by weight, once each panel has its margins and each part its least."""
        room = width - APART * (len(parts) - 1)
        shares = np.array([part.weight for part in parts]) / sum(part.weight for part in parts)
        margins = np.array(list(map(_side_margins, parts, room * shares)))
        wishes = margins + (room - margins.sum()) * shares
        least = np.minimum([self._least(part) for part in parts], room)
        spare = np.maximum(wishes - least, 1e-9)
        widths = least + spare * (room - least.sum()) / spare.sum()
        lefts = np.cumsum(widths + APART) - widths - APART
        return _beside(
            self._aligned(parts, widths.tolist(), when, ["top", "bottom"]), lefts.tolist()
        )

    def _aligned(
        self, parts: Sequence[Node], widths: list[float], when: When, sides: list[str]
    ) -> list[Block]:
        """The parts' blocks. Panels get equal margins on these sides, so their frames line up."""
        cells = list(zip(parts, widths, strict=True))
        margins: dict[Node, AxisMargins] = {
            part: AxisMargins(part, width) for part, width in cells if isinstance(part, Panel)
        }
        for side in sides:
            largest = max((getattr(own, side) for own in margins.values()), default=0)
            for own in margins.values():
                setattr(own, side, largest)
        return [self.block(part, width, when, margins.get(part)) for part, width in cells]


def _label(label: Label, width: float, when: When) -> Block:
    size = max(1, label.size)
    lines = max(count_lines(k, width / size, label.bold) for k in (label.text, label.room_for))
    height = lines * LEADING * size

    def place(left: float, top: float, room: float) -> Iterator[TextBox]:
        top += (room - height) / 2 if label.middle else 0
        look = label.color, label.align, label.bold
        yield TextBox(label.text, (left, top, width), when, *look, lines, size)

    return Block(height, place, grows=label.middle)


def _side_margins(node: Node, width: float) -> float:
    """What the margins of a panel, or of the one that heads a column, take of this width."""
    if isinstance(node, Column) and node.parts:
        node = node.parts[0]
    return width - AxisMargins(node, width).inner if isinstance(node, Panel) else 0


def _beside(blocks: list[Block], lefts: Sequence[float]) -> Block:
    """Side by side at these offsets, and all as high as the highest."""

    def place(left: float, top: float, room: float) -> Boxes:
        for block, offset in zip(blocks, lefts, strict=True):
            yield from block.place(left + offset, top, room)

    return Block(max((k.height for k in blocks), default=0), place, any(k.grows for k in blocks))


def _piled(blocks: list[Block]) -> Block:
    """One above another. Spare height goes to those that can grow."""
    blocks = [block for block in blocks if block.height]
    if len(blocks) == 1:
        return blocks[0]
    height = max(0, sum(block.height + GAP for block in blocks) - GAP)
    growing = sum(block.grows for block in blocks)

    def place(left: float, top: float, room: float) -> Boxes:
        for block in blocks:
            own = block.height + ((room - height) / growing if block.grows else 0)
            yield from block.place(left, top, own)
            top += own + GAP

    return Block(height, place, growing > 0)
