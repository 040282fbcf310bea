"""The first paper's Fig. 1, and harder worlds, on several seeds against the known truth."""

from functools import cache

import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer, load_digits, load_iris, load_wine

from relviz import RelevanceMetric, equations
from relviz.datasets import Spirals, Torus
from tests.metric.scores import WORLD, metric_scores

SEEDS = range(3)
each_seed = pytest.mark.parametrize("seed", SEEDS)


@cache
def metric(rule, seed, **settings):
    if rule != "likelihood":
        settings |= {"n_neurons": 8, "sigma": 0.5}
    return RelevanceMetric(rule, random_state=seed, **settings).fit(*WORLD.sample(10_000, seed))


@each_seed
@pytest.mark.parametrize("rule", ["online", "batch"])
def test_fig_1_by_mutual_information(rule, seed):
    scores = metric_scores(metric(rule, seed))
    assert scores["information"] >= 0.53
    assert scores["z share"] <= 0.025
    assert scores["angle"] <= 22


@each_seed
def test_fig_1_by_likelihood(seed):
    scores = metric_scores(metric("likelihood", seed))
    assert scores["gain"] >= 0.95
    assert scores["z share"] <= 0.005
    assert scores["angle"] <= 12
    assert 0.8 <= scores["size"] <= 1.2


def test_eq_5_as_printed_keeps_much_of_z():
    assert metric_scores(metric("paper", 0))["z share"] > 0.05


def test_without_weight_decay_the_centres_fly_apart():
    assert np.abs(metric("batch", 0).centers_).max() < 4
    assert np.abs(metric("batch", 0, weight_decay=0).centers_).max() > 15


def gain(model, world):
    """The share of I(C;X) that the model's p(c|x) attains on fresh points."""
    X = world.sample(3000, 999)[0]
    lost = equations.kl_divergence(world.predict_proba(X), model.predict_proba(X)).mean()
    return 1 - lost / world.information


@each_seed
def test_more_neurons_do_no_worse_on_spirals(seed):
    rows = Spirals().sample(1000, seed)
    few, many = (RelevanceMetric(n_neurons=k, random_state=seed).fit(*rows) for k in (8, 32))
    assert gain(many, Spirals()) > max(gain(few, Spirals()), 0.85)


@each_seed
def test_the_defaults_find_the_hole_of_a_torus(seed):
    model = RelevanceMetric(random_state=seed).fit(*Torus().sample(3000, seed))
    assert gain(model, Torus()) > 0.82
    assert model.predict([[0, 0, 0], [1.3, 0, 0], [0, -1.3, 0], [0, 0, 2]]).tolist() == [1, 0, 0, 1]


@each_seed
@pytest.mark.parametrize("load", [load_iris, load_wine, load_breast_cancer, load_digits])
def test_the_online_rule_keeps_what_it_has_learned_of_a_real_table(load, seed):
    X, y = load(return_X_y=True)
    model = RelevanceMetric("online", record=True, random_state=seed).fit(X, y)
    scores = np.array([model.at(k).score(X, y) for k in range(len(model.history_))])
    assert (np.maximum.accumulate(scores) - scores).max() < 0.1
    assert scores[-1] > 0.93 and model.information_ > model.at(0).information_
