import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from pytest import approx

from relviz import RelevanceMetric, RelevanceMetricCV
from relviz import equations as eq
from relviz.datasets import ThreeClasses

RULES = ["likelihood", "batch", "online", "paper"]
UNITS = np.array([1e-2, 1, 300])
X, y = ThreeClasses().sample(300, random_state=0)
X = X * UNITS + [5, -2, 1000]


def quick(rule, **settings):
    if rule == "cv":
        return RelevanceMetricCV(0, cv=2, n_iter=15, **settings)
    n_iter = 1500 if rule in ("online", "paper") else 30
    return RelevanceMetric(rule, random_state=0, n_iter=n_iter, **settings)


@pytest.mark.parametrize("rule", [*RULES, "cv"])
def test_the_metric_is_the_curvature_of_the_divergence_in_the_callers_units(rule):
    model = quick(rule).fit(X, y)
    delta = 3e-4 * UNITS * np.random.default_rng(1).normal(size=(20, 3))
    p, J = model.predict_proba(X[:20]), model.metric_tensor(X[:20])
    both_ways = sum(eq.kl_divergence(p, model.predict_proba(X[:20] + d)) for d in (delta, -delta))
    assert_allclose(eq.local_distance(delta, J) ** 2, both_ways, rtol=1e-4, atol=1e-14)


def test_the_fitted_attributes_give_the_papers_equations():
    model = quick("batch").fit(X, y)
    Z, W = X / model.scale_, model.centers_ / model.scale_
    responses = eq.activations(Z, W, model.sigma_)
    L = np.log(eq.class_given_neuron(responses, np.eye(3)[y]))
    p = eq.posterior(responses, L)
    J = eq.fisher_information(p, eq.log_posterior_gradients(Z, W, model.sigma_, L))
    diagonal = np.einsum("nii->ni", J)
    assert_allclose(model.activations(X), responses)
    assert_allclose(model.predict_proba(X), p)
    assert_allclose(model.local_relevance(X), diagonal / diagonal.sum(axis=1)[:, None], atol=1e-6)
    assert_allclose(model.feature_importances_, diagonal.sum(axis=0) / diagonal.sum())
    assert model.blend_ == approx(0.1 * diagonal.mean())
    local = eq.local_distance(Z - Z[:5, None], J[:5, None], model.blend_)
    assert_allclose(model.pairwise_distances(X[:5], X, "local"), local, atol=1e-9)


@settings(derandomize=True, deadline=None, max_examples=20, database=None)
@given(
    st.sampled_from(RULES),
    st.integers(0, 999),
    st.integers(12, 40),
    st.integers(1, 6),
    st.integers(2, 4),
)
def test_invariants_on_random_tables(rule, seed, n, d, n_classes):
    rng = np.random.default_rng(seed)
    X, y = rng.standard_t(3, size=(n, d)), rng.permutation(n) % n_classes
    model, unseen = quick(rule).fit(X, y), 5 * rng.normal(size=(10, d))
    assert_allclose(model.activations(unseen).sum(axis=1), 1)
    assert_allclose(model.predict_proba(unseen).sum(axis=1), 1)
    joint = eq.joint_distribution(model.activations(X), np.eye(n_classes)[y])
    assert 0 <= eq.mutual_information(joint) <= eq.entropy(np.bincount(y) / n) + 1e-12
    J = model.metric_tensor(X)
    assert_allclose(J, J.transpose(0, 2, 1), atol=1e-12)
    values = np.linalg.eigvalsh(J)
    rounding = 1e-10 * values.max() + 1e-20
    assert values.min() >= -rounding and (values > rounding).sum(axis=1).max() < n_classes
    for method in ("path", "geodesic"):
        D = model.pairwise_distances(X, method=method)
        assert_array_equal(D, D.T)
        assert_array_equal(D > 0, ~np.eye(n, dtype=bool))
    rescaled = quick(rule).fit(X * (units := 2.0 ** rng.integers(-20, 20, d)), y)
    assert_allclose(rescaled.pairwise_distances(X * units, method="geodesic"), D)


@pytest.mark.parametrize("rule", RULES)
def test_history_replays_the_fit_and_changes_nothing(rule):
    model, plain = quick(rule, record=True).fit(X, y), quick(rule).fit(X, y)
    history = model.history_
    assert plain.history_ is None
    assert_array_equal(history.steps[:11], range(11))
    for last in (model, model.at(-1), model.at(len(history) - 1)):
        assert_array_equal(last.transform(X[:3]), plain.transform(X[:3]))
    past = model.at(5)
    assert_array_equal(past.centers_, history.centers[5])
    assert not np.allclose(past.predict_proba(X), model.predict_proba(X))
    assert past.blend_ != model.blend_
    assert (history.updates is None) == (rule in ("likelihood", "batch"))
    with pytest.raises(ValueError, match="record=True"):
        plain.at(0)


@pytest.mark.parametrize("rule", ["online", "paper"])
def test_recorded_updates_are_eq_5(rule):
    history = quick(rule, record=True).fit(X, y).history_
    assert len(history) == 101 and history.updates[0] is None
    for centers, u in zip(history.centers[1:], history.updates[1:], strict=True):
        w_j = eq.online_update(u.before[0], X[u.row], u.rate, u.p_j, u.p_l)
        w_l = eq.online_update(u.before[1], X[u.row], u.rate, u.p_l, u.p_j)
        assert_allclose(u.after, [w_j, w_l if rule == "online" else u.before[1]])
        assert_allclose(centers[[u.j, u.l]], u.after)
    ties = [u.j == u.l for u in history.updates[1:]]
    assert any(ties) == (rule == "online") and not all(ties)


def test_neurons_are_drawn_from_their_activations():
    rows, seen = np.array([[-1.0], [-1], [1], [1]]), []
    for seed in range(8):
        model = RelevanceMetric("online", 2, 1.5, seed, n_iter=100, learning_rate=0, record=True)
        responses = model.fit(rows, [0, 1, 0, 1]).activations(rows)
        seen += [responses[u.row, k] > 0.5 for u in model.history_.updates[1:] for k in (u.j, u.l)]
    assert np.mean(seen) == approx(responses.max(), abs=0.03)


@pytest.mark.parametrize("rule", ["likelihood", "online", "cv"])
def test_progress(rule, capsys):
    heard = []
    quick(rule, progress=heard.append).fit(X, y)
    assert 5 <= len(heard) <= 40 and heard == sorted(heard) and heard[-1] == 1
    assert not capsys.readouterr().err
    quick(rule, progress=True).fit(X, y)
    assert capsys.readouterr().err.endswith("100%\n")


def test_divergence_is_explained():
    with pytest.raises(ValueError, match=r"diverged.*learning_rate"):
        quick("paper", learning_rate=10).fit(X, y)


def test_chosen_steps_are_recorded_and_thinned_to_visible_moves():
    model = quick("online", record=range(0, 1500, 5)).fit(X, y)
    assert_array_equal(model.history_.steps, range(0, 1501, 5))
    thin = model.thinned(model.history_.visible(15))
    moves = np.linalg.norm(np.diff(thin.history_.centers, axis=0), axis=2).max(axis=1)
    assert 3 < len(moves) < 300 and moves[:-1].min() >= 15
    assert_array_equal(thin.at(2).centers_, thin.history_.centers[2])
    assert_array_equal(thin.at(-1).predict_proba(X), model.predict_proba(X))


@pytest.mark.parametrize("rule", ["likelihood", "online"])
def test_moved_centres_change_a_copy_from_which_training_goes_on(rule):
    model = quick(rule).fit(X, y)
    before, centers = model.predict_proba(X), model.centers_.copy()
    assert_allclose(model.with_centers(centers).predict_proba(X), before)
    centers[:4] = X.mean(axis=0) + 9 * UNITS
    moved = model.with_centers(centers)
    assert_allclose(moved.centers_, centers)
    assert moved.information_ < model.information_ and moved.blend_ != model.blend_
    assert_array_equal(model.predict_proba(X), before)
    on = quick(rule, init=centers, sigma=model.sigma_, record=True).fit(X, y)
    assert_allclose(on.history_.centers[0], centers)
    assert on.information_ > moved.information_
    with pytest.raises(ValueError, match=r"shape \(\d+, 3\); got"):
        model.with_centers(centers[1:])


def test_features_outside_the_support_hardly_count():
    model, far = quick("likelihood", support=[True, False, True]).fit(X, y), X[:5] + np.eye(3)[1]
    assert model.feature_importances_[1] == 0
    assert_allclose(model.predict_proba(far), model.predict_proba(X[:5]))
    assert 0 < model.pairwise_distances(X[:5], far).diagonal().max() < 1e-3


def test_a_large_blend_gives_euclidean_distance():
    model = quick("likelihood", blend=1e9).fit(X, y)
    plain = np.linalg.norm((X - X[0]) / X.std(axis=0), axis=1)
    assert_allclose(model.transform(X[:1])[0] / np.sqrt(model.blend_), plain, 1e-6, 1e-9)


def test_a_setting_that_the_rule_does_not_use_is_not_ignored_in_silence():
    with pytest.warns(UserWarning, match="learning_rate.*batch"):
        quick("batch", learning_rate=0.1).fit(X, y)


def test_each_of_many_classes_gets_one_neuron():
    rng, labels = np.random.default_rng(0), np.arange(1200) % 150
    rows = rng.normal(size=(1200, 6)) + 9 * rng.normal(size=(150, 6))[labels]
    model = RelevanceMetric(n_iter=40, random_state=0).fit(rows[:900], labels[:900])
    assert len(model.centers_) == 150 and model.score(rows[900:], labels[900:]) > 0.97
