"""Choosing landmark outputs: eq. 5 of Pandey and Vaze, and how many to choose.

W is a channel, shape (outputs, inputs): output k is W[k] @ x plus noise, where x and the noise are
white and of unit variance. Information is in nats and includes the ½ that the paper leaves out.
"""

from collections.abc import Sequence
from itertools import combinations, islice
from math import comb

import numpy as np
from scipy.linalg import qr

from relviz.equations._arrays import Array, Indices, squared_norms

MAX_SUBSETS = 1_000_000


def landmark_information(W: Array, rows: Sequence[int] | Indices) -> float:
    """½ log det(I + W_R W_Rᵀ), eq. 5: what the outputs in `rows` tell about the input."""
    singular_values = np.linalg.svd(np.asarray(W)[list(rows)], compute_uv=False)
    return float(np.log1p(singular_values**2).sum() / 2)


def greedy_step(W: Array, chosen: Sequence[int] | Indices) -> int:
    """The row that raises eq. 5 most when it joins `chosen`; the first, if several tie.

    This is the definition. `relviz.select_landmarks` makes the same picks much faster.
    """
    others = [k for k in range(len(W)) if k not in chosen]
    if not others:
        raise ValueError(f"All {len(W)} rows are already chosen.")
    return max(others, key=lambda k: landmark_information(W, [*chosen, k]))


def landmark_gains(W: Array, rows: Sequence[int] | Indices) -> Array:
    """How much each of `rows` adds to eq. 5, given the ones before it. Shape (rows,)."""
    # For this triangle T, TᵀT = I + W_R W_Rᵀ, and the same holds for every leading block.
    triangle = qr(np.vstack([np.asarray(W)[list(rows)].T, np.eye(len(rows))]), mode="r")[0]
    return np.log(np.abs(triangle.diagonal()).clip(min=1))


def greedy_picks(W: Array, n: int) -> tuple[Indices, Array]:
    """`n` greedy steps on eq. 5, each a rank-one update. Returns the rows and their gains.

    Given the rows so far, x has covariance S Sᵀ and row k would gain ½ log(1 + ‖W[k] S‖²).
    """
    W = _narrowed(W)
    S = np.eye(W.shape[1])
    picks, gains = np.empty(n, dtype=np.intp), np.empty(n)
    variances = squared_norms(W.T)
    last_exact = variances.max()
    for step in range(n):
        if variances.max() < 1e-4 * last_exact:  # subtraction has used up four digits
            variances = squared_norms(S.T @ W.T)
            variances[picks[:step]] = -np.inf
            last_exact = variances.max()
        picks[step] = k = variances.argmax()
        z = W[k] @ S
        gains[step] = np.log1p(z @ z) / 2
        spread = np.sqrt(1 + z @ z)
        learned = S @ z / spread  # the covariance loses the outer product of this with itself
        S -= np.outer(learned, z / (1 + spread))
        variances -= (W @ learned) ** 2
        variances[k] = -np.inf
    return picks, gains


def best_landmarks(W: Array, n: int) -> tuple[Indices, float]:
    """The `n` rows that maximise eq. 5, and that maximum, by trying every subset.

    Greedy is sure to reach 1 - 1/e of it. More than a million subsets are refused.
    """
    W = np.asarray(W, dtype=float)
    if W.ndim != 2 or not np.isfinite(W).all():
        raise ValueError("W must be a matrix of finite numbers, with one row for each output.")
    if not 1 <= n <= len(W):
        raise ValueError(f"Cannot choose {n} of {len(W)} rows: ask for 1 to {len(W)}.")
    if comb(len(W), n) > MAX_SUBSETS:
        raise ValueError(
            f"There are more than {MAX_SUBSETS:,} ways to choose {n} of {len(W)} rows, which is "
            "the limit of the exhaustive search. Use fewer rows, or select_landmarks."
        )
    W = _narrowed(W)
    subsets = combinations(range(len(W)), n)
    best, most = np.arange(n), -np.inf
    while batch := list(islice(subsets, 1 + 1_000_000 // (n * W.shape[1]))):
        singular_values = np.linalg.svd(W[np.array(batch)], compute_uv=False)
        information = np.log1p(singular_values**2).sum(axis=1) / 2
        if information.max() > most:
            best, most = np.array(batch[information.argmax()]), information.max()
    return best, float(most)


def whitened_coefficients(B: Array, X: Array) -> Array:
    """B Σₓ^½ for centred X: the same outputs as a function of white inputs. Shape of B."""
    _, singular_values, Vt = np.linalg.svd(X, full_matrices=False)
    return (B @ Vt.T * singular_values / np.sqrt(len(X))) @ Vt


def coverage_picks(signal: Array, n: int) -> Indices:
    """`n` rows, each explaining the most of what is left of all rows' variance.

    The outputs' covariance is signal @ signal.T.
    """
    U, strengths, _ = np.linalg.svd(signal, full_matrices=False)
    left = U * strengths  # (outputs, rank), in axes along which all outputs' scatter is diagonal
    variances = squared_norms(left.T)
    # Outputs that would explain the same amount, or nothing more, go in order of their variance.
    floor, tie_break = 1e-6 * variances.max() + 1e-100, 1e-12 * variances
    picks = np.empty(n, dtype=np.intp)
    for step in range(n):
        explained = left**2 @ strengths**2 / (squared_norms(left.T) + floor) + tie_break
        explained[picks[:step]] = -np.inf
        picks[step] = k = explained.argmax()
        left -= np.outer(left @ left[k], left[k] / (left[k] @ left[k] + floor * 1e-14))
    return picks


def _narrowed(W: Array) -> Array:
    """A matrix with the same W Wᵀ, which is all that eq. 5 sees, and no more columns than rows."""
    return W if W.shape[1] <= len(W) else qr(W.T, mode="r")[0][: len(W)].T
