"""RelevanceMetricCV: a relevance metric that chooses its own features and settings."""

from collections.abc import Callable
from typing import Self, TypeVar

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
from relviz.metric import _selection as selection
from relviz.metric._network import NetworkMetric

MEMBERS = 3
NEGLIGIBLE = 0.005  # nats a row: near copies of a fit can differ significantly, yet by nothing

T = TypeVar("T")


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
        folds = selection.held_out_rows(labels, groups, n_folds, seed)

        def run(work: Callable[..., T], tasks: list[tuple], start: float, end: float) -> list[T]:
            """`work` on each task, while the progress goes from `start` to `end`."""
            calls, results = (delayed(work)(Z, labels, *task) for task in tasks), []
            for result in Parallel(self.n_jobs, return_as="generator")(calls):
                results.append(result)
                report(start + (end - start) * len(results) / len(tasks))
            return results

        # 1. The features: the smallest of three nested sets that predicts as well as any.
        grid = selection.candidate_settings(len(self.classes_), n_iter)
        plain = {"n_neurons": grid[0]["n_neurons"], "n_iter": n_iter, "random_state": seed}
        support = selection.telling_alone(Z, labels)
        fold_supports = [support] * len(folds)  # what each fold finds without its held rows
        if not support.all():  # otherwise the three sets are the same
            found = run(selection.compare_supports, [(held, plain) for held in folds], 0, 0.2)
            nested_by_fold, likelihoods = zip(*found, strict=True)
            choice = selection.first_good_enough(np.hstack(likelihoods), NEGLIGIBLE)
            nested, _ = selection.candidate_supports(Z, labels, plain)
            support, fold_supports = nested[choice], [sets[choice] for sets in nested_by_fold]

        # 2. The settings: those with the best held-out likelihood.
        common = {"support": support, "random_state": seed}
        trials = [(held, settings | common) for settings in grid for held in folds]
        totals = run(selection.score_settings, trials, 0.2, 0.75)
        scores = np.reshape(totals, (len(grid), -1)).sum(axis=1) / np.sum(folds)  # a held row
        best = [grid[i] for i in np.argsort(-scores, kind="stable")[:MEMBERS]]

        # 3. The blend: bold if held-out rows' neighbours then vote clearly better. Each fold
        # uses its own support, as the final one has seen the held rows and would flatter them.
        own = (best[0] | common | {"support": features} for features in fold_supports)
        votes = run(selection.compare_blends, list(zip(folds, own, strict=True)), 0.75, 0.85)
        beats_euclidean = selection.first_good_enough(np.hstack(votes)) > 0
        blend, all_count = selection.BOLD if beats_euclidean else selection.CAUTIOUS

        # 4. The best settings, refitted on all rows.
        fits = [
            (settings | common | {"random_state": seed + i},) for i, settings in enumerate(best)
        ]
        self._networks = [fit._networks[0] for fit in run(selection.fit_all, fits, 0.85, 0.99)]
        self.support_, self.history_, self.best_params_ = support, None, best
        self.cv_results_ = {"params": grid, "mean_test_score": scores}
        self.centers_ = np.vstack([n[0] for n in self._networks]) * self.scale_ + self.mean_
        self._set_blend(blend, support | all_count)._measure()
        report(1.0)
        return self
