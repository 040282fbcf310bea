"""The posterior of one network of Gaussian neurons, or of several, as a field for paths."""

import numpy as np

from relviz.equations._arrays import Array, softmax_in_place, squared_norms
from relviz.equations._learning import neuron_logits
from relviz.equations._neurons import activations, log_posterior_gradients
from relviz.equations._paths import STOPS, Fan, Field

FLOOR = -340.0  # the product of two exponentials above this is still a normal float


class Network(Field):
    """Eqs. 3, 7 and 10 for given centres, width and L = log p(c|v).

    A "half score" is ½ Σ_j y_j L_jc, whose exponential is proportional to √p(c|z).
    """

    def __init__(self, centers: Array, sigma: float, log_probs: Array) -> None:
        self.centers, self.sigma, self.log_probs = centers, sigma, log_probs
        self.n_classes, self.width = log_probs.shape[1], sum(log_probs.shape)
        self._halves = np.ascontiguousarray(log_probs.T / 2)
        self._tame = np.abs(log_probs).max() < -FLOOR  # then so is every score, a mean of them

    def activations(self, Z: Array) -> Array:
        return activations(Z, self.centers, self.sigma)

    def gradients(self, Z: Array) -> Array:
        return log_posterior_gradients(Z, self.centers, self.sigma, self.log_probs)

    def half_scores(self, lifted: Array) -> Array:
        return self._halves @ softmax_in_place(lifted)

    def half_scores_between(self, a: Array, b: Array, t: float) -> Array:
        # exp((1 − t)a + tb) factorises, so the sums over neurons are matrix products.
        left = np.exp(np.maximum((1 - t) * (a - a.max(axis=0)), FLOOR)).T
        right = np.exp(np.maximum(t * (b - b.max(axis=0)), FLOOR))
        total = left @ right
        scores = (self._halves[:, None, :] * left).reshape(-1, len(a)) @ right
        scores = scores.reshape(-1, *total.shape)
        scores *= 1 / total
        if total.min() < np.exp(FLOOR + 40):  # the floor shows in these sums: do them directly
            i, j = np.nonzero(total < np.exp(FLOOR + 40))
            scores[:, i, j] = self.half_scores((1 - t) * a[:, i] + t * b[:, j])
        return scores

    def lift(self, Z: Array) -> Array:
        return neuron_logits(Z, self.centers, self.sigma)

    def roots(self, lifted: Array) -> Array:
        return _to_roots(self.half_scores(lifted), self._tame)

    def roots_between(self, a: Array, b: Array, t: float) -> Array:
        return _to_roots(self.half_scores_between(a, b, t), self._tame)

    def factor(self, Z: Array) -> Array:
        return self.roots_at(Z).T[:, :, None] * self.gradients(Z)

    def fan(self, Z: Array, reach: float) -> Fan:
        # The same factorisation, for a map's inner loop: y(x − tδ) ∝ y(x) exp(−t w·δ/σ²).
        slopes = (self.centers.mean(axis=0) - self.centers) / self.sigma**2
        if np.linalg.norm(slopes, axis=1).max() * reach > -FLOOR:
            return super().fan(Z, reach)
        slopes = (slopes[:, None, :] * STOPS[:, None]).reshape(-1, Z.shape[1])
        y, table = self.activations(Z), np.vstack([self._halves, np.ones(len(self.centers))])

        def roots(i: int, offsets: Array) -> Array:
            sums = (table * y[i]).dot(np.exp(slopes.dot(offsets)).reshape(y.shape[1], -1))
            scores = (sums[:-1] / sums[-1]).reshape(self.n_classes, len(STOPS), -1)
            return _to_roots(scores, self._tame)

        return roots


class Committee(Field):
    """The normalised geometric mean of several networks' posteriors: itself one posterior."""

    def __init__(self, members: list[Network]) -> None:
        self.members = members
        self.centers = np.vstack([member.centers for member in members])
        self.n_classes, self.width = members[0].n_classes, sum(m.width for m in members)
        self._splits = np.cumsum([len(member.centers) for member in members])[:-1]

    def activations(self, Z: Array) -> Array:
        return np.hstack([member.activations(Z) for member in self.members]) / len(self.members)

    def lift(self, Z: Array) -> Array:
        return np.vstack([member.lift(Z) for member in self.members])

    def roots(self, lifted: Array) -> Array:
        parts = zip(self.members, np.split(lifted, self._splits), strict=True)
        return _to_roots(np.mean([member.half_scores(own) for member, own in parts], axis=0))

    def roots_between(self, a: Array, b: Array, t: float) -> Array:
        parts = zip(self.members, np.split(a, self._splits), np.split(b, self._splits), strict=True)
        return _to_roots(np.mean([m.half_scores_between(u, v, t) for m, u, v in parts], axis=0))

    def factor(self, Z: Array) -> Array:
        roots = self.roots_at(Z).T
        b = np.mean([member.gradients(Z) for member in self.members], axis=0)
        return roots[:, :, None] * (b - np.square(roots)[:, None, :] @ b)


def _to_roots(half_scores: Array, tame: bool = False) -> Array:
    """√p from half scores along the first axis, in place. `tame` ones cannot overflow."""
    if not tame:
        half_scores -= half_scores.max(axis=0)
    np.exp(half_scores, out=half_scores)
    half_scores *= 1 / np.sqrt(squared_norms(half_scores))
    return half_scores
