"""From Gaussian neurons to the metric: eqs. 3 and 7 to 10 of "Metrics that learn relevance".

X is (samples, features), `centers` is (neurons, features), and `log_probs` is
L = log p(c|v), (neurons, classes).
"""

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import softmax

from relviz.equations._arrays import Array

PSEUDOCOUNT = 1e-3  # keeps log p(c|v) finite for a class that a neuron never sees


def activations(X: Array, centers: Array, sigma: float) -> Array:
    """Normalised Gaussian responses y_j(x), eq. 3. Shape (samples, neurons)."""
    return softmax(-cdist(centers, X, "sqeuclidean") / (2 * sigma**2), axis=0).T


def joint_distribution(responses: Array, targets: Array) -> Array:
    """p(v, c), shape (neurons, classes), from activations and one-hot or soft labels."""
    return responses.T @ targets / len(responses)


def class_given_neuron(responses: Array, targets: Array) -> Array:
    """p(c|v), shape (neurons, classes), from activations and one-hot or soft labels."""
    counts = responses.T @ targets + PSEUDOCOUNT
    return counts / counts.sum(axis=1, keepdims=True)


def posterior(responses: Array, log_probs: Array) -> Array:
    """p(c|x) ∝ exp Σ_j y_j(x) L_jc: eq. 7, normalised. Shape (samples, classes)."""
    return softmax(log_probs.T @ responses.T, axis=0).T


def log_posterior_gradients(X: Array, centers: Array, sigma: float, log_probs: Array) -> Array:
    """g_c = ∇ log p(c|x), eq. 10. Shape (samples, classes, features)."""
    y = activations(X, centers, sigma)
    # b_c = Σ_j y_j L_jc (w_j − x̂) / σ², with x̂ = Σ_j y_j w_j. The paper omits the 1/σ².
    weighted = np.tensordot(y, log_probs[:, :, None] * centers[:, None, :], axes=1)
    b = (weighted - (y @ log_probs)[:, :, None] * (y @ centers)[:, None, :]) / sigma**2
    # Normalising eq. 7 centres the gradients: g_c = b_c − Σ_k p(k|x) b_k.
    return b - posterior(y, log_probs)[:, None, :] @ b


def fisher_information(p: Array, gradients: Array) -> Array:
    """J = Σ_c p(c|x) g_c g_cᵀ, eq. 8, from p (..., classes) and g (..., classes, features)."""
    return np.einsum("...c,...ci,...cj->...ij", p, gradients, gradients)


def local_distance(delta: Array, J: Array, blend: float = 0.0) -> Array:
    """√(δᵀ (J + λI) δ), eq. 9, for steps δ (..., features) and J (..., features, features)."""
    squared = np.einsum("...i,...ij,...j->...", delta, J, delta)
    return np.sqrt(np.maximum(squared, 0) + blend * np.square(delta).sum(axis=-1))
