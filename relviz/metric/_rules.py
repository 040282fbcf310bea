"""Where the neurons start, and the rules that train them. All in standard units."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from math import ceil
from typing import NamedTuple

import numpy as np
from numpy.random import RandomState
from numpy.typing import ArrayLike
from scipy.cluster.vq import kmeans
from scipy.optimize import minimize
from scipy.spatial.distance import cdist

from relviz.equations import (
    Array,
    Indices,
    activations,
    class_given_neuron,
    information_gradient,
    likelihood_gradient,
)
from relviz.fitting import CACHE, blocks, check_choice
from relviz.metric._arrays import by_blocks, nearest_rows, smallest, squared_distances
from relviz.metric._history import Plan, State
from relviz.metric._online import train_online

CLUSTERED_ROWS = 5000  # k-means only gives a start, so a sample will do
MOST_AUTO_NEURONS = 128  # or one a class; the time grows with neurons × classes
LEAST_WIDTH = 0.7  # the least σ that the likelihood's penalty reckons with
ENOUGH_ROWS = 12  # a class; fewer hold too little evidence to pay the whole penalty
ROWS_A_NEURON = 6  # with fewer, the centres sit on the rows and their spacing says nothing
PROBES = 400  # rows whose neighbours are sought
L_UNIT = 10.0  # a step of L that matters as much as a centre's step of σ


def default_neurons(labels: Indices, least: int, each: int = 3) -> int:
    """As many neurons for every class: `each`, and `least` in all, as far as the rows allow."""
    n_classes = int(labels.max()) + 1
    wanted, allowed = max(each, ceil(least / n_classes)), len(labels) // n_classes // ROWS_A_NEURON
    return max(n_classes, min(n_classes * min(wanted, allowed), MOST_AUTO_NEURONS))


def start_centers(Z: Array, labels: Indices, k: int, rng: RandomState) -> Array:
    """k centres shared evenly among the classes, or of all rows if there are too few for that."""
    classes = np.unique(labels)
    if k < len(classes):
        return _cluster_centers(Z, k, rng)
    # Deal the k centres round the classes, like cards.
    counts = zip(classes, np.bincount(np.arange(k) % len(classes)), strict=True)
    return np.vstack([_cluster_centers(Z[labels == c], n, rng) for c, n in counts])


def _cluster_centers(Z: Array, k: int, rng: RandomState) -> Array:
    """k-means centres. If Z has too few distinct rows, the rest are near copies."""
    Z = Z[rng.permutation(len(Z))[:CLUSTERED_ROWS]]
    seeds = _spread_rows(Z, min(k, len(Z)), rng)
    # scipy would take a single number for the count of centres.
    centers = kmeans(Z, seeds, thresh=1e-3)[0] if seeds.size > 1 else Z.mean(axis=0)[None]
    copies = centers[np.arange(k - len(centers)) % len(centers)]
    return np.vstack([centers, copies * rng.normal(1, 0.01, copies.shape)])


def _spread_rows(Z: Array, k: int, rng: RandomState) -> Array:
    """Greedy k-means++. To import scikit-learn's takes as long as a fit, and scipy's is slow."""
    chosen = [int(rng.random() * len(Z))]
    squares = cdist(Z[chosen], Z, "sqeuclidean")[0]
    for _ in range(k - 1):
        tried = squares[:-1].cumsum().searchsorted(rng.random(2 + int(np.log(k))) * squares.sum())
        left = np.minimum(squares, cdist(Z[tried], Z, "sqeuclidean"))
        best = left.sum(axis=1).argmin()
        chosen, squares = [*chosen, tried[best]], left[best]
    return Z[chosen]


def spacing(Z: Array, centers: Array) -> float:
    """The RMS distance to the nearest centre, and at least a fifth of the rows' own spread.

    Narrower neurons make borders so sharp that nothing holds them midway between tight classes.
    """
    squares = np.square(Z - centers[nearest_rows(Z, centers)]).sum(axis=1).mean()
    return float(np.sqrt(max(squares, 0.04 * max(1.0, Z.var(axis=0).sum()))))


def neuron_classes(Z: Array, labels: Indices, centers: Array, sigma: float) -> Array:
    """p(c|v) over the training rows."""
    targets = np.eye(labels.max() + 1).take(labels, axis=0)
    return class_given_neuron(activations(Z, centers, sigma), targets)


def leaves_a_pattern(Z: Array, labels: Indices, p: Array) -> bool:
    """Whether neighbouring rows err alike under p(c|x): beyond chance, and enough to matter.

    The product e_m · e_n of two rows' errors is zero on average for noise. Its mean over near pairs
    must be 2.5 standard errors above that, and 1 % of the variance of the one-hot labels.
    """
    sample = np.random.default_rng(0).permutation(len(Z))[:CLUSTERED_ROWS]
    Z, targets, n = Z[sample], np.eye(p.shape[1])[labels[sample]], len(sample)
    errors, k = targets - p[sample], ceil(min(np.sqrt(n), n / p.shape[1] / 2))

    def neighbours(probes: Indices) -> Indices:
        squares = squared_distances(Z[probes], Z)
        np.fill_diagonal(squares[:, probes[0] :], np.inf)  # no row is its own neighbour
        return smallest(squares, k)

    near = by_blocks(neighbours, np.arange(n)[:PROBES], 4 * CACHE, n)  # (probes, k)
    products = np.einsum("mc,mnc->mn", errors[:PROBES], errors[near])
    spread = np.linalg.norm(errors.T @ errors) / n  # of the product, over all pairs
    standard_error = spread * np.sqrt((1 + len(near) / n) / near.size)  # probes may share a pair
    return bool(products.mean() > max(2.5 * standard_error, 0.01 * targets.var(axis=0).sum()))


def train_batch(Z: Array, labels: Indices, start: Array, sigma: float, plan: Plan) -> list[State]:
    """Maximise I(C;V) − decay × mean_j ‖w_j‖²/2σ² by eq. 4. The data's mean is the origin."""

    def loss(centers: Array) -> tuple[float, Array]:
        information, gradient = information_gradient(Z, labels, centers, sigma)  # eqs. 1 and 4
        pull = plan.weight_decay * centers / (len(centers) * sigma**2)  # the penalty's gradient
        return np.sum(pull * centers) / 2 - information, pull - gradient

    return _descend(loss, start, plan)


def train_likelihood(
    Z: Array, labels: Indices, start: Array, sigma: float, plan: Plan
) -> list[State]:
    """Maximise the penalised likelihood of eq. 7 over the weights [centres | L].

    This rule is not in the paper, where L is log p(c|v). Here it is free, (neurons, classes).
    The penalty is on the slopes of the neurons' logits, which grow as 1/σ². Close-set neurons are
    narrow, and without `LEAST_WIDTH` they would pay so much that they gave up and merged.
    Below `ENOUGH_ROWS` a class it falls as √rows, as the pull of noise does.

    All centres in one place, which predicts the prior, is always a local minimum. The penalty would
    pull them there before L had grown to hold them apart, so L is searched in larger units.
    """
    parts = list(blocks(len(Z), 1, 256 + CACHE // (2 * len(start))))
    variance = max(sigma, LEAST_WIDTH) ** 2
    weight = plan.weight_decay * np.sqrt(min(1, len(Z) / (labels.max() + 1) / ENOUGH_ROWS))

    def loss(weights: Array) -> tuple[float, Array]:
        centers, L = weights[:, : Z.shape[1]], weights[:, Z.shape[1] :]
        # The penalty 0.15 ‖U‖² + sparsity Σ_f ‖U_f‖ + 0.05 ‖L‖², and its gradient.
        U = (centers - centers.mean(axis=0)) / variance  # the slopes, (neurons, features)
        # ‖U_f‖, with its corner at zero rounded. As in a group lasso, it turns whole features off.
        norms = np.sqrt(np.square(U).sum(axis=0) + 1e-4)
        value = 0.15 * np.square(U).sum() + plan.sparsity * norms.sum() + 0.05 * np.square(L).sum()
        slopes = np.hstack([(0.3 + plan.sparsity / norms) * U / variance, 0.1 * L])
        value, slopes = weight * value, weight * slopes
        for rows in parts:  # Σ_n log p(c_n|x_n) under eq. 7
            fit, *gradients = likelihood_gradient(Z[rows], labels[rows], centers, sigma, L)
            value, slopes = value - fit, slopes - np.hstack(gradients)
        return value, slopes

    L = np.log(neuron_classes(Z, labels, start, sigma))
    L -= L.mean(axis=1, keepdims=True)  # the same p(c|x), for the least penalty
    units = np.repeat([sigma, L_UNIT], [Z.shape[1], L.shape[1]])
    return _descend(loss, np.hstack([start, L]), plan, units)


def _descend(
    loss: Callable[[Array], tuple[float, Array]], start: Array, plan: Plan, units: Array | int = 1
) -> list[State]:
    """Minimise `loss`, which gives its value and its gradient, by L-BFGS on weights / `units`."""
    states = [State(0, start)]

    def flat_loss(flat: Array) -> tuple[float, Array]:
        value, gradient = loss(flat.reshape(start.shape) * units)
        return value, np.ravel(gradient * units)

    def visit(flat: Array) -> None:
        step = states[-1].step + 1
        if not plan.keep:  # only the last state is wanted
            states.clear()
        states.append(State(step, flat.reshape(start.shape) * units))
        plan.report(step / plan.n_iter)

    first, options = np.ravel(start / units), {"maxiter": plan.n_iter, "gtol": 1e-7}
    minimize(flat_loss, first, jac=True, method="L-BFGS-B", callback=visit, options=options)
    return [states[step] for step in plan.keep(len(states) - 1)] if plan.keep else states


class Rule(NamedTuple):
    """A function that trains the neurons, and what "auto" means for it."""

    train: Callable[[Array, Indices, Array, float, Plan], list[State]]
    n_iter: int
    settings: dict[str, float]  # the ones that it uses
    width: float = 0.5  # σ, in RMS distances to the nearest centre
    neurons: tuple[int, ...] = (8,)  # in all, for few classes; the next if those prove too few


RULES = {
    "likelihood": Rule(
        train_likelihood, 120, {"weight_decay": 1.0, "sparsity": 6.0}, width=0.7, neurons=(8, 48)
    ),
    "batch": Rule(train_batch, 150, {"weight_decay": 0.003}),
    "online": Rule(train_online, 100_000, {"weight_decay": 0.003, "learning_rate": 0.05}),
    "paper": Rule(
        partial(train_online, as_printed=True), 100_000, {"weight_decay": 0, "learning_rate": 0.02}
    ),
}


def rule_for(rule: str | Callable[..., ArrayLike], n_features: int) -> Rule:
    """The rule of this name, or `online` with a function in place of eq. 5.

    The more features, the more the neurons overlap, and the more often eq. 5 repels one within a
    block. Each push multiplies its distance, so the rate must fall, or the centres are thrown out.
    """
    if callable(rule):
        return rule_for("online", n_features)._replace(train=partial(train_online, rule=rule))
    check_choice("rule", rule, tuple(RULES))
    settings = RULES[rule].settings.copy()
    if "learning_rate" in settings:
        settings["learning_rate"] *= min(1, 3 / n_features)
    return RULES[rule]._replace(settings=settings)
