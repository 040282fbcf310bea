"""From a posterior to distances: eqs. 8 and 9, and the path integrals of section 4."""

import numpy as np
from numpy.typing import ArrayLike

from relviz.equations._arrays import Array, floats, squared_norms


def fisher_factor(p: ArrayLike, gradients: ArrayLike) -> Array:
    """F, whose rows √p(c|x) g_c give J = FᵀF. With fewer classes than features it is smaller."""
    p, gradients = floats(p, gradients)
    return np.sqrt(p)[..., None] * gradients


def fisher_information(p: ArrayLike, gradients: ArrayLike) -> Array:
    """J = Σ_c p(c|x) g_c g_cᵀ, eq. 8, from p (..., classes) and g (..., classes, features)."""
    F = fisher_factor(p, gradients)
    return F.mT @ F


def local_distance(delta: ArrayLike, J: ArrayLike, blend: float = 0.0) -> Array:
    """√(δᵀ (J + λI) δ), eq. 9, for steps δ (..., features) and J (..., features, features)."""
    delta, J = floats(delta, J)
    squared = np.einsum("...i,...ij,...j->...", delta, J, delta)
    return np.sqrt(np.maximum(squared, 0) + blend * np.square(delta).sum(axis=-1))


def factored_distance(moved: Array, flat: Array) -> Array:
    """`local_distance` without forming J, from Fδ, (classes, ...), and `flat` = λ‖δ‖²."""
    return np.sqrt(squared_norms(moved) + flat)


def path_length(posteriors: ArrayLike, euclidean: ArrayLike = 0.0, blend: float = 0.0) -> Array:
    """Σ_t √( 4‖√p_t − √p_{t−1}‖² + λ‖δ‖²/T² ) along a straight line of Euclidean length ‖δ‖.

    `posteriors` is p(c|x) at T + 1 evenly spaced points of the line, (..., T + 1, classes).
    """
    roots, flat = np.sqrt(posteriors), blend * np.square(euclidean)
    roots = roots * np.ones_like(flat)[..., None, None]  # one path for each length
    return root_path_length(np.moveaxis(roots, (-1, -2), (0, 1)), flat)


def root_path_length(roots: Array, flat: Array) -> Array:
    """`path_length` from √p, (classes, T + 1, ...), and `flat` = λ‖δ‖²."""
    squares = squared_norms(roots[:, 1:] - roots[:, :-1])
    squares += flat / (2 * len(squares)) ** 2
    return 2 * np.sqrt(squares, out=squares).sum(axis=0)
