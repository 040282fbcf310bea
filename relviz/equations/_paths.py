"""Lengths of straight paths in the relevance metric (section 4 of the paper)."""

from abc import ABC, abstractmethod
from collections.abc import Callable

import numpy as np
from scipy.spatial.distance import cdist

from relviz.equations._arrays import Array, blocks, squared_norms

SEGMENTS = 5
STOPS = np.linspace(0, 1, SEGMENTS + 1)
TWICE = np.full(SEGMENTS, 2.0)

Fan = Callable[[int, Array], Array]


def path_length(posteriors: Array, euclidean: float = 0.0, blend: float = 0.0) -> Array:
    """Σ_t √( 4‖√p_t − √p_{t−1}‖² + λ‖δ‖²/T² ) along a straight line of Euclidean length ‖δ‖.

    `posteriors` is p(c|x) at T + 1 evenly spaced points of the line, (..., T + 1, classes).
    """
    steps = np.diff(np.sqrt(posteriors), axis=-2)
    flat = blend * np.square(np.asarray(euclidean)[..., None] / steps.shape[-2])
    return np.sqrt(4 * np.square(steps).sum(axis=-1) + flat).sum(axis=-1)


class Field(ABC):
    """A posterior p(c|z) over standardised space, in the form that makes paths cheap.

    Points are first lifted by a linear map, so a straight line stays a straight line and a
    path costs nothing in the number of features. Lifted points and roots are columns.
    """

    n_classes: int
    width: int  # how many numbers the work on one point takes

    @abstractmethod
    def lift(self, Z: Array) -> Array:
        """What the posterior depends on, as an affine function of the rows of Z."""

    @abstractmethod
    def roots(self, lifted: Array) -> Array:
        """√p(c|z), (classes, points). May overwrite `lifted`."""

    @abstractmethod
    def factor(self, Z: Array) -> Array:
        """F, (points, classes, features), whose rows √p_c ∇log p_c give J = FᵀF."""

    def roots_at(self, Z: Array) -> Array:
        """√p(c|z) at the rows of Z, (classes, points)."""
        return np.hstack([self.roots(self.lift(Z[rows])) for rows in blocks(len(Z), self.width)])

    def roots_between(self, a: Array, b: Array, t: float) -> Array:
        """√p a fraction t of the way from each lifted a to each lifted b, (classes, a, b)."""
        points = (1 - t) * a[:, :, None] + t * b[:, None, :]
        return self.roots(points.reshape(len(a), -1)).reshape(-1, *points.shape[1:])

    def roots_along(self, a: Array, b: Array, stops: Array) -> Array:
        """√p at `stops` on the way from each lifted a to its own b, (classes, stops, points)."""
        points = np.column_stack([1 - stops, stops]) @ np.stack([a, b], axis=1)
        return self.roots(points.reshape(len(points), -1)).reshape(self.n_classes, len(stops), -1)

    def fan(self, Z: Array, reach: float) -> Fan:
        """`roots_along` the paths from Z[i] to Z[i] − offsets, none longer than `reach`."""
        starts = self.lift(Z)
        return lambda i, offsets: self.roots_along(
            starts[:, [i] * offsets.shape[1]], self.lift(Z[i] - offsets.T), STOPS
        )


def lengths_of(roots: Array, flat: Array) -> Array:
    """`path_length` from √p, (classes, stops, paths), where `flat` is λ‖δ‖²."""
    squares = squared_norms(roots[:, 1:] - roots[:, :-1])
    squares += flat / (2 * SEGMENTS) ** 2
    return TWICE @ np.sqrt(squares, out=squares)


def crossed_lengths(field: Field, blend: float, A: Array, B: Array) -> Array:
    """`path_length` from every row of A to every row of B, for one block of pairs."""
    a, b = field.lift(A), field.lift(B)
    flat = cdist(A, B, "sqeuclidean") * (blend / (2 * SEGMENTS) ** 2)
    total, previous = np.zeros(flat.shape), field.roots(a.copy())[:, :, None]
    for t in STOPS[1:]:
        roots = field.roots_between(a, b, t) if t < 1 else field.roots(b.copy())[:, None, :]
        total += np.sqrt(squared_norms(roots - previous) + flat)
        previous = roots
    return 2 * total
