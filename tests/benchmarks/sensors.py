"""LandmarkSelector beside the best variant of PySensors, on tables of many outputs."""

import warnings
from contextlib import suppress
from itertools import product

import numpy as np
from pysensors import SSPOR, basis, optimizers
from sklearn import datasets
from sklearn.model_selection import KFold
from sklearn.preprocessing import scale

from relviz import LandmarkSelector
from tests.benchmarks.landmarks import SHARES, regression_tables
from tests.benchmarks.measure import Row, peak_megabytes

BUNDLED = ("breast_cancer", "diabetes", "digits", "wine")
NOISES = (0.01, 0.1, 1)  # tried beside the library's own choice


def run(folder):
    tables = {name: getattr(datasets, f"load_{name}")().data for name in BUNDLED}
    if folder:
        tables |= {name: Y for name, _, Y in regression_tables(folder)}
    results = []
    for name, Y in tables.items():
        counts = [max(1, round(share * Y.shape[1])) for share in SHARES]
        results += [ratios(scale(Y), count) for count in counts]
        usual, tuned = (", ".join(f"{r:.3f}" for r in row) for row in np.transpose(results[-3:]))
        work = f"{name}: RMSE / PySensors' best at {counts} of {Y.shape[1]} outputs"
        yield Row(work, usual, f"with its noise tuned too: {tuned}")
    usual, tuned = (f"mean {r.mean():.3f}, worst {r.max():.3f}" for r in np.transpose(results))
    yield Row(f"All {len(results)} cases", usual, f"with its noise tuned too: {tuned}")
    for rows in (300, 1000):
        peak = peak_megabytes(
            "from relviz import LandmarkSelector, datasets\n"
            f"Y = datasets.make_landmarks('paper', {rows}, 50, 20_000, random_state=0).Y\n"
            "model = LandmarkSelector().fit(Y)\nmodel.inverse_transform(model.transform(Y))"
        )
        yield Row(f"Peak memory, selecting among 20,000 outputs on {rows:,} rows", f"{peak:.0f} MB")


def ratios(Y, count):
    """Our RMSE over five unshuffled folds, over that of the peer's best variant on those folds."""
    ours, theirs = 0, {}
    for train, test in KFold(5).split(Y):
        known, new = (Y[rows] - Y[train].mean(axis=0) for rows in (train, test))
        model = LandmarkSelector(count).fit(known)
        ours += np.sum((model.inverse_transform(model.transform(new)) - new) ** 2)
        with warnings.catch_warnings(action="ignore"):
            for variant, rebuilt in peer_variants(known, new, count):
                theirs.setdefault(variant, []).append(np.sum((rebuilt - new) ** 2))
    totals = {variant: sum(errors) for variant, errors in theirs.items() if len(errors) == 5}
    usual = [error for (*_, noise), error in totals.items() if noise is None]
    return np.sqrt(ours / np.nanmin(usual)), np.sqrt(ours / np.nanmin([*totals.values()]))


def peer_variants(known, new, count):
    """The held-out rows, as rebuilt by each basis, optimiser and reconstruction."""
    most = min(known.shape) - 1
    sizes = sorted({min(n, most) for n in (max(1, count // 2), count, 2 * count, most)})
    kinds = [(basis.Identity, None), *product((basis.SVD, basis.RandomProjection), sizes)]
    for (kind, size), two_point in product(kinds, (False, True)):
        modes = kind(size, random_state=0) if size else kind(min(len(known), 500))
        optimizer = optimizers.TPGR(count) if two_point else optimizers.QR()
        model = SSPOR(modes, optimizer, count).fit(known, quiet=True, seed=0)
        measured = new[:, model.selected_sensors]
        for method, noise in [("unregularized", None), *product([None], (None, *NOISES))]:
            with suppress(np.linalg.LinAlgError):
                rebuilt = model.predict(measured, method, noise=noise)
                yield (kind, size, two_point, method, noise), rebuilt
