"""The parts of cross-validation: folds, candidate features and candidate fits."""

import warnings
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.random import RandomState

from relviz.equations import Array, Indices
from relviz.metric._relevance import RelevanceMetric
from relviz.metric._rules import default_neurons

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
    sizes = default_neurons(n_classes), default_neurons(n_classes, each=5, least=32)
    penalties = (2.0, 0.3), (1.0, 1.0), (4.0, 1.0), (16.0, 1.0)
    return [Settings(size, n_iter, *penalty) for size in sizes for penalty in penalties]


def held_out_rows(labels: Indices, groups: Any, n_folds: int, rng: RandomState) -> list[np.ndarray]:
    """Stratified folds, as masks. A class within one fold is not held out, so every fit sees it."""
    from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold

    kind = StratifiedKFold if groups is None else StratifiedGroupKFold
    splitter = kind(min(n_folds, np.bincount(labels).max()), shuffle=True, random_state=rng)
    with warnings.catch_warnings(action="ignore"):  # of classes with fewer rows than folds
        folds = [
            np.isin(np.arange(len(labels)), t) for _, t in splitter.split(labels, labels, groups)
        ]
    folds = [held & np.isin(labels, labels[~held]) for held in folds]
    if not np.any(folds):
        raise ValueError("Every class lies within one group, so no rows can be held out.")
    return [held for held in folds if held.any()]


def fit_network(
    Z: Array, labels: Indices, settings: Settings, support: np.ndarray, seed: int
) -> RelevanceMetric:
    """The `likelihood` rule on the features in `support`. J is zero along the others."""
    network = RelevanceMetric(random_state=seed, support=support, **settings._asdict())
    network._keep_rows(Z)
    network.classes_ = np.arange(labels.max() + 1)  # a fold may be too small for the usual check
    return network._learn(labels)


def log_likelihoods(network: RelevanceMetric, Z: Array, labels: Indices) -> Array:
    """log p(c|x) of each row's own class."""
    return np.log(network.predict_proba(Z)[np.arange(len(Z)), labels] + LEAST_LIKELIHOOD)


def telling_alone(Z: Array, labels: Indices) -> np.ndarray:
    """The features whose mean or spread differs between the classes, by an F test."""
    from sklearn.feature_selection import f_classif

    with warnings.catch_warnings(action="ignore"):  # of constant features, whose p-value is NaN
        _, p_values = f_classif(np.hstack([Z, np.abs(Z)]), labels)
    return (p_values < SIGNIFICANCE).reshape(2, -1).any(axis=0)


def candidate_supports(Z: Array, labels: Indices, pilot: RelevanceMetric) -> list[np.ndarray]:
    """Nested sets of features: those that tell alone, with those a fit relies on, and all."""
    alone, everything = telling_alone(Z, labels), np.ones(Z.shape[1], dtype=bool)
    relied_on = pilot.feature_importances_ > 1 / Z.shape[1]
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
