"""SelfOrganizingMap: Kohonen's map, in the Euclidean metric or a relevance metric."""

from collections.abc import Callable
from copy import copy
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin, clone
from sklearn.utils.validation import check_is_fitted

from relviz.equations._arrays import Array, Indices
from relviz.equations._lattice import spread
from relviz.estimators import _checks as checks
from relviz.estimators import _map_training as training
from relviz.estimators._history import MapHistory, Progress, recorded, recorded_steps, reporter
from relviz.estimators._metric import RelevanceMetric
from relviz.estimators._readouts import MapReadouts

METRICS = ("euclidean", "relevance")
LONGEST_SIDE = 300
RATE_DECLINE = 50  # the first learning rate over the last


class SelfOrganizingMap(
    MapReadouts, ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator
):
    """A lattice of units that learns to follow the data, neighbours staying close.

    Parameters
    ----------
    shape : (rows, columns)
    metric : "euclidean", "relevance" or a metric object
        "relevance" is a RelevanceMetric learned from y. An estimator is cloned and fitted,
        unless it is wrapped in FrozenEstimator. A world from `relviz.datasets` is used as it is.
    rule : "batch", "online" or "paper"
        "batch" moves every unit to a weighted mean of the rows. "online" takes one sample at a
        time and steps along the metric. "paper" does so as printed, and may diverge.
    n_iter : int or "auto"
        Epochs for "batch" (20). Samples for the others (10,000, or 25 a unit if that is more).
    random_state : int, RandomState or None
        Sets the start and the order of the samples, which are the same in every metric.
    learning_rate : float
        The first rate of the online rules; it falls geometrically to a fiftieth of that.
    final_width : float
        The neighbourhood's width falls geometrically from half the longer side to this.
    record : bool
        Keep about 100 states of the training, for `history_` and `at`.
    progress : bool or callable
        True prints to stderr. A callable is given the fraction done.

    Attributes
    ----------
    codebook_ : (units, features), in the caller's units, row by row
    metric_ : the fitted metric, or None if Euclidean
    classes_ : the labels, if y held classes
    n_iter_ : the epochs or steps that were made
    history_ : None, or `steps`, `codebooks` and `updates` of the recorded states
    """

    def __init__(
        self,
        shape: tuple[int, int] = (10, 10),
        metric: Any = "euclidean",
        rule: str = "batch",
        n_iter: int | str = "auto",
        random_state: Any = None,
        *,
        learning_rate: float = 0.5,
        final_width: float = 0.8,
        record: bool = False,
        progress: Progress = False,
    ) -> None:
        self.shape = shape
        self.metric = metric
        self.rule = rule
        self.n_iter = n_iter
        self.random_state = random_state
        self.learning_rate = learning_rate
        self.final_width = final_width
        self.record = record
        self.progress = progress

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        """Train the map on X. Labels y name the units, and teach the metric if it is learned."""
        shape, widths = self._schedule()
        report = reporter(self.progress, "SelfOrganizingMap")
        rows = checks.check_rows(self, X, reset=True)
        size = shape[0] * shape[1]
        kept = 1 if not self.record else 3 * len(recorded_steps(len(widths)))
        checks.check_fits("The codebooks", (kept, size, rows.shape[1]), "Use a smaller shape.")
        rng = checks.check_seed(self.random_state)
        self._fit_metric(X, y, rows, seed=rng.randint(2**31))
        Z = (rows - self._mean) / self._scale
        self._fit_classes(y, Z)
        self._shape, self._as_printed, self._n_features_out = shape, self.rule == "paper", 2

        start = Z[rng.choice(len(Z), size, replace=len(Z) < size)]
        steps = recorded_steps(len(widths)) if self.record else [0, len(widths)]
        if self.rule == "batch":
            states, updates = self._train_batch(Z, start, widths, steps, report), None
        else:
            states, updates = self._train_online(Z, start, widths, steps, report, rng)

        self._states, self.history_ = np.array(states), None
        if self.record:
            codebooks = self._states * self._scale + self._mean
            self.history_ = MapHistory(np.array(steps), codebooks, updates)
        self._enter(states[-1], steps[-1])
        return self

    def score(self, X: ArrayLike, y: ArrayLike | None = None) -> float:
        """With labels, the accuracy of the winners' classes; without, −quantization error.

        A unit's class is the commonest among the training rows that it wins. Its neighbours on
        the lattice settle ties, and name a unit that won none.
        """
        if y is None:
            return -self.quantization_error(X)
        winners = self.predict(X)
        if self._training is None:
            raise ValueError("The map was fitted without class labels. Fit it with y to score y.")
        Z, codes = self._training
        hits = self._count(self._winners(Z), codes, len(self.classes_)).astype(float)
        nearby = spread(hits, max(1.0, max(self._shape) / 20))
        votes = hits + nearby / (2 * nearby.sum(axis=2, keepdims=True))
        predicted = self.classes_[votes.argmax(axis=2).ravel()[winners]]
        return float(np.mean(predicted == checks.check_labels(y, len(winners))))

    def at(self, k: int) -> Self:
        """The fitted map as it stood at recorded state k."""
        check_is_fitted(self)
        step, past = recorded(self.history_).steps[k], copy(self)
        past._enter(self._states[k], step)
        return past

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "codebook_")

    def _enter(self, units: Array, step: int) -> None:
        self._units, self.n_iter_ = units, int(step)
        self.codebook_ = units * self._scale + self._mean

    def _schedule(self) -> tuple[tuple[int, int], Array]:
        """The checked shape, and the neighbourhood's width at each step."""
        checks.check_choice("rule", self.rule, ("batch", "online", "paper"))
        checks.check_number("learning_rate", self.learning_rate, 0.0, 1.0)
        if np.shape(self.shape) != (2,):
            raise ValueError(f"shape must be (rows, columns); got {self.shape!r}.")
        a, b = (checks.check_number("Each side of shape", n, 1, LONGEST_SIDE) for n in self.shape)
        auto = 20 if self.rule == "batch" else max(10_000, 25 * a * b)
        n_iter = checks.check_number("n_iter", self.n_iter, 1, 10**7, auto)
        last = checks.check_number("final_width", self.final_width, 0.01, 1e3)
        return (a, b), np.geomspace(last, max(a / 2, b / 2, last), n_iter)[::-1]

    def _fit_metric(self, X: Any, y: Any, rows: Array, seed: int) -> None:
        metric = self.metric
        if isinstance(metric, str) or not hasattr(metric, "metric_factor"):
            checks.check_choice("metric, unless it is a metric object,", metric, METRICS)
            metric = RelevanceMetric() if metric == "relevance" else None
        if hasattr(metric, "fit"):
            metric = clone(metric)
            if metric.get_params().get("random_state", 0) is None:
                metric.set_params(random_state=seed)
            metric.fit(X, y)
        self.metric_, self._geometry = metric, None
        if metric is None:
            self._mean, self._scale = checks.standard_units(rows)
        else:
            metric._standardize(X)  # a fitted metric must know these columns
            self._geometry = space = metric._space
            self._mean, self._scale = space.mean, space.scale

    def _fit_classes(self, y: Any, Z: Array) -> None:
        """Keep y if it holds classes. A pipeline may also pass a target meant for a later step."""
        self._training: tuple[Array, Indices] | None = None
        self.__dict__.pop("classes_", None)
        if y is not None:
            classes, codes = checks.encode(checks.check_labels(y, len(Z)))
            if not checks.why_not_classes(classes, len(Z)):
                self.classes_, self._training = classes, (Z, codes)

    def _train_batch(
        self, Z: Array, start: Array, widths: Array, steps: list[int], report: Callable
    ) -> list[Array]:
        states, units = [start], start
        for epoch, width in enumerate(widths, 1):
            units = training.batch_epoch(Z, units, self._shape, width, self._geometry)
            states += [units] * (epoch in steps)
            report(epoch / len(widths))
        return states

    def _train_online(
        self, Z: Array, start: Array, widths: Array, steps: list[int], report: Callable, rng: Any
    ) -> tuple[list[Array], Any]:
        rule: training.Rule = training.euclidean_rule
        if (geometry := self._geometry) is not None:
            printed = self._as_printed
            rule = training.printed_rule(geometry) if printed else training.path_rule(geometry, Z)
        schedule: dict[str, Any] = {
            "order": rng.randint(len(Z), size=len(widths)),
            "rates": self.learning_rate * np.geomspace(1, 1 / RATE_DECLINE, len(widths)),
            "widths": widths,
            "keep": set(steps),
        }
        with np.errstate(over="ignore", invalid="ignore"):  # divergence has its own error
            run = list(
                training.train_online(Z, start, self._shape, rule, report=report, **schedule)
            )
        states = [start, *(update.after.copy() for update in run)]
        for update in run:
            update.before[:] = update.before * self._scale + self._mean
            update.after[:] = update.after * self._scale + self._mean
        return states, [None, *run]
