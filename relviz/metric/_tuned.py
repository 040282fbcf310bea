"""RelevanceMetricCV: a relevance metric that chooses its own features and settings."""

from collections.abc import Callable
from functools import partial
from typing import Any, Self

import numpy as np
from joblib import Parallel, delayed
from numpy.typing import ArrayLike

from relviz.fitting import (
    Progress,
    all_or_nothing,
    check_classes,
    check_number,
    check_seed,
    reporter,
)
from relviz.metric import _selection as selection
from relviz.metric._network import Network

MEMBERS = 3


class RelevanceMetricCV(Network):
    """A RelevanceMetric tuned on held-out rows, for use on real tables.

    It first drops features that held-out rows show no need for. It then tries eight settings of
    the "likelihood" rule, refits the best three on all rows, and averages their log-posteriors.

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
    support_ : which features were kept
    cv_results_ : `params` and `mean_test_score` (log-likelihood a row) of each setting
    best_params_ : the three settings that were combined, the best first
    centers_ : the neurons of all three fits
    classes_, feature_importances_, mean_, scale_ : as in RelevanceMetric
    blend_ : λ, the weight of the squared Euclidean distance in `units_`
    """

    def __init__(
        self,
        random_state: Any = None,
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
        """Choose the features and settings, and learn the metric. A group stays in one fold."""
        n_folds = check_number("cv", self.cv, 2, 100)
        n_iter = check_number("n_iter", self.n_iter, 1, 10**9)
        report, rng = reporter(self.progress, "RelevanceMetricCV"), check_seed(self.random_state)
        Z = self._keep_rows(X)
        self.classes_, labels = check_classes(y, len(Z))
        folds, seed = selection.held_out_rows(labels, groups, n_folds, rng), rng.randint(2**30)

        grid = selection.candidate_settings(len(self.classes_), n_iter)
        plain = selection.Settings(grid[0].n_neurons, n_iter)
        support = np.ones(Z.shape[1], dtype=bool)
        if not selection.telling_alone(Z, labels).all():
            compare = partial(selection.compare_supports, Z, labels, plain)
            tasks = [(held, seed) for held in folds]
            scores = np.hstack(self._map(compare, tasks, lambda done: report(0.2 * done)))
            pilot = selection.fit_network(Z, labels, plain, support, seed)
            supports = selection.candidate_supports(Z, labels, pilot)
            support = supports[selection.first_good_enough(scores)]
        score = partial(selection.score_settings, Z, labels)
        trials = [(settings, support, held, seed) for settings in grid for held in folds]
        totals = self._map(score, trials, lambda done: report(0.2 + 0.65 * done))
        scores = np.reshape(totals, (len(grid), -1)).sum(axis=1) / np.sum(folds)
        best = [grid[i] for i in np.argsort(-scores, kind="stable")[:MEMBERS]]
        refit = partial(selection.fit_network, Z, labels)
        fits = [(settings, support, seed + i) for i, settings in enumerate(best)]
        members = self._map(refit, fits, lambda done: report(0.85 + 0.14 * done))

        self._networks = [member._networks[0] for member in members]
        self.support_, self.history_ = support, None
        self.cv_results_ = {"params": [s._asdict() for s in grid], "mean_test_score": scores}
        self.best_params_ = [settings._asdict() for settings in best]
        self.centers_ = np.vstack([n[0] for n in self._networks]) * self.scale_ + self.mean_
        self._keep_features(support, 3.0)
        self._measure()
        report(1.0)
        return self

    def _map(self, function: Callable, tasks: list[Any], report: Callable) -> list[Any]:
        results = []
        parallel = Parallel(self.n_jobs, return_as="generator")
        for result in parallel(delayed(function)(*task) for task in tasks):
            results.append(result)
            report(len(results) / len(tasks))
        return results
