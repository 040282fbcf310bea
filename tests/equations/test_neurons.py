import numpy as np
import pytest
from numpy.testing import assert_allclose
from pytest import approx

from relviz import equations as eq
from relviz.estimators._training import information_loss, likelihood_loss, neuron_classes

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


def test_local_distance_by_hand():
    J = eq.fisher_information(np.array([0.5, 0.5]), np.array([[2.0, 0], [-2, 0]]))
    assert_allclose(J, [[4, 0], [0, 0]])
    assert eq.local_distance(np.array([[1.0, 0], [0, 3]]), J) == approx([2, 0])
    assert eq.local_distance(np.array([0.0, 3]), J, blend=4) == approx(6)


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
    assert_allclose(neuron_classes(X, labels, centers, SIGMA), p)
    mean = np.zeros_like(centers)
    for n, j, k in np.ndindex(40, 5, 5):
        moved = eq.online_update(centers[j], X[n], 1, p[j, labels[n]], p[k, labels[n]])
        mean[j] += y[n, j] * y[n, k] * (moved - centers[j]) / 40
    assert_allclose(mean / SIGMA**2, eq.information_gradient(X, labels, centers, SIGMA)[1], 1e-3)


def test_the_likelihood_is_that_of_eq_7_across_blocks(case):
    X, labels, centers, L = case
    p = eq.posterior(eq.activations(X, centers, SIGMA), L)[np.arange(40), labels]
    once = eq.likelihood_gradient(X, labels, centers, SIGMA, L)
    often = eq.likelihood_gradient(np.tile(X, (500, 1)), np.tile(labels, 500), centers, SIGMA, L)
    assert once[0] == approx(np.log(p).sum())
    for part, whole in zip(once, often, strict=True):
        assert_allclose(whole, 500 * part)


def test_the_penalised_losses_have_exact_gradients(case):
    X, labels, centers, L = case
    for loss, weights in [
        (lambda w: information_loss(w, X, labels, SIGMA, 0.1), centers),
        (lambda w: likelihood_loss(w, X, labels, SIGMA, 0.7, 3.0), np.hstack([centers, L])),
    ]:
        expected = slopes(lambda w, loss=loss: loss(w)[0], weights)
        assert_allclose(loss(weights)[1], expected, atol=1e-6)
