"""How a metric or a map compares with the cylinder's truth, on fresh points."""

import numpy as np

from relviz import equations
from relviz.datasets import Cylinder

WORLD = Cylinder()
FRESH = WORLD.sample(10_000, random_state=999)[0]
TRUTH = WORLD.predict_proba(FRESH)


def metric_scores(model):
    J = model.metric_tensor(FRESH)
    trace = np.trace(J, axis1=1, axis2=2)
    top = np.linalg.eigh(J)[1][:, :, -1]
    radial = FRESH * [1, 1, 0] / np.hypot(*FRESH.T[:2])[:, None]
    joint = equations.joint_distribution(model.activations(FRESH), TRUTH)
    lost = equations.kl_divergence(TRUTH, model.predict_proba(FRESH)).mean()
    return {
        "information": equations.mutual_information(joint) / WORLD.information,
        "gain": 1 - lost / WORLD.information,
        "z share": J[:, 2, 2].sum() / trace.sum(),
        "angle": np.degrees(np.arccos(np.median(np.abs((top * radial).sum(axis=1))))),
        "size": trace.sum() / np.square(WORLD.metric_factor(FRESH)).sum(),
    }


def map_scores(som):
    winners, truth = som.predict(FRESH[:4000]), TRUTH[:4000]
    return {
        "score": equations.map_information(winners, truth, som.shape) / WORLD.information,
        "smoothed": equations.map_information(winners, truth, som.shape, 1) / WORLD.information,
        "z spread": som.codebook_[:, 2].std(),
    }
