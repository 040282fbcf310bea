"""A map's training, and what the held-out rows make of every frame of it."""

from collections.abc import Callable
from functools import cached_property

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
from relviz.metric import FisherMetric, Metric
from relviz.plot import class_shades
from relviz.slices import Rows
from relviz.som import Diverged, SelfOrganizingMap

FRAMES = 11
SAMPLE = 300  # held-out rows that score a frame in passing

MapRule = str | Callable[..., Array]


class MapReplay:
    """The map at each frame. One that diverged stays where it was stopped."""

    def __init__(self, model: SelfOrganizingMap, rows: Rows) -> None:
        history, metric, shape = recorded(model.history_), model.metric_, model.shape
        states = np.arange(FRAMES).clip(max=len(history) - 1)
        self.model, self.rows, self.shape = model, rows, shape
        self.frames = [model.at(state) for state in states]
        self.steps = history.steps[states]
        self.updates = dict(enumerate(history.updates or []))  # the online step before a frame

        # (frames, units, features), with categories and dates coded as the rows are.
        self.units = history.codebooks[states]
        if metric and rows.coding and (metric.levels_ or rows.coding.origins):
            self.units = np.array([rows.coding.encode(metric.decode(k)) for k in self.units])

        # Each held-out row's unit: a sample's at each frame, and all rows' at the last.
        self.winners = [
            frame.predict(rows.named(rows.X_test[:SAMPLE])) for frame in self.frames[:-1]
        ]
        self.winners.append(model.predict(rows.named(rows.X_test)))
        # How many of each class a unit wins: (frames, rows, columns, classes).
        self.counts = np.array([unit_sums(k, rows.targets[: len(k)], shape) for k in self.winners])
        self.colors = unit_colors(self.counts)
        self.scores = self.score(rows.targets)

    def score(self, targets: Array) -> list[float]:
        """At each frame, the share of the class information kept by a row's region."""
        return [
            map_information(winners, targets[: len(winners)], self.shape, 1)
            / (mutual_information(targets[: len(winners)]) + 1e-9)
            for winners in self.winners
        ]

    def training_counts(self, frame: int) -> Array:
        """Like a frame's `counts`, for some of the training rows."""
        rows = self.rows
        winners: Indices = self.frames[frame].predict(rows.named(rows.X[:500]))
        return unit_sums(winners, np.eye(len(rows.classes))[rows.y[: len(winners)]], self.shape)

    @cached_property
    def real(self) -> bool:
        """Whether the trained map, its units named by training rows, predicts the held-out ones."""
        p = shares(spread(self.training_counts(-1), 1)).reshape(-1, len(self.rows.classes))
        return is_real(permutation_test(p[self.winners[-1][:1000]], self.rows.targets[:1000]))


def train(
    run: Run, rows: Rows, metric: Metric | None, shape: tuple[int, int], rule: MapRule, seed: int
) -> MapReplay:
    """A short run at the full rate, which scores as well as the estimator's long one.

    A `FisherMetric`'s model may take long to answer. So unless an online rule is asked for, its
    map learns in batches of at most 1,000 rows.
    """
    if not metric and why_not_numbers(rows):
        # A model that knows nothing has J = 0. That leaves Euclidean distance, on rows of any kind.
        metric = FisherMetric(DummyClassifier()).fit(rows.table, rows.answers)
        rule = "online" if rule == "paper" else rule
    most = None
    if isinstance(metric, FisherMetric) and rule in ("auto", "batch"):
        rule, most = "batch", 1000
    elif rule == "auto":
        rule = "online"
    fixed = FrozenEstimator(metric) if hasattr(metric, "fit") else metric or "euclidean"
    n_iter = FRAMES - 1 if rule == "batch" else 10 * max(100, shape[0] * shape[1])
    model = SelfOrganizingMap(shape, fixed, rule, n_iter, seed, record=FRAMES)
    model.progress = run.stage("Training the maps…", 0.3, 0.9)
    if rule not in ("batch", "paper"):
        model.learning_rate = 1.0
    try:
        model.fit(rows.named(rows.X[:most]), rows.answers[:most])
    except Diverged as error:
        model = error.model
    return MapReplay(model.set_params(progress=False), rows)


def unit_colors(counts: Array) -> Array:
    """RGB by class shares. A unit that wins no row is paler, and borrows from those beside it."""
    colors = class_shades(shares((spread(counts, 0.35) + 0.001) ** 1.5))
    return np.where(counts.any(axis=-1, keepdims=True), colors, (1 + colors) / 2)
