"""RelevanceMetric: Gaussian neurons learn p(c|x), and its Fisher information is the metric.

This file checks the settings and keeps the states. The training itself is in `_rules.py`. A state's
weights are its centres, (neurons, features), with L beside them if the rule learns it.
"""

from __future__ import annotations

import warnings
from collections.abc import Callable, Sequence
from copy import copy
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils.validation import check_is_fitted

from relviz.equations import Array, Indices, activations, joint_distribution, mutual_information
from relviz.fitting import (
    Progress,
    Seed,
    all_or_nothing,
    check_number,
    check_seed,
    check_size,
    recorded,
    recorded_steps,
    reporter,
)
from relviz.metric._history import MetricHistory, Plan, State
from relviz.metric._metric import BLEND
from relviz.metric._network import NetworkMetric
from relviz.metric._rules import (
    Rule,
    default_neurons,
    leaves_a_pattern,
    neuron_classes,
    rule_for,
    spacing,
    start_centers,
)

MOST_NEURONS = 2000
REPLAY_ROWS = 500  # enough to set λ for a past state


class RelevanceMetric(NetworkMetric):
    """A metric in which distance is change in the class distribution p(c|x).

    A cell far beyond the rest of its column, such as a code 9999, is read as only moderately far,
    in training and in new rows.

    Parameters
    ----------
    rule : "likelihood", "batch", "online", "paper" or a function
        "likelihood" fits p(c|x) directly and gives the best metric. The others maximise I(C;V):
        "batch" by eq. 4, "online" by eq. 5 repaired, and "paper" by eq. 5 as printed. A function
        takes the place of `equations.online_update` in "online".
    n_neurons : int or "auto"
        "auto" is three a class and at least 8 in all, with six rows or more for each, and at most
        128, but never fewer than the classes. "likelihood" starts again with 48 if neighbouring
        rows then err alike.
    sigma : float or "auto"
        The neurons' width, in standard deviations. "auto" follows the spacing of the centres.
    random_state : int, RandomState or None
    learning_rate : float or "auto"
        The first α of the online rules; it falls linearly to zero. "auto" is 0.05, or 0.02 for
        "paper"; with d > 3 features, 3/d of that.
    weight_decay : float or "auto"
        The weight of the penalty that holds the centres; 0 removes it. "auto" is 1 for
        "likelihood", 0.003 for "batch" and "online", and 0 for "paper".
    sparsity : float
        The part of the "likelihood" penalty that switches whole features off.
    n_iter : int or "auto"
        The most L-BFGS iterations (120 for "likelihood", 150 for "batch"), or the steps of the
        online rules (100,000).
    record : bool or a sequence of steps
        Keep states of the training, for `history_` and `at`. True keeps about 100.
    progress : bool or callable
        True prints to stderr. A callable is given the fraction done.
    init : (neurons, features) or None
        The centres to start from, in the caller's units, in place of k-means centres.
    blend : float
        λ as a share of the mean eigenvalue of J. A large one gives Euclidean distance.
    support : a mask of the features, or None for all
        The features to learn from. J is zero along the rest, and distances all but ignore them.

    Attributes
    ----------
    centers_ : (neurons, features), in the caller's units
    sigma_ : the width that was used
    classes_ : the labels, in the order of `predict_proba`
    feature_importances_ : each feature's share of the mean tr J, in standard units
    mean_, scale_ : each feature's mean, and its standard deviation or 1 if it is constant
    blend_ : λ, the weight of the squared Euclidean distance in units of `scale_`
    n_iter_ : the iterations or steps that were made
    history_ : None, or `steps`, `centers` and `updates` of the recorded states
    information_ : I(C;V) over the training rows, in nats
    neuron_classes_ : p(c|v), (neurons, classes)

    Examples
    --------
    >>> from relviz import RelevanceMetric, datasets
    >>> X, y = datasets.Cylinder().sample(2000, random_state=0)  # z does not matter
    >>> metric = RelevanceMetric(random_state=0).fit(X, y)
    >>> bool(metric.feature_importances_[2] < 0.05)
    True
    """

    def __init__(
        self,
        rule: str | Callable[..., ArrayLike] = "likelihood",
        n_neurons: int | str = "auto",
        sigma: float | str = "auto",
        random_state: Seed = None,
        *,
        learning_rate: float | str = "auto",
        weight_decay: float | str = "auto",
        sparsity: float = 6.0,
        n_iter: int | str = "auto",
        record: bool | Sequence[int] = False,
        progress: Progress = False,
        init: ArrayLike | None = None,
        blend: float = BLEND,
        support: ArrayLike | None = None,
    ) -> None:
        self.rule = rule
        self.n_neurons = n_neurons
        self.sigma = sigma
        self.random_state = random_state
        self.learning_rate = learning_rate
        self.weight_decay = weight_decay
        self.sparsity = sparsity
        self.n_iter = n_iter
        self.record = record
        self.progress = progress
        self.init = init
        self.blend = blend
        self.support = support

    @all_or_nothing
    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Train the neurons.

        Parameters
        ----------
        X : (samples, features)
        y : (samples,), class labels

        Returns
        -------
        self
        """
        return self._learn(self._keep_data(X, y))._measure()

    def at(self, k: int) -> Self:
        """The fitted metric as it stood at a recorded state.

        Parameters
        ----------
        k : the state's place in `history_.steps`

        Returns
        -------
        a fitted copy

        Examples
        --------
        >>> from relviz import RelevanceMetric, datasets
        >>> X, y = datasets.Slab().sample(500, random_state=0)
        >>> metric = RelevanceMetric("batch", record=True, random_state=0).fit(X, y)
        >>> metric.at(0).information_ < metric.information_
        True
        """
        check_is_fitted(self)
        steps = recorded(self.history_).steps
        return self._in_state(steps[k], self._states[k], exact=steps[k] == steps[-1])

    def with_centers(self, centers: ArrayLike) -> Self:
        """The fitted metric with its centres moved. p(c|v) follows, unless the rule learns L.

        Parameters
        ----------
        centers : of the shape and units of `centers_`

        Returns
        -------
        a fitted copy

        Examples
        --------
        >>> from relviz import RelevanceMetric, datasets
        >>> X, y = datasets.Slab().sample(500, random_state=0)
        >>> metric = RelevanceMetric("batch", random_state=0).fit(X, y)
        >>> round(metric.with_centers(0 * metric.centers_).information_, 6)  # all in one place
        0.0
        """
        check_is_fitted(self)
        weights = self._standard_centers("centers", centers, len(self.centers_))
        if self._states.shape[2] > self.n_features_in_:  # the rule learns L
            weights = np.hstack([weights, self._networks[0][2]])
        return self._in_state(self.n_iter_, weights, exact=False)

    def thinned(self, states: Indices) -> Self:
        """The fitted metric with only these of its recorded states."""
        model, full = copy(self), recorded(self.history_)
        updates = full.updates and [full.updates[k] for k in states]
        model.history_ = MetricHistory(full.steps[states], full.centers[states], updates)
        model._states = self._states[states]
        return model

    @cached_property
    def neuron_classes_(self) -> Array:
        """p(c|v) over the training rows, (neurons, classes)."""
        return neuron_classes(self._rows, self._labels, self._networks[0][0], self.sigma_)

    @property
    def information_(self) -> float:
        """I(C;V) over the training rows, eq. 1, in nats."""
        responses = activations(self._rows, self._networks[0][0], self.sigma_)
        targets = np.eye(len(self.classes_))[self._labels]
        return mutual_information(joint_distribution(responses, targets))

    def _learn(self, labels: Indices) -> Self:
        """Train on the kept rows, and once more with more neurons if neighbours then err alike."""
        d = self.n_features_in_
        support = np.asarray([True] * d if self.support is None else self.support)
        if support.dtype != bool or support.shape != (d,) or not support.any():
            raise ValueError(f"support must be {d} times True or False, and not all False.")
        self._set_blend(check_number("blend", self.blend, 0.0, 1e9), support)
        self._labels, rule = labels, rule_for(self.rule, d)
        plan, Z = self._plan(rule), self._rows.compress(support, axis=1)

        auto = [default_neurons(labels, least) for least in rule.neurons]
        if self.init is not None:
            auto = [max(2, len(np.atleast_2d(self.init)))]
        sizes = sorted(
            {check_number("n_neurons", self.n_neurons, 2, MOST_NEURONS, k) for k in auto}
        )
        for tried, k in enumerate(sizes):

            def report(done: float, tried: int = tried) -> None:
                plan.report((tried + done) / len(sizes))

            self._train(Z, k, rule, plan._replace(report=report), support)
            posteriors = self._make_geometry().posteriors
            if k == sizes[-1] or not leaves_a_pattern(Z, labels, posteriors(self._rows)):
                break
        plan.report(1.0)
        return self

    def _train(self, Z: Array, k: int, rule: Rule, plan: Plan, support: np.ndarray) -> None:
        """Start k neurons, and train them on Z, the kept rows' columns of the support."""
        labels = self._labels
        check_size("The activations", (len(Z), k + len(self.classes_)), "Use a sample of the rows.")
        if self.init is None:  # the information rules start blind to the class
            groups = labels if self.rule == "likelihood" else np.zeros_like(labels)
            start = start_centers(Z, groups, k, plan.rng)
        else:
            start = self._standard_centers("init", self.init, k)[:, support]
        self.sigma_ = check_number("sigma", self.sigma, 1e-3, 1e3, rule.width * spacing(Z, start))
        states = rule.train(Z, labels, start, self.sigma_, plan)
        self._states = widen(np.array([state.weights for state in states]), support)
        self.history_ = self._history(states, support) if plan.keep else None
        self._set_state(states[-1].step, self._states[-1])

    def _plan(self, rule: Rule) -> Plan:
        """The settings, checked, and with what "auto" means for this rule."""
        numbers, defaults = {}, RelevanceMetric().get_params()
        for name in ("weight_decay", "learning_rate", "sparsity"):
            value = getattr(self, name)
            numbers[name] = check_number(name, value, 0.0, 1e6, rule.settings.get(name, 0.0))
            if name not in rule.settings and value != defaults[name]:
                warnings.warn(f"{name} has no effect under rule={self.rule!r}.", stacklevel=5)
        n_iter = check_number("n_iter", self.n_iter, 1, 10**9, rule.n_iter)
        rng, report = check_seed(self.random_state), reporter(self.progress, "RelevanceMetric")
        return Plan(n_iter, rng, keep=self._kept_steps(), report=report, **numbers)

    def _kept_steps(self) -> Callable[[int], list[int]] | None:
        if not np.iterable(self.record):
            return recorded_steps if self.record else None
        steps = {check_number("Each step of record", step, 0, 10**9) for step in self.record}
        return lambda last: sorted({0, last, *(step for step in steps if step < last)})

    def _standard_centers(self, name: str, centers: ArrayLike, k: int) -> Array:
        """Centres in standard units, and at zero along the features outside the support."""
        centers, shape = np.asarray(centers, dtype=float), (k, self.n_features_in_)
        if centers.shape != shape or not np.isfinite(centers).all():
            raise ValueError(f"{name} must be finite, of shape {shape}; got {centers.shape}.")
        in_support = self.units_ == self.scale_  # `_set_blend` enlarged the other units
        return (centers - self.mean_) / self.scale_ * in_support

    def _history(self, states: list[State], support: np.ndarray) -> MetricHistory:
        """The recorded states, in the caller's units."""

        def centers(weights: Array) -> Array:
            return widen(weights, support)[..., : len(support)] * self.scale_ + self.mean_

        steps, weights, moves = zip(*states, strict=True)
        updates = [
            u and u._replace(before=centers(u.before), after=centers(u.after)) for u in moves
        ]
        return MetricHistory(
            np.array(steps), centers(np.array(weights)), updates if any(moves) else None
        )

    def _set_state(self, step: int, weights: Array) -> None:
        """Take on the weights [centres | L]. If L was not learned, it is log p(c|v)."""
        centers, L = np.hsplit(weights, [self.n_features_in_])
        if not L.size:
            self.neuron_classes_ = neuron_classes(self._rows, self._labels, centers, self.sigma_)
            L = np.log(self.neuron_classes_)
        self._networks = [(centers.copy(), self.sigma_, L.copy())]  # one; a tuned metric has three
        self.centers_, self.n_iter_ = centers * self.scale_ + self.mean_, int(step)

    def _in_state(self, step: int, weights: Array, exact: bool) -> Self:
        """A copy in another state. Its λ and importances are worked out when first used."""
        model, stride = copy(self), 1 if exact else 1 + len(self._rows) // REPLAY_ROWS
        model.__dict__ = self._uncached() | {"_stride": stride}
        model._set_state(step, weights)
        return model


def widen(weights: Array, support: np.ndarray) -> Array:
    """Weights learned on `support`, with zeros for the other features."""
    learned = np.r_[support, np.ones(weights.shape[-1] - support.sum(), dtype=bool)]
    whole = np.zeros((*weights.shape[:-1], len(learned)))
    whole[..., learned] = weights
    return whole
