"""The defaults on few rows, many classes and far cells, scored on held-out rows."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy.special import expit
from sklearn.datasets import load_breast_cancer, load_digits, load_wine, make_blobs
from sklearn.utils import shuffle

from relviz import RelevanceMetric, RelevanceMetricCV
from relviz.datasets import Cylinder, Noise, World, Xor

WINE = load_wine(return_X_y=True)
IN_A_LINE = np.outer(range(10), [4, 3])


def held_out(X, y, seen, kind=RelevanceMetric):
    return kind(random_state=0).fit(X[seen], y[seen]).score(X[~seen], y[~seen])


def first_of_each_class(y, n):
    return np.array([np.sum(y[:i] == label) < n for i, label in enumerate(y)])


@pytest.mark.parametrize(
    ("table", "n", "least"),
    [
        (WINE, 2, 0.7),
        (WINE, 3, 0.7),
        (WINE, 5, 0.7),
        (load_digits(return_X_y=True), 3, 0.6),
        (make_blobs(400, 10, centers=40, cluster_std=0.5, random_state=0), 5, 0.9),
        (make_blobs([12] * 10, centers=IN_A_LINE, cluster_std=0.3, random_state=0), 6, 0.9),
    ],
)
def test_a_few_rows_a_class_are_enough(table, n, least):
    assert held_out(*table, first_of_each_class(table[1], n)) > least


@pytest.mark.parametrize("n", [2, 3, 5, 8, 12, 18])
@pytest.mark.parametrize("load", [load_wine, load_breast_cancer])
def test_no_sample_of_a_few_rows_is_fitted_flat(load, n):
    for seed in range(5):
        X, y = shuffle(*load(return_X_y=True), random_state=seed)
        seen = first_of_each_class(y, n)
        p = RelevanceMetric(random_state=seed).fit(X[seen], y[seen]).predict_proba(X)
        assert np.ptp(p, axis=0).min() > 0.5


@pytest.mark.parametrize("seed", range(4))
def test_xor_is_found_in_225_rows(seed):
    model = RelevanceMetric(random_state=seed).fit(*Xor().sample(225, seed))
    assert model.score(*Xor().sample(2000, 99)) > 0.63  # the true posterior scores 0.72


@pytest.mark.parametrize("seed", range(3))
def test_a_chessboard_gets_the_neurons_that_it_needs(seed):
    X = np.random.default_rng(seed).uniform(0, 5, (3000, 2))
    y = X.astype(int).sum(axis=1) % 2
    assert (
        RelevanceMetric(random_state=seed).fit(X[:2000], y[:2000]).score(X[2000:], y[2000:]) > 0.9
    )


@pytest.mark.parametrize("world", [Cylinder(), Noise()])
def test_no_neurons_are_added_where_few_will_do(world):
    assert len(RelevanceMetric(random_state=0).fit(*world.sample(2000, 0)).centers_) == 8


def test_a_disc_is_found_among_thirty_useless_columns():
    world = World(lambda X: expit(5 * (1.2 - np.hypot(X[:, 0], X[:, 1]))), n_features=32)
    fits = [
        RelevanceMetric(random_state=seed).fit(*world.sample(500, seed)) for seed in range(20, 28)
    ]
    assert np.mean([fit.score(*world.sample(1000, 0)) for fit in fits]) > 0.6  # guessing: 0.5


def test_no_sample_of_xor_is_fitted_flat():
    for seed in range(24):
        X, y = Xor().sample(225, seed)
        assert np.ptp(RelevanceMetric(random_state=seed).fit(X, y).predict_proba(X)[:, 0]) > 0.3


@pytest.mark.parametrize(("n", "d", "n_classes"), [(40, 10, 2), (225, 3, 3), (200, 10, 40)])
def test_noise_stays_flat(n, d, n_classes):
    X = np.random.default_rng(0).normal(size=(n, d))
    model = RelevanceMetric(random_state=0).fit(X, np.arange(n) % n_classes)
    assert np.abs(model.predict_proba(X) - 1 / n_classes).max() < 0.02


@pytest.mark.parametrize("kind", [RelevanceMetric, RelevanceMetricCV])
@pytest.mark.parametrize(
    "cells",
    [np.s_[0, 0], np.s_[200:, 2], np.s_[::40, :], np.s_[::5, 1]],
    ids=["one", "in new rows", "whole rows", "a fifth of a column"],
)
def test_far_cells_do_not_ruin_the_fit(kind, cells):
    X = np.random.default_rng(0).normal(size=(600, 3))
    y = X[:, 0] > 0
    X[cells] = 9999
    assert held_out(X, y, np.arange(600) < 200, kind) > 0.93


@pytest.mark.parametrize("far", [-1e9, 1e9])
def test_one_far_cell_of_two_does_not_make_a_far_class(far):
    rng, y = np.random.default_rng(0), np.arange(40).repeat(2)
    X, later = rng.normal(0, 10, (40, 3))[y] + rng.normal(0, 0.1, (2, 80, 3))
    X[0, 0] = far
    model = RelevanceMetric(random_state=0).fit(X, y)
    assert model.scale_[0] < 20 and model.score(later, y) > 0.9


def test_heavy_tails_do_not_ruin_the_fit():
    X = np.random.default_rng(0).lognormal(0, 3, size=(900, 3))
    assert held_out(X, X[:, 0] > 1, np.arange(900) < 400) > 0.9


def test_rare_far_classes_and_rare_ones_are_not_fenced_off():
    rng, y = np.random.default_rng(0), np.tile([0] * 17 + [1, 2, 3], 30)
    X = np.c_[rng.normal(size=600) + 50 * (y % 3), y == 3]
    assert held_out(X, y, np.arange(600) < 300) > 0.99


def test_a_pickle_keeps_the_fences():
    model, far = RelevanceMetric(random_state=0).fit(*WINE), WINE[0][:3] * 1e6
    assert_array_equal(pickle.loads(pickle.dumps(model)).transform(far), model.transform(10 * far))
