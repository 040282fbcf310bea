"""A metric in standard units, for the rest of the package. Nothing here checks its input."""

from typing import TYPE_CHECKING

import numpy as np

from relviz.equations import Array, Indices
from relviz.metric import _paths
from relviz.metric._differences import is_smooth

if TYPE_CHECKING:
    from relviz.metric._posterior import Posterior


class Geometry:
    """J + λI and its distances. Rows are standardised: (X − mean_) / units_."""

    def __init__(self, metric: "Posterior") -> None:
        self._metric, self.blend, self.is_smooth = metric, metric.blend_, is_smooth(metric)
        self.step = np.broadcast_to(metric._step, len(metric.mean_))

    def factors(self, Z: Array) -> Array:
        return _paths.factors(self._metric, Z)

    def tensor_diagonal(self, Z: Array) -> Array:
        return _paths.tensor_diagonal(self._metric, Z)

    def local_distances(self, A: Array, B: Array, blend: float) -> Array:
        return _paths.local_lengths(self._metric, A, B, blend)

    def path_lengths(
        self, A: Array, B: Array, pairs: tuple[Indices, Indices] | None = None
    ) -> Array:
        if pairs is None:
            return _paths.path_lengths(self._metric, A, B)
        return _paths.listed_lengths(self._metric, A, B, *pairs)

    def nearest(self, A: Array, B: Array, k: int = 1) -> Indices:
        return _paths.nearest(self._metric, A, B, k)
