"""Estimators that release 0.1.0 fitted and pickled load, and answer as they did."""

import lzma
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

import relviz
from tests.released.answers import answers
from tests.released.files import recorded

FITS = pickle.loads(lzma.decompress((Path(__file__).parent / "estimators.pickle.xz").read_bytes()))
ATTRIBUTES = recorded("api")["attributes"]

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")


def table(kept):
    return pd.DataFrame(kept) if isinstance(kept, dict) else kept


@pytest.mark.parametrize("name", FITS)
def test_it_answers_as_it_did_and_again_after_a_new_pickle(name):
    fit = FITS[name]
    loaded = pickle.loads(fit["pickle"])
    assert type(loaded) is getattr(relviz, type(loaded).__name__)
    for model in (loaded, pickle.loads(pickle.dumps(loaded))):
        attributes = ATTRIBUTES[type(model).__name__].split()
        found = answers(model, table(fit["X"]), table(fit["y"]), attributes)
        for what, released in fit["answers"].items():
            if released.dtype.kind == "f":
                np.testing.assert_allclose(found[what], released, 1e-5, 1e-7, err_msg=what)
            else:
                np.testing.assert_array_equal(found[what], released, err_msg=what)


@pytest.mark.parametrize("name", ["metric", "metric online", "tuned metric"])
def test_a_metric_finds_geodesics_and_serves_a_new_map(name):
    metric, X = pickle.loads(FITS[name]["pickle"]), table(FITS[name]["X"])
    straight = metric.pairwise_distances(X)
    assert (metric.pairwise_distances(X, method="geodesic") <= straight + 1e-9).all()
    assert 0 < metric.geodesic(*np.asarray(X)[:2])[1] < 1.5 * straight[0, 1]
    assert relviz.SelfOrganizingMap((2, 2), metric, "online", 20).fit(X).metric_ is metric


@pytest.mark.parametrize("name", ["metric online", "tuned metric", "map in a world", "landmarks"])
def test_it_can_be_cloned_and_fitted_again(name):
    model = pickle.loads(FITS[name]["pickle"])
    X, y = relviz.datasets.Slab().sample(40, 0)
    y = X * [1, 2, 3] if name == "landmarks" else y
    assert repr(clone(model)) == repr(model)
    assert clone(model).fit(X, y).score(X, y) == model.fit(X, y).score(X, y)


def test_they_load_in_a_process_that_has_not_imported_relviz():
    load = "import pickle, sys; print(len([*map(pickle.loads, pickle.load(sys.stdin.buffer))]))"
    kept = pickle.dumps([fit["pickle"] for fit in reversed(FITS.values())])
    run = subprocess.run([sys.executable, "-c", load], input=kept, capture_output=True, check=False)
    assert run.stdout.strip() == str(len(FITS)).encode(), run.stderr.decode()
