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
from relviz.slices import GLYPHS, Slice, framed, measure

STRENGTHS = np.linspace(0, 1, 21).round(2)  # one for each frame
EDGE = 3.5  # of the pictures, which must hold the stretched route
ROUTE = np.linspace((0, 0), (1.55, 0.5), 201)  # from A to B, before the warp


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

    def unscaled(self, xy: Array) -> Array:
        """Points of the scaled slice, before the warp, as rows of the whole world."""
        return self.cut.lift(xy * self.unit + self.centre)

    def _bent_posterior(self, uv: Array) -> Array:
        """p(c|x) at bent points, by undoing `forward`."""
        (u, v), a = uv.T, self.strength
        y = (v - 0.8 * a * np.sin(0.9 * u)) * np.exp(0.2 * a)
        xy = np.column_stack([(u - 0.6 * a * np.sin(1.3 * y)) * np.exp(-0.5 * a), y])
        # A world with a sampler may mean nothing far from its rows.
        return self.world.predict_proba(self.unscaled(xy.clip(-3, 3) if self.world.sampler else xy))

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
    across, up = sorted(ranked(rows.world.feature_importances_, 3)[:2])
    warps = [Warped(rows.world, Slice(rows, (across, up)), strength) for strength in STRENGTHS]
    learned = []
    for bent in warps[::10]:
        run.stage("Learning from the warped rows…", 0.8 * bent.strength)
        # Twice the usual number of neurons, since a warped border has more bends.
        model = RelevanceMetric(n_neurons=16, random_state=random_state)
        model.fit(bent.carry(rows.X), rows.y)
        learned.append((bent.strength, _length(bent.carry(bent.unscaled(ROUTE)), model)))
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


def _scene(warps: list[Warped], learned: list[tuple[float, float]], origin: str) -> plot.Scene:
    routes, cuts = np.array([bent.forward(ROUTE) for bent in warps]), [w.picture() for w in warps]
    ruler, true = np.array(list(map(_length, routes))), np.array(list(map(_length, routes, warps)))
    fields = measure(warps[:1], cuts[:1], 13, 48), measure(warps, cuts, 13, 48)
    lines = np.stack(np.meshgrid(np.linspace(-6, 6, 61), np.arange(-5, 6)), axis=-1)
    grids = np.array([bent.forward(np.vstack([lines, lines[..., ::-1]])) for bent in warps])
    panels = []
    for name, field in zip(("before", "after"), fields, strict=True):
        shading, *glyphs = field.layers(fields[1].scale())
        route, ends = routes[: len(field.shades)], routes[: len(field.shades), [0, -1]]
        layers = [
            *(shading, Lines(framed(grids[: len(route)], 3), plot.WHITE, 0.07), *glyphs),
            Lines(framed(route, 2), ACCENT, 0.28, name="route"),
            Points(framed(ends, 2), ACCENT, 0.7, plot.WHITE),
            Text(framed(ends, 2), ["A", "B"], ACCENT, "center", (0, 1.1), bold=True, halo=True),
        ]
        panels.append(cuts[0].panel(name, layers, title=f"{name.title()} the warp"))

    across = plot.Axis((-0.05, 1.05), "warp", {0: "none", 1: "full"})
    up = plot.Axis((0, 1.1 * max(ruler.max(), true.max(), *(d for _, d in learned))))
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
        f"By the ruler, {ruler[0]:.2f} becomes {ruler[k]:.2f}. "
        f"In the relevance metric, {true[0]:.2f} becomes {true[k]:.2f}."
        for k in range(len(warps))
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
        description=f"The classes, the metric and a route, before and after a warp. {notes[-1]}",
        speed=10,
    )
