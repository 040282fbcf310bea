"""All-pairs geodesics beside single ones: how well they agree, and what a pair costs."""

from time import process_time

import numpy as np
from sklearn.datasets import load_digits, load_wine
from sklearn.ensemble import RandomForestClassifier
from sklearn.naive_bayes import GaussianNB

from relviz import FisherMetric, RelevanceMetric
from relviz.datasets import Cylinder
from tests.benchmarks.measure import Row

ROWS, PAIRS = 60, 100


def cases(rng):
    X, y = Cylinder().sample(2000, random_state=7)
    angles, radii = rng.uniform(0, 2 * np.pi, ROWS), rng.choice([0.7, 1, 1.4], (ROWS, 1))
    contours = radii * np.c_[np.cos(angles), np.sin(angles), 0 * angles]
    yield "the cylinder's contours", RelevanceMetric(random_state=7).fit(X, y), contours
    yield "a narrow class", FisherMetric(GaussianNB()).fit(X, np.abs(X[:, 0]) < 0.05), X
    X, y = load_wine(return_X_y=True)
    yield "wine, naive Bayes", FisherMetric(GaussianNB()).fit(X, y), X
    yield "wine, a forest", FisherMetric(RandomForestClassifier(random_state=7)).fit(X, y), X
    X, y = load_digits(return_X_y=True)
    yield "digits", RelevanceMetric(random_state=7).fit(X, y), X


def rows():
    rng = np.random.default_rng(7)
    for name, metric, X in cases(rng):
        points = rng.permutation(X)[:ROWS]
        i, j = rng.permutation(np.transpose(np.triu_indices(ROWS, 1)))[:PAIRS].T
        start = process_time()
        single = [metric.geodesic(a, b)[1] for a, b in zip(points[i], points[j], strict=True)]
        middle = process_time()
        ratios = metric.pairwise_distances(points, method="geodesic")[i, j] / single
        a_pair = (process_time() - middle) / (ROWS * (ROWS - 1) / 2)
        errors = np.abs(ratios - 1)
        yield Row(
            f"All-pairs geodesics, {name}",
            f"{np.quantile(errors, 0.95):.0%} off at the 95th percentile, {errors.max():.0%} at "
            f"worst; {1e3 * a_pair:.1f} ms a pair",
            f"`geodesic`, {1e3 * (middle - start) / PAIRS:.0f} ms",
            "within 10 %",
            bool(errors.max() <= 0.1),
        )
