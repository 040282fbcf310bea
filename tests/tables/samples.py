"""Small tables with a known answer."""

import numpy as np
import pandas as pd

HOSTILE = "</script><b>$x_{$ 長さ"


def birds(n=60, seed=0):
    """`kind` follows from `wing` alone. The index is text, and out of order."""
    rng = np.random.default_rng(seed)
    kind = rng.permutation(np.arange(n) % 2)
    columns = {
        "noise": rng.normal(size=n).round(3),
        "wing": (200 + 10 * rng.normal(size=n) + 50 * kind).round(2),
        "site": rng.choice(["north", "south", "west"], n),
        "kind": np.array(["gull", "tern"])[kind],
    }
    return pd.DataFrame(columns, index=[f"bird {k}" for k in rng.permutation(n)])


def outputs(n=80, seed=0):
    """Six outputs, in two families that follow `a` and `b`."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, 3))
    Y = X[:, [0, 0, 0, 1, 1, 1]] + 0.2 * rng.normal(size=(n, 6))
    names = ["idle", "y_a1", "y_a2", "y_a3", "y_b1", "y_b2", "y_b3"]
    return pd.DataFrame(np.c_[X, Y * [1, 1, 1, 1, 1, 1000]], columns=["a", "b", *names])
