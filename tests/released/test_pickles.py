"""Estimators that the releases fitted and pickled load, and answer as they did."""

import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

import relviz
from tests.released.answers import answers
from tests.released.files import RELEASES, fits, recorded

FITS = {(release, name): fit for release in RELEASES for name, fit in fits(release).items()}
if pd.__version__ < "3":  # which cannot open the text labels that pandas 3 has pickled
    FITS = {key: fit for key, fit in FITS.items() if b"StringDtype" not in fit["pickle"]}

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")


def named(*names):
    """The fits of those names in every release, before and after use."""
    keys = [key for key in FITS if key[1].removesuffix(", used") in names]
    return [pytest.param(key, id="-".join(key)) for key in keys]


def table(kept):
    return pd.DataFrame(kept) if isinstance(kept, dict) else kept


@pytest.mark.parametrize(("release", "name"), FITS)
def test_it_answers_as_it_did_and_again_after_a_new_pickle(release, name):
    fit, known = FITS[release, name], recorded(release, "api")["attributes"]
    loaded = pickle.loads(fit["pickle"])
    assert type(loaded) is getattr(relviz, type(loaded).__name__)
    for model in (loaded, pickle.loads(pickle.dumps(loaded))):
        attributes = [*known[type(model).__name__].split(), "noise_"]
        found = answers(model, table(fit["X"]), table(fit["y"]), attributes)
        for what, released in fit["answers"].items():
            if released.dtype.kind == "f":
                np.testing.assert_allclose(found[what], released, 1e-5, 1e-7, err_msg=what)
            else:
                np.testing.assert_array_equal(found[what], released, err_msg=what)


@pytest.mark.parametrize(
    "name", named("metric", "metric online", "tuned metric", "logistic", "lda")
)
def test_a_metric_finds_geodesics_and_serves_a_new_map(name):
    metric, X = pickle.loads(FITS[name]["pickle"]), table(FITS[name]["X"])
    straight = metric.pairwise_distances(X)
    # A geodesic is measured more finely than the five segments of a path, which cut corners.
    assert (metric.pairwise_distances(X, method="geodesic") <= 1.02 * straight).all()
    assert 0 < metric.geodesic(*np.asarray(X)[:2])[1] < 1.5 * straight[0, 1]
    som = relviz.SelfOrganizingMap((2, 2), metric, "online", 20).fit(X)
    np.testing.assert_allclose(som.metric_.pairwise_distances(X), straight)


@pytest.mark.parametrize(
    "name",
    named("metric online", "tuned metric", "forest", "map in a world", "landmarks", "selector"),
)
def test_it_can_be_cloned_and_fitted_again(name):
    model = pickle.loads(FITS[name]["pickle"])
    X, y = relviz.datasets.Slab().sample(40, 0)
    y = X * [1, 2, 3] if isinstance(model, relviz.LandmarkRegressor) else y
    assert repr(clone(model)) == repr(model)
    assert clone(model).fit(X, y).score(X, y) == model.fit(X, y).score(X, y)


@pytest.mark.parametrize("release", RELEASES)
def test_they_load_in_a_process_that_has_not_imported_relviz(release):
    load = "import pickle, sys; print(len([*map(pickle.loads, pickle.load(sys.stdin.buffer))]))"
    pickles = [fit["pickle"] for (made_by, _), fit in reversed(FITS.items()) if made_by == release]
    kept = pickle.dumps(pickles)
    run = subprocess.run([sys.executable, "-c", load], input=kept, capture_output=True, check=False)
    assert run.stdout.strip() == str(len(pickles)).encode(), run.stderr.decode()
