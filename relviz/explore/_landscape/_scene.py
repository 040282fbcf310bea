"""The surface beside the page: the same ground, glyphs and walks, from the side and from above."""

from dataclasses import replace

import numpy as np

from relviz import plot
from relviz.equations import Array, landscape_height, shares
from relviz.explore import _relevance as shared
from relviz.explore._landscape._hill import Hill
from relviz.metric import LinearMetric, Metric
from relviz.plot import ACCENT, BLACK, Layer, Lines, Panel, by, number
from relviz.slices import GLYPHS, Slice

CELLS = 48  # along each side of the surface
DENSITY = 12  # glyphs along each side
TALLNESS = np.linspace(0, 2 / 3, 13)  # at each frame, the hill's height over the ground's width
ELEVATION = 32  # of the camera, in degrees
OPENING = 9
UNITS = "Lengths are on the surface, in standard deviations. Times √λ, they are those of J + λI."
NOTES = (
    "Segments run uphill, across the border. The steeper, the longer.",
    "Ellipses are circles on the slope, so they lie along the border.",
)


class Land:
    """A metric on a slice, as a hill at each frame. Places on a hill are in standard units."""

    def __init__(self, metric: Metric, cut: Slice, uphill: int) -> None:
        self.metric, self.cut, self.uphill = metric, cut, uphill
        self.unit = metric.scale_[list(cut.plane)]
        self.size = size = cut.span / self.unit
        nodes = np.indices((CELLS + 1, CELLS + 1)).transpose(1, 2, 0) * size / CELLS  # [across, up]
        angles = self._angles(cut.lift(self.on_page(nodes).reshape(-1, 2))).reshape(CELLS + 1, -1)
        angles -= angles.min()
        # 1/√λ at each frame. A model that says almost nothing stays almost flat.
        self.rises = TALLNESS * size.max() / max(angles.max(), 1)
        self.hills = [Hill(rise * angles, size) for rise in self.rises]

        # The camera has the high ground at the back, where it hides least.
        across, up = shares(angles.ravel()) @ (nodes.reshape(-1, 2) / size - 0.5)
        self.azimuth = round(np.degrees(np.arctan2(across, up + 0.08))) - 20

        odds = cut.rows.shares(metric, cut.lift(cut.grid(CELLS)))
        colors = plot.class_shades(odds, 0.7).reshape(CELLS, CELLS, 3)  # [up, across]
        page: list[Layer] = [cut.image(colors)]
        if not cut.rows.world:
            page.append(cut.rows.dots(cut.plane))
        surface = [_ground(nodes, angles, colors.swapaxes(0, 1), self.rises)]
        for glyph, xyz, width in zip(GLYPHS.options, self._glyphs(), (0.11, 0.07), strict=True):
            when = {"glyph": glyph}
            lines = Lines(by(xyz, "frame"), BLACK, width, alpha=0.6, name=glyph, when=when)
            page.append(replace(lines, xy=by(self.on_page(xyz), "frame")))
            surface.append(replace(lines, draped=True))
        aspect = size[0] / size[1]  # so that circles are round
        self.page = replace(cut.panel("page", page, title="On the page", least=12), aspect=aspect)
        self.surface = _cube(nodes, self.hills[-1], surface)

    def on_page(self, points: Array) -> Array:
        """Points of a hill, seen from above in the variables' own units."""
        return self.cut.limits[:, 0] + points[..., :2] * self.unit

    def on_ground(self, xy: Array) -> Array:
        """The inverse of `on_page`. A point off the page goes to its edge."""
        return ((xy - self.cut.limits[:, 0]) / self.unit).clip(0, self.size)

    def _angles(self, points: Array) -> Array:
        """θ = √λ h at points of the whole space. For a regressor it is f/σ."""
        metric, rows = self.metric, self.cut.rows
        if not rows.classes:
            return metric.geometry_.posteriors(metric.scaled(points))
        return landscape_height(rows.shares(metric, points)[:, self.uphill].clip(0, 1), 1)

    def _glyphs(self) -> tuple[Array, Array]:
        """Segments down the slopes, and circles on them. Each is (frames, places, vertices, 3)."""
        places, radius = self.on_ground(self.cut.grid(DENSITY)), 0.36 * self.size.min() / DENSITY
        slopes = self.hills[-1].geometry_.factors(places)
        half = 1.3 * radius * slopes / np.linalg.norm(slopes, axis=-1).max().clip(1)
        sticks = places[:, None] + np.linspace(-1, 1, 5)[:, None] * half
        segments = np.array([hill.lift(sticks) for hill in self.hills])
        return segments, np.array([hill.circles(places, radius) for hill in self.hills])


def _ground(nodes: Array, angles: Array, colors: Array, rises: Array) -> Layer:
    """One mesh for all frames, with walls down to the floor."""
    rim = (1, 1), (1, 1), (0, 0)
    colors = np.pad(colors, rim, "edge").reshape(-1, 3)
    xyz = np.dstack([np.pad(nodes, rim, "edge"), np.pad(angles, 1)])
    faces = np.stack([xyz[:-1, :-1], xyz[1:, :-1], xyz[1:, 1:], xyz[:-1, 1:]], axis=2)
    return plot.Surface(faces.reshape(-1, 4, 3), colors, 1, by(rises, "frame"), name="ground")


def _cube(nodes: Array, tallest: Hill, layers: list[Layer]) -> Panel:
    """A cube, so that slopes are true, cut down to what the tallest hill sweeps as it is turned."""
    side, tilt = 1.36 * tallest.size.max(), np.radians(ELEVATION)
    depths = np.linalg.norm(nodes - tallest.size / 2, axis=-1) * np.sin(tilt)
    bottom, top = -depths.max(), np.max(depths + tallest.heights * np.cos(tilt))
    middle = *tallest.size / 2, (bottom + top) / 2 / np.cos(tilt)
    x, y, z = (plot.bare((at - side / 2, at + side / 2)) for at in middle)
    title, aspect = "As the metric feels it", side / (top - bottom)
    return Panel("surface", x, y, layers, title, z, aspect, least=18, weight=1.6)


def picture(land: Land, walks: Array, warning: str) -> plot.Scene:
    """The land with the straight line and the route of one frame. `walks` is (2, stops, 3)."""
    rows = land.cut.rows
    page = _with_walks(land.page, land.on_page(walks))
    surface = _with_walks(land.surface, walks, draped=True)
    keys = [
        plot.Key("straight", Lines([], "ink", 0.14, dashed=True)),
        plot.Key("shortest", Lines([], ACCENT, 0.26)),
    ]
    facts = plot.Label(shared.facts(land.metric, replace(rows, origin=UNITS)), "muted")
    return plot.Scene(
        warning or _headline(*shared.lengths(walks)),
        plot.Row([surface, plot.Column([page, plot.Legend(keys)])]),  # on a phone, the hill first
        note=(_subject(land), by(NOTES, "glyph")),
        details=plot.Column([plot.Legend(plot.class_keys(rows.classes)), facts]),
        captions=[f"λ = {number(rise**-2, 2) if rise else '∞'}" for rise in land.rises],
        opening=OPENING,
        view={"azimuth": land.azimuth, "elevation": ELEVATION},
        choices=[replace(GLYPHS, front=True)],
        hint="Play raises the hill. Drag A, B or the ground.",
        description="A plane beside the surface that the metric makes of it. On both, the "
        "straight line and the shortest route run from A to B.",
        speed=5,
    )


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


def _with_walks(panel: Panel, walks: Array, draped: bool = False) -> Panel:
    """The panel with the two walks and their ends. Behind a hill the route still shows, faintly."""
    straight, route = walks
    marks = [
        Lines(route, ACCENT, 0.26, alpha=0.3),
        *shared.walk_marks(straight, route, draped=draped),
        *shared.end_marks("A", straight[:1]),
        *shared.end_marks("B", straight[-1:]),
    ]
    return replace(panel, layers=[*panel.layers, *marks])
