"""A scene as a matplotlib figure, in which one point is one of the player's pixels."""

from collections.abc import Callable, Iterator, Mapping
from functools import cache
from typing import Any

import numpy as np
from matplotlib import font_manager
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.patheffects import withStroke
from matplotlib.transforms import offset_copy
from PIL import Image as Raster

from relviz.render._scales import colormap, ticks
from relviz.scenes._scene import (
    FONT,
    HEIGHT,
    LEADING,
    WIDTH,
    Ellipses,
    Image,
    Lines,
    Panel,
    Points,
    Scene,
    State,
    Text,
)

THEME = {"ink": "#1f1f1f", "faint": "#8a8a8a", "paper": "#ffffff", None: "none"}
MARKERS = {"circle": "o", "square": "s", "diamond": "D"}
CJK_FONTS = (
    *("Noto Sans CJK JP", "Noto Sans CJK SC", "Droid Sans Fallback", "WenQuanYi Zen Hei"),
    *("Hiragino Sans", "Arial Unicode MS", "Yu Gothic", "Microsoft YaHei", "Malgun Gothic"),
)

Place = Callable[[Any], np.ndarray]


def figure(scene: Scene, frame: int, view: Mapping[str, Any], dpi: float = 144) -> Figure:
    """One frame. Each panel is an `Axes`, and a layer's name is its artist's label."""
    state = scene.state(frame, view)
    picture, axes = _backdrop(scene, state, dpi)
    _draw_panels(axes, scene, state)
    return picture


def rasters(scene: Scene, view: Mapping[str, Any]) -> Iterator[Raster.Image]:
    """Every frame as a bitmap, drawn over axes that are themselves drawn once."""
    picture, axes = _backdrop(scene, scene.state(0, view), dpi=72)
    canvas = FigureCanvasAgg(picture)
    canvas.draw()
    backdrop = canvas.copy_from_bbox(picture.bbox)
    for frame in range(scene.n_frames):
        canvas.restore_region(backdrop)
        for artist in _draw_panels(axes, scene, scene.state(frame, view)):
            picture.draw_artist(artist)
            artist.remove()
        yield Raster.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")


def project(panel: Panel, xy: Any, state: State) -> np.ndarray:
    """Where points fall on a panel's `Axes`: as they are, or seen by the camera in [0, 1]²."""
    xy = np.asarray(xy, dtype=float)
    if panel.z is None or not xy.size:
        return xy
    start, end = panel.limits
    a, e = np.radians([state["azimuth"], state["elevation"]])
    right, up = (
        (np.cos(a), -np.sin(a), 0),
        (np.sin(e) * np.sin(a), np.sin(e) * np.cos(a), np.cos(e)),
    )
    return 0.5 + ((xy - start) / (end - start) - 0.5) @ np.transpose([right, up])


@cache
def _fonts() -> list[str]:
    installed = font_manager.get_font_names()
    return ["DejaVu Sans", *(name for name in CJK_FONTS if name in installed)]


def _lettering(**changes: Any) -> dict[str, Any]:
    plain = {"parse_math": False, "usetex": False, "family": _fonts()}
    return {"size": FONT, "color": THEME["ink"], **plain, **changes}


def _color(color: Any) -> Any:
    return THEME.get(color, color) if isinstance(color, str | None) else list(color)


def _shifted(ax: Any, transform: Any, right: float, down: float) -> Any:
    return offset_copy(transform, ax.figure, right, -down, units="points")


def _backdrop(scene: Scene, state: State, dpi: float) -> tuple[Figure, list[Axes]]:
    picture = Figure((WIDTH / 72, HEIGHT / 72), dpi, facecolor=THEME["paper"])
    picture.set_layout_engine("none")  # whatever the user's rcParams ask for
    return picture, [_add_axes(picture, panel) for panel in scene.shown(scene.panels, state)]


def _add_axes(picture: Figure, panel: Panel) -> Axes:
    left, top, width, height = panel.box
    place = (left / WIDTH, 1 - (top + height) / HEIGHT, width / WIDTH, height / HEIGHT)
    ax = picture.add_axes(place, label=panel.name, facecolor="none")
    x, y = ((0, 1), (0, 1)) if panel.z else (panel.x.limits, panel.y.limits)
    ax.set(xlim=x, ylim=y, autoscale_on=False)
    if panel.z or not panel.framed:
        ax.set_axis_off()
        return ax
    for side, axis, pixels in ((ax.xaxis, panel.x, width), (ax.yaxis, panel.y, height)):
        marks = ticks(axis, pixels)
        side.set_ticks(list(marks), list(marks.values()), **_lettering())
        side.set_label_text(axis.label, **_lettering())
        side.labelpad = 3
    ax.set(xlim=x, ylim=y)
    ax.tick_params(length=3, pad=2, color=THEME["faint"], grid_alpha=0)
    ax.spines[:].set(color=THEME["faint"], linewidth=1, visible=True)
    return ax


def _draw_panels(axes: list[Axes], scene: Scene, state: State) -> list[Artist]:
    artists: list[Artist] = []
    for ax, panel in zip(axes, scene.shown(scene.panels, state), strict=True):
        artists += _draw_panel(ax, panel, scene, state)
    return artists


def _draw_panel(ax: Axes, panel: Panel, scene: Scene, state: State) -> Iterator[Artist]:
    if panel.opaque:
        yield ax.axhspan(*panel.y.limits, color=THEME["paper"], zorder=0)
    if panel.title:
        above = _shifted(ax, ax.transAxes, 0, -7)
        style = _lettering(ha="center", weight="bold")
        yield ax.text(0.5, 1, str(panel.title), transform=above, **style)
    for order, layer in enumerate(scene.shown(panel.layers, state)):
        if draw := PAINTERS.get(type(layer)):
            for artist in draw(ax, layer, lambda xy: project(panel, xy, state)):
                artist.set(zorder=1 + order / 1000, label=layer.name)
                yield artist


def _image(ax: Axes, layer: Image, place: Place) -> Iterator[Artist]:
    values = np.asarray(layer.values)
    if layer.colors:
        low, high = layer.limits
        scale: dict[str, Any] = {"cmap": colormap(layer.colors), "vmin": low, "vmax": high}
    else:
        values, scale = values.clip(0, 1), {}
    method = "bilinear" if layer.smooth else "nearest"
    yield ax.imshow(
        values, extent=layer.extent, origin="lower", aspect="auto", interpolation=method, **scale
    )


def _points(ax: Axes, layer: Points, place: Place) -> Iterator[Artist]:
    x, y = place(layer.xy).reshape(-1, 2).T
    colors = {"facecolors": _color(layer.color), "edgecolors": _color(layer.edge)}
    marker = MARKERS[layer.marker]
    yield ax.scatter(x, y, layer.size**2, marker=marker, alpha=layer.alpha, lw=1.5, **colors)


def _lines(ax: Axes, layer: Lines, place: Place) -> Iterator[Artist]:
    xy = place(layer.xy)
    if not xy.size:
        return
    lines = xy.reshape(-1, *xy.shape[-2:])[:, : layer.upto]  # type: ignore[misc]
    style = {"color": _color(layer.color), "linewidth": layer.width, "alpha": layer.alpha}
    dashes = (0, (6 / layer.width, 4 / layer.width)) if layer.dashed else "solid"
    collection = LineCollection(list(lines), linestyle=dashes, snap=False, **style)
    yield ax.add_collection(collection, autolim=False)
    if layer.arrow:
        head = {"arrowstyle": "-|>", "shrinkA": 0, "shrinkB": 0, "mutation_scale": 14}
        for *_, tail, tip in lines:
            if np.abs(tip - tail).sum() > 0:
                yield ax.annotate("", tip, tail, arrowprops=head | style)


def _ellipses(ax: Axes, layer: Ellipses, place: Place) -> Iterator[Artist]:
    angles = np.linspace(0, 2 * np.pi, 33)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    outlines = np.asarray(layer.xy)[:, None] + circle @ np.asarray(layer.radii)
    yield from _lines(ax, Lines(outlines, layer.color, layer.width), place)


def _text(ax: Axes, layer: Text, place: Place) -> Iterator[Artist]:
    x, y = place(layer.xy)
    style = _lettering(
        color=_color(layer.color),
        ha=layer.align,
        weight="bold" if layer.bold else "normal",
        path_effects=[withStroke(linewidth=3, foreground=THEME["paper"])] if layer.halo else [],
    )
    for k, line in enumerate(str(layer.text).split("\n") if np.isfinite(x + y) else []):
        right, down = layer.offset[0], layer.offset[1] + k * LEADING + FONT / 3
        yield ax.text(x, y, line, transform=_shifted(ax, ax.transData, right, down), **style)


PAINTERS: dict[type, Callable[[Axes, Any, Place], Iterator[Artist]]] = {
    Image: _image,
    Points: _points,
    Lines: _lines,
    Ellipses: _ellipses,
    Text: _text,
}
