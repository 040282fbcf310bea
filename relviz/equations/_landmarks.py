"""Choosing landmark outputs: eq. 5 of Pandey and Vaze, and the greedy step on it.

W is a channel, shape (outputs, inputs): output k is W[k] @ x plus noise, where x and the noise are
white and of unit variance. Information is in nats and includes the ½ that the paper leaves out.
"""

from __future__ import annotations

from collections.abc import Iterable
from itertools import combinations, islice
from math import comb

import numpy as np
from numpy.typing import ArrayLike

from relviz.equations._arrays import Array, Indices

MOST_SUBSETS = 1_000_000
LARGEST_ENTRY = 1e100  # of W, so that its squares do not overflow


def landmark_information(W: ArrayLike, rows: Iterable[int]) -> float:
    """½ log det(I + W_R W_Rᵀ), eq. 5: what the outputs in `rows` tell about the input.

    Parameters
    ----------
    W : (outputs, inputs)
    rows : the row numbers R, or a mask. A stack of sets, (sets, L), gives a value for each.

    Returns
    -------
    The information, in nats.

    Examples
    --------
    >>> round(landmark_information([[3, 0], [0, 1]], [0]), 3)  # ½ log(1 + 9)
    1.151
    """
    singular_values = np.linalg.svd(_matrix(W)[_row_numbers(rows)], compute_uv=False)
    information = np.log1p(singular_values**2).sum(axis=-1) / 2
    return information if information.ndim else float(information)


def landmark_gains(W: ArrayLike, rows: Iterable[int]) -> Array:
    """How much each of `rows` adds to eq. 5, given the ones before it.

    Parameters
    ----------
    W : (outputs, inputs)
    rows : row numbers, in order of picking

    Returns
    -------
    (rows,) gains in nats, which sum to `landmark_information`. Their absolute error is about
    1e-16 times the largest entry of W.

    Examples
    --------
    >>> landmark_gains([[3, 0], [3, 0]], [0, 1]).round(2)  # a copy tells little more
    array([1.15, 0.32])
    """
    W_R = _matrix(W)[_row_numbers(rows)]
    # For this triangle T, TᵀT = I + W_R W_Rᵀ, and the same holds for every leading block.
    triangle = np.linalg.qr(np.vstack([W_R.T, np.eye(len(W_R))]), mode="r")
    return np.log(np.abs(np.diagonal(triangle)).clip(min=1))


class Channel:
    """A channel W, and what is still unknown once the outputs R have been observed.

    The input then has covariance S Sᵀ = (I + W_Rᵀ W_R)⁻¹, and the signal in output k has variance
    ‖W[k] S‖². Updating the square root S keeps these right even when W is as large as 1e8.
    """

    def __init__(self, W: ArrayLike) -> None:
        self.W = _narrowed(_matrix(W))
        self.S = np.eye(self.W.shape[1])
        self.observed = np.zeros(len(self.W), dtype=bool)
        self.variances = np.einsum("kd,kd->k", self.W, self.W)
        self._last_exact = self.variances.max()

    def observe(self, k: int) -> None:
        """Learn the value of output k: a rank-one update."""
        z = self.W[k] @ self.S
        deviation = np.sqrt(1 + z @ z)  # of output k, noise included
        learned = self.S @ z / deviation  # the covariance loses its outer product with itself
        self.S -= np.outer(learned, z / (1 + deviation))
        self.observed[k] = True
        self.variances -= (self.W @ learned) ** 2
        if self.variances[~self.observed].max(initial=0) < 1e-4 * self._last_exact:
            # Subtraction has used up four digits, so work the variances out afresh.
            self.variances = np.sum((self.W @ self.S) ** 2, axis=1) * ~self.observed
            self._last_exact = self.variances.max()


def candidate_gains(W: ArrayLike | Channel, chosen: Iterable[int]) -> Array:
    """How much each row would add to eq. 5 if it joined `chosen`: ½ log(1 + ‖W[k] S‖²).

    Parameters
    ----------
    W : (outputs, inputs), or a `Channel` that has observed none but rows of `chosen`
    chosen : row numbers

    Returns
    -------
    (outputs,) gains in nats; 0 for a row that is already chosen.

    Examples
    --------
    >>> candidate_gains([[2, 0], [3, 0], [0, 1]], [1]).round(2)
    array([0.17, 0.  , 0.35])
    """
    channel, rows = W if isinstance(W, Channel) else Channel(W), _row_numbers(chosen)
    for k in rows[~channel.observed[rows]]:
        channel.observe(k)
    return np.log1p(channel.variances.clip(min=0) * ~channel.observed) / 2


def greedy_step(W: ArrayLike | Channel, chosen: Iterable[int]) -> int:
    """The row that raises eq. 5 most when it joins `chosen`.

    Parameters
    ----------
    W : (outputs, inputs)
        A loop passes `Channel(W)`, which keeps the work done for earlier picks.
    chosen : the row numbers picked so far

    Returns
    -------
    A row that is not in `chosen`; the first, if several tie.

    Examples
    --------
    >>> W = [[2, 0], [3, 0], [0, 1]]
    >>> greedy_step(W, []), greedy_step(W, [1])  # row 0 is loud, but it repeats row 1
    (1, 2)
    """
    rows = _row_numbers(chosen)
    gains = candidate_gains(W, rows)
    gains[rows] = -np.inf
    if gains.max() < 0:
        raise ValueError(f"All {len(gains)} rows are already chosen.")
    return int(gains.argmax())


def best_landmarks(W: ArrayLike, n: int) -> tuple[Indices, float]:
    """The `n` rows that maximise eq. 5, by trying every subset. Greedy reaches 1 - 1/e of that.

    Parameters
    ----------
    W : (outputs, inputs)
    n : how many rows. More than a million subsets are refused.

    Returns
    -------
    The rows, in rising order, and their information in nats.

    Examples
    --------
    >>> best_landmarks([[3, 0], [0, 3], [2.2, 2.2]], 2)[0]  # greedy would start with row 2
    array([0, 1])
    """
    W = _narrowed(_matrix(W))
    if not 1 <= n <= len(W):
        raise ValueError(f"Cannot choose {n} of {len(W)} rows: ask for 1 to {len(W)}.")
    if comb(len(W), n) > MOST_SUBSETS:
        raise ValueError(
            f"There are more than {MOST_SUBSETS:,} ways to choose {n} of {len(W)} rows, which is "
            "the limit of the exhaustive search. Use fewer rows, or select_landmarks."
        )
    subsets = combinations(range(len(W)), n)
    best, most = np.arange(n), -np.inf
    while batch := list(islice(subsets, 1 + MOST_SUBSETS // (n * W.shape[1]))):
        information = np.array(landmark_information(W, np.array(batch)))
        if information.max() > most:
            best, most = np.array(batch[information.argmax()]), information.max()
    return best, float(most)


def _matrix(W: ArrayLike) -> Array:
    W = np.asarray(W, dtype=float)
    if W.ndim != 2 or not max(W.max(), -W.min()) <= LARGEST_ENTRY:
        raise ValueError(
            "W must be a matrix with a row for each output, "
            "of finite numbers within a limit of 1e100."
        )
    return W


def _row_numbers(rows: Iterable[int]) -> Indices:
    """Row numbers as integers. `np.append([], k)` gives them as floats."""
    numbers = np.array(list(rows))
    if np.any(numbers % 1):
        raise ValueError(f"Rows are whole numbers, unlike {numbers[numbers % 1 != 0][0]}.")
    return np.flatnonzero(numbers) if numbers.dtype == bool else numbers.astype(np.intp)


def _narrowed(W: Array) -> Array:
    """A matrix with the same W Wᵀ, which is all that eq. 5 sees, and no more columns than rows."""
    return W if W.shape[1] <= len(W) else np.transpose(np.linalg.qr(W.T, mode="r"))
