"""A map's training, and what the held-out rows make of every frame of it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from sklearn.frozen import FrozenEstimator

from relviz.equations import Array, Indices, map_information, shares, spread, unit_sums
from relviz.evaluation import is_real, permutation_test
from relviz.explore._base import Run
from relviz.metric import Metric
from relviz.plot import class_shades
from relviz.slices import Rows
from relviz.som import Diverged, MapUpdate, SelfOrganizingMap

MAP_ROWS = 1500  # that a map learns from; the metric learns from all
TEST_ROWS = 400  # enough to name the units, and to tell a map from chance

MapRule = str | Callable[..., Array]


class Schedule(NamedTuple):
    """How a map is trained, and at how many frames it is recorded."""

    shape: tuple[int, int]
    rule: MapRule
    n_iter: int
    seed: int
    n_frames: int


@dataclass(frozen=True, eq=False)
class MapReplay:
    """A frame for each recorded state. A map that diverged stays where it was stopped."""

    model: SelfOrganizingMap
    rows: Rows
    states: Indices  # the recorded state that each frame shows

    @property
    def shape(self) -> tuple[int, int]:
        return self.model.shape

    @property
    def units(self) -> Array:
        """(frames, units, features)."""
        return self.model.history_.codebooks[self.states]

    @property
    def step_name(self) -> str:
        return "epoch" if self.model.rule == "batch" else "step"

    @property
    def steps(self) -> Indices:
        return self.model.history_.steps[self.states]

    def update(self, frame: int) -> MapUpdate | None:
        """The online step that led to a frame, if one did."""
        updates = self.model.history_.updates or []
        return updates[frame] if frame < len(updates) else None

    def winners(self, X: Array) -> Indices:
        """(frames, rows)."""
        return self.model.recorded_winners(self.rows.named(X))[self.states]

    def count(self, winners: Indices, targets: Array) -> Array:
        """The rows of each class that each unit wins: (frames, rows, columns, classes)."""
        return np.array([unit_sums(frame, targets, self.shape) for frame in winners])

    @cached_property
    def test_winners(self) -> Indices:
        return self.winners(self.rows.X_test)

    @cached_property
    def counts(self) -> Array:
        return self.count(self.test_winners, self.rows.targets)

    @cached_property
    def colors(self) -> Array:
        return unit_colors(self.counts)

    @cached_property
    def scores(self) -> list[float]:
        return self.score(self.rows.targets)

    def score(self, targets: Array) -> list[float]:
        """At each frame, the share of the class information kept by a row's region of the map."""
        kept = [map_information(frame, targets, self.shape, 1) for frame in self.test_winners]
        return [nats / max(self.rows.information, 1e-9) for nats in kept]

    @property
    def training_sample(self) -> tuple[Array, Array]:
        """Some of the training rows, and their classes one-hot."""
        return self.rows.X[:TEST_ROWS], np.eye(len(self.rows.classes))[self.rows.y[:TEST_ROWS]]

    @cached_property
    def real(self) -> bool:
        """Whether the trained map, its units named by training rows, predicts the held-out ones."""
        X, labels = self.training_sample
        counts = unit_sums(self.model.predict(self.rows.named(X)), labels, self.shape)
        p = shares(spread(counts, 1)).reshape(-1, labels.shape[1])[self.test_winners[-1]]
        return is_real(permutation_test(p[:TEST_ROWS], self.rows.targets[:TEST_ROWS]))


def train(run: Run, rows: Rows, metric: Metric | None, schedule: Schedule) -> MapReplay:
    shape, rule, n_iter, seed, n_frames = schedule
    fixed = FrozenEstimator(metric) if hasattr(metric, "fit") else metric or "euclidean"
    model = SelfOrganizingMap(shape, fixed, rule, n_iter, seed, record=n_frames)
    model.progress = run.stage("Training the maps…", 0.3, 0.9)
    if rule not in ("batch", "paper"):
        model.learning_rate = 0.8  # a short run at a high rate scores as well as a long one
    try:
        model.fit(rows.named(rows.X[:MAP_ROWS]), rows.answers[:MAP_ROWS])
    except Diverged as error:
        model = error.model
    states = np.arange(n_frames).clip(max=len(model.history_) - 1)
    return MapReplay(model.set_params(progress=False), rows, states)


def unit_colors(counts: Array) -> Array:
    """RGBA by class shares. A unit that wins no row is paler, and borrows from those beside it."""
    nearby = spread(counts, 0.35)
    near = nearby.sum(axis=-1, keepdims=True) > 0.01
    alpha = np.where(counts.any(axis=-1, keepdims=True), 1, 0.5 * near)
    return np.concatenate([class_shades(shares(nearby**1.5)), alpha], axis=-1)
