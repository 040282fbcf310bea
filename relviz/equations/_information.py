"""Entropy, divergence and mutual information, all in nats."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import entr, rel_entr

from relviz.equations._arrays import Array


def entropy(p: ArrayLike) -> Array:
    """H(p) = −Σ p log p, over the last axis, with 0 log 0 = 0."""
    return entr(np.asarray(p, dtype=float)).sum(axis=-1)


def kl_divergence(p: ArrayLike, q: ArrayLike) -> Array:
    """D(p ‖ q) = Σ p log(p / q), over the last axis."""
    return rel_entr(np.asarray(p, dtype=float), np.asarray(q, dtype=float)).sum(axis=-1)


def mutual_information(joint: ArrayLike) -> float:
    """I(C;V) = Σ p(c,v) log( p(c,v) / p(c)p(v) ), eq. 1, of a table of probabilities or counts."""
    p = np.asarray(joint, dtype=float)
    p = p / p.sum()
    return max(0.0, float(entropy(p.sum(axis=0)) + entropy(p.sum(axis=1)) - entropy(p.ravel())))
