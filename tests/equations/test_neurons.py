import numpy as np
import pytest
from numpy.testing import assert_allclose
from pytest import approx

from relviz import equations as eq

SIGMA = 0.8


def slopes(function, point, h=1e-5):
    """Central differences of `function` for each entry of `point`, on the last axes."""
    nudges = h * np.eye(point.size).reshape(-1, *point.shape)
    rises = np.array([function(point + nudge) - function(point - nudge) for nudge in nudges])
    return np.moveaxis(rises, 0, -1).reshape(*rises.shape[1:], *point.shape) / (2 * h)


@pytest.fixture(params=range(3))
def case(request):
    rng = np.random.default_rng(request.param)
    X, centers, L = rng.normal(size=(40, 4)), rng.normal(size=(5, 4)), rng.normal(size=(5, 3))
    return X, rng.permutation(40) % 3, centers, L


def test_activations_by_hand():
    y = eq.activations([[0.0], [1.0], [1e6]], [[0.0], [2.0]], sigma=1)
    assert_allclose(y, [[1 / (1 + np.exp(-2)), 1 / (1 + np.exp(2))], [0.5, 0.5], [0, 1]])


def test_posterior_is_the_normalised_geometric_mean():
    p = eq.posterior(np.array([[0.5, 0.5]]), np.log([[0.9, 0.1], [0.5, 0.5]]))
    assert_allclose(p, [[0.75, 0.25]])


def test_online_update_attracts_the_better_neuron_and_repels_the_worse():
    w, x = np.array([0.0, 0]), np.array([1.0, 2])
    assert eq.online_update(w, x, 0.1, np.e * 0.2, 0.2) == approx([0.1, 0.2])
    assert eq.online_update(w, x, 0.1, 0.2, np.e * 0.2) == approx([-0.1, -0.2])


def test_eq_10_is_the_gradient_of_the_log_posterior(case):
    X, _, centers, L = case
    expected = slopes(
        lambda x: np.log(eq.posterior(eq.activations([x], centers, SIGMA), L)[0]), X[0]
    )
    assert_allclose(eq.log_posterior_gradients(X, centers, SIGMA, L)[0], expected, atol=1e-6)


def test_eq_4_is_the_gradient_of_eq_1(case):
    X, labels, centers, _ = case
    information, gradient = eq.information_gradient(X, labels, centers, SIGMA)
    joint = eq.joint_distribution(eq.activations(X, centers, SIGMA), np.eye(3)[labels])
    assert information == approx(eq.mutual_information(joint), abs=1e-3)
    expected = slopes(lambda w: eq.information_gradient(X, labels, w, SIGMA)[0], centers)
    assert_allclose(gradient, expected, atol=1e-8)


def test_eq_5_with_independent_draws_follows_eq_4_on_average(case):
    X, labels, centers, _ = case
    y = eq.activations(X, centers, SIGMA)
    p = eq.class_given_neuron(y, np.eye(3)[labels])
    mean = np.zeros_like(centers)
    for n, j, k in np.ndindex(40, 5, 5):
        moved = eq.online_update(centers[j], X[n], 1, p[j, labels[n]], p[k, labels[n]])
        mean[j] += y[n, j] * y[n, k] * (moved - centers[j]) / 40
    assert_allclose(mean / SIGMA**2, eq.information_gradient(X, labels, centers, SIGMA)[1], 1e-3)


def test_the_likelihood_is_that_of_eq_7_with_exact_gradients(case):
    X, labels, centers, L = case

    def likelihood(centers, L):
        p = eq.posterior(eq.activations(X, centers, SIGMA), L)
        return np.log(p[np.arange(40), labels]).sum()

    value, for_centers, for_L = eq.likelihood_gradient(X, labels, centers, SIGMA, L)
    assert value == approx(likelihood(centers, L))
    assert_allclose(for_centers, slopes(lambda w: likelihood(w, L), centers), atol=1e-6)
    assert_allclose(for_L, slopes(lambda L: likelihood(centers, L), L), atol=1e-6)


def test_a_block_of_updates_is_eq_5_a_step_at_a_time(case):
    X, _, centers, _ = case
    rng, stepped = np.random.default_rng(0), centers.copy()
    neurons, p = rng.integers(5, size=40), rng.uniform(0.1, 1, (2, 40))
    for x, j, p_j, p_l in zip(X, neurons, *p, strict=True):
        stepped[j] = eq.online_update(stepped[j], x, 0.2, p_j, p_l)
    pulls = 0.2 * np.log(p[0] / p[1])
    assert_allclose(eq.online_updates(centers, X, neurons[:, None], pulls[:, None]), stepped)


def numbers(result):
    return np.hstack([np.ravel(part) for part in (result if type(result) is tuple else [result])])


def test_the_equations_take_lists(case):
    X, labels, centers, L = case
    y, targets = eq.activations(X, centers, SIGMA), np.eye(3)[labels]
    p, g = eq.posterior(y, L), eq.log_posterior_gradients(X, centers, SIGMA, L)
    for equation, *arguments in [
        (eq.entropy, p),
        (eq.kl_divergence, targets, p),
        (eq.mutual_information, p),
        (eq.activations, X, centers, SIGMA),
        (eq.joint_distribution, y, targets),
        (eq.class_given_neuron, y, targets),
        (eq.posterior, y, L),
        (eq.information_gradient, X, labels, centers, SIGMA),
        (eq.likelihood_gradient, X, labels, centers, SIGMA, L),
        (eq.online_update, centers[0], X[0], 0.1, 0.3, 0.6),
        (eq.log_posterior_gradients, X, centers, SIGMA, L),
        (eq.fisher_information, p, g),
        (eq.local_distance, X, eq.fisher_information(p, g), 0.1),
        (eq.path_length, p.reshape(8, 5, 3), np.arange(8.0), 0.1),
    ]:
        lists = [np.asarray(argument).tolist() for argument in arguments]
        assert_allclose(numbers(equation(*lists)), numbers(equation(*arguments)), atol=1e-12)
