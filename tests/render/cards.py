"""A test card: every kind of layer, each in its own colour and nowhere symmetric."""

import numpy as np

from relviz.scenes._maps import map_image, map_panel
from relviz.scenes._scene import Axis, Ellipses, Image, Lines, Panel, Points, Scene, Text, by

RAMP = "#ffffff"
# Where each colour's centre of mass belongs at frame 1, in the scene's pixels, worked out by hand.
PLACES = {
    "#ff0000": (40 + 5.5 * 40, 30 + 0.5 * 40),  # the hit at row 0, column 5 of a 3 x 7 map
    "#00ff00": (400 + 350, 30 + 150),  # the bottom right cell of a 2 x 4 cross-section
    "#0000ff": (400 + 100, 30 + 50),  # a point
    "#ff00ff": (400 + 300, 30 + 25),  # the first half of a line
    "#00ffff": (400 + 100, 30 + 150),  # an ellipse
    "#ff8000": (140 + 50, 370 - 25),  # a point of a cube, seen along its x axis
    "#8000ff": (600, 400),  # text
}
VIEW = {"azimuth": -90, "elevation": 0}


def card():
    hits, cells = np.zeros((2, 3, 7)), np.zeros((2, 4))
    hits[1, 0, 5] = cells[0, 3] = 1
    far = 1e9  # an offset that float32 could not hold
    section = [
        Image(cells, (far, far + 8, 10, 30), (RAMP, "#00ff00")),
        Points(by([[(far, 10)], [(far + 2, 25)]], "frame"), "#0000ff", 14),
        Lines(
            [(far + 5, 27.5), (far + 7, 27.5), (far + 8, 22)],
            "#ff00ff",
            5,
            upto=by([3, 2], "frame"),
        ),
        Ellipses([(far + 2, 15)], [[(1, 1), (-0.2, 2)]], "#00ffff", 4),
    ]
    side = Axis((-2, 2))
    panels = [
        map_panel(
            (40, 30, 280, 120),
            (3, 7),
            [map_image(by(hits, "frame"), (3, 7), colors=(RAMP, "#ff0000"))],
        ),
        Panel((400, 30, 400, 200), Axis((far, far + 8), "across"), Axis((10, 30), "up"), section),
        Panel((40, 270, 200, 200), side, side, [Points([(2, 1, 0.5)], "#ff8000", 14)], z=side),
        Panel((500, 350, 200, 100), side, side, [Text((0, 0), "███", "#8000ff", "center")]),
    ]
    return Scene(panels, "A test card", ["first", "second"], 1)


def found(image):
    """Each colour's centre of mass in a rendering of the card, in the scene's pixels."""
    pixels = np.asarray(image)[..., :3].astype(int)
    places = {}
    for color in PLACES:
        rows, columns = np.nonzero(np.abs(pixels - list(bytes.fromhex(color[1:]))).max(axis=2) < 40)
        places[color] = (np.array([columns.mean(), rows.mean()]) + 0.5) * 840 / pixels.shape[1]
    return places
