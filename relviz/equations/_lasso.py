"""The two lasso problems of Pandey and Vaze: the expansion (eq. 6) and the group lasso (eq. 4).

Both are solved by ADMM for all outputs at once, and see the data only through second moments.
Penalties are in scikit-learn's scaling: the squared error is divided by twice the number of rows.
"""

from __future__ import annotations

import warnings
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from relviz.equations._arrays import Array

PENALTY = 1e-3
MOST_ROUNDS = 2000  # of ten steps and a test for convergence


def expansion_matrix(
    landmarks: ArrayLike,
    Y: ArrayLike,
    penalty: float = PENALTY,
    *,
    start: Array | None = None,
    tolerance: float = 1e-3,
) -> Array:
    """The A that minimises ‖Y - landmarks A‖² / 2n + penalty ‖A‖₁, eq. 6.

    Parameters
    ----------
    landmarks : (n, L), centred and of about unit variance
    Y : (n, K), likewise
    penalty : above zero
    start : (L, K) where the search begins, or None for zeros
    tolerance : it ends when the gradient is within this share of the penalty

    Returns
    -------
    A, shape (L, K).

    Examples
    --------
    >>> expansion_matrix([[1], [-1]], [[2], [-2]], penalty=0.5).round(2)  # 2, shrunk by 0.5
    array([[1.5]])
    """
    landmarks, Y = np.asarray(landmarks, dtype=float), np.asarray(Y, dtype=float)
    if not penalty > 0:
        raise ValueError(f"penalty must be above zero, not {penalty!r}.")
    gram, cross = landmarks.T @ landmarks / len(Y), landmarks.T @ Y / len(Y)
    if not np.isfinite(cross).all():
        raise ValueError("landmarks and Y must be finite, with no NaN.")

    def shrinkage(V: Array, step: float) -> Array:
        return V.clip(-step * penalty, step * penalty)

    start = np.zeros(cross.shape) if start is None else start
    return _admm(gram, cross, start, shrinkage, 40 * penalty, tolerance * penalty)


def group_lasso(gram: Array, penalty: float) -> Array:
    """The A of eq. 4, shape (K, K), for `gram` = YᵀY / n and `penalty` on the rows' norms."""

    def shrinkage(V: Array, step: float) -> Array:
        A = V - V.clip(-step * PENALTY, step * PENALTY)
        norms = np.linalg.norm(A, axis=1, keepdims=True)
        return V - A * (1 - step * penalty / norms.clip(min=step * penalty))

    return _admm(gram, gram, np.zeros_like(gram), shrinkage, penalty, 1e-3 * penalty)


def _admm(
    gram: Array,
    cross: Array,
    start: Array,
    shrinkage: Callable[[Array, float], Array],
    rho: float,
    tolerance: float,
) -> Array:
    """Minimise ½ tr(Aᵀ gram A) - tr(crossᵀ A) plus a penalty with proximal map V - shrinkage(V).

    `rho` is ADMM's own weight. It stops when the two terms' gradients cancel to `tolerance`.
    """
    inverse = np.linalg.inv(gram + rho * np.eye(len(gram)))
    A, U = start, shrinkage((cross - gram @ start) / rho, 1 / rho)  # U is the scaled dual variable
    for _ in range(MOST_ROUNDS):
        for _ in range(10):
            ridge = inverse @ (cross + rho * (A - U))  # least squares, kept near A - U
            V = A + U + 1.8 * (ridge - A)  # going past it converges sooner
            U = shrinkage(V, 1 / rho)
            A = V - U
        if np.abs(cross - gram @ A - rho * U).max() <= tolerance:
            return A
    warnings.warn("The lasso stopped before it converged.", RuntimeWarning, stacklevel=2)
    return A
