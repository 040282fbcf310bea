"""What an online rule makes of a metric: who wins a sample, and the J of `som_update`.

All in standard units. A rule is asked about a block of samples at once, and answers with a
function of one sample's place in the block and of x − m for every unit m, as columns.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from relviz.equations import Array
from relviz.metric import Posterior, factors, paths_from, tensor_diagonal

RULES = ("batch", "online", "paper")

Judge = Callable[[int, Array], tuple[Array, Any]]  # gives the distance to each unit, and J
Rule = Callable[[Array], Judge]


@dataclass(slots=True)
class Factored:
    """The matrix FᵀF + flat·I, which multiplies without being formed."""

    F: Array
    flat: float
    __array_ufunc__ = None  # so that `array @ self` is left to the method below

    def __rmatmul__(self, rows: Array) -> Array:
        return (self.F.T.dot(self.F.dot(rows.T)) + self.flat * rows.T).T


def euclidean(samples: Array) -> Judge:
    """The nearest unit wins, and units move along x − m."""
    ones = np.ones(samples.shape[1])
    return lambda _, offsets: (ones.dot(offsets * offsets), None)


def as_printed(metric: Posterior) -> Rule:
    """As in the paper: the winner by eq. 9, and units move along J(x)(x − m)."""

    def rule(samples: Array) -> Judge:
        F = factors(metric, samples)
        return lambda i, offsets: (np.square(F[i].dot(offsets)).sum(axis=0), Factored(F[i], 0))

    return rule


def repaired(metric: Posterior, Z: Array) -> Rule:
    """The winner by path length, and units move along (J + λI)(x − m), scaled not to overshoot.

    The step is divided by tr J(x) + λ, or by its median where that is larger. Dividing by the
    largest instead would freeze a map on well separated classes, where J is a thin, high wall.
    """
    typical = np.median(tensor_diagonal(metric, Z).sum(axis=1))
    reach = 2 * np.linalg.norm(Z - Z.mean(axis=0), axis=1).max()

    def rule(samples: Array) -> Judge:
        F, lengths = factors(metric, samples), paths_from(metric, samples, reach)
        bounds = np.maximum(np.square(F).sum(axis=(1, 2)), typical) + metric.blend_
        F, flats = F / np.sqrt(bounds)[:, None, None], (metric.blend_ / bounds).tolist()
        return lambda i, offsets: (lengths(i, offsets), Factored(F[i], flats[i]))

    return rule
