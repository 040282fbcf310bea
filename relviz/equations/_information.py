"""Entropy, divergence and mutual information, all in nats."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from relviz.equations._arrays import Array

ROUNDING = 1e-12  # 1 − p can fall this far below zero


def entropy(p: ArrayLike) -> Array:
    """H(p) = −Σ p log p, over the last axis, with 0 log 0 = 0.

    Parameters
    ----------
    p : probabilities, (..., outcomes)

    Returns
    -------
    nats, (...)

    Examples
    --------
    >>> from relviz.equations import entropy
    >>> float(entropy([0.5, 0.5]).round(3))  # log 2
    0.693
    """
    p = _probabilities(p, "p")
    return 0 - (p * np.log(np.where(p > 0, p, 1))).sum(axis=-1)  # 0 log 0 is 0


def kl_divergence(p: ArrayLike, q: ArrayLike) -> Array:
    """D(p ‖ q) = Σ p log(p / q), eq. 6, over the last axis.

    Parameters
    ----------
    p, q : probabilities, (..., outcomes)

    Returns
    -------
    nats, (...)

    Examples
    --------
    >>> from relviz.equations import kl_divergence
    >>> float(kl_divergence([1, 0], [0.5, 0.5]).round(3))
    0.693
    """
    p, q = _probabilities(p, "p"), _probabilities(q, "q")
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(p > 0, p * (np.log(p) - np.log(q)), 0).sum(axis=-1)


def mutual_information(joint: ArrayLike) -> float:
    """I(C;V) = Σ p(c,v) log( p(c,v) / p(c)p(v) ), eq. 1, of a table of probabilities or counts.

    Parameters
    ----------
    joint : (values of V, values of C)

    Returns
    -------
    nats

    Examples
    --------
    >>> from relviz.equations import mutual_information
    >>> round(mutual_information([[5, 0], [0, 5]]), 3)  # V tells all of C
    0.693
    """
    p = _probabilities(joint, "joint")
    if p.ndim != 2 or not p.any():
        raise ValueError("joint must be a table of rows and columns, and not all zero.")
    p = p / p.sum()
    return max(0.0, float(entropy(p.sum(axis=0)) + entropy(p.sum(axis=1)) - entropy(p.ravel())))


def _probabilities(values: ArrayLike, name: str) -> Array:
    p = np.asarray(values, dtype=float)
    if not np.all(np.isfinite(p) & (p >= -ROUNDING)):
        raise ValueError(f"{name} holds NaN, infinity or a negative number: no probability does.")
    return np.maximum(p, 0)
