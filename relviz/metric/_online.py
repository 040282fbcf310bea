"""Eq. 5, one sample at a time: the `online` rule, the `paper` rule as printed, and your own."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from relviz.equations import Array, Indices, activations, class_given_neuron, online_updates
from relviz.fitting import guarded
from relviz.metric._history import NeuronUpdate, Plan, State

BLOCK = 100  # the most steps that share one reading of the activations and of p(c|v)
LEAK = 0.005  # the rate at which p̂(c|v) follows the samples: the "leaky integration" of eq. 5
LEAST_PROBABILITY = 1e-3  # bounds the log ratio
FARTHEST = 1e9  # standard deviations from the data, at which training has diverged

Trajectory = Callable[[int], Array]  # the centres after the first t steps of a block


class Draws(NamedTuple):
    """For each step of a block: its number, sample and α, neurons j and l, and their p(c|v)."""

    steps: Indices
    X: Array  # (steps, features)
    rates: Array
    neurons: Indices  # (steps, 2)
    p: Array  # (steps, 2), of the sample's own class


@np.errstate(over="ignore", invalid="ignore")  # divergence has its own error
def train_online(
    Z: Array,
    labels: Indices,
    centers: Array,
    sigma: float,
    plan: Plan,
    as_printed: bool = False,
    rule: Callable[..., ArrayLike] | None = None,
) -> list[State]:
    """Draw a row and two neurons, and move the neurons by eq. 5, or by `rule` in its place.

    The paper draws two distinct neurons and moves only j, which is biased. Unless `as_printed`,
    they are drawn independently and both move, so that the mean step is the gradient of eq. 4.

    The activations, the leak and the weight decay are worked out once for each block of steps. The
    decay is the gradient of `train_batch`'s penalty. A user's rule ends early if the centres flee.
    """
    keep = set(plan.keep(plan.n_iter) if plan.keep else [plan.n_iter])
    rng, onehot = np.random.default_rng(plan.rng.randint(2**31)), np.eye(labels.max() + 1)
    estimates = class_given_neuron(activations(Z, centers, sigma), onehot[labels])  # p̂(c|v)
    states = [State(0, centers)]

    for steps in _blocks(plan.n_iter):
        # Draw a sample (x, c) for each step, and two neurons j and l from y(x).
        rows = rng.integers(len(Z), size=len(steps))
        X, classes = Z.take(rows, axis=0), labels.take(rows)
        y = activations(X, centers, sigma)  # eq. 3: (steps, neurons)
        neurons = _draw_pairs(y, rng, distinct=as_printed)
        p = np.maximum(estimates[neurons, classes[:, None]], LEAST_PROBABILITY)
        rates = plan.learning_rate * (1 - (steps - 1) / plan.n_iter)

        # Move them. `after(t)` gives the centres after the block's first t steps.
        draws = Draws(steps, X, rates, neurons, p)
        if rule:
            after = _by_rule(centers, draws, rule, plan)
        else:
            after = _by_eq_5(centers, draws, as_printed)
        for step in sorted(keep.intersection(steps.tolist())):
            states.append(_recorded(step, rows, draws, after))
        centers = after(len(steps))
        if not np.abs(centers).max() < FARTHEST:
            if rule:  # a wrong rule is there to be watched
                return [*(s for s in states if s.step < steps[-1]), State(steps[-1], centers)]
            raise ValueError(
                f"Training diverged by step {steps[-1]:,}: eq. 5 overshot and threw the centres "
                f"away from the data. Lower learning_rate, which is {plan.learning_rate:g}."
            )

        # The weight decay: the product of each step's 1 − 2α decay / neurons.
        centers = centers * np.exp(-2 * plan.weight_decay * rates.sum() / len(centers))
        # Leaky integration, p̂(·|v_j) += LEAK y_j (one-hot c − p̂(·|v_j)), summed over the block.
        seen = LEAK * y.T @ onehot.take(classes, axis=0)  # (neurons, classes)
        estimates += seen - seen.sum(axis=1, keepdims=True) * estimates
        plan.report(int(steps[-1]) / plan.n_iter)
    return states


def _recorded(step: int, rows: Indices, draws: Draws, after: Trajectory) -> State:
    """The state after one step of a block, with the move that led to it."""
    t = step - draws.steps[0]
    new, pair, (p_j, p_l) = after(t + 1), draws.neurons[t].tolist(), draws.p[t].tolist()
    row, rate = int(rows[t]), float(draws.rates[t])
    update = NeuronUpdate(row, pair[0], pair[1], rate, p_j, p_l, after(t)[pair], new[pair])
    return State(step, new, update)


def _by_eq_5(centers: Array, draws: Draws, as_printed: bool) -> Trajectory:
    """Eq. 5 pulls w_j by α log( p(c|v_j) / p(c|v_l) ). The repair pushes w_l by as much."""
    p_j, p_l = draws.p.T
    pulls = np.outer(draws.rates * np.log(p_j / p_l), [1, 0 if as_printed else -1])
    return lambda t: online_updates(centers, draws.X[:t], draws.neurons[:t], pulls[:t])


def _by_rule(
    centers: Array, draws: Draws, rule: Callable[..., ArrayLike], plan: Plan
) -> Trajectory:
    """The same moves by a user's function, which takes one step at a time."""
    move, visited = guarded(rule, centers.shape[1:]), [centers]
    for step, x, rate, (j, k), (p_j, p_k) in zip(*draws, strict=True):
        centers = centers.copy()
        if j != k:
            centers[j] = move(step, centers[j], x, rate, p_j, p_k)
            centers[k] = move(step, centers[k], x, rate, p_k, p_j)
            plan.report((step - 1) / plan.n_iter)
        visited.append(centers)
    return lambda t: visited[t]


def _blocks(n_steps: int) -> Iterator[Indices]:
    """The steps, numbered from 1, in blocks that are short at first, while much changes."""
    done = 0
    while done < n_steps:
        size = min(1 + done // 20, BLOCK, n_steps - done)
        yield np.arange(done + 1, done + size + 1)
        done += size


def _draw_pairs(y: Array, rng: np.random.Generator, distinct: bool) -> Indices:
    """Neurons j and l for each row, drawn with the probabilities y: (rows, 2)."""

    def draw(chances: Array) -> Indices:
        """For each column of (neurons, rows), where a uniform number falls in its running sum."""
        running = chances.cumsum(axis=0)
        return (running[:-1] <= rng.random(len(y)) * running[-1]).sum(axis=0)

    first = draw(y.T)
    chances = y.T + np.finfo(float).tiny  # so that one is left when the first has all of y
    if distinct:
        chances[first, np.arange(len(y))] = 0
    return np.column_stack([first, draw(chances)])
