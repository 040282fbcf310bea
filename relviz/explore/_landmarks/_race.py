"""Each rule's picks, and their held-out error at every count."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from relviz.equations import Array, Indices
from relviz.evaluation import is_real, permutation_test
from relviz.explore._base import Run
from relviz.explore._landmarks._data import OutputData
from relviz.fitting import check_number
from relviz.landmarks import (
    RULES,
    Columns,
    LandmarkRegressor,
    LandmarkSelector,
    MeasuredOutputs,
    Outputs,
    PredictedOutputs,
    Rule,
)
from relviz.plot import number, percent

MOST_LANDMARKS = 60
MOST_GROUPED = 200  # outputs, past which the group lasso runs only if it is asked for

Model = LandmarkRegressor | LandmarkSelector


@dataclass(frozen=True, eq=False)
class Picker:
    """One order of picking, and how it fares."""

    name: str
    rule: Rule | None  # None if the picks were made by hand
    picks: Indices
    outputs: Outputs
    errors: Array  # (counts from 0, outputs): held-out mean squares
    keep: Sequence[int] = ()  # the first picks, if a hand made them and the rule went on
    failed: Sequence[int] = ()  # picks that give no reading

    @cached_property
    def error(self) -> Array:
        return self.errors.mean(axis=1)

    def working(self, count: int) -> Indices:
        """The first `count` picks, less those that have failed."""
        return np.setdiff1d(self.picks[:count], self.failed, assume_unique=True)


@dataclass(frozen=True, eq=False)
class Race:
    data: OutputData
    model: Model
    shown: Picker
    rival: Picker | None  # the usual rule, if other picks are on show
    chance: Picker  # the mean of ten random orders
    rules: list[Picker]
    floor: float  # the mean squared error with every output as a landmark
    real: bool  # whether landmarks tell anything of the other outputs
    typical: int  # the held-out row with the median error, under the usual rule

    @property
    def opponent(self) -> Picker | None:
        """The rival, if the shown picks are the user's own: by hand, or by a function."""
        return None if isinstance(self.shown.rule, str) else self.rival

    @property
    def counts(self) -> Indices:
        """The number of landmarks in each frame."""
        return np.arange(min(1, len(self.shown.picks)), len(self.shown.picks) + 1)

    @property
    def in_shares(self) -> bool:
        """Whether a score is the share of what all outputs would tell. Otherwise it is the RMSE."""
        return bool(self.data.grid or not self.data.truth) and self.floor < self.chance.error[0]

    def score(self, error: Array) -> Array:
        if self.in_shares:
            return np.interp(error, [self.floor, self.chance.error[0]], [1, 0])
        return np.sqrt(error)

    def score_text(self, picker: Picker, count: int) -> str:
        return (percent if self.in_shares else number)(self.score(picker.error)[count])


def run_race(
    run: Run,
    data: OutputData,
    rule: Rule,
    picks: Indices | None,
    keep: list[int],
    count: int | str,
    most: int | str,
    seed: int,
) -> Race:
    """The rule against chance, and the user's picks or function against the rule."""
    covers = data.X is None and not data.plate and not callable(rule)
    usual = "coverage" if covers else "information"
    rule = usual if rule == "auto" else rule
    run.stage("Choosing landmarks…", 0, 0.3)
    model, most = run.keep(_suggest, data, usual if callable(rule) else rule, count, most, seed)

    def picker(rule: Rule, name: str) -> Picker:
        outputs = run.keep(_outputs, data, rule == "paper")
        return run.keep(_picker, run, data, outputs, rule, name, most, seed)

    shown = greedy = picker(usual, "greedy" if rule == usual or callable(rule) else usual)
    rival, typical = None, run.keep(_typical_row, data, greedy, model.n_landmarks_)
    if rule != usual:
        shown, rival = picker(rule, rule if isinstance(rule, str) else "your rule"), greedy
    if len(keep if picks is None else picks) > most:
        raise ValueError(f"The sweep ends at {most} picks. Take one back, or raise max_landmarks.")
    if keep and picks is None:
        order = shown.outputs.pick(rule, most, seed, keep=keep)
        model = _fit(data, rule, max(model.n_landmarks_, len(keep)), seed, keep)
        errors = _errors(data, shown.outputs, order)
        shown, rival = Picker("your start", rule, order, shown.outputs, errors, keep), shown
    if picks is not None:
        errors = _errors(data, greedy.outputs, picks)
        shown, rival = Picker("you", None, picks, greedy.outputs, errors), shown
    if len(shown.picks) and not isinstance(shown.rule, str):
        count = model.n_landmarks_ if picks is None else len(picks)
        model = _fit(data, partial(_next_of, shown.picks), count, seed)
        model.rule = shown.rule or model.rule
    left_out = {"paper": data.X is None, "group_lasso": len(data.names) > MOST_GROUPED}
    rules = [picker(name, name) for name in RULES if name == rule or not left_out.get(name)]
    chance, floor, real = run.keep(_baselines, data, greedy, seed)
    return Race(data, model, shown, rival, chance, rules, floor, real, typical)


def knock_out(race: Race, failed: list[int]) -> Race:
    """The race of the shown picks, of which some give no reading, against the same picks whole."""
    whole = race.shown
    if not np.isin(failed, whole.picks).any():
        return race
    broken = replace(whole, name="the rest", failed=failed)
    errors = _errors(race.data, whole.outputs, broken.working(len(whole.picks)))
    n_working = np.cumsum([0, *~np.isin(whole.picks, failed)])
    shown, rival = replace(broken, errors=errors[n_working]), replace(whole, name="none out")
    return replace(race, shown=shown, rival=rival)


def _suggest(
    data: OutputData, rule: Rule, count: int | str, most: int | str, seed: int
) -> tuple[Model, int]:
    """The model, and where the sweep ends. The model's count is never past that."""
    most = check_number("max_landmarks", most, 1, MOST_LANDMARKS, auto=0)
    limit = min(most or MOST_LANDMARKS, len(data.names))
    count = check_number("n_landmarks", count, 1, limit, min(12, limit) if data.plate else 0)
    model = _fit(data, rule, count or "auto", seed)
    if model.n_landmarks_ > limit:
        model = _fit(data, rule, limit, seed)
    end = 20 if data.plate else len(data.truth.landmarks) + 15 if data.truth else 40
    return model, min(limit, most or max(end, model.n_landmarks_ + 8))


def _fit(data: OutputData, rule: Rule, count: int | str, seed: int, keep: Columns = None) -> Model:
    """The estimator. With no swaps, its picks begin those of any larger count."""
    if data.X is None:
        model = LandmarkSelector(count, rule, standardize=not data.grid, swap=False, keep=keep)
        return model.set_params(random_state=seed).fit(data.table)
    regressor = LandmarkRegressor(count, rule, seed).fit(data.table, data.Y)
    regressor.landmark_names_ = np.array(data.names, dtype=object)[regressor.landmarks_]
    return regressor


def _next_of(picks: Indices, W: Array, chosen: list[int]) -> int:
    """A rule that repeats picks which are made already."""
    return picks[len(chosen)]


def _outputs(data: OutputData, as_printed: bool) -> Outputs:
    if data.X is None:
        return MeasuredOutputs(data.Y, standardize=not data.grid)
    return PredictedOutputs(data.X, data.Y, as_printed)


def _errors(data: OutputData, outputs: Outputs, picks: Indices) -> Array:
    return outputs.errors(picks, data.test_rows, data.Y_test, data.unit)


def _picker(
    run: Run, data: OutputData, outputs: Outputs, rule: Rule, name: str, most: int, seed: int
) -> Picker:
    picks = outputs.pick(rule, most, seed, run.stage("Choosing landmarks…", 0.3, 1))
    return Picker(name, rule, picks, outputs, _errors(data, outputs, picks))


def _baselines(data: OutputData, greedy: Picker, seed: int) -> tuple[Picker, float, bool]:
    """The `chance`, `floor` and `real` of a race."""
    outputs, rng = greedy.outputs, np.random.RandomState(seed)
    draws = [outputs.pick("random", len(greedy.picks), rng) for _ in range(10)]
    errors = np.mean([_errors(data, outputs, picks) for picks in draws], axis=0)
    floor = np.square((outputs.read(data.test_rows) - data.Y_test) / data.unit).mean()
    return Picker("at random", "random", draws[0], outputs, errors), floor, _is_real(data, greedy)


def _typical_row(data: OutputData, greedy: Picker, count: int) -> int:
    misses = (
        greedy.outputs.rebuild(greedy.picks[:count], data.test_rows) - data.Y_test
    ) / data.unit
    return int(np.linalg.norm(misses, axis=1).argsort()[len(misses) // 2])


def _is_real(data: OutputData, greedy: Picker) -> bool:
    """Whether the picks beat chance on held-out rows, for the outputs they claim most of.

    A measured landmark tells its own value, which does not count.
    """
    picks = greedy.picks[: len(data.names) // 2]
    rebuilt = greedy.outputs.rebuild(picks, data.test_rows[:400])
    ranked = np.argsort(-rebuilt.std(axis=0) / greedy.outputs.scale)
    tested = (ranked[~np.isin(ranked, picks)] if data.X is None else ranked)[:4]
    return is_real(permutation_test(rebuilt[:, tested], data.Y_test[:400, tested]))
