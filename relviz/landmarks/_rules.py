"""The rules that pick landmarks by eq. 5 and by eq. 4."""

from __future__ import annotations

from collections.abc import Callable, Iterable

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import check_array

from relviz.equations import Array, Channel, Indices, greedy_step, group_lasso, landmark_gains
from relviz.fitting import check_number, guarded

RULES = ("paper", "information", "coverage", "group_lasso", "random")
GROUP_SHARE = 0.2  # eq. 4's group penalty, as a share of the one that leaves A all zero

Step = Callable[[Array, list[int]], int]  # called as `equations.greedy_step` is
Rule = str | Step
Report = Callable[[float], None]  # hears the fraction done


def select_landmarks(B: ArrayLike, n: int) -> tuple[Indices, Array]:
    """Greedily pick the `n` rows R of B that maximise ½ log det(I + B_R B_Rᵀ), eq. 5.

    Parameters
    ----------
    B : (outputs, inputs)
        Eq. 5 is a mutual information only if the inputs are white and the noise has unit variance.
        `LandmarkRegressor.channel_` is a B for which that holds.
    n : how many rows to pick

    Returns
    -------
    indices : (n,) the rows, in order of picking
    gains : (n,) what each one added, in nats

    Examples
    --------
    >>> indices, gains = select_landmarks([[2, 0], [3, 0], [0, 1]], 2)
    >>> indices, gains.round(2)
    (array([1, 2]), array([1.15, 0.35]))
    """
    W = check_array(B, dtype=np.float64, input_name="B")
    picks = greedy_picks(W, check_number("n", n, 1, len(W)))
    return picks, landmark_gains(W, picks)


def greedy_picks(
    W: Array,
    n: int,
    first: Iterable[int] = (),
    rule: Rule | None = "information",
    report: Report | None = None,
) -> Indices:
    """The paper's algorithm: `greedy_step`, until there are `n` rows with the `first`.

    A user's function for `rule` takes the place of that step, and its every answer is checked.
    """
    channel, chosen = Channel(W), list(first)

    def complaint(row: Array) -> str | None:
        if row % 1 or not 0 <= row < len(W):
            return f"returned {row:g}, which is not a row from 0 to {len(W) - 1}"
        return f"returned row {row:.0f}, which is already chosen" if row in chosen else None

    for step in range(len(chosen) + 1, n + 1):
        if callable(rule):
            chosen.append(int(guarded(rule, complaint=complaint)(step, W, chosen)))
            if report:
                report(step / n)
        else:
            chosen.append(greedy_step(channel, chosen))
    return np.array(chosen, dtype=np.intp)


def group_lasso_picks(observed: Array) -> Indices:
    """All outputs, by the size of their rows in eq. 4. X plays no part."""
    gram = observed @ observed.T
    if not gram.any():
        return np.arange(len(gram))
    gram /= gram.max()
    # Eq. 4 takes the noise of eq. 3 to be equal on all outputs. Rescale them so that it is: an
    # output's noise is what the other outputs cannot explain.
    inverse_noise = np.sqrt(np.linalg.inv(gram + 1e-3 * np.eye(len(gram))).diagonal())
    gram *= np.outer(inverse_noise, inverse_noise)
    gram /= gram.diagonal().mean()
    A = group_lasso(gram, GROUP_SHARE * np.linalg.norm(gram, axis=1).max())
    pull = np.linalg.norm(gram - gram @ A, axis=1)  # rows of zeros go by how near they are to entry
    return np.lexsort((-pull, -np.linalg.norm(A, axis=1)))
