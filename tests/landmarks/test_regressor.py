"""What landmark regression finds, measured on fresh rows against the known truth."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.linalg import qr
from sklearn.linear_model import Ridge

from relviz import LandmarkRegressor
from relviz.datasets import make_landmarks
from relviz.equations import landmark_information
from relviz.landmarks import RULES


def rmse(predict, problem):
    X, Y = problem.sample(1000, random_state=99)
    return np.sqrt(np.mean((predict(X) - Y) ** 2))


def small(**settings):
    sizes = {"n_samples": 120, "n_features": 8, "n_outputs": 14, "n_landmarks": 4}
    return make_landmarks(**sizes | settings, random_state=0)


def test_figure_1_on_ten_seeds():
    found = 0
    for seed in range(10):
        problem = make_landmarks(random_state=seed)
        *_, fourteen, fifteen = LandmarkRegressor().sweep(*problem, 15)
        assert rmse(fifteen.predict, problem) <= 1.15 * problem.noise
        assert rmse(fourteen.predict, problem) >= 1.2 * rmse(fifteen.predict, problem)
        pivots = qr(np.vstack([fifteen.channel_.T, np.eye(100)]), mode="r", pivoting=True)[1]
        assert_array_equal(fifteen.landmarks_, pivots[:15])
        found += sorted(LandmarkRegressor().fit(*problem).landmarks_) == list(problem.landmarks)
    assert found >= 9


@pytest.mark.parametrize("seed", range(3))
def test_decoys_fool_the_rule_that_never_looks_at_the_inputs(seed):
    problem = make_landmarks("decoys", random_state=seed)
    information = LandmarkRegressor().fit(*problem)
    group_lasso = LandmarkRegressor(15, "group_lasso").fit(*problem)
    assert sorted(information.landmarks_) == list(problem.landmarks)
    assert np.isin(group_lasso.landmarks_, problem.decoys).any()
    assert rmse(information.predict, problem) < rmse(group_lasso.predict, problem)


@pytest.mark.parametrize("seed", range(3))
def test_loners_fool_the_information_rule(seed):
    problem = make_landmarks("loners", random_state=seed)

    def error(rule, draw=None):
        return rmse(LandmarkRegressor(5, rule, draw).fit(*problem).predict, problem)

    chance = np.mean([error("random", draw) for draw in range(5)])
    assert error("coverage") < chance < error("information")


@pytest.mark.parametrize("rule", RULES)
def test_a_sweep_equals_separate_fits(rule):
    X, Y = small()
    template = LandmarkRegressor(rule=rule, random_state=0)
    models = template.sweep(X, Y, 14)
    assert not hasattr(template, "n_features_in_")
    for count, swept in enumerate(models, start=1):
        alone = LandmarkRegressor(count, rule, random_state=0).fit(X, Y)
        assert swept.get_params() == alone.get_params()
        assert swept.n_landmarks_ == count and swept.expansion_.shape == (count, 14)
        assert_array_equal(swept.landmarks_, alone.landmarks_)
        assert_allclose(swept.predict(X), alone.predict(X), atol=0.02)
        totals = [landmark_information(swept.channel_, swept.landmarks_)]
        assert_allclose([swept.gains_.sum(), alone.gains_.sum()], totals * 2)
    assert_allclose(models[-1].predict(X), models[-1].predict_ridge(X), atol=1e-9)


def test_predictions_pass_through_the_landmarks_in_the_callers_units():
    X, Y = small()
    Y = Y * np.arange(1, 15) + 100
    model = LandmarkRegressor(4).fit(X, Y)
    landmarks = (model.predict_ridge(X) - Y.mean(axis=0))[:, model.landmarks_]
    assert_allclose(model.predict(X), landmarks @ model.expansion_ + Y.mean(axis=0))
    assert np.mean(model.expansion_ == 0) > 0.2


def test_the_papers_channel_is_plain_ridge_on_the_raw_data():
    X, Y = small()
    X = X * np.geomspace(0.01, 100, 8)
    model, ridge = LandmarkRegressor(4, "paper").fit(X, Y), Ridge().fit(X, Y)
    assert_allclose(model.channel_, ridge.coef_, atol=1e-8)
    assert_allclose(model.predict_ridge(X), ridge.predict(X), atol=1e-8)


def test_the_whitened_channel_approaches_the_true_one():
    problem = small(n_samples=20_000)
    mixing = np.eye(8) + 0.5
    X = problem.X @ mixing
    truth = (problem.coefficients.T @ problem.expansion).T / problem.noise
    channel = LandmarkRegressor(4).fit(X, problem.Y).channel_
    assert_allclose(channel, truth, atol=0.08)
    # A mixing that is not symmetric leaves a rotation, which eq. 5 does not see.
    turned = LandmarkRegressor(4).fit(problem.X @ np.triu(mixing), problem.Y).channel_
    assert np.abs(turned - truth).max() > 0.3
    assert_allclose(turned @ turned.T, channel @ channel.T, atol=0.01)


@pytest.mark.parametrize("scenario", ["paper", "loners"])
def test_the_count_is_found_without_noise(scenario):
    model = LandmarkRegressor().fit(*small(scenario=scenario, noise=0))
    assert (model.n_landmarks_, model.count_method_) == (4, "cross-validation")


def test_the_count_is_found_when_there_are_more_features_than_rows():
    problem = small(n_samples=60, n_features=70, n_outputs=40)
    model = LandmarkRegressor().fit(*problem)
    assert model.n_landmarks_ <= 10
    assert rmse(model.predict, problem) <= 1.05 * rmse(model.predict_ridge, problem)


def test_a_poor_rule_is_given_more_landmarks():
    problem = make_landmarks(random_state=0)
    model = LandmarkRegressor(rule="random", random_state=0).fit(*problem)
    assert model.n_landmarks_ > 15
    assert rmse(model.predict, problem) <= 1.05 * rmse(model.predict_ridge, problem)


def test_outputs_of_pure_noise_get_one_landmark():
    rng = np.random.default_rng(0)
    model = LandmarkRegressor().fit(rng.normal(size=(100, 5)), rng.normal(size=(100, 20)))
    assert model.n_landmarks_ == 1 and model.gains_[0] < 0.01


def test_noise_that_outputs_share_is_not_counted():
    rng, right = np.random.default_rng(0), 0
    for _ in range(20):
        X, noise = rng.normal(size=(200, 20)), rng.normal(size=(200, 30))
        noise += 3 * rng.normal(size=(200, 1))
        Y = 3 * X[:, :2] @ rng.normal(size=(2, 30)) + noise
        right += LandmarkRegressor().fit(X, Y).n_landmarks_ == 2
    assert right >= 17


def test_coverage_is_forward_selection_on_the_predicted_outputs():
    X, Y = small(n_landmarks=14)
    model = LandmarkRegressor(7, "coverage").fit(X, Y)
    F = (model.predict_ridge(X) - Y.mean(axis=0)) / Y.std(axis=0)

    def left_over(columns):
        return np.sum((F - F[:, columns] @ np.linalg.lstsq(F[:, columns], F)[0]) ** 2)

    chosen = []
    for _ in range(7):
        others = [k for k in range(14) if k not in chosen]
        chosen.append(min(others, key=lambda k: left_over([*chosen, k])))
    assert_array_equal(model.landmarks_, chosen)
