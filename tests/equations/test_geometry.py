"""The fast ways to measure paths agree with the plain equations."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from pytest import approx
from scipy.spatial.distance import cdist
from scipy.special import softmax

from relviz import equations as eq
from relviz.equations._geodesics import Graph
from relviz.equations._geometry import Geometry, nearest_rows
from relviz.equations._network import Committee, Network
from relviz.equations._paths import lengths_of

rng = np.random.default_rng(0)
A, B = rng.normal(size=(230, 3)), rng.normal(size=(140, 3))
WIDE, OTHER, NARROW = (
    Network(rng.normal(size=(k, 3)), sigma, 2 * rng.normal(size=(k, 4)))
    for k, sigma in [(6, 0.7), (9, 1.0), (6, 0.02)]
)
STEEP = Network(WIDE.centers, WIDE.sigma, WIDE.log_probs + 2000)
BLEND = 0.05


def plain_paths(networks, A, B):
    t = np.linspace(0, 1, 6)[:, None]
    points = ((1 - t) * A[:, None, None] + t * B[None, :, None]).reshape(-1, 3)
    scores = [eq.activations(points, n.centers, n.sigma) @ n.log_probs for n in networks]
    p = softmax(np.mean(scores, axis=0), axis=1).reshape(len(A), len(B), 6, -1)
    return eq.path_length(p, cdist(A, B), BLEND)


def test_path_length_by_hand():
    assert eq.path_length(np.array([[1.0, 0], [0, 1]])) == approx(np.sqrt(8))
    assert eq.path_length(np.full((6, 2), 0.5), euclidean=3, blend=4) == approx(6)


@pytest.mark.parametrize("networks", [[WIDE], [NARROW], [STEEP], [WIDE, OTHER]])
def test_every_route_to_a_path_length_agrees(networks):
    geometry = Geometry(Committee(networks) if networks[1:] else networks[0], BLEND)
    expected = plain_paths(networks, A, B)
    i, j = np.arange(230), np.arange(230) % 140
    assert_allclose(geometry.path(A, B), expected, rtol=1e-9)
    assert_allclose(geometry.path(B, B), plain_paths(networks, B, B), atol=1e-9)
    assert_allclose(geometry.pairs(A, B, i, j), expected[i, j], rtol=1e-9)
    assert_array_equal(geometry.nearest(A, B), expected.argmin(axis=1))
    offsets = (A[7] - B).T
    roots = geometry.field.fan(A, reach=10)(7, offsets)
    assert_allclose(lengths_of(roots, BLEND * (offsets**2).sum(axis=0)), expected[7], rtol=1e-9)
    assert np.all(cdist(geometry.embed(A), geometry.embed(B)) <= expected + 1e-12)


def test_local_distances_are_eq_9():
    p = eq.posterior(eq.activations(A, WIDE.centers, WIDE.sigma), WIDE.log_probs)
    g = eq.log_posterior_gradients(A, WIDE.centers, WIDE.sigma, WIDE.log_probs)
    expected = eq.local_distance(B - A[:, None], eq.fisher_information(p, g)[:, None], BLEND)
    assert_allclose(Geometry(WIDE, BLEND).local(A, B), expected)


def test_nearest_rows():
    assert_array_equal(nearest_rows(A, B), cdist(A, B).argmin(axis=1))


def test_geodesics_are_symmetric_no_longer_than_straight_and_independent_of_the_question():
    geometry = Geometry(WIDE, BLEND)
    graph = Graph(geometry, A)
    both = np.vstack([B, A[:130]])  # more than one block, and some rows are nodes
    D, straight = graph.distances(both, both), geometry.path(both, both)
    assert_array_equal(D, D.T)
    assert not D.diagonal().any()
    assert np.all(straight >= D) and np.mean(straight > D) > 0.2
    assert_allclose(graph.distances(both[-9:], both[:4]), D[-9:, :4])
    for i in range(1, 10):
        corners, length = graph.route(B[0], B[i])
        route, legs = np.vstack([B[0], corners, B[i]]), np.arange(len(corners) + 1)
        assert length == approx(D[0, i]) == geometry.pairs(route, route, legs, legs + 1).sum()


def test_islands_are_joined_by_the_straight_path():
    geometry, a, b = Geometry(WIDE, BLEND), A[:1] - 50, A[:1] + 50
    graph = Graph(geometry, np.vstack([A - 50, A + 50]))
    assert graph.distances(a, b) == approx(geometry.path(a, b))
    assert len(graph.route(a[0], b[0])[0]) == 0
