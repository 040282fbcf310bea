"""How well held-out rows are predicted: by neighbours in the metric, by the model, and by peers."""

import warnings
from collections.abc import Sequence
from copy import copy
from typing import Any

import numpy as np
import pandas as pd
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.metrics import recall_score, roc_auc_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import StandardScaler

from relviz.metric import nearest
from relviz.tables._folds import Sample
from relviz.tables._learning import Fit, screen

NEIGHBOURS = 5
METHODS = ("relevance metric", "Euclidean", "LDA", "majority class")
BLENDS = (1, 30)  # λ, in multiples of the metric's own
EUCLIDEAN = 1e7  # the multiple that leaves nothing of J
TRIED_ROWS = 200  # of each fold, on which the blends are compared
TREES, TREE_ROWS = 50, 5000


def neighbour_scores(
    fits: Sequence[Fit], sample: Sample, y: np.ndarray
) -> tuple[pd.DataFrame, float]:
    """Each fold's accuracy for each of `METHODS`, and the blend that held-out rows chose.

    That is the least blend within a point of the best, where the last is Euclidean distance itself.
    """
    tried, peers = [], []
    for fit, (held_out, X) in zip(fits, sample.splits(), strict=True):
        rows = np.flatnonzero(held_out)[:TRIED_ROWS]
        tried.append([_accuracy(fit, blend, X, y, ~held_out, rows) for blend in BLENDS])
        peers.append(_peers(X, y, held_out))
    means, plain = np.mean(tried, axis=0), np.array(peers)[:, 0]
    choice = int(np.argmax(means >= means.max() - 0.01))
    blend, ours = float(BLENDS[choice]), np.array(tried)[:, choice]
    if np.bincount(sample.folds).max() > TRIED_ROWS:
        splits = zip(fits, sample.splits(), strict=True)
        ours = np.array([_accuracy(fit, blend, X, y, ~out, out) for fit, (out, X) in splits])
    if ours.mean() < plain.mean() - 0.015:
        blend, ours = EUCLIDEAN, plain
    scores = pd.DataFrame(np.column_stack([ours, peers]), columns=list(METHODS))
    return scores.rename_axis("fold"), blend


def blended(model: Any, blend: float) -> Any:
    """The same metric, with λ that many times as large."""
    metric = copy(model)
    metric.blend_ *= blend
    return metric


def _accuracy(
    fit: Fit, blend: float, X: np.ndarray, y: np.ndarray, train: np.ndarray, test: np.ndarray
) -> float:
    metric = blended(fit.model, blend)
    Z, k = metric.standardize(X[:, fit.columns]), min(NEIGHBOURS, train.sum())
    votes = np.eye(y.max() + 1)[y[train][nearest(metric, Z[test], Z[train], k)]].sum(axis=1)
    return float(np.mean(votes.argmax(axis=1) == y[test]))


def _peers(X: np.ndarray, y: np.ndarray, held_out: np.ndarray) -> list[float]:
    """The accuracies of Euclidean 5-NN, of LDA on the screened features, and of the majority."""
    Z = StandardScaler().fit(X[~held_out]).transform(X)
    train, test, known = Z[~held_out], Z[held_out], y[~held_out]
    plain = KNeighborsClassifier(min(NEIGHBOURS, len(train)), algorithm="brute").fit(train, known)
    some = screen(train, known)[0]
    with warnings.catch_warnings(action="ignore"):  # of classes with one row
        lda = LinearDiscriminantAnalysis("lsqr", shrinkage=1e-6).fit(train[:, some], known)
    guesses = plain.predict(test), lda.predict(test[:, some]), np.bincount(known).argmax()
    return [float(np.mean(guess == y[held_out])) for guess in guesses]


def forest_guesses(
    train: np.ndarray, known: np.ndarray, test: np.ndarray, seed: int, n_classes: int = 0
) -> np.ndarray:
    """A random forest's class probabilities, or with no classes its predictions."""
    settings = {"max_samples": min(len(train), TREE_ROWS), "random_state": seed}
    scaler = StandardScaler().fit(train)  # trees work in single precision
    train, test = scaler.transform(train), scaler.transform(test)
    if not n_classes:
        tried = min(train.shape[1], int(np.clip(train.shape[1] / 3, 6, 30)))
        forest = RandomForestRegressor(TREES, max_features=tried, min_samples_leaf=2, **settings)
        return forest.fit(train, known).predict(test)
    forest, p = RandomForestClassifier(TREES, **settings), np.zeros((len(test), n_classes))
    p[:, np.unique(known)] = forest.fit(train, known).predict_proba(test)
    return p


def class_quality(p: np.ndarray, y: np.ndarray, classes: Sequence[str]) -> pd.Series:
    """The AUC of each class against the rest, averaged; and each class's recall."""
    recalls = recall_score(y, p.argmax(axis=1), labels=range(len(classes)), average=None)
    auc = roc_auc_score(np.eye(len(classes))[y], p)
    return pd.Series([auc, *recalls], ["AUC", *(f"recall of {name}" for name in classes)])


def explained(guesses: np.ndarray, Y: np.ndarray) -> pd.Series:
    """R² over the cells that are known, averaged over the targets."""
    errors = np.nanmean((guesses - Y) ** 2, axis=0) / np.maximum(np.nanvar(Y, axis=0), 1e-300)
    return pd.Series({"R²": 1 - np.mean(errors)})


def side_by_side(ours: pd.Series, forest: pd.Series) -> pd.DataFrame:
    return pd.DataFrame({"relviz": ours, "forest": forest}).rename_axis("held out")


def lead(scores: pd.DataFrame, peer: str) -> int:
    """1 or −1 if the metric is ahead or behind by more than the folds' differences vary, else 0."""
    gaps = scores[METHODS[0]] - scores[peer]
    return int(np.sign(gaps.mean())) if abs(gaps.mean()) > max(gaps.std(), 0.005) else 0
