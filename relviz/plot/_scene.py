"""A scene: a headline over a tree of rows and columns, whose leaves are panels and text.

No scene holds a pixel. Lengths are in ems, and `_layout.py` finds where everything goes.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

import numpy as np

from relviz.plot._layers import Align, Color, Layer, Targets
from relviz.plot._state import (
    CAMERA,
    Numbers,
    State,
    View,
    When,
    Words,
    as_varying,
    look_up,
    meets,
    varies,
)


@dataclass(frozen=True, eq=False)
class Axis:
    """The range of a panel's coordinate, and what is written along it.

    Parameters
    ----------
    limits : (start, end)
        From left to right, or from bottom to top.
    label : str
    ticks : dict from places to texts, or None for a few round numbers
    names : bool
        Whether the ticks are names. Each then gets a line of the y axis, and is cut if too long.

    Examples
    --------
    >>> from relviz import plot
    >>> share = plot.Axis((0, 1), "right", ticks={0: "none", 1: "all"})
    """

    limits: tuple[float, float]
    label: str = ""
    ticks: Mapping[float, str] | None = None
    names: bool = False


@dataclass(frozen=True, eq=False, kw_only=True)
class Node:
    """What all parts of the tree take, as keywords.

    Parameters
    ----------
    weight : float
        Its share of a row's width.
    when : dict
        It shows only in this state, such as `{"frame": 0}` or `{"show": "errors"}`.
    """

    weight: float = 1
    when: When = field(default_factory=dict)

    @property
    def parts(self) -> list["Node"]:
        """The nodes inside it. Only a row, a column or a stack has any."""
        return []


@dataclass(frozen=True, eq=False)
class Panel(Node):
    """A rectangle with coordinates, on which layers are drawn.

    Parameters
    ----------
    name : str
        What `view.panels`, `view.save` and gestures call it.
    x, y : Axis
    layers : list of layers, from the back to the front
    title : str, or `by(texts, ...)`
    z : Axis or None
        With one, the panel is a view of a cube, which can be turned.
    aspect : float or None
        Width over height, which is then kept in every form.
    height : float
        With no aspect, the height that it asks for, in ems.
    least : float
        A row breaks rather than make it narrower than this, in ems.
    frame : {"box", "axes", None}
    action : {"click", "paint", None}
        The gestures on it that go to the kernel.
    weight, when : see `Node`

    Examples
    --------
    >>> from relviz import plot
    >>> side = plot.Axis((0, 1))
    >>> panel = plot.Panel("rows", side, side, [plot.Points([(0.2, 0.7)])], aspect=1)
    >>> list(plot.Scene("One row", panel).panels())
    ['rows']
    """

    name: str
    x: Axis
    y: Axis
    layers: Sequence[Layer]
    title: Words = ""
    z: Axis | None = None
    aspect: float | None = None
    height: float = 8
    least: float = 9
    frame: Literal["box", "axes"] | None = "box"
    action: Literal["click", "paint"] | None = None

    @cached_property
    def limits(self) -> np.ndarray:
        """The starts of the axes, then their ends. Shape (2, axes)."""
        return np.array([axis.limits for axis in (self.x, self.y, self.z) if axis], dtype=float).T

    @cached_property
    def spans(self) -> np.ndarray:
        """Each axis's end less its start."""
        return self.limits[1] - self.limits[0]

    @property
    def stretch(self) -> float:
        """A cube keeps its shape, and the panel's width: so many of the panel's heights."""
        return self.aspect if self.z and self.aspect else 1

    @property
    def overhang(self) -> float:
        """How far marks may stand out of the panel, in ems. Those in a box may not."""
        return 0 if self.frame == "box" and not self.z else 0.4

    def fractions(self, xy: Numbers) -> np.ndarray:
        """Points (..., axes) as fractions of the axes."""
        points = np.asarray(xy)
        return (points - self.limits[0]) / self.spans if points.size else points


@dataclass(frozen=True, eq=False)
class Label(Node):
    """A block of text that wraps. It has room for its longest value, so nothing jumps.

    Parameters
    ----------
    text : str, `by(texts, ...)`, or a tuple of such parts to join
    color : a colour
    bold : bool
    size : float, in ems, at least 1
    align : {"left", "center", "right"}
    middle : bool
        Whether it is centred in its row's height.
    least : float
        A row breaks rather than make it narrower than this, in ems.
    room_for : other text to keep room for
    weight, when : see `Node`

    Examples
    --------
    >>> from relviz import plot
    >>> label = plot.Label(("Step ", plot.by(["one", "two"], "frame")), "muted")
    """

    text: Words
    color: Color = "ink"
    bold: bool = False
    size: float = 1
    align: Align = "left"
    middle: bool = False
    least: float = 14
    room_for: Words = ""


@dataclass(frozen=True, eq=False)
class Key:
    """An entry of a legend.

    Parameters
    ----------
    label : str
        The text after the sample.
    sample : a layer
        Only its look is used, so it needs no points. An `Image` gives a colour bar.
    before : str
        The text before the sample.

    Examples
    --------
    >>> from relviz import plot
    >>> key = plot.Key("the truth", plot.Lines([], dashed=True))
    """

    label: str
    sample: Layer
    before: str = ""


@dataclass(frozen=True, eq=False)
class Legend(Node):
    """Keys that flow over at most three lines. A further line counts any that do not fit.

    Parameters
    ----------
    keys : list of Key
    least : float
        A row breaks rather than make it narrower than this, in ems.
    weight, when : see `Node`

    Examples
    --------
    >>> from relviz import plot
    >>> legend = plot.Legend(plot.class_keys(["ill", "well"]))
    """

    keys: Sequence[Key]
    least: float = 12


@dataclass(frozen=True, eq=False)
class Group(Node):
    """A row, a column or a stack."""

    children: Sequence[Node | None]  # None is skipped

    @property
    def parts(self) -> list[Node]:
        return [child for child in self.children if child]


class Row(Group):
    """Parts side by side, which share the width by weight. It breaks where it is too narrow.

    Parameters
    ----------
    children : list of panels, labels, legends, rows and columns
        None is skipped.
    weight, when : see `Node`

    Examples
    --------
    >>> from relviz import plot
    >>> row = plot.Row([plot.Label("two thirds", weight=2), plot.Label("one third")])
    """


class Column(Group):
    """Parts one above another.

    Parameters
    ----------
    children : list of panels, labels, legends, rows and columns
        None is skipped.
    weight, when : see `Node`

    Examples
    --------
    >>> from relviz import plot
    >>> column = plot.Column([plot.Label("above"), plot.Label("below")])
    """


class Grid(Column):
    """Rows of like parts. Where they would have to break, each becomes a column instead."""


class Stack(Group):
    """All in one place: alternatives, each with its own `when`."""


@dataclass(frozen=True)
class Choice:
    """A selector in the player. It needs no kernel, since all its options are in the scene.

    Parameters
    ----------
    key : str
        The entry of the state, for `by` and `when`.
    label : str
    options : list of str
    front : bool
        Whether it is on show at once, and not behind Details.
    when : dict
        It shows only in this state.
    live : bool
        Whether it only says what a gesture does, and so is left off a page with no kernel.

    Examples
    --------
    >>> from relviz import plot
    >>> units = plot.Choice("units", "Units", ["bits", "nats"])
    >>> scene = plot.Scene(plot.by(["1 bit", "0.69 nats"], "units"), plot.Row([]), choices=[units])
    >>> print(plot.look_up(scene.headline, scene.state(view={"units": "nats"})))
    0.69 nats
    """

    key: str
    label: str
    options: Sequence[str]
    front: bool = False
    when: When = field(default_factory=dict)
    live: bool = False


@dataclass(frozen=True, eq=False)
class Scene:
    """A whole picture, with all its frames, as plain data.

    Parameters
    ----------
    headline : str, or `by(texts, ...)`
        The finding.
    body : a panel, label, legend, row or column
    note : str, or `by(texts, ...)`
        A line of numbers under the headline.
    details : like `body`, or None
        It is shown below, once Details is pressed.
    captions : list of str, one for each frame
    opening : int
        The frame to open on.
    view : dict
        The options, the camera's `azimuth` and `elevation`, or `details`, to open on.
    choices : list of Choice
    hint : str
        What a click or a drag does. It is shown only where a kernel can answer.
    description : str
        The picture in words, for screen readers.
    speed : float, in frames a second

    Examples
    --------
    >>> from relviz import plot
    >>> scene = plot.Scene("A finding", plot.Label("Its evidence"), captions=["before", "after"])
    >>> scene.n_frames
    2
    """

    headline: Words
    body: Node
    note: Words = ""
    details: Node | None = None
    captions: Sequence[str] = ("",)
    opening: int = 0
    view: View = field(default_factory=dict)
    choices: Sequence[Choice] = ()
    hint: str = ""
    description: str = ""
    speed: float = 20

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
        return {k.key: as_varying(k.xy).values.shape[-2] for k in layers if isinstance(k, Targets)}

    def shown(self, state: State | None = None) -> list[Node]:
        """The leaves that show in a state, or else all."""
        return [leaf for leaf, when in self.leaves if state is None or self.shows(when, state)]

    def panels(self, state: State | None = None) -> dict[str, Panel]:
        """The panels by name: those that show in a state, or else all."""
        return {leaf.name: leaf for leaf in self.shown(state) if isinstance(leaf, Panel)}

    def numbered(self, named: View) -> State:
        """The same mapping, with each choice's option as its index."""
        options = {choice.key: list(choice.options) for choice in self.choices}
        return {k: options[k].index(str(v)) if k in options else v for k, v in named.items()}

    def state(self, frame: int | None = None, view: View | None = None) -> State:
        """The whole state, from a frame and whatever `view` sets."""
        state: State = CAMERA | {"details": 0} | {choice.key: 0 for choice in self.choices}
        state |= self.numbered({**self.view, **(view or {})})
        return state | {"frame": self.opening if frame is None else frame}

    def shows(self, when: When, state: State) -> bool:
        """Whether the state meets all the conditions."""
        return all(meets(state.get(key), index) for key, index in self.numbered(when).items())

    def layers(self, panel: Panel, state: State) -> Iterator[Layer]:
        """The panel's layers that show in this state, with their varying fields looked up."""
        for layer in panel.layers:
            if self.shows(layer.when, state):
                found = {k: look_up(v, state) for k, v in vars(layer).items() if varies(v)}
                if all(value is not None for value in found.values()):
                    yield replace(layer, **found)


def leaves(node: Node | None, when: When) -> Iterator[tuple[Node, When]]:
    """The leaves under a node, each with its own conditions and those of the nodes above it."""
    if isinstance(node, Group):
        for part in node.parts:
            yield from leaves(part, {**when, **node.when})
    elif node:
        yield node, {**when, **node.when}
