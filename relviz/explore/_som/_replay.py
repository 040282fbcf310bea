"""A map's training, and what the held-out rows make of every frame of it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from sklearn.dummy import DummyClassifier
from sklearn.frozen import FrozenEstimator

from relviz.equations import (
    Array,
    Indices,
    map_information,
    mutual_information,
    shares,
    spread,
    unit_sums,
)
from relviz.evaluation import is_real, permutation_test
from relviz.explore._base import Run
from relviz.explore._relevance import why_not_numbers
from relviz.fitting import recorded
from relviz.metric import Metric
from relviz.plot import class_shades
from relviz.slices import Rows
from relviz.som import Diverged, MapHistory, MapUpdate, SelfOrganizingMap

SAMPLE = 1000  # rows: enough to score a frame in passing, and to tell a map from chance

MapRule = str | Callable[..., Array]


class Schedule(NamedTuple):
    """How a map is trained, and at how many frames it is recorded."""

    shape: tuple[int, int]
    rule: MapRule
    n_iter: int
    seed: int
    n_frames: int
    n_rows: int | None = None  # the most to learn from


@dataclass(frozen=True, eq=False)
class MapReplay:
    """A frame for each recorded state. A map that diverged stays where it was stopped."""

    model: SelfOrganizingMap
    history: MapHistory
    rows: Rows
    states: Indices  # the recorded state that each frame shows

    @property
    def shape(self) -> tuple[int, int]:
        return self.model.shape

    @cached_property
    def units(self) -> Array:
        """(frames, units, features), with categories and dates coded as the rows are."""
        units, metric, coding = self.history.codebooks, self.model.metric_, self.rows.coding
        if metric and coding and (metric.levels_ or coding.origins):
            units = np.array([coding.encode(metric.decode(state)) for state in units])
        return units[self.states]

    @property
    def step_name(self) -> str:
        return "epoch" if self.model.rule == "batch" else "step"

    def update(self, frame: int) -> MapUpdate | None:
        """The online step that led to a frame, if one did."""
        updates = self.history.updates or []
        return updates[frame] if frame < len(updates) else None

    def winners(self, X: Array, state: int) -> Indices:
        """Each row's unit at a recorded state."""
        return self.model.at(state).predict(self.rows.named(X))

    @cached_property
    def test_winners(self) -> list[Indices]:
        """Of a sample of the held-out rows at each frame, and of all of them at the last."""
        X = self.rows.X_test
        return [*(self.winners(X[:SAMPLE], k) for k in self.states[:-1]), self.winners(X, -1)]

    @cached_property
    def counts(self) -> Array:
        """The held-out rows of each class that each unit wins: (frames, rows, columns, classes)."""
        targets = self.rows.targets
        return np.array([unit_sums(w, targets[: len(w)], self.shape) for w in self.test_winners])

    @cached_property
    def colors(self) -> Array:
        return unit_colors(self.counts)

    @cached_property
    def scores(self) -> list[float]:
        return [self.score(winners, self.rows.targets) for winners in self.test_winners]

    def score(self, winners: Indices, targets: Array) -> float:
        """The share of the class information that is kept by a row's region of the map."""
        targets = targets[: len(winners)]
        return map_information(winners, targets, self.shape, 1) / (
            mutual_information(targets) + 1e-9
        )

    def training_counts(self, state: int) -> Array:
        """Like `counts`, for a sample of the training rows at one state."""
        rows, winners = self.rows, self.winners(self.rows.X[:SAMPLE], state)
        return unit_sums(winners, np.eye(len(rows.classes))[rows.y[:SAMPLE]], self.shape)

    @cached_property
    def real(self) -> bool:
        """Whether the trained map, its units named by training rows, predicts the held-out ones."""
        p = shares(spread(self.training_counts(-1), 1)).reshape(-1, len(self.rows.classes))
        winners, targets = self.test_winners[-1][:SAMPLE], self.rows.targets[:SAMPLE]
        return is_real(permutation_test(p[winners], targets))


def train(run: Run, rows: Rows, metric: Metric | None, schedule: Schedule) -> MapReplay:
    shape, rule, n_iter, seed, n_frames, n_rows = schedule
    fixed = FrozenEstimator(metric) if hasattr(metric, "fit") else metric or "euclidean"
    if not metric and why_not_numbers(rows):
        # A model that knows nothing has J = 0. That leaves Euclidean distance, on rows of any kind.
        fixed, rule = DummyClassifier(), "online" if rule == "paper" else rule
    model = SelfOrganizingMap(shape, fixed, rule, n_iter, seed, record=n_frames)
    model.progress = run.stage("Training the maps…", 0.3, 0.9)
    if rule not in ("batch", "paper"):
        model.learning_rate = 0.8  # a short run at a high rate scores as well as a long one
    try:
        model.fit(rows.named(rows.X[:n_rows]), rows.answers[:n_rows])
    except Diverged as error:
        model = error.model
    history = recorded(model.history_)
    states = np.arange(n_frames).clip(max=len(history) - 1)
    return MapReplay(model.set_params(progress=False), history, rows, states)


def unit_colors(counts: Array) -> Array:
    """RGBA by class shares. A unit that wins no row is paler, and borrows from those beside it."""
    nearby = spread(counts, 0.35)
    near = nearby.sum(axis=-1, keepdims=True) > 0.01
    alpha = np.where(counts.any(axis=-1, keepdims=True), 1, 0.5 * near)
    return np.concatenate([class_shades(shares(nearby**1.5)), alpha], axis=-1)
