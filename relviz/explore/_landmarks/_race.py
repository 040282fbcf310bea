"""Each rule's picks, and their held-out error at every count."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np

from relviz.equations import Array, Indices
from relviz.explore._landmarks._problem import Problem
from relviz.landmarks import LandmarkRegressor, LandmarkSelector, Rule, Study, pick

DRAWS = 10  # of random picks, whose errors are averaged


@dataclass(frozen=True, eq=False)
class Entry:
    """One order of picking."""

    name: str
    picks: Indices
    study: Study
    errors: Array  # (counts from 0, outputs): held-out mean squares

    @cached_property
    def error(self) -> Array:
        return self.errors.mean(axis=1)


@dataclass(frozen=True, eq=False)
class Race:
    problem: Problem
    model: Any
    rule: Rule
    shown: Entry
    rival: Entry | None  # the rule that a challenger, or a rule out of the ordinary, is held to
    own: bool  # whether the shown picks are the user's, by hand or by a function
    chance: Array  # the mean squared error of random picks, at each count from 0
    full: float  # and that with every output as a landmark

    @property
    def counts(self) -> Indices:
        """The number of landmarks in each frame."""
        return np.arange(1, len(self.shown.picks) + 1) if len(self.shown.picks) else np.array([0])

    @property
    def in_shares(self) -> bool:
        """Whether a score is the share of what all outputs would tell. Otherwise it is the RMSE."""
        return bool(self.problem.X is None or self.problem.grid) and self.full < self.chance[0]

    def score(self, error: Any) -> Any:
        if self.in_shares:
            return np.clip((self.chance[0] - error) / (self.chance[0] - self.full), 0, 1)
        return np.sqrt(error)


def fit(problem: Problem, rule: Rule, count: Any, seed: int) -> Any:
    """The estimator. With no swaps, its picks begin those of any larger count."""
    table = problem.table
    if problem.measures(rule):
        model = LandmarkSelector(count, rule, standardize=not problem.grid, swap=False)
        return model.set_params(random_state=seed).fit(problem.Y if table is None else table)
    inputs = problem.X if table is None else table
    regressor = LandmarkRegressor(count, rule, seed).fit(inputs, problem.Y)
    regressor.landmark_names_ = np.array(problem.names, dtype=object)[regressor.landmarks_]
    return regressor


def following(picks: Indices) -> Callable[..., int]:
    """A rule that makes these picks."""
    return partial(_next_of, picks)


def _next_of(picks: Indices, W: Array, chosen: list[int]) -> int:
    return picks[len(chosen)]


def study_of(problem: Problem, model: Any) -> Study:
    if isinstance(model, LandmarkSelector):
        return Study.measured(problem.Y, problem.Y_test, model.channel_, model.errors_)
    return Study.predicted(problem.X, problem.Y, problem.X_test, model.rule)


def judged(problem: Problem, study: Study, picks: Indices, name: str = "") -> Entry:
    return Entry(name, picks, study, study.errors(picks, problem.Y_test, problem.unit))


def baselines(problem: Problem, study: Study, most: int, seed: int) -> tuple[Array, float]:
    """The error of random picks at each count, and the error with all outputs."""
    rng = np.random.RandomState(seed)
    draws = (pick("random", study.outputs, most, rng) for _ in range(DRAWS))
    chance = np.mean([judged(problem, study, picks).error for picks in draws], axis=0)
    missed = (study.mean + study.readings * study.scale - problem.Y_test) / problem.unit
    return chance, float(np.mean(missed**2))
