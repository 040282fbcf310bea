"""A recorded training, measured at each frame."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from relviz.equations import Array
from relviz.explore import _relevance as shared
from relviz.metric import RelevanceMetric
from relviz.slices import Rows

VISIBLE = 0.03  # the least move that earns a frame, in standard deviations


@dataclass(frozen=True, eq=False)
class Replay:
    model: RelevanceMetric  # whose history has a state for each frame
    rows: Rows
    metrics: list[RelevanceMetric]  # at each frame
    information: list[float]  # each one's held-out I(C;V), as a share of all there is

    @property
    def centres(self) -> Array:
        """Shape (frames, neurons, variables)."""
        return np.array([metric.centers_ for metric in self.metrics])

    def moved(self, frame: int, centres: Array) -> Self:
        """The same, with the centres of one frame put elsewhere."""
        metrics, information = self.metrics.copy(), self.information.copy()
        metrics[frame] = metrics[frame].with_centers(centres)
        information[frame] = shared.information_kept(metrics[frame], self.rows)
        return replace(self, metrics=metrics, information=information)


def replays(rows: Rows, *models: RelevanceMetric) -> list[Replay]:
    """The models at each state in which a centre of the last has visibly moved.

    That one ran the longest. Any other waits in its final state.
    """
    histories = [model.history_ for model in models if model.history_]
    shown = replace(histories[-1], centers=histories[-1].centers / rows.unit).visible(VISIBLE)
    found = []
    for model, history in zip(models, histories, strict=True):
        model = model.thinned(shown.clip(max=len(history) - 1)).set_params(record=True)
        metrics = list(map(model.at, range(len(shown))))
        information = [shared.information_kept(metric, rows) for metric in metrics]
        found.append(Replay(model, rows, metrics, information))
    return found
