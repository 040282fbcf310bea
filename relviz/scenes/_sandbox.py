"""A canvas of painted points, and the posterior and metric learned from them."""

from typing import Any

import numpy as np

from relviz.scenes._field import GLYPHS, field_key, field_layers, measure
from relviz.scenes._parts import notes
from relviz.scenes._scene import Choice, Image, Layer, Points, Scene, Text
from relviz.scenes._space import Section, Space
from relviz.scenes._style import class_colors, subscript

CLASSES = [f"c{subscript(c)}" for c in range(1, 5)]
PEN = Choice("pen", "Pen", [*CLASSES, "eraser"])
CANVAS = Space(("x", "y"), CLASSES, np.zeros(2), np.ones(2))
BOXES = (44, 22, 360, 360), (466, 22, 360, 360)


class _AllClasses:
    """A metric whose posterior has a column for every pen, so that each keeps its colour."""

    def __init__(self, model: Any) -> None:
        self.model, self.metric_factor, self.blend_ = model, model.metric_factor, model.blend_

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        return self.model.predict_proba(X) @ np.eye(len(CLASSES))[self.model.classes_]


def sandbox_scene(model: Any, X: np.ndarray, y: np.ndarray) -> Scene:
    """`y` numbers the pens from 0. `model` is None while there is too little to learn from."""
    section, colors = Section(CANVAS, (0, 1), CANVAS.middle), class_colors(len(CLASSES))
    pens = [
        Points([], color, name="pen", when={"pen": name})
        for name, color in zip(PEN.options, [*colors, "#8a8a8a"], strict=True)
    ]
    drawing = Points(X, [colors[c] for c in y], 7, "paper", name="drawing")
    scale = 1.0
    field: list[Layer] = [Text((0, 0), "Paint points of at least two classes.", align="center")]
    under: list[Layer] = []
    if model is not None:
        measured = measure([(_AllClasses(model), section)], 21, 80)
        field = field_layers(measured, scale := measured.scale())
        shade = np.concatenate([measured.shade[0], np.full((80, 80, 1), 0.25)], axis=-1)
        under = [Image(shade, section.extent, smooth=True)]
    panels = [
        section.panel(
            BOXES[0], [*pens, *under, drawing], title="Paint here", action="paint", name="canvas"
        ),
        section.panel(BOXES[1], field, title="The learned metric", name="metric"),
        *field_key((8, 424, 828, 34), CANVAS, scale),
        notes(
            (8, 462, 828, 16),
            f"{len(X):,} points. The metric is refitted each time you lift the pen.",
        ),
    ]
    description = (
        f"A canvas with {len(X)} painted points of {len(set(y))} classes, beside the class "
        "probabilities and the metric that are learned from them."
    )
    return Scene(panels, description, choices=[PEN, GLYPHS])
