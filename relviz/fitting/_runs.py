"""The run of a fit: its progress, the states that it records, and what a failure leaves."""

from __future__ import annotations

import sys
from collections.abc import Callable
from functools import wraps
from time import monotonic
from typing import TypeVar, cast

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator

STATES = 101
SINGLE_STEPS = 12
REPORTS = 16
PATIENCE = 0.25  # seconds of silence after which any advance is reported

Progress = bool | Callable[[float], object] | None
Fit = TypeVar("Fit", bound=Callable[..., BaseEstimator])
History = TypeVar("History")


def all_or_nothing(fit: Fit) -> Fit:
    """After a failed or interrupted `fit`, the estimator is the old model, or unfitted.

    The method must replace attributes, and never change an old one in place.
    """

    @wraps(fit)
    def careful_fit(self: BaseEstimator, *args: ArrayLike, **kwargs: ArrayLike) -> BaseEstimator:
        before = dict(self.__dict__)
        try:
            return fit(self, *args, **kwargs)
        except BaseException:
            self.__dict__ = before
            raise

    return cast(Fit, careful_fit)


def reporter(progress: Progress, name: str) -> Callable[[float], None]:
    """A function that takes the fraction done, as often as it likes, and passes a few on."""
    if not (progress is None or isinstance(progress, bool | np.bool_) or callable(progress)):
        raise ValueError(f"progress must be True, False or a function; got {progress!r}.")
    reported, when = 0.0, monotonic()

    def report(done: float) -> None:
        nonlocal reported, when
        overdue = done > reported and monotonic() - when > PATIENCE
        if overdue or int(done * REPORTS) > int(reported * REPORTS):
            reported, when = done, monotonic()
            if callable(progress):
                progress(done)
            elif progress:
                end = "\n" if done >= 1 else ""
                print(f"\r{name}: {done:4.0%}", end=end, file=sys.stderr, flush=True)

    return report


def recorded_steps(n_steps: int) -> list[int]:
    """After how many steps to keep a state: none, then one at a time, then ever more."""
    steps = list(range(min(n_steps, SINGLE_STEPS) + 1))
    while steps[-1] < n_steps:
        growth = (n_steps / steps[-1]) ** (1 / (STATES - len(steps)))
        steps.append(max(steps[-1] + 1, round(steps[-1] * growth)))
    return steps


def recorded(history: History | None) -> History:
    """The history, or an error that says how to get one."""
    if history is None:
        raise ValueError("No states were recorded. Fit with record=True.")
    return history
