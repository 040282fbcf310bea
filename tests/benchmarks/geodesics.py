"""All-pairs geodesics beside single ones: how well they agree, and what a table costs."""

from time import process_time

import numpy as np
from sklearn.datasets import load_digits, load_wine
from sklearn.ensemble import RandomForestClassifier
from sklearn.naive_bayes import GaussianNB

from relviz import FisherMetric, RelevanceMetric
from relviz.datasets import Cylinder
from tests.benchmarks.measure import Row

SIZES, PAIRS = (60, 300, 2000), 100


def cases():
    X, y = Cylinder().sample(2000, random_state=11)
    yield "the cylinder", RelevanceMetric(random_state=11).fit(X, y), X
    yield "a narrow class", FisherMetric(GaussianNB()).fit(X, np.abs(X[:, 0]) < 0.05), X
    X, y = load_wine(return_X_y=True)
    yield "wine, naive Bayes", FisherMetric(GaussianNB()).fit(X, y), X
    yield "wine, a forest", FisherMetric(RandomForestClassifier(random_state=11)).fit(X, y), X
    X, y = load_digits(return_X_y=True)
    yield "digits", RelevanceMetric(random_state=11).fit(X, y), X
    X, y = Cylinder().sample(2000, random_state=11)
    forest = RandomForestClassifier(30, random_state=11)
    yield "the cylinder, a forest", FisherMetric(forest).fit(X, y), X


def gaps(metric, points, rng):
    """The seconds for all pairs, and how far off some are. Half of those are close pairs."""
    start, n = process_time(), len(points)
    D = metric.pairwise_distances(points, method="geodesic")
    seconds, i = process_time() - start, rng.integers(n, size=PAIRS)
    ranks = rng.integers(1, np.resize([n, n // 10], PAIRS))
    j = D[i].argsort()[np.arange(PAIRS), ranks]
    single = [metric.geodesic(a, b)[1] for a, b in zip(points[i], points[j], strict=True)]
    return seconds, np.abs(D[i, j] / single - 1)


def run(tables):
    rng = np.random.default_rng(11)
    for name, metric, X in cases():
        for n in np.unique(np.minimum(SIZES, len(X))):
            seconds, errors = gaps(metric, rng.permutation(X)[:n], rng)
            yield Row(
                f"All-pairs geodesics, {name}, {n:,} rows",
                f"{np.quantile(errors, 0.95):.0%} off at the 95th percentile, "
                f"{errors.max():.0%} at worst; {seconds:.1f} s",
                "`geodesic`",
                "within 10 %",
                bool(errors.max() <= 0.1),
            )
