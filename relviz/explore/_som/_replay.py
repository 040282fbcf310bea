"""A map's training, and what fresh rows make of it along the way."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from sklearn.frozen import FrozenEstimator

from relviz import equations
from relviz.equations import Array, Indices, map_information, shares, spread, unit_sums
from relviz.explore._base import Run
from relviz.explore._relevance import Rows
from relviz.fitting import recorded_steps
from relviz.plot import class_shades
from relviz.som import Diverged, SelfOrganizingMap

EPOCHS, STEPS, RATE = 20, 1500, 0.8  # a short run at a high rate scores as well as a long one
EVERY = 5  # one state in so many is judged, where that is slow
PASSING_ROWS = 300  # fresh rows that judge a frame in passing; the last frame has them all


class Plan(NamedTuple):
    """What the maps on show have in common."""

    shape: tuple[int, int]
    rule: Any
    seed: int
    paths: bool  # whether any map finds its winners by paths, so that few states can be judged
    brief: bool  # whether only the judged states are frames


def train(run: Run, rows: Rows, metric: Any, plan: Plan) -> "Replay":
    n_iter = max(STEPS, 15 * plan.shape[0] * plan.shape[1])
    every = EVERY if plan.paths or plan.brief else 1
    if plan.rule == "batch":
        n_iter, every = EPOCHS // 2 if plan.brief else EPOCHS, 1
    fixed = FrozenEstimator(metric) if hasattr(metric, "fit") else metric or "euclidean"
    model = SelfOrganizingMap(plan.shape, fixed, plan.rule, n_iter, plan.seed, record=True)
    model.progress = run.stage("Training the maps…", *((0.4, 0.9) if metric else (0.3, 0.4)))
    if plan.rule not in ("batch", "paper"):
        model.learning_rate = RATE
    try:
        model.fit(rows.table, rows.answers)
    except Diverged as error:
        model = error.model
    steps, (stride, every) = (
        np.array(recorded_steps(n_iter)),
        (every, 1) if plan.brief else (1, every),
    )
    states = np.arange(0, len(steps), stride)
    return Replay(model.set_params(progress=False), rows, states, steps[states], every)


@dataclass(frozen=True, eq=False)
class Replay:
    """A frame for each of the `states`. A map that diverged stays where it was stopped."""

    model: Any
    rows: Rows
    states: Indices
    steps: Indices
    every: int  # one frame in so many is judged, and stands for those that follow it

    @property
    def shape(self) -> tuple[int, int]:
        return self.model.shape

    @cached_property
    def maps(self) -> list[SelfOrganizingMap]:
        return [self.model.at(min(k, len(self.model.history_) - 1)) for k in self.states]

    @cached_property
    def updates(self) -> list[Any]:
        """The online step that led to each frame, or None."""
        made = self.model.history_.updates or []
        return [made[k] if k < len(made) else None for k in self.states]

    @cached_property
    def units(self) -> Array:
        """(frames, units, features)."""
        return np.array([state.codebook_ for state in self.maps])

    @cached_property
    def standard(self) -> Array:
        return (self.units - self.rows.middle) / self.rows.unit

    @cached_property
    def winners(self) -> list[Indices]:
        """Of the fresh rows, at each judged frame."""
        *passing, last = self.maps[:: self.every]
        few, fresh = map(self.rows.named, (self.rows.X_test[:PASSING_ROWS], self.rows.X_test))
        return [*(state.predict(few) for state in passing), last.predict(fresh)]

    @cached_property
    def counts(self) -> Array:
        """The fresh rows of each class that each unit wins: (frames, rows, columns, classes)."""
        targets = self.rows.targets
        return self.held([unit_sums(w, targets[: len(w)], self.shape) for w in self.winners])

    @cached_property
    def colors(self) -> Array:
        return self.held(unit_colors(self.counts[:: self.every]))

    @cached_property
    def scores(self) -> Array:
        return self.held([self._score(winners) for winners in self.winners])

    @cached_property
    def chance(self) -> float:
        """A score that a map which knew nothing of the classes would all but never reach."""
        rng, winners = np.random.default_rng(0), self.winners[-1][:PASSING_ROWS]
        scores = [self._score(rng.permutation(winners)) for _ in range(20)]
        return float(np.mean(scores) + 5 * np.std(scores))

    def held(self, judged: Any) -> Array:
        """Values at the judged frames, as values at every frame."""
        return np.asarray(judged)[np.arange(len(self.states)) // self.every]

    def _score(self, winners: Indices) -> float:
        """The share of the class information that is kept by a row's region of the map."""
        targets = self.rows.targets[: len(winners)]
        most = equations.mutual_information(targets)
        return map_information(winners, targets, self.shape, 1) / most if most > 1e-9 else 0.0


def unit_colors(counts: Array) -> Array:
    """RGBA by class shares. A unit that wins no row is paler, and borrows from those beside it."""
    nearby = spread(counts, 0.35)
    near = nearby.sum(axis=-1, keepdims=True) > 0.01
    alpha = np.where(counts.any(axis=-1, keepdims=True), 1, 0.5 * near)
    return np.concatenate([class_shades(shares(nearby**1.5)), alpha], axis=-1)
