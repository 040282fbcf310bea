"""SelfOrganizingMap: Kohonen's map, in the Euclidean metric or in any other."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterator
from contextlib import suppress
from copy import copy, deepcopy
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin, clone
from sklearn.utils.validation import check_is_fitted, validate_data

from relviz import fitting
from relviz.equations import Array, Indices, shares, spread
from relviz.fitting import Progress, Seed, check_choice, check_labels, check_number
from relviz.metric import Metric, RelevanceMetric, as_table, fit_metric
from relviz.som._batch import train_batch
from relviz.som._online import MapUpdate, OwnUpdate, Step, train_online
from relviz.som._readouts import MapReadouts

RULES = ("batch", "online", "paper")
METRICS = ("euclidean", "relevance")
FIRST_RATE = 0.5
FAR = 1e6  # standard deviations from the data, at which a map has diverged

Training = Iterator[tuple[Array, Step | None]]  # the units after each step or epoch


class Diverged(ValueError):
    """The units left the data. `model` is the map at the last state that was recorded."""

    model: SelfOrganizingMap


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
    metric : "euclidean", "relevance", a metric, a world, or any model that FisherMetric takes
        "relevance" is a RelevanceMetric learned from y. An estimator is cloned and fitted to y.
        One that is fitted is copied as it is if there is no y, or inside FrozenEstimator.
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
    record : bool or int
        Keep 101 states of the training, or this many, for `history_` and `at`.
    progress : bool or callable
        True prints to stderr. A callable is given the fraction done.

    Attributes
    ----------
    codebook_ : (units, features), in the caller's units, row by row
        A unit holds the category that wins a vote of its rows. In `history_` that is its position
        in `metric_.levels_`.
    metric_ : the fitted metric, or None if Euclidean
    classes_ : the labels, if y held classes
    n_iter_ : the epochs or steps that were made
    history_ : None, or `steps`, `codebooks` and `updates` of the recorded states

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> X, y = load_iris(return_X_y=True)
    >>> som = SelfOrganizingMap((4, 5), "relevance", random_state=0).fit(X[::2], y[::2])
    >>> som.score(X[1::2], y[1::2]) > 0.85
    True
    >>> som.hits(X, y).shape, som.u_matrix().shape
    ((4, 5, 3), (4, 5))
    """

    def __init__(
        self,
        shape: tuple[int, int] = (10, 10),
        metric: str | Metric | BaseEstimator = "euclidean",
        rule: str | Callable[..., Array] = "batch",
        n_iter: int | str = "auto",
        random_state: Seed = None,
        *,
        learning_rate: float = FIRST_RATE,
        final_width: float = 0.8,
        record: bool | int = False,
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
        """Train the map.

        Parameters
        ----------
        X : (samples, features)
            Numbers; or with a model as the metric, any rows that it takes.
        y : (samples,) or None
            Class labels name the units. Labels or numbers teach the metric, if it is learned.

        Returns
        -------
        The fitted map.
        """
        shape, widths = self._schedule()
        report = fitting.reporter(self.progress, "SelfOrganizingMap")
        validate_data(self, X, skip_check_array=True)  # keeps the number and names of the columns
        steps, n_units = self._recorded_steps(len(widths)), shape[0] * shape[1]
        size = (2 * len(steps), n_units, getattr(self, "n_features_in_", 1))
        fitting.check_size("The codebooks", size, "Use a smaller shape.")
        rng = fitting.check_seed(self.random_state)
        self.metric_ = self._fit_metric(X, y, seed=rng.randint(2**31))
        if self.metric_ is None:
            self._mean, self._scale = fitting.usual_units(fitting.check_rows(self, X))
        self._shape, self._as_printed, self._n_features_out = shape, self.rule == "paper", 2
        Z = self._standardize(X)
        self._fit_classes(y, Z)
        # A far cell would drag units away. No other cell can pass √n standard deviations.
        if np.abs(Z).max() > (reach := np.sqrt(len(Z))):
            middle, unit = fitting.usual_units(Z)
            unit[list(self._space.levels(Z))] = np.inf  # codes stay as they are
            Z = Z.clip(middle - reach * unit, middle + reach * unit)

        # Units that start together can stay together, so copies of a row count once.
        distinct = np.sort(np.unique(Z @ np.cos(np.arange(Z.shape[1])), return_index=True)[1])
        start = Z[rng.choice(distinct, n_units, replace=len(distinct) < n_units)]
        training: Training
        if self.rule == "batch":
            training = train_batch(Z, start, shape, self._space, widths)
        else:
            order = rng.randint(len(Z), size=len(widths))
            rates = self.learning_rate * np.geomspace(1, 1 / 50, len(widths))
            own = OwnUpdate(self.rule, shape, Z.shape[1]) if callable(self.rule) else None
            training = train_online(Z, start, shape, self._space, widths, rates, order, own)
        return self._follow(training, start, steps, report)

    def score(self, X: ArrayLike, y: ArrayLike | None = None) -> float:
        """How well the map sorts the classes, or without labels how closely it follows the rows.

        A unit's class is the commonest among the training rows that it wins. The row nearest to
        it settles a tie, and so names a unit that won none.

        Parameters
        ----------
        X : (samples, features)
        y : (samples,) class labels, or None

        Returns
        -------
        The accuracy of the winners' classes; without y, minus the quantization error.
        """
        if y is None:
            return -self.quantization_error(X)
        winners = self.predict(X)
        codes = self._names[winners]
        return float(np.mean(self.classes_[codes] == check_labels(y, len(winners))))

    def at(self, k: int) -> Self:
        """The map as it stood during its training. It must have been fitted with `record`.

        Parameters
        ----------
        k : a position in `history_`

        Returns
        -------
        A fitted map.
        """
        check_is_fitted(self)
        history, past = fitting.recorded(self.history_), copy(self)
        units, metric = history.codebooks[k], self.metric_
        past._units = metric.scaled(units) if metric else (units - self._mean) / self._scale
        past.codebook_, past.n_iter_ = self._as_rows(units), int(history.steps[k])
        past.__dict__.pop("_names", None)
        return past

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "codebook_")

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A map of release 0.1 or 0.2 keeps its units' classes, on which their neighbours voted."""
        is_released = state.pop("_states", None) is not None
        super().__setstate__(state)
        if is_released and self._training:
            hits = self._training_hits(*self._training)
            nearby = spread(hits, max(1.0, max(self._shape) / 20))
            self._names = np.ravel((2 * hits + shares(nearby)).argmax(axis=2))

    @cached_property
    def _names(self) -> Indices:
        """Each unit's class, as a position in `classes_`."""
        if self._training is None:
            raise ValueError("The map was fitted without class labels. Fit it with y to score y.")
        Z, codes = self._training
        votes = self._training_hits(Z, codes).reshape(len(self._units), -1)
        votes[range(len(votes)), codes[self._space.winners(self._units, Z)]] += 0.5
        return votes.argmax(axis=1)

    def _training_hits(self, Z: Array, codes: Indices) -> Array:
        winners = self._space.winners(Z, self._units)
        return self._count(winners, codes, len(self.classes_)).astype(float)

    def _schedule(self) -> tuple[tuple[int, int], Array]:
        """The checked shape, and the neighbourhood's width at each step."""
        if not callable(self.rule):
            check_choice("rule, unless it is a function,", self.rule, RULES)
        rate = check_number("learning_rate", self.learning_rate, 0.0, 1.0)
        if self.rule == "batch" and rate != FIRST_RATE:
            warnings.warn("learning_rate has no effect under rule='batch'.", stacklevel=4)
        if np.shape(self.shape) != (2,):
            raise ValueError(f"shape must be (rows, columns); got {self.shape!r}.")
        a, b = (check_number("Each side of shape", n, 1, 300) for n in self.shape)
        auto = 20 if self.rule == "batch" else max(10_000, 25 * a * b)
        n_iter = check_number("n_iter", self.n_iter, 1, 10**7, auto)
        last = check_number("final_width", self.final_width, 0.01, 1e3)
        # Spaced from the last width and reversed, so that a single epoch takes `final_width`.
        return (a, b), np.geomspace(last, max(a / 2, b / 2, last), n_iter)[::-1]

    def _recorded_steps(self, n_iter: int) -> list[int]:
        """After how many steps to keep the units: at least at the start and at the end."""
        if isinstance(self.record, bool | np.bool_):
            return fitting.recorded_steps(n_iter) if self.record else [0, n_iter]
        last = min(check_number("record", self.record, 2, 1000) - 1, n_iter)
        # Geometrically spaced, but at least one step apart.
        return [0, *(max(k, int(n_iter ** (k / last))) for k in range(1, last + 1))]

    def _fit_metric(self, X: ArrayLike, y: ArrayLike | None, seed: int) -> Metric | None:
        metric = self.metric
        if isinstance(metric, str):
            check_choice("metric, unless it is a metric or a model,", metric, METRICS)
            metric = RelevanceMetric() if metric == "relevance" else None
        if hasattr(metric, "get_params") and y is not None:
            metric = clone(metric)  # unfitted, so that it learns from y, unless it is frozen
        with suppress(TypeError):  # what holds a lock or a connection cannot be copied
            metric = deepcopy(metric)  # so that the caller's next fit does not change the map
        return None if metric is None else fit_metric(metric, X, y, seed)

    def _fit_classes(self, y: ArrayLike | None, Z: Array) -> None:
        """Keep y if it holds classes. A pipeline may also pass a target meant for a later step."""
        self._training: tuple[Array, Indices] | None = None
        self.__dict__.pop("classes_", None)
        self.__dict__.pop("_names", None)
        if y is not None and np.asarray(y).shape[1:] <= (1,):  # several targets are no classes
            classes, codes = fitting.encode(check_labels(y, len(Z)))
            if not fitting.why_not_classes(classes, len(Z)):
                self.classes_, self._training = classes, (Z, codes)

    def _follow(
        self,
        training: Training,
        start: Array,
        steps: list[int],
        report: Callable[[float], None],
    ) -> Self:
        """Run a training loop, and keep its states after these numbers of `steps`."""
        codebooks = np.empty((len(steps), *start.shape))
        codebooks[0], self._units = self._in_callers_units(start), start
        updates: list[MapUpdate | None] = [None]
        every = 1 if self.rule == "batch" or callable(self.rule) else 100  # looking takes time
        with np.errstate(over="ignore", invalid="ignore"):  # divergence has its own error
            for step, (units, move) in enumerate(training, 1):
                k = len(updates)  # the next state
                if step % every and step < steps[k]:
                    continue
                if not np.abs(units).max() < FAR:
                    error = Diverged(f"The map diverged by step {step:,}: {self._advice()}")
                    error.model = copy(self)._keep(steps[:k], codebooks[:k], updates)
                    raise error
                if step == steps[k]:
                    codebooks[k], self._units = self._in_callers_units(units), units
                    updates.append(self._update(move, codebooks[k]) if move else None)
                report(step / steps[-1])
        return self._keep(steps, codebooks, updates)

    def _keep(self, steps: list[int], codebooks: Array, updates: list[MapUpdate | None]) -> Self:
        self.codebook_, self.n_iter_ = self._as_rows(codebooks[-1]), steps[-1]
        history = MapHistory(np.array(steps), codebooks, None if self.rule == "batch" else updates)
        self.history_ = history if self.record else None
        return self

    def _update(self, move: Step, after: Array) -> MapUpdate:
        row, winner, rate, width, before = move
        return MapUpdate(row, winner, rate, width, self._in_callers_units(before), after)

    def _in_callers_units(self, units: Array) -> Array:
        return self.metric_.unscaled(units) if self.metric_ else units * self._scale + self._mean

    def _as_rows(self, units: Array) -> np.ndarray:
        """A copy, with the categories themselves in the place of their codes."""
        metric = self.metric_
        return np.array(as_table(metric.decode(units)) if metric and metric.levels_ else units)

    def _advice(self) -> str:
        if callable(self.rule):
            return "your rule throws the units away from the data. Check its sign and its size."
        return (
            "the step J(x)(x − m) overshoots wherever J is large. "
            "Use rule='online', which bounds it, or lower learning_rate."
        )
