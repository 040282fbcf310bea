"""A scene: a headline over a tree of rows and columns, whose leaves are panels and text.

No scene holds a pixel. Lengths are in ems, and `_layout.py` finds where everything goes.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np

from relviz.plot._layers import Align, Color, Layer, Targets
from relviz.plot._state import CAMERA, State, When, Words, array_of, look_up, meets, varies


@dataclass(frozen=True, eq=False)
class Axis:
    limits: tuple[float, float]  # left to right, or bottom to top
    label: str = ""
    ticks: Mapping[float, str] | None = None  # None asks for a few round numbers
    names: bool = False  # the ticks are names: make room for all, and shorten them if need be


@dataclass(frozen=True, eq=False, kw_only=True)
class Node:
    weight: float = 1  # its share of a row's width
    when: When = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Panel(Node):
    """A rectangle with coordinates. With `z` it is a view of a cube, which can be turned."""

    name: str
    x: Axis
    y: Axis
    layers: Sequence[Layer]
    title: Words = ""
    z: Axis | None = None
    aspect: float | None = None  # width over height, kept in every form; or else
    height: float = 8  # the height that it would like
    least: float = 9  # a row breaks rather than make it narrower
    frame: Literal["box", "axes"] | None = "box"
    action: Literal["click", "paint"] | None = None  # these go to the kernel

    @property
    def limits(self) -> np.ndarray:
        """The starts of the axes, then their ends. Shape (2, axes)."""
        return np.array([axis.limits for axis in (self.x, self.y, self.z) if axis], dtype=float).T

    def layer(self, name: str) -> Any:
        return next(layer for layer in self.layers if layer.name == name)


@dataclass(frozen=True, eq=False)
class Label(Node):
    """A block of text that wraps. It has room for its longest value, so nothing jumps."""

    text: Words
    color: Color = "ink"
    bold: bool = False
    size: float = 1
    align: Align = "left"
    middle: bool = False  # centred in a row's height
    least: float = 14
    room_for: Words = ""  # other text to keep room for


@dataclass(frozen=True, eq=False)
class Key:
    """An entry of a legend: a sample of a layer, between two texts."""

    label: str
    sample: Layer
    before: str = ""


@dataclass(frozen=True, eq=False)
class Legend(Node):
    """Keys that flow over a few lines. Those that do not fit are counted."""

    keys: Sequence[Key]
    least: float = 12


@dataclass(frozen=True, eq=False)
class Group(Node):
    children: Sequence[Node | None]  # None is skipped

    @property
    def parts(self) -> list[Node]:
        return [child for child in self.children if child]


class Row(Group):
    """Side by side, by weight. It breaks into lines where it is too narrow."""


class Column(Group):
    """One above another."""


class Stack(Group):
    """All in one place: alternatives, each with its own `when`."""


@dataclass(frozen=True)
class Choice:
    """A selector in the player. It needs no kernel, since all its options are in the scene."""

    key: str
    label: str
    options: Sequence[str]
    front: bool = False  # on show at once, and not behind Details
    when: When = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Scene:
    headline: Words  # the finding
    body: Node
    note: Words = ""  # a line of numbers under the headline
    details: Node | None = None  # shown below, once Details is pressed
    captions: Sequence[str] = ("",)  # one for each frame
    opening: int = 0  # the frame to open on
    view: Mapping[str, Any] = field(default_factory=dict)  # options, camera or details to open on
    choices: Sequence[Choice] = ()
    hint: str = ""  # what hands can do; shown only where a kernel can answer
    description: str = ""  # the picture in words, for screen readers
    speed: float = 20  # frames a second

    @property
    def n_frames(self) -> int:
        return len(self.captions)

    @cached_property
    def leaves(self) -> list[tuple[Node, When]]:
        """The panels and text blocks, each with all the conditions for its showing."""
        return [*leaves(self.body, {}), *leaves(self.details, {"details": 1})]

    @cached_property
    def targets(self) -> dict[str, int]:
        """For each kind of thing that can be pointed at, how many there are."""
        layers = (layer for leaf, _ in self.leaves for layer in getattr(leaf, "layers", ()))
        return {k.key: array_of(k.xy).shape[-2] for k in layers if isinstance(k, Targets)}

    def panels(self, state: State | None = None) -> dict[str, Panel]:
        """The panels by name: those that show in a state, or else all."""
        shown = (leaf for leaf, when in self.leaves if state is None or self.shows(when, state))
        return {leaf.name: leaf for leaf in shown if isinstance(leaf, Panel)}

    def numbered(self, named: Mapping[str, Any]) -> State:
        """The same mapping, with each choice's option as its index."""
        options = {choice.key: list(choice.options) for choice in self.choices}
        return {k: options[k].index(v) if k in options else v for k, v in named.items()}

    def state(self, frame: int | None = None, view: Mapping[str, Any] | None = None) -> State:
        """The whole state, from a frame and whatever `view` sets."""
        state: State = CAMERA | {"details": 0} | {choice.key: 0 for choice in self.choices}
        state |= self.numbered({**self.view, **(view or {})})
        return state | {"frame": self.opening if frame is None else frame}

    def shows(self, when: When, state: State) -> bool:
        return all(meets(state.get(key), index) for key, index in self.numbered(when).items())

    def layers(self, panel: Panel, state: State) -> Iterator[Any]:
        """The panel's layers that show in this state, with their varying fields looked up."""
        for layer in panel.layers:
            if self.shows(layer.when, state):
                given = {f.name: getattr(layer, f.name) for f in fields(layer)}
                found = {k: look_up(v, state) for k, v in given.items() if varies(v)}
                if all(value is not None for value in found.values()):
                    yield replace(layer, **found)


def leaves(node: Node | None, when: When) -> Iterator[tuple[Node, When]]:
    if isinstance(node, Group):
        for part in node.parts:
            yield from leaves(part, {**when, **node.when})
    elif node:
        yield node, {**when, **node.when}
