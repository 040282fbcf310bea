"""The posterior of a network of Gaussian neurons, as a field that paths can cross."""

import numpy as np

from relviz.equations._arrays import Array, softmax_in_place
from relviz.equations._learning import neuron_logits
from relviz.equations._neurons import activations, log_posterior_gradients, posterior
from relviz.equations._paths import STOPS, Fan, Field

FLOOR = -340.0  # the product of two exponentials above this is still a normal float


class Network(Field):
    """Eqs. 3, 7 and 10 for given centres, width and L = log p(c|v)."""

    def __init__(self, centers: Array, sigma: float, log_probs: Array) -> None:
        self.centers, self.sigma, self.log_probs = centers, sigma, log_probs
        self.n_classes, self.width = log_probs.shape[1], sum(log_probs.shape)
        self._halves = np.ascontiguousarray(log_probs.T / 2)

    def lift(self, Z: Array) -> Array:
        return neuron_logits(Z, self.centers, self.sigma)

    def roots(self, lifted: Array) -> Array:
        return _root_softmax(self._halves @ softmax_in_place(lifted))

    def roots_between(self, a: Array, b: Array, t: float) -> Array:
        # exp((1 − t)a + tb) factorises, so the sums over neurons are matrix products.
        left = np.exp(np.maximum((1 - t) * (a - a.max(axis=0)), FLOOR)).T
        right = np.exp(np.maximum(t * (b - b.max(axis=0)), FLOOR))
        total = left @ right
        halves = (self._halves[:, None, :] * left).reshape(-1, len(a)) @ right
        halves = halves.reshape(-1, *total.shape)
        halves *= 1 / total
        if total.min() < np.exp(FLOOR + 40):  # the floor shows in these sums: do them directly
            i, j = np.nonzero(total < np.exp(FLOOR + 40))
            halves[:, i, j] = self._halves @ softmax_in_place((1 - t) * a[:, i] + t * b[:, j])
        return _root_softmax(halves)

    def fan(self, Z: Array, reach: float) -> Fan:
        # The same factorisation, for a map's inner loop: y(x − tδ) ∝ y(x) exp(−t w·δ/σ²).
        slopes = (self.centers.mean(axis=0) - self.centers) / self.sigma**2
        if np.linalg.norm(slopes, axis=1).max() * reach > -FLOOR:
            return super().fan(Z, reach)
        slopes = (slopes[:, None, :] * STOPS[:, None]).reshape(-1, Z.shape[1])
        y = activations(Z, self.centers, self.sigma)
        mixes = np.vstack([self._halves, np.ones(len(self.centers))]) * y[:, None, :]

        def roots(i: int, offsets: Array) -> Array:
            sums = mixes[i].dot(np.exp(slopes.dot(offsets)).reshape(len(self.centers), -1))
            return _root_softmax(sums[:-1] / sums[-1]).reshape(self.n_classes, len(STOPS), -1)

        return roots

    def factor(self, Z: Array) -> Array:
        p = posterior(activations(Z, self.centers, self.sigma), self.log_probs)
        gradients = log_posterior_gradients(Z, self.centers, self.sigma, self.log_probs)
        return np.sqrt(p)[:, :, None] * gradients


def _root_softmax(halves: Array) -> Array:
    """√softmax(2 × halves) over the first axis, in place."""
    halves -= halves.max(axis=0)
    np.exp(halves, out=halves)
    halves *= 1 / np.sqrt(np.einsum("i...,i...->...", halves, halves))
    return halves
