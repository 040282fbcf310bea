"""Labelled rows as the scenes take them."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from relviz.scenes._space import Space


@dataclass(frozen=True, eq=False)
class Study:
    """Rows to learn from and rows to be judged on. Labels are indices into `space.classes`."""

    space: Space
    X: np.ndarray
    y: np.ndarray
    X_test: np.ndarray
    y_test: np.ndarray
    origin: str  # a sentence on where the rows came from
    truth: Any = None  # the world behind the labels, if it is known

    def one_hot(self, y: np.ndarray) -> np.ndarray:
        return np.eye(len(self.space.classes))[y]

    @property
    def test_targets(self) -> np.ndarray:
        """The held-out rows' true posteriors, or failing that their labels."""
        return self.truth.predict_proba(self.X_test) if self.truth else self.one_hot(self.y_test)
