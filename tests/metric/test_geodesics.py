"""Shortest curves, against the cylinder's own, and the distances that go with them."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from pytest import approx
from scipy.integrate import cumulative_trapezoid
from scipy.optimize import minimize
from sklearn.datasets import load_digits, load_wine, make_blobs
from sklearn.ensemble import RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

from relviz import FisherMetric, LinearMetric, RelevanceMetric
from relviz.datasets import Cylinder, Noise, ThreeClasses
from relviz.metric import Section

WORLD = Cylinder()
X, y = WORLD.sample(3000, random_state=0)
LEARNED = RelevanceMetric(random_state=0).fit(X, y)
PAIRS = [([r, 0, 0], [-r, 0, 0]) for r in (0.5, 1, 1.5, 2.5)]
PAIRS += [([0, 0, 0], [1.5, 2, 0]), *1.2 * np.random.default_rng(0).normal(size=(8, 2, 3))]


def shortest_length(a, b, n=40):
    """By the cylinder's symmetry: the best radius at each of n angles, and z on its own."""
    r, blend = np.linspace(0, 5, 2001), WORLD.blend_
    p = 0.1 + 0.8 * np.exp(-(r**2) / 2)
    depth = cumulative_trapezoid(
        np.sqrt((p - 0.1) ** 2 * r**2 / (p * (1 - p)) + blend), r, initial=0
    )
    first, last = np.interp([np.hypot(*a[:2]), np.hypot(*b[:2])], r, depth)
    turn = np.angle(complex(*a[:2]) * complex(*b[:2]).conjugate()) / n

    def length(inner):
        depths = np.r_[first, inner, last]
        radii = np.interp(depths, depth, r)
        return np.sqrt(np.diff(depths) ** 2 + blend * radii[1:] * radii[:-1] * turn**2).sum()

    around = minimize(
        length, np.linspace(first, last, n + 1)[1:-1], method="L-BFGS-B", options={"maxiter": 30}
    ).fun
    return np.hypot(min(around, first + last), np.sqrt(blend) * (a[2] - b[2]))


def turns(curve):
    legs = np.diff(curve, axis=0)
    legs /= np.linalg.norm(legs, axis=1, keepdims=True)
    return np.degrees(np.arccos((legs[1:] * legs[:-1]).sum(axis=1).clip(-1, 1)))


@pytest.mark.parametrize(("a", "b"), PAIRS)
def test_a_geodesic_of_the_cylinder_has_the_true_length(a, b):
    assert WORLD.geodesic(a, b)[1] == approx(shortest_length(a, b), rel=0.02)


@pytest.mark.parametrize("metric", [WORLD, LEARNED], ids=["true", "learned"])
def test_it_goes_smoothly_round_the_cylinder_not_through_it(metric):
    a, b = [1.5, 0, 0], [-1.5, 0, 0]
    curve, length = metric.geodesic(a, b)
    assert_array_equal(curve[[0, -1]], [a, b])
    assert np.hypot(*curve.T[:2]).min() > 1.2 and turns(curve).max() < 15
    assert length < metric.pairwise_distances([a], [b])[0, 0] / 2
    assert length == approx(metric.pairwise_distances(curve).diagonal(1).sum(), rel=1e-3)
    assert length == approx(metric.geodesic(b, a)[1], rel=0.01)


@pytest.mark.parametrize("metric", [Noise(), LinearMetric().fit(X, y)], ids=["noise", "linear"])
def test_it_is_straight_where_the_metric_is_the_same_everywhere(metric):
    curve, length = metric.geodesic(X[0], X[1])
    assert_allclose(curve, np.linspace(X[0], X[1], len(curve)), atol=1e-3)
    assert length == approx(metric.pairwise_distances(X[:2])[0, 1])


def test_from_a_point_to_itself_it_goes_nowhere():
    curve, length = LEARNED.geodesic(X[0], X[0])
    assert length == approx(0, abs=1e-9) and np.allclose(curve, X[0])


def test_a_forests_steps_do_not_add_up_like_a_coastline():
    forest = RandomForestClassifier(10, min_samples_leaf=30, random_state=0)
    metric, a, b = FisherMetric(forest).fit(X, y), [0, 0, 0], [2, 0, 0]
    assert metric.geodesic(a, b)[1] == approx(metric.pairwise_distances([a], [b]).item(), rel=0.15)


def on_contours():
    angles = np.linspace(0, 6, 12)
    return LEARNED, np.c_[np.cos(angles), np.sin(angles), 0 * angles] * np.tile(
        [[1], [1.4]], (6, 1)
    )


def about_a_narrow_class():
    return FisherMetric(GaussianNB()).fit(X[:, :2], np.abs(X[:, 0]) < 0.06), X[:12, :2]


def wines():
    rows, labels = load_wine(return_X_y=True)
    return FisherMetric(GaussianNB()).fit(rows, labels), rows[::15]


def wines_in_a_forest():
    rows, labels = load_wine(return_X_y=True)
    return FisherMetric(RandomForestClassifier(20, random_state=0)).fit(rows, labels), rows[::15]


def with_gaps():
    rows = np.where(np.arange(450).reshape(-1, 3) % 12, X[:150], np.nan)
    model = make_pipeline(SimpleImputer(), GaussianNB())
    return FisherMetric(model).fit(rows, y[:150]), rows[1:13]


def digits():
    rows, labels = load_digits(return_X_y=True)
    return RelevanceMetric(random_state=0).fit(rows[:500], labels[:500]), rows[-12:]


@pytest.mark.parametrize(
    "case", [on_contours, about_a_narrow_class, wines, wines_in_a_forest, with_gaps, digits]
)
def test_all_pairs_are_a_metric_and_agree_with_single_geodesics(case):
    metric, rows = case()
    D = metric.pairwise_distances(rows, method="geodesic")
    assert_array_equal(D, D.T)
    assert not D.diagonal().any()
    assert np.all(D[:, None] <= D[:, :, None] + D + 1e-12)
    assert_allclose(D[0, 1:], [metric.geodesic(rows[0], b)[1] for b in rows[1:]], rtol=0.1)
    assert_allclose(metric.pairwise_distances(rows[-5:], rows[:3], "geodesic"), D[-5:, :3], 0.1)


@pytest.mark.parametrize(("seed", "n_features", "n_classes"), [(11, 3, 7), (14, 4, 12)])
def test_a_table_finds_the_ways_between_many_sharp_classes(seed, n_features, n_classes):
    X, y = make_blobs(300, n_features, centers=n_classes, random_state=seed)
    metric, rows = FisherMetric(GaussianNB()).fit(X, y), X[np.unique(y, return_index=True)[1]]
    table = metric.pairwise_distances(rows, method="geodesic")
    for i in range(3):
        singles = [metric.geodesic(rows[i], row)[1] for row in rows[i + 1 :]]
        assert_allclose(table[i, i + 1 :], singles, rtol=0.1)


def test_a_way_across_a_narrow_class_pays_for_entering_and_leaving_it():
    metric, ends = about_a_narrow_class()[0], [[-1, 0], [1.7, 0]]
    inside = metric.predict_proba([[0, 0]])[0, 1]
    there_and_back = 2 * 2 * np.arcsin(np.sqrt(inside))
    assert metric.pairwise_distances(ends, method="geodesic")[0, 1] > there_and_back


def test_a_table_of_many_turns_is_a_metric_that_agrees():
    rows = np.vstack([X[:150], X[:1]])
    D = LEARNED.pairwise_distances(rows, method="geodesic")
    assert_array_equal(D, D.T)
    assert D[0, -1] == approx(0, abs=1e-9)
    assert all(np.all(via[:, None] + via + 1e-12 >= D) for via in D)
    single = np.array([[LEARNED.geodesic(a, b)[1] for b in rows[-9:-1]] for a in rows[:4]])
    assert_allclose(D[:4, -9:-1], single, rtol=0.1)
    across = LEARNED.pairwise_distances(rows[60:-1], rows[:60], "geodesic")
    assert_allclose(across, D[60:-1, :60], rtol=0.1)


def test_close_rows_of_many_columns_agree_though_no_chain_of_rows_joins_them_well():
    metric, rows = digits()[0], load_digits().data[-60:]
    D, straight = (metric.pairwise_distances(rows, method=m) for m in ("geodesic", "path"))
    i, j = np.unravel_index(np.argsort(-straight / (D + 1e-9), axis=None)[:12:2], D.shape)
    assert np.all(D[i, j] < 0.8 * straight[i, j])
    assert_allclose(D[i, j], [metric.geodesic(*ends)[1] for ends in rows[np.c_[i, j]]], rtol=0.1)


@pytest.mark.parametrize(
    "model",
    [RandomForestClassifier(5, random_state=0), KNeighborsClassifier()],
    ids=["trees", "knn"],
)
def test_where_the_posterior_jumps_a_table_and_one_geodesic_find_the_same_chain(model):
    metric, known, new = FisherMetric(model).fit(X[:400], y[:400]), X[:40], X[-8:]
    D = metric.pairwise_distances(known, method="geodesic")
    straight = metric.pairwise_distances(known)
    assert np.all(straight + 1e-12 >= D) and np.any(straight / 2 > D)
    assert_allclose(D[0, 1:9], [metric.geodesic(known[0], b)[1] for b in known[1:9]])
    assert_allclose(D[:3, :3], metric.pairwise_distances(known[:3], method="geodesic"))
    across = metric.pairwise_distances(new[1:], new[:1], "geodesic")
    assert_allclose(across[:, 0], [metric.geodesic(a, new[0])[1] for a in new[1:]])


def test_a_table_that_cannot_fit_is_refused():
    with pytest.raises(ValueError, match="geodesics"):
        LEARNED.pairwise_distances(np.tile(X, (5, 1)), method="geodesic")


def test_islands_are_joined_by_the_straight_path():
    rows = np.vstack([X[:100] - 50, X[:100] + 50])
    metric = RelevanceMetric(n_iter=5, random_state=0).fit(rows, np.arange(200) < 100)
    straight = metric.pairwise_distances(rows[:1], rows[-1:])
    assert_allclose(metric.pairwise_distances(rows[:1], rows[-1:], "geodesic"), straight, 0.05)
    assert metric.geodesic(rows[0], rows[-1])[1] == approx(straight.item(), rel=0.05)


@pytest.mark.parametrize("metric", [WORLD, LEARNED, ThreeClasses()], ids=["true", "learned", "3"])
def test_the_rings_of_a_section_agree_with_its_routes(metric):
    section, rng = Section(metric, through=[0, 0, 0.5]), np.random.default_rng(0)
    for a, node in zip(rng.uniform(-2, 2, (6, 2)), rng.integers(41**2, size=6), strict=True):
        _, length = section.geodesic(a, section.grid[node])
        assert section.distances(a).flat[node] == approx(length, rel=0.04)


def test_a_section_is_the_metric_with_the_other_features_held():
    section = Section(LEARNED, [0.4, 0, 0], axes=(2, 1), limits=[(-1, 1), (0, 3)], size=3)
    assert_array_equal(
        section.embed(section.grid)[[0, 1, 3]], [[0.4, 0, -1], [0.4, 0, 0], [0.4, 1.5, -1]]
    )
    whole = section.embed(section.grid)
    assert_allclose(section.predict_proba(section.grid), LEARNED.predict_proba(whole))
    J = LEARNED.metric_tensor(whole)[:, :0:-1, :0:-1]
    assert_allclose(section.metric_tensor(section.grid), J, atol=1e-6)


def test_the_rings_agree_with_a_route_where_the_posterior_jumps():
    forest = RandomForestClassifier(10, min_samples_leaf=30, random_state=0)
    section, a = Section(FisherMetric(forest).fit(X, y), through=[0, 0, 0]), [1.5, 0]
    length = section.geodesic(a, section.grid[900])[1]
    assert section.distances(a).flat[900] == approx(length, rel=0.04)
