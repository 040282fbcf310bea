import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from pytest import approx
from scipy.integrate import quad

from relviz import equations as eq
from relviz.datasets import WORLDS, Cylinder, Noise

each_world = pytest.mark.parametrize("world", [W() for W in WORLDS.values()], ids=repr)


def radial_metric(r):
    p = 0.1 + 0.8 * np.exp(-(r**2) / 2)
    return (p - 0.1) ** 2 * r**2 / (p * (1 - p))


@each_world
def test_samples_follow_the_posterior_and_carry_the_stated_information(world):
    X, y = world.sample(40_000, random_state=1)
    p = world.predict_proba(X)
    assert_allclose(p.sum(axis=1), 1)
    assert_allclose(np.bincount(y) / len(y), 1 / len(world.classes_), atol=0.01)
    observed = np.log(p[np.arange(len(y)), y] * len(world.classes_)).mean()
    assert observed == approx(world.information, abs=0.01)
    assert_array_equal(world.sample(40_000, random_state=1)[1], y)
    diagonal = np.square(world.metric_factor(X)).sum(axis=1).mean(axis=0)
    assert world.blend_ == approx(max(0.1 * diagonal.mean(), 1e-6), rel=0.05)
    assert_allclose(world.feature_importances_ * diagonal.sum(), diagonal, rtol=0.05)


@each_world
def test_the_metric_is_the_curvature_of_the_divergence(world):
    X, delta = world.sample(20, 2)[0], 1e-3 * world.sample(20, 3)[0]
    p = world.predict_proba(X)
    both_ways = sum(eq.kl_divergence(p, world.predict_proba(X + d)) for d in (delta, -delta))
    assert_allclose(eq.local_distance(delta, world.metric_tensor(X)) ** 2, both_ways, 1e-3, 1e-11)


@each_world
def test_distances_and_routes_need_no_fit(world):
    X = world.sample(8, 4)[0]
    D = pickle.loads(pickle.dumps(world)).pairwise_distances(X, method="geodesic")
    route, length = world.geodesic(X[0], X[5])
    assert length == approx(D[0, 5]) and np.all(D + np.eye(8) > 0)
    assert_array_equal(route[[0, -1]], X[[0, 5]])
    assert_allclose(world.local_relevance(X).sum(axis=1), 1)


def test_the_cylinder_by_hand():
    assert Cylinder().information == approx(0.11525, abs=1e-5)
    assert_allclose(Cylinder().predict_proba([[0, 0, 7]]), [[0.9, 0.1]])
    assert_allclose(Cylinder().metric_tensor([[0, 1.3, 5]])[0], np.diag([0, radial_metric(1.3), 0]))
    assert Noise().information == 0


@pytest.mark.parametrize("radii", [(0.2, 1.0), (0.5, 2.0), (0.0, 2.5)])
def test_radial_geodesics_match_the_exact_integral(radii):
    world = Cylinder()
    exact = quad(lambda r: np.sqrt(radial_metric(r) + world.blend_), *radii)[0]
    assert world.geodesic(*np.outer(radii, [0.6, 0.8, 0]))[1] == approx(exact, rel=0.01)


def test_the_geodesic_goes_round_the_cylinder_not_through_it():
    world, a, b = Cylinder(), [1.5, 0, 0], [-1.5, 0, 0]
    route, length = world.geodesic(a, b)
    half_circle = np.pi * 1.5 * np.sqrt(world.blend_)
    assert half_circle < length  # the rows that it steps on lie a little off the circle
    assert length < world.pairwise_distances([a], [b])[0, 0] / 2
    assert np.hypot(*route.T[:2]).min() > 1.2


def test_bad_points_are_refused():
    with pytest.raises(ValueError, match="a world has 3"):
        Cylinder().predict([[1, 2]])
    with pytest.raises(ValueError, match="NaN in column 'y'"):
        Cylinder().predict([[1, 2, 3], [1, np.nan, 3]])
    with pytest.raises(ValueError, match="one point of 3 features"):
        Cylinder().geodesic([1, 2], [1, 2, 3])
