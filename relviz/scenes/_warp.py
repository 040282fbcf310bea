"""A world seen through a smooth warp of x and y: Euclidean lengths change, and J's do not."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from relviz.scenes._field import GLYPHS, field_key, field_layers, measure
from relviz.scenes._parts import growing, legend, notes
from relviz.scenes._scene import Axis, Box, Layer, Lines, Panel, Points, Scene, Text, by
from relviz.scenes._space import Section, Space
from relviz.scenes._style import ACCENT, PALETTE, WHITE, subscript, wrap

STRENGTHS = np.linspace(0, 1, 21).round(2)  # one for each frame
ROUTE = np.linspace((0, 0, 0), (1.55, 0.5, 0), 101)  # from A to B, before the warp
GREEN, SKY = PALETTE[2], PALETTE[4]


@dataclass(frozen=True)
class Warped:
    """`world` in new coordinates. Its J comes from the warped posterior, not from the old J."""

    world: Any
    strength: float

    @property
    def blend_(self) -> float:
        return self.world.blend_

    def forward(self, X: np.ndarray) -> np.ndarray:
        (x, y, z), a = np.moveaxis(X, -1, 0), self.strength
        u = x * np.exp(0.5 * a) + 0.6 * a * np.sin(1.3 * y)
        return np.stack([u, y * np.exp(-0.2 * a) + 0.8 * a * np.sin(0.9 * u), z], axis=-1)

    def backward(self, X: np.ndarray) -> np.ndarray:
        (u, v, z), a = np.moveaxis(X, -1, 0), self.strength
        y = (v - 0.8 * a * np.sin(0.9 * u)) * np.exp(0.2 * a)
        return np.stack([(u - 0.6 * a * np.sin(1.3 * y)) * np.exp(-0.5 * a), y, z], axis=-1)

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        return self.world.predict_proba(self.backward(X))

    def metric_factor(self, X: np.ndarray) -> np.ndarray:
        """F with J = FᵀF: the slopes of 2√p(c|x), by central differences."""
        ahead, behind = (
            np.sqrt([self.predict_proba(X + step) for step in h * np.eye(3)]) for h in (1e-5, -1e-5)
        )
        return np.moveaxis(ahead - behind, 0, -1) / 1e-5


def route_length(route: np.ndarray, metric: Any = None) -> float:
    """Σ √(δᵀ J δ) over the route's short steps δ. With no metric, J is the identity."""
    steps = np.diff(route, axis=0)
    if metric is not None:
        steps = np.einsum("ncd,nd->nc", metric.metric_factor(route[:-1] + steps / 2), steps)
    return float(np.linalg.norm(steps, axis=1).sum())


def warp_scene(world: Any, learned: Mapping[float, Any]) -> Scene:
    """`learned` holds, for a few strengths, a metric that was fitted to the warped rows."""
    warps = [Warped(world, strength) for strength in STRENGTHS]
    classes = [f"c{subscript(c + 1)}" for c in world.classes_]
    space = Space(("x", "y", "z"), classes, np.zeros(3), np.ones(3), 3.6)
    section = Section(space, (0, 1), space.middle)
    views = {"before": [warps[0]] * len(warps), "after": warps}
    fields = {name: measure([(w, section) for w in views[name]], 19, 56) for name in views}
    scale = fields["after"].scale()
    flat = np.array([route_length(w.forward(ROUTE)) for w in warps])
    true = np.array([route_length(w.forward(ROUTE), w) for w in warps])
    fitted = [(a, route_length(Warped(world, a).forward(ROUTE), m)) for a, m in learned.items()]
    stories = [
        f"From A to B, the Euclidean length was {flat[0]:.2f} and is now {flat[k]:.2f}. "
        f"The length under the true J was {true[0]:.2f} and is now {true[k]:.2f}.\n"
        "Each J is worked out from the shading of its own panel, with no knowledge of the warp."
        for k in range(len(warps))
    ]
    marks = [("route", Lines([], ACCENT, 3)), ("the old grid", Lines([], SKY, 1))]
    panels = [
        *(
            section.panel(
                (left, 22, 262, 262),
                [*field_layers(fields[name], scale), *_drawing(views[name])],
                title=f"{name.title()} the warp",
                name=name,
            )
            for name, left in (("before", 44), ("after", 354))
        ),
        *_lengths((668, 22, 160, 262), flat, true, fitted),
        *field_key((8, 384, 828, 34), space, scale, marks),
        notes((8, 430, 828, 48), by([wrap(story, 828) for story in stories], "frame")),
    ]
    description = (
        "The class probabilities and the metric, before and after a smooth warp of the plane. A "
        f"route's Euclidean length goes from {flat[0]:.2f} to {flat[-1]:.2f}, and its length in "
        f"the relevance metric from {true[0]:.2f} to {true[-1]:.2f}."
    )
    captions = [f"warp {strength:.0%}" for strength in STRENGTHS]
    return Scene(panels, description, captions, len(captions) - 1, [GLYPHS])


def _drawing(warps: list[Warped]) -> list[Layer]:
    """A square grid and the route, as each warp carries them."""
    along, across = np.meshgrid(np.linspace(-6, 6, 61), np.arange(-5, 6))
    lines = np.stack([along, across, 0 * along], axis=-1)
    grid = np.concatenate([lines, lines[..., [1, 0, 2]]])
    grids, routes = (np.array([w.forward(xy)[..., :2] for w in warps]) for xy in (grid, ROUTE))
    names = [
        Text(by(routes[:, end], "frame"), name, offset=(6, 12), bold=True, halo=True)
        for name, end in (("A", 0), ("B", -1))
    ]
    return [
        Lines(by(grids, "frame"), SKY, 0.8, alpha=0.6),
        Lines(by(routes, "frame"), ACCENT, 3, name="route"),
        Points(by(routes[:, [0, -1]], "frame"), ACCENT, 8, WHITE),
        *names,
    ]


def _lengths(box: Box, flat: np.ndarray, true: np.ndarray, fitted: Any) -> list[Panel]:
    euclidean = growing(STRENGTHS, flat, "faint", name="euclidean")
    relevance = growing(STRENGTHS, true, GREEN, name="true")
    dots = Points(fitted, None, 8, "ink", name="learned")
    across = Axis((-0.06, 1.06), "warp", {0: "0", 0.5: "50%", 1: "100%"})
    up = Axis((0, 1.1 * max(flat.max(), true.max())), "length")
    entries = [("Euclidean", euclidean[0]), ("true J", relevance[0]), ("J learned afresh", dots)]
    return [
        Panel(box, across, up, [*euclidean, *relevance, dots], "From A to B", name="lengths"),
        legend((box[0], 326, box[2], 48), entries),
    ]
