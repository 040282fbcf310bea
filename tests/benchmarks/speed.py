"""Processor time and peak memory of the metric and the map, on the cylinder unless said."""

import numpy as np
from minisom import MiniSom
from sklearn.neighbors import NeighborhoodComponentsAnalysis

from relviz import RelevanceMetric, SelfOrganizingMap
from relviz.datasets import Cylinder
from tests.benchmarks.measure import Row, peak_megabytes, seconds

WIDE_MAP = """
import numpy as np
from relviz import SelfOrganizingMap
rng = np.random.default_rng(0)
y = np.arange(9000) % 10
X = rng.normal(size=(9000, 122)) + 0.3 * rng.normal(size=(10, 122))[y]
SelfOrganizingMap(metric="relevance", random_state=0).fit(X, y).predict(X)
"""


def run(tables):
    yield fit_against_nca()
    yield from online_rules()
    yield from batch_map()
    yield growth()
    peak = peak_megabytes(WIDE_MAP)
    work = "Peak memory, relevance map on 9,000 x 122, 10 classes"
    yield Row(work, f"{peak:.0f} MB", "", "< 500 MB", peak < 500)


def faster(work, ours, peer_name, peer, target):
    cells = f"{ours:.3f} s: {peer / ours:.3g} x as fast", f"{peer_name} {peer:.2f} s"
    return Row(work, *cells, f"≥ {target} x", peer / ours >= target)


def fit_seconds(n_samples, repeats=3):
    X, y = Cylinder().sample(n_samples, random_state=0)
    return seconds(lambda: RelevanceMetric(random_state=0).fit(X, y), repeats)


def fit_against_nca():
    X, y = Cylinder().sample(5000, random_state=0)
    nca = seconds(lambda: NeighborhoodComponentsAnalysis(random_state=0).fit(X, y), repeats=1)
    return faster("RelevanceMetric.fit, 5,000 x 3", fit_seconds(5000), "NCA", nca, 100)


def minisom(X, **settings):
    som = MiniSom(10, 10, X.shape[1], random_seed=0, **settings)
    som.random_weights_init(X)
    return som


def online_rules():
    X, y = Cylinder().sample(10_000, random_state=0)
    peer = seconds(lambda: minisom(X, sigma=5).train(X, 10_000, random_order=True))
    som = seconds(lambda: SelfOrganizingMap(rule="online", n_iter=10_000, random_state=0).fit(X))
    yield faster("Online Euclidean map, 10 x 10, 10,000 steps", som, "MiniSom", peer, 2)
    rule = seconds(lambda: RelevanceMetric("online", n_iter=100_000, random_state=0).fit(X, y))
    cells = f"{rule:.2f} s: {rule / peer:.2g} x the time", f"10,000 MiniSom steps {peer:.2f} s"
    yield Row("Online rule, 100,000 steps", *cells, "≤ 3.5 x", rule / peer <= 3.5)


def batch_map():
    """MiniSom's width falls to a third of its start, so 2.4 ends near our 0.8."""
    X, _ = Cylinder().sample(10_000, random_state=0)
    ours, peer = (
        SelfOrganizingMap(n_iter=15, random_state=0),
        minisom(X, sigma=2.4, learning_rate=1),
    )
    peer_time = seconds(lambda: peer.train_batch_offline(X, 15), repeats=1)
    work = "Batch Euclidean map, 15 epochs, 10,000 x 3"
    yield faster(work, seconds(lambda: ours.fit(X)), "MiniSom", peer_time, 40)
    error = np.linalg.norm(X - ours.codebook_[ours.predict(X)], axis=1).mean()
    peer_error = peer.quantization_error(X)
    cells = f"{error:.3f}", f"MiniSom {peer_error:.3f}", "at most 2 % above"
    yield Row("Quantization error of that map", *cells, bool(error <= 1.02 * peer_error))


def growth():
    small, large = fit_seconds(20_000), fit_seconds(200_000, repeats=1)
    cells = f"{large:.1f} s: {large / small:.1f} x the time", f"20,000 rows {small:.2f} s"
    return Row("RelevanceMetric.fit, 200,000 rows", *cells, "≤ 15 x", large / small <= 15)
