"""How a metric does on held-out rows, from which the headlines are written."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from scipy.spatial import KDTree

from relviz.equations import Array, mutual_information
from relviz.metric import LinearMetric, factors, is_smooth
from relviz.plot import number
from relviz.slices import Rows

NEIGHBOURS = 7
IDLE = 0.025  # the share of a metric below which variables count as ignored
SAMPLE = 300  # of the held-out rows, at which J is compared with the truth


class Verdict(NamedTuple):
    score: float  # the share of held-out rows given their likeliest class, or else R²
    skill: float  # the same, from 0 for the commonest class to 1
    real: bool  # whether that is more than luck
    faint: bool = False  # J points the right way, but is far too small to show the border
    walls: bool = False  # or far more of it lies in a few places
    match: float = 0  # the cosine between J and the true one, where that is large

    @property
    def found(self) -> bool:
        """Whether the border is in the right place, or has the right shape and is close to it."""
        return self.skill > (0.6 if self.match > 0.95 else 0.7)


def judge(metric: Any, rows: Rows) -> Verdict:
    X, n = rows.X_test, len(rows.X_test)
    if not rows.classes:
        errors = metric.predict(rows.named(X, metric)).ravel() - rows.y_test
        explained = 1 - np.square(errors).mean() / (rows.y_test.var() or np.inf)
        return Verdict(explained, explained, explained > 4 / n)
    p, best = rows.shares(metric, X), rows.targets.argmax(axis=1)
    if isinstance(metric, LinearMetric):  # a ruler, which is judged by the neighbours that it finds
        tree = KDTree(rows.X @ metric.components_.T)
        near = tree.query(X @ metric.components_.T, min(NEIGHBOURS, len(rows.X)))[1]
        p = np.eye(len(rows.labels))[rows.y[near]].mean(axis=1)
    score, chance = np.mean(p.argmax(axis=1) == best), np.bincount(best).max() / n
    # A rare class may never be the likeliest, so luck is judged by the probabilities.
    votes = ((rows.targets - rows.targets.mean(axis=0)) * (p - p.mean(axis=0))).sum(axis=1)
    real = votes.sum() > 2.5 * np.linalg.norm(votes) + 1e-9
    verdict = Verdict(score, (score - chance) / max(1 - chance, 1e-9), real)
    if not rows.truth:
        return verdict
    F, G = _factors(metric, rows), _true_factors(rows)
    ours, true = (np.sort(np.square(H).sum(axis=(1, 2))) for H in (F, G))
    crowded, due = (J[-SAMPLE // 10 :].sum() / (J.sum() or 1) for J in (ours, true))
    sizes = np.linalg.norm(F @ F.mT, axis=(1, 2)) @ np.linalg.norm(G @ G.mT, axis=(1, 2))
    match = np.square(F @ G.mT).sum() / (sizes or 1)
    faint = ours.sum() < true.sum() / 4 and match > 0.8 and verdict.skill < 0.6
    walls = crowded > max(0.7, due + 0.3) and is_smooth(rows.truth)  # a true jump is a wall
    return verdict._replace(faint=faint, walls=walls, match=match)


def _factors(metric: Any, rows: Rows) -> Array:
    return factors(metric, (rows.X_test[:SAMPLE] - metric.mean_) / metric.units_)


@lru_cache(1)
def _true_factors(rows: Rows) -> Array:
    return _factors(rows.truth, rows)


def facts(model: Any, rows: Rows) -> str:
    """What went into the picture, for Details."""
    told = [rows.origin, *["Other variables are held at their means."] * (len(rows.names) > 3)]
    if hasattr(model, "sigma_"):
        told.append(
            f"{len(model.centers_)} neurons (the big dots), with σ = {number(model.sigma_, 2)} sd."
        )
    if rows.classes and len(rows.X_test):
        told.append(f"{'I(C;X)' if rows.truth else 'H(C)'} = {number(rows.information)} nats.")
    return " ".join(told)


def no_pattern(rows: Rows) -> str:
    """Why there is nothing to find, if that is known."""
    if rows.shuffled:
        return "The labels are shuffled"
    return "The labels are coin tosses" if rows.truth and not rows.truth.information else ""


def idle(rows: Rows) -> list[int]:
    """The variables that truly say nothing about the class."""
    return np.flatnonzero(rows.truth.feature_importances_ < 1e-4).tolist() if rows.truth else []


def listed(rows: Rows, variables: Sequence[int]) -> str:
    if len(variables) > 3:
        return f"{len(variables)} variables"
    *first, last = (rows.names[i] for i in variables)
    return f"{', '.join(first)} and {last}" if first else last


def kept(model: Any, rows: Rows) -> float:
    """The network's held-out I(C;V), as a share of all there is."""
    joint = model.activations(rows.named(rows.X_test, model)).T @ rows.targets / len(rows.targets)
    if rows.truth:
        information = mutual_information(joint)
    else:  # counts of a few labels overstate it, so these rows only score the model's own p(c|v)
        p = rows.by_label(model, model.neuron_classes_).clip(1e-12)
        information = np.sum(joint * np.log(p / joint.sum(axis=0).clip(1e-12)))
    return float(np.clip(information / rows.information, 0, 1)) if rows.information > 1e-9 else 0.0
