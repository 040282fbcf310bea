"""The parts of cross-validation: folds, and the candidate features, fits and blends."""

import warnings
from typing import Any

import numpy as np
from numpy.random import RandomState

from relviz.equations import Array, Indices
from relviz.metric._relevance import MORE_NEURONS, RelevanceMetric
from relviz.metric._rules import default_neurons

SIGNIFICANCE = 0.005
LEAST_LIKELIHOOD = 1e-4  # so that one mislabelled row cannot decide between two fits
PENALTIES = (2.0, 0.3), (1.0, 1.0), (4.0, 1.0), (16.0, 1.0)  # sparsity and weight decay
# λ over J's mean eigenvalue, and whether the dropped features count in it.
BOLD, CAUTIOUS, EUCLIDEAN = (3.0, False), (30.0, True), (300.0, True)
VOTERS = 5
JUDGED_ROWS = 300  # of each fold, by the vote of their neighbours

Settings = dict[str, Any]  # arguments of a RelevanceMetric


def candidate_settings(n_classes: int, n_iter: int) -> list[Settings]:
    """Two sizes of network, each with four penalties from light to heavy."""
    return [
        {"n_neurons": size, "n_iter": n_iter, "sparsity": sparsity, "weight_decay": decay}
        for size in (default_neurons(n_classes), default_neurons(n_classes, 5, MORE_NEURONS))
        for sparsity, decay in PENALTIES
    ]


def held_out_rows(labels: Indices, groups: Any, n_folds: int, rng: RandomState) -> list[np.ndarray]:
    """Stratified folds, as masks. A class within one fold is not held out, so every fit sees it."""
    from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold

    kind = StratifiedKFold if groups is None else StratifiedGroupKFold
    splitter = kind(min(n_folds, np.bincount(labels).max()), shuffle=True, random_state=rng)
    with warnings.catch_warnings(action="ignore"):  # of classes with fewer rows than folds
        tests = [test for _, test in splitter.split(labels, labels, groups)]
    folds = [np.isin(np.arange(len(labels)), test) for test in tests]
    folds = [held & np.isin(labels, labels[~held]) for held in folds]
    if not np.any(folds):
        raise ValueError("Every class lies within one group, so no rows can be held out.")
    return [held for held in folds if held.any()]


def fit_network(Z: Array, labels: Indices, settings: Settings) -> RelevanceMetric:
    """A fit without the check of the labels, for which a fold may be too small."""
    network = RelevanceMetric(**settings)
    network._keep_rows(Z)
    network.classes_ = np.arange(labels.max() + 1)
    return network._learn(labels)


def log_likelihoods(network: RelevanceMetric, Z: Array, labels: Indices) -> Array:
    """log p(c|x) of each row's own class."""
    return np.log(network.predict_proba(Z)[np.arange(len(Z)), labels] + LEAST_LIKELIHOOD)


def score_settings(Z: Array, labels: Indices, held: np.ndarray, settings: Settings) -> float:
    """The summed log-likelihood of the held rows under a fit to the others."""
    network = fit_network(Z[~held], labels[~held], settings)
    return float(log_likelihoods(network, Z[held], labels[held]).sum())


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
    Z: Array, labels: Indices, held: np.ndarray, settings: Settings
) -> tuple[list[np.ndarray], list[Array]]:
    """The supports that the other rows suggest, and the held rows' log-likelihoods under each."""
    seen = Z[~held], labels[~held]
    pilot = fit_network(*seen, settings)
    supports = candidate_supports(*seen, pilot)
    fits = [pilot if s.all() else fit_network(*seen, settings | {"support": s}) for s in supports]
    return supports, [log_likelihoods(network, Z[held], labels[held]) for network in fits]


def compare_blends(Z: Array, labels: Indices, held: np.ndarray, settings: Settings) -> Array:
    """Brier scores, negated, of the vote of held rows' nearest neighbours: (2 blends, rows)."""
    network, scores = fit_network(Z[~held], labels[~held], settings), []
    rows, onehot = np.flatnonzero(held)[:: 1 + held.sum() // JUDGED_ROWS], np.eye(labels.max() + 1)
    k = min(VOTERS, len(network._rows))
    for blend, all_count in (EUCLIDEAN, BOLD):
        network._set_blend(blend, settings["support"] | all_count)._measure()
        near = network.geometry_.nearest(network.standardize(Z[rows]), network._rows, k)
        votes = onehot[labels[~held][near]].mean(axis=1)
        scores.append(-np.square(votes - onehot[labels[rows]]).sum(axis=1))
    return np.array(scores)


def first_good_enough(scores: Array, slack: float = 0.0) -> int:
    """The first candidate (row) within two paired standard errors, and `slack`, of the best."""
    gaps = scores[scores.mean(axis=1).argmax()] - scores
    errors = gaps.std(axis=1) / np.sqrt(gaps.shape[1])
    return int(np.argmax(gaps.mean(axis=1) <= 2 * errors + slack))
