import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from pytest import approx
from scipy.interpolate import interp1d
from scipy.special import expit

from relviz import equations as eq
from relviz.datasets import WORLDS, Cylinder, Noise, World

each_world = pytest.mark.parametrize("world", [W() for W in WORLDS.values()], ids=repr)


def radial_metric(r):
    p = 0.1 + 0.8 * np.exp(-(r**2) / 2)
    return (p - 0.1) ** 2 * r**2 / (p * (1 - p))


@each_world
def test_samples_follow_the_posterior_and_carry_the_stated_information(world):
    X, y = world.sample(40_000, random_state=1)
    p = world.predict_proba(X)
    assert_allclose(p.sum(axis=1), 1)
    assert_allclose(np.bincount(y) / len(y), 1 / len(world.classes_), atol=0.03)
    observed = np.log(p[np.arange(len(y)), y] * len(world.classes_)).mean()
    assert observed == approx(world.information, abs=0.01)
    assert_array_equal(world.sample(40_000, random_state=1)[1], y)
    diagonal = np.square(world.metric_factor(X) * world.scale_).sum(axis=1).mean(axis=0)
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
    assert np.all(D + np.eye(8) > 0)
    assert_array_equal(world.geodesic(X[0], X[5])[0][[0, -1]], X[[0, 5]])
    assert_allclose(world.local_relevance(X).sum(axis=1), 0 if isinstance(world, Noise) else 1)


def test_the_cylinder_by_hand():
    assert Cylinder().information == approx(0.11525, abs=1e-5)
    assert_allclose(Cylinder().predict_proba([[0, 0, 7]]), [[0.9, 0.1]])
    assert_allclose(Cylinder().metric_tensor([[0, 1.3, 5]])[0], np.diag([0, radial_metric(1.3), 0]))
    assert Noise().information == 0


def test_bad_points_are_refused():
    with pytest.raises(ValueError, match="a world has 3"):
        Cylinder().predict([[1, 2]])
    with pytest.raises(ValueError, match="NaN in column 'y'"):
        Cylinder().predict([[1, 2, 3], [1, np.nan, 3]])
    with pytest.raises(ValueError, match="one point of 3 features"):
        Cylinder().geodesic([1, 2], [1, 2, 3])


@pytest.mark.parametrize("d", [2, 3, 6, 40])
def test_any_function_is_a_world_even_with_a_kink(d):
    world = World(lambda X: expit(3 * np.abs(X[:, 1]) - 2), n_features=d)
    X, y = world.sample(2000, random_state=0)
    p = expit(3 * np.abs(X[:, 1]) - 2)
    assert X.shape == (2000, d) and np.mean(y[p > 0.9] == 0) > 0.9
    assert_allclose(world.metric_tensor(X[:20])[:, 1, 1], 9 * (p * (1 - p))[:20], rtol=1e-5)
    assert_allclose(world.feature_importances_, np.eye(d)[1])
    assert world.blend_ == approx(0.1 * np.mean(9 * p * (1 - p)) / d, rel=0.05)


def test_a_hard_border_has_a_metric():
    world = World(lambda X: X[:, 0] > 0.3)
    assert_allclose(world.feature_importances_, [1, 0, 0])
    near, far = world.metric_tensor([[0.2, 0, 0], [3, 0, 0]])[:, 0, 0]
    assert near > 1 and far == 0


@pytest.mark.parametrize(("jump", "at", "slope"), [(4, 0.3, 0), (4, 2.5, 0), (0.5, 0.3, 1)])
def test_a_jump_counts_beside_a_smooth_variable(jump, at, slope):
    def p(X):
        return expit(jump * ((X[:, 0] > at) - 0.5) + slope * X[:, 0] + X[:, 1])

    J = World(p).metric_tensor([[at, 0, 0], [-2, 1, 0]])
    turn = np.ptp(np.sqrt(p(np.array([[at - 0.5, 0], [at + 0.5, 0]]))))
    assert J[0, 0, 0] == approx(8 * turn**2, rel=0.2)  # over a span of one standard deviation
    smooth = p(np.array([[-2, 1]])).item()
    assert J[1, 1, 1] == approx(smooth * (1 - smooth), rel=1e-6)


def square(n, rng):
    return rng.uniform(size=(n, 2))


@pytest.mark.parametrize(
    ("posterior", "sampler", "inside"),
    [
        (lambda X: X[:, 0], square, 0.25),
        (lambda X: np.sqrt(X[:, 0]), square, 0.5),
        (lambda X: interp1d([0, 1], [0, 1])(X[:, 0]), square, 0.25),
        (lambda X: X.sum(axis=1), lambda n, rng: rng.dirichlet([1, 1, 1], n)[:, :2], 0.75),
    ],
)
def test_beyond_its_sampler_an_undefined_posterior_is_that_of_the_edge(posterior, sampler, inside):
    p = World(posterior, 2, sampler=sampler).predict_proba([[0.25, 0.5], [-1, 0], [2, 2]])[:, 0]
    assert p[0] == approx(inside)
    assert_allclose(p[1:], [0, 1], atol=0.02)


def test_a_sampler_hides_no_answer_and_no_fault():
    world = World(lambda X: expit(X[:, 0]), 2, sampler=square)
    assert world.predict_proba([[3, 0]])[0, 0] == approx(expit(3))
    with pytest.raises(ValueError, match="between 0 and 1"):
        World(lambda X: 2 * X[:, 0], 2, sampler=square).predict_proba([[0.7, 0.5]])
    with pytest.raises(IndexError):
        World(lambda X: X[:, 2], 2, sampler=square).predict_proba([[0.7, 0.5]])


def test_a_sampler_sets_the_units():
    world = World(
        lambda X: expit((X[:, 0] - 500) / 100 + X[:, 1]),
        n_features=2,
        feature_names=["grams", "litres"],
        sampler=lambda n, rng: rng.normal([500, 0], [100, 1], (n, 2)),
    )
    assert_allclose(world.scale_, [100, 1], rtol=0.02)
    assert_allclose(world.feature_importances_, 0.5, atol=0.02)
    assert_allclose(world.metric_tensor([[500, 0]])[0], np.outer([0.01, 1], [0.01, 1]) / 4)


class Steep(World):
    def __init__(self, slope):
        self.slope = slope

    def _posterior(self, x, y, z):
        p = expit(self.slope * (np.abs(x) - 1))
        return [p, 1 - p]


def test_each_instance_has_its_own_truth_which_follows_its_parameters():
    gentle, steep = Steep(1), Steep(5)
    assert gentle.information < steep.information / 3
    assert 0.01 < 3 * gentle.blend_ < steep.blend_
    gentle.slope = 5
    assert (gentle.information, gentle.blend_) == (steep.information, steep.blend_)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"posterior": lambda X: X[:, 0]}, "At x = .* between 0 and 1"),
        ({"posterior": lambda X: np.ones((len(X), 2))}, "sum to 1"),
        ({"posterior": lambda X: X[:, 0] * np.nan}, "must be finite"),
        ({"posterior": lambda X: 0.5}, r"gave shape \(\)"),
        ({"sampler": lambda n, rng: rng.random(n)}, r"sampler gave shape \(50,\)"),
        ({"n_features": 1}, "n_features must be"),
        ({"feature_names": "ab"}, "3 different names"),
    ],
)
def test_a_bad_world_is_refused_with_its_cause(arguments, message):
    with pytest.raises(ValueError, match=message):
        World(**{"posterior": lambda X: expit(X[:, 0])} | arguments).sample(50, 0)
