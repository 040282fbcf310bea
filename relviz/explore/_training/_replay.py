"""A recorded training, measured at each frame."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from relviz.equations import Array
from relviz.explore import _relevance as shared
from relviz.metric import MetricHistory, NeuronUpdate, RelevanceMetric
from relviz.slices import Rows

VISIBLE = 0.03  # the least move that earns a frame, in standard deviations


class Snapshot(NamedTuple):
    """The network at one frame, and how it does on the held-out rows."""

    metric: RelevanceMetric
    update: NeuronUpdate | None  # the online step that led here
    information: float  # I(C;V), as a share of all there is
    score: float  # the match to the true metric, or where there is none the accuracy

    @classmethod
    def of(cls, metric: RelevanceMetric, update: NeuronUpdate | None, rows: Rows) -> Self:
        score = shared.match if shared.has_true_metric(rows) else shared.held_out_score
        return cls(metric, update, shared.information_kept(metric, rows), score(metric, rows))


@dataclass(frozen=True, eq=False)
class Replay:
    model: RelevanceMetric
    rows: Rows
    states: list[Snapshot]
    guessing: bool  # whether the trained model fails the test on the caller's held-out rows

    @property
    def centres(self) -> Array:
        """Shape (frames, neurons, variables)."""
        return np.array([state.metric.centers_ for state in self.states])

    @property
    def moves(self) -> bool:
        """Whether any centre leaves its start."""
        return bool(np.ptp(self.centres, axis=0).any())

    def moved(self, frame: int, centres: Array) -> Self:
        """The same, with the centres of one frame put elsewhere."""
        states, old = self.states.copy(), self.states[frame]
        states[frame] = Snapshot.of(old.metric.with_centers(centres), old.update, self.rows)
        return replace(self, states=states)


def replays(rows: Rows, variables: Sequence[int], *models: RelevanceMetric) -> list[Replay]:
    """The models at each state in which a centre has visibly moved.

    The last model ran the longest. Any other waits in its final state.
    """
    histories = [model.history_ for model in models if model.history_]
    steps, found = histories[-1].steps, []
    paths = [history.centers.take(range(len(steps)), 0, mode="clip") for history in histories]
    seen = rows.pinned(np.hstack(paths), variables) / rows.unit[variables]
    shown = MetricHistory(steps, seen, None).visible(VISIBLE)
    for model, history in zip(models, histories, strict=True):
        frames, updates = shown.clip(max=len(history) - 1), history.updates
        states = [Snapshot.of(model.at(k), updates[k] if updates else None, rows) for k in frames]
        guessing = not rows.truth and not shared.beats_guessing(model, rows)
        model = model.thinned(np.unique(frames)).set_params(record=True)
        found.append(Replay(model, rows, states, guessing))
    return found
