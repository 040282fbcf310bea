"""The rules that pick landmarks."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from sklearn.utils import check_array

from relviz.equations import Array, Indices, greedy_steps, group_lasso, landmark_gains
from relviz.fitting import check_seed, guarded
from relviz.landmarks._checks import check_count
from relviz.landmarks._coverage import coverage_steps

RULES = ("paper", "information", "coverage", "group_lasso", "random")
GROUP_SHARE = 0.2  # eq. 4's group penalty, as a share of the one that leaves A all zero

Rule = str | Callable[..., Any]
Report = Callable[[float], Any]


class Outputs(NamedTuple):
    """What the rules know about the outputs. Each array has a row for each output."""

    channel: Array  # the W of eq. 5
    signal: Array  # signal @ signal.T is the covariance of what is to be explained
    observed: Array  # observed @ observed.T is the outputs' own covariance, times any number


def select_landmarks(B: Any, n: int) -> tuple[Indices, Array]:
    """Greedily pick the `n` rows R of B that maximise ½ log det(I + B_R B_Rᵀ), eq. 5.

    B has one row for each output. Returns the rows in order of picking, and what each one gained,
    in nats. Eq. 5 is a mutual information only if the inputs are white and the noise has unit
    variance; `LandmarkRegressor.channel_` is a B for which that holds.
    """
    B = check_array(B, dtype=np.float64, input_name="B")
    if max(B.max(), -B.min()) > 1e100:
        raise ValueError("B has entries beyond the limit of 1e100. Give it in units of the noise.")
    picks = greedy_steps(B, check_count("n", n, len(B)))
    return picks, landmark_gains(B, picks)


def pick(rule: Rule, outputs: Outputs, n: int, seed: Any, report: Report = float) -> Indices:
    """A rule's first `n` landmarks. `report` hears what share of a function's steps are done."""
    if callable(rule):
        return _own_steps(rule, outputs.channel, n, report)
    if rule == "random":
        return check_seed(seed).permutation(len(outputs.channel))[:n]
    if rule == "group_lasso":
        return _largest_groups(outputs.observed, n)
    if rule == "coverage":
        return coverage_steps(outputs.signal, n)
    return greedy_steps(outputs.channel, n)  # "paper" and "information" differ in the channel


def named(rule: Rule) -> str:
    """The rule's name, or for a function the rule whose greedy step it replaces."""
    return "information" if callable(rule) else rule


def _own_steps(rule: Callable[..., Any], W: Array, n: int, report: Report) -> Indices:
    """The picks of a function that is called as `equations.greedy_step` would be."""
    chosen: list[int] = []

    def complaint(row: Any) -> str | None:
        if row % 1 or not 0 <= row < len(W):
            return f"returned {row:g}, which is not a row from 0 to {len(W) - 1}"
        return f"returned row {row:.0f}, which is already chosen" if row in chosen else None

    step = guarded(rule, complaint=complaint)
    while len(chosen) < n:
        chosen.append(int(step(len(chosen) + 1, W, chosen)))
        report(len(chosen) / n)
    return np.array(chosen)


def _largest_groups(observed: Array, n: int) -> Indices:
    """The outputs with the largest rows in eq. 4. X plays no part."""
    gram = observed @ observed.T
    if not gram.any():
        return np.arange(n)
    gram /= gram.max()
    # Eq. 4 takes the noise of eq. 3 to be equal on all outputs. Rescale them so that it is: an
    # output's noise is what the other outputs cannot explain.
    inverse_noise = np.sqrt(np.linalg.inv(gram + 1e-3 * np.eye(len(gram))).diagonal())
    gram *= np.outer(inverse_noise, inverse_noise)
    gram /= gram.diagonal().mean()
    A = group_lasso(gram, GROUP_SHARE * np.linalg.norm(gram, axis=1).max())
    pull = np.linalg.norm(gram - gram @ A, axis=1)  # rows of zeros go by how near they are to entry
    return np.lexsort((-pull, -np.linalg.norm(A, axis=1)))[:n]
