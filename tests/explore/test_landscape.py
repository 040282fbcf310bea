"""explore.landscape: the surface is the metric, and both sides show the same walks."""

import re

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

from relviz import datasets, equations, explore, plot
from tests.explore.looks import (
    check_opening,
    control,
    gesture,
    headline,
    panels,
    player,
    state,
    texts,
    tiny,
)
from tests.explore.test_explorer import labels


def blend(view):
    return float(panels(view)["surface"]["ground"].rise) ** -2


def length(line):
    return np.linalg.norm(np.diff(line, axis=0), axis=1).sum()


def length_in_metric(view, xy):
    """Eq. 9, summed along a line of the page, with the model's own J."""
    metric, rows = view.model, np.tile(view.model.mean_, (len(xy) - 1, 1))
    rows[:, :2] = (xy[1:] + xy[:-1]) / 2
    F = (metric.metric_factor(rows) * metric.scale_)[..., :2]
    steps = np.diff(xy, axis=0) / metric.scale_[:2]
    return equations.local_distance(steps, F.mT @ F, blend(view)).sum()


def regression():
    X = np.random.default_rng(0).normal(size=(200, 2)) * (3, 50)
    y = X @ (1, 0.03) + np.random.default_rng(1).normal(size=200)
    return {"X": X, "y": y, "model": LinearRegression(), "plane": (0, 1)}


def test_the_heights_slope_is_the_fisher_information():
    x, p = np.linspace(-3, 3, 6001), lambda x: 1 / (1 + np.exp(-2 * x))
    slopes = np.gradient(equations.landscape_height(p(x), 0.3), x)
    np.testing.assert_allclose(0.3 * slopes**2, 4 * p(x) * (1 - p(x)), rtol=2e-3)


@pytest.mark.parametrize("frame", [2, 8, 12])
@pytest.mark.parametrize(
    "settings",
    [{}, {"world": "xor"}, {"model": "network", "n_samples": 500}, regression()],
    ids=["cylinder", "xor", "network", "regressor"],
)
def test_lengths_on_the_surface_are_the_metrics(settings, frame):
    view = explore.landscape(**settings, frame=frame)
    surface, page = panels(view).values()
    for walk in ("straight", "route"):
        on_surface = np.sqrt(blend(view)) * length(surface[walk].xy)
        assert on_surface == pytest.approx(length_in_metric(view, page[walk].xy), rel=0.02)
    said = [float(number) for number in re.findall(r"\d+\.\d", headline(view))]
    assert said[0] == pytest.approx(length(surface["straight"].xy), abs=0.051)
    assert said[-1] == pytest.approx(length(surface["route"].xy), abs=0.051)


def test_play_raises_the_hill_from_the_flat_page_and_the_route_goes_round():
    view = explore.landscape(probe=[(-2, -0.2), (2, -0.2)])
    ground = panels(view)["surface"]["ground"]
    assert ground.rise * ground.xy[..., 2].max() == pytest.approx(np.ptp(ground.xy[..., 0]) / 2)
    frames = [panels(view, k)["surface"] for k in range(view.n_frames)]
    routes, straights = ([length(k[walk].xy) for k in frames] for walk in ("route", "straight"))
    assert routes[0] == straights[0] == pytest.approx(4)
    assert (np.diff(routes) > 0).all()
    assert routes[-1] < 2 * np.pi < straights[-1]  # the level half circle
    assert view.scene.captions[0] == "λ = ∞"


def test_an_ellipse_is_a_circle_on_the_slope_and_a_segment_crosses_it():
    view = explore.landscape()
    sticks = panels(view)["page"]["segments"].xy
    view.update(glyph="ellipses")
    circles, ellipses = (panel["ellipses"].xy[:, :-1] for panel in panels(view).values())
    radii = np.linalg.norm(circles - circles.mean(axis=1, keepdims=True), axis=-1)
    np.testing.assert_allclose(radii, radii[0, 0])
    places = ellipses.mean(axis=1)
    steps = ellipses - places[:, None]
    J = view.model.metric_tensor(np.c_[places, 0 * places[:, 0]])[:, None, :2, :2]
    walked = equations.local_distance(steps, J, blend(view)) / np.sqrt(blend(view))
    np.testing.assert_allclose(walked, radii, rtol=0.06)
    longest = np.linalg.svd(steps)[2][:, 0]  # each ellipse's major axis
    np.testing.assert_allclose(np.vecdot(longest, sticks[:, -1] - sticks[:, 0]), 0, atol=1e-6)


def test_a_drag_on_either_side_moves_its_point_to_what_the_eye_sees():
    view = explore.landscape(probe=[(-2, 0), (2, 0)], azimuth=30)
    spot = panels(explore.landscape(probe=[(-2, 0), (-0.5, -1)]))["surface"]["B"].xy[0]
    gesture(view, "drag", "surface", spot - 0.7 * plot.camera(state(view))[2], key="B")
    assert view.settings["probe"][1] == pytest.approx((-0.5, -1), abs=0.02)
    gesture(view, "drag", "page", (1, 2), key="A", moving=True)
    assert player(view).preview
    assert view.settings["probe"][0] == (-2, 0)
    gesture(view, "drag", "page", (1, 2), key="A")
    assert view.settings["probe"][0] == (1, 2)
    gesture(view, "escape")
    assert (view.error, view.settings["probe"]) == (None, None)


@pytest.mark.parametrize(("azimuth", "frame", "hidden"), [(0, 9, 0), (180, 9, 1), (180, 0, 0)])
def test_the_hill_hides_what_lies_behind_it(azimuth, frame, hidden):
    view = explore.landscape(probe=[(-2, -1.5), (2, -1.5)], azimuth=azimuth, frame=frame)
    (route,) = view.figure().axes[0].findobj(lambda artist: artist.get_label() == "route")
    gaps = np.isnan(route.get_paths()[0].vertices[:, 0])
    assert gaps[len(gaps) // 2] == hidden
    assert not gaps[[0, -1]].any()


@pytest.mark.parametrize("world", ["cylinder", "three classes", "moons", "noise"])
def test_it_opens_plainly(world):
    check_opening(explore.landscape(world=world))


def test_one_class_stands_against_the_rest_and_it_says_so():
    X, y = tiny(2, 3, 90)
    view = explore.landscape(X, np.array(["low", "mid", "top"])[y], model="logistic regression")
    control(view, "Uphill").label = "top"
    assert "top against the rest" in texts(view)
    corners = panels(view)["surface"]["ground"].xy.reshape(-1, 3)
    assert corners[corners[:, 2].argmax(), 0] > corners[:, 0].mean()
    assert "against the rest" not in texts(explore.landscape())


def test_a_mixed_table_lies_over_its_numbers():
    X, y = tiny(2, 2, 120)
    table = pd.DataFrame({"kind": np.array(["a", "b"])[y], "u": X[:, 0], "v": X[:, 1]})
    coder = make_column_transformer((OneHotEncoder(), ["kind"]), remainder="passthrough")
    model = make_pipeline(coder, LogisticRegression())
    page = explore.landscape(table, y, model=model).scene.panels()["page"]
    assert {page.x.label, page.y.label} == {"u", "v"}
    with pytest.raises(ValueError, match="two numbers"):
        explore.landscape(table, y, model=model, plane=("kind", "u"))


def test_a_hill_made_of_noise_is_called_so():
    rng = np.random.default_rng(0)
    view = explore.landscape(rng.normal(size=(200, 2)), rng.integers(2, size=200))
    assert "cannot be told from guessing" in headline(view)


def test_a_model_that_says_nothing_is_flat():
    view = explore.landscape(world=datasets.World(lambda X: 0.5 + 0 * X[:, 0], n_features=2))
    assert not panels(view)["surface"]["ground"].xy[..., 2].any()


@pytest.mark.parametrize("bad", [{"probe": [(0, 0)]}, {"uphill": "x"}, {"plane": "xx"}])
def test_bad_settings_are_named(bad):
    with pytest.raises(ValueError, match=next(iter(bad))):
        explore.landscape(**bad)


def test_a_new_seed_is_offered_only_where_it_changes_the_hill():
    assert "New seed" not in labels(explore.landscape(n_samples=100, details=True))
    assert "New seed" in labels(explore.landscape(model="forest", n_samples=100, details=True))
