"""Where an explorer's rows come from: the caller's table, or a world with a known truth."""

from copy import copy
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator

from relviz import datasets
from relviz.estimators._checks import check_choice, check_classes, check_number, check_rows
from relviz.explore._controls import Control, menu
from relviz.scenes._space import Space
from relviz.scenes._study import Study
from relviz.scenes._style import subscript

FRESH_ROWS = 1500
MOST_COLUMNS = 1000
MOST_CLASSES = 100


def column_names(table: Any, prefix: str, n: int) -> list[str]:
    if hasattr(table, "columns"):
        return [str(name) for name in table.columns]
    return [f"{prefix}{k}" for k in range(n)]


def finished(model: Any, X: Any = None) -> Any:
    """A copy of a model fitted on arrays that is silent, and knows the caller's column names."""
    model = copy(model).set_params(progress=False)
    if hasattr(X, "columns") and all(isinstance(name, str) for name in X.columns):
        model.feature_names_in_ = np.array(X.columns, dtype=object)
    return model


def origin(trained: int, held_out: int, given: int) -> str:
    used = (
        f"Trained on {trained:,} rows"
        if trained + held_out == given
        else f"Trained on {trained:,} of {given:,} rows"
    )
    return f"{used}; {held_out:,} held out." if held_out else f"{used}."


class Worlds:
    """Rows drawn from one of `datasets.WORLDS`."""

    arguments, names = "", datasets.World.feature_names

    def __init__(self) -> None:
        self.controls: dict[str, Control] = {"world": menu("Data", datasets.WORLDS.keys())}

    def study(
        self, world: str, n_samples: int, shuffle: bool, seed: int, hold_out: bool = True
    ) -> Study:
        check_choice("world", world, tuple(datasets.WORLDS))
        truth, rng = datasets.WORLDS[world](), np.random.default_rng(seed)
        X, y = truth.sample(check_number("n_samples", n_samples, 30, 100_000), rng)
        X_test, y_test = truth.sample(FRESH_ROWS, rng)
        classes = [f"c{subscript(c + 1)}" for c in truth.classes_]
        space = Space(self.names, classes, np.zeros(3), np.ones(3))
        told = f"Trained on {n_samples:,} rows{' with shuffled labels' * shuffle}."
        if shuffle:
            return Study(space, X, rng.permutation(y), X_test, rng.permutation(y_test), told)
        return Study(space, X, y, X_test, y_test, told, truth)

    def labels(self, study: Study) -> np.ndarray:
        return study.y


class Labelled:
    """The caller's rows and labels, of which at most `most_rows` are trained on."""

    arguments = "X, y"

    def __init__(self, X: Any, y: Any, most_rows: int) -> None:
        self.most_rows = most_rows
        self.controls: dict[str, Control] = {}
        self.rows = check_rows(BaseEstimator(), X, reset=True).copy()
        self.classes, self.codes = check_classes(y, len(self.rows))
        width = self.rows.shape[1]
        if not 2 <= width <= MOST_COLUMNS:
            raise ValueError(
                f"X has {width:,} columns, and an explorer shows 2 to {MOST_COLUMNS:,}."
            )
        if len(self.classes) > MOST_CLASSES:
            raise ValueError(
                f"y has {len(self.classes)} classes, and an explorer shows at most {MOST_CLASSES}."
            )
        self.names = column_names(X, "x", width)

    def study(
        self, world: str, n_samples: int, shuffle: bool, seed: int, hold_out: bool = True
    ) -> Study:
        """A quarter of each class is held out if asked. `n_samples` is for worlds alone."""
        if world != "cylinder":
            raise ValueError(f"Give X and y, or world={world!r}, but not both.")
        rng = np.random.default_rng(seed)
        codes = rng.permutation(self.codes) if shuffle else self.codes
        train, test = [], []
        for c in range(len(self.classes)):
            members = rng.permutation(np.flatnonzero(codes == c))
            members = members[: -(-len(members) * self.most_rows // len(codes))]
            held = (len(members) + 2) // 4 if hold_out else 0
            test += members[:held].tolist()
            train += members[held:].tolist()
        if hold_out and (not test or len(train) <= len(self.classes)):
            raise ValueError(f"{len(codes)} rows are too few to hold some out. Give more rows.")
        train = rng.permutation(train).tolist() if hold_out else sorted(train)
        space = Space.around(self.rows, self.names, [str(label) for label in self.classes])
        told = origin(len(train), len(test), len(codes)) + " Labels shuffled." * shuffle
        return Study(space, self.rows[train], codes[train], self.rows[test], codes[test], told)

    def labels(self, study: Study) -> np.ndarray:
        return self.classes[study.y]


def source(X: Any, y: Any, most_rows: int) -> Worlds | Labelled:
    if (X is None) != (y is None):
        raise ValueError("Give both X and its class labels y, or neither for the paper's data.")
    return Worlds() if X is None else Labelled(X, y, most_rows)
