"""RelevanceMetric: Gaussian neurons learn p(c|x), and its Fisher information is the metric."""

from collections.abc import Callable
from copy import copy
from functools import partial
from typing import Any, Self

import numpy as np
from numpy.random import RandomState
from numpy.typing import ArrayLike
from sklearn.utils.validation import check_is_fitted

from relviz.equations._arrays import Array, Indices
from relviz.equations._network import Network
from relviz.estimators import _checks as checks
from relviz.estimators import _training as training
from relviz.estimators._history import MetricHistory, Progress, recorded, recorded_steps, reporter
from relviz.estimators._learned import LearnedMetric
from relviz.estimators._online import train_online

MOST_NEURONS = 2000
REPLAY_ROWS = 500  # enough to set λ for a past state


class RelevanceMetric(LearnedMetric):
    """A metric in which distance is change in the class distribution p(c|x).

    Parameters
    ----------
    rule : "likelihood", "batch", "online" or "paper"
        "likelihood" fits p(c|x) directly and gives the best metric. The others maximise I(C;V):
        "batch" by eq. 4, "online" by eq. 5 repaired, and "paper" by eq. 5 as printed.
    n_neurons : int or "auto"
        "auto" is three a class, and at least eight.
    sigma : float or "auto"
        The neurons' width, in standard deviations. "auto" follows the spacing of the centres.
    random_state : int, RandomState or None
    learning_rate : float or "auto"
        The first α of the online rules; it falls linearly to zero. "auto" is 0.05, or 0.02 for
        "paper".
    weight_decay : float or "auto"
        The weight of the penalty that holds the centres; 0 removes it. "auto" is 1 for
        "likelihood", 0.003 for "batch" and "online", and 0 for "paper".
    sparsity : float
        The part of the "likelihood" penalty that switches whole features off.
    n_iter : int or "auto"
        The most L-BFGS iterations (150), or the steps of the online rules (100,000).
    record : bool
        Keep about 100 states of the training, for `history_` and `at`.
    progress : bool or callable
        True prints to stderr. A callable is given the fraction done.

    Attributes
    ----------
    centers_ : (neurons, features), in the caller's units
    sigma_ : the width that was used
    classes_ : the labels, in the order of `predict_proba`
    feature_importances_ : each feature's share of the mean tr J, in standard units
    scale_ : each feature's standard deviation, or 1 if it is constant
    blend_ : λ, the weight of the squared Euclidean distance in units of `scale_`
    n_iter_ : the iterations or steps that were made
    history_ : None, or `steps`, `centers` and `updates` of the recorded states
    """

    def __init__(
        self,
        rule: str = "likelihood",
        n_neurons: int | str = "auto",
        sigma: float | str = "auto",
        random_state: Any = None,
        *,
        learning_rate: float | str = "auto",
        weight_decay: float | str = "auto",
        sparsity: float = 6.0,
        n_iter: int | str = "auto",
        record: bool = False,
        progress: Progress = False,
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

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn the metric from rows X and their class labels y."""
        checks.check_choice("rule", self.rule, tuple(training.DEFAULTS))
        report = reporter(self.progress, "RelevanceMetric")
        X = checks.check_rows(self, X, reset=True)
        classes, labels = checks.check_classes(y, len(X))
        mean, scale = checks.standard_units(X)
        Z = (X - mean) / scale
        rng = checks.check_seed(self.random_state)
        start, sigma = self._start(Z, labels, rng)
        if self.rule in ("online", "paper"):
            steps, states, updates = self._train_online(Z, labels, start, sigma, rng, report)
        else:
            steps, states, updates = self._train_batch(Z, labels, start, sigma, report)

        self.classes_, self.sigma_, self._labels = classes, sigma, labels
        self._states, self.history_ = np.array(states), None
        if self.record:
            for update in filter(None, updates or ()):
                update.before[:] = update.before * scale + mean
                update.after[:] = update.after * scale + mean
            centers = self._states[:, :, : Z.shape[1]] * scale + mean
            self.history_ = MetricHistory(np.array(steps), centers, updates)
        self._enter(states[-1], steps[-1], mean, scale, Z)
        report(1.0)
        return self

    def at(self, k: int) -> Self:
        """The fitted metric as it stood at recorded state k."""
        check_is_fitted(self)
        step, space, past = recorded(self.history_).steps[k], self._space, copy(self)
        every = (
            1 if step == recorded(self.history_).steps[-1] else 1 + len(space.rows) // REPLAY_ROWS
        )
        past._enter(self._states[k], step, space.mean, space.scale, space.rows, every)
        return past

    def _enter(
        self, state: Array, step: int, mean: Array, scale: Array, Z: Array, every: int = 1
    ) -> None:
        """Adopt a state: the centres, followed by L if the rule learns it."""
        centers, log_probs = np.hsplit(state, [Z.shape[1]])
        if not log_probs.size:
            log_probs = np.log(training.neuron_classes(Z, self._labels, centers, self.sigma_))
        self.centers_, self.n_iter_ = centers * scale + mean, int(step)
        self._adopt(
            Network(centers.copy(), self.sigma_, log_probs.copy()), mean, scale, Z, every=every
        )

    def _start(self, Z: Array, labels: Indices, rng: RandomState) -> tuple[Array, float]:
        auto = training.default_neurons(int(labels.max()) + 1)
        k = checks.check_number("n_neurons", self.n_neurons, 2, MOST_NEURONS, auto)
        if self.rule == "likelihood":
            centers = training.class_centers(Z, labels, k, rng)
        else:
            centers = training.cluster_centers(Z, k, rng)
        width = training.DEFAULTS[self.rule][0] * training.spacing(Z, centers)
        return centers, checks.check_number("sigma", self.sigma, 1e-3, 1e3, width)

    def _schedule(self) -> tuple[int, float, float]:
        _, n_iter, decay, rate = training.DEFAULTS[self.rule]
        return (
            checks.check_number("n_iter", self.n_iter, 1, 10**9, n_iter),
            checks.check_number("weight_decay", self.weight_decay, 0.0, 1e6, decay),
            checks.check_number("learning_rate", self.learning_rate, 0.0, 1e3, rate),
        )

    def _train_online(
        self, Z: Array, labels: Indices, start: Array, sigma: float, rng: RandomState, report: Any
    ) -> tuple[list[int], list[Array], Any]:
        n_steps, decay, rate = self._schedule()
        steps = recorded_steps(n_steps) if self.record else [0, n_steps]
        settings: dict[str, Any] = {
            "as_printed": self.rule == "paper",
            "rate": rate,
            "decay": decay,
        }
        run = partial(train_online, Z, labels, start, sigma, rng=rng, report=report)
        with np.errstate(over="ignore", invalid="ignore"):  # divergence has its own error
            states, updates = zip(*run(n_steps=n_steps, keep=set(steps), **settings), strict=True)
        return steps, [start, *states], [None, *updates]

    def _train_batch(
        self, Z: Array, labels: Indices, start: Array, sigma: float, report: Callable[[float], None]
    ) -> tuple[list[int], list[Array], None]:
        n_iter, decay, _ = self._schedule()
        states: list[Any] = []

        def visit(state: Array) -> None:
            if states and not self.record:
                states[-1] = None
            states.append(state)
            report((len(states) - 1) / n_iter)

        data: dict[str, Any] = {"Z": Z, "labels": labels, "sigma": sigma, "decay": decay}
        if self.rule == "batch":
            checks.check_fits("The activations", (len(Z), len(start)), "Use rule='likelihood'.")
            training.descend(partial(training.information_loss, **data), start, n_iter, visit)
        else:
            sparsity = checks.check_number("sparsity", self.sparsity, 0.0, 1e6)
            log_probs = np.log(training.neuron_classes(Z, labels, start, sigma))
            loss = partial(training.likelihood_loss, sparsity=sparsity, **data)
            training.descend(loss, np.hstack([start, log_probs]), n_iter, visit)
        steps = recorded_steps(len(states) - 1) if self.record else [len(states) - 1]
        return steps, [states[step] for step in steps], None
