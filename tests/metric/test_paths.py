"""Every fast way to measure a distance agrees with the plain equation."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from scipy.special import expit
from sklearn.naive_bayes import GaussianNB

from relviz import FisherMetric, RelevanceMetric, RelevanceMetricCV
from relviz import equations as eq
from relviz.datasets import ThreeClasses, World
from relviz.metric import nearest_rows

X, y = ThreeClasses().sample(370, random_state=0)
A, B = X[:230], X[230:]  # more than one tile
MAKERS = {
    "network": lambda: RelevanceMetric(n_iter=20, random_state=0).fit(X, y),
    "narrow network": lambda: RelevanceMetric("batch", 6, 0.02, 0, n_iter=1).fit(X, y),
    "two classes": lambda: RelevanceMetric(n_iter=20, random_state=0).fit(X, y > 0),
    "three networks": lambda: RelevanceMetricCV(0, cv=2, n_iter=5).fit(X, y),
    "any model": lambda: FisherMetric(GaussianNB()).fit(X, y),
    "world": ThreeClasses,
}


@pytest.fixture(params=MAKERS, scope="module")
def metric(request):
    return MAKERS[request.param]()


def plain_paths(metric, A, B):
    t = np.linspace(0, 1, 6)[:, None]
    points = (1 - t) * A[:, None, None] + t * B[None, :, None]
    p = metric.predict_proba(points.reshape(-1, 3)).reshape(len(A), len(B), 6, -1)
    return eq.path_length(p, cdist(metric.standardize(A), metric.standardize(B)), metric.blend_)


def test_all_pairs_listed_pairs_and_the_nearest_agree_with_path_length(metric):
    expected, a, b = plain_paths(metric, A, B), metric.standardize(A), metric.standardize(B)
    assert_allclose(metric.pairwise_distances(A, B), expected, rtol=1e-7)
    assert_allclose(metric.pairwise_distances(B), plain_paths(metric, B, B), atol=1e-7)
    geometry, pairs = metric.geometry_, np.nonzero(expected > np.median(expected))
    assert_allclose(geometry.path_lengths(a, b, pairs), expected[pairs], rtol=1e-7)
    assert_allclose(geometry.path_lengths(a[7:8], b)[0], expected[7], rtol=1e-7)
    for k in (1, 5):
        assert_array_equal(np.sort(geometry.nearest(a, b, k)), np.sort(expected.argsort()[:, :k]))


def test_local_distances_are_eq_9(metric):
    units = 1 / (metric.standardize(A[:1] + 1) - metric.standardize(A[:1]))
    J = metric.metric_tensor(A) * (units.T * units)
    expected = eq.local_distance((B - A[:, None]) / units, J[:, None], metric.blend_)
    assert_allclose(metric.pairwise_distances(A, B, "local"), expected, rtol=1e-6)


def test_local_distances_are_eq_9_on_a_wide_table():
    wide = np.hstack([X, np.sin(X), np.cos(X)])
    wide /= wide.std(axis=0)
    metric = RelevanceMetric(n_iter=10, random_state=0).fit(wide, y)
    J = metric.metric_tensor(wide[:9])
    expected = eq.local_distance(wide - wide[:9, None], J[:, None], metric.blend_)
    assert_allclose(metric.pairwise_distances(wide[:9], wide, "local"), expected, atol=1e-9)


def test_nearest_rows():
    assert_array_equal(nearest_rows(A, B), cdist(A, B).argmin(axis=1))


def test_a_model_is_asked_once_for_all_the_paths_from_a_row():
    world, calls = World(lambda X: calls.append(len(X)) or expit(X[:, 0])), []
    geometry = world.geometry_
    calls.clear()
    geometry.path_lengths(A[:1], B)
    assert len(calls) == 1


def test_a_pickle_holds_no_graph_and_finds_the_same_geodesic():
    metric = MAKERS["network"]()
    size, length = len(pickle.dumps(metric)), metric.geodesic(A[0], B[0])[1]
    assert len(pickle.dumps(metric)) == size
    assert pickle.loads(pickle.dumps(metric)).geodesic(A[0], B[0])[1] == length
