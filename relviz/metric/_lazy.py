"""A FisherMetric for those who may want only its model's answers."""

from typing import Self

from relviz.metric._fisher import FisherMetric
from relviz.metric._probing import ModelGeometry


class LazyFisherMetric(FisherMetric):
    """It leaves the choice of its step, and the mean of J, until something needs them."""

    def _choose_step(self, step: float) -> None:
        self._given_step = step

    def _measure(self, stride: int = 1) -> Self:
        return self

    def _make_geometry(self) -> ModelGeometry:
        if not hasattr(self, "step_"):
            super()._choose_step(self._given_step)
        return super()._make_geometry()
