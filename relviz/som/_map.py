"""SelfOrganizingMap: Kohonen's map, in the Euclidean metric or in any other."""

import warnings
from collections.abc import Callable
from copy import copy
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin, clone
from sklearn.utils.validation import check_is_fitted

from relviz import fitting
from relviz.equations import Array, Indices, spread, unit_sums
from relviz.fitting import Progress, check_choice, check_labels, check_number
from relviz.metric import RelevanceMetric, fit_metric
from relviz.som import _rules as rules
from relviz.som._online import Diverged, MapUpdate, train_online
from relviz.som._readouts import MapReadouts

METRICS = ("euclidean", "relevance")
LONGEST_SIDE = 300
FIRST_RATE = 0.5
RATE_DECLINE = 50  # the first learning rate over the last


@dataclass(frozen=True, eq=False)
class MapHistory:
    """States of a map's training. `updates[k]` is the step that led to state k."""

    steps: Indices
    codebooks: Array
    updates: list[MapUpdate | None] | None

    def __len__(self) -> int:
        return len(self.steps)


class SelfOrganizingMap(
    MapReadouts, ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator
):
    """A lattice of units that learns to follow the data, neighbours staying close.

    Parameters
    ----------
    shape : (rows, columns)
    metric : "euclidean", "relevance", a metric, a world, or a scikit-learn model
        "relevance" is a RelevanceMetric learned from y. An estimator is cloned and fitted to y.
        One that is fitted is used as it is if there is no y, or inside FrozenEstimator.
    rule : "batch", "online", "paper" or a function
        "batch" moves every unit to a weighted mean of the rows. "online" takes one sample at a
        time and steps along the metric. "paper" does so as printed, and may diverge. A
        function takes the place of `equations.som_update` in "online", in standard units.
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
        rule: str | Callable[..., Any] = "batch",
        n_iter: int | str = "auto",
        random_state: Any = None,
        *,
        learning_rate: float = FIRST_RATE,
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

    @fitting.all_or_nothing
    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        """Train the map on X. Labels y name the units, and teach the metric if it is learned."""
        shape, widths = self._schedule()
        report = fitting.reporter(self.progress, "SelfOrganizingMap")
        rows, size = fitting.check_rows(self, X, reset=True), shape[0] * shape[1]
        steps = fitting.recorded_steps(len(widths)) if self.record else [0, len(widths)]
        kept = 3 * len(steps) if self.record else 1
        fitting.check_fits("The codebooks", (kept, size, rows.shape[1]), "Use a smaller shape.")
        rng = fitting.check_seed(self.random_state)
        self.metric_ = metric = self._fit_metric(X, y, seed=rng.randint(2**31))
        units = fitting.standard_units(rows) if metric is None else (metric.mean_, metric.units_)
        self._mean, self._scale = units
        self._shape, self._as_printed, self._n_features_out = shape, self.rule == "paper", 2
        Z = (rows - self._mean) / self._scale
        self._fit_classes(y, Z)

        start = Z[rng.choice(len(Z), size, replace=len(Z) < size)]
        if self.rule == "batch":
            return self._train_batch(Z, start, widths, steps, report)
        return self._train_online(Z, start, widths, steps, report, rng)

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
        hits = self._count(self._winners(Z, self._units), codes, len(self.classes_)).astype(float)
        nearby = spread(hits, max(1.0, max(self._shape) / 20))
        votes = hits + nearby / (2 * nearby.sum(axis=2, keepdims=True))
        predicted = self.classes_[votes.argmax(axis=2).ravel()[winners]]
        return float(np.mean(predicted == check_labels(y, len(winners))))

    def at(self, k: int) -> Self:
        """The fitted map as it stood at recorded state k."""
        check_is_fitted(self)
        step, past = fitting.recorded(self.history_).steps[k], copy(self)
        past._enter(self._states[k], step)
        return past

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "codebook_")

    def _enter(self, units: Array, step: int) -> None:
        self._units, self.n_iter_ = units, int(step)
        self.codebook_ = units * self._scale + self._mean

    def _schedule(self) -> tuple[tuple[int, int], Array]:
        """The checked shape, and the neighbourhood's width at each step."""
        if not callable(self.rule):
            check_choice("rule, unless it is a function,", self.rule, rules.RULES)
        rate = check_number("learning_rate", self.learning_rate, 0.0, 1.0)
        if self.rule == "batch" and rate != FIRST_RATE:
            warnings.warn("learning_rate has no effect under rule='batch'.", stacklevel=4)
        if np.shape(self.shape) != (2,):
            raise ValueError(f"shape must be (rows, columns); got {self.shape!r}.")
        a, b = (check_number("Each side of shape", n, 1, LONGEST_SIDE) for n in self.shape)
        auto = 20 if self.rule == "batch" else max(10_000, 25 * a * b)
        n_iter = check_number("n_iter", self.n_iter, 1, 10**7, auto)
        last = check_number("final_width", self.final_width, 0.01, 1e3)
        return (a, b), np.geomspace(last, max(a / 2, b / 2, last), n_iter)[::-1]

    def _fit_metric(self, X: Any, y: Any, seed: int) -> Any:
        metric = self.metric
        if not (hasattr(metric, "fit") or hasattr(metric, "metric_factor")):
            check_choice("metric, unless it is a metric or a model,", metric, METRICS)
            metric = RelevanceMetric() if metric == "relevance" else None
        if hasattr(metric, "fit") and y is not None:
            metric = clone(metric)
        return None if metric is None else fit_metric(metric, X, y, seed)

    def _fit_classes(self, y: Any, Z: Array) -> None:
        """Keep y if it holds classes. A pipeline may also pass a target meant for a later step."""
        self._training: tuple[Array, Indices] | None = None
        self.__dict__.pop("classes_", None)
        if y is not None:
            classes, codes = fitting.encode(check_labels(y, len(Z)))
            if not fitting.why_not_classes(classes, len(Z)):
                self.classes_, self._training = classes, (Z, codes)

    def _train_batch(
        self, Z: Array, start: Array, widths: Array, steps: list[int], report: Callable
    ) -> Self:
        """Each unit moves to the mean of the rows, weighted by h from their winners."""
        states, units, counted = [start], start, np.column_stack([Z, np.ones(len(Z))])
        for epoch, width in enumerate(widths, 1):
            sums = spread(unit_sums(self._winners(Z, units), counted, self._shape), width)
            totals, weights = np.hsplit(sums.reshape(len(units), -1), [-1])
            units = np.divide(totals, weights, out=units.copy(), where=weights > 1e-200)
            states += [units] * (epoch in steps)
            report(epoch / len(widths))
        return self._keep(steps, states, None)

    def _train_online(
        self, Z: Array, start: Array, widths: Array, steps: list[int], report: Callable, rng: Any
    ) -> Self:
        rule: rules.Rule = rules.euclidean
        if (metric := self.metric_) is not None:
            rule = rules.as_printed(metric) if self._as_printed else rules.repaired(metric, Z)
        run = train_online(
            *(Z, start, self._shape, rule, self.rule if callable(self.rule) else None),
            order=rng.randint(len(Z), size=len(widths)),
            rates=self.learning_rate * np.geomspace(1, 1 / RATE_DECLINE, len(widths)),
            widths=widths,
            keep=set(steps),
            report=report,
        )
        states = [start]
        updates: list[MapUpdate | None] = [None]
        try:
            with np.errstate(over="ignore", invalid="ignore"):  # divergence has its own error
                for update in run:
                    before, after = np.array(update[-2:]) * self._scale + self._mean
                    states.append(update.after)
                    updates.append(update._replace(before=before, after=after))
        except Diverged as error:
            error.model = copy(self)._keep(steps[: len(states)], states, updates)
            raise
        return self._keep(steps, states, updates)

    def _keep(self, steps: list[int], states: list[Array], updates: Any) -> Self:
        self._states, self.history_ = np.array(states), None
        if self.record:
            codebooks = self._states * self._scale + self._mean
            self.history_ = MapHistory(np.array(steps), codebooks, updates)
        self._enter(self._states[-1], steps[-1])
        return self
