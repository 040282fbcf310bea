"""A map keeps every class, stays among the rows, and outlives its metric."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy.spatial.distance import cdist
from sklearn.datasets import load_digits, load_wine, make_blobs
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB

from relviz import FisherMetric, RelevanceMetric, SelfOrganizingMap


def blobs_in_a_line(sizes, seed):
    """The means of the outer classes fall within the inner ones."""
    centers = np.outer(range(len(sizes)), [4, 3])
    return make_blobs(sizes, centers=centers, cluster_std=0.3, random_state=seed)


@pytest.mark.parametrize(("rule", "n_iter"), [("batch", "auto"), ("online", 400)])
@pytest.mark.parametrize(
    ("sizes", "shape"),
    [([40] * 3, (2, 2)), ([20] * 6, (3, 3)), ([12] * 10, (4, 4)), ([150, 10, 10, 6], (1, 5))],
)
def test_a_small_map_keeps_every_class_that_its_metric_knows(sizes, shape, rule, n_iter):
    for seed in range(3):
        X, y = blobs_in_a_line(sizes, seed)
        model = SelfOrganizingMap(shape, "relevance", rule, n_iter, seed).fit(X[::2], y[::2])
        assert model.score(X[1::2], y[1::2]) > model.metric_.score(X[1::2], y[1::2]) - 0.02


def test_a_unit_on_its_border_does_not_hold_a_class():
    X, y = blobs_in_a_line([30] * 3, 0)
    metric = FisherMetric(LogisticRegression()).fit(X, y)
    units = np.outer([0, 0.05, 1.4, 1.55], [4, 3])  # the last two: either side of a border

    def stay(codebook, x, rate, h):
        return metric.standardize(units)

    model = SelfOrganizingMap((1, 4), FrozenEstimator(metric), stay, 1, 0).fit(X, y)
    assert metric.predict_proba(model.codebook_).max(axis=0).min() > 0.9


def test_a_past_state_and_a_new_fit_name_their_own_units():
    X, y = load_wine(return_X_y=True)
    model = SelfOrganizingMap((2, 3), record=True, random_state=0).fit(X, y)
    model.score(X, y)
    for other, labels in (model.at(0), y), (model.fit(X, 2 - y), 2 - y):
        assert other.score(X, labels) == other.hits(X, labels).max(axis=2).sum() / len(X)


def test_equal_classes_share_the_units():
    """From this start, the first wide epochs draw every unit into one class."""
    X, y = make_blobs(300, 2, centers=3, cluster_std=0.3, random_state=108)
    model = SelfOrganizingMap(metric="relevance", random_state=8).fit(X, y)
    assert np.bincount(model.metric_.predict(model.codebook_), minlength=3).min() >= 20


def test_more_classes_than_units_give_each_unit_its_own():
    X, y = blobs_in_a_line([20] * 6, 0)
    model = SelfOrganizingMap((2, 2), GaussianNB(), random_state=0).fit(X, y)
    assert len(set(model.metric_.predict(model.codebook_))) == 4


@pytest.mark.parametrize("load", [load_wine, load_digits])
def test_online_units_stay_among_the_rows_of_a_wide_table(load):
    X, y = (part[:400] for part in load(return_X_y=True))
    metric = RelevanceMetric(random_state=0).fit(X, y)
    gaps = []
    for rule, n_iter in ("online", 1500), ("batch", "auto"):
        model = SelfOrganizingMap((6, 6), metric, rule, n_iter, 0).fit(X)
        gaps.append(cdist(*map(metric.standardize, (model.codebook_, X))).min(axis=1).mean())
    assert gaps[0] < 1.15 * gaps[1]


@pytest.mark.parametrize(
    "wrap",
    [lambda given: given, FrozenEstimator, lambda given: FisherMetric(FrozenEstimator(given))],
)
@pytest.mark.parametrize("given", [RelevanceMetric(n_iter=20), GaussianNB()])
def test_refitting_a_metric_leaves_its_map_alone(given, wrap):
    X, y = load_wine(return_X_y=True)
    model = SelfOrganizingMap((4, 4), wrap(given.fit(X, y)), n_iter=3, random_state=0).fit(X)
    winners = model.predict(X)
    given.fit(X[:, ::-1], y == 0)
    assert_array_equal(model.predict(X), winners)
    assert_array_equal(pickle.loads(pickle.dumps(model)).predict(X), winners)


@pytest.mark.parametrize("seed", range(4))
def test_a_map_of_mostly_equal_rows_still_reaches_the_others(seed):
    others = np.random.default_rng(0).normal(size=(40, 3))
    X = np.vstack([np.zeros((960, 3)), others])
    model = SelfOrganizingMap((3, 3), random_state=seed).fit(X)
    assert len(set(model.predict(others))) > 4
