"""explore.sandbox"""

from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

from relviz.estimators._checks import check_finite
from relviz.estimators._metric import RelevanceMetric
from relviz.explore._controls import action, menu, slider
from relviz.explore._explorer import Explorer, Shown
from relviz.explore._recipe import Exhibit, Progress, Recipe
from relviz.scenes._sandbox import CANVAS, CLASSES, sandbox_scene
from relviz.scenes._scene import Panel

SPRAY = 0.12  # how widely the pen scatters its points
ERASER = 0.3


class Sandbox(Explorer):
    """An explorer whose rows are painted. The drawing is `X` and `y`."""

    @property
    def X(self) -> np.ndarray:
        return _unpacked(self._wanted["points"])[0]

    @property
    def y(self) -> np.ndarray:
        return _unpacked(self._wanted["points"])[1]

    def _on_stroke(self, panel: Panel, points: np.ndarray) -> None:
        pen, drawing = self._player.view.get("pen", CLASSES[0]), self._wanted["points"]
        if pen in CLASSES:
            spray = np.random.default_rng(len(drawing)).normal(0, SPRAY, points.shape)
            dots = (points + spray * (len(points) > 1)).clip(-CANVAS.reach, CANVAS.reach).round(2)
            self.update(points=[*drawing, *((u, v, CLASSES.index(pen)) for u, v in dots.tolist())])
        else:
            kept = cdist(self.X, points).min(axis=1) > ERASER
            self.update(points=[point for point, keep in zip(drawing, kept, strict=True) if keep])


def sandbox(
    points: Any = "example",
    *,
    rule: str = "likelihood",
    n_neurons: int | str = 16,
    sigma: float | str = "auto",
    random_state: int | None = 0,
    controls: Shown = True,
    **view: Any,
) -> Sandbox:
    """Paint points of up to four classes, and see the posterior and the metric follow.

    `points` is the drawing to start from: rows of (x, y, class), with x and y from −3 to 3 and the
    class from 0 to 3. The explorer's `X` and `y` give the drawing back. `view` takes `pen` and
    `glyph`.
    """
    points = _example() if isinstance(points, str) and points == "example" else points

    def build(progress: Progress, points: Any, **settings: Any) -> Exhibit:
        X, y = _unpacked(points)
        progress.stage("Learning from the drawing…", 0.3)
        learnable = len(y) > len(set(y)) > 1
        model = RelevanceMetric(sparsity=0, **settings).fit(X, y) if learnable else None
        return Exhibit(sandbox_scene(model, X, y), model)

    offered = {
        "points": action("Clear", lambda _: ()),
        "rule": menu("Rule", ("likelihood", "batch"), 150),
        "n_neurons": slider("Neurons", (4, 8, 12, 16, 24, 32)),
        "sigma": slider("σ", ("auto", 0.1, 0.2, 0.3, 0.5, 0.7, 1, 2)),
    }
    return Sandbox(Recipe(sandbox, "", build), locals(), offered)


def _unpacked(points: Any) -> tuple[np.ndarray, np.ndarray]:
    rows = np.array(points, dtype=float) if len(points) else np.empty((0, 3))
    if rows.ndim != 2 or rows.shape[1] != 3 or not np.isin(rows[:, 2], range(len(CLASSES))).all():
        raise ValueError("points must be rows of (x, y, class), with classes from 0 to 3.")
    if (np.abs(rows[:, :2]) > CANVAS.reach).any():
        raise ValueError("points must lie on the canvas, with x and y from −3 to 3.")
    return check_finite(rows[:, :2], "xy"), rows[:, 2].astype(int)


def _example() -> list[tuple[float, float, int]]:
    """A blob inside an open ring."""
    rng, angles = np.random.default_rng(0), np.linspace(-0.3, 4.4, 50)
    ring = 1.8 * np.column_stack([np.cos(angles), np.sin(angles)]) + rng.normal(0, 0.2, (50, 2))
    blob = rng.normal(0, 0.45, (30, 2))
    return [(u, v, c) for c, dots in enumerate((blob, ring)) for u, v in dots.round(2).tolist()]
