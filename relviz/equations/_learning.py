"""What the neurons learn from: eqs. 4 and 5, and the likelihood of eq. 7.

`labels` holds each sample's class as 0, 1, …
"""

import numpy as np

from relviz.equations._arrays import Array, Indices, blocks, softmax_in_place
from relviz.equations._information import mutual_information
from relviz.equations._neurons import PSEUDOCOUNT


def neuron_logits(X: Array, centers: Array, sigma: float) -> Array:
    """The exponents of eq. 3 without the ‖x‖² that cancels: linear in x. (neurons, samples)."""
    logits = (centers / sigma**2) @ X.T
    logits -= np.square(centers).sum(axis=1, keepdims=True) / (2 * sigma**2)
    return logits


def information_gradient(
    X: Array, labels: Indices, centers: Array, sigma: float
) -> tuple[float, Array]:
    """I(C;V) and its gradient with respect to the centres, eq. 4."""
    y = softmax_in_place(neuron_logits(X, centers, sigma))  # (neurons, samples)
    counts = np.array([np.bincount(labels, weights=row) for row in y]) + PSEUDOCOUNT
    log_probs = np.log(counts / counts.sum(axis=1, keepdims=True))
    gradient = _through_neurons(log_probs[:, labels], y, X, centers, sigma)
    return mutual_information(counts), gradient / counts.sum()


def likelihood_gradient(
    X: Array, labels: Indices, centers: Array, sigma: float, log_probs: Array
) -> tuple[float, Array, Array]:
    """Σ_n log p(c_n|x_n) under eq. 7, and its gradients for the centres and for `log_probs`."""
    total, for_centers, for_log_probs = 0.0, np.zeros(centers.shape), np.zeros(log_probs.shape)
    for rows in blocks(len(X), 2 * len(centers)):
        y = softmax_in_place(neuron_logits(X[rows], centers, sigma))  # (neurons, samples)
        scores = log_probs.T @ y  # (classes, samples)
        scores -= scores.max(axis=0)
        own = labels[rows], np.arange(y.shape[1])
        odds = np.exp(scores)
        normaliser = odds.sum(axis=0)
        total += scores[own].sum() - np.log(normaliser).sum()
        errors = odds / -normaliser
        errors[own] += 1  # one-hot label − p(c|x)
        for_log_probs += y @ errors.T
        for_centers += _through_neurons(log_probs @ errors, y, X[rows], centers, sigma)
    return total, for_centers, for_log_probs


def _through_neurons(slopes: Array, y: Array, X: Array, centers: Array, sigma: float) -> Array:
    """The chain rule from ∂f/∂y_j to ∂f/∂w_j = Σ_n y_j (f_j − Σ_l y_l f_l) (x − w_j) / σ²."""
    slopes -= np.einsum("jn,jn->n", y, slopes)
    slopes *= y
    return (slopes @ X - slopes.sum(axis=1, keepdims=True) * centers) / sigma**2


def online_update(w: Array, x: Array, rate: float, p_j: float, p_l: float) -> Array:
    """Where eq. 5 moves w_j: w_j + α log( p(c|v_j) / p(c|v_l) ) (x − w_j).

    Swap `p_j` and `p_l` for the move of w_l, which the `online` rule also makes.
    """
    return w + rate * np.log(p_j / p_l) * (x - w)
