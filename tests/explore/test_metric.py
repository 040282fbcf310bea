"""explore.metric: any model beside the truth, and a probe whose numbers are the metric's."""

import re

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from scipy.special import expit
from sklearn.compose import make_column_transformer
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import SVC

from relviz import FisherMetric, RelevanceMetric, RelevanceMetricCV, datasets, explore
from relviz.explore._base import Gesture
from relviz.metric import Section
from tests.explore.counts import percents, spy_on_fits
from tests.explore.looks import check_opening, control, gesture, headline, panels, texts, tiny
from tests.metric.scores import metric_scores

WORLD = datasets.Cylinder()
SLANT = datasets.World(lambda X: 1 / (1 + np.exp(-3 * (X[:, 0] + X[:, 1]))), 2)


@pytest.fixture(scope="module")
def default():
    return explore.metric()


def test_the_default_opens_on_the_learned_metric_beside_the_true(default):
    scores = metric_scores(default.model)
    assert scores["gain"] >= 0.95
    assert scores["z share"] <= 0.005
    assert scores["angle"] <= 12
    assert headline(default).endswith("of the true metric, and ignores z")
    assert percents(headline(default))[0] > 0.9
    assert default.panels == ["learned", "true", "relevance"]
    assert default.scene.captions[default.frame] == "Slice at z = 0.00"
    check_opening(default)


def test_both_metrics_are_drawn_on_one_scale():
    view, ratios = explore.metric(plane="yz", n_samples=2000, frame=30), []
    assert view.scene.captions[30] == "Slice at x = 0.50"
    for name, metric in (("learned", view.model), ("true", WORLD)):
        ends = panels(view)[name]["segments"].xy
        J = metric.metric_tensor(np.insert(ends.mean(axis=1), 0, 0.5, axis=1))[:, 1:, 1:]
        values, vectors = np.linalg.eigh(J)
        along = np.abs(((ends[:, 1] - ends[:, 0]) * vectors[:, :, 1]).sum(axis=1))
        ratios += list(along[values[:, 1] > 1e-3] / np.sqrt(values[values[:, 1] > 1e-3, 1]))
    assert len(ratios) > 200
    np.testing.assert_allclose(ratios, ratios[0], rtol=1e-3)


def test_a_smooth_models_segments_can_be_read_beside_a_sharp_truth():
    view = explore.metric(world="spirals", model="forest", n_samples=1000)
    drawn = [panels(view)[name]["segments"].xy for name in ("learned", "true")]
    learned, true = (np.nanmax(np.linalg.norm(np.diff(xy, axis=1), axis=2)) for xy in drawn)
    assert learned > true / 2
    assert "own scale" in view.scene.panels()["learned"].title
    check_opening(view)


def test_ellipses_are_steps_of_equal_length():
    drawn = panels(explore.metric(n_samples=300, glyph="ellipses"))["true"]
    assert "segments" not in drawn
    rings = drawn["ellipses"]
    G = WORLD.metric_tensor(np.insert(rings.xy, 2, 0, axis=1))[:, :2, :2] + WORLD.blend_ * np.eye(2)
    squared = rings.radii @ G @ rings.radii.mT
    assert np.abs(squared / squared[0, 0, 0] - np.eye(2)).max() < 1e-3


def test_the_rings_and_the_route_agree():
    view, a, b = explore.metric(n_samples=2000), [1.0, 0.3], [-1.0, -0.5]
    gesture(view, "click", "learned", a)
    gesture(view, "click", "true", (0, 2))
    gesture(view, "drag", "true", b, key="B")
    assert view.settings["probe"] == (tuple(a), tuple(b))
    told = re.findall(r"(\S+) by the route, (\S+) straight", texts(view))
    for name, metric, lengths in zip(("learned", "true"), (view.model, WORLD), told, strict=True):
        route, rings = (panels(view)[name][part].xy for part in ("route", "rings"))
        np.testing.assert_allclose(route[[0, -1]], [a, b])
        assert np.linalg.norm(route, axis=1).min() > 0.5  # it goes round the core
        points = np.insert(route, 2, 0, axis=1)
        way = np.r_[0, metric.pairwise_distances(points).diagonal(1).cumsum()]
        line = np.linspace(points[0], points[-1], len(points))
        straight = metric.pairwise_distances(line).diagonal(1).sum()
        assert list(map(float, lengths)) == pytest.approx([way[-1], straight], rel=0.04)
        assert np.nanmin(np.linalg.norm(rings - b, axis=1)) < 0.1
        plane, quarters = Section(metric, [0, 0, 0], size=61), set()
        for ring in np.split(rings, np.flatnonzero(np.isnan(rings[:, 0]))):
            found = np.array([plane.geodesic(a, point)[1] for point in ring[1::15]]) / way[-1]
            if len(found):
                quarters.add(quarter := round(4 * found.mean()))
                np.testing.assert_allclose(found, quarter / 4, atol=0.1)
        assert quarters == {1, 2, 3, 4}
        if name == "learned":
            assert percents(headline(view)) == pytest.approx([1 - way[-1] / straight], abs=0.02)
    gesture(view, "escape")
    assert "route" not in panels(view)["true"]


@pytest.mark.parametrize("model", ["network", "forest"])
def test_a_drag_shows_the_curves_that_its_end_leaves(model):
    view = explore.metric(model=model, n_samples=2000, probe=[(1.0, 0.3), (-1.0, -0.5)])
    drag = Gesture("drag", "learned", "A", 0, np.array([[1.0, 0.3]]), view.frame, {})
    moving, now = view._state.exhibit.preview(drag), view.scene.state(view.frame)
    for name in ("learned", "true"):
        drawn = {layer.name: layer for layer in moving.layers(moving.panels()[name], now)}
        for part in ("route", "rings"):
            ours, left = (k[part].xy.reshape(-1, 2) for k in (drawn, panels(view)[name]))
            gaps = np.fmin.reduce(cdist(ours, left), axis=1)
            assert np.nanmedian(gaps) < 0.06  # a hundredth of the picture


def test_a_drag_asks_the_model_for_its_slice_only_once():
    asked = []

    def model(X):
        asked.append(len(X))
        return WORLD.predict_proba(X)

    view = explore.metric(model=model, n_samples=300, probe=[(1, 0), (-1, 0)])
    gesture(view, "drag", "learned", (1, 1), key="A", moving=True)
    asked.clear()
    gesture(view, "drag", "learned", (0, 2), key="A", moving=True)
    assert view.error is None
    assert 0 < sum(asked) < 500  # for the numbers at A and along the route


def test_the_probe_speaks_in_standard_units_whatever_a_metrics_weights():
    X, y = WORLD.sample(300, random_state=0)
    view = explore.metric(X, y, model=RelevanceMetricCV(), plane=(0, 1), details=True)
    view.update(probe=[(1, 0), (-1, 1)])
    said = re.search(r"Euclidean (\S+) sd", texts(view).replace("\n", " "))
    assert (view.model.units_ != view.model.scale_).any()
    assert float(said[1]) == pytest.approx(np.hypot(*(2, 1) / view.model.scale_[:2]), abs=0.05)


def test_a_new_rule_keeps_the_slice_and_the_probe_and_a_new_plane_keeps_the_model():
    view = explore.metric(n_samples=300, probe=[(1, 0)], frame=9)
    control(view, "Rule").value = "batch"
    assert (view.frame, view.settings["probe"], view.model.rule) == (9, ((1, 0),), "batch")
    model = view.model
    control(view, "Plane").value = "xz"
    view.update(density=7)
    assert view.model is model
    assert view.scene.panels()["learned"].y.label == "z"
    control(view, "Data").value = "moons"
    assert (view.error, view.n_frames, control(view, "Plane")) == (None, 1, None)


def test_where_j_is_nearly_zero_the_probe_gives_no_shares():
    def summary(point):
        view = explore.metric(world=SLANT, n_samples=300, probe=[point])
        return [
            leaf.text
            for leaf, _ in view.scene.leaves
            if "At A" in str(getattr(leaf, "text", "")).title()
        ][-1]

    assert percents(summary((0, 0))) == [0.5, 0.5]
    assert percents(summary((2.5, 2.5))) == []


def test_j_is_printed_in_any_units_and_whole_classes_by_name(wine):
    X, y = wine[0][["proline", "magnesium"]], np.unique(wine[1], return_inverse=True)[1]
    view = explore.metric(X, y, plane=(0, 1), probe=[(750, 100)], details=True)
    told = texts(view).replace("−", "-")
    J = np.array(re.split("[,;] ", re.search(r"J = \[(.*?)\]", told)[1]), dtype=float)
    at = pd.DataFrame([[750, 100]], columns=X.columns)
    np.testing.assert_allclose(J, view.model.metric_tensor(at).ravel(), rtol=0.06)
    assert re.search(r"class 0: \d+\s%", told)


@pytest.mark.parametrize(
    ("settings", "least", "most"),
    [
        ({"preset": "no weight decay"}, 0, 0.04),
        ({"preset": "σ too small"}, 0, 0.36),
        ({"preset": "σ too large"}, 0, 0.16),
        ({"model": "logistic regression"}, 0, 0.01),
        ({"model": "forest", "n_samples": 2000}, 0.64, 1),
        ({"model": "mlp", "world": "moons", "n_samples": 500}, 0.49, 1),
        ({"model": "lda", "world": SLANT}, 0.99, 1),
        ({"model": "nca", "world": "rings", "n_samples": 200}, 0, 0.64),
    ],
)
def test_good_models_match_the_truth_and_bad_ones_do_not(settings, least, most):
    assert least <= percents(headline(explore.metric(**settings)))[0] <= most


@pytest.mark.parametrize(
    ("model", "match"),
    [
        (SLANT, 1),
        (datasets.World(lambda X: expit(3 * (X[:, 0] - X[:, 1])), 2), 0),  # at right angles
        ("euclidean", 0.5),
    ],
)
def test_the_match_in_cases_solved_by_hand(model, match):
    view = explore.metric(world=SLANT, model=model, n_samples=2000)
    assert percents(headline(view)) == pytest.approx([match], abs=0.02)


def test_the_rule_as_printed_gives_relevance_to_z():
    view = explore.metric(preset="the rule as printed")
    assert view.model.feature_importances_[2] > 0.05
    assert headline(view).endswith("on z")
    assert percents(headline(view))[1] == pytest.approx(
        view.model.feature_importances_[2], abs=0.006
    )


@pytest.mark.parametrize("settings", [{"shuffle": True}, {"world": "noise"}])
def test_where_there_is_nothing_to_find_no_route_is_praised(settings):
    view = explore.metric(**settings, rule="batch", n_samples=200, probe=[(1, 0), (-1, 0)])
    assert "noise" in headline(view)


def test_a_truth_that_jumps_has_no_metric_to_match():
    view = explore.metric(world=datasets.World(lambda X: X[:, 0] > 0, 2), n_samples=300)
    assert headline(view) == f"The network leans most on {view.settings['world'].feature_names[0]}"


def test_the_model_menu_takes_the_networks_controls_with_it():
    view = explore.metric(world=SLANT, sigma=1, n_samples=300)
    control(view, "Model").value = "lda"
    assert (view.error, control(view, "σ"), view.settings["sigma"]) == (None, None, "auto")
    assert np.ptp(panels(view)["learned"]["ellipses"].radii, axis=0).max() < 1e-6
    with pytest.raises(ValueError, match="sigma is a setting of"):
        explore.metric(model="lda", sigma=1)


def test_fitted_models_are_shown_as_they_are_and_unfitted_ones_are_left_alone(wine):
    X, y = wine
    fitted = RelevanceMetric(random_state=3).fit(X.to_numpy(), y)
    assert explore.metric(X.to_numpy(), y, model=fitted).model is fitted
    pipeline = make_pipeline(StandardScaler(), LogisticRegression())
    explore.metric(X, y, model=pipeline)
    assert not hasattr(pipeline[-1], "coef_")
    view = explore.metric(X[::2], y[::2], model=pipeline.fit(X, y))
    np.testing.assert_allclose(view.model.predict_proba(X), pipeline.predict_proba(X))


def test_the_one_fit_is_scored_on_the_rows_that_it_has_not_seen(wine, monkeypatch):
    (X, y), fits = wine, spy_on_fits(monkeypatch, RelevanceMetric)
    X = X[["ash", "magnesium", "proline", "hue"]]
    view = explore.metric(X, y)
    (seen,) = fits
    unseen = cdist(X, seen).min(axis=1) > 0
    assert unseen.sum() in (44, 45)
    right = percents(re.search(r"\S+\s% right", texts(view))[0])
    assert right == pytest.approx([view.model.score(X[unseen], y[unseen])], abs=0.006)


@pytest.mark.parametrize(
    "wrap",
    [
        lambda model: model,
        FrozenEstimator,
        lambda model: FisherMetric(FrozenEstimator(model)),
        lambda model: make_pipeline(FrozenEstimator(model[0]), LogisticRegression()),
    ],
    ids=["fitted", "frozen", "in a metric", "in part"],
)
def test_a_model_that_may_have_seen_the_rows_gets_no_score(wrap):
    X, y = tiny()
    model = make_pipeline(StandardScaler(), LogisticRegression())
    assert "% right" in texts(explore.metric(X, y, model=model))
    assert "% right" not in texts(explore.metric(X, y, model=wrap(model.fit(X, y))))


def test_a_distance_is_scored_by_its_neighbours():
    X, y = datasets.Rings().sample(400, 0)  # which no straight line parts
    told = texts(explore.metric(X, y, model="euclidean"))
    assert percents(re.search(r"\S+\s% right", told)[0])[0] > 0.8


def test_a_regressor_shows_its_slope():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(200, 3))
    view = explore.metric(X, 2 * X[:, 2] + rng.normal(0, 0.3, 200), model=LinearRegression())
    assert "x2" in headline(view)
    along = np.abs(np.diff(panels(view)["learned"]["segments"].xy, axis=1))[:, 0]
    assert np.nanmax(along[:, 1] / along[:, 0]) < 0.05
    assert "R² = 0.9" in texts(view)


def test_a_fitted_regressor_has_a_key_to_its_colours():
    X = np.column_stack([np.linspace(0, 100, 101), np.arange(101) % 7])
    view = explore.metric(X, X[:, 0], model=LinearRegression().fit(X, X[:, 0]))
    keys = next(leaf.keys for leaf, _ in view.scene.leaves if hasattr(leaf, "keys"))
    assert [key.label for key in keys] == ["98 or more", "2 or less"]
    check_opening(view)


def test_a_slice_may_lie_between_the_codes_of_a_column():
    X, y = tiny(4)
    X[:, 0] = np.arange(48) // 24 * 2  # whose mean, 1, is no code
    coder = make_column_transformer((OneHotEncoder(), [0]), remainder="passthrough")
    view = explore.metric(X, y, model=make_pipeline(coder, LogisticRegression()), plane=(2, 3))
    assert "x3" in headline(view)


@pytest.mark.parametrize(
    ("world", "plane"),
    [
        (datasets.World(lambda X: expit(5 * X[:, 2])), "xz"),
        (datasets.World(lambda X: expit(X @ [0, 2, 3])), "yz"),
        *((name, "xy") for name in ("slab", "helix", "torus", "noise")),
    ],
)
def test_a_world_opens_on_a_plane_that_holds_what_matters(world, plane):
    panel = explore.metric(world=world, model="lda", n_samples=100).scene.panels()["true"]
    assert panel.x.label + panel.y.label == plane


@pytest.mark.parametrize("name", ["metric", "training", "warp", "repairs"])
def test_a_world_need_not_be_defined_beyond_its_sampler(name):
    world = datasets.World(lambda X: X[:, 0], 2, sampler=lambda n, rng: rng.uniform(size=(n, 2)))
    assert getattr(explore, name)(world=world, n_samples=100).error is None


def test_wine_is_sliced_within_its_range_and_fades_where_it_has_no_rows(wine):
    X, y = wine
    view = explore.metric(X, y)
    first, second, third = X.columns[np.argsort(-view.model.feature_importances_)[:3]]
    panel = view.scene.panels()["learned"]
    assert (panel.x.label, panel.y.label) == (first, second)
    assert X[first].min() <= panel.x.limits[0] < panel.x.limits[1] <= X[first].max()
    cuts = [float(caption.split(f"{third} = ")[1]) for caption in view.scene.captions]
    assert X[third].min() <= cuts[0] < cuts[-1] <= X[third].max()
    opacity = panels(view)["learned"]["posterior"].values[..., 3]
    assert opacity[-1, 0] < 0.05 < 0.95 < opacity.max()
    check_opening(view)
    assert "guessing" in headline(explore.metric(X, np.arange(178) % 3))


def test_a_world_of_many_variables_is_sliced_along_those_that_matter():
    world = datasets.World(lambda X: 1 / (1 + np.exp(3 * X[:, 4] * X[:, 2])), 6)
    panel = explore.metric(world=world, n_samples=500).scene.panels()["true"]
    assert {panel.x.label, panel.y.label} == {"x3", "x5"}


def test_columns_in_extreme_units_are_drawn_alike():
    X, y = tiny()
    plain, moved = (
        panels(explore.metric(rows, y))["learned"] for rows in (X, X * [2**20, 1, 2**-20])
    )
    np.testing.assert_allclose(plain["posterior"].values, moved["posterior"].values, atol=1e-5)
    across = [drawn["segments"].xy[..., 0] for drawn in (plain, moved)]
    np.testing.assert_allclose(across[0], across[1] * 2**20, atol=1e-5)


@pytest.mark.parametrize(("n_features", "n_classes"), [(2, 2), (30, 20)])
def test_any_number_of_variables_and_classes(n_features, n_classes):
    X, y = tiny(n_features, n_classes, 100)
    names = [f"rather_long_name_of_variable_{k}" for k in range(n_features)]
    view = explore.metric(pd.DataFrame(X, columns=names).assign(**{names[0]: 1.0}), y)
    assert view.n_frames == (1 if n_features == 2 else 51)
    check_opening(view)


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"model": "svm"}, "model must be one of"),
        ({"model": SVC()}, "CalibratedClassifierCV"),
        ({"model": LinearRegression()}, "regressor needs your own X and y"),
        ({"model": LogisticRegression().fit(*tiny(5))}, "Give its X and y"),
        ({"plane": "xx"}, "two different variables"),
        ({"plane": "xw"}, "plane has 'w'"),
        ({"plane": "x"}, "plane must be two of"),
        ({"probe": [1, 2]}, "probe must be a list"),
        ({"world": np.tanh}, "unless it is a datasets.World"),
    ],
)
def test_bad_arguments_are_named(settings, words):
    with pytest.raises(ValueError, match=words):
        explore.metric(n_samples=100, **settings)


def test_a_route_follows_the_slice_where_the_hidden_variable_matters():
    view = explore.metric(world="helix", model="lda", n_samples=100, probe=[(1, 0), (-1, 0)])
    for frame in (25, 35):
        true = Section(datasets.Helix(), [0, 0, (frame - 25) / 10]).geodesic([1, 0], [-1, 0])[1]
        view.frame = frame
        told = re.findall(r"(\S+) by the route", texts(view))[1]
        assert float(told) == pytest.approx(true, rel=0.05)


def test_a_rough_model_has_its_route_and_its_straight_line_measured_at_as_many_stops():
    view = explore.metric(model="forest", probe=[(1, 0), (-1, 0)])
    route = panels(view)["learned"]["route"].xy
    lengths = []
    for xy in route, np.linspace(route[0], route[-1], len(route)):
        points = np.insert(xy, 2, 0, axis=1)
        roots = 2 * np.sqrt(view.model.predict_proba(points))
        steps = np.diff(np.c_[roots, view.model.blend_**0.5 * points / view.model.scale_], axis=0)
        lengths.append(np.linalg.norm(steps, axis=1).sum())
    told = re.findall(r"(\S+) by the route, (\S+) straight", texts(view))[0]
    assert list(map(float, told)) == pytest.approx(lengths, abs=0.05)
    assert percents(headline(view)) == pytest.approx([1 - lengths[0] / lengths[1]], abs=0.01)
    assert lengths[0] < lengths[1]
