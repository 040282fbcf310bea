"""The surface beside the page: the same ground, glyphs and walks, from the side and from above."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from relviz import plot
from relviz.equations import Array, landscape_height, shares
from relviz.explore import _relevance as shared
from relviz.explore._landscape._hill import Hill, lengths
from relviz.metric import LinearMetric, Metric
from relviz.plot import ACCENT, BLACK, Layer, Lines, Panel, by, number
from relviz.slices import GLYPHS, Slice

CELLS = 48  # along each side of the surface
DENSITY = 12  # glyphs along each side
TALLNESS = np.linspace(0, 2 / 3, 13)  # at each frame, the hill's height over the ground's width
OPENING = 9
UNITS = "Lengths are on the surface, in standard deviations. Times √λ, they are those of J + λI."
NOTES = (
    "Segments run uphill, across the border. The steeper, the longer.",
    "Ellipses are circles on the slope, so they lie along the border.",
)


@dataclass(frozen=True, eq=False)
class Land:
    """A metric on a slice, as a hill at each frame. Places on a hill are in standard units."""

    metric: Metric
    cut: Slice
    uphill: int  # the class

    @cached_property
    def unit(self) -> Array:
        return self.metric.scale_[list(self.cut.plane)]

    @cached_property
    def size(self) -> Array:
        return self.cut.span / self.unit

    def on_page(self, points: Array) -> Array:
        """Points of a hill, seen from above in the variables' own units."""
        return self.cut.limits[:, 0] + points[..., :2] * self.unit

    def on_ground(self, xy: Array) -> Array:
        """The inverse of `on_page`. A point off the page goes to its edge."""
        return ((xy - self.cut.limits[:, 0]) / self.unit).clip(0, self.size)

    @cached_property
    def nodes(self) -> Array:
        """The corners of the surface's cells, [across, up]."""
        return np.indices((CELLS + 1, CELLS + 1)).transpose(1, 2, 0) * self.size / CELLS

    @cached_property
    def angles(self) -> Array:
        """θ = √λ h at each node, above the lowest. For a regressor it is f/σ."""
        metric, points = self.metric, self.cut.lift(self.on_page(self.nodes).reshape(-1, 2))
        if self.cut.rows.classes:
            p = self.cut.rows.shares(metric, points)[:, self.uphill]
            angles = landscape_height(p.clip(0, 1), 1)
        else:
            angles = metric.geometry_.posteriors(metric.scaled(points))
        return angles.reshape(CELLS + 1, -1) - angles.min()

    @cached_property
    def rises(self) -> Array:
        """1/√λ at each frame. A model that says almost nothing stays almost flat."""
        return TALLNESS * self.size.max() / max(self.angles.max(), 1)

    @cached_property
    def hills(self) -> list[Hill]:
        return [Hill(rise * self.angles, self.size) for rise in self.rises]

    @cached_property
    def grounds(self) -> tuple[list[Layer], list[Layer]]:
        """What lies under the walks, on the page and on the surface."""
        cut = self.cut
        odds = cut.rows.shares(self.metric, cut.lift(cut.grid(CELLS)))
        colors = plot.class_shades(odds, 0.7).reshape(CELLS, CELLS, 3)  # [up, across]
        page: list[Layer] = [cut.image(colors)]
        if not cut.rows.world:
            page.append(cut.rows.dots(cut.plane))
        surface: list[Layer] = [self._surface(colors.swapaxes(0, 1))]
        for glyph, xyz, width in zip(GLYPHS.options, self._glyphs(), (0.11, 0.07), strict=True):
            when = {"glyph": glyph}
            lines = Lines(by(xyz, "frame"), BLACK, width, alpha=0.6, name=glyph, when=when)
            page.append(replace(lines, xy=by(self.on_page(xyz), "frame")))
            surface.append(replace(lines, draped=True))
        return page, surface

    def _surface(self, colors: Array) -> plot.Surface:
        """One mesh for all frames, with walls down to the floor."""
        rim = (1, 1), (1, 1), (0, 0)
        colors = np.pad(colors, rim, "edge")
        xyz = np.dstack([np.pad(self.nodes, rim, "edge"), np.pad(self.angles, 1)])
        faces = np.stack([xyz[:-1, :-1], xyz[1:, :-1], xyz[1:, 1:], xyz[:-1, 1:]], axis=2)
        rise = by(self.rises, "frame")
        return plot.Surface(faces.reshape(-1, 4, 3), colors.reshape(-1, 3), 1, rise, name="ground")

    def _glyphs(self) -> tuple[Array, Array]:
        """Segments down the slopes, and circles on them. Each is (frames, places, vertices, 3)."""
        places, radius = self.on_ground(self.cut.grid(DENSITY)), 0.36 * self.size.min() / DENSITY
        slopes = self.hills[-1].slopes(places)[:, None]
        half = 1.3 * radius * slopes / np.linalg.norm(slopes, axis=-1).max().clip(1)
        sticks = places[:, None] + np.linspace(-1, 1, 5)[:, None] * half
        segments = np.array([hill.lift(sticks) for hill in self.hills])
        return segments, np.array([hill.circles(places, radius) for hill in self.hills])

    @cached_property
    def view(self) -> dict[str, float]:
        """A camera that has the high ground at the back, where it hides least."""
        across, up = shares(self.angles.ravel()) @ (self.nodes.reshape(-1, 2) / self.size - 0.5)
        return {"azimuth": round(np.degrees(np.arctan2(across, up + 0.08))) - 20, "elevation": 32}


def picture(land: Land, walks: Array, warning: str) -> plot.Scene:
    """The land with the straight line and the route of one frame. `walks` is (2, stops, 3)."""
    cut, (under_page, under_surface) = land.cut, land.grounds
    page = cut.panel("page", [*under_page, *_walkers(*land.on_page(walks))], title="On the page")
    page = replace(page, aspect=land.size[0] / land.size[1], least=12)  # so circles are round
    surface = _cube(land, [*under_surface, *_walkers(*walks, draped=True)])

    keys = [
        plot.Key("straight", Lines([], "ink", 0.14, dashed=True)),
        plot.Key("shortest", Lines([], ACCENT, 0.26)),
    ]
    facts = plot.Label(shared.facts(land.metric, replace(cut.rows, origin=UNITS)), "muted")
    return plot.Scene(
        warning or _headline(*lengths(walks)),
        plot.Row([surface, plot.Column([page, plot.Legend(keys)])]),  # on a phone, the hill first
        note=(_subject(land), by(NOTES, "glyph")),
        details=plot.Column([plot.Legend(plot.class_keys(cut.rows.classes)), facts]),
        captions=[f"λ = {number(rise**-2, 2) if rise else '∞'}" for rise in land.rises],
        opening=OPENING,
        view=land.view,
        choices=[replace(GLYPHS, front=True)],
        hint="Play raises the hill. Drag A, B or the ground.",
        description="A plane beside the surface that the metric makes of it. On both, the "
        "straight line and the shortest route run from A to B.",
        speed=5,
    )


def _cube(land: Land, layers: list[Layer]) -> Panel:
    """A cube, so that slopes are true, cut down to what the tallest hill sweeps as it is turned."""
    side, tilt = 1.36 * land.size.max(), np.radians(land.view["elevation"])
    depths = np.linalg.norm(land.nodes - land.size / 2, axis=-1) * np.sin(tilt)
    bottom, top = -depths.max(), np.max(depths + land.hills[-1].heights * np.cos(tilt))
    middle = *land.size / 2, (bottom + top) / 2 / np.cos(tilt)
    x, y, z = (plot.bare((at - side / 2, at + side / 2)) for at in middle)
    title, aspect = "As the metric feels it", side / (top - bottom)
    return Panel("surface", x, y, layers, title, z, aspect, least=18, weight=1.6)


def _subject(land: Land) -> str:
    """What the height stands for."""
    classes = land.cut.rows.classes
    if not classes:
        return "Height is the prediction. "
    rest = " against the rest" if classes[2:] else ""
    aside = ", not the linear metric" if isinstance(land.metric, LinearMetric) else ""
    return f"Height is the odds of {classes[land.uphill]}{rest}{aside}. "


def _headline(straight: float, shortest: float) -> str:
    over, around = f"{straight:.1f}", f"{shortest:.1f}"
    if over == around:
        return f"From A to B is {over}, and no detour is worth taking"
    return f"Climbing counts: straight from A to B is {over}, but the way round is {around}"


def _walkers(straight: Array, route: Array, draped: bool = False) -> list[Layer]:
    """The two walks and their ends. Behind a hill the route still shows, faintly."""
    return [
        Lines(route, ACCENT, 0.26, alpha=0.3),
        *shared.walk_marks(straight, route, draped=draped),
        *shared.end_marks("A", straight[:1]),
        *shared.end_marks("B", straight[-1:]),
    ]
