"""Readings that are missing: gaps in a history, and sensors that fail in use."""

import math

import numpy as np
from sklearn.preprocessing import StandardScaler

from relviz.equations import Array
from relviz.fitting import blocks

WIDEST = 200  # columns that fill each other's gaps
COOLING = np.geomspace(1, 1e-6, 80)  # a further ridge penalty for each round


def precision(Z: Array, penalty: float) -> Array:
    """The inverse covariance P of centred columns, with a ridge penalty.

    Given the other columns, column k has mean Z[:, k] − Z P[k] / P[k, k] and variance 1 / P[k, k].
    """
    covariance = Z.T @ Z / len(Z) + penalty * np.eye(Z.shape[1])
    return np.linalg.inv(covariance).astype(float)


def failures_rebuilt(readings: Array, mean: Array, P: Array) -> Array:
    """Readings in which each NaN is what the rest of its row leads one to expect.

    A linear map of the result is the regression on the sensors that work, with no new fit.
    """
    gaps = np.isnan(readings)
    rebuilt, counts = np.where(gaps, mean, readings), gaps.sum(axis=1)
    for count in np.unique(counts[counts > 0]):  # rows with as many failures are solved together
        alike = np.flatnonzero(counts == count)
        for block in blocks(len(alike), count**2):
            rows = alike[block]
            failed = gaps[rows].nonzero()[1].reshape(-1, count)
            pull = np.take_along_axis((rebuilt[rows] - mean) @ P, failed, axis=1)
            shift = np.linalg.solve(P[failed[..., None], failed[:, None]], pull[..., None])
            rebuilt[rows[:, None], failed] -= shift[..., 0]
    return rebuilt


def gaps_drawn(Y: Array) -> Array:
    """Y with each NaN drawn, noise and all, from what the rest of its row tells: stochastic EM.

    The columns so keep their covariance. A mean would weaken it, and a best guess would make a
    sensor with many gaps look like the cleanest. The draws are the same on every call.

    The penalty starts large and falls. Otherwise precise sensors that share a gap would be filled
    from each other's first guesses, and never leave them.
    """
    counts = np.isnan(Y).sum(axis=0)
    if not counts.any():
        return Y
    drawn, rng = Y.copy(), np.random.default_rng(0)
    n_parts = math.ceil(len(counts) / min(len(Y), WIDEST))  # with rows enough to regress on
    for first in range(n_parts):
        part = counts.argsort(kind="stable")[first::n_parts]  # each has its share of full columns
        gaps, scaler = np.isnan(Y[:, part]), StandardScaler()
        readings = np.where(gaps.all(axis=0), 0, Y[:, part])
        Z = np.c_[np.nan_to_num(scaler.fit_transform(readings)), np.ones(len(Y))]
        noise = 1.0  # the variance that the others leave of a typical column
        for extra in COOLING:
            penalty = extra + noise * Z.shape[1] / (2 * len(Z))
            P = precision(Z, penalty)
            noise = 1 / np.median(P.diagonal())
            spread = np.sqrt((1 / P.diagonal() - penalty).clip(min=0))
            for k in np.flatnonzero(counts[part]):
                rows = gaps[:, k]
                Z[rows, k] -= rng.normal(Z[rows] @ P[k] / P[k, k], spread[k])
        drawn[:, part] = np.where(gaps, scaler.mean_ + Z[:, :-1] * np.sqrt(scaler.var_), readings)
    return drawn
