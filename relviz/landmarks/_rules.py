"""The rules that pick landmarks. Each is a function of the outputs and a count."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from sklearn.utils import check_array

from relviz.equations import Array, Indices, greedy_steps, group_lasso, landmark_gains
from relviz.fitting import guarded
from relviz.landmarks._checks import check_count
from relviz.landmarks._coverage import coverage_steps

GROUP_SHARE = 0.2  # eq. 4's group penalty, as a share of the one that leaves A all zero

Rule = str | Callable[..., Any]


class Outputs(NamedTuple):
    """What the rules know about the outputs. Each array has a row for each output."""

    channel: Array  # the W of eq. 5
    signal: Array  # signal @ signal.T is the covariance of what is to be explained
    observed: Array  # observed @ observed.T is the outputs' own covariance, times any number
    shuffle: Indices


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


def information(outputs: Outputs, n: int) -> Indices:
    """Greedy on eq. 5."""
    return greedy_steps(outputs.channel, n)


def coverage(outputs: Outputs, n: int) -> Indices:
    """Greedy on the variance explained."""
    return coverage_steps(outputs.signal, n)


def largest_groups(outputs: Outputs, n: int) -> Indices:
    """The outputs with the largest rows in eq. 4. X plays no part."""
    gram = outputs.observed @ outputs.observed.T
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


def chance(outputs: Outputs, n: int) -> Indices:
    """The baseline."""
    return outputs.shuffle[:n]


RULES = {
    "paper": information,  # on the channel of `_ridge.ridge_as_printed`
    "information": information,
    "coverage": coverage,
    "group_lasso": largest_groups,
    "random": chance,
}


def named(rule: Rule) -> str:
    """The rule's name, or for a function the rule whose greedy step it replaces."""
    return "information" if callable(rule) else rule


def pick(rule: Rule, outputs: Outputs, n: int, report: Callable[[float], None]) -> Indices:
    """A rule's first `n` landmarks. A function is called as `equations.greedy_step` would be."""
    if isinstance(rule, str):
        return RULES[rule](outputs, n)
    chosen: list[int] = []

    def complaint(row: Any) -> str | None:
        if row % 1 or not 0 <= row < len(outputs.channel):
            return f"returned {row:g}, which is not a row from 0 to {len(outputs.channel) - 1}"
        return f"returned row {row:.0f}, which is already chosen" if row in chosen else None

    step = guarded(rule, complaint=complaint)
    while len(chosen) < n:
        chosen.append(int(step(len(chosen) + 1, outputs.channel, chosen)))
        report(len(chosen) / n)
    return np.array(chosen)
