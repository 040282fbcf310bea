"""The parts of cross-validation: folds, candidate features and candidate fits."""

from collections import deque
from functools import partial
from math import ceil
from typing import NamedTuple

import numpy as np
from numpy.random import RandomState
from scipy.special import betainc

from relviz.equations._arrays import Array, Indices, shares
from relviz.equations._geometry import tensor_diagonal
from relviz.equations._network import Network
from relviz.estimators import _training as training

SIGNIFICANCE = 0.005
LEAST_LIKELIHOOD = 1e-4  # so that one mislabelled row cannot decide between two fits


class Settings(NamedTuple):
    """Arguments of a RelevanceMetric with the `likelihood` rule."""

    n_neurons: int
    n_iter: int
    sparsity: float = 6.0
    weight_decay: float = 1.0


def candidate_settings(n_classes: int, n_iter: int) -> list[Settings]:
    """Two sizes of network, each with four penalties from light to heavy."""
    sizes = training.default_neurons(n_classes), n_classes * max(5, ceil(32 / n_classes))
    penalties = (2.0, 0.3), (1.0, 1.0), (4.0, 1.0), (16.0, 1.0)
    return [Settings(size, n_iter, *penalty) for size in sizes for penalty in penalties]


def held_out_rows(labels: Indices, n_folds: int, rng: RandomState) -> list[np.ndarray]:
    """Stratified folds, as masks. A class of one is never held out, so every fit sees it."""
    order = rng.permutation(len(labels))
    folds = np.argsort(order[np.argsort(labels[order], kind="stable")]) % n_folds
    folds[np.bincount(labels)[labels] == 1] = -1
    return [folds == fold for fold in np.unique(folds[folds >= 0])]


def fit_network(
    Z: Array, labels: Indices, settings: Settings, support: np.ndarray, seed: int
) -> Network:
    """The `likelihood` rule on the features in `support`. J is zero along the others."""
    Z = Z[:, support]
    centers = training.class_centers(Z, labels, settings.n_neurons, RandomState(seed))
    sigma = training.DEFAULTS["likelihood"][0] * training.spacing(Z, centers)
    start = np.hstack([centers, np.log(training.neuron_classes(Z, labels, centers, sigma))])
    _, n_iter, sparsity, decay = settings
    loss = partial(
        training.likelihood_loss, Z=Z, labels=labels, sigma=sigma, decay=decay, sparsity=sparsity
    )
    last: deque[Array] = deque(maxlen=1)
    training.descend(loss, start, n_iter, last.append)
    centers = np.zeros((len(centers), len(support)))
    centers[:, support], log_probs = np.hsplit(last[0], [Z.shape[1]])
    return Network(centers, sigma, log_probs)


def log_likelihoods(network: Network, Z: Array, labels: Indices) -> Array:
    """log p(c|x) of each row's own class."""
    return np.log(np.square(network.roots_at(Z)[labels, np.arange(len(Z))]) + LEAST_LIKELIHOOD)


def telling_alone(Z: Array, labels: Indices) -> np.ndarray:
    """The features whose mean or spread differs between the classes, by an F test."""
    counts, p_values = np.bincount(labels), []
    for values in (Z, np.abs(Z)):
        values = values - values.mean(axis=0)
        sums = np.array([values[labels == c].sum(axis=0) for c in range(len(counts))])
        explained = (1 / counts) @ np.square(sums) / (np.square(values).sum(axis=0) + 1e-9)
        freedom = max(1, len(Z) - len(counts)), len(counts) - 1
        p_values.append(betainc(freedom[0] / 2, freedom[1] / 2, np.clip(1 - explained, 0, 1)))
    return np.minimum(*p_values) < SIGNIFICANCE


def candidate_supports(Z: Array, labels: Indices, pilot: Network) -> list[np.ndarray]:
    """Nested sets of features: those that tell alone, with those a fit relies on, and all."""
    alone, everything = telling_alone(Z, labels), np.ones(Z.shape[1], dtype=bool)
    relied_on = shares(tensor_diagonal(pilot, Z).mean(axis=0)) > 1 / Z.shape[1]
    return [s if s.any() else everything for s in (alone, alone | relied_on, everything)]


def compare_supports(
    Z: Array, labels: Indices, settings: Settings, held: np.ndarray, seed: int
) -> Array:
    """Held-out log-likelihoods, (3, held rows), of the supports that the other rows suggest."""
    fit = partial(fit_network, Z[~held], labels[~held], settings, seed=seed)
    pilot = fit(np.ones(Z.shape[1], dtype=bool))
    supports = candidate_supports(Z[~held], labels[~held], pilot)
    fits = [pilot if support.all() else fit(support) for support in supports]
    return np.array([log_likelihoods(network, Z[held], labels[held]) for network in fits])


def first_good_enough(scores: Array) -> int:
    """The first candidate (row) whose mean is within two paired standard errors of the best."""
    gaps = scores[scores.mean(axis=1).argmax()] - scores
    return int(np.argmax(gaps.mean(axis=1) <= 2 * gaps.std(axis=1) / np.sqrt(gaps.shape[1])))


def score_settings(
    Z: Array, labels: Indices, settings: Settings, support: np.ndarray, held: np.ndarray, seed: int
) -> float:
    """The summed log-likelihood of the held rows under a fit to the others."""
    network = fit_network(Z[~held], labels[~held], settings, support, seed)
    return float(log_likelihoods(network, Z[held], labels[held]).sum())
