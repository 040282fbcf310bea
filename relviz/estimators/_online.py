"""Eq. 5, one sample at a time: the `online` rule, and the `paper` rule as printed."""

from collections.abc import Callable, Container, Iterator

import numpy as np
from numpy.random import RandomState
from scipy.linalg.blas import daxpy, ddot, dscal

from relviz.equations._arrays import Array, Indices, blocks, softmax_in_place
from relviz.estimators._history import NeuronUpdate
from relviz.estimators._training import neuron_classes

BLOCK = 100  # steps between one weight decay and refresh of p(c|v) and the next
LEAK = 0.005
LEAST_PROBABILITY = 1e-3  # bounds the log ratio


def train_online(
    Z: Array,
    labels: Indices,
    start: Array,
    sigma: float,
    *,
    as_printed: bool,
    rate: float,
    decay: float,
    n_steps: int,
    keep: Container[int],
    rng: RandomState,
    report: Callable[[float], None],
) -> Iterator[tuple[Array, NeuronUpdate]]:
    """Yield the centres, and the update that led to them, after each step in `keep`."""
    draws = np.random.default_rng(rng.randint(2**31))
    estimates = neuron_classes(Z, labels, start, sigma)  # the running p(c|v)
    # A last column of −‖w‖²/2 against one of ones makes σ² × the logits a single product.
    weights = np.ascontiguousarray(np.column_stack([start, np.zeros(len(start))]))
    centers, neurons, offsets = weights[:, :-1], list(weights[:, :-1]), weights[:, -1]
    inputs, d = np.column_stack([Z, np.ones(len(Z))]), Z.shape[1]

    for block in blocks(n_steps, 1, BLOCK):
        steps = np.arange(block.start, block.stop) + 1
        rows, rates = draws.integers(len(Z), size=len(steps)), rate * (1 - (steps - 1) / n_steps)
        # The largest of logit + Gumbel noise is a draw from y(x).
        noise = -(sigma**2) * np.log(draws.standard_exponential((len(steps), 2, len(start))))
        logits = np.empty((len(steps), len(start)))
        p = np.maximum(estimates, LEAST_PROBABILITY).T
        log_p = np.log(p).tolist()
        centers *= np.exp(-rates.sum() * 2 * decay / len(start)) if block.start else 1
        offsets[:] = -np.square(centers).sum(axis=1) / 2

        numbers = steps.tolist(), rows.tolist(), labels[rows].tolist(), rates.tolist()
        arrays = inputs[rows], logits, noise[:, 0], noise[:, 1]
        for step, row, c, alpha, x, scores, first, second in zip(*numbers, *arrays, strict=True):
            weights.dot(x, scores)
            # BLAS is called directly: on vectors this short, numpy's overhead is the whole cost.
            j = int(daxpy(scores, first).argmax())
            if as_printed:
                second[j] = -np.inf  # the paper's two neurons are distinct
            k = int(daxpy(scores, second).argmax())
            before = centers[[j, k]] if step in keep else None
            if j != k:
                r = alpha * (log_p[c][j] - log_p[c][k])
                for index, pull in ((j, r),) if as_printed else ((j, r), (k, -r)):
                    w = daxpy(x, dscal(1 - pull, neurons[index]), d, pull)  # eq. 5, in place
                    offsets[index] = -0.5 * ddot(w, w)
            if before is not None:
                update = NeuronUpdate(row, j, k, alpha, p[c, j], p[c, k], before, centers[[j, k]])
                yield centers.copy(), update

        if not np.abs(centers).max() < 1e9:
            raise ValueError(
                f"Training diverged by step {block.stop:,}: eq. 5 overshot and threw the centres "
                f"away from the data. Lower learning_rate, which is {rate:g}."
            )
        _leak(estimates, softmax_in_place(logits.T / sigma**2), labels[rows])
        report(block.stop / n_steps)


def _leak(estimates: Array, y: Array, labels: Indices) -> None:
    """A block of the steps p(·|v_k) += leak × y_k (onehot(c) − p(·|v_k)), all at once."""
    seen = LEAK * y @ (labels[:, None] == np.arange(estimates.shape[1]))
    estimates += seen - seen.sum(axis=1, keepdims=True) * estimates
