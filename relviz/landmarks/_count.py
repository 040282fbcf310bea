"""How many landmarks a problem needs."""

import numpy as np
from scipy.linalg import orth

from relviz.equations import Array, Indices
from relviz.landmarks._ridge import NOISE_FLOOR

NEGLIGIBLE_ERROR = 0.02  # in standard deviations; no landmark is added to fight a penalty's bias
FEWEST_SPARE_ROWS = 10
PRICE = 0.02  # the share of the squared error that a measured landmark must remove


def predicted_count(X: Array, Y: Array, errors: Array) -> tuple[int, str]:
    """The count for standardised X and Y, and its method, given each count's held-out MSE.

    The spectral count stands if its RMSE is within 5 % of the best count's. Otherwise the answer
    is the least count within 1 %.
    """
    rmse = np.sqrt(errors + NEGLIGIBLE_ERROR**2)
    count = _spectral_count(X, Y)
    if 0 < count <= len(rmse) and rmse[count - 1] <= 1.05 * rmse.min():
        return count, "spectral"
    return 1 + int(np.argmax(rmse <= 1.01 * rmse.min())), "cross-validation"


def measured_count(signal: Array, picks: Indices, variance: float, n_rows: int) -> int:
    """How many of `picks` are worth measuring, for outputs of this total `variance`.

    Landmarks pay while they explain more than an average output's variance each, or else while
    they cut what is left by 2 % more than useless ones would. A useless one removes its own error
    and a row's worth of the others': generalised cross-validation charges for both.
    """
    along = signal @ np.linalg.qr(signal[picks].T)[0]
    counts = np.arange(1, along.shape[1] + 1)
    left = 1 - np.sum(along**2, axis=0).cumsum() / max(variance, 1e-100)
    left /= (1 - counts / (n_rows - 1)) ** 2
    measured = counts / len(signal)
    in_outputs = left + (1 + PRICE) * measured
    in_shares = np.log(left / (1 - measured) ** 2 + NEGLIGIBLE_ERROR**2) + PRICE * counts
    return 1 + int(max(in_outputs.argmin(), in_shares.argmin()))


def _spectral_count(X: Array, Y: Array) -> int:
    """How many directions of the least-squares fit stand above noise; 0 if that cannot be told."""
    basis = orth(X, rcond=1e-8)
    rank, n_outputs = basis.shape[1], Y.shape[1]
    spare = len(X) - rank - 1
    if spare < FEWEST_SPARE_ROWS or rank == 0:
        return 0
    fitted = basis.T @ Y  # (rank, outputs), with the singular values of the fitted Y
    residuals = Y - basis @ fitted
    noise = (np.linalg.norm(residuals, axis=0) / np.sqrt(spare)).clip(min=NOISE_FLOOR)
    # An a x b matrix of independent unit noise has singular values up to √a + √b. Noise that
    # outputs share has a direction of larger spread, which the residuals show, and along which
    # the fit has a length of √rank, give or take 0.7.
    spread = (_singular_values(residuals / noise)[0] - np.sqrt(n_outputs)) / np.sqrt(spare)
    edge = 1.05 * (np.sqrt(rank) + np.sqrt(n_outputs)) + max(0, spread - 1) * (np.sqrt(rank) + 2)
    return int(np.sum(_singular_values(fitted / noise) > edge))


def _singular_values(matrix: Array) -> Array:
    """Largest first, from the smaller Gram matrix: quick, and good enough beside unit noise."""
    wide = matrix if len(matrix) <= matrix.shape[1] else matrix.T
    return np.sqrt(np.linalg.eigvalsh(wide @ wide.T)[::-1].clip(min=0))
