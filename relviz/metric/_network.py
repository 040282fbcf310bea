"""The papers' posterior: Gaussian neurons, with an exact derivative and quick paths."""

from collections.abc import Callable
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import ClassifierMixin

from relviz.equations import (
    Array,
    activations,
    log_posterior_gradients,
    neuron_logits,
    posterior,
    softmax_in_place,
    squared_norms,
)
from relviz.fitting import CACHE
from relviz.metric._paths import STOPS
from relviz.metric._transformer import MetricTransformer

Neurons = tuple[Array, float, Array]  # the centres, σ, and L = log p(c|v)

DROPPED_UNIT = 1e3  # a dropped feature counts a thousandth, so distinct points stay apart
FLOOR = -340.0  # the product of two exponentials above this is still a normal float


class Network(ClassifierMixin, MetricTransformer):
    """Eqs. 3, 7 and 10. Several networks' log-posteriors are averaged, which gives one posterior.

    The logits of eq. 3 are linear in z, so a path costs nothing in the number of features.
    A "half score" is ½ Σ_j y_j L_jc, whose exponential is proportional to √p(c|z).
    """

    _networks: list[Neurons]
    _step = 1e-4  # only a section takes differences

    def activations(self, X: ArrayLike) -> Array:
        """The neurons' responses y_j(x), eq. 3. Shape (samples, neurons)."""
        return self._responses(self.standardize(X))

    def _set_blend(self, share: float, counted: np.ndarray) -> Self:
        """Make λ a share of J's mean eigenvalue over the `counted` features. The rest fade."""
        units = self.scale_ * np.where(counted, 1, DROPPED_UNIT)
        self.units_, self._rows = units, self._rows * (self.units_ / units)
        self._blend_share = share / counted.mean()
        return self

    def _responses(self, Z: Array) -> Array:
        each = [activations(Z, centers, sigma) for centers, sigma, _ in self._networks]
        return np.hstack(each) / len(each)

    def _probabilities(self, Z: Array) -> Array:
        return posterior(self._responses(Z), np.vstack([L for _, _, L in self._networks]))

    def _gradients(self, Z: Array) -> tuple[Array, Array]:
        p, each = self._probabilities(Z), [log_posterior_gradients(Z, *n) for n in self._networks]
        if len(each) == 1:
            return p, each[0]
        b = np.mean(each, axis=0)
        return p, b - p[:, None] @ b

    def _lift(self, Z: Array) -> Array:
        return np.vstack([neuron_logits(Z, centers, sigma) for centers, sigma, _ in self._networks])

    def _roots(self, lifted: Array) -> Array:
        return self._pooled(_half_scores, lifted)

    def _roots_between(self, a: Array, b: Array, t: float) -> Array:
        return self._pooled(_half_scores_between, (1 - t) * a, t * b)

    def _pooled(self, half_scores: Callable[..., Array], *lifted: Array) -> Array:
        """√p from the mean of each network's half scores, for its own part of the logits."""
        scores, start = [], 0
        for _, _, L in self._networks:
            own = (logits[start : start + len(L)] for logits in lifted)
            scores.append(half_scores(L.T / (2 * len(self._networks)), *own))
            start += len(L)
        total = sum(scores[1:], scores[0])
        return _to_roots(total - total.max(axis=0))

    def _fan(self, Z: Array, reach: float) -> Callable[[int, Array], Array]:
        # y(x − tδ) ∝ y(x) exp(−t w·δ/σ²), so the work on x is done once for a block of samples.
        (centers, sigma, L), *others = self._networks
        slopes = (centers.mean(axis=0) - centers) / sigma**2
        if others or max(np.linalg.norm(slopes, axis=1).max() * reach, np.abs(L).max()) > -FLOOR:
            return super()._fan(Z, reach)
        slopes *= STOPS[1]
        y, table = self._responses(Z), np.vstack([L.T / 2, np.ones(len(L))])

        def roots(i: int, offsets: Array) -> Array:
            powers = np.ones((len(STOPS), len(L), offsets.shape[1]))
            np.exp(slopes.dot(offsets), out=powers[1])
            for stop in range(2, len(STOPS)):
                np.multiply(powers[stop - 1], powers[1], out=powers[stop])
            sums = ((table * y[i]) @ powers).swapaxes(0, 1)
            return _to_roots(sums[:-1] / sums[-1])

        return roots

    @property
    def _block(self) -> int:
        return 64 + CACHE // sum(sum(L.shape) for _, _, L in self._networks)


def _half_scores(halves: Array, logits: Array) -> Array:
    return halves @ softmax_in_place(logits)


def _half_scores_between(halves: Array, a: Array, b: Array) -> Array:
    """`_half_scores` of every a + b. As exp(a + b) factorises, the sums are matrix products."""
    left, right = (np.exp(np.maximum(logits - logits.max(axis=0), FLOOR)) for logits in (a, b))
    total = left.T @ right
    scores = ((halves[:, None] * left.T).reshape(-1, len(a)) @ right).reshape(-1, *total.shape)
    scores *= 1 / total
    if total.min() < np.exp(FLOOR + 40):  # the floor shows in these sums: do them directly
        i, j = np.nonzero(total < np.exp(FLOOR + 40))
        scores[:, i, j] = _half_scores(halves, a[:, i] + b[:, j])
    return scores


def _to_roots(half_scores: Array) -> Array:
    """√p from half scores along the first axis, in place."""
    np.exp(half_scores, out=half_scores)
    half_scores *= 1 / np.sqrt(squared_norms(half_scores))
    return half_scores
