"""Solves a scene's tree for a width. Both renderers draw the solution as it stands."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import NamedTuple
from warnings import warn

import numpy as np

from relviz.plot._form import Form, Place, Writing
from relviz.plot._fringe import Fringe
from relviz.plot._legend import flow, put_keys
from relviz.plot._scene import Column, Group, Label, Legend, Node, Panel, Row, Scene, Stack
from relviz.plot._state import When, by
from relviz.plot._text import LEADING, count_lines

WIDTHS = (24, 32, 42, 56, 64)  # of the forms that a player chooses from
NORMAL, TALLEST = 56, 34  # at 15 px, what a notebook leaves on a small projector
SELECTORS = 2.2  # the height of the player's row of them
EDGE, ACROSS, DOWN = 0.4, 1.1, 0.5  # round the picture, and between its parts
SHRUNK = 0.6  # panels give up no more than this to keep a form low
ADVICE = "Choose one panel, or a smaller font_size."

Items = Iterable[Place | Writing]


class Block(NamedTuple):
    height: float
    put: Callable[[float, float, float], Items]  # at a left and a top, in a height no less
    grows: bool = False


def solve(
    scene: Scene, width: float, height: float | None = None, like: Scene | None = None
) -> Form:
    """The scene at this width, and at this height if one is given.

    There is room for the texts of `like` too, so that one scene can follow it with no jump.
    """
    page, inner = _page(scene, like or scene), width - 2 * EDGE
    if height is None:
        most = TALLEST - SELECTORS * any(choice.front for choice in scene.choices)
        most = most if width > TALLEST else np.inf
        main, _ = _fitted(page, inner, most - 2 * EDGE, SHRUNK)
        height = main.height + 2 * EDGE
    else:
        main, scale = _fitted(page, inner, height - 2 * EDGE, 0.05)
        if scale < 0.4:  # the note gives way, and panels grow narrow rather than break a row
            terse = replace(scene, note="")
            page = _page(terse, terse)
            tries = (_fitted(page, inner, height - 2 * EDGE, 0.05, k) for k in (1, 0.7, 0.4))
            main, scale = max(tries, key=lambda fitted: (fitted[1], -fitted[0].height))
        if main.height > height:
            raise ValueError(f"The text alone overfills this size. {ADVICE}")
        if scale < 0.4 and len(scene.panels()) > 1:
            warn(f"This size leaves the panels little room. {ADVICE}", stacklevel=2)
    used = height - 2 * EDGE if main.grows else main.height
    items, below = [*main.put(EDGE, (height - used) / 2, used)], 0.0
    if scene.details:
        details = _Solver(1, 1).block(scene.details, inner, {"details": 1})
        items += details.put(EDGE, height + DOWN, details.height)
        below = details.height + DOWN + EDGE
    places = [item for item in items if isinstance(item, Place)]
    return Form(width, height, below, places, [k for k in items if isinstance(k, Writing)])


def _page(scene: Scene, like: Scene) -> Node:
    headline = Label(scene.headline, bold=True, size=1.3, room_for=like.headline)
    note = Label(scene.note, "muted", room_for=like.note)
    captions = by(scene.captions, "frame") if any(scene.captions) else ""
    caption = Label(captions, room_for=by(like.captions, "frame"), least=20)
    hint = Label(scene.hint, "muted", align="right" if captions else "left", least=20)
    footer = Row([caption if captions else None, hint if scene.hint else None])
    return Column([headline, note, scene.body, footer])


def _fitted(
    page: Node, width: float, most: float, least: float, squeeze: float = 1
) -> tuple[Block, float]:
    """The page with its panels scaled, from `least` to 1, so that it is at most that high."""
    block, scale, lowest = _Solver(1, squeeze).block(page, width, {}), 1.0, None
    for _ in range(6):  # the height is nearly linear in the scale, so one step usually does
        if block.height <= most + 1e-6 or scale == least:
            break
        lowest = lowest or _Solver(least, squeeze).block(page, width, {}).height
        scale = float(np.interp(most, (lowest, block.height), (least, scale)))
        block = _Solver(scale, squeeze).block(page, width, {})
    return block, scale


@dataclass
class _Solver:
    scale: float  # of the panels' heights
    squeeze: float  # of the least widths

    def block(self, node: Node, width: float, when: When, fringe: Fringe | None = None) -> Block:
        when = {**when, **node.when}
        if isinstance(node, Panel):
            return self._panel(fringe or Fringe(node, width), when)
        if isinstance(node, Label):
            return _label(node, width, when)
        if isinstance(node, Legend):
            lines = flow(node.keys, width)

            def put(left: float, top: float, _: float) -> Items:
                for k, keys in enumerate(lines):
                    yield from put_keys(keys, left, top + k * LEADING, width, when)

            return Block(len(lines) * LEADING, put)
        assert isinstance(node, Group)
        if isinstance(node, Row):
            return _piled([self._line(line, width, when) for line in self._lines(node, width)])
        fringes = _aligned(
            node.parts, [width] * len(node.parts), ("left", "right") * isinstance(node, Column)
        )
        blocks = [self.block(k, width, when, fringes.get(k)) for k in node.parts]
        return _beside(blocks, [0] * len(blocks)) if isinstance(node, Stack) else _piled(blocks)

    def _panel(self, fringe: Fringe, when: When) -> Block:
        panel, rim = fringe.panel, fringe.top + fringe.bottom
        height = self.scale * (fringe.inner / panel.aspect if panel.aspect else panel.height)
        if panel.y.names and not panel.aspect:
            height = max(height, LEADING * len(fringe.up) * min(1, self.scale / SHRUNK))

        def put(left: float, top: float, room: float) -> Items:
            wide = min(fringe.inner, (room - rim) * (panel.aspect or np.inf))
            high = wide / panel.aspect if panel.aspect else room - rim
            box = left + fringe.left + (fringe.inner - wide) / 2, top + fringe.top, wide, high
            return fringe.around(box, left, when)

        return Block(height + rim, put, grows=not panel.aspect)

    def _least(self, node: Node) -> float:
        if isinstance(node, Row):
            return sum(self._least(part) + ACROSS for part in node.parts) - ACROSS
        if isinstance(node, Group):
            return max(map(self._least, node.parts), default=0)
        return self.squeeze * getattr(node, "least", 0)

    def _lines(self, row: Row, width: float) -> list[list[Node]]:
        """The fewest lines that fit, about equally full. Many panels stay of one size."""
        parts, lines = row.parts, []
        for each in range(len(parts), 0, -1):
            each = -(-len(parts) // -(-len(parts) // each))
            lines = [parts[k : k + each] for k in range(0, len(parts), each)]
            if all(len(line) == 1 or self._least(Row(line)) <= width for line in lines):
                break
        if len(parts) > 3:
            lines[-1] += [Label("", least=0) for _ in range(len(lines[0]) - len(lines[-1]))]
        return lines

    def _line(self, parts: list[Node], width: float, when: When) -> Block:
        """Widths go by weight, once each panel has its margins and each part its least."""
        room = width - ACROSS * (len(parts) - 1)
        weights = np.array([part.weight for part in parts], dtype=float)
        weights /= weights.sum()
        margins = np.array([_margins(k, room * w) for k, w in zip(parts, weights, strict=True)])
        widths = margins + (room - margins.sum()) * weights
        least = np.minimum([self._least(part) for part in parts], room)
        if (spare := (widths - least).clip(0)).any():
            widths = least + spare * (room - least.sum()) / spare.sum()
        fringes = _aligned(parts, widths.tolist(), ("top", "bottom"))
        cells = zip(parts, widths.tolist(), strict=True)
        blocks = [self.block(part, own, when, fringes.get(part)) for part, own in cells]
        return _beside(blocks, (np.cumsum(widths + ACROSS) - widths - ACROSS).tolist())


def _label(label: Label, width: float, when: When) -> Block:
    size = max(1, label.size)
    lines = max(count_lines(k, width / size, label.bold) for k in (label.text, label.room_for))
    height = lines * LEADING * size

    def put(left: float, top: float, room: float) -> Iterator[Writing]:
        top += label.middle * (room - height) / 2
        look = label.color, label.bold, size, label.align
        yield Writing(label.text, left, top, width, lines, *look, when=when)

    return Block(height, put, grows=label.middle)


def _margins(node: Node, width: float) -> float:
    if isinstance(node, Panel):
        return width - Fringe(node, width).inner
    parts = node.parts if isinstance(node, Column | Stack) else []
    return max((_margins(part, width) for part in parts), default=0)


def _aligned(
    parts: Sequence[Node], widths: list[float], sides: Iterable[str]
) -> dict[Node, Fringe]:
    """The fringes of neighbouring panels, made equal on these sides so that the frames line up."""
    cells = zip(parts, widths, strict=True)
    fringes: dict[Node, Fringe] = {k: Fringe(k, w) for k, w in cells if isinstance(k, Panel)}
    for side in sides:
        widest = max((getattr(fringe, side) for fringe in fringes.values()), default=0)
        for fringe in fringes.values():
            setattr(fringe, side, widest)
    return fringes


def _beside(blocks: list[Block], lefts: list[float]) -> Block:
    def put(left: float, top: float, room: float) -> Items:
        return chain(*(k.put(left + at, top, room) for k, at in zip(blocks, lefts, strict=True)))

    return Block(max((k.height for k in blocks), default=0), put, any(k.grows for k in blocks))


def _piled(blocks: list[Block]) -> Block:
    """One above another. Spare height goes to those that can grow."""
    blocks = [block for block in blocks if block.height]
    height = max(0, sum(block.height + DOWN for block in blocks) - DOWN)
    growing = sum(block.grows for block in blocks)

    def put(left: float, top: float, room: float) -> Items:
        for block in blocks:
            own = block.height + (block.grows and (room - height) / growing)
            yield from block.put(left, top, own)
            top += own + DOWN

    return Block(height, put, bool(growing))


def alone(scene: Scene, panel: Panel, shown: Sequence[Node]) -> Scene:
    """The scene with one panel, and whichever of the `shown` legends stand nearest to it."""

    def path(node: Node | None) -> list[Group]:
        parts = node.parts if isinstance(node, Group) else []
        inner = next((found for part in parts if (found := path(part))), [])
        return [*inner, node] if isinstance(node, Group) and (inner or panel in parts) else []

    groups = path(Column([scene.body])) or path(Column([scene.details]))
    legends = ([k for k in group.parts if isinstance(k, Legend) and k in shown] for group in groups)
    near = next(legends) if panel.frame == "axes" else next(filter(None, legends), [])
    if " " in panel.name:  # a cell of a grid, whose title would name its column at most
        panel = replace(panel, title=panel.name[0].upper() + panel.name[1:])
    return replace(scene, body=Column([panel, *near]), note="", details=None)
