"""Eq. 5, one sample at a time: the `online` rule, the `paper` rule as printed, and your own."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from relviz.equations import (
    Array,
    Indices,
    activations,
    class_given_neuron,
    online_update,
    online_updates,
)
from relviz.fitting import guarded
from relviz.metric._history import NeuronUpdate, Plan, State

BLOCK = 100  # the most steps that share one reading of the activations and of p(c|v)
LEAK = 0.005
LEAST_PROBABILITY = 1e-3  # bounds the log ratio
FARTHEST = 1e9
BOTH = np.array([1.0, -1.0])


class Draws(NamedTuple):
    """For each step of a block: its number, row and α, two neurons, and their p(c|v)."""

    steps: Indices
    rows: Indices
    rates: Array
    neurons: Indices
    p: Array


def train_online(
    Z: Array,
    labels: Indices,
    centers: Array,
    sigma: float,
    plan: Plan,
    as_printed: bool = False,
    rule: Callable[..., Array] | None = None,
) -> list[State]:
    """Draw a row and two neurons, and move the neurons by eq. 5, or by `rule` in its place."""
    keep = np.array(plan.keep(plan.n_iter) if plan.keep else [], dtype=int)
    rng, onehot = np.random.default_rng(plan.rng.randint(2**31)), np.eye(labels.max() + 1)
    estimates = class_given_neuron(activations(Z, centers, sigma), onehot[labels])
    move = guarded(rule, centers.shape[1:]) if rule else lambda _, *given: online_update(*given)
    states, signs = [State(0, centers)], BOTH * [1, not as_printed]

    for steps in _blocks(plan.n_iter):
        rows = rng.integers(len(Z), size=len(steps))
        rates = plan.learning_rate * (1 - (steps - 1) / plan.n_iter)
        X, classes = Z.take(rows, axis=0), labels.take(rows)
        y = activations(X, centers, sigma)
        neurons = _draw_pairs(y, rng, distinct=as_printed)
        p = np.maximum(estimates[neurons, classes[:, None]], LEAST_PROBABILITY)
        draws, moved = Draws(steps, rows, rates, neurons, p), centers.copy()
        first, last = keep.searchsorted((steps[0], steps[-1] + 1))
        wanted = {*keep[first:last].tolist(), plan.n_iter}
        with np.errstate(over="ignore", invalid="ignore"):  # divergence has its own error
            if rule or first < last or steps[-1] == plan.n_iter:
                states += _one_by_one(move, moved, Z, draws, as_printed, wanted, plan)
            if not rule:
                pulls = (rates * np.log(p[:, 0] / p[:, 1]))[:, None] * signs
                moved = online_updates(centers, X, neurons, pulls)
        if not np.abs(moved).max() < FARTHEST:
            if rule:  # a wrong rule is there to be watched
                return [*(s for s in states if s.step < steps[-1]), State(steps[-1], moved)]
            raise ValueError(
                f"Training diverged by step {steps[-1]:,}: eq. 5 overshot and threw the centres "
                f"away from the data. Lower learning_rate, which is {plan.learning_rate:g}."
            )
        centers = moved * np.exp(-2 * plan.weight_decay * rates.sum() / len(moved))
        seen = LEAK * y.T @ onehot.take(classes, axis=0)
        estimates += seen - seen.sum(axis=1, keepdims=True) * estimates
        plan.report(int(steps[-1]) / plan.n_iter)
    return states


def _blocks(n_steps: int) -> Iterator[Indices]:
    """The steps, numbered from 1, in blocks that are short at first, while much changes."""
    done = 0
    while done < n_steps:
        size = min(1 + done // 20, BLOCK, n_steps - done)
        yield np.arange(done + 1, done + size + 1)
        done += size


def _draw_pairs(y: Array, rng: np.random.Generator, distinct: bool) -> Indices:
    """Two neurons for each row, drawn with the probabilities y."""
    chances, luck = y.T, rng.random((2, len(y)))
    if not distinct:
        return (chances[:-1].cumsum(axis=0) < luck[:, None]).sum(axis=1).T
    first = (chances[:-1].cumsum(axis=0) < luck[0]).sum(axis=0)
    rest = ((chances + 1e-300) * (np.arange(len(chances))[:, None] != first)).cumsum(axis=0)
    return np.column_stack([first, (rest[:-1] <= luck[1] * rest[-1]).sum(axis=0)])


def _one_by_one(
    move: Callable[..., Array],
    centers: Array,
    Z: Array,
    draws: Draws,
    as_printed: bool,
    wanted: set[int],
    plan: Plan,
) -> Iterator[State]:
    """Move `centers` in place, a step at a time, and yield the states that are wanted."""
    for step, row, rate, (j, k), (p_j, p_k) in zip(*(a.tolist() for a in draws), strict=True):
        before = centers[[j, k]] if step in wanted else None
        if j != k:
            centers[j] = move(step, centers[j], Z[row], rate, p_j, p_k)
            if not as_printed:
                centers[k] = move(step, centers[k], Z[row], rate, p_k, p_j)
            plan.report((step - 1) / plan.n_iter)
        if before is not None:
            update = NeuronUpdate(row, j, k, rate, p_j, p_k, before, centers[[j, k]])
            yield State(step, centers.copy(), update)
