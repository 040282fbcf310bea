"""Each notebook from a cold kernel: its processor time, start-up included, and its peak memory.

Every kernel runs one thread of linear algebra, so processor time is what one idle core would take.
The peer is a kernel that only imports the libraries that they stand on. Linux only.
"""

import time

import nbformat
from nbclient import NotebookClient

from tests.benchmarks.measure import Row
from tests.refresh_notebooks import FOLDER

MOST_SECONDS, MOST_MEGABYTES = 30, 1000
GAUGE = """\
import pathlib, time
peak = pathlib.Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]
print(time.process_time(), int(peak) * 1024 / 1e6)"""


def cost(cells):
    """Processor seconds, megabytes, and seconds on the clock."""
    notebook = nbformat.v4.new_notebook(cells=[*cells, nbformat.v4.new_code_cell(GAUGE)])
    start = time.monotonic()
    NotebookClient(notebook, kernel_name="python3", timeout=300).execute(cwd=str(FOLDER))
    printed = "".join(output.text for output in notebook.cells[-1].outputs)
    return *map(float, printed.split()), time.monotonic() - start


def run(tables):
    bare = cost([nbformat.v4.new_code_cell("import ipywidgets, matplotlib.figure, sklearn.base")])
    for path in sorted(FOLDER.glob("*.ipynb")):
        seconds, megabytes, clock = cost(nbformat.read(path, as_version=4).cells)
        yield Row(
            f"{path.stem}, from a cold kernel",
            f"{seconds:.1f} s ({clock:.0f} s on the clock), {megabytes:.0f} MB",
            f"imports alone: {bare[0]:.1f} s, {bare[1]:.0f} MB",
            f"≤ {MOST_SECONDS} s, ≤ {MOST_MEGABYTES:,} MB",
            seconds <= MOST_SECONDS and megabytes <= MOST_MEGABYTES,
        )
