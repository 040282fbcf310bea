"""Ways to read what an explorer shows."""

from itertools import combinations

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.text import Text

from relviz import datasets

AWKWARD = "</script><b>$x_{$ 長さ"
QUICK = {"rule": "batch", "n_samples": 60}


def tiny(n_features=3, n_classes=2, n_rows=48):
    rng = np.random.default_rng(0)
    y = np.arange(n_rows) % n_classes
    X = rng.normal(size=(n_rows, n_features))
    X[:, -1] += 3 * y
    return X, y


def tiny_regression():
    return datasets.make_landmarks(
        n_samples=60, n_features=5, n_outputs=8, n_landmarks=3, random_state=0
    )


def panels(explorer, frame=None):
    """The panels on show, by name, each as a dictionary of its layers on show."""
    scene = explorer._whole()
    state = scene.state(explorer.frame if frame is None else frame, explorer._player.view)
    return {
        panel.name: {layer.name: layer for layer in scene.shown(panel.layers, state)}
        for panel in scene.shown(scene.panels, state)
    }


def texts(explorer):
    return "\n".join(text.get_text() for text in explorer.figure().findobj(Text))


def pixels(explorer):
    canvas = FigureCanvasAgg(explorer.figure())
    canvas.draw()
    return np.asarray(canvas.buffer_rgba())


def click(explorer, panel, *points):
    """Send what the player does when the pointer has gone through those points of a panel."""
    scene = explorer._scene
    start, end = scene.panel(panel).limits
    fractions = ((np.array(points) - start) / (end - start)).tolist()
    explorer._on_message({"panel": scene.panels.index(scene.panel(panel)), "points": fractions})


def text_faults(explorer):
    """Text that is cut off by the picture's edge or runs into other text. Labels may float."""
    figure = explorer.figure()
    renderer = FigureCanvasAgg(figure).get_renderer()
    boxes = []
    for ax in figure.axes:
        if ax.patches:  # an opaque panel hides what came before it
            boxes = [(text, box) for text, box in boxes if not ax.bbox.overlaps(box)]
        ax.get_tightbbox(renderer)  # places the axis labels
        labels = [ax.xaxis.label, ax.yaxis.label, *ax.get_xticklabels(), *ax.get_yticklabels()]
        for text in [*ax.texts, *(labels if ax.axison else [])]:
            if text.get_text() and not text.get_path_effects():
                boxes.append((text.get_text(), text.get_window_extent(renderer).padded(-3)))
    cut = [text for text, box in boxes if figure.bbox.count_contains(box.corners()) < 4]
    return cut + [(a, b) for (a, one), (b, other) in combinations(boxes, 2) if one.overlaps(other)]
