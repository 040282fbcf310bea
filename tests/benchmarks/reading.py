"""How long `read_table` takes beside `pandas.read_csv`, which is told the file's marks."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from relviz import read_table
from tests.benchmarks.measure import Row, seconds


def files():
    """Each kind of table, and the marks that it is written with."""
    rng = np.random.default_rng(0)
    numbers = pd.DataFrame(rng.normal(size=(200_000, 16)).round(4)).add_prefix("x")
    clean = numbers.assign(kind=rng.choice(["rye", "oat", "wheat"], len(numbers)))
    yield "numbers", clean, {}
    yield "decimal commas", clean, {"sep": ";", "decimal": ","}
    words = {
        f"w{k}": "word" + pd.Series(rng.integers(0, 2 ** (k + 2), len(clean))).astype(str)
        for k in range(15)
    }
    yield "mostly text", numbers.iloc[:, :2].assign(**words), {}
    digits = pd.DataFrame(rng.integers(0, 16, numbers.shape)).add_prefix("x")
    yield "small integers", digits, {}
    yield "quoted commas", clean.assign(kind=clean["kind"] + ", milled"), {}
    yield "wide", pd.DataFrame(rng.normal(size=(1000, 3000)).round(4)).add_prefix("x"), {}


def run(tables):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        for kind, table, marks in files():
            table.to_csv(path, index=False, **marks)
            pd.testing.assert_frame_equal(read_table(path), pd.read_csv(path, **marks))
            ours = seconds(partial(read_table, path), 3)
            peer = seconds(partial(pd.read_csv, path, **marks), 3)
            name = "read_table, {:,} x {:,}, {}".format(*table.shape, kind)
            figure = f"{ours:.2f} s, {ours / peer:.1f} times the peer's"
            yield Row(name, figure, f"pandas.read_csv {peer:.2f} s", "5 times", ours <= 5 * peer)
