"""explore.sandbox: a canvas of painted points, and the metric that is learned from them."""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

from relviz import plot
from relviz.equations import Array, Indices
from relviz.explore._base import Action, Exhibit, Gesture, Menu, Run, explorer
from relviz.explore._relevance import GLYPHS, NEURONS, SIGMA, Rows, Slice, measure
from relviz.fitting import check_finite
from relviz.metric import RelevanceMetric

CLASSES = ("c₁", "c₂", "c₃", "c₄")
PEN = plot.Choice("pen", "Pen", (*CLASSES, "eraser"), front=True)
EDGE = 3
SPACING, SPRAY, ERASER = 0.15, 0.12, 0.3  # along a stroke, around it, and the eraser's reach
FEW = 5  # points a class
FAINT = 0.25  # a class's probability must vary by more than this to make a border


@explorer(
    controls={
        "points": Action("Clear", lambda _: {"points": ()}),
        "rule": Menu("Rule", ("likelihood", "batch")),
        "n_neurons": NEURONS,
        "sigma": SIGMA,
    },
    front=("points",),
)
def sandbox(
    run: Run,
    points: Any = "example",
    *,
    rule: str = "likelihood",
    n_neurons: int | str = 16,
    sigma: float | str = "auto",
    random_state: int = 0,
) -> Exhibit:
    """Paint points of up to four classes, and see the posterior and the metric follow.

    `points` is the drawing to start from: rows of (x, y, class), with x and y from −3 to 3 and the
    class from 0 to 3. The explorer's `X` and `y` give the drawing back, and `model` is None while
    there is too little to learn from. `view` takes `pen` and `glyph`.
    """
    X, y = _unpacked(_example() if isinstance(points, str) and points == "example" else points)
    model = None
    if len(y) > len(set(y)) > 1:
        run.stage("Learning from the drawing…")
        model = RelevanceMetric(rule, n_neurons, sigma, random_state)
        model.set_params(**{"sparsity": 0} if rule == "likelihood" else {}).fit(X, y)

    def respond(gesture: Gesture) -> dict[str, Any] | None:
        if gesture.kind == "escape":
            return None
        return {"points": _painted(X, y, gesture.points, gesture.view.get("pen", CLASSES[0]))}

    controls = {"sigma": replace(SIGMA, auto=model.sigma_)} if model else {}
    return Exhibit(_scene(model, X, y), model, {"X": X, "y": y}, controls, respond)


def _unpacked(points: Any) -> tuple[Array, Indices]:
    try:
        rows = np.array(points, dtype=float) if len(points) else np.empty((0, 3))
    except (TypeError, ValueError):
        rows = np.empty(0)
    if rows.ndim != 2 or rows.shape[1] != 3 or not np.isin(rows[:, 2], range(len(CLASSES))).all():
        raise ValueError("points must be rows of (x, y, class), with classes from 0 to 3.")
    if (np.abs(rows[:, :2]) > EDGE).any():
        raise ValueError("points must lie on the canvas, with x and y from −3 to 3.")
    return check_finite(rows[:, :2], "xy"), rows[:, 2].astype(int)


def _example() -> list[tuple[float, float, int]]:
    """A blob inside an open ring."""
    rng, angles = np.random.default_rng(0), np.linspace(-0.3, 4.4, 50)
    ring = 1.8 * np.column_stack([np.cos(angles), np.sin(angles)]) + rng.normal(0, 0.2, (50, 2))
    blob = rng.normal(0, 0.45, (30, 2))
    return [(u, v, c) for c, dots in enumerate((blob, ring)) for u, v in dots.round(2).tolist()]


def _painted(X: Array, y: Indices, stroke: Array, pen: str) -> list[tuple[float, float, int]]:
    """The drawing after a stroke. A quick hand leaves the same trace as a slow one."""
    along = np.r_[0, np.linalg.norm(np.diff(stroke, axis=0), axis=1).cumsum()]
    stops = np.linspace(0, along[-1], 1 + round(along[-1] / SPACING))
    trace = np.column_stack([np.interp(stops, along, column) for column in stroke.T])
    if pen in CLASSES:
        trace += np.random.default_rng(len(y)).normal(0, SPRAY * (len(trace) > 1), trace.shape)
        X = np.vstack([X, trace.clip(-EDGE, EDGE).round(2)])
        y = np.r_[y, [CLASSES.index(pen)] * len(trace)]
    else:
        kept = cdist(X, trace).min(axis=1) > ERASER
        X, y = X[kept], y[kept]
    return [(u, v, c) for (u, v), c in zip(X.tolist(), y.tolist(), strict=True)]


def _findings(model: Any, X: Array, y: Indices) -> tuple[str, str]:
    """The headline, and the line under it."""
    count = f"{len(y):,} point{'s' * (len(y) != 1)}"
    if not len(y):
        return "The canvas is empty", "A metric needs points of at least two classes."
    if len(set(y)) == 1:
        return "With only one class, no direction matters", f"{count}. It takes a second class."
    if model is None:
        return "One point of each class is too few to learn from", f"{count}. It takes more."
    p, told = model.predict_proba(X), model.predict(X)
    note = f"The network gets {plot.percent(np.mean(told == y))} of the {count} right."
    flat = np.ptp(p, axis=0).max() < FAINT or len(set(told)) == 1
    if len(y) < FEW * len(model.classes_):
        return f"With so few points, {'no border shows' if flat else 'the border is a guess'}", note
    if flat:
        return "The network finds no clear border between these classes", note
    lost = [CLASSES[c] for c in model.classes_ if c not in told]
    note += f" {' and '.join(lost)} won no region." * bool(lost)
    return "In this metric, distance grows across a border, not along it", note


def _scene(model: Any, X: Array, y: Indices) -> plot.Scene:
    limits, colors = np.tile([-EDGE, EDGE], (2, 1)), plot.class_colors(len(CLASSES))
    rows = Rows(X, y, X, y, ("x", "y"), np.arange(4), CLASSES, np.zeros(2), np.ones(2), limits)
    cut, under, learned = Slice(rows), [], []
    if model is not None:
        field = measure([model], [cut], 21, 80)
        under, learned = [field.shading(0.15)], field.layers()
    pens = [
        plot.Points([], color, name="pen", when={"pen": pen})
        for pen, color in zip(PEN.options, [*colors, "faint"], strict=True)
    ]
    canvas = [*pens, *under, plot.Points(X, [colors[c] for c in y], 0.65, "paper", name="drawing")]
    headline, note = _findings(model, X, y)
    panels = [
        cut.panel("canvas", canvas, title="The points", action="paint", least=16),
        cut.panel("metric", learned, title="Segments: where distance grows", least=16),
    ]
    return plot.Scene(
        headline,
        plot.Column([plot.Row(panels), plot.Legend(plot.class_keys(CLASSES))]),
        note,
        choices=[PEN, GLYPHS],
        hint="Paint among the points. The metric follows when you lift the pen.",
        description=f"Painted points beside the metric learned from them. {headline}. {note}",
    )
