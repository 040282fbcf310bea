"""How long a class waits, in processor time: for a first picture, and for one during a drag."""

import subprocess
import sys

import numpy as np
from sklearn.ensemble import RandomForestClassifier

from relviz import datasets, explore
from tests.benchmarks.measure import Row, seconds
from tests.explore.looks import gesture

# The floor is timed in the same process, so that both meet the same load.
# A cell shows the player, and then draws the still that is saved with the notebook.
START = """from time import process_time
import ipywidgets, matplotlib.figure, sklearn.base
print(process_time())
from relviz import datasets, explore
view = explore.{name}({data})
print(process_time())
view._repr_mimebundle_()
print(start := process_time())
if "random_state" in view.settings:
    view.update(random_state=1)
    assert view.error is None
    print(process_time() - start)
"""
NAMES = [
    "training",
    "metric",
    "som",
    "landmarks",
    "landscape",
    "row",
    "information",
    "sandbox",
    "warp",
    "repairs",
    "table",
]
DATA = {"row": "*datasets.ThreeClasses().sample(1000, random_state=0)"}
FIRST_PICTURE = 1.25
NEW_SEED = {"som": 0.5}
ROUNDS = 5
PICTURES = 15  # a second, in a drag


def cold_start(name):
    command = [sys.executable, "-c", START.format(name=name, data=DATA.get(name, ""))]
    imports, *ours = np.transpose(
        [np.float64(subprocess.check_output(command, text=True).split()) for _ in range(ROUNDS)]
    )
    works = {"first picture": FIRST_PICTURE, "with its still": None, "new seed": NEW_SEED.get(name)}
    for (work, most), taken in zip(works.items(), ours, strict=False):
        ratio = np.median(taken / imports)
        figures = f"{np.median(taken):.2f} s: {ratio:.2f} x", f"{np.median(imports):.2f} s"
        yield Row(
            f"`{name}`: {work}", *figures, f"≤ {most} x" if most else "", most and ratio <= most
        )


def drag(name, view, panel="learned"):
    """The kernel's part of a drag, in which A goes once round a circle."""
    turns = np.linspace(0, 2 * np.pi, 20)

    def circle():
        for point in np.c_[np.cos(turns), np.sin(turns)]:
            gesture(view, "drag", panel, point, key="A", moving=True)
            assert view.error is None

    each = seconds(circle, 1) / len(turns)
    limit = 1 / PICTURES
    return Row(
        f"{name}: a picture in a drag",
        f"{1000 * each:.0f} ms",
        "",
        f"≤ {1000 * limit:.0f} ms",
        each <= limit,
    )


def run(tables):
    for name in NAMES:
        yield from cold_start(name)
    X, y = datasets.Cylinder().sample(3000, random_state=0)
    probe = [(1, 0), (-2, 1)]
    yield drag("`metric`, A", explore.metric(probe=probe[:1]))
    yield drag("`metric` on a forest, A", explore.metric(model="forest", probe=probe[:1]))
    yield drag("`metric` on a forest, A and B", explore.metric(model="forest", probe=probe))
    own = explore.metric(X, y, model=RandomForestClassifier(100), probe=probe)
    yield drag("`metric` on 100 trees, A and B", own)
    yield drag("`landscape`", explore.landscape(), "page")
