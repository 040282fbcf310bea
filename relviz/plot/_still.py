"""A scene as a matplotlib figure: the same solved form that js/draw.js draws in the player."""

from collections.abc import Iterator
from functools import cache
from itertools import cycle

import numpy as np
from matplotlib import font_manager, text
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patheffects import withStroke
from matplotlib.transforms import Affine2D, Bbox, TransformedBbox

from relviz.plot._colors import THEME
from relviz.plot._form import GAP, PanelBox, TextBox
from relviz.plot._layers import Handle, Targets, Text
from relviz.plot._layout import NORMAL
from relviz.plot._marks import Marks
from relviz.plot._paper import Panels, Size, fit, most_dpi, select
from relviz.plot._scene import Scene
from relviz.plot._state import State, View, look_up
from relviz.plot._text import FAMILY, LEADING, STEPS, has_glyph, text_width, wrap

SHARES = {"left": 0, "center": 0.5, "right": 1}  # how far along its box a line is anchored
CJK_FONTS = (
    *("Noto Sans CJK JP", "Noto Sans CJK SC", "Droid Sans Fallback", "WenQuanYi Zen Hei"),
    *("Hiragino Sans", "Arial Unicode MS", "Yu Gothic", "Microsoft YaHei", "Malgun Gothic"),
)


def figure(
    scene: Scene,
    frame: int | None = None,
    view: View | None = None,
    panel: Panels = None,
    size: Size | None = None,
    font_size: float | None = None,
    headline: bool | str = True,
) -> Figure:
    """One frame of a scene, drawn by matplotlib.

    Parameters
    ----------
    scene : Scene
    frame : int, or None for the one that the scene opens on
    view : dict or None
        Options, items pointed at, the camera or `details`, over those of the scene.
    panel : the name of a panel to draw, a list of names, or None for all that are on show
    size : (width, height) in inches, or None
        The height may be None.
    font_size : float or None
        The least type in the figure, in points.
    headline : True for the scene's, False for none, or a text

    Returns
    -------
    matplotlib.figure.Figure
        Each panel is an `Axes`, and a layer's name is its artist's label.

    Examples
    --------
    >>> from relviz import plot
    >>> side = plot.Axis((0, 1))
    >>> scene = plot.Scene("Nothing yet", plot.Panel("rows", side, side, []))
    >>> [ax.get_label() for ax in plot.figure(scene).axes]
    ['rows']
    """
    state = scene.state(frame, view)
    still = Still(select(scene, state, panel, headline), state, panel, size, font_size)
    still.draw(state, with_axes=True)
    return still.figure


class Still:
    """A figure of the right size, on which any frame of a selected scene can be drawn."""

    def __init__(
        self, scene: Scene, state: State, panel: Panels, size: Size | None, font: float | None
    ) -> None:
        self.scene, self.state = scene, state
        self.form, self.em = fit(scene, state, size, font, 32 if isinstance(panel, str) else NORMAL)
        width, height = self.form.width, self.form.height + self.form.below
        inches = width * self.em / 72, height * self.em / 72
        self.figure = Figure(inches, min(144, most_dpi(inches, 1)), facecolor=THEME["paper"])
        self.figure.set_layout_engine("none")  # whatever the user's rcParams ask for
        self.figure.suppressComposite = True  # or a PDF merges images, and loses their clipping
        self.to_figure = Affine2D().scale(1 / width, -1 / height).translate(0, 1)
        self.ems = self.to_figure + self.figure.transFigure  # from ems to the display

    def draw(self, state: State, with_axes: bool = False) -> None:
        """Draw a state on the figure, in place of what was there.

        Making an `Axes` for each panel takes as long as all the rest, so files do without.
        """
        self.figure.clear()
        for part in self.form.parts:
            if not self.scene.shows(part.when, state):
                continue
            if isinstance(part, PanelBox):
                self._panel(part, state, with_axes)
            elif (words := look_up(part.content, state)) is not None:
                lines = wrap(str(words), part.box[2] / part.size, part.bold, part.lines)
                for line in self._write(lines, part):
                    self.figure.add_artist(line)

    def _panel(self, place: PanelBox, state: State, with_axes: bool) -> None:
        # A TransformedBbox keeps a positive height though y is reversed, as an SVG's clip must.
        panel, box = place.content, Bbox.from_bounds(*place.box)
        host: Figure | Axes = self.figure
        if with_axes and panel.name:
            host = self.figure.add_axes(
                TransformedBbox(box, self.to_figure).bounds, label=panel.name
            )
            host.set(xlim=panel.x.limits, ylim=panel.y.limits)
            host.set_axis_off()
        marks = Marks(place, state, self.ems, self.em)
        taken: list[Bbox] = []  # by the texts so far
        for layer in self.scene.layers(panel, state):
            if isinstance(layer, Targets | Handle) or not np.size(layer.xy):  # type: ignore[attr-defined]
                continue
            if isinstance(layer, Text):
                artists, clip = self._tags(layer, marks, taken), None
            else:
                artists = getattr(marks, layer.kind)(layer)
                clip = TransformedBbox(box.padded(panel.overhang), self.ems)
            for artist in map(host.add_artist, artists):
                artist.set(zorder=1, label=layer.name, clip_box=clip, clip_on=bool(clip))

    def _tags(self, layer: Text, marks: Marks, taken: list[Bbox]) -> Iterator[Artist]:
        """A text layer, kept inside its panel or its margin, and clear of the boxes in `taken`."""
        place = marks.place
        left, top, width, height = place.box
        room = width * abs(layer.room / place.content.spans[0]) if layer.room else np.inf
        if layer.outside:
            left, width = left + width + GAP, place.margin - GAP
        spots = marks.project(layer.xy)[0, :, :2] + layer.offset
        steps = np.array(STEPS if len(spots) == 1 else [0])
        for (x, y), words in zip(spots, cycle(map(str, np.ravel(look_up(layer.text, {}))))):
            if not words or np.isnan(x + y):
                continue
            lines = wrap(words, min(room, width), layer.bold, 1 if layer.room else 3)
            wide, high = max(text_width(k, layer.bold) for k in lines), len(lines) * LEADING - 0.15
            x = np.clip(x - SHARES[layer.align] * wide, left, left + width - wide)
            for at in np.clip(y - high / 2 + steps, top - 0.3, top + height + 0.3 - high):
                if not (own := Bbox.from_bounds(x, at, wide, high)).count_overlaps(taken):
                    taken.append(own)
                    box = TextBox("", (x, at, wide), {}, layer.color, layer.align, layer.bold)
                    yield from self._write(lines, box, layer.halo)
                    break

    def _write(self, lines: list[str], part: TextBox, halo: bool = False) -> Iterator[Artist]:
        """The lines in their box, as plain text whatever the user's rcParams say."""
        left, top, width = part.box
        angle = 90 if part.upright else 0
        for k, line in enumerate(filter(None, lines)):
            plain = all(map(has_glyph, line))  # a fallback font may have no bold
            yield text.Text(
                SHARES[part.align] * width,
                (k * LEADING + 1) * part.size,
                line,
                transform=Affine2D().rotate_deg(-angle).translate(left, top) + self.ems,
                color=THEME.get(part.color, part.color),
                size=part.size * self.em,
                family=FAMILY if plain else _with_fallbacks(),
                weight="bold" if part.bold and plain else "normal",
                style="normal",
                ha=part.align,
                rotation=angle,
                rotation_mode="anchor",
                parse_math=False,
                usetex=False,
                path_effects=[withStroke(linewidth=self.em / 4, foreground="white")]
                if halo
                else [],
            )


@cache
def _with_fallbacks() -> list[str]:
    installed = font_manager.get_font_names()
    return [FAMILY, *(name for name in CJK_FONTS if name in installed)]
