"""Where the neurons start, and the two rules that train them by L-BFGS. All in standard units."""

from collections.abc import Callable
from math import ceil

import numpy as np
from numpy.random import RandomState
from scipy.cluster.vq import kmeans
from scipy.optimize import minimize
from sklearn.cluster import kmeans_plusplus

from relviz.equations._arrays import Array, Indices, blocks, softmax_in_place
from relviz.equations._geometry import nearest_rows
from relviz.equations._learning import information_gradient, likelihood_gradient, neuron_logits
from relviz.equations._neurons import PSEUDOCOUNT

Visit = Callable[[Array], None]  # hears of the start and of each iterate

# What "auto" means: sigma (in RMS distances to a centre), n_iter, weight_decay, learning_rate.
DEFAULTS = {
    "likelihood": (0.7, 150, 1.0, 0.0),
    "batch": (0.5, 150, 0.003, 0.0),
    "online": (0.5, 100_000, 0.003, 0.05),
    "paper": (0.5, 100_000, 0.0, 0.02),
}
CLUSTERED_ROWS = 5000  # k-means only gives a start, so a sample will do


def default_neurons(n_classes: int) -> int:
    """Three neurons a class, and at least eight."""
    return n_classes * max(3, ceil(8 / n_classes))


def cluster_centers(Z: Array, k: int, rng: RandomState) -> Array:
    """k-means centres. If Z has too few distinct rows, the rest are near copies."""
    Z = Z[rng.permutation(len(Z))[:CLUSTERED_ROWS]]
    seeds, _ = kmeans_plusplus(Z, min(k, len(Z)), random_state=rng)
    centers, _ = kmeans(Z, seeds, thresh=1e-3) if seeds.size > 1 else (Z.mean(axis=0)[None], 0)
    copies = centers[np.arange(k - len(centers)) % len(centers)]
    return np.vstack([centers, copies * rng.normal(1, 0.01, copies.shape)])


def class_centers(Z: Array, labels: Indices, k: int, rng: RandomState) -> Array:
    """k centres shared evenly among the classes, or of all rows if there are too few for that."""
    n_classes = labels.max() + 1
    if k < n_classes:
        return cluster_centers(Z, k, rng)
    counts = np.bincount(np.arange(k) % n_classes)
    return np.vstack([cluster_centers(Z[labels == c], n, rng) for c, n in enumerate(counts)])


def spacing(Z: Array, centers: Array) -> float:
    """The RMS distance to the nearest centre, kept clear of zero where centres sit on rows."""
    squares = np.square(Z - centers[nearest_rows(Z, centers)]).sum(axis=1).mean()
    return float(np.sqrt(max(squares, 0.01 * max(1.0, Z.var(axis=0).sum()))))


def neuron_classes(Z: Array, labels: Indices, centers: Array, sigma: float) -> Array:
    """`class_given_neuron`, a block of rows at a time."""
    onehot = np.eye(labels.max() + 1)
    counts = np.full((len(centers), len(onehot)), PSEUDOCOUNT)
    for rows in blocks(len(Z), len(centers) + len(onehot)):
        counts += softmax_in_place(neuron_logits(Z[rows], centers, sigma)) @ onehot.take(
            labels[rows], axis=0
        )
    return counts / counts.sum(axis=1, keepdims=True)


def information_loss(
    centers: Array, Z: Array, labels: Indices, sigma: float, decay: float
) -> tuple[float, Array]:
    """−I(C;V) + decay × mean_j ‖w_j‖²/2σ², and its gradient. The data's mean is the origin."""
    information, gradient = information_gradient(Z, labels, centers, sigma)
    pull = decay * centers / (len(centers) * sigma**2)
    return np.sum(pull * centers) / 2 - information, pull - gradient


def likelihood_loss(
    weights: Array, Z: Array, labels: Indices, sigma: float, decay: float, sparsity: float
) -> tuple[float, Array]:
    """The penalised negative log-likelihood of `weights` = [centres | L], and its gradient."""
    centers, L = weights[:, : Z.shape[1]], weights[:, Z.shape[1] :]
    fit, for_centers, for_L = likelihood_gradient(Z, labels, centers, sigma, L)
    U = (centers - centers.mean(axis=0)) / sigma**2  # the slopes of the neurons' logits
    norms = np.sqrt(np.square(U).sum(axis=0) + 1e-4)  # one a feature: this turns noise off
    penalty = 0.15 * np.square(U).sum() + sparsity * norms.sum() + 0.05 * np.square(L).sum()
    slopes = np.hstack([(0.3 + sparsity / norms) * U / sigma**2, 0.1 * L])
    return decay * penalty - fit, decay * slopes - np.hstack([for_centers, for_L])


def descend(
    loss: Callable[[Array], tuple[float, Array]],
    start: Array,
    n_iter: int,
    visit: Visit,
    units: Array | float = 1.0,
) -> None:
    """Minimise `loss` by L-BFGS, which measures each column of the weights in `units`."""

    def flat_loss(flat: Array) -> tuple[float, Array]:
        value, gradient = loss(flat.reshape(start.shape) * units)
        return value, (gradient * units).ravel()

    visit(start)
    minimize(
        flat_loss,
        (start / units).ravel(),
        jac=True,
        method="L-BFGS-B",
        callback=lambda flat: visit(flat.reshape(start.shape) * units),
        options={"maxiter": n_iter, "gtol": 1e-7},
    )
