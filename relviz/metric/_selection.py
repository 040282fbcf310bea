"""The parts of RelevanceMetricCV's search: folds, the features' weights, and the held-out scores.

None of this is in the paper. `RelevanceMetricCV.fit` gives the order. `held` is always a mask of
the rows that a fit may not see, and a support is a mask of the features that it may use.
"""

from __future__ import annotations

from itertools import repeat

import numpy as np
from numpy.random import RandomState
from numpy.typing import ArrayLike
from sklearn.utils import check_array, check_consistent_length

from relviz.equations import Array, Indices
from relviz.evaluation import assign_folds
from relviz.metric._history import Plan
from relviz.metric._metric import LEAST_BLEND
from relviz.metric._network import DROPPED_UNIT, NetworkGeometry, Neurons
from relviz.metric._relevance import widen
from relviz.metric._rules import PROBES, RULES, default_neurons, spacing, start_centers

LEAST_LIKELIHOOD = 1e-4  # so that one mislabelled row cannot decide between two fits
PENALTIES = (2.0, 0.3), (1.0, 1.0), (4.0, 1.0), (16.0, 1.0)  # sparsity and weight decay
BLENDS = 0.3, 100.0  # λ over J's mean eigenvalue: the learned metric, and all but Euclidean
VOTERS = 5

Settings = dict[str, float]  # arguments of a RelevanceMetric


def candidate_settings(labels: Indices, n_iter: int) -> list[Settings]:
    """Two sizes of network, each with four penalties from light to heavy."""
    return [
        {"n_neurons": size, "n_iter": n_iter, "sparsity": sparsity, "weight_decay": decay}
        for size in (default_neurons(labels, 8), default_neurons(labels, 32, each=5))
        for sparsity, decay in PENALTIES
    ]


def held_out_rows(
    labels: Indices, groups: ArrayLike | None, n_folds: int, seed: int
) -> list[np.ndarray]:
    """Stratified folds, as masks. A class within one fold is not held out, so every fit sees it."""
    groups = np.arange(len(labels)) if groups is None else groups
    owners = check_array(groups, ensure_2d=False, dtype=None, input_name="groups").ravel()
    check_consistent_length(labels, owners)
    fold_of_row = assign_folds(labels, n_folds, groups=owners, seed=seed)
    folds = [fold_of_row == fold for fold in range(n_folds)]
    folds = [held & np.isin(labels, labels[~held]) for held in folds]
    if not np.any(folds):
        raise ValueError("Every class lies within one group, so no rows can be held out.")
    return [held for held in folds if held.any()]


def weigh_features(Z: Array, labels: Indices, trees: int, seed: int) -> tuple[Array, np.ndarray]:
    """How far to stretch each feature, and the support, from a forest's importances.

    Trees also find features that tell only together. They are offered shuffled copies of the
    columns too, and the support is the features that they clearly prefer to those. A stretch is
    the root of an importance, so squared distances weigh each feature by its importance.
    """
    from sklearn.ensemble import ExtraTreesClassifier

    d = Z.shape[1]
    copies = np.random.default_rng(seed).permuted(np.tile(Z, 1 + 8 // d), axis=0)  # eight or more
    forest = ExtraTreesClassifier(trees, max_features=0.5, min_samples_leaf=0.01, random_state=seed)
    importances = forest.fit(np.hstack([Z, copies]), labels).feature_importances_
    real, chance = np.split(importances + DROPPED_UNIT**-2, [d])  # so no feature vanishes
    support = real > chance.mean() + 2 * chance.std()
    support |= not support.any()
    return np.sqrt(real / real[support].mean()), support


class Fold:
    """Rows to learn from and rows held out, with the features weighed on the former alone."""

    def __init__(self, Z: Array, labels: Indices, held: np.ndarray, trees: int, seed: int) -> None:
        self.stretch, self.support = weigh_features(Z[~held], labels[~held], trees, seed)
        self.rows, self.labels = Z[~held] * self.stretch, labels[~held]
        self.held_rows, self.held_labels = Z[held] * self.stretch, labels[held]

    def train(self, settings: Settings, seed: int) -> Neurons:
        """A network, by the likelihood rule."""
        Z, rule, rng = self.rows[:, self.support], RULES["likelihood"], RandomState(seed)
        start = start_centers(Z, self.labels, int(settings["n_neurons"]), rng)
        sigma = rule.width * spacing(Z, start)
        plan = Plan(int(settings["n_iter"]), rng, settings["weight_decay"], settings["sparsity"])
        weights = rule.train(Z, self.labels, start, sigma, plan)[-1].weights
        centers, L = np.hsplit(widen(weights, self.support), [len(self.support)])
        return centers, sigma, L

    def log_likelihood(self, network: Neurons) -> float:
        """Σ log p(c|x) over the held rows."""
        p = NetworkGeometry([network]).posteriors(self.held_rows)
        return np.log(p[np.arange(len(p)), self.held_labels] + LEAST_LIKELIHOOD).sum()

    def vote_errors(self, network: Neurons, blend: float) -> Array:
        """The Brier score of the vote of each held row's nearest neighbours, at this blend."""
        geometry, stride = NetworkGeometry([network]), 1 + len(self.held_rows) // PROBES
        rows, onehot = self.held_rows[::stride], np.eye(geometry.n_outputs)
        geometry.blend = max(blend * geometry.tensor_diagonal(rows).mean(), LEAST_BLEND)
        near = geometry.nearest(rows, self.rows, min(VOTERS, len(self.rows)))
        votes = onehot[self.labels[near]].mean(axis=1)  # (rows, classes)
        return np.square(votes - onehot[self.held_labels[::stride]]).sum(axis=1)


def choose_blend(folds: list[Fold], networks: list[Neurons]) -> float:
    """The large blend, or as far towards the small one as the held rows' votes favour that.

    The votes are few, so to take the winner outright would often pick the learned metric by luck,
    and lose points to Euclidean distance. It takes a lead of one standard error to go all the way.
    """
    learned, euclidean = (
        np.concatenate([*map(Fold.vote_errors, folds, networks, repeat(blend))]) for blend in BLENDS
    )
    gains = euclidean - learned
    trust = np.clip(gains.sum() / (np.linalg.norm(gains) or 1), 0, 1)
    return float(BLENDS[0] ** trust * BLENDS[1] ** (1 - trust))
