"""Which variables matter: what held-out rows lose when one is shuffled, beside what noise does."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn.preprocessing import normalize

from relviz.equations import shares
from relviz.tables import _columns as columns
from relviz.tables._folds import Sample
from relviz.tables._learning import IDLE, Fit, surprise

COPY = 0.95  # the correlation from which two variables are near-copies
LEADERS, COMPARED_ROWS = 200, 1000
DRAWN_ROWS = 20_000  # rows times shufflings
SHRINK, CLEAR = 2, 3  # standard errors: below which a loss counts as none, and as noise


class Losses(NamedTuple):
    """What each held-out row loses with each variable's group shuffled. (rows, variables)."""

    mean: np.ndarray
    variance: np.ndarray  # that the loss would have if the variable said nothing


def near_copies(values: pd.DataFrame, weights: np.ndarray) -> np.ndarray:
    """For each variable, the weightiest of which it is a near-copy; often that is itself."""
    values, leaders = values.head(COMPARED_ROWS), np.arange(values.shape[1])
    first = np.argsort(-weights, kind="stable")[:LEADERS]
    ranks = np.zeros(values.shape, np.float32)
    numeric = np.array([columns.is_numeric(column) for _, column in values.items()])
    ranks[:, numeric] = columns.normal_scores(values.loc[:, numeric].to_numpy())
    # Categories that split the rows alike give random numbers the same means, whatever their names.
    noise = np.random.default_rng(0).normal(size=(len(values), 4))
    noise, means = noise - noise.mean(axis=0), np.zeros((len(leaders), noise.size), np.float32)
    for k, (_, column) in enumerate(values.items()):
        codes, seen = pd.factorize(column, use_na_sentinel=False)
        if len(seen) <= min(25, len(values) / 3):
            flags = np.eye(len(seen))[codes]
            means[k] = (flags.T @ noise / flags.sum(axis=0)[:, None])[codes].ravel()
    marks = normalize(ranks.T), normalize(means)
    alike = np.maximum(*(np.abs(mark[first] @ mark.T) for mark in marks)) >= COPY
    free = np.ones(len(leaders), bool)
    for leader, copies in zip(first, alike, strict=True):
        if free[leader]:
            leaders[free & copies] = leader
            free &= ~copies
            free[leader] = False
    return leaders


def shuffled(
    fits: Sequence[Fit],
    sample: Sample,
    y: np.ndarray,
    leaders: np.ndarray,
    owners: np.ndarray,
    seed: int,
) -> Losses:
    """The information lost when held-out rows take a variable's cells from training rows."""
    rng, draws = np.random.default_rng(seed), int(np.clip(DRAWN_ROWS // len(y), 2, 20))
    losses = Losses(*np.zeros((2, len(y), len(leaders)), np.float32))
    for fit, (out, X) in zip(fits, sample.splits(), strict=True):
        used, own = leaders[owners[fit.columns]], X[out]
        donors = X[:, fit.columns][rng.choice(np.flatnonzero(~out), (draws + 1, len(own)))]
        donors[0] = own = own[:, fit.columns]
        for owner in np.unique(used[fit.model.feature_importances_ > IDLE]):
            rows = np.where(used == owner, donors, own).reshape(-1, len(used))
            p = fit.probabilities(rows, y.max() + 1).reshape(draws + 1, len(own), -1)
            lost = surprise(p, y[out])
            losses.mean[out, owner] = lost[1:].mean(axis=0) - lost[0]
            losses.variance[out, owner] = lost.var(axis=0, ddof=1) * (1 + 1 / draws)
    return losses


def shuffled_linear(
    slopes: Sequence[np.ndarray],
    errors: np.ndarray,
    sample: Sample,
    leaders: np.ndarray,
    owners: np.ndarray,
) -> Losses:
    """The same for the squared error of linear fits, whose mean over all shufflings is exact."""
    losses = Losses(*np.zeros((2, len(errors), len(leaders)), np.float32))
    members = pd.Series(owners).groupby(leaders[owners]).indices
    for B, (out, X) in zip(slopes, sample.splits(), strict=True):
        X = X - X[~out].mean(axis=0)
        own, known, pulls = X[out], X[~out], errors[out] @ B
        for owner, features in members.items():
            x, gram = own[:, features], B[:, features].T @ B[:, features]
            covariance = known[:, features].T @ known[:, features] / len(known)
            pull = pulls[:, features] + x @ gram  # of the error that is left without them
            lost = np.sum((2 * pull - x @ gram) * x, axis=1) + np.vdot(gram, covariance)
            losses.mean[out, owner] = lost
            losses.variance[out, owner] = 4 * np.sum(pull @ covariance * pull, axis=1)
    return losses


def rank(
    losses: Losses,
    sample: Sample,
    leaders: np.ndarray,
    weights: np.ndarray,
    among: np.ndarray | slice = slice(None),
) -> pd.DataFrame:
    """Each variable's share of the loss, its spread over the folds, and the share noise can reach.

    A group's loss stands under its leader, and is divided among the near-copies by their weights.
    """
    lost = pd.DataFrame(losses.mean[among], dtype=float)
    mean = lost.mean().to_numpy()
    error = np.sqrt(losses.variance[among].sum(axis=0, dtype=float)) / len(lost)
    if sample.groups.max() + 1 < len(sample.groups):
        sums = (lost - mean).groupby(sample.groups[among]).sum().to_numpy()
        error = np.maximum(error, np.linalg.norm(sums, axis=0) / len(lost))
    gain = np.where(mean > 1e-12, mean, 0)
    shrunk = np.maximum(gain - (SHRINK * error) ** 2 / np.where(gain, gain, np.inf), 0)
    noise = (CLEAR - SHRINK**2 / CLEAR) * error  # what a loss of CLEAR errors shrinks to
    if not shrunk.any():
        shrunk, noise = gain, CLEAR * error
    spread = lost.groupby(sample.folds[among]).mean().std().fillna(0).to_numpy()
    weights = weights + 1e-12
    part = weights / np.bincount(leaders, weights)[leaders]
    figures = np.column_stack([shrunk, spread, noise])[leaders] * part[:, None]
    if not shrunk.any():  # shuffling lost nothing: only the fits' own leanings are left
        figures = np.column_stack([shares(weights), 0 * weights, np.ones(len(weights))])
    table = pd.DataFrame(figures / figures[:, 0].sum(), columns=["relevance", "spread", "noise"])
    table["noise"] = table["noise"].clip(upper=1)
    return table.iloc[np.lexsort((-mean[leaders] * part, -table["relevance"]))]


def named(ranking: pd.DataFrame, names: list[str], leaders: np.ndarray) -> pd.DataFrame:
    """With the variables' names, and for near-copies the name of the first of them as `group`."""
    index = pd.Index(np.array(names, dtype=object)[ranking.index], name="variable")
    members = pd.Series(index, index).groupby(leaders[ranking.index])
    group = members.transform("first").where(members.transform("size") > 1, "")
    return ranking.set_axis(index).assign(group=group)
