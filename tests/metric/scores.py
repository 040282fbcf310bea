"""How a metric compares with the cylinder's truth, and a table that is hard to learn from."""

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


def weak_columns(n, seed):
    """Two classes of four clusters each, in eight hidden factors that 60 noisy columns mix."""
    rng, y = np.random.default_rng(seed), np.arange(n) % 2
    clusters, mixing = 0.8 * rng.normal(size=(8, 8)), rng.normal(size=(8, 60))
    factors = clusters[rng.integers(4, size=n) + 4 * y] + rng.normal(size=(n, 8))
    return factors @ mixing + rng.normal(0, 1.5, (n, 60)), y
