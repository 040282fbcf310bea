"""The map beside MiniSom: held-out accuracy, processor time, quantization error and memory.

Each table is cut to 1,000 rows, and is used as it is and with 20 columns of noise. Both maps are
10 x 10, see the same five stratified folds, and are read by majority vote.
"""

import numpy as np
from minisom import MiniSom
from sklearn import datasets
from sklearn.model_selection import StratifiedKFold, train_test_split
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import StandardScaler

from relviz import SelfOrganizingMap, explore
from relviz.datasets import Cylinder
from tests.benchmarks.measure import Row, peak_megabytes, seconds
from tests.som.scores import map_scores

TABLES = ("iris", "wine", "breast_cancer", "digits")
WIDE_MAP = """
import numpy as np
from relviz import SelfOrganizingMap
rng = np.random.default_rng(0)
y = np.arange(9000) % 10
X = rng.normal(size=(9000, 122)) + 0.3 * rng.normal(size=(10, 122))[y]
SelfOrganizingMap(metric="relevance", random_state=0).fit(X, y).predict(X)
"""


def run(tables):
    yield from accuracy()
    yield from speed()
    yield figure_2()
    yield many_classes()
    taken = seconds(lambda: explore.som(metric="forest").close(), repeats=1)
    yield Row("explore.som on the cylinder, with a forest", f"{taken:.1f} s")
    yield Row("Peak memory, relevance map on 9,000 x 122", f"{peak_megabytes(WIDE_MAP):.0f} MB")


def minisom(X, **settings):
    som = MiniSom(10, 10, X.shape[1], random_seed=0, **settings)
    som.random_weights_init(X)
    return som


def minisom_accuracy(X, y, X_test, y_test):
    """A unit without hits defers to the nearest with some."""
    som = minisom(X, sigma=3, learning_rate=0.5)
    som.train(X, 10_000, random_order=True)
    votes = som.labels_map(X, y)
    units = [som.get_weights()[unit] for unit in votes]
    classes = [counts.most_common(1)[0][0] for counts in votes.values()]
    return KNeighborsClassifier(1).fit(units, classes).score(X_test, y_test)


def both_accuracies(X, y):
    scores = []
    for train, test in StratifiedKFold(5, shuffle=True, random_state=0).split(X, y):
        Z = StandardScaler().fit(X[train]).transform(X)
        ours = SelfOrganizingMap(metric="relevance", random_state=0).fit(Z[train], y[train])
        peer = minisom_accuracy(Z[train], y[train], Z[test], y[test])
        scores.append((ours.score(Z[test], y[test]), peer))
    return 100 * np.mean(scores, axis=0)


def accuracy():
    results = {}
    for name in TABLES:
        X, y = getattr(datasets, f"load_{name}")(return_X_y=True)
        if len(X) > 1000:
            X, _, y, _ = train_test_split(X, y, train_size=1000, stratify=y, random_state=0)
        noise = np.random.default_rng(0).standard_normal((len(X), 20))
        results[name] = both_accuracies(X, y)
        results[f"{name} + noise"] = both_accuracies(np.hstack([X, noise]), y)
    results["mean"] = np.mean(list(results.values()), axis=0)
    for name, (ours, peer) in results.items():
        yield Row(f"Map accuracy, {name}", f"{ours:.1f}", f"MiniSom {peer:.1f}")


def speed():
    def faster(work, ours, peer):
        return Row(work, f"{ours:.3f} s: {peer / ours:.3g} x as fast", f"MiniSom {peer:.2f} s")

    X, _ = Cylinder().sample(10_000, random_state=0)
    online = SelfOrganizingMap(rule="online", n_iter=10_000, random_state=0)
    peer = seconds(lambda: minisom(X, sigma=5).train(X, 10_000, random_order=True))
    yield faster("Online Euclidean map, 10,000 steps", seconds(lambda: online.fit(X)), peer)

    # MiniSom's width falls to a third of its start, so 2.4 ends near our 0.8.
    ours, theirs = (
        SelfOrganizingMap(n_iter=15, random_state=0),
        minisom(X, sigma=2.4, learning_rate=1),
    )
    peer = seconds(lambda: theirs.train_batch_offline(X, 15), repeats=1)
    yield faster("Batch Euclidean map, 15 epochs, 10,000 x 3", seconds(lambda: ours.fit(X)), peer)
    error = np.linalg.norm(X - ours.codebook_[ours.predict(X)], axis=1).mean()
    peer = theirs.quantization_error(X)
    yield Row("Quantization error of that map", f"{error:.3f}", f"MiniSom {peer:.3f}")


def figure_2():
    views = [explore.som(random_state=seed) for seed in range(5)]
    ours, plain = (
        np.median([map_scores(getattr(view, which))["smoothed"] for view in views])
        for which in ("model", "euclidean_model")
    )
    work = "Score of explore.som() on the cylinder, median of 5 seeds"
    return Row(work, f"{ours:.2f}", f"Euclidean map {plain:.2f}")


def many_classes():
    def time_of(n_classes):
        rng, y = np.random.default_rng(0), np.arange(2000) % n_classes
        X = rng.normal(size=(2000, 10)) + rng.normal(size=(n_classes, 10))[y]
        return seconds(lambda: explore.som(X, y).close(), repeats=1)

    few, many = time_of(25), time_of(100)
    cells = f"{many:.1f} s: {many / few:.1f} x the time", f"25 classes {few:.1f} s"
    return Row("explore.som on 2,000 x 10, 100 classes", *cells)
