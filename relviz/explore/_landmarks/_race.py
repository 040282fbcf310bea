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
    rows: Array  # what its landmarks are read from; NaN where there is no reading
    errors: Array  # (counts from 0, outputs): held-out mean squares

    @cached_property
    def error(self) -> Array:
        return self.errors.mean(axis=1)


@dataclass(frozen=True, eq=False)
class Race:
    data: OutputData
    model: Model
    shown: Picker
    rival: Picker | None  # the picks as they were before the user's last change
    yours: bool  # whether that change is the user's own work, and not just another named rule
    failed: list[int]  # the shown picks that give no reading
    rules: list[Picker]
    chance: Picker  # the mean of ten random orders
    floor: float  # the mean squared error with every output as a landmark
    real: bool  # whether landmarks tell anything of the other outputs
    typical: int  # the held-out row with the median error, under the usual rule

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
    picks: list[int] | None,
    keep: list[int],
    failed: list[int],
    count: int | str,
    most: int | str,
    seed: int,
    rule: Rule,
) -> Race:
    """The usual rule races chance. Each change to it races the picks as they were before."""
    covers = data.X is None and not data.plate and not callable(rule)
    usual = "coverage" if covers else "information"
    rule = usual if rule == "auto" else rule
    run.stage("Choosing landmarks…", 0, 0.3)
    model, most = run.keep(_suggest, data, usual if callable(rule) else rule, count, most, seed)
    if len(picks or keep) > most:
        raise ValueError(f"The sweep ends at {most} picks. Take one back, or raise max_landmarks.")

    def picker(name: str, rule: Rule | None, n: int = most, first: Sequence[int] = ()) -> Picker:
        outputs = run.keep(_outputs, data, rule == "paper")
        return run.keep(_picker, run, data, outputs, name, rule, n, first, seed)

    shown = greedy = picker("greedy" if rule == usual or callable(rule) else usual, usual)
    rival, count = None, max(model.n_landmarks_, len(keep))
    baselines = run.keep(_baselines, data, greedy, model.n_landmarks_, seed)
    if rule != usual:
        rival, shown = shown, picker(rule if isinstance(rule, str) else "your rule", rule)
    if keep:
        rival, shown = shown, picker("your start", rule, most, keep)
    if picks is not None:
        rival, shown, count = shown, picker("you", None, len(picks), picks), len(picks)
    yours = bool(keep) or not isinstance(shown.rule, str)
    if yours and count:
        model = _fit(data, partial(_next_of, shown.picks), count, seed, keep or None)
        model.rule = shown.rule or model.rule
    if failed := [k for k in failed if k in shown.picks]:
        rows = data.test_rows.copy()
        rows[:, failed] = np.nan
        rival, yours = replace(shown, name="none out"), True
        shown = _scored(data, shown.outputs, "the rest", rule, shown.picks, rows)
    left_out = {"paper": data.X is None, "group_lasso": len(data.names) > MOST_GROUPED}
    rules = [picker(name, name) for name in RULES if name == rule or not left_out.get(name)]
    return Race(data, model, shown, rival, yours, failed, rules, *baselines)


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


def _picker(
    run: Run,
    data: OutputData,
    outputs: Outputs,
    name: str,
    rule: Rule | None,
    n: int,
    first: Sequence[int],
    seed: int,
) -> Picker:
    picks = outputs.pick(rule, n, seed, run.stage("Choosing landmarks…", 0.3, 1), first)
    return _scored(data, outputs, name, rule, picks, data.test_rows)


def _scored(
    data: OutputData, outputs: Outputs, name: str, rule: Rule | None, picks: Indices, rows: Array
) -> Picker:
    errors = outputs.errors(picks, rows, data.Y_test, data.unit)
    return Picker(name, rule, picks, outputs, rows, errors)


def _baselines(
    data: OutputData, greedy: Picker, count: int, seed: int
) -> tuple[Picker, float, bool, int]:
    """The `chance`, `floor`, `real` and `typical` of a race whose model has that count."""
    outputs, rows, Y, unit = greedy.outputs, data.test_rows, data.Y_test, data.unit
    rng = np.random.RandomState(seed)
    draws = (outputs.pick("random", len(greedy.picks), rng) for _ in range(10))
    errors = np.mean([outputs.errors(picks, rows, Y, unit) for picks in draws], axis=0)
    chance = replace(greedy, name="at random", errors=errors)
    floor = float(np.nanmean(((outputs.read(rows) - Y) / unit) ** 2))
    misses = np.nansum(((outputs.rebuild(greedy.picks[:count], rows) - Y) / unit) ** 2, axis=1)
    return chance, floor, _is_real(data, greedy), misses.argsort()[len(Y) // 2]


def _is_real(data: OutputData, greedy: Picker) -> bool:
    """Whether the picks beat chance on held-out rows, for the outputs they claim most of.

    A measured landmark tells its own value, which does not count.
    """
    picks = greedy.picks[: len(data.names) // 2]
    rebuilt = greedy.outputs.rebuild(picks, data.test_rows[:400])
    ranked = np.argsort(-rebuilt.std(axis=0) / greedy.outputs.scale)
    tested = (ranked[~np.isin(ranked, picks)] if data.X is None else ranked)[:4]
    return is_real(permutation_test(rebuilt[:, tested], data.Y_test[:400, tested]))
