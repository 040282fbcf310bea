"""The first paper's two figures, reproduced on several seeds against the known truth."""

from functools import cache

import numpy as np
import pytest
from sklearn.frozen import FrozenEstimator

from relviz import RelevanceMetric, SelfOrganizingMap
from tests.estimators.scores import WORLD, map_scores, metric_scores

SEEDS = range(3)
each_seed = pytest.mark.parametrize("seed", SEEDS)


@cache
def metric(rule, seed, **settings):
    if rule != "likelihood":
        settings |= {"n_neurons": 8, "sigma": 0.5}
    return RelevanceMetric(rule, random_state=seed, **settings).fit(*WORLD.sample(10_000, seed))


def som(source, seed, rule="online"):
    model = SelfOrganizingMap(metric=source, rule=rule, random_state=seed)
    return map_scores(model.fit(*WORLD.sample(10_000, seed)))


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


@each_seed
def test_fig_2_in_the_relevance_metric(seed):
    scores = som(FrozenEstimator(metric("likelihood", seed)), seed)
    assert scores["score"] >= 0.94
    assert scores["smoothed"] >= 0.70
    assert scores["z spread"] <= 0.2


def test_fig_2_has_a_fair_euclidean_rival():
    assert 0.65 <= np.median([som("euclidean", seed)["score"] for seed in SEEDS]) < 0.8


def test_the_map_as_printed_is_worse_than_the_euclidean():
    assert som(FrozenEstimator(metric("likelihood", 0)), 0, "paper")["score"] < 0.65
