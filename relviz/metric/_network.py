"""The paper's posterior: Gaussian neurons, with an exact derivative and quick paths."""

from __future__ import annotations

from functools import reduce
from itertools import accumulate
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist
from sklearn.base import ClassifierMixin
from sklearn.utils.validation import validate_data

from relviz.equations import (
    Array,
    Indices,
    activations,
    fisher_factor,
    log_posterior_gradients,
    logit_coefficients,
    path_length,
    posterior,
    softmax_in_place,
)
from relviz.fitting import CACHE, check_classes, check_rows
from relviz.metric._geometry import Geometry, no_limits
from relviz.metric._transformer import MetricTransformer

Neurons = tuple[Array, float, Array]  # the centres, σ, and L = log p(c|v)

DROPPED_UNIT = 1e3  # a dropped feature counts a thousandth, so distinct points stay apart
FENCE = 5  # times the deviation that 90 % are within: for a Gaussian, 8 standard deviations
LARGEST_LOGIT = np.log(np.finfo(float).max) / 2  # whose exponential can still be summed


class NetworkGeometry(Geometry):
    """Eqs. 3, 7 and 10. Several networks' log-posteriors are averaged, which gives one posterior.

    The logits of eq. 3 are affine in z. So rows are lifted to their logits once, and the points
    of a path then cost nothing in the number of features.
    """

    def __init__(self, networks: list[Neurons]) -> None:
        centers, sigmas, log_probs = zip(*networks, strict=True)
        slopes, intercepts = zip(*map(logit_coefficients, centers, sigmas), strict=True)
        self.networks, self.L = networks, np.vstack(log_probs) / len(networks)
        self.slopes, self.intercepts = np.vstack(slopes), np.vstack(intercepts)
        ends = [0, *accumulate(map(len, centers))]
        self.members = list(map(slice, ends, ends[1:]))  # each network's own neurons
        # For `_all_lengths`: each class's L, then ones. (classes + 1, 1, neurons)
        self.summands = np.vstack([self.L.T, np.ones(len(self.L))])[:, None]
        d = self.slopes.shape[1]
        super().__init__(self._from_logits, self.L.shape[1], np.full(d, 1e-4), no_limits(d))

    @property
    def block(self) -> int:
        return 64 + CACHE // sum(self.L.shape)

    def _lift(self, Z: Array) -> Array:
        """The logits of eq. 3, log G_j(z) up to a constant: (points, neurons)."""
        logits = self.slopes @ Z.T
        logits += self.intercepts
        return logits.T

    def _from_logits(self, logits: Array) -> Array:
        """p(c|z). The logits are overwritten."""
        y = logits.T
        for neurons in self.members:
            softmax_in_place(y[neurons])  # eq. 3
        return posterior(y.T, self.L)  # eq. 7

    def _factors(self, Z: Array) -> Array:
        p = self.posteriors(Z)
        # Eq. 10, averaged over the networks, and centred on their joint p: (points, classes, d).
        b = sum(log_posterior_gradients(Z, *n) for n in self.networks) / len(self.networks)
        return fisher_factor(p, b - p[:, None] @ b)

    def _all_lengths(self, A: Array, B: Array) -> Array:
        """The one shortcut. A fraction t of the way from a to b, G_j = G_j(a)^(1−t) G_j(b)^t.

        So the sums over neurons in eqs. 3 and 7 are matrix products, for all pairs at once.
        """
        logits = self._lift(np.concatenate([A, B])).T
        if np.abs(logits).max() > LARGEST_LOGIT:
            return super()._all_lengths(A, B)
        G = np.exp(self.stops[:, None, None] * logits)  # G^t: (T + 1, neurons, A and B)
        # L_jc G_j(a)^(1−t), by reversing the stops: (T + 1, (classes + 1) × A, neurons).
        left = (self.summands * G[::-1, None, :, : len(A)].mT).reshape(len(G), -1, len(logits))
        right = G[:, :, len(A) :]  # G_j(b)^t
        # Σ_j L_jc G_j for each class, and last Σ_j G_j: (classes + 1, T + 1, A × B).
        scores = []
        for neurons in self.members:
            sums = left[..., neurons] @ right[:, neurons]
            sums = sums.reshape(len(G), len(self.summands), -1).swapaxes(0, 1)
            scores.append(np.multiply(sums[:-1], 1 / sums[-1], order="C"))  # eq. 3's division
        p = softmax_in_place(reduce(np.add, scores))  # eq. 7
        return path_length(p.T, cdist(A, B).ravel(), self.blend).reshape(len(A), -1)


class NetworkMetric(ClassifierMixin, MetricTransformer):
    """The metric of one or more networks of Gaussian neurons."""

    _networks: list[Neurons]
    _fences: tuple[ArrayLike, ArrayLike] = -np.inf, np.inf

    def activations(self, X: ArrayLike) -> Array:
        """The neurons' responses y_j(x), eq. 3.

        Parameters
        ----------
        X : (samples, features)

        Returns
        -------
        (samples, neurons). Each row sums to one.

        Examples
        --------
        >>> from relviz import RelevanceMetric, datasets
        >>> X, y = datasets.Slab().sample(200, random_state=0)
        >>> RelevanceMetric(n_neurons=4, random_state=0).fit(X, y).activations(X[:5]).shape
        (5, 4)
        """
        Z = self.standardize(X)
        each = [activations(Z, centers, sigma) for centers, sigma, _ in self._networks]
        return np.hstack(each) / len(each)

    def _keep_data(self, X: ArrayLike, y: ArrayLike) -> Indices:
        """Keep the classes and the fenced rows, and return each row's class."""
        rows = check_rows(self, X, reset=True)
        self.classes_, labels = check_classes(y, len(rows))
        self._fences = fences(rows, labels)
        self._keep_rows(rows.clip(*self._fences))
        validate_data(self, X, skip_check_array=True)  # the columns' names
        return labels

    def _check(self, X: ArrayLike) -> Array:
        return super()._check(X).clip(*self._fences)

    def _make_geometry(self) -> Geometry:
        return NetworkGeometry(self._networks)

    def _set_blend(self, share: float, counted: np.ndarray) -> Self:
        """Make λ a share of J's mean eigenvalue over the `counted` features. The rest fade.

        J is zero along the rest, but λI is not. A larger unit shrinks them in every distance.
        """
        units = self.scale_ * np.where(counted, 1, DROPPED_UNIT)
        self.units_, self._rows = units, self._rows * (self.units_ / units)
        self._blend_share = share / counted.mean()
        return self


def fences(X: Array, labels: Indices) -> tuple[Array, Array]:
    """The least and the greatest value that each column may take. A cell beyond is read as at them.

    One far cell would otherwise set its column's unit, and shrink the other rows to a point. The
    fences take in more than half of every class, so a far class is kept. The spread is that of the
    distinct values: a rare 1 among zeros is within it, and a code such as 9999 counts once.
    """
    deviations = (np.abs(values - np.median(values)) for values in map(np.unique, X.T))
    reach = FENCE * np.array([np.quantile(each, 0.9, method="lower") for each in deviations])
    classes = [np.sort(X[labels == c], axis=0) for c in np.unique(labels)]
    lowest = np.min([rows[len(rows) // 2] for rows in classes], axis=0)
    highest = np.max([rows[(len(rows) - 1) // 2] for rows in classes], axis=0)
    return lowest - reach, highest + reach
