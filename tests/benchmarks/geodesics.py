"""All-pairs geodesics beside single ones: how well they agree, and what a table costs."""

from time import process_time

import numpy as np
import pandas as pd
from sklearn.datasets import load_breast_cancer, load_digits, load_wine, make_friedman1, make_moons
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.svm import SVR

from relviz import FisherMetric, RelevanceMetric
from relviz.datasets import Cylinder
from tests.benchmarks.measure import Row

SIZES, PAIRS, SEED = (60, 300), 100, 23


def cases():
    forest = FisherMetric(RandomForestClassifier(30, random_state=SEED))
    boosted = FisherMetric(HistGradientBoostingClassifier(max_iter=30))
    X, y = Cylinder().sample(1300, random_state=SEED)
    moons = make_moons(1300, noise=0.25, random_state=SEED)
    yield "the cylinder", RelevanceMetric(random_state=SEED), X, y
    yield "a narrow class", FisherMetric(GaussianNB()), X, np.abs(X[:, 0]) < 0.05
    yield "moons, a network", FisherMetric(MLPClassifier((20, 20), random_state=SEED)), *moons
    yield "Friedman's hill, SVR", FisherMetric(SVR()), *make_friedman1(400, 5, random_state=SEED)
    yield "wine, naive Bayes", FisherMetric(GaussianNB()), *load_wine(return_X_y=True)
    yield "digits", RelevanceMetric(random_state=SEED), *load_digits(return_X_y=True)
    yield "the cylinder, a forest", forest, X, y
    yield "breast cancer, a forest", forest, *load_breast_cancer(return_X_y=True)
    yield "moons, neighbours", FisherMetric(KNeighborsClassifier(15)), *moons
    frame = pd.DataFrame({"x": X[:, 0], "y": pd.qcut(X[:, 1], 4, list("abcd")), "z": X[:, 2]})
    yield "categories, boosted", boosted, frame[:600], y[:600]


def gaps(metric, points, rng):
    """The seconds for all pairs, and how far off some are. Half of those are close pairs."""
    start, n = process_time(), len(points)
    D = metric.pairwise_distances(points, method="geodesic")
    seconds, i = process_time() - start, rng.integers(n, size=PAIRS)
    ranks = rng.integers(1, np.resize([n, n // 10], PAIRS))
    j, rows = D[i].argsort()[np.arange(PAIRS), ranks], getattr(points, "iloc", points)
    single = [metric.geodesic(rows[a], rows[b])[1] for a, b in zip(i, j, strict=True)]
    return seconds, np.abs(D[i, j] / single - 1)


def run(tables):
    rng = np.random.default_rng(SEED)
    for name, metric, X, y in cases():
        new, known = np.split(rng.permutation(len(y)), [len(y) * 3 // 13])
        metric.fit(X.take(known, axis=0), y[known])
        samples = [("new", new[:n]) for n in np.unique(np.minimum(SIZES, len(new)))]
        for kind, rows in ("training", known[: SIZES[-1]]), *samples:
            seconds, errors = gaps(metric, X.take(rows, axis=0), rng)
            yield Row(
                f"All-pairs geodesics, {name}, {len(rows)} {kind} rows",
                f"{np.quantile(errors, 0.95):.0%} off at the 95th percentile, "
                f"{errors.max():.0%} at worst; {seconds:.1f} s",
                "`geodesic`",
                "within 10 %",
                bool(errors.max() <= 0.1),
            )
