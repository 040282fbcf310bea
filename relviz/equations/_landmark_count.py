"""How many landmarks a problem needs: from its spectrum, or from errors on held-out rows."""

import numpy as np
from scipy.linalg import orth, solve_triangular

from relviz.equations._arrays import Array

NOISE_FLOOR = 1e-3  # no output's noise is taken to be below this, in standard deviations
MIN_SPARE_ROWS = 10


def spectral_count(X: Array, Y: Array) -> int | None:
    """How many directions of the least-squares fit stand above noise, for standardised X and Y.

    None if too few rows are left over from the fit to measure the noise.
    """
    basis = orth(X, rcond=1e-8)
    rank, n_outputs = basis.shape[1], Y.shape[1]
    spare = len(X) - rank - 1
    if spare < MIN_SPARE_ROWS or rank == 0:
        return None
    fitted = basis.T @ Y  # (rank, outputs), with the singular values of the fitted Y
    residuals = Y - basis @ fitted
    noise = (np.linalg.norm(residuals, axis=0) / np.sqrt(spare)).clip(min=NOISE_FLOOR)
    # An a x b matrix of independent unit noise has singular values up to √a + √b. Noise that
    # outputs share has a direction of larger spread, which the residuals show, and along which
    # the fit has a length of √rank, give or take 0.7.
    spread = (_singular_values(residuals / noise)[0] - np.sqrt(n_outputs)) / np.sqrt(spare)
    edge = 1.05 * (np.sqrt(rank) + np.sqrt(n_outputs)) + max(0, spread - 1) * (np.sqrt(rank) + 2)
    return int(np.sum(_singular_values(fitted / noise) > edge))


def nested_errors(
    landmarks: Array, Y: Array, new_landmarks: Array, new_Y: Array, penalty: float
) -> Array:
    """Summed squared error on new rows, expanding from the first 1, 2, ... landmarks.

    The expansions are ridge fits from `landmarks` to `Y`, so one factorisation serves all. Like a
    lasso with the same `penalty`, they cannot use a landmark that all but repeats the others.
    """
    ridge = penalty * len(Y) * np.eye(landmarks.shape[1])
    triangle = np.linalg.cholesky(landmarks.T @ landmarks + ridge)
    weights = solve_triangular(triangle, landmarks.T @ Y, lower=True)  # (L, outputs)
    scores = solve_triangular(triangle, new_landmarks.T, lower=True)  # (L, new rows)
    # With c landmarks the prediction is scores[:c].T @ weights[:c]. Expand its squared error.
    agreement = np.sum((scores @ new_Y) * weights, axis=1).cumsum()
    size = ((scores @ scores.T) * (weights @ weights.T)).cumsum(axis=0).cumsum(axis=1).diagonal()
    return np.sum(new_Y**2) - 2 * agreement + size


def _singular_values(matrix: Array) -> Array:
    """Largest first, from the smaller Gram matrix: quick, and good enough beside unit noise."""
    wide = matrix if len(matrix) <= matrix.shape[1] else matrix.T
    return np.sqrt(np.linalg.eigvalsh(wide @ wide.T)[::-1].clip(min=0))
