"""Ridge regression from measured landmarks to all outputs, and the errors to expect of it."""

import numpy as np
from sklearn.linear_model import Ridge, RidgeCV
from sklearn.model_selection import KFold

from relviz.equations import Array, Indices
from relviz.fitting import blocks
from relviz.landmarks._gaps import precision
from relviz.landmarks._outputs import MeasuredOutputs

PENALTIES = np.logspace(-8, 4, 13)
BLOCK = 2**19  # numbers of Y that ridge works on at a time
FOLDS = 3  # long blocks, so that a slow drift shows


Precisions = list[tuple[np.ndarray, Array]]  # a mask of landmarks, and P under their penalty


def fit_expansion(
    Y: Array, known: Array, R: Indices, outputs: MeasuredOutputs
) -> tuple[Array, Array, Precisions]:
    """The expansion, its RMSE, and the precisions that rebuild a failed landmark, in Y's units.

    The RMSE has a first row with every landmark, then a row for the failure of each. It is scored
    on the `known` cells of blocks of consecutive rows, each held out in turn.
    """
    mean, spread, weights = outputs.mean, outputs.spread, outputs.weights
    landmarks = (Y[:, R] - mean[R]) / spread[R]
    weighted = landmarks * np.sqrt(weights)[:, None]
    penalties = _own_penalties(weighted, weights)
    folds = list(KFold(FOLDS).split(Y))
    misses = [_missed(landmarks, train, test, penalties) for train, test in folds]
    A, squares = np.empty((len(R), len(mean))), np.zeros((1 + len(R), len(mean)))
    for block in blocks(len(mean), len(Y), BLOCK):
        Z = (Y[:, block] - mean[block]) / spread[block]
        ridge = RidgeCV(PENALTIES, alpha_per_target=True).fit(landmarks, Z, weights)
        A[:, block] = ridge.coef_.reshape(-1, len(R)).T
        for (train, test), missed in zip(folds, misses, strict=True):
            fold = Ridge(ridge.alpha_, solver="svd").fit(landmarks[train], Z[train], weights[train])
            slopes, scored = fold.coef_.reshape(-1, len(R)).T, known[test, block]
            residuals = (Z[test] - landmarks[test] @ slopes - fold.intercept_) * scored
            squares[:, block] += np.sum(residuals**2, axis=0)
            # When landmark j fails, residuals grow by slopes[j] times what the others miss of it.
            squares[1:, block] += slopes * (
                2 * missed.T @ residuals + missed.T**2 @ scored * slopes
            )
    errors = np.sqrt(squares.clip(min=0) / known.sum(axis=0)) * spread
    A[:, R] = np.eye(len(R))
    errors[:, R] *= np.eye(1 + len(R), len(R), -1)  # a landmark that works has no error
    in_units = [
        (own, P / spread[R] / spread[R, None]) for own, P in _precisions(weighted, penalties)
    ]
    return A * spread / spread[R, None], errors, in_units


def _missed(landmarks: Array, train: Indices, test: Indices, penalties: Array) -> Array:
    """On the test rows, each landmark's residual from its regression on the others."""
    centred = landmarks - landmarks[train].mean(axis=0)
    P = np.sum([own * each for own, each in _precisions(centred[train], penalties)], axis=0)
    return centred[test] @ P / P.diagonal()


def _own_penalties(Z: Array, weights: Array) -> Array:
    """For each column, the ridge penalty with which the others predict it best, by leave-one-out.

    It is what a `RidgeCV` for each column would choose, but one inverse serves them all.
    Z is centred, and its rows are multiplied by the roots of their `weights`.
    """
    errors, n = [], len(Z)
    for penalty in PENALTIES / n:
        P = precision(Z, penalty)
        pulls = Z @ P
        residuals = pulls / P.diagonal()
        leverages = ((weights + np.vecdot(pulls, Z))[:, None] - pulls * residuals) / n
        errors.append(np.square(residuals / (1 - leverages)).sum(axis=0))
    return PENALTIES[np.argmin(errors, axis=0)] / n


def _precisions(Z: Array, penalties: Array) -> Precisions:
    return [(penalties == penalty, precision(Z, penalty)) for penalty in np.unique(penalties)]
