"""Processor time of the metric, on the cylinder unless said."""

import tracemalloc

import numpy as np
from minisom import MiniSom
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import NeighborhoodComponentsAnalysis

from relviz import FisherMetric, LinearMetric, RelevanceMetric
from relviz.datasets import Cylinder
from relviz.metric import Section
from tests.benchmarks.measure import Row, seconds


def run(tables):
    yield fit_against_nca()
    yield online_rule()
    yield growth(
        "200,000 rows", "20,000 rows", *(Cylinder().sample(n, 0) for n in (200_000, 20_000))
    )
    yield growth("2,000 x 10, 300 classes", "30 classes", clusters(300), clusters(30))
    yield from geodesics()
    yield from (wide_logistic(d) for d in (100, 1000))
    yield wide_linear_map()


def fit_seconds(X, y, repeats=3):
    return seconds(lambda: RelevanceMetric(random_state=0).fit(X, y), repeats)


def fit_against_nca():
    X, y = Cylinder().sample(5000, random_state=0)
    nca = seconds(lambda: NeighborhoodComponentsAnalysis(random_state=0).fit(X, y), repeats=1)
    ours = fit_seconds(X, y)
    cells = f"{ours:.3f} s: {nca / ours:.0f} x as fast", f"NCA {nca:.1f} s"
    return Row("RelevanceMetric.fit, 5,000 x 3", *cells, "≥ 100 x", nca / ours >= 100)


def online_rule():
    X, y = Cylinder().sample(10_000, random_state=0)
    som = MiniSom(10, 10, 3, sigma=5, random_seed=0)
    peer = seconds(lambda: som.train(X, 10_000, random_order=True))
    ours = seconds(lambda: RelevanceMetric("online", n_iter=100_000, random_state=0).fit(X, y))
    cells = f"{ours:.2f} s: {ours / peer:.2g} x the time", f"10,000 MiniSom steps {peer:.2f} s"
    return Row("Online rule, 100,000 steps", *cells, "≤ 3.5 x", ours / peer <= 3.5)


def clusters(n_classes):
    rng, y = np.random.default_rng(0), np.arange(2000) % n_classes
    return rng.normal(size=(2000, 10)) + rng.normal(size=(n_classes, 10))[y], y


def growth(large_name, small_name, large_table, small_table):
    """The large table is ten times the small one, in rows or in classes."""
    large, small = fit_seconds(*large_table, repeats=1), fit_seconds(*small_table)
    cells = f"{large:.1f} s: {large / small:.1f} x the time", f"{small_name} {small:.2f} s"
    return Row(f"RelevanceMetric.fit, {large_name}", *cells, "≤ 15 x", large / small <= 15)


def geodesics():
    metric = RelevanceMetric(random_state=0).fit(*Cylinder().sample(5000, random_state=0))
    section = Section(metric, through=[0, 0, 0])
    curve = seconds(lambda: metric.geodesic([1.5, 0, 0], [-1.5, 0, 0]))
    yield Row("A geodesic half way round the cylinder", f"{1000 * curve:.0f} ms")
    probe = seconds(lambda: (section.distances([1.5, 0]), section.geodesic([1.5, 0], [-1.5, 0])))
    yield Row("The same on a slice, with distances to 41 x 41 points", f"{1000 * probe:.0f} ms")


def wide(n_features):
    X = np.random.default_rng(0).normal(size=(200, n_features))
    return X, X[:, :10].sum(axis=1) > 0


def wide_logistic(d):
    small, large = (
        seconds(lambda table=table: FisherMetric(LogisticRegression()).fit(*table))
        for table in (wide(d), wide(10 * d))
    )
    cells = f"{large:.2f} s: {large / small:.1f} x the time", f"200 x {d:,} {small:.3f} s"
    name = f"FisherMetric.fit, logistic regression, 200 x {10 * d:,}"
    return Row(name, *cells, "≤ 15 x", large / small <= 15)


def wide_linear_map():
    table = wide(10_000)
    tracemalloc.start()
    LinearMetric().fit(*table)
    peak = tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()
    cells = f"{peak:.0f} MB at the peak", f"X is {table[0].nbytes / 1e6:.0f} MB"
    return Row("LinearMetric.fit, 200 x 10,000", *cells, "≤ 500 MB", peak <= 500)
