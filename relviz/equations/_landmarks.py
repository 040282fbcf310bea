"""Choosing landmark outputs: eq. 5 of Pandey and Vaze, and the greedy step on it.

W is a channel, shape (outputs, inputs): output k is W[k] @ x plus noise, where x and the noise are
white and of unit variance. Information is in nats and includes the ½ that the paper leaves out.
"""

from itertools import combinations, islice
from math import comb
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from relviz.equations._arrays import Array, Indices

MOST_SUBSETS = 1_000_000


def landmark_information(W: ArrayLike, rows: Any) -> Any:
    """½ log det(I + W_R W_Rᵀ), eq. 5: what the outputs in `rows` tell about the input.

    `rows` may also be a stack of sets, shape (sets, L), which gives a value for each.
    """
    singular_values = np.linalg.svd(_rows(W, rows), compute_uv=False)
    information = np.log1p(singular_values**2).sum(axis=-1) / 2
    return information if information.ndim else float(information)


def landmark_gains(W: ArrayLike, rows: Any) -> Array:
    """How much each of `rows` adds to eq. 5, given the ones before it. Shape (rows,)."""
    W_R = _rows(W, rows)
    # For this triangle T, TᵀT = I + W_R W_Rᵀ, and the same holds for every leading block.
    triangle = np.linalg.qr(np.vstack([W_R.T, np.eye(len(W_R))]), mode="r")
    return np.log(np.abs(np.diagonal(triangle)).clip(min=1))


def candidate_gains(W: ArrayLike, chosen: Any) -> Array:
    """How much each row would add to eq. 5 if it joined `chosen`. Shape (outputs,).

    Given the chosen rows, x has covariance S Sᵀ = (I + W_Rᵀ W_R)⁻¹, and row k gains
    ½ log(1 + ‖W[k] S‖²).
    """
    W = _rows(W)
    _, s, Vt = np.linalg.svd(_rows(W, chosen), full_matrices=False)
    WS = W - (W @ Vt.T * (1 - 1 / np.hypot(1, s))) @ Vt
    return np.log1p(np.sum(WS**2, axis=1)) / 2


def greedy_step(W: ArrayLike, chosen: Any) -> int:
    """The row that raises eq. 5 most when it joins `chosen`; the first, if several tie."""
    gains = candidate_gains(W, chosen)
    gains[_whole(chosen)] = -np.inf
    if gains.max() < 0:
        raise ValueError(f"All {len(gains)} rows are already chosen.")
    return int(gains.argmax())


def greedy_steps(W: Array, n: int) -> Indices:
    """The first `n` results of `greedy_step`, faster: each step is a rank-one update of S."""
    W = _narrowed(W)
    S, picks = np.eye(W.shape[1]), np.empty(n, dtype=np.intp)
    variances = np.einsum("kd,kd->k", W, W)  # ‖W[k] S‖²
    last_exact = variances.max()
    for step in range(n):
        if variances.max() < 1e-4 * last_exact:  # subtraction has used up four digits
            variances = np.sum((W @ S) ** 2, axis=1)
            variances[picks[:step]] = -np.inf
            last_exact = variances.max()
        picks[step] = k = variances.argmax()
        z = W[k] @ S
        spread = np.sqrt(1 + z @ z)
        learned = S @ z / spread  # the covariance loses the outer product of this with itself
        S -= np.outer(learned, z / (1 + spread))
        variances -= (W @ learned) ** 2
        variances[k] = -np.inf
    return picks


def best_landmarks(W: ArrayLike, n: int) -> tuple[Indices, float]:
    """The `n` rows that maximise eq. 5, and that maximum, by trying every subset.

    Greedy is sure to reach 1 - 1/e of it. More than a million subsets are refused.
    """
    W = _rows(W)
    if not 1 <= n <= len(W):
        raise ValueError(f"Cannot choose {n} of {len(W)} rows: ask for 1 to {len(W)}.")
    if comb(len(W), n) > MOST_SUBSETS:
        raise ValueError(
            f"There are more than {MOST_SUBSETS:,} ways to choose {n} of {len(W)} rows, which is "
            "the limit of the exhaustive search. Use fewer rows, or select_landmarks."
        )
    W = _narrowed(W)
    subsets = combinations(range(len(W)), n)
    best, most = np.arange(n), -np.inf
    while batch := list(islice(subsets, 1 + 1_000_000 // (n * W.shape[1]))):
        information = landmark_information(W, batch)
        if information.max() > most:
            best, most = np.array(batch[information.argmax()]), information.max()
    return best, float(most)


def _rows(W: ArrayLike, rows: Any = None) -> Array:
    """These rows of W, or all of them, as floats."""
    W = np.asarray(W, dtype=float)
    if W.ndim == 2 and rows is not None:
        W = W[_whole(rows)]
    if W.ndim < 2 or not np.isfinite(W).all():
        raise ValueError("W must be a matrix of finite numbers, with one row for each output.")
    return W


def _whole(rows: Any) -> Indices:
    """Row numbers as integers. `np.append([], k)` gives them as floats."""
    numbers = np.array(list(rows))
    if np.any(numbers % 1):
        raise ValueError(f"Rows are whole numbers, unlike {numbers[numbers % 1 != 0][0]}.")
    return np.flatnonzero(numbers) if numbers.dtype == bool else numbers.astype(np.intp)


def _narrowed(W: Array) -> Array:
    """A matrix with the same W Wᵀ, which is all that eq. 5 sees, and no more columns than rows."""
    return W if W.shape[1] <= len(W) else np.transpose(np.linalg.qr(W.T, mode="r"))
