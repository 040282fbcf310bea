import numpy as np
import pytest
from joblib import parallel_config
from numpy.testing import assert_allclose
from sklearn.datasets import load_wine
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from relviz import RelevanceMetric, RelevanceMetricCV
from relviz.datasets import Xor
from tests.metric.scores import weak_columns


def test_it_drops_noise_columns():
    X, y = load_wine(return_X_y=True)
    X = np.hstack([X, np.random.default_rng(0).normal(size=(len(X), 20))])
    model = RelevanceMetricCV(0, n_iter=60).fit(X[::2], y[::2])
    assert model.support_[:13].sum() >= 11 and model.support_[13:].sum() <= 2
    assert not model.feature_importances_[~model.support_].any()
    assert model.score(X[1::2], y[1::2]) >= 0.93
    results = model.cv_results_
    assert model.best_params_[0] == results["params"][results["mean_test_score"].argmax()]
    RelevanceMetric(**model.best_params_[0]).fit(X, y)


def test_it_keeps_features_that_tell_only_together():
    X, y = Xor().sample(600, random_state=0)
    model = RelevanceMetricCV(0, n_iter=40).fit(X, y)
    assert model.support_[:2].all()
    assert model.score(*Xor().sample(2000, random_state=1)) > 0.68


def test_it_finds_a_pair_that_tells_only_together_among_noise():
    X = np.random.default_rng(0).uniform(-1, 1, (1400, 12))
    y = X[:, 0] * X[:, 1] > 0
    steps = RelevanceMetricCV(0, n_iter=40), KNeighborsClassifier(metric="precomputed")
    assert make_pipeline(*steps).fit(X[:400], y[:400]).score(X[400:], y[400:]) > 0.9


def test_weighing_the_features_leaves_the_answers_in_their_units():
    X, y = load_wine(return_X_y=True)
    model = RelevanceMetricCV(0, cv=2, n_iter=20).fit(X, y)
    diagonal = np.einsum("ndd->nd", model.metric_tensor(X)) * model.scale_**2
    assert_allclose(model.feature_importances_, diagonal.sum(axis=0) / diagonal.sum(), atol=1e-9)
    assert_allclose(model.transform(X).diagonal(), 0, atol=1e-6)


def test_it_gives_the_same_result_in_parallel():
    X, y = Xor().sample(200, random_state=0)
    alone, together = (RelevanceMetricCV(0, cv=2, n_iter=10, n_jobs=n) for n in (1, 2))
    alone.fit(X, y)
    with parallel_config(backend="threading"):
        together.fit(X, y)
    assert_allclose(together.transform(X[:3]), alone.transform(X[:3]))


def test_a_group_stays_in_one_fold():
    rng, person = np.random.default_rng(0), np.arange(30).repeat(8)
    X, y = rng.normal(size=(30, 5))[person] + rng.normal(0, 0.1, (240, 5)), person % 2
    mixed, apart = (
        RelevanceMetricCV(0, n_iter=30).fit(X, y, groups).cv_results_["mean_test_score"].max()
        for groups in (None, person)
    )
    assert apart < np.log(0.55) < np.log(0.8) < mixed
    with pytest.raises(ValueError, match="within one group"):
        RelevanceMetricCV(cv=2).fit(X, y, groups=y)
    with pytest.raises(ValueError, match="inconsistent numbers"):
        RelevanceMetricCV().fit(X, y, groups=person[1:])


@pytest.mark.parametrize("seed", [10, 11, 23, 1010])
def test_it_keeps_up_with_euclidean_distance_on_few_rows_of_many_weak_columns(seed):
    X, y = weak_columns(2200, seed)
    ours, theirs = (
        make_pipeline(*steps).fit(X[:200], y[:200]).score(X[200:], y[200:])
        for steps in [
            (RelevanceMetricCV(0, n_iter=60), KNeighborsClassifier(metric="precomputed")),
            (StandardScaler(), KNeighborsClassifier()),
        ]
    )
    assert ours > theirs - 0.02
