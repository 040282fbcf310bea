"""RelevanceMetricCV: a relevance metric that chooses its own features and settings."""

from collections.abc import Callable
from functools import partial
from typing import Any, Self

import numpy as np
from joblib import Parallel, delayed
from numpy.typing import ArrayLike

from relviz.equations._arrays import Array, Indices
from relviz.equations._network import Committee
from relviz.estimators import _checks as checks
from relviz.estimators import _selection as selection
from relviz.estimators._history import Progress, reporter
from relviz.estimators._learned import LearnedMetric

MEMBERS = 3
BLEND = 3.0  # λ over J's mean eigenvalue. With the noise gone, Euclidean distance can weigh more.
DROPPED_UNIT = 1e3  # a dropped feature counts a thousandth, so distinct points stay apart


class RelevanceMetricCV(LearnedMetric):
    """A RelevanceMetric tuned by held-out likelihood, for use on real tables.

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
    classes_, feature_importances_, scale_ : as in RelevanceMetric
    blend_ : λ, the weight of the squared Euclidean distance over the kept features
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

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Choose the features and settings, and learn the metric, from rows X and labels y."""
        n_folds = checks.check_number("cv", self.cv, 2, 100)
        n_iter = checks.check_number("n_iter", self.n_iter, 1, 10**9)
        report = reporter(self.progress, "RelevanceMetricCV")
        X = checks.check_rows(self, X, reset=True)
        classes, labels = checks.check_classes(y, len(X))
        mean, scale = checks.standard_units(X)
        Z = (X - mean) / scale
        rng = checks.check_seed(self.random_state)
        folds, seed = selection.held_out_rows(labels, n_folds, rng), rng.randint(2**31 - MEMBERS)

        grid = selection.candidate_settings(len(classes), n_iter)
        plain = selection.Settings(grid[0].n_neurons, n_iter)
        support = self._screen(Z, labels, plain, folds, seed, lambda done: report(0.2 * done))
        score = partial(selection.score_settings, Z, labels)
        trials = [(settings, support, held, seed) for settings in grid for held in folds]
        totals = self._map(score, trials, lambda done: report(0.2 + 0.65 * done))
        scores = np.reshape(totals, (len(grid), -1)).sum(axis=1) / np.sum(folds)
        best = [grid[i] for i in np.argsort(-scores, kind="stable")[:MEMBERS]]
        refit = partial(selection.fit_network, Z, labels)
        fits = [(settings, support, seed + i) for i, settings in enumerate(best)]
        committee = Committee(self._map(refit, fits, lambda done: report(0.85 + 0.14 * done)))

        self.classes_, self.support_ = classes, support
        self.cv_results_ = {"params": [s._asdict() for s in grid], "mean_test_score": scores}
        self.best_params_ = [settings._asdict() for settings in best]
        self.centers_, self.history_ = committee.centers * scale + mean, None
        units = scale * np.where(support, 1, DROPPED_UNIT)
        self._adopt(committee, mean, units, (X - mean) / units, BLEND / support.mean())
        self.scale_ = scale
        report(1.0)
        return self

    def _screen(
        self,
        Z: Array,
        labels: Indices,
        settings: selection.Settings,
        folds: list[np.ndarray],
        seed: int,
        report: Callable,
    ) -> np.ndarray:
        """The smallest of three nested sets of features that predicts as well as any."""
        everything = np.ones(Z.shape[1], dtype=bool)
        if selection.telling_alone(Z, labels).all():
            return everything
        compare = partial(selection.compare_supports, Z, labels, settings)
        scores = np.hstack(self._map(compare, [(held, seed) for held in folds], report))
        pilot = selection.fit_network(Z, labels, settings, everything, seed)
        return selection.candidate_supports(Z, labels, pilot)[selection.first_good_enough(scores)]

    def _map(self, function: Callable, tasks: list[Any], report: Callable) -> list[Any]:
        results = []
        parallel = Parallel(self.n_jobs, return_as="generator")
        for result in parallel(delayed(function)(*task) for task in tasks):
            results.append(result)
            report(len(results) / len(tasks))
        return results
