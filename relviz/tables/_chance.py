"""Is it real? How often shuffled targets agree as well with the inputs, or with predictions."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import pandas as pd
from scipy.linalg import orth
from scipy.signal import lfilter
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
from sklearn.utils.extmath import randomized_svd

from relviz.tables._columns import normal_scores
from relviz.tables._folds import Sample
from relviz.tables._series import SERIAL, serial

LEVEL = 0.01  # how often a table with no pattern may pass
SHUFFLES = 2000
PLAIN_SHARE = 0.7  # of the level, for the test of plain effects
PLAIN_ROWS, PLAIN_CELLS, COMPONENTS = 400, 300_000, 6
LAGS = 10

Draw = Callable[[np.ndarray, np.ndarray, int], Iterator[np.ndarray]]


def p_value(
    sample: Sample,
    guesses: np.ndarray,
    truth: np.ndarray,
    plain: tuple[np.ndarray, np.ndarray, np.ndarray] | None,
    seed: int,
) -> float:
    """The lesser of two permutation tests' p-values, each over its share of the level.

    `guesses` of `truth` are held-out. `plain` has the inputs, the first feature of each variable,
    and targets. Held-out rows find any pattern that the model can learn; all rows together find a
    plain effect in a table too small for that.
    """
    rng, order = np.random.default_rng(seed), np.argsort(sample.times)
    groups = sample.groups[order]

    def in_order(inputs: np.ndarray, targets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        pair = inputs[order], targets[order] - targets.mean(axis=0)
        return _innovations(*pair) if sample.series else pair

    draw = partial(_flips if sample.series else _shuffles, rng=rng)
    guesses = guesses - pd.DataFrame(guesses).groupby(sample.folds).transform("mean").to_numpy()
    held_out = _held_out_test(*in_order(guesses, truth), groups, draw)
    if plain is None:
        return held_out
    X, T = in_order(plain[0], plain[2])
    some = np.sort(rng.permutation(len(X))[: np.clip(PLAIN_CELLS // X.shape[1], 50, PLAIN_ROWS)])
    found = _plain_test(X[some], plain[1], T[some], pd.factorize(groups[some])[0], draw)
    return min(found / PLAIN_SHARE, held_out / (1 - PLAIN_SHARE), 1.0)


def plain_scores(Y: np.ndarray) -> np.ndarray:
    """Quantities, half way to their normal scores: large ones count, but none decides."""
    return (np.nan_to_num(StandardScaler().fit_transform(Y)).clip(-3, 3) + normal_scores(Y)) / 2


def _held_out_test(A: np.ndarray, T: np.ndarray, groups: np.ndarray, draw: Draw) -> float:
    """Rows in two folds teach each other's models, which can double the agreement's variance.

    So the agreement is first divided by √2.
    """
    if T.shape[1] > 100:
        axes = randomized_svd(T, 30, random_state=0)[2].T
        A, T = A @ axes, T @ axes
    weights = 1 / np.bincount(groups)[groups]
    A = (A - np.average(A, axis=0, weights=weights)) * weights[:, None]
    count = SHUFFLES if T.size < 20_000 else SHUFFLES // 2
    real, *shuffled = (np.vdot(A, targets) for targets in draw(T, groups, count))
    return float(1 + np.sum(np.array(shuffled) >= real / np.sqrt(2) - 1e-9)) / (1 + count)


def _plain_test(
    X: np.ndarray, starts: np.ndarray, T: np.ndarray, groups: np.ndarray, draw: Draw
) -> float:
    """The strongest effect, of one variable or of all (linear, quadratic), against shuffles."""
    roots = np.sqrt(1 / np.bincount(groups)[groups])
    Z = StandardScaler().fit(X, sample_weight=roots**2).transform(X)
    joint = [Z] * (len(starts) > 1 and Z.shape[1] < len(Z) / 3)
    if Z.shape[1] ** 2 < len(Z) / 2:
        joint.append(PolynomialFeatures(include_bias=False).fit_transform(Z))
    Z = Z * roots[:, None]
    for terms in joint:
        basis = orth((terms - np.average(terms, axis=0, weights=roots**2)) * roots[:, None], 1e-8)
        if basis.size:
            Z, starts = np.hstack([Z, basis]), np.r_[starts, Z.shape[1]]
    if T.shape[1] > COMPONENTS:
        T = T @ randomized_svd(T, COMPONENTS, random_state=0)[2].T
    Z, draws = (Z.T * roots).astype(np.float32), np.array([*draw(T, groups, SHUFFLES)])
    parts = np.array_split(draws.astype(np.float32), 50)
    sizes = np.vstack(
        [np.add.reduceat(np.square(Z @ p).sum(axis=2), starts, axis=1) for p in parts]
    )
    sizes = np.cbrt(sizes)  # of a χ², which is then nearly normal
    best = ((sizes - sizes.mean(axis=0)) / (sizes.std(axis=0) + 1e-3)).max(axis=1)
    return float(np.mean(best >= best[0] - 1e-4))


def _shuffles(
    T: np.ndarray, groups: np.ndarray, count: int, rng: np.random.Generator
) -> Iterator[np.ndarray]:
    """T, and then shufflings of it. Groups swap their means, and rows the rest within a group.

    Where that rest drifts from row to row, it stays in order and takes a random sign.
    """
    means = pd.DataFrame(T).groupby(groups).mean().to_numpy()
    mixed = np.flatnonzero(np.abs(T - means[groups]).max(axis=1) > 1e-9)
    mixed = mixed[np.argsort(groups[mixed], kind="stable")]
    rest, own = (T - means[groups])[mixed], groups[mixed]
    drifts = len(rest) and np.median(serial(rest)) > SERIAL / 2
    yield T
    for _ in range(count):
        shuffled = means.take(rng.permutation(len(means))[groups], axis=0)
        if drifts:
            shuffled[mixed] += rest * rng.choice([-1, 1], (len(means), 1))[own]
        elif len(rest):
            shuffled[mixed] += rest[np.argsort(own + rng.random(len(own)))]
        yield shuffled


def _flips(
    T: np.ndarray, groups: np.ndarray, count: int, rng: np.random.Generator
) -> Iterator[np.ndarray]:
    """T, and then T with random signs. Unlike shuffling, that leaves a series' jumps in place."""
    yield T
    for _ in range(count):
        yield T * np.sign(rng.random((groups.max() + 1, 1)) - 0.5)[groups]


def _innovations(X: np.ndarray, T: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Both through the filter that leaves of T only what its own past does not foretell."""
    lags = int(np.clip(len(T) // 25, 1, LAGS))
    windows = np.lib.stride_tricks.sliding_window_view(T[:, :20], lags + 1, axis=0)
    windows = (windows - windows.mean(axis=0)).reshape(-1, lags + 1)
    weights = np.linalg.lstsq(windows[:, -2::-1], windows[:, -1])[0]
    X, T = (lfilter(np.r_[1, -weights], 1, M, axis=0) for M in (X, T))
    for M in X, T:  # a steady drift is foretold too
        M -= M[lags:].mean(axis=0)
        M[:lags] = 0
    T[1:] -= serial(T) * T[:-1]  # what is left in a target unlike the others
    return X, T
