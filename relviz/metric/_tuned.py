"""RelevanceMetricCV: a relevance metric that chooses its own features and settings."""

from __future__ import annotations

from typing import Self

import numpy as np
from joblib import Parallel, delayed
from numpy.typing import ArrayLike

from relviz.fitting import (
    Progress,
    Seed,
    all_or_nothing,
    check_number,
    check_seed,
    reporter,
)
from relviz.metric._network import NetworkMetric
from relviz.metric._selection import Fold, candidate_settings, choose_blend, held_out_rows

MEMBERS = 3
FOLD_TREES, FINAL_TREES = 32, 120


class RelevanceMetricCV(NetworkMetric):
    """A RelevanceMetric tuned on held-out rows, for use on real tables.

    A forest first weighs the features, and drops those that do no better than shuffled copies.
    It then tries eight settings of the "likelihood" rule, refits the best three on all rows, and
    averages their log-posteriors. The vote of held-out rows' neighbours decides how much Euclidean
    distance to blend in, and each feature counts in that by its weight.

    Parameters
    ----------
    random_state : int, RandomState or None
    cv : int
        The number of stratified folds.
    n_iter : int
        The most L-BFGS iterations of each fit.
    n_jobs : int or None
        How many fits joblib runs at once.
    progress : bool or callable
        True prints to stderr. A callable is given the fraction done.

    Attributes
    ----------
    support_ : the features that the posterior depends on
    cv_results_ : `params` and `mean_test_score` (log-likelihood a row) of each setting
    best_params_ : the three settings that were combined, the best first
    centers_ : the neurons of all three fits
    classes_, feature_importances_, mean_, scale_ : as in RelevanceMetric
    blend_ : λ, the weight of the squared Euclidean distance in units of `units_`, which is
        `scale_` over the root of each feature's weight

    Examples
    --------
    >>> from relviz import RelevanceMetricCV, datasets
    >>> X, y = datasets.Slab().sample(300, random_state=0)  # only x matters
    >>> RelevanceMetricCV(random_state=0, n_iter=20).fit(X, y).support_
    array([ True, False, False])
    """

    def __init__(
        self,
        random_state: Seed = None,
        *,
        cv: int = 3,
        n_iter: int = 150,
        n_jobs: int | None = None,
        progress: Progress = False,
    ) -> None:
        self.random_state = random_state
        self.cv = cv
        self.n_iter = n_iter
        self.n_jobs = n_jobs
        self.progress = progress

    @all_or_nothing
    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Choose the features, the settings and the blend, and learn the metric.

        Parameters
        ----------
        X : (samples, features)
        y : (samples,), class labels
        groups : (samples,) or None
            The rows of a group, such as one patient's, stay in one fold.

        Returns
        -------
        self
        """
        n_folds = check_number("cv", self.cv, 2, 100)
        n_iter = check_number("n_iter", self.n_iter, 1, 10**9)
        report = reporter(self.progress, "RelevanceMetricCV")
        seed = check_seed(self.random_state).randint(2**30)
        labels, Z = self._keep_data(X, y), self._rows
        masks = held_out_rows(labels, groups, n_folds, seed)
        grid = candidate_settings(labels, n_iter)
        parallel = Parallel(self.n_jobs)

        # 1. The features: each fold weighs them for itself, so that its held rows stay unseen.
        folds = parallel(delayed(Fold)(Z, labels, held, FOLD_TREES, seed) for held in masks)

        # 2. The settings: those with the best held-out likelihood.
        networks, totals = [], []
        for settings in grid:
            networks.append(parallel(delayed(fold.train)(settings, seed) for fold in folds))
            totals.append(sum(map(Fold.log_likelihood, folds, networks[-1])))
            report(len(totals) / (len(grid) + 1))
        scores = np.array(totals) / np.sum(masks)  # a held row
        best = np.argsort(-scores, kind="stable")[:MEMBERS]

        # 3. The blend: large, unless held-out rows' neighbours vote better at a small one.
        self._blend_share = choose_blend(folds, networks[best[0]])

        # 4. The best settings, refitted on all rows.
        whole = Fold(Z, labels, np.zeros(len(Z), dtype=bool), FINAL_TREES, seed)
        self.best_params_ = [grid[i] for i in best]
        self._networks = parallel(delayed(whole.train)(grid[i], seed + i) for i in best)
        self.support_, self.history_ = whole.support, None
        self.cv_results_ = {"params": grid, "mean_test_score": scores}
        self.units_, self._rows = self.scale_ / whole.stretch, whole.rows
        self.centers_ = self.unscaled(np.vstack([centers for centers, _, _ in self._networks]))
        self._measure()
        report(1.0)
        return self
