"""Small tables with a known answer."""

import numpy as np
import pandas as pd

from relviz import tables
from relviz.tables.reading import load_table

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


def doses(n=200, seed=0):
    """`dose` decides the outcome."""
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(rng.normal(10, 2, (n, 3)), columns=["dose", "height", "pulse"])
    return table.assign(outcome=np.where(table["dose"] + rng.normal(0, 0.5, n) > 10, "well", "ill"))


def subjects(count=8, visits=12, effect=0.0, seed=0):
    """Shuffled visits of subjects `who`, each of whom was given an `arm` by lot."""
    rng = np.random.default_rng(seed)
    who, arm = np.repeat(np.arange(count), visits), rng.permutation(count) % 2
    X = rng.normal(size=(count, 4))[who] + rng.normal(0, 0.3, (len(who), 4))
    X[:, 0] += effect * arm[who]
    return numbers(X, who=who, arm=arm[who]).sample(frac=1, random_state=seed)


def walks(n=200, d=2, seed=0):
    return numbers(np.random.default_rng(seed).normal(size=(n, d)).cumsum(axis=0))


def answer(table, target, **options):
    loaded = load_table(table, numeric=options.get("numeric"))
    return tables.analyse(loaded, target, tables.Options(**options), lambda stage, done: None)


def numbers(X, **more):
    return pd.DataFrame(X).add_prefix("x").assign(**more)


def switch(problem, n, seed=0):
    """Rows, labels, and which of the first ten columns decide each row's label.

    In the last three of the six problems, the sign of the eleventh column says which formula holds.
    """
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(11, n))
    third = -10 * np.sin(0.2 * x[6]) + np.abs(x[7]) + x[8] + np.exp(-x[9]) - 2.4
    formulas = np.array([x[0] * x[1], np.sum(x[2:6] ** 2, axis=0) - 4, third])
    which = np.where(x[10] < 0, *[(0, 0), (1, 1), (2, 2), (0, 1), (0, 2), (1, 2)][problem])
    y = rng.random(n) < 1 / (1 + np.exp(formulas[which, np.arange(n)]))
    return x.T, y, np.repeat([0, 1, 2], [2, 4, 4]) == which[:, None]


def share_found(relevance, truth):
    """The mean share of a row's k true columns that are among its k most relevant."""
    places, k = np.argsort(np.argsort(-np.asarray(relevance)[:, :10])), truth.sum(axis=1)
    return np.mean((truth & (places < k[:, None])).sum(axis=1) / k)


def faint(seed, n=200, d=60):
    """Many correlated columns that each say a little."""
    rng = np.random.default_rng(seed)
    y, shared = rng.integers(2, size=n), rng.normal(size=(n, 6)) @ rng.normal(0, 0.25, (6, d))
    return numbers(shared + rng.normal(size=(n, d)) + np.outer(y, rng.normal(0, 0.3, d)), y=y)
