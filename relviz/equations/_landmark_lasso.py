"""The two lasso problems of Pandey and Vaze: the expansion (eq. 6) and the group lasso (eq. 4).

Both are solved by ADMM for all outputs at once, and see the data only through second moments.
Penalties are in scikit-learn's scaling: the squared error is divided by twice the number of rows.
"""

import warnings
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from relviz.equations._arrays import Array, Indices

LASSO_PENALTY = 1e-3
GROUP_SHARE = 0.2  # eq. 4's group penalty, as a share of the one that leaves A all zero
MAX_ITERATIONS = 20_000


def expansion_matrix(landmarks: Array, Y: Array, penalty: float = LASSO_PENALTY) -> Array:
    """The A that minimises ‖Y - landmarks A‖² / 2n + penalty ‖A‖₁, eq. 6.

    `landmarks` is (n, L) and `Y` is (n, K), both centred and of about unit variance. A is (L, K).
    """
    if not penalty > 0:
        raise ValueError(f"penalty must be above zero, not {penalty!r}.")
    return next(expansion_path(landmarks, Y, [landmarks.shape[1]], penalty, tolerance=1e-3))


def expansion_path(
    landmarks: Array,
    Y: Array,
    counts: Sequence[int],
    penalty: float = LASSO_PENALTY,
    tolerance: float = 0.1,
) -> Iterator[Array]:
    """Eq. 6 for the first `count` landmarks, for rising counts; each starts from the last."""
    gram, cross = landmarks.T @ landmarks / len(Y), landmarks.T @ Y / len(Y)
    A = np.zeros(cross.shape)

    def shrinkage(V: Array, step: float) -> Array:
        return V.clip(-step * penalty, step * penalty)

    for count in counts:
        R = slice(count)
        A[R] = _admm(gram[R, R], cross[R], A[R], shrinkage, 40 * penalty, tolerance * penalty)
        yield A[R].copy()


def group_lasso(gram: Array, penalty: float) -> Array:
    """The A of eq. 4, shape (K, K), for `gram` = YᵀY / n and `penalty` on the rows' norms."""

    def shrinkage(V: Array, step: float) -> Array:
        A = V - V.clip(-step * LASSO_PENALTY, step * LASSO_PENALTY)
        norms = np.linalg.norm(A, axis=1, keepdims=True)
        return V - A * (1 - step * penalty / norms.clip(min=step * penalty))

    return _admm(gram, gram, np.zeros_like(gram), shrinkage, penalty, 1e-3 * penalty)


def group_lasso_picks(Y: Array, n: int) -> Indices:
    """The `n` outputs with the largest rows in eq. 4, for standardised Y. X plays no part."""
    gram = Y.T @ Y / len(Y)
    if not gram.any():
        return np.arange(n)
    # Eq. 4 takes the noise of eq. 3 to be equal on all outputs. Rescale them so that it is: an
    # output's noise is what the other outputs cannot explain.
    inverse_noise = np.sqrt(np.linalg.inv(gram + 1e-3 * np.eye(len(gram))).diagonal())
    gram *= np.outer(inverse_noise, inverse_noise)
    gram /= gram.diagonal().mean()
    A = group_lasso(gram, GROUP_SHARE * np.linalg.norm(gram, axis=1).max())
    pull = np.linalg.norm(gram - gram @ A, axis=1)  # rows of zeros go by how near they are to entry
    return np.lexsort((-pull, -np.linalg.norm(A, axis=1)))[:n]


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
    relaxation, identity = 1.8, np.eye(len(gram))
    solve = relaxation * np.linalg.inv(gram + rho * identity)
    # With U the scaled dual variable and V = A + U, ADMM's three updates are one affine map.
    offset = solve @ cross
    from_V = rho * solve + (1 - relaxation) * identity
    from_U = relaxation * identity - 2 * rho * solve
    U = shrinkage((cross - gram @ start) / rho, 1 / rho)
    V = start + U
    for iteration in range(MAX_ITERATIONS):
        V = from_V @ V + from_U @ U + offset
        U = shrinkage(V, 1 / rho)
        if iteration % 10 == 9:
            imbalance = cross - gram @ (V - U) - rho * U
            if np.abs(imbalance).max() <= tolerance:
                break
    else:
        warnings.warn("The lasso stopped before it converged.", RuntimeWarning, stacklevel=2)
    return V - U
