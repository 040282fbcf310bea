"""explore.warp: a smooth warp of the inputs changes Euclidean lengths, and not those under J."""

from dataclasses import replace
from typing import Any

import numpy as np

from relviz import plot
from relviz.datasets import World
from relviz.equations import Array
from relviz.explore._base import NEW_SEED, Exhibit, Run, explorer
from relviz.explore._relevance import DATA, GLYPHS, Slice, framed, get_rows, measure
from relviz.metric import RelevanceMetric
from relviz.plot import ACCENT, GREEN, Lines, Points, Text

STRENGTHS = np.linspace(0, 1, 21).round(2)  # one for each frame
LEARNED_AT = (0, 10, 20)  # frames
N_NEURONS = 16  # twice the usual, since a warped border has more bends
EDGE = 3.5  # of the pictures, which must hold the stretched route
ROUTE = np.linspace((0, 0), (1.55, 0.5), 201)  # from A to B, before the warp


class Warped(World):
    """A slice of a world, scaled to run from −3 to 3 and then bent.

    Its J comes from the bent posterior, with no knowledge of the old J or of the warp.
    """

    def __init__(self, cut: Slice, strength: float) -> None:
        super().__init__(self._bent, 2)
        self.cut, self.strength = cut, strength
        self.world: Any = cut.rows.world
        self.centre, self.unit = cut.limits.mean(axis=1), cut.span / 6

    @property
    def blend_(self) -> float:  # type: ignore[override]
        return self.world.blend_

    @property
    def _step(self) -> Array:  # type: ignore[override]
        return np.full(2, self.world._step[list(self.cut.plane)].max())  # the bend mixes the two

    def forward(self, xy: Array) -> Array:
        (x, y), a = np.moveaxis(xy, -1, 0), self.strength
        u = x * np.exp(0.5 * a) + 0.6 * a * np.sin(1.3 * y)
        return np.stack([u, y * np.exp(-0.2 * a) + 0.8 * a * np.sin(0.9 * u)], axis=-1)

    def carry(self, X: Array) -> Array:
        """Rows of the whole world, bent in the slice's two variables."""
        X, plane = X.copy(), self.cut.plane
        X[:, plane] = self.forward((X[:, plane] - self.centre) / self.unit)
        return X

    def unscaled(self, xy: Array) -> Array:
        return self.cut.lift(xy * self.unit + self.centre)

    def _bent(self, uv: Array) -> Array:
        (u, v), a = uv.T, self.strength
        y = (v - 0.8 * a * np.sin(0.9 * u)) * np.exp(0.2 * a)
        xy = np.column_stack([(u - 0.6 * a * np.sin(1.3 * y)) * np.exp(-0.5 * a), y])
        # A world with a sampler may mean nothing far from its rows.
        return self.world.predict_proba(self.unscaled(xy.clip(-3, 3) if self.world.sampler else xy))

    def seen(self) -> Slice:
        rows, plane = self.cut.rows, list(self.cut.plane)
        rows = replace(rows, X=self.carry(rows.X)[:, plane], names=[rows.names[i] for i in plane])
        return Slice(replace(rows, middle=np.zeros(2), limits=np.tile([-EDGE, EDGE], (2, 1))))


@explorer(controls={"world": DATA, "random_state": NEW_SEED}, front=("world",))
def warp(
    run: Run, *, world: Any = "cylinder", n_samples: int = 5000, random_state: int = 0
) -> Exhibit:
    """Bend the inputs smoothly, and see that lengths in the relevance metric stay as they were.

    The frames raise the warp of the two most relevant variables from none to full. The true metric
    is exactly invariant. Metrics learned from `n_samples` warped rows are roughly so, and `model`
    is the one at full warp. `view` takes `frame` and `glyph`.
    """
    rows = get_rows(run, None, None, world, n_samples, False, random_state)
    truth: Any = rows.world
    across, up = sorted(np.argsort(-truth.feature_importances_.round(3), kind="stable")[:2])
    warps, learned = [Warped(Slice(rows, (across, up)), strength) for strength in STRENGTHS], []
    for bent in (warps[k] for k in LEARNED_AT):
        run.stage("Learning from the warped rows…", 0.8 * bent.strength)
        model = RelevanceMetric(n_neurons=N_NEURONS, random_state=random_state)
        model.fit(bent.carry(rows.X), rows.y)
        learned.append((bent.strength, _length(bent.carry(bent.unscaled(ROUTE)), model)))
    return Exhibit(_scene(warps, learned, rows.origin), model)


def _length(route: Array, metric: Any = None) -> float:
    """Σ √(δᵀ J δ) over the route's short steps δ. With no metric, J is the identity."""
    steps = np.diff(route, axis=0)
    if metric is not None:
        steps = np.einsum("ncd,nd->nc", metric.metric_factor(route[:-1] + steps / 2), steps)
    return float(np.linalg.norm(steps, axis=1).sum())


def _headline(flat: Array, true: Array, frame: int) -> str:
    if not frame:
        return "Before the warp: one route, measured in two ways"
    longer = f"The warp makes the route {flat[frame] / flat[0]:.1f} times as long"
    if true.max() < 0.005:
        return f"{longer}; the odds never change on it, so J gives it no length"
    if abs(true[frame] - true[0]) > 0.02 * true.max():
        return f"{longer}; this border is too sharp to measure J across it"
    return f"{longer}, but not in the metric"


def _scene(warps: list[Warped], learned: list[tuple[float, float]], origin: str) -> plot.Scene:
    routes, cuts = np.array([bent.forward(ROUTE) for bent in warps]), [w.seen() for w in warps]
    flat, true = np.array(list(map(_length, routes))), np.array(list(map(_length, routes, warps)))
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
    up = plot.Axis((0, 1.1 * max(flat.max(), true.max(), *(d for _, d in learned))))
    curves = [
        *plot.growing(STRENGTHS, flat, "ink", "ruler", name="euclidean"),
        *plot.growing(STRENGTHS, true, GREEN, "relevance", name="true"),
        Points(learned, None, 0.7, GREEN, name="learned", when={"details": 1}),
    ]
    lengths = plot.Panel(
        "lengths", across, up, curves, "Length from A to B", height=14, frame="axes"
    )
    notes = [
        f"By the ruler, {flat[0]:.2f} becomes {flat[k]:.2f}. "
        f"In the relevance metric, {true[0]:.2f} becomes {true[k]:.2f}."
        for k in range(len(warps))
    ]
    return plot.Scene(
        plot.by([_headline(flat, true, k) for k in range(len(warps))], "frame"),
        plot.Row([*panels, replace(lengths, least=14, weight=0.95)]),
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
