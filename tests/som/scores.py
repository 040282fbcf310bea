"""How a map compares with the cylinder's truth, on fresh points."""

from relviz import equations
from relviz.datasets import Cylinder

WORLD = Cylinder()
FRESH = WORLD.sample(4000, random_state=999)[0]
TRUTH = WORLD.predict_proba(FRESH)


def map_scores(som):
    winners = som.predict(FRESH)
    return {
        "score": equations.map_information(winners, TRUTH, som.shape) / WORLD.information,
        "smoothed": equations.map_information(winners, TRUTH, som.shape, 1) / WORLD.information,
        "z spread": som.codebook_[:, 2].std(),
    }
