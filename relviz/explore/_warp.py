"""explore.warp: a smooth warp of the inputs changes Euclidean lengths, and not those under J."""

from dataclasses import replace

import numpy as np

from relviz import plot
from relviz.datasets import World
from relviz.equations import Array
from relviz.explore._base import NEW_SEED, Exhibit, Run, explorer
from relviz.explore._relevance import DATA, get_rows, ranked
from relviz.metric import Metric, RelevanceMetric
from relviz.plot import ACCENT, GREEN, Lines, Points, Text
from relviz.slices import GLYPHS, Field, Slice, framed, measure

STRENGTHS = np.linspace(0, 1, 21).round(2)  # one for each frame
EDGE = 3.5  # of the pictures, which must hold the stretched route
ROUTE = np.linspace((0, 0), (1.55, 0.5), 201)  # from A to B, before the warp
LEVELS = np.stack(np.meshgrid(np.linspace(-6, 6, 61), range(-5, 6)), axis=-1)
GRID = np.vstack([LEVELS, LEVELS[..., ::-1]])  # lines across, and lines up


class Warped(World):
    """A slice of a world, scaled to run from −3 to 3 and then bent.

    Its J comes from the bent posterior, with no knowledge of the old J or of the warp.
    """

    def __init__(self, world: World, cut: Slice, strength: float) -> None:
        super().__init__(self._bent_posterior, 2)
        self.world, self.cut, self.strength = world, cut, strength
        self.centre, self.unit = cut.limits.mean(axis=1), cut.span / 6

    @property
    def blend_(self) -> float:  # type: ignore[override]
        return self.world.blend_

    @property
    def _step(self) -> Array:  # type: ignore[override]
        """The larger step of the two variables, since the bend mixes them."""
        return np.full(2, self.world.geometry_.step.take(self.cut.plane).max())

    def forward(self, xy: Array) -> Array:
        """The warp: stretch and shear across, then up. Each half is easily undone."""
        (x, y), a = np.moveaxis(xy, -1, 0), self.strength
        u = x * np.exp(0.5 * a) + 0.6 * a * np.sin(1.3 * y)
        return np.stack([u, y * np.exp(-0.2 * a) + 0.8 * a * np.sin(0.9 * u)], axis=-1)

    def carry(self, X: Array) -> Array:
        """Rows of the whole world, bent in the slice's two variables."""
        X, plane = X.copy(), self.cut.plane
        X[:, plane] = self.forward((X[:, plane] - self.centre) / self.unit)
        return X

    def _bent_posterior(self, uv: Array) -> Array:
        """p(c|x) at bent points, by undoing `forward`."""
        (u, v), a = uv.T, self.strength
        y = (v - 0.8 * a * np.sin(0.9 * u)) * np.exp(0.2 * a)
        xy = np.column_stack([(u - 0.6 * a * np.sin(1.3 * y)) * np.exp(-0.5 * a), y])
        if self.world.sampler:  # such a world may mean nothing far from its rows
            xy = xy.clip(-3, 3)
        return self.world.predict_proba(self.cut.lift(xy * self.unit + self.centre))

    def picture(self) -> Slice:
        """The plane on which the bent world is drawn."""
        rows, plane = self.cut.rows, list(self.cut.plane)
        rows = replace(rows, X=self.carry(rows.X)[:, plane], names=[rows.names[i] for i in plane])
        return Slice(replace(rows, middle=np.zeros(2), limits=np.tile([-EDGE, EDGE], (2, 1))))


@explorer(controls={"world": DATA, "random_state": NEW_SEED}, front=("world",))
def warp(
    run: Run, *, world: str | World = "cylinder", n_samples: int = 5000, random_state: int = 0
) -> Exhibit:
    """Bend the inputs smoothly, and see that lengths in the relevance metric stay as they were.

    The frames raise the warp of the two most relevant variables from none to full. The true metric
    is exactly invariant, and metrics learned from warped rows are roughly so.

    Parameters
    ----------
    world : str or datasets.World
        The problem to bend. Its other variables are held at their means.
    n_samples : int
        The rows from which networks learn at no warp, half and full. Details shows them.
    random_state : int
        The seed of those rows and networks.
    controls, **view
        The controls to offer, and the `frame`, `details` and `glyph` to open on.

    Returns
    -------
    view : Explorer
        Its `model` is the network that learned at full warp.

    Examples
    --------
    >>> from relviz import explore
    >>> explore.warp(n_samples=200).panels
    ['before', 'after', 'lengths']
    """
    rows = get_rows(run, None, None, world, n_samples, False, random_state)
    assert rows.world
    cut = Slice(rows, tuple(sorted(ranked(rows.world.feature_importances_, 3)[:2])))
    warps = [Warped(rows.world, cut, strength) for strength in STRENGTHS]
    run.stage("Learning from the warped rows…")
    learned = []
    for bent in warps[::10]:
        # A warped border has more bends, so it gets twice the usual number of neurons.
        model = RelevanceMetric(n_neurons=16, random_state=random_state)
        model.fit(bent.carry(rows.X), rows.y)
        learned.append((bent.strength, _length(cut.lift(bent.forward(ROUTE)), model)))
    return Exhibit(_scene(warps, learned, rows.origin), model)


def _length(route: Array, metric: Metric | None = None) -> float:
    """Σ √(δᵀ J δ) over the route's short steps δ. With no metric, J is the identity."""
    steps = np.diff(route, axis=0)
    if metric is not None:
        steps = np.einsum("ncd,nd->nc", metric.metric_factor(route[:-1] + steps / 2), steps)
    return float(np.linalg.norm(steps, axis=1).sum())


def _headline(ruler: Array, true: Array, frame: int) -> str:
    if not frame:
        return "Before the warp: one route, measured in two ways"
    longer = f"The warp makes the route {ruler[frame] / ruler[0]:.1f} times as long"
    if not np.isclose(true[frame], true[0], rtol=0.02, atol=0.005):
        return f"{longer}; this border is too sharp to measure J across it"
    return f"{longer}, but not in the metric"


def _plane(name: str, warps: list[Warped], field: Field, scale: float) -> plot.Panel:
    """The bent world under its grid and the route, with a frame for each warp."""
    grids, routes = (np.array([bent.forward(xy) for bent in warps]) for xy in (GRID, ROUTE))
    shading, *glyphs = field.layers(scale)
    ends = framed(routes[:, [0, -1]], 2)
    layers = [
        shading,
        Lines(framed(grids, 3), plot.WHITE, 0.07),
        *glyphs,
        Lines(framed(routes, 2), ACCENT, 0.28, name="route"),
        Points(ends, ACCENT, 0.7, plot.WHITE),
        Text(ends, ["A", "B"], ACCENT, "center", (0, 1.1), bold=True, halo=True),
    ]
    return field.cut.panel(name, layers, title=f"{name.title()} the warp")


def _scene(warps: list[Warped], learned: list[tuple[float, float]], origin: str) -> plot.Scene:
    before, after = (
        measure(some, [bent.picture() for bent in some], 13, 48) for some in (warps[:1], warps)
    )
    panels = [
        _plane("before", warps[:1], before, after.scale()),
        _plane("after", warps, after, after.scale()),
    ]
    ruler = np.array([_length(bent.forward(ROUTE)) for bent in warps])
    true = np.array([_length(bent.forward(ROUTE), bent) for bent in warps])
    across = plot.Axis((-0.05, 1.05), "warp", {0: "none", 1: "full"})
    up = plot.Axis((0, 1.1 * np.max([*ruler, *true, np.max(learned)])))
    curves = [
        *plot.growing(STRENGTHS, ruler, "ink", "ruler", name="euclidean"),
        *plot.growing(STRENGTHS, true, GREEN, "relevance", name="true"),
        Points(learned, None, 0.7, GREEN, name="learned", when={"details": 1}),
    ]
    lengths = plot.Panel(
        "lengths",
        across,
        up,
        curves,
        "Length from A to B",
        height=14,
        least=14,
        weight=0.95,
        frame="axes",
    )
    notes = [
        f"By the ruler, {ruler[0]:.2f} becomes {a:.2f}. "
        f"In the relevance metric, {true[0]:.2f} becomes {b:.2f}."
        for a, b in zip(ruler, true, strict=True)
    ]
    return plot.Scene(
        plot.by([_headline(ruler, true, k) for k in range(len(warps))], "frame"),
        plot.Row([*panels, lengths]),
        plot.by(notes, "frame"),
        plot.Label(
            "Each J is worked out from its own panel’s shading, with no knowledge of the warp. The "
            f"circles are networks that learned afresh from warped rows. {origin}"
        ),
        captions=[f"warp {plot.percent(strength)}" for strength in STRENGTHS],
        opening=len(warps) - 1,
        choices=[GLYPHS],
        description="The classes, the metric and a route, before and after a warp.",
        speed=10,
    )
