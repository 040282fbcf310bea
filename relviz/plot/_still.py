"""A scene as a matplotlib figure: the same solved form that the player draws."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache
from numbers import Real
from typing import Any

import numpy as np
from matplotlib import font_manager, text
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from matplotlib.patheffects import withStroke
from matplotlib.transforms import Affine2D, Bbox, BboxTransform, Transform, TransformedBbox

from relviz.plot._colors import THEME, colormap
from relviz.plot._form import Form, Place, Writing
from relviz.plot._layers import Image, Text
from relviz.plot._layout import NORMAL, WIDTHS, alone, solve
from relviz.plot._marks import Marks
from relviz.plot._scene import Column, Panel, Scene
from relviz.plot._state import State, look_up
from relviz.plot._text import FAMILY, LEADING, has_glyph, text_width, wrap

FONT, DPI = 15, 144  # points, and dots an inch
SHARES = {"left": 0, "center": 0.5, "right": 1}
CJK_FONTS = (
    *("Noto Sans CJK JP", "Noto Sans CJK SC", "Droid Sans Fallback", "WenQuanYi Zen Hei"),
    *("Hiragino Sans", "Arial Unicode MS", "Yu Gothic", "Microsoft YaHei", "Malgun Gothic"),
)
Size = tuple[float, float | None]


def figure(
    scene: Scene,
    frame: int | None = None,
    view: Mapping[str, Any] | None = None,
    panel: str | None = None,
    size: Size | None = None,
    font_size: float | None = None,
) -> Figure:
    """One frame. Each panel is an `Axes`, and a layer's name is its artist's label."""
    still = Still(scene, scene.state(frame, view), panel, size, font_size)
    still.apart = True
    still.draw(still.state)
    return still.figure


class Still:
    """A figure with its panels in place, on which any frame can be drawn."""

    apart = False  # an Axes for each panel, which takes as long as all the rest

    def __init__(
        self, scene: Scene, state: State, panel: str | None, size: Size | None, font: float | None
    ) -> None:
        self.scene, self.state = _chosen(scene, state, panel), state
        self.form, self.em = _sized(self.scene, size, font, 32 if panel else NORMAL)
        width, height = self.form.width, self.form.height + self.form.below
        inches = width * self.em / 72, height * self.em / 72
        self.figure = Figure(inches, DPI, facecolor=THEME["paper"])
        self.figure.set_layout_engine("none")  # whatever the user's rcParams ask for
        shrink = Affine2D().scale(1 / width, -1 / height).translate(0, 1)
        self.ems = shrink + self.figure.transFigure
        self.axes: dict[str, Axes] = {}

    def draw(self, state: State) -> list[Artist]:
        """Add a state's artists to the figure, and return them."""
        artists: list[Artist] = []
        for place in self.form.places:
            if self.scene.shows(place.when, state):
                artists += self._panel(place, state)
        for writing in self.form.writings:
            if self.scene.shows(writing.when, state):
                artists += map(self.figure.add_artist, self._wrapped(writing, state))
        return artists

    def _host(self, panel: Panel, box: Bbox) -> tuple[Axes, Transform]:
        """The Axes for a panel's artists, and the transform from its coordinates."""
        limits = Bbox.unit() if panel.z else Bbox(panel.limits)
        name = panel.name if self.apart else ""
        if self.axes and not panel.name:  # a legend's sample needs none of its own
            return next(iter(self.axes.values())), BboxTransform(limits, box) + self.ems
        if name not in self.axes:
            corners = box.transformed(self.ems - self.figure.transFigure) if name else Bbox.unit()
            ax = self.axes[name] = self.figure.add_axes(corners.bounds, label=name)
            ax.set(xlim=limits.intervalx, ylim=limits.intervaly)
            ax.set_axis_off()
        ax = self.axes[name]
        return ax, ax.transData if name else BboxTransform(limits, box) + self.ems

    def _panel(self, place: Place, state: State) -> Iterator[Artist]:
        panel, (left, top, width, height) = place.panel, place.box
        box = Bbox([(left, top + height), (left + width, top)])
        ax, transform = self._host(panel, box)
        marks = Marks(panel, state, transform, np.array([width, height]), self.em)
        taken: list[Bbox] = []
        for order, layer in enumerate(self.scene.layers(panel, state)):
            if isinstance(layer, Text):
                artists = self._tags(layer, place, marks, taken)
            elif isinstance(layer, Image):
                artists = _image(layer, ax, transform)
            else:
                artists = getattr(marks, type(layer).__name__.lower(), lambda _: iter(()))(layer)
            tight = isinstance(layer, Image) or (panel.frame == "box" and not panel.z)
            clip = TransformedBbox(box if tight else box.padded(0.4, -0.4), self.ems)
            for artist in map(ax.add_artist if panel.name else self.figure.add_artist, artists):
                artist.set(zorder=1 + order / 1000, label=layer.name, clip_box=clip)
                artist.set_clip_on(not isinstance(layer, Text))
                yield artist
        if panel.frame and not panel.z:
            yield self.figure.add_artist(self._frame(place))

    def _frame(self, place: Place) -> Artist:
        left, top, width, height = place.box
        right, bottom = left + width, top + height
        rim = [(left, top), (left, bottom), (right, bottom), (right, top), (left, top)]
        lines = [rim if place.panel.frame == "box" else rim[:3]]
        lines += [[(left + at * width, bottom + k) for k in (0, 0.25)] for at in place.x_ticks]
        lines += [[(left - k, bottom - at * height) for k in (0, 0.25)] for at in place.y_ticks]
        return LineCollection(lines, color=THEME["faint"], lw=self.em / 15, transform=self.ems)

    def _wrapped(self, writing: Writing, state: State) -> Iterator[Artist]:
        words, size = look_up(writing.text, state), writing.size
        along = SHARES[writing.align] * writing.width
        lines = (
            wrap(str(words), writing.width / size, writing.bold, writing.lines)
            if words is not None
            else []
        )
        for k, line in enumerate(filter(None, lines)):
            down = ((k + 0.5) * LEADING + 0.35) * size
            x, y = (down, writing.width - along) if writing.upright else (along, down)
            look = {"ha": writing.align, "rotation": 90 * writing.upright, "size": size * self.em}
            yield self._text(line, writing.left + x, writing.top + y, writing, **look)

    def _tags(self, layer: Any, place: Place, marks: Marks, taken: list[Bbox]) -> Iterator[Artist]:
        """A text layer, kept inside its panel and clear of the texts in `taken`."""
        left, top, width, height = place.box
        spots = (marks.transform - self.ems).transform(marks.flat(layer.xy).reshape(-1, 2))
        texts = np.broadcast_to(layer.text, len(spots)) if np.size(layer.text) == 1 else layer.text
        room, most = width, 3
        if layer.outside:
            left, room = left + width + 0.4, place.margin - 0.4
        if layer.room:
            room, most = min(room, abs(layer.room * width / np.diff(place.panel.x.limits)[0])), 1
        for (x, y), words in zip(spots + layer.offset, texts, strict=True):
            if not np.isfinite(x + y) or words == "":
                continue
            lines = wrap(str(words), room, layer.bold, most)
            wide, high = max(text_width(k, layer.bold) for k in lines), len(lines) * LEADING - 0.15
            share = 0 if layer.outside else SHARES[layer.align]
            x = left if layer.outside else np.clip(x - share * wide, left, left + width - wide)
            steps = [0] if len(spots) > 1 else np.outer(range(13), (-0.4, 0.4)).ravel()
            tops = np.clip(y - high / 2 + np.array(steps), top - 0.3, top + height + 0.3 - high)
            boxes = (Bbox.from_bounds(x, at, wide, high) for at in tops)
            if free := next((k for k in boxes if not k.count_overlaps(taken)), None):
                taken.append(free)
                halo = [withStroke(linewidth=self.em / 4, foreground=THEME["paper"])] * layer.halo
                look: Any = {"ha": "left" if layer.outside else layer.align, "path_effects": halo}
                for k, line in enumerate(lines):
                    spot = x + share * wide, free.y0 + k * LEADING + 0.925
                    yield self._text(line, *spot, layer, size=self.em, **look)

    def _text(self, line: str, x: float, y: float, of: Text | Writing, **look: Any) -> Artist:
        # A fallback font may have no bold, which matplotlib would warn of.
        plain = all(map(has_glyph, line))
        look |= {"family": [FAMILY] if plain else _with_fallbacks(), "style": "normal"}
        look |= {"weight": "bold" if of.bold and plain else "normal", "rotation_mode": "anchor"}
        look |= {"color": THEME.get(of.color, of.color), "parse_math": False, "usetex": False}
        return text.Text(x, y, line, transform=self.ems, zorder=3, **look)


@cache
def _with_fallbacks() -> list[str]:
    installed = font_manager.get_font_names()
    return [FAMILY, *(name for name in CJK_FONTS if name in installed)]


def _image(layer: Image, ax: Axes, transform: Transform) -> Iterator[Artist]:
    method = "bilinear" if layer.smooth else "nearest"
    image = AxesImage(ax, origin="lower", extent=layer.extent, interpolation=method)
    image.set_transform(transform)
    if layer.colors:
        image.set(cmap=colormap(layer.colors), clim=layer.limits, data=layer.values)
    else:
        image.set_data(np.nan_to_num(np.asarray(layer.values, dtype=float)).clip(0, 1))
    yield image


def _chosen(scene: Scene, state: State, panel: str | None) -> Scene:
    """What a still holds: all that is on show, or one panel. It has no hint to click."""
    scene = replace(scene, hint="")
    if panel is None:
        return scene if state["details"] else replace(scene, details=None)
    state = state | {"details": 1}
    if panel not in (panels := scene.panels(state)):
        raise ValueError(f"No panel {panel!r} here. Choose from {list(panels)}.")
    return alone(scene, panels[panel], [k for k, when in scene.leaves if scene.shows(when, state)])


def _sized(scene: Scene, size: Size | None, font: float | None, usual: float) -> tuple[Form, float]:
    """The form for a size in inches, and its type size in points."""
    if font is not None and not (isinstance(font, Real) and 1 <= font <= 200):
        raise ValueError(f"font_size must be from 1 to 200 points, not {font!r}.")
    if size is None:
        return solve(scene, usual), font or FONT
    given = list(size) if np.shape(np.array(size, dtype=object)) == (2,) else [None]
    if not all(isinstance(k, Real) and 1 <= k <= 60 for k in given[: 1 + (given[-1] is not None)]):
        raise ValueError(f"size must be (width, height), each from 1 to 60 inches, not {size!r}.")
    width, height = 72 * size[0], size[1] and 72 * size[1]
    if height:
        scene = replace(scene, body=Column([scene.body, scene.details]), details=None)
    if font is None:  # the largest type at which a usual form fits
        forms = [solve(scene, w) for w in WIDTHS if w >= 32] if height else [solve(scene, usual)]
        font = max(min(width / k.width, (height or np.inf) / k.height) for k in forms)
    if width / font < 12:
        raise ValueError(
            f"{font:g} pt is too large for {size[0]:g} inches. Use a smaller font_size."
        )
    return solve(scene, width / font, height and height / font), font
