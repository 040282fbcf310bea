"""Records of training, for replay, and reports of its progress."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from relviz.equations._arrays import Array, Indices

STATES = 101
SINGLE_STEPS = 12
REPORTS = 16

Progress = bool | Callable[[float], Any] | None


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


class MapUpdate(NamedTuple):
    """One step of a map. `before` and `after` are the whole codebook."""

    row: int
    winner: int
    rate: float
    width: float
    before: Array
    after: Array


@dataclass(frozen=True, eq=False)
class MetricHistory:
    """States of a metric's training. `updates[k]` is the step that led to state k."""

    steps: Indices
    centers: Array
    updates: list[NeuronUpdate | None] | None

    def __len__(self) -> int:
        return len(self.steps)


@dataclass(frozen=True, eq=False)
class MapHistory:
    """States of a map's training. `updates[k]` is the step that led to state k."""

    steps: Indices
    codebooks: Array
    updates: list[MapUpdate | None] | None

    def __len__(self) -> int:
        return len(self.steps)


def recorded_steps(n_steps: int) -> list[int]:
    """After how many steps to keep a state: none, then one at a time, then ever more."""
    steps = list(range(min(n_steps, SINGLE_STEPS) + 1))
    while steps[-1] < n_steps:
        growth = (n_steps / steps[-1]) ** (1 / (STATES - len(steps)))
        steps.append(max(steps[-1] + 1, round(steps[-1] * growth)))
    return steps


def recorded(history: Any) -> Any:
    """The history, or an error that says how to get one."""
    if history is None:
        raise ValueError("No states were recorded. Fit with record=True.")
    return history


def reporter(progress: Progress, name: str) -> Callable[[float], None]:
    """A function that takes the fraction done, as often as it likes, and passes a few on."""
    if not (progress is None or isinstance(progress, bool | np.bool_) or callable(progress)):
        raise ValueError(f"progress must be True, False or a function; got {progress!r}.")
    reported = 0

    def report(done: float) -> None:
        nonlocal reported
        if int(done * REPORTS) > reported:
            reported = int(done * REPORTS)
            if callable(progress):
                progress(done)
            elif progress:
                print(f"\r{name}: {done:4.0%}", end="\n" * (done >= 1), file=sys.stderr, flush=True)

    return report
