"""Held-out accuracy: 5-NN in the learned metric beside LDA, NCA and Euclidean distance.

Every table is cut to 1,000 rows, and is used as it is and with 20 columns of noise. Every method
sees the same five stratified folds, standardised on their training rows. The unseen tables have 600
rows and three folds.
"""

import warnings

import numpy as np
from sklearn import datasets
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import StratifiedKFold, train_test_split
from sklearn.neighbors import KNeighborsClassifier, NeighborhoodComponentsAnalysis
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import relviz
from relviz import RelevanceMetric, RelevanceMetricCV
from relviz.datasets import Spirals, Torus
from tests.benchmarks import unseen
from tests.benchmarks.measure import Row
from tests.metric.scores import weak_columns

BUILT_IN = ("iris", "wine", "breast_cancer", "digits")
# The targets' tables. Any others in the folder are reported after them, apart.
NAMED = ("ionosphere", "letter", "satimage", "seeds")
MOST_ROWS, NOISE_COLUMNS, FOLDS = 1000, 20, 5
UNSEEN_ROWS, UNSEEN_FOLDS = 600, 3


def run(tables):
    built_in = {name: getattr(datasets, f"load_{name}")(return_X_y=True) for name in BUILT_IN}
    extra = dict(labelled_tables(tables)) if tables else {}
    named = {name: table for name, table in extra.items() if name.startswith(NAMED)}
    others = {name: table for name, table in extra.items() if name not in named}
    yield from neighbour_rows(built_in | named, "tables", least_lead=2.5)
    if others:
        yield from neighbour_rows(others, "further tables")
    yield from neighbour_rows(unseen.tables(), "unseen tables", 7, UNSEEN_ROWS, UNSEEN_FOLDS)
    yield weak_row()
    yield from world_rows()


def labelled_tables(folder):
    """The complete rows and numeric columns of each table that has a column of classes."""
    for path in sorted(folder.rglob("*")):
        if path.suffix not in (".csv", ".tsv", ".data", ".txt", ".xlsx"):
            continue
        try:
            frame = relviz.read_table(path)
        except ValueError:
            continue
        if any(str(name).startswith("y_") for name in frame):
            continue
        # The classes are in the first column if that is text with few values, else in the last.
        first_is_text = frame.dtypes.iloc[0].kind not in "biuf"
        target = frame.columns[0 if first_is_text and frame.iloc[:, 0].nunique() <= 30 else -1]
        features = frame.drop(columns=target).select_dtypes("number")
        complete = features.notna().all(axis=1) & frame[target].notna()
        X, y = features[complete].to_numpy(float), frame[target][complete].astype(str)
        counts = y.value_counts()
        if X.shape[1] and 2 <= len(counts) <= 30 and counts.min() >= FOLDS:
            yield path.stem, (X, y.to_numpy(str))


def variants(tables, most_rows):
    for name, (X, y) in tables.items():
        if len(X) > most_rows:
            X, _, y, _ = train_test_split(X, y, train_size=most_rows, stratify=y, random_state=0)
        noise = np.random.default_rng(0).standard_normal((len(X), NOISE_COLUMNS))
        yield name, X, y
        yield f"{name} + noise", np.hstack([X, noise]), y


def accuracy(predict, X, y, folds):
    """The mean held-out accuracy, in percent, of `predict(X_train, y_train, X_test, y_test)`."""
    scores = []
    for train, test in StratifiedKFold(folds, shuffle=True, random_state=0).split(X, y):
        Z = StandardScaler().fit(X[train]).transform(X)
        with warnings.catch_warnings(action="ignore"):  # the peers warn of collinear columns
            scores.append(predict(Z[train], y[train], Z[test], y[test]))
    return 100 * np.mean(scores)


def scorer(*steps):
    return lambda X, y, X_test, y_test: make_pipeline(*steps).fit(X, y).score(X_test, y_test)


def neighbour_rows(tables, title, least_lead=None, most_rows=MOST_ROWS, folds=FOLDS):
    precomputed = KNeighborsClassifier(metric="precomputed")
    methods = [
        scorer(RelevanceMetricCV(random_state=0), precomputed),
        scorer(RelevanceMetric(random_state=0), precomputed),
        scorer(LinearDiscriminantAnalysis(), KNeighborsClassifier()),
        scorer(NeighborhoodComponentsAnalysis(random_state=0), KNeighborsClassifier()),
        scorer(KNeighborsClassifier()),
    ]

    def cells(tuned, plain, lda, nca, euclidean):
        ours = f"{tuned:.1f} (untuned {plain:.1f})"
        return ours, f"LDA {lda:.1f}, NCA {nca:.1f}, Euclidean {euclidean:.1f}"

    results = {}
    for name, X, y in variants(tables, most_rows):
        results[name] = [accuracy(method, X, y, folds) for method in methods]
        yield Row(f"5-NN accuracy, {name}", *cells(*results[name]))
    means = np.mean(list(results.values()), axis=0)
    lead = means[0] - max(means[2:4])
    ours, peer = cells(*means)
    target = (f"≥ {least_lead} points ahead", bool(lead >= least_lead)) if least_lead else ()
    work = f"5-NN accuracy, mean of {len(tables)} {title}"
    yield Row(work, f"{ours}: {lead:+.1f} on the better peer", peer, *target)
    gap, worst = min((scores[0] - scores[4], name) for name, scores in results.items())
    target = ("never more than 2 below", bool(gap >= -2)) if least_lead else ()
    yield Row(
        f"5-NN accuracy, worst of those {title}", f"{gap:+.1f} ({worst})", "Euclidean", *target
    )


def weak_row():
    """Each table has 200 rows to learn from and 2,000 to score."""
    ours = scorer(RelevanceMetricCV(random_state=0), KNeighborsClassifier(metric="precomputed"))
    plain, leads = scorer(StandardScaler(), KNeighborsClassifier()), []
    for seed in range(20, 40):
        X, y = weak_columns(2200, seed)
        split = X[:200], y[:200], X[200:], y[200:]
        leads.append(100 * (ours(*split) - plain(*split)))
    work = "5-NN accuracy, 20 tables of 200 x 60 weak, correlated columns"
    cells = f"mean {np.mean(leads):+.1f}, worst {min(leads):+.1f}", "Euclidean"
    return Row(work, *cells, "never more than 2 below", bool(min(leads) >= -2))


def world_rows():
    """The median of five fits to 2,000 rows, scored on 5,000 others."""
    for world in (Spirals(), Torus()):
        fresh, cells = world.sample(5000, random_state=999), []
        for k in (8, 32, "auto"):
            models = (RelevanceMetric(n_neurons=k, random_state=seed) for seed in range(5))
            scores = [m.fit(*world.sample(2000, m.random_state)).score(*fresh) for m in models]
            cells.append(f"{100 * np.median(scores):.1f}")
        best = 100 * np.mean(world.predict(fresh[0]) == fresh[1])
        work = f"Accuracy on {world} with 8, 32 and automatic neurons"
        yield Row(work, ", ".join(cells), f"the true posterior {best:.1f}")
