"""The first paper's Fig. 2, reproduced on several seeds against the known truth."""

import numpy as np
import pytest

from relviz import SelfOrganizingMap
from tests.som.scores import WORLD, map_scores


def som(metric, seed, rule="online"):
    model = SelfOrganizingMap(metric=metric, rule=rule, random_state=seed)
    return map_scores(model.fit(*WORLD.sample(10_000, seed)))


@pytest.mark.parametrize("seed", range(3))
def test_the_relevance_map_is_a_flat_ordered_sheet(seed):
    scores = som("relevance", seed)
    assert scores["score"] >= 0.94
    assert scores["smoothed"] >= 0.70
    assert scores["z spread"] <= 0.2


def test_it_has_a_fair_euclidean_rival():
    assert 0.65 <= np.median([som("euclidean", seed)["score"] for seed in range(3)]) < 0.8


def test_the_map_as_printed_is_worse_than_the_euclidean():
    assert som("relevance", 0, "paper")["score"] < 0.65
