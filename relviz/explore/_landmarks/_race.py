"""Each rule's picks, and their held-out error at every count."""

from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np

from relviz.equations import Array, Indices
from relviz.explore._base import Run
from relviz.explore._landmarks._problem import Problem
from relviz.fitting import check_number
from relviz.landmarks import RULES, LandmarkRegressor, LandmarkSelector, Rule, Study, pick

MOST_LANDMARKS, PLATE_COUNT = 60, 12
MOST_GROUPED = 200  # outputs, past which the group lasso runs only if it is asked for
DRAWS = 10  # of random picks, whose errors are averaged


@dataclass(frozen=True, eq=False)
class Entry:
    """One order of picking."""

    name: str
    rule: Rule | None  # None if the picks were made by hand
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
    shown: Entry
    rival: Entry | None  # the rule that a challenger, or a rule out of the ordinary, is held to
    rules: list[Entry]
    chance: Array  # the mean squared error of random picks, at each count from 0
    full: float  # and that with every output as a landmark

    @property
    def opponent(self) -> Entry | None:
        """The rival, if the shown picks are the user's own: by hand, or by a function."""
        return None if isinstance(self.shown.rule, str) else self.rival

    @property
    def counts(self) -> Indices:
        """The number of landmarks in each frame."""
        return np.arange(1, len(self.shown.picks) + 1) if len(self.shown.picks) else np.array([0])

    @property
    def in_shares(self) -> bool:
        """Whether a score is the share of what all outputs would tell. Otherwise it is the RMSE."""
        return bool(self.problem.grid or not self.problem.truth) and self.full < self.chance[0]

    @cached_property
    def hopeless(self) -> bool:
        """Whether nothing helps with the outputs that are not landmarks."""
        if self.problem.X is not None:
            return self.full > 0.98 * self.chance[0]
        errors, picks = self.shown.errors, self.shown.picks
        others = (np.delete(errors[[0, n]], picks[:n], axis=1).sum(axis=1) for n in self.counts)
        return all(after >= 0.98 * before for before, after in others)

    def score(self, error: Any) -> Any:
        if self.in_shares:
            return np.clip((self.chance[0] - error) / (self.chance[0] - self.full), 0, 1)
        return np.sqrt(error)


def race(
    run: Run, problem: Problem, rule: Rule, picks: Any, count: Any, most: Any, seed: int
) -> Race:
    """The rule against chance, and the user's picks or function against the rule."""
    covers = problem.X is None and not problem.plate and not callable(rule)
    usual = "coverage" if covers else "information"
    rule = usual if rule == "auto" else rule
    run.stage("Choosing landmarks…", 0, 0.3)
    model, most = run.keep(_suggest, problem, usual if callable(rule) else rule, count, most, seed)

    def entry(rule: Rule, name: str) -> Entry:
        basis = model if problem.X is None else "paper" if rule == "paper" else usual
        study = run.keep(_study, problem, basis)
        return run.keep(_entry, run, problem, study, rule, name, most, seed)

    shown = greedy = entry(usual, "greedy" if rule == usual or callable(rule) else usual)
    rival = None
    if rule != usual:
        shown, rival = entry(rule, rule if isinstance(rule, str) else "your rule"), greedy
    if picks is not None:
        if len(picks) > most:
            raise ValueError(
                f"The sweep ends at {most} picks. Take one back, or raise max_landmarks."
            )
        errors = greedy.study.errors(picks, problem.Y_test, problem.unit)
        shown, rival = Entry("you", None, picks, greedy.study, errors), shown
    if len(shown.picks) and not isinstance(shown.rule, str):
        count = model.n_landmarks_ if picks is None else len(picks)
        fitted = _fit(problem, partial(_next_of, shown.picks), count, seed)
        fitted.rule = shown.rule or fitted.rule
    else:
        fitted = model
    left_out = {"paper": problem.X is None, "group_lasso": len(problem.names) > MOST_GROUPED}
    rules = [entry(name, name) for name in RULES if name == rule or not left_out.get(name)]
    baselines = run.keep(_baselines, problem, greedy.study, most, seed)
    return Race(problem, fitted, shown, rival, rules, *baselines)


def _suggest(problem: Problem, rule: Rule, count: Any, most: Any, seed: int) -> tuple[Any, int]:
    """The model, and where the sweep ends. The model's count is never past that."""
    most = check_number("max_landmarks", most, 1, MOST_LANDMARKS, auto=0)
    limit = min(most or MOST_LANDMARKS, len(problem.names))
    usual = min(PLATE_COUNT, limit) if problem.plate else "auto"
    model = _fit(problem, rule, check_number("n_landmarks", count, 1, limit, usual), seed)
    if model.n_landmarks_ > limit:
        model = _fit(problem, rule, limit, seed)
    end = 20 if problem.plate else len(problem.truth.landmarks) + 15 if problem.truth else 40
    return model, min(limit, most or max(end, model.n_landmarks_ + 8))


def _fit(problem: Problem, rule: Rule, count: Any, seed: int) -> Any:
    """The estimator. With no swaps, its picks begin those of any larger count."""
    table = problem.table
    if problem.X is None:
        model = LandmarkSelector(count, rule, standardize=not problem.grid, swap=False)
        return model.set_params(random_state=seed).fit(problem.Y if table is None else table)
    inputs = problem.X if table is None else table
    regressor = LandmarkRegressor(count, rule, seed).fit(inputs, problem.Y)
    regressor.landmark_names_ = np.array(problem.names, dtype=object)[regressor.landmarks_]
    return regressor


def _next_of(picks: Indices, W: Array, chosen: list[int]) -> int:
    return picks[len(chosen)]


def _study(problem: Problem, basis: Any) -> Study:
    """From a fitted selector, or from the ridge fit of the rule of that name."""
    if problem.X is None:
        return Study.measured(problem.Y, problem.Y_test, basis.channel_, basis.errors_)
    return Study.predicted(problem.X, problem.Y, problem.X_test, basis)


def _entry(
    run: Run, problem: Problem, study: Study, rule: Rule, name: str, most: int, seed: int
) -> Entry:
    report = run.stage("Running your rule…", 0.3, 1) if callable(rule) else float
    picks = pick(rule, study.outputs, most, seed, report)
    return Entry(name, rule, picks, study, study.errors(picks, problem.Y_test, problem.unit))


def _baselines(problem: Problem, study: Study, most: int, seed: int) -> tuple[Array, float]:
    """The error of random picks at each count, and the error with all outputs."""
    rng, Y, unit = np.random.RandomState(seed), problem.Y_test, problem.unit
    draws = (pick("random", study.outputs, most, rng) for _ in range(DRAWS))
    chance = np.mean([study.errors(picks, Y, unit).mean(axis=1) for picks in draws], axis=0)
    return chance, float(np.mean(((study.mean + study.readings * study.scale - Y) / unit) ** 2))
