"""How a metric does on rows that it has not seen, and beside the truth."""

import numpy as np
from scipy.spatial import KDTree

from relviz.equations import Array, mutual_information
from relviz.evaluation import accuracy, r2
from relviz.metric import LinearMetric, Metric, RelevanceMetric
from relviz.plot import number, percent
from relviz.slices import Rows

NEIGHBOURS = 7


def held_out_score(metric: Metric, rows: Rows) -> str:
    """In words, the share of the held-out rows that get their class, or R² for a quantity."""
    found = held_out_predictions(metric, rows)
    score = (
        f"{percent(accuracy(*found))} right" if rows.classes else f"R² = {number(r2(*found), 2)}"
    )
    return f"{score} on held-out rows"


def held_out_predictions(metric: Metric, rows: Rows) -> tuple[Array, Array]:
    """The predictions for the held-out rows, and the truth about them."""
    if not rows.classes:
        return metric.predict(rows.named(rows.X_test, metric)).ravel(), rows.y_test
    if isinstance(metric, LinearMetric):  # it is only a distance, so neighbours vote
        A = metric.components_.T
        near = KDTree(rows.X @ A).query(rows.X_test @ A, min(NEIGHBOURS, len(rows.X)))[1]
        return np.eye(len(rows.labels))[rows.y[near]].mean(axis=1), rows.targets
    return rows.shares(metric, rows.X_test), rows.targets


def information_kept(model: RelevanceMetric, rows: Rows) -> float:
    """The network's held-out I(C;V), as a share of all there is."""
    joint = model.activations(rows.named(rows.X_test, model)).T @ rows.targets / len(rows.targets)
    if rows.truth:
        information = mutual_information(joint)
    else:  # counts of a few labels overstate it, so these rows only score the model's own p(c|v)
        p = rows.by_label(model, model.neuron_classes_).clip(1e-12)
        information = np.sum(joint * np.log(p / joint.sum(axis=0).clip(1e-12)))
    return float(np.clip(information / max(rows.information, 1e-6), 0, 1))


def has_true_metric(rows: Rows) -> bool:
    """Whether the truth is known and has a J, which it has not where p(c|x) jumps."""
    return rows.truth is not None and rows.truth.geometry_.is_smooth


def match(metric: Metric, rows: Rows) -> float:
    """How like the true metric this one is, at fresh rows: 1 if they are the same.

    With two classes, J is a segment f and the true one a segment g, and this is
    (2 Σ |f·g| / Σ (|f|² + |g|²))², which is cos² of the angle between segments of one length, and
    less if their lengths differ. With more classes, |f·g| becomes the nuclear norm of F Gᵀ.
    A linear metric has no size of its own, so it is given the true size at each row, and only its
    shape counts: a circle matches 1/d in d variables.
    """
    assert rows.truth
    F, G = (each.metric_factor(rows.X_test[:500]) * rows.unit for each in (metric, rows.truth))
    if isinstance(metric, LinearMetric):
        F *= np.linalg.norm(G, axis=(1, 2), keepdims=True) / np.linalg.norm(F[0])
    shared = np.linalg.norm(F @ G.mT, "nuc", axis=(1, 2)).sum()
    return float(2 * shared / (np.vdot(F, F) + np.vdot(G, G) or 1)) ** 2
