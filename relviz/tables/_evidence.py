"""Is it real? Held-out votes of nearest neighbours, their peers, and a test against chance."""

import warnings
from typing import Any

import numpy as np
import pandas as pd
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.metrics import euclidean_distances
from sklearn.neighbors import NearestNeighbors

from relviz.equations._arrays import blocks
from relviz.estimators._checks import standard_units

from ._folds import FOLDS, Sample

NEIGHBOURS = 5
METHODS = ("relevance metric", "Euclidean", "LDA", "majority class")
SHUFFLES = 1000
LEVEL = 0.01  # how often a table with no pattern may pass the test


def judge_fold(
    model: Any, X: np.ndarray, y: np.ndarray, held_out: np.ndarray
) -> tuple[np.ndarray, list[float]]:
    """The held-out rows' votes in the model's metric, and the accuracy of each of `METHODS`."""
    mean, scale = standard_units(X[~held_out])
    train, test = (X[~held_out] - mean) / scale, (X[held_out] - mean) / scale
    Z, one_hot = model._standardize(X), np.eye(y.max() + 1)[y[~held_out]]
    k = min(NEIGHBOURS, len(train))
    plain = NearestNeighbors(n_neighbors=k).fit(train).kneighbors(test, return_distance=False)
    votes = one_hot[nearest_by_path(model._space, Z[held_out], Z[~held_out], k)].mean(axis=1)
    with warnings.catch_warnings(action="ignore"):  # of classes with one row
        lda = LinearDiscriminantAnalysis("lsqr", shrinkage=1e-6).fit(train, y[~held_out])
    guesses = [
        votes.argmax(axis=1),
        one_hot[plain].mean(axis=1).argmax(axis=1),
        lda.predict(test),
        one_hot.sum(axis=0).argmax(),
    ]
    return votes, [float(np.mean(guess == y[held_out])) for guess in guesses]


def nearest_by_path(geometry: Any, A: np.ndarray, B: np.ndarray, k: int) -> np.ndarray:
    """For each row of A, the k rows of B with the shortest paths, without measuring them all.

    Distances between embedded points are lower bounds. The paths to the k lowest give a radius,
    and only rows whose bound lies inside it can be among the nearest.
    """
    ends, found = geometry.embed(B), []
    for part in blocks(len(A), len(B), 2_000_000):
        bounds = euclidean_distances(geometry.embed(A[part]), ends)
        lengths = np.full(bounds.shape, np.inf)
        i, j = np.repeat(np.arange(len(bounds)), k), bounds.argpartition(k - 1)[:, :k].ravel()
        lengths[i, j] = geometry.pairs(A[part], B, i, j)
        bounds[i, j] = np.inf
        radii = lengths[i, j].reshape(-1, k).max(axis=1, keepdims=True)
        i, j = np.nonzero(bounds < radii - 1e-6)
        lengths[i, j] = geometry.pairs(A[part], B, i, j)
        found.append(lengths.argpartition(k - 1)[:, :k])
    return np.vstack(found)


def chance_of_votes(votes: np.ndarray, y: np.ndarray, sample: Sample, seed: int) -> float:
    """How often labels shuffled within each fold agree with the held-out votes as well.

    Every class weighs the same, so a rare one counts, and each group of equal rows counts once.
    Neighbours in two folds vote for each other, which can double the variance of the agreement,
    so its excess over chance is first divided by √2.
    """
    rng, shuffled, agreement = np.random.default_rng(seed), np.zeros(SHUFFLES), 0.0
    cast, labels, folds = (
        pd.DataFrame(values).groupby(sample.groups).mean().to_numpy()
        for values in (votes, np.eye(votes.shape[1])[y], sample.folds)
    )
    labels = labels / labels.sum(axis=0)
    for fold in range(FOLDS):
        a, b = cast[folds[:, 0] == fold], labels[folds[:, 0] == fold]
        a = a - a.mean(axis=0)
        agreement += np.vdot(a, b)
        shuffled += [np.vdot(a, b[rng.permutation(len(b))]) for _ in range(SHUFFLES)]
    return (1 + np.sum(shuffled >= agreement / np.sqrt(2) - 1e-12)) / (1 + SHUFFLES)


def lead(scores: pd.DataFrame, method: str, peer: str) -> int:
    """1 or −1 if a method is ahead or behind by more than the folds' differences vary, else 0."""
    gaps = scores[method] - scores[peer]
    return int(np.sign(gaps.mean())) if abs(gaps.mean()) > max(gaps.std(), 0.005) else 0


def verdict(target: str, scores: pd.DataFrame, real: bool, rows: int) -> str:
    """The answer in plain sentences, from each fold's accuracy for each of `METHODS`."""
    ours, plain, lda, majority = (
        f"{100 * scores[m].mean():.1f} ± {100 * scores[m].std():.1f} %" for m in METHODS
    )
    figures = (
        f"On held-out rows, 5-NN in the relevance metric predicts {target!r} with an accuracy of "
        f"{ours}, beside {plain} for Euclidean 5-NN, {lda} for LDA and {majority} for the majority "
        f"class (mean ± spread over {FOLDS} folds)."
    )
    if not real:
        return (
            f"The analysis found nothing that chance would not explain. {figures} "
            "Do not read meaning into the ranking or the pictures."
            + f" With {rows} different rows, even a strong pattern may go unproved."
            * (rows < 40)
        )
    if lead(scores, METHODS[0], METHODS[3]) < 1:
        return (
            "The pattern is real but weak: neighbours share a class more often than by chance, "
            f"yet they predict no better than the majority class. {figures}"
        )
    words = {1: "ahead of", 0: "level with", -1: "behind"}
    first, second = (words[lead(scores, METHODS[0], peer)] for peer in METHODS[1:3])
    second = "" if second == first else f"{second} "
    return (
        f"The pattern is real. {figures} "
        f"The relevance metric is {first} Euclidean distance and {second}LDA."
    )
