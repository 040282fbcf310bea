"""A test card: every kind of layer, each in its own colour and nowhere symmetric."""

import numpy as np

from relviz import plot
from relviz.plot import Axis, Panel, by

FAR = 1e9  # an offset that float32 could not hold
VIEW = {"azimuth": -90, "elevation": 0}
# Where each colour's centre of mass belongs at frame 1, worked out by hand: a panel, and the
# fractions of its width and height from the top left.
PLACES = {
    "#00ff00": ("flat", 7 / 8, 3 / 4),  # the bottom right cell of a 2 x 4 image
    "#0000ff": ("flat", 1 / 4, 1 / 4),  # a point
    "#ff00ff": ("flat", 3 / 4, 1 / 8),  # the first half of a line
    "#00ffff": ("flat", 1 / 4, 3 / 4),  # an ellipse
    "#ff0000": ("flat", 9 / 16, 1 / 2),  # the second of two shapes
    "#808000": ("flat", 1 / 2, 9 / 10),  # the heads of two thin arrows that meet
    "#800080": ("turned", 1 / 8, 1 / 4),  # the last cell of the first row, on reversed axes
    "#ff8000": ("cube", 3 / 4, 3 / 8),  # a point of a cube, seen along its x axis
    "#008080": ("cube", 1 / 4, 3 / 4),  # a face of a surface
}


def card():
    cells = np.zeros((2, 4))
    cells[0, 3] = 1
    square = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
    line = [(FAR + 5, 27.5), (FAR + 7, 27.5), (FAR + 8, 22)]
    arrows = [[(FAR + 4 + side, 12 + side), (FAR + 4, 12)] for side in (-1, 1)]
    flat = [
        plot.Image(cells, (FAR, FAR + 8, 10, 30), ("#ffffff", "#00ff00")),
        plot.Points(by([[(FAR, 10)], [(FAR + 2, 25)]], "frame"), "#0000ff", 1),
        plot.Lines(line, "#ff00ff", 0.4, upto=by([3, 2], "frame")),
        plot.Lines(arrows, "#808000", 0.001, arrow=True),
        plot.Ellipses([(FAR + 2, 15)], [[(1, 1), (-0.2, 2)]], "#00ffff", 0.3),
        plot.Shapes([square * np.nan, square + np.array([FAR + 4, 19.5])], ["faint", "#ff0000"]),
    ]
    side = Axis((-2, 2))
    face = np.column_stack([np.zeros(4), square - 1.5])
    solid = [plot.Points([(2, 1, 0.5)], "#ff8000", 1), plot.Surface([face], "#008080", 1)]
    turned = plot.Image(cells, (0, 4, 0, 2), ("#ffffff", "#800080"))
    panels = [
        Panel("flat", Axis((FAR, FAR + 8), "across"), Axis((10, 30), "up"), flat, weight=2),
        Panel("cube", side, side, solid, z=side, aspect=1),
        Panel("turned", plot.bare((4, 0)), plot.bare((2, 0)), [turned], least=6, weight=0.5),
    ]
    return plot.Scene("A test card", plot.Row(panels), captions=["first", "second"], opening=1)


def panel_boxes(form):
    """The box of each panel, by name."""
    return {k.content.name: k.box for k in form.parts if getattr(k.content, "name", "")}


def misplaced(image):
    """How far each colour is from its place, in ems, in a rendering of the normal form."""
    pixels, form = np.asarray(image)[..., :3].astype(int), plot.solve(card(), plot.NORMAL)
    boxes = panel_boxes(form)
    errors = {}
    for color, (name, across, down) in PLACES.items():
        rows, columns = np.nonzero(np.abs(pixels - list(bytes.fromhex(color[1:]))).max(axis=2) < 40)
        found = (np.array([columns.mean(), rows.mean()]) + 0.5) * form.width / pixels.shape[1]
        left, top, width, height = boxes[name]
        errors[color] = np.abs(found - (left + across * width, top + down * height)).max()
    return errors


def crowded(name="a name"):
    """Every kind of node, with this name wherever a user's text can go."""
    names, side = [f"{name} {k}" for k in range(12)], Axis((-1500.0, 2500.0), name)
    tags = [plot.Text((2500, 2500), text, halo=True) for text in names[:2]]
    squares = [Panel(f"square {k}", side, side, tags, name, aspect=1) for k in range(3)]
    curves = [layer for k in names[:2] for layer in plot.growing([0, 1], [0, 1], "ink", k)]
    charts = [
        Panel("curves", side, side, curves, name, frame="axes", least=14),
        Panel("bars", side, plot.named_axis(names), [], name, frame="axes", least=14),
    ]
    body = plot.Column([plot.Row(squares), plot.Legend(plot.class_keys(names)), plot.Row(charts)])
    matrix = Panel(
        "matrix", Axis((0, 11), ticks=dict(enumerate(names)), names=True), plot.bare((0, 1)), []
    )
    details = plot.Row([matrix, plot.Label(" ".join(names[:2]))])
    return plot.Scene(
        by(["Short", f"All about {name}"], "frame"),
        body,
        name,
        details,
        captions=["first", "second"],
        opening=1,
        hint="Click here",
    )
