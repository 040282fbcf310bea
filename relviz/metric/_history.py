"""What a rule is asked to do, and the record that it leaves."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from relviz.equations import Array, Indices


class Plan(NamedTuple):
    """The settings of one training. `keep` gives the steps to record, out of so many."""

    n_iter: int
    rng: np.random.RandomState
    weight_decay: float
    sparsity: float
    learning_rate: float = 0.0
    keep: Callable[[int], list[int]] | None = None
    report: Callable[[float], None] = lambda done: None


class NeuronUpdate(NamedTuple):
    """One step of eq. 5. `before` and `after` hold w_j and w_l around the move itself."""

    row: int
    j: int
    l: int  # noqa: E741
    rate: float
    p_j: float
    p_l: float
    before: Array
    after: Array


class State(NamedTuple):
    """The centres after a step, followed by L if the rule learns it."""

    step: int
    weights: Array
    update: NeuronUpdate | None = None


@dataclass(frozen=True, eq=False)
class MetricHistory:
    """States of a metric's training. `updates[k]` is the step that led to state k."""

    steps: Indices
    centers: Array
    updates: list[NeuronUpdate | None] | None

    def __len__(self) -> int:
        return len(self.steps)

    def visible(self, distance: float) -> Indices:
        """The first state, each next one with a centre `distance` further on, and the last."""
        shown = [0]
        for k in range(1, len(self)):
            moved = np.linalg.norm(self.centers[k] - self.centers[shown[-1]], axis=1).max()
            if moved >= distance or k == len(self) - 1:
                shown.append(k)
        return np.array(shown)
