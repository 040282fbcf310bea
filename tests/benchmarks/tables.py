"""From a file to a report: time, memory, and how often shuffled labels pass for real."""

import contextlib
import io
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.datasets import make_classification

from relviz import read_table
from relviz.cli import main
from relviz.tables._answer import analyse
from relviz.tables._options import Options
from tests.benchmarks.measure import Row, peak_megabytes, seconds

SHUFFLES = 20
# Rows, columns, rows of the smaller class, and copies of each row.
NOISE = {
    "20 rows": (20, 4, 10, 1),
    "40 x 60": (40, 60, 20, 1),
    "8 of 200 in one class": (200, 4, 8, 1),
    "40 rows, 4 copies each": (40, 4, 20, 4),
}


def run(tables):
    with tempfile.TemporaryDirectory() as folder:
        folder = Path(folder)
        yield from _report("350 x 16, 3 classes", _made(folder, 350, 3), 15)
        letter = tables and next(Path(tables).rglob("letter*"), None)
        large = (letter, "first") if letter else _made(folder, 20_000, 26)
        yield from _report(f"{'letter, ' * bool(letter)}20,000 x 16, 26 classes", large, 90, 1000)
        path, _ = _made(folder, 200_000, 3)
        ours, peer = seconds(lambda: read_table(path), 1), seconds(lambda: pd.read_csv(path), 1)
        yield Row("read_table, 200,000 x 17", f"{ours:.1f} s", f"pandas.read_csv {peer:.1f} s")
    for name, shape in NOISE.items():
        passed = sum(_noise_passes(seed, *shape) for seed in range(SHUFFLES))
        yield Row(f"Random labels called real: {name}", f"{passed} of {SHUFFLES}")


def _made(folder, rows, classes):
    X, y = make_classification(rows, 16, n_informative=10, n_classes=classes, random_state=0)
    table = pd.DataFrame(X.round(4)).add_prefix("x").assign(kind=[f"c{label}" for label in y])
    table.to_csv(folder / f"{rows}.csv", index=False)
    return folder / f"{rows}.csv", "kind"


def _report(name, file, most_seconds, most_megabytes=None):
    with tempfile.TemporaryDirectory() as folder:
        command = ["report", str(file[0]), "--target", file[1], "-o", f"{folder}/report.html"]
        printed = io.StringIO()

        def report():
            with contextlib.redirect_stdout(printed), contextlib.redirect_stderr(io.StringIO()):
                assert main(command) == 0

        taken = seconds(report, 1)
        used = printed.getvalue().splitlines()[1].partition(" rows")[0].lower()
        work = f"relviz report, {name}"
        yield Row(
            f"{work} ({used} rows)",
            f"{taken:.1f} s",
            "",
            f"≤ {most_seconds} s",
            taken <= most_seconds,
        )
        if most_megabytes:
            quiet = "import os, sys; sys.stderr = open(os.devnull, 'w')"
            peak = peak_megabytes(
                f"{quiet}\nfrom relviz.cli import main\nassert main({command}) == 0"
            )
            yield Row(
                f"{work}: peak memory",
                f"{peak:.0f} MB",
                "",
                f"≤ {most_megabytes:,} MB",
                peak <= most_megabytes,
            )


def _noise_passes(seed, rows, columns, rare, copies):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(rng.normal(size=(rows, columns))).assign(y=rng.permutation(rows) < rare)
    return analyse(pd.concat([table] * copies), "y", Options(), lambda *_: None).real
