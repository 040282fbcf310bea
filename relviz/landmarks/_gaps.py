"""Readings that are missing: gaps in a history, and sensors that fail in use."""

import numpy as np
from sklearn.preprocessing import StandardScaler

from relviz.equations import Array
from relviz.fitting import blocks

WIDEST = 200  # neighbouring columns that fill each other's gaps
ROUNDS = 50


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
    """
    if not np.isnan(Y).any():
        return Y
    drawn, rng = Y.copy(), np.random.default_rng(0)
    width = min(len(Y), WIDEST)  # so that there are rows enough to regress on
    for part in np.array_split(drawn, np.ceil(Y.shape[1] / width), axis=1):
        gaps = np.isnan(part)
        part[:, gaps.all(axis=0)] = 0
        scaler = StandardScaler()
        Z = np.c_[np.nan_to_num(scaler.fit_transform(part)), np.ones(len(Y))]
        noise = 1.0  # the variance that the others leave of a typical column
        for _ in range(ROUNDS):
            P = precision(Z, noise * Z.shape[1] / (2 * len(Z)) + 1e-9)
            noise = 1 / np.median(P.diagonal())
            for k in np.flatnonzero(gaps.any(axis=0)):
                rows = gaps[:, k]
                Z[rows, k] -= rng.normal(Z[rows] @ P[k] / P[k, k], P[k, k] ** -0.5)
        np.copyto(part, scaler.mean_ + Z[:, :-1] * np.sqrt(scaler.var_), where=gaps)
    return drawn
