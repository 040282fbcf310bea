import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from pytest import approx
from scipy.spatial.distance import cdist
from sklearn.datasets import load_wine
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LinearRegression, LogisticRegression

from relviz import FisherMetric, RelevanceMetric, SelfOrganizingMap
from relviz import equations as eq
from relviz.datasets import Cylinder, ThreeClasses, World

X, y = ThreeClasses().sample(300, random_state=0)
X = X * [1, 10, 0.1] + [0, 50, 0]
METRIC = RelevanceMetric(n_iter=30, random_state=0).fit(X, y)
SHAPE, SCALE = (3, 7), X.std(axis=0)


def som(metric="euclidean", rule="online", **settings):
    metric = FrozenEstimator(metric) if metric is METRIC else metric
    n_iter = 6 if rule == "batch" else 400
    return SelfOrganizingMap(SHAPE, metric, rule, n_iter, 0, **settings).fit(X, y)


def distances(metric, rule, A, B):
    if metric == "euclidean":
        return cdist(A / SCALE, B / SCALE)
    if rule == "paper":
        return eq.local_distance(B - A[:, None], metric.metric_tensor(A)[:, None])
    return metric.pairwise_distances(A, B)


@pytest.mark.parametrize(
    ("metric", "rule"),
    [("euclidean", "online"), (METRIC, "online"), (METRIC, "paper"), (Cylinder(), "online")],
)
def test_recorded_updates_are_the_som_step(metric, rule):
    history = som(metric, rule, record=True).history_
    assert len(history) == 101 and history.updates[0] is None
    scale, tensors = SCALE, [None] * len(X)
    if metric != "euclidean":
        scale = metric.scale_
        tensors = metric.metric_tensor(X) * np.outer(scale, scale)
    if metric != "euclidean" and rule == "online":
        traces = np.einsum("nii->n", tensors)
        bounds = np.maximum(traces, np.median(traces)) + 9 * metric.blend_
        tensors = (tensors + 9 * metric.blend_ * np.eye(3)) / bounds[:, None, None]
    states = zip(history.steps, history.codebooks, history.updates, strict=True)
    for step, codebook, u in list(states)[1:]:
        assert u.winner == distances(metric, rule, X[[u.row]], u.before).argmin()
        h = eq.neighborhood(SHAPE, u.winner, u.width)
        moved = eq.som_update(u.before / scale, X[u.row] / scale, u.rate, h, tensors[u.row])
        drawn = (cdist(u.after, X).min(axis=1) < 1e-9) & ((400 - step) % len(X) == 0)
        assert drawn.sum() <= 3  # after an epoch, each class may draw a unit to a row
        assert_allclose(u.after[~drawn], (moved * scale)[~drawn])
        assert_array_equal(codebook, u.after)
    first, last = history.updates[1], history.updates[-1]
    assert (first.rate, first.width, last.rate, last.width) == approx((0.5, 3.5, 0.01, 0.8))


@pytest.mark.parametrize("metric", ["euclidean", METRIC])
def test_a_batch_epoch_is_a_neighbourhood_weighted_mean(metric):
    model = som(metric, "batch", record=True)
    h = np.array([eq.neighborhood(SHAPE, winner, 0.8) for winner in model.at(-2).predict(X)])
    assert_allclose(model.codebook_, h.T @ X / h.sum(axis=0)[:, None])
    assert model.history_.updates is None and len(model.history_) == 7


def test_one_seed_gives_every_metric_the_same_start_samples_and_schedule():
    a, b = som(record=True).history_, som("relevance", record=True).history_
    assert_allclose(a.codebooks[0], b.codebooks[0])
    for u, v in zip(a.updates[1:], b.updates[1:], strict=True):
        assert (u.row, u.rate, u.width) == (v.row, v.rate, v.width)


@pytest.mark.parametrize("rule", ["batch", "online", "paper"])
@pytest.mark.parametrize("metric", ["euclidean", METRIC])
def test_read_outs_follow_the_maps_own_distance(metric, rule):
    model = som(metric, rule, record=True)
    assert_array_equal(model.codebook_, som(metric, rule).codebook_)
    model = model.at(4)
    assert_array_equal(model.codebook_, model.history_.codebooks[4])
    first, second = distances(metric, rule, X, model.codebook_).argsort(axis=1)[:, :2].T
    assert_array_equal(model.predict(X), first)
    assert_array_equal(model.transform(X), np.transpose(np.divmod(first, 7)))
    apart = (abs(first // 7 - second // 7) > 1) | (abs(first % 7 - second % 7) > 1)
    assert model.topographic_error(X) == approx(apart.mean())
    to_winner = distances(metric, "online", X, model.codebook_)[np.arange(len(X)), first]
    assert model.quantization_error(X) == approx(to_winner.mean()) == -model.score(X)
    between = distances(metric, "online", model.codebook_, model.codebook_)
    assert model.u_matrix()[0, 0] == approx(between[0, [1, 7]].mean())
    assert model.u_matrix()[1, 5] == approx(between[12, [5, 11, 13, 19]].mean())


def test_one_known_hit_lands_in_its_place():
    model = som()
    unit = model.codebook_[[12]]
    assert np.argwhere(model.hits(unit, [2])).tolist() == [[1, 5, 2]]
    assert np.argwhere(model.hits(unit)).tolist() == [[1, 5]]
    shares = model.class_shares(unit, [2])
    assert shares[1, 5].tolist() == [0, 0, 1] and np.isnan(shares).sum() == 20 * 3
    assert_array_equal(model.component_planes()[:, 1, 5], unit[0])
    with pytest.raises(ValueError, match=r"not fitted with: \[9\]"):
        model.hits(unit, [9])


def test_score_is_the_accuracy_of_each_units_commonest_class():
    model = som()
    assert model.score(X, y) == approx(model.hits(X, y).max(axis=2).sum() / len(X))
    with pytest.raises(ValueError, match="without class labels"):
        model.fit(X).score(X, y)
    assert not hasattr(model.fit(X, X[:, 0]), "classes_")


def test_a_metric_is_cloned_unless_frozen():
    given = RelevanceMetric("batch", n_iter=5)
    first, second = som(given, "batch"), som(given, "batch")
    assert first.metric_.rule == "batch" and not hasattr(given, "centers_")
    assert_array_equal(first.codebook_, second.codebook_)
    assert_array_equal(som(METRIC, "batch").metric_.centers_, METRIC.centers_)
    assert som().metric_ is None
    with pytest.raises(ValueError, match="2 features"):
        SelfOrganizingMap(metric=FrozenEstimator(METRIC)).fit(X[:, :2])


@pytest.mark.parametrize("rule", ["batch", "online"])
def test_a_relevance_map_spreads_a_noisy_table_out_and_classifies_it(rule):
    X, y = load_wine(return_X_y=True)
    X = np.hstack([X, np.random.default_rng(0).normal(size=(len(X), 20))])
    n_iter = 3000 if rule == "online" else "auto"
    model = SelfOrganizingMap((8, 8), "relevance", rule, n_iter, 0).fit(X[::2], y[::2])
    assert model.score(X[1::2], y[1::2]) >= 0.9
    assert np.count_nonzero(model.hits(X)) >= 32


def test_the_printed_step_explains_its_divergence():
    sharp = RelevanceMetric("batch", sigma=0.1, n_iter=1, random_state=0)
    with pytest.raises(ValueError, match=r"diverged.*rule='online'"):
        SelfOrganizingMap(metric=sharp, rule="paper", random_state=0).fit(X, y)


def test_progress():
    heard = []
    SelfOrganizingMap(rule="online", progress=heard.append).fit(X)
    assert 10 <= len(heard) <= 20 and heard == sorted(heard) and heard[-1] == 1


@pytest.mark.parametrize("rule", ["batch", "online"])
@pytest.mark.parametrize("wrap", [lambda model: model, FisherMetric])
def test_a_classifier_gives_the_map_its_metric(wrap, rule):
    X = np.random.default_rng(0).normal(size=(600, 3))
    linear = wrap(LogisticRegression())
    model = SelfOrganizingMap((4, 4), linear, rule, 600 if rule == "online" else 8, 0)
    model.fit(X, X[:, 1] > 0)
    assert isinstance(model.metric_, FisherMetric)
    assert model.metric_.feature_importances_[1] > 0.95
    plain = SelfOrganizingMap((4, 4), random_state=0).fit(X, X[:, 1] > 0)
    assert model.score(X, X[:, 1] > 0) > plain.score(X, X[:, 1] > 0) + 0.05


def test_a_fitted_metric_needs_no_labels_and_a_regressor_takes_numbers():
    fitted = FisherMetric(LogisticRegression()).fit(X, y)
    used = SelfOrganizingMap(SHAPE, fitted, n_iter=2).fit(X[:50]).metric_
    assert_array_equal(used.predict_proba(X), fitted.predict_proba(X))
    target = X[:, 2] + 0.01 * np.random.default_rng(0).normal(size=len(X))
    model = SelfOrganizingMap(SHAPE, FisherMetric(LinearRegression()), random_state=0)
    winners = model.fit(X, target).predict(X)
    assert np.corrcoef(model.codebook_[winners, 2], target)[0, 1] > 0.95
    assert not hasattr(model, "classes_")


def test_a_world_of_ones_own_is_a_metric():
    world = World(lambda X: 0.1 + 0.8 * np.exp(-np.abs(X[:, 0])), n_features=2)
    rows, _ = world.sample(1000, 0)
    model = SelfOrganizingMap((1, 8), world, random_state=0).fit(rows)
    assert model.codebook_[:, 0].std() > 3 * model.codebook_[:, 1].std()


@pytest.mark.parametrize("metric", ["euclidean", "relevance"])
def test_a_failed_or_interrupted_refit_leaves_the_old_map(metric):
    def interrupt(done):
        raise KeyboardInterrupt

    model = som(metric, "batch")
    winners = model.predict(X)
    with pytest.raises(ValueError, match="300 rows but y has 10"):
        model.fit(5 * X + 3, y[:10])
    with pytest.raises(KeyboardInterrupt):
        model.set_params(progress=interrupt).fit(X[:, :2] - 7, y)
    assert_array_equal(model.predict(X), winners)


def test_a_rate_is_not_ignored_in_silence():
    with pytest.warns(UserWarning, match="learning_rate has no effect") as caught:
        SelfOrganizingMap((2, 2), learning_rate=0.1).fit(X)
    assert caught[0].filename == __file__


@pytest.mark.parametrize(("rule", "record"), [("online", 2), ("online", 31), ("batch", 4)])
def test_a_number_of_states_can_be_recorded(rule, record):
    model = som(METRIC, rule, record=record)
    steps = model.history_.steps
    assert len(steps) == record and (steps[0], steps[-1]) == (0, model.n_iter_)
    assert np.all(np.diff(steps) > 0)
    assert_array_equal(model.codebook_, som(METRIC, rule).codebook_)
    assert_array_equal(model.at(-1).predict(X), model.predict(X))
