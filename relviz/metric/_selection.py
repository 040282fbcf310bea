"""The parts of RelevanceMetricCV's search: folds, and the candidate features, fits and blends.

None of this is in the paper. `RelevanceMetricCV.fit` gives the order. `held` is always a mask of
the rows that a fit may not see, and a support is a mask of the features that it may use.
"""

import warnings
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import check_array, check_consistent_length

from relviz.equations import Array, Indices
from relviz.evaluation import assign_folds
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


class Candidate(RelevanceMetric):
    """A fit to some of the rows, which is then scored on the others."""

    def fit(self, X: Array, y: Indices) -> Self:  # type: ignore[override]
        """The labels are 0, 1, … They are not checked, for which a fold may be too small."""
        self._keep_rows(X)
        self.classes_ = np.arange(y.max() + 1)
        return self._learn(y)

    def log_likelihoods(self, Z: Array, labels: Indices) -> Array:
        """log p(c|x) of each row's own class."""
        return np.log(self.predict_proba(Z)[np.arange(len(Z)), labels] + LEAST_LIKELIHOOD)

    def vote_scores(self, Z: Array, labels: Indices, blend: float, all_count: bool) -> Array:
        """The Brier score, negated, of the vote of each row's nearest neighbours at this blend."""
        self._set_blend(blend, np.asarray(self.support) | all_count)._measure()
        k, onehot = min(VOTERS, len(self._rows)), np.eye(len(self.classes_))
        near = self.geometry_.nearest(self.standardize(Z), self._rows, k)
        votes = onehot[self._labels[near]].mean(axis=1)  # (rows, classes)
        return -np.square(votes - onehot[labels]).sum(axis=1)


def fit_all(Z: Array, labels: Indices, settings: Settings) -> Candidate:
    """A fit to all rows."""
    return Candidate(**settings).fit(Z, labels)


def score_settings(Z: Array, labels: Indices, held: np.ndarray, settings: Settings) -> float:
    """The summed log-likelihood of the held rows under a fit to the others."""
    candidate = Candidate(**settings).fit(Z[~held], labels[~held])
    return candidate.log_likelihoods(Z[held], labels[held]).sum()


def telling_alone(Z: Array, labels: Indices) -> np.ndarray:
    """The features whose mean or spread differs between the classes, by an F test."""
    from sklearn.feature_selection import f_classif

    with warnings.catch_warnings(action="ignore"):  # of constant features, whose p-value is NaN
        _, p_values = f_classif(np.hstack([Z, np.abs(Z)]), labels)  # |z| measures the spread
    return (p_values < SIGNIFICANCE).reshape(2, -1).any(axis=0)


def candidate_supports(
    Z: Array, labels: Indices, settings: Settings
) -> tuple[list[np.ndarray], Candidate]:
    """Nested sets of features: those that tell alone, with those a fit relies on, and all.

    That fit, to all the features, is returned too.
    """
    pilot, d = Candidate(**settings).fit(Z, labels), Z.shape[1]
    alone, everything = telling_alone(Z, labels), np.ones(d, dtype=bool)
    relied_on = pilot.feature_importances_ > 1 / d  # more than an even share
    nested = alone, alone | relied_on, everything
    return [support if support.any() else everything for support in nested], pilot


def compare_supports(
    Z: Array, labels: Indices, held: np.ndarray, settings: Settings
) -> tuple[list[np.ndarray], list[Array]]:
    """The supports that the other rows suggest, and the held rows' log-likelihoods under each."""
    seen = Z[~held], labels[~held]
    supports, pilot = candidate_supports(*seen, settings)
    fits = [pilot if s.all() else Candidate(**settings, support=s).fit(*seen) for s in supports]
    return supports, [fit.log_likelihoods(Z[held], labels[held]) for fit in fits]


def compare_blends(Z: Array, labels: Indices, held: np.ndarray, settings: Settings) -> list[Array]:
    """How well held rows' neighbours vote, in a nearly Euclidean blend and in the bold one."""
    candidate = Candidate(**settings).fit(Z[~held], labels[~held])
    rows = np.flatnonzero(held)[:: 1 + held.sum() // JUDGED_ROWS]
    return [candidate.vote_scores(Z[rows], labels[rows], *blend) for blend in (EUCLIDEAN, BOLD)]


def first_good_enough(scores: Array, slack: float = 0.0) -> int:
    """The first candidate within two paired standard errors, and `slack`, of the best.

    `scores` is (candidates, held-out rows), with the plainest candidate first.
    """
    gaps = scores[scores.mean(axis=1).argmax()] - scores
    errors = gaps.std(axis=1) / np.sqrt(gaps.shape[1])
    return int(np.argmax(gaps.mean(axis=1) <= 2 * errors + slack))
