"""RelevanceMetricCV: a relevance metric that chooses its own features and settings."""

from collections.abc import Callable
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
from relviz.metric._network import NetworkMetric

MEMBERS = 3
NEGLIGIBLE = 0.005  # nats a row: near copies of a fit can differ significantly, yet by nothing


class RelevanceMetricCV(NetworkMetric):
    """A RelevanceMetric tuned on held-out rows, for use on real tables.

    It first drops features that held-out rows show no need for. It then tries eight settings of
    the "likelihood" rule, refits the best three on all rows, and averages their log-posteriors.
    The vote of held-out rows' neighbours decides how much Euclidean distance to blend in.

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
        `scale_`, or a thousand times that for a dropped feature that is not to count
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

        def run(work: Callable, tasks: list[Any], start: float, end: float) -> list[Any]:
            calls, results = (delayed(work)(Z, labels, *task) for task in tasks), []
            for result in Parallel(self.n_jobs, return_as="generator")(calls):
                results.append(result)
                report(start + (end - start) * len(results) / len(tasks))
            return results

        grid = selection.candidate_settings(len(self.classes_), n_iter)
        plain = {"n_neurons": grid[0]["n_neurons"], "n_iter": n_iter, "random_state": seed}
        support = selection.telling_alone(Z, labels)
        own = [support] * len(folds)  # the support that each fold finds without its held rows
        if not support.all():
            found = run(selection.compare_supports, [(held, plain) for held in folds], 0, 0.2)
            size = selection.first_good_enough(np.hstack([fits for _, fits in found]), NEGLIGIBLE)
            pilot = selection.fit_network(Z, labels, plain)
            support = selection.candidate_supports(Z, labels, pilot)[size]
            own = [supports[size] for supports, _ in found]
        common = {"support": support, "random_state": seed}
        trials = [(held, settings | common) for settings in grid for held in folds]
        totals = run(selection.score_settings, trials, 0.2, 0.75)
        scores = np.reshape(totals, (len(grid), -1)).sum(axis=1) / np.sum(folds)
        best = [grid[i] for i in np.argsort(-scores, kind="stable")[:MEMBERS]]
        trials = [(held, best[0] | common | {"support": own[i]}) for i, held in enumerate(folds)]
        votes = run(selection.compare_blends, trials, 0.75, 0.85)
        beats_euclidean = selection.first_good_enough(np.hstack(votes)) > 0
        blend, all_count = selection.BOLD if beats_euclidean else selection.CAUTIOUS
        fits = [(best[i] | common | {"random_state": seed + i},) for i in range(MEMBERS)]
        members = run(selection.fit_network, fits, 0.85, 0.99)

        self._networks = [member._networks[0] for member in members]
        self.support_, self.history_ = support, None
        self.cv_results_ = {"params": grid, "mean_test_score": scores}
        self.best_params_ = best
        self.centers_ = np.vstack([n[0] for n in self._networks]) * self.scale_ + self.mean_
        self._set_blend(blend, support | all_count)._measure()
        report(1.0)
        return self
