"""explore.sandbox: a canvas of painted points, and the metric that is learned from them."""

from __future__ import annotations

from contextlib import suppress

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist

from relviz import plot
from relviz.equations import Array, Indices
from relviz.explore._base import Action, Changes, Exhibit, Gesture, Menu, Run, explorer
from relviz.explore._relevance import NEURONS, SIGMA
from relviz.metric import RelevanceMetric
from relviz.slices import GLYPHS, REACH, Rows, Slice, measure

CLASSES = ("c₁", "c₂", "c₃", "c₄")
PEN = plot.Choice("pen", "Pen", (*CLASSES, "eraser"), front=True, live=True)
NIB = 0.15  # the points' spacing along a stroke, and half the reach of spray and eraser
FAINT = 0.25  # a class's probability must vary by more than this to show a border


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
    points: ArrayLike = "example",
    *,
    rule: str = "likelihood",
    n_neurons: int | str = 16,
    sigma: float | str = "auto",
    random_state: int = 0,
) -> Exhibit:
    """Paint points of up to four classes, and see the posterior and the metric follow.

    The network learns from every point. None is held out, so no score is shown.

    Parameters
    ----------
    points : rows of (x, y, class), or "example"
        The drawing to start from, with x and y from −3 to 3 and the class from 0 to 3.
    rule, n_neurons, sigma, random_state
        As for `RelevanceMetric`. Under "likelihood", an "auto" σ is 0.5, which keeps borders soft.
    controls, **view
        The controls to offer, and the `details`, `pen` and `glyph` to open on.

    Returns
    -------
    view : Explorer
        Its `X` and `y` give the drawing back. `model` is None until there are two classes, and
        more points than classes.

    Examples
    --------
    >>> from relviz import explore
    >>> view = explore.sandbox([(-1, 0, 0), (-1, 1, 0), (1, 0, 1), (1, 1, 1)])
    >>> view.model.predict([[2, 0]])
    array([1])
    """
    drawing = _checked(_example() if isinstance(points, str) and points == "example" else points)
    X, y = drawing[:, :2], drawing[:, 2].astype(int)
    model = None
    if len(y) > len(set(y)) > 1:
        run.stage("Learning from the drawing…")
        model = RelevanceMetric(rule, n_neurons, sigma, random_state)
        if rule == "likelihood":  # both of the canvas's directions are to stay in play
            model.set_params(sparsity=0, sigma=0.5 if sigma == "auto" else sigma)
        model.fit(X, y)

    def respond(gesture: Gesture) -> Changes | None:
        if gesture.kind == "escape":
            return None
        return {"points": _painted(drawing, gesture.points, gesture.view["pen"]).round(2)}

    return Exhibit(_scene(model, X, y), model, {"X": X, "y": y}, respond=respond)


def _checked(points: ArrayLike) -> Array:
    """The drawing, as rows of (x, y, class)."""
    with suppress(TypeError, ValueError):
        drawing = np.array(points, dtype=float).reshape(len(np.atleast_1d(points)), 3)
        if np.abs(drawing).max(initial=0) <= REACH and set(drawing[:, 2]) <= {0, 1, 2, 3}:
            return drawing
    raise ValueError(
        "points must be rows of (x, y, class), with x and y in −3 to 3, and a class in 0 to 3."
    )


def _example() -> Array:
    """A blob inside an open ring."""
    rng, angles = np.random.default_rng(0), np.linspace(-0.3, 4.4, 50)
    ring = 1.8 * np.c_[np.cos(angles), np.sin(angles)] + rng.normal(0, 0.2, (50, 2))
    blob = rng.normal(0, 0.45, (30, 2))
    return np.c_[np.vstack([blob, ring]), np.repeat([0, 1], [30, 50])].round(2)


def _painted(drawing: Array, stroke: Array, pen: str) -> Array:
    """The drawing after a stroke. A quick hand leaves the same trace as a slow one."""
    along = np.r_[0, np.linalg.norm(np.diff(stroke, axis=0), axis=1).cumsum()]
    stops = np.linspace(0, along[-1], 1 + round(along[-1] / NIB))
    trace = np.column_stack([np.interp(stops, along, column) for column in stroke.T])
    if pen == "eraser":
        return drawing[cdist(drawing[:, :2], trace).min(axis=1) > 2 * NIB]
    if len(trace) > 1:  # a stroke sprays, and a tap does not
        trace += np.random.default_rng(len(drawing)).triangular(-2 * NIB, 0, 2 * NIB, trace.shape)
    return np.vstack([drawing, np.insert(trace.clip(-REACH, REACH), 2, CLASSES.index(pen), axis=1)])


def _headline(model: RelevanceMetric | None, X: Array, y: Indices) -> str:
    if len(set(y)) == 1:
        return "With only one class, no direction matters"
    if model is None:
        return "Nothing to learn yet: it takes a few points of two classes"
    if np.ptp(model.predict_proba(X), axis=0).max() < FAINT:
        return "The network finds no clear border between these classes"
    return "In this metric, distance grows across a border, not along it"


def _scene(model: RelevanceMetric | None, X: Array, y: Indices) -> plot.Scene:
    limits, colors = np.tile([-REACH, REACH], (2, 1)), plot.class_colors(len(CLASSES))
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
    note = f"Learned from {len(y):,} points. Far from them, it is a guess." if model else ""
    panels = [
        cut.panel("canvas", canvas, title="The points", action="paint", least=16),
        cut.panel("metric", learned, title="Where distance grows", least=16),
    ]
    return plot.Scene(
        _headline(model, X, y),
        plot.Column([plot.Row(panels), plot.Legend(plot.class_keys(CLASSES))]),
        note,
        choices=[PEN, GLYPHS],
        hint="Paint among the points. The metric follows when you lift the pen.",
        description="Painted points beside the metric learned from them.",
    )
