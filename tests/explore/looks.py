"""Ways to read what an explorer shows, and to use it as the browser does."""

import re
from itertools import combinations, count

import anywidget
import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.text import Text

from relviz import datasets, plot

AWKWARD = "</script><b>$x_{$ 長さ"
QUICK = {"rule": "batch", "n_samples": 60}
_numbers = count(1)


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


def state(view, frame=None):
    return view.scene.state(view.frame if frame is None else frame, view.view)


def panels(view, frame=None):
    """The panels on show, by name, each as a dictionary of its layers on show."""
    scene, now = view.scene, state(view, frame)
    return {
        name: {layer.name: layer for layer in scene.layers(panel, now)}
        for name, panel in scene.panels(now).items()
    }


def headline(view, frame=None):
    return str(plot.look_up(view.scene.headline, state(view, frame)))


def note(view, frame=None):
    return str(plot.look_up(view.scene.note, state(view, frame)))


def written(figure):
    return [text for text in figure.findobj(Text) if text.get_text() and text.get_visible()]


def texts(view, **options):
    """All the text in the picture, with spaces for line breaks."""
    return " ".join(text.get_text() for text in written(view.figure(**options)))


def pixels(view):
    canvas = FigureCanvasAgg(view.figure())
    canvas.draw()
    return np.asarray(canvas.buffer_rgba())


def widgets(widget, hidden=True):
    """The widget and all inside it; without `hidden`, only those on show."""
    if hidden or widget.layout.display != "none":
        yield widget
        for child in getattr(widget, "children", ()):
            yield from widgets(child, hidden)


def control(view, label):
    """The ipywidget with that label, which may be followed by "(auto)"; or None."""
    found = (k for k in widgets(view) if getattr(k, "description", "").split(" (")[0] == label)
    return next(found, None)


def player(view):
    return next(k for k in view.children if isinstance(k, anywidget.AnyWidget))


def gesture(view, kind, panel="", points=(), **more):
    """Send what the player does. `more` has a handle's `key` and `index`, or `moving`."""
    points = np.atleast_2d(np.asarray(points, dtype=float)).tolist()
    message = {"kind": kind, "panel": panel, "points": points, "id": next(_numbers)}
    message |= {"frame": view.frame, "view": view.view, "version": player(view).version}
    message |= {"form": plot.NORMAL, **more}
    player(view)._handle_custom_msg(message, [])


def text_faults(figure):
    """Text that is cut off by the picture's edge, or that runs into other text."""
    renderer = FigureCanvasAgg(figure).get_renderer()
    boxes = [
        (text.get_text(), text.get_window_extent(renderer).padded(-0.3 * text.get_size()))
        for text in written(figure)
    ]
    cut = [text for text, box in boxes if figure.bbox.count_contains(box.corners()) < 4]
    return cut + [(a, b) for (a, one), (b, other) in combinations(boxes, 2) if one.overlaps(other)]


def check_opening(view):
    """A headline, at most 100 words and 3 controls, and no text astray at any width."""
    scene = view.scene
    assert len(headline(view).split()) >= 3
    words = [word for word in f"{texts(view)} {scene.hint}".split() if re.search(r"\w", word)]
    assert len(words) <= 100, f"{len(words)} words: {words}"
    selectors = [k for k in scene.choices if k.front and scene.shows(k.when, state(view))]
    assert len(view.children[0].children) + len(selectors) <= 3
    assert plot.solve(scene, plot.NORMAL).height <= plot.TALLEST - 2.2 * bool(selectors) + 0.01
    for width in (plot.WIDTHS[0], plot.WIDTHS[2], plot.NORMAL):
        assert not text_faults(view.figure(size=(width / 6, None), font_size=12))
