"""From Gaussian neurons to a posterior: eqs. 3, 7 and 10 of "Metrics that learn relevance"."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from relviz.equations._arrays import Array, floats, softmax_in_place

PSEUDOCOUNT = 1e-3  # keeps log p(c|v) finite for a class that a neuron never sees


def logit_coefficients(centers: Array, sigma: float) -> tuple[Array, Array]:
    """Eq. 3's exponent as slopes @ x + intercepts: (neurons, features) and (neurons, 1).

    −‖x − w_j‖²/2σ² becomes affine in x when ‖x − w̄‖²/2σ² is added, which is the same for every
    neuron, and so cancels in the softmax.
    """
    middle = centers.sum(axis=0) / len(centers)
    slopes = (centers - middle) / sigma**2
    return slopes, (slopes * (centers + middle)).sum(axis=1, keepdims=True) / -2


def activations(X: ArrayLike, centers: ArrayLike, sigma: float) -> Array:
    """y_j(x) = softmax_j( −‖x − w_j‖² / 2σ² ), eq. 3.

    Parameters
    ----------
    X : (samples, features)
    centers : w_j, (neurons, features)
    sigma : the neurons' width σ

    Returns
    -------
    (samples, neurons). Each row sums to one.

    Examples
    --------
    >>> from relviz.equations import activations
    >>> activations([[0.0], [1.0]], centers=[[-1.0], [1.0]], sigma=1.0).round(2)
    array([[0.5 , 0.5 ],
           [0.12, 0.88]])
    """
    X, centers = floats(X, centers)
    if X.ndim != 2 or X.shape[1:] != centers.shape[1:]:
        raise ValueError(f"X, {X.shape}, and centers, {centers.shape}, need the same columns.")
    slopes, intercepts = logit_coefficients(centers, sigma)
    logits = slopes @ X.T  # (neurons, samples)
    logits += intercepts
    return softmax_in_place(logits).T


def joint_distribution(responses: ArrayLike, targets: ArrayLike) -> Array:
    """p(v_j, c) = mean_n y_j(x_n) p(c|x_n), the table of which eq. 1 is taken.

    Parameters
    ----------
    responses : y_j(x), (samples, neurons)
    targets : one-hot or soft labels, (samples, classes)

    Returns
    -------
    (neurons, classes), which sums to one

    Examples
    --------
    >>> from relviz.equations import joint_distribution
    >>> joint_distribution([[1, 0], [0.5, 0.5]], [[1, 0], [0, 1]])
    array([[0.5 , 0.25],
           [0.  , 0.25]])
    """
    responses, targets = floats(responses, targets)
    return responses.T @ targets / len(responses)


def class_given_neuron(responses: ArrayLike, targets: ArrayLike) -> Array:
    """p(c|v_j) = Σ_n y_j(x_n) [c_n = c] / Σ_n y_j(x_n), under eq. 4.

    Parameters
    ----------
    responses : y_j(x), (samples, neurons)
    targets : one-hot or soft labels, (samples, classes)

    Returns
    -------
    (neurons, classes). Each row sums to one.

    Examples
    --------
    >>> from relviz.equations import class_given_neuron
    >>> class_given_neuron([[1, 0], [0.5, 0.5]], [[1, 0], [0, 1]]).round(2)
    array([[0.67, 0.33],
           [0.  , 1.  ]])
    """
    responses, targets = floats(responses, targets)
    counts = responses.T @ targets + PSEUDOCOUNT
    return counts / counts.sum(axis=1, keepdims=True)


def posterior(responses: ArrayLike, log_probs: ArrayLike) -> Array:
    """p(c|x) ∝ exp Σ_j y_j(x) L_jc: eq. 7, normalised.

    Parameters
    ----------
    responses : y_j(x), (samples, neurons)
    log_probs : L = log p(c|v), (neurons, classes)

    Returns
    -------
    (samples, classes). Each row sums to one.

    Examples
    --------
    >>> import numpy as np
    >>> from relviz.equations import posterior
    >>> posterior([[1, 0], [0.5, 0.5]], np.log([[0.9, 0.1], [0.1, 0.9]])).round(2)
    array([[0.9, 0.1],
           [0.5, 0.5]])
    """
    responses, log_probs = floats(responses, log_probs)
    return softmax_in_place(log_probs.T @ responses.T).T


def log_posterior_gradients(
    X: ArrayLike, centers: ArrayLike, sigma: float, log_probs: ArrayLike
) -> Array:
    """g_c = ∇ log p(c|x), eq. 10.

    Parameters
    ----------
    X : (samples, features)
    centers : w_j, (neurons, features)
    sigma : the neurons' width σ
    log_probs : L = log p(c|v), (neurons, classes)

    Returns
    -------
    (samples, classes, features)

    Examples
    --------
    >>> import numpy as np
    >>> from relviz.equations import log_posterior_gradients
    >>> L = np.log([[0.9, 0.1], [0.1, 0.9]])
    >>> log_posterior_gradients([[0.0]], [[-1.0], [1.0]], 1.0, L).ravel().round(2)
    array([-1.1,  1.1])
    """
    centers, log_probs = floats(centers, log_probs)
    y = activations(X, centers, sigma)
    # b_c = Σ_j y_j L_jc (w_j − x̂) / σ², with x̂ = Σ_j y_j w_j. The paper omits the 1/σ².
    weighted = np.tensordot(y, log_probs[:, :, None] * centers[:, None, :], axes=1)
    b = (weighted - (y @ log_probs)[:, :, None] * (y @ centers)[:, None, :]) / sigma**2
    # Normalising eq. 7 centres the gradients: g_c = b_c − Σ_k p(k|x) b_k.
    return b - posterior(y, log_probs)[:, None, :] @ b
