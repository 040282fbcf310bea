"""How long a class waits: processor time from a cold process, over that of the bare imports."""

import subprocess
import sys

import numpy as np

from tests.benchmarks.measure import Row

IMPORTS = "import ipywidgets, matplotlib.figure, sklearn.base; print(process_time())"
# A cell shows the player, and then draws the still that is saved with the notebook.
EXPLORER = """from relviz import explore
view = explore.{name}()
print(process_time())
view._repr_mimebundle_()
print(start := process_time())
if "random_state" in view.settings:
    view.update(random_state=1)
    assert view.error is None
    print(process_time() - start)
"""
FIRST_PICTURE = dict.fromkeys(["training", "metric", "som", "landmarks"], 1.5)
NEW_SEED = {"som": 0.5}
NAMES = [*FIRST_PICTURE, "information", "sandbox", "warp", "repairs"]
ROUNDS = 13


def times(code):
    command = [sys.executable, "-c", f"from time import process_time\n{code}"]
    return np.array(subprocess.check_output(command, text=True).split(), dtype=float)


def run(tables):
    for name in NAMES:
        # Each start has the imports timed just before it, so that both meet the same load.
        rounds = [(times(IMPORTS), times(EXPLORER.format(name=name))) for _ in range(ROUNDS)]
        imports, ours = map(np.array, zip(*rounds, strict=True))
        works = dict.fromkeys(["first picture", "with its still"], FIRST_PICTURE.get(name))
        works["new seed"] = NEW_SEED.get(name)
        for (work, most), taken in zip(works.items(), ours.T, strict=False):
            ratio = np.median(taken / imports[:, 0])
            figures = f"{np.median(taken):.2f} s: {ratio:.2f} x", f"{np.median(imports):.2f} s"
            yield Row(f"`{name}`: {work}", *figures, f"≤ {most} x", most and ratio <= most)
