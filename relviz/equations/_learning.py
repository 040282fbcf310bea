"""What the neurons learn from: eqs. 4 and 5, and the likelihood of eq. 7."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from relviz.equations._arrays import Array, Indices, floats
from relviz.equations._information import mutual_information
from relviz.equations._neurons import (
    PSEUDOCOUNT,
    activations,
    class_given_neuron,
    joint_distribution,
    posterior,
)

TINY = np.finfo(float).tiny


def information_gradient(
    X: ArrayLike, labels: ArrayLike, centers: ArrayLike, sigma: float
) -> tuple[float, Array]:
    """I(C;V) and its gradient with respect to the centres, eq. 4.

    Parameters
    ----------
    X : (samples, features)
    labels : each sample's class as 0, 1, …
    centers : w_j, (neurons, features)
    sigma : the neurons' width σ

    Returns
    -------
    information : nats
    gradient : (neurons, features)

    Examples
    --------
    >>> import numpy as np
    >>> from relviz.equations import information_gradient
    >>> _, gradient = information_gradient([[-1.0], [1.0]], [0, 1], [[-0.5], [0.5]], 1.0)
    >>> np.sign(gradient.ravel())  # the centres move apart
    array([-1.,  1.])
    """
    (X, centers), labels = floats(X, centers), np.asarray(labels, dtype=np.intp)
    y, targets = activations(X, centers, sigma), np.eye(labels.max() + 1).take(labels, axis=0)
    counts = len(X) * joint_distribution(y, targets) + PSEUDOCOUNT
    # Eq. 4, by the chain rule from ∂I/∂y_j(x_n), which is log p(c_n|v_j) up to a constant.
    slopes = np.log(class_given_neuron(y, targets)).take(labels, axis=1)
    gradient = _through_neurons(slopes, y.T, X, centers, sigma)
    return mutual_information(counts), gradient / counts.sum()


def likelihood_gradient(
    X: ArrayLike, labels: ArrayLike, centers: ArrayLike, sigma: float, log_probs: ArrayLike
) -> tuple[float, Array, Array]:
    """Σ_n log p(c_n|x_n) under eq. 7, and its gradients for the centres and for `log_probs`.

    Parameters
    ----------
    X : (samples, features)
    labels : each sample's class as 0, 1, …
    centers : w_j, (neurons, features)
    sigma : the neurons' width σ
    log_probs : L = log p(c|v), (neurons, classes)

    Returns
    -------
    log_likelihood : nats
    for_centers : (neurons, features)
    for_log_probs : (neurons, classes)

    Examples
    --------
    >>> import numpy as np
    >>> from relviz.equations import likelihood_gradient
    >>> X, L = [[-1.0], [1.0]], np.zeros((2, 2))
    >>> round(likelihood_gradient(X, [0, 1], X, 1.0, L)[0], 3)  # 2 log ½
    -1.386
    """
    X, centers, log_probs = floats(X, centers, log_probs)
    y, own = activations(X, centers, sigma), (np.arange(len(X)), np.asarray(labels, dtype=np.intp))
    p = posterior(y, log_probs)
    errors = -p
    errors[own] += 1  # one-hot label − p(c|x)
    for_centers = _through_neurons(log_probs @ errors.T, y.T, X, centers, sigma)
    return float(np.log(p[own] + TINY).sum()), for_centers, y.T @ errors


def _through_neurons(slopes: Array, y: Array, X: Array, centers: Array, sigma: float) -> Array:
    """The chain rule from f_j = ∂f/∂y_j to ∂f/∂w_j = Σ_n y_j (f_j − Σ_l y_l f_l) (x − w_j) / σ²."""
    slopes -= np.einsum("jn,jn->n", y, slopes)
    slopes *= y
    return (slopes @ X - slopes.sum(axis=1, keepdims=True) * centers) / sigma**2


def online_update(w: ArrayLike, x: ArrayLike, rate: float, p_j: float, p_l: float) -> Array:
    """Where eq. 5 moves w_j: w_j + α log( p(c|v_j) / p(c|v_l) ) (x − w_j).

    Swap `p_j` and `p_l` for the move of w_l, which the `online` rule also makes.

    Parameters
    ----------
    w : the centre w_j, (features,)
    x : the sample, (features,)
    rate : α
    p_j, p_l : p(c|v_j) and p(c|v_l), for the sample's class c

    Returns
    -------
    the new w_j, (features,)

    Examples
    --------
    >>> from relviz.equations import online_update
    >>> online_update([0.0, 0.0], [1.0, 2.0], rate=0.1, p_j=0.8, p_l=0.2).round(2)
    array([0.14, 0.28])
    """
    return np.add(w, rate * np.log(np.divide(p_j, p_l)) * np.subtract(x, w))


def online_updates(centers: Array, X: Array, neurons: Indices, pulls: Array) -> Array:
    """`online_update` many times over: step t moves `neurons[t]` by `pulls[t]` × (X[t] − w).

    A step keeps 1 − pull of where a centre was, so x_t counts for its pull times what the later
    steps keep. A step may move several neurons, a column each, if they differ or do not move.
    """
    pull = np.zeros((len(X) + 1, len(centers)))
    pull[np.arange(len(X))[:, None], neurons] = pulls
    kept = (1 - pull[::-1]).cumprod(axis=0)[::-1]
    return kept[0, :, None] * centers + (pull[:-1] * kept[1:]).T @ X
