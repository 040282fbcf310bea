"""explore.training: it draws the model, says what is true, and lets centres be moved."""

import re

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.special import expit
from sklearn.datasets import load_iris

from relviz import RelevanceMetric, datasets, equations, explore, plot
from tests.explore.counts import percents, spy_on_fits
from tests.explore.looks import (
    check_opening,
    control,
    gesture,
    headline,
    note,
    panels,
    player,
    texts,
    tiny,
)
from tests.metric.scores import metric_scores

SMALL = {"rule": "batch", "n_samples": 400}


@pytest.fixture(scope="module")
def default():
    return explore.training()


def look(view, words, frame=None):
    """The first text in the picture, Details included, that has these words."""
    state = view.scene.state(view.frame if frame is None else frame, view.view)
    told = (
        plot.look_up(leaf.text, state) for leaf, _ in view.scene.leaves if hasattr(leaf, "text")
    )
    return next(str(text) for text in told if words in str(text))


def test_the_default_opens_on_fig_1(default):
    scores = metric_scores(default.model)
    assert scores["information"] >= 0.53
    assert scores["z share"] <= 0.025
    assert scores["angle"] <= 22
    assert default.panels == ["cloud", "above", "side", "information"]
    check_opening(default)


def test_the_words_have_the_numbers_of_its_own_frame(default):
    curve = panels(default)["information"]["kept"].xy[:, 1]
    for frame in range(default.n_frames):
        z = default.model.at(frame).feature_importances_[2]
        assert percents(note(default, frame))[:2] == pytest.approx([curve[frame], z], abs=0.006)
        if "learn the classes" in headline(default, frame):
            assert curve[frame] > curve[0]
        if "less on z" in headline(default, frame):
            assert z < default.model.at(0).feature_importances_[2]
    assert headline(default).endswith("learn the classes, and rely less on z")


@pytest.mark.parametrize("source", ["torus", "table"])
def test_a_call_and_a_drag_each_fit_once(source, wine, monkeypatch):
    fits = spy_on_fits(monkeypatch, RelevanceMetric)
    given = {"X": wine[0], "y": wine[1]} if source == "table" else {"world": source}
    view = explore.training(**given, rule="batch", n_samples=1001)
    assert len(fits) == 1
    before = view.scene.panels()["side"]
    gesture(view, "drag", "side", (0, 0), key="centre", index=0)
    assert len(fits) == 2
    after = view.scene.panels()["side"]
    assert (after.x.label, after.y.label) == (before.x.label, before.y.label)


def test_each_frame_moves_a_centre_visibly_and_names_its_step(default):
    history = default.model.history_
    moves = np.linalg.norm(np.diff(history.centers, axis=0), axis=2).max(axis=1)
    assert len(history) == default.n_frames
    assert moves[:-1].min() > 0.029
    first_second = history.centers[int(default.scene.speed)] - history.centers[0]
    assert np.linalg.norm(first_second, axis=1).max() > 0.1
    for k in (10, 30):
        counts = re.findall(r"\d+", default.scene.captions[k].replace(",", ""))
        assert list(map(int, counts)) == [history.steps[k]]


@pytest.mark.parametrize("frame", [0, 30, -1])
@pytest.mark.parametrize(("name", "plane"), [("above", [0, 1]), ("side", [0, 2])])
def test_the_drawn_layers_are_the_models(default, frame, name, plane):
    state, drawn = default.model.at(frame), panels(default, frame)
    np.testing.assert_allclose(drawn["cloud"]["centres"].xy, state.centers_)
    np.testing.assert_allclose(drawn[name]["centres"].xy, state.centers_[:, plane])
    ends = [default.model.at(0).centers_, state.centers_]
    np.testing.assert_allclose(drawn["cloud"]["trails"].xy[:, [0, -1]].swapaxes(0, 1), ends)

    strokes = drawn[name]["segments"].xy
    points, along = np.zeros((len(strokes), 3)), strokes[:, 1] - strokes[:, 0]
    points[:, plane] = strokes.mean(axis=1)
    values, vectors = np.linalg.eigh(state.metric_tensor(points)[:, plane][:, :, plane])
    lengths = np.linalg.norm(along, axis=1)
    free = (lengths > 0.02) & (lengths < 0.7)  # the rest are held to the least and greatest length
    assert free.sum() > 20
    np.testing.assert_allclose(
        np.abs((along * vectors[..., 1]).sum(axis=1))[free], lengths[free], rtol=1e-4
    )
    assert np.ptp(np.log(lengths[free] / np.sqrt(values[free, 1]))) < 1e-3


@pytest.mark.parametrize("name", ["cylinder", "sphere", "helix", "torus", "moons"])
def test_the_drawn_border_is_where_the_classes_are_equally_likely(name):
    view = explore.training(world=name, n_neurons=4, **SMALL)
    xy = panels(view)["cloud"]["border"].xy
    points = xy.reshape(-1, xy.shape[-1])
    p = datasets.WORLDS[name]().predict_proba(points[np.isfinite(points).all(axis=1)])
    assert len(p) > 50
    assert np.quantile(np.abs(p[:, 0] - 0.5), 0.9) < 0.05


def test_the_curve_is_the_information_on_new_rows(default):
    curve = panels(default)["information"]["kept"].xy[:, 1]
    assert curve[-1] == pytest.approx(metric_scores(default.model)["information"], abs=0.04)


def test_an_update_is_told_with_its_own_numbers(default):
    updates = default.model.history_.updates
    frame = next(k for k, update in enumerate(updates) if update and update.j != update.l)
    told = look(default, "r = α", frame).replace("−", "-")
    rate, p_j, p_l, r = map(
        float, re.search(r"= (\S+) × log\((\S+) / (\S+)\) = (\S+)", told).groups()
    )
    assert (rate, p_j, p_l) == pytest.approx(updates[frame][3:6], abs=1e-3)
    assert r == pytest.approx(rate * np.log(p_j / p_l), abs=3e-4)


def test_each_preset_makes_its_point(default):
    def numbers(view):
        return percents(note(view))

    information, z, match = numbers(default)
    printed, no_decay, narrow, wide = (
        numbers(explore.training(preset=name))
        for name in ("the rule as printed", "no weight decay", "σ too small", "σ too large")
    )
    assert printed[1] > 0.05 > z
    assert no_decay[0] > information
    assert no_decay[2] < match / 4
    assert narrow[2] < match - 0.1
    assert wide[2] < match / 2


@pytest.mark.parametrize("settings", [{"shuffle": True}, {"world": "noise"}])
def test_where_there_is_nothing_to_find_the_headline_claims_no_share(settings):
    view = explore.training(**settings, **SMALL)
    assert not any(
        percents(headline(view, frame) + note(view, frame)) for frame in range(view.n_frames)
    )


def test_the_spirals_get_enough_neurons_unless_a_number_is_given():
    enough, few = (
        percents(note(explore.training(world="spirals", rule="batch", n_samples=1500, **more)))
        for more in ({}, {"n_neurons": 4})
    )
    assert few[0] < 0.4 < 0.75 < enough[0]


def test_a_second_drag_during_a_refit_keeps_the_first_move():
    view = explore.training(**SMALL)
    wanted, stale = (
        view.model.centers_.copy(),
        {"frame": view.frame, "version": player(view).version},
    )
    gesture(view, "drag", "above", (2, 2), key="centre", index=0, **stale)
    gesture(view, "drag", "above", (-2, 1), key="centre", index=1, **stale)
    wanted[:2, :2] = (2, 2), (-2, 1)
    np.testing.assert_allclose(view.model.at(0).centers_, wanted, atol=1e-3)


def test_a_dragged_centre_is_previewed_and_then_trained_on():
    view = explore.training(rule="batch", n_samples=400, world="moons")
    before = view.model
    gesture(view, "drag", "above", (0.5, 1.0), key="centre", index=2, moving=True)
    assert player(view).preview
    assert view.model is before
    gesture(view, "drag", "above", (0.5, 1.0), key="centre", index=2)
    wanted = before.centers_.copy()
    wanted[2] = 0.5, 1.0
    assert (view.frame, view.model.sigma_) == (0, before.sigma_)
    np.testing.assert_allclose(view.model.at(0).centers_, wanted, atol=1e-3)
    assert view.model.information_ > view.model.at(0).information_
    np.testing.assert_allclose(eval(view.code).model.centers_, view.model.centers_)
    control(view, "Undo moves").click()
    assert view.model is before
    assert control(view, "Undo moves") is None


def test_a_drag_in_a_slice_keeps_the_hidden_coordinate_and_a_new_world_forgets_it():
    view = explore.training(**SMALL)
    y = view.model.centers_[0, 1]
    gesture(view, "drag", "side", (1, 2), key="centre", index=0)
    assert view.settings["init"][0] == pytest.approx((1, y, 2), abs=1e-3)
    view.update(world="rings")
    assert (view.error, view.settings["init"]) == (None, None)


def test_a_wrong_sign_is_shown_beside_the_right_rule(default):
    def backwards(w, x, rate, p_j, p_l):
        return equations.online_update(w, x, -rate, p_j, p_l)

    view = explore.training(rule=backwards)
    drawn = panels(view)
    np.testing.assert_allclose(drawn["right"]["centres"].xy, default.model.centers_)
    yours, right = (drawn["information"][name].xy[:, 1] for name in ("yours", "right"))
    assert yours[-1] < yours[0] == right[0] < right[-1]
    assert percents(note(view)) == pytest.approx([yours[-1], right[-1]], abs=0.006)
    assert "less than the right" in headline(view) and "weight decay pulls" in note(view)
    check_opening(view)


def test_a_rule_that_moves_nothing_leaves_the_centres_where_they_start():
    view = explore.training(rule=lambda w, *_: w, n_samples=400)
    np.testing.assert_array_equal(view.model.centers_, view.model.at(0).centers_)
    assert "does not move" in headline(view) and "decay" not in note(view)


def test_a_rule_that_stops_early_waits_for_the_right_one():
    view = explore.training(rule=lambda w, *_: 1e12 * w, n_samples=400)
    assert view.model.n_iter_ < 1000
    assert view.scene.captions[-1].startswith("Step 100,000")


def test_a_rule_that_fails_is_told_its_step_and_line():
    def unfinished(w, x, rate, p_j, p_l):
        return w[5]

    view = explore.training(rule=unfinished, n_samples=400)
    assert re.search(r"At step \d+.*return w\[5\]", str(view.error))
    assert view.model.rule == "online"


def test_rate_is_offered_only_where_it_acts():
    view = explore.training(learning_rate=0.1, n_samples=100, n_neurons=3)
    assert control(view, "Rate α").value == pytest.approx(0.1)
    control(view, "Rule").value = "batch"
    assert (view.error, control(view, "Rate α")) == (None, None)
    with pytest.warns(UserWarning, match="learning_rate has no effect"):
        explore.training(rule="batch", learning_rate=0.1, n_samples=100)


def test_each_point_of_a_probe_is_drawn_on_its_own_slice():
    view = explore.training(frame=0, **SMALL)
    gesture(view, "click", "side", (1.0, 0.5))
    gesture(view, "click", "above", (-1.0, 0.5))
    drawn = panels(view)
    assert [{"A", "B", "route"} & set(drawn[name]) for name in ("side", "above")] == [{"A"}, {"B"}]
    for frame in (0, -1):
        p = view.model.at(frame).predict_proba([[1.0, 0, 0.5]])[0, 0]
        assert f"class c₁: {100 * p:.0f}\u00a0%" in look(view, "J = ", frame)


def test_wine_shows_its_names_and_is_scored_on_held_out_rows(wine, monkeypatch):
    (X, y), fits = wine, spy_on_fits(monkeypatch, RelevanceMetric)
    view = explore.training(X, y, rule="batch", random_state=5)
    unseen = cdist(X, fits[0]).min(axis=1) > 0
    assert unseen.sum() in (44, 45)
    right = view.model.score(X[unseen], y[unseen])
    assert percents(note(view))[1] == pytest.approx(right, abs=0.006)
    assert "flavanoids" in texts(view)
    assert list(view.model.feature_names_in_) == list(X.columns)
    check_opening(view)
    assert "guessing" in headline(explore.training(X, np.arange(178) % 3, rule="batch"))


@pytest.mark.parametrize(("n_features", "n_classes"), [(2, 2), (30, 12)])
def test_any_number_of_variables_and_classes(n_features, n_classes):
    view = explore.training(*tiny(n_features, n_classes, 96), rule="batch")
    assert ("side" in view.panels) == (n_features > 2)
    check_opening(view)


@pytest.mark.parametrize("name", ["iris", "xor"])
def test_the_variables_on_show_are_those_that_part_the_classes(name):
    X, y = load_iris(return_X_y=True) if name == "iris" else datasets.Xor().sample(1000, 0)
    X = np.column_stack([np.random.default_rng(0).normal(size=(len(X), 4)), X])
    panel = explore.training(X, y, rule="batch").scene.panels()["above"]
    assert {panel.x.label, panel.y.label} == ({"x6", "x7"} if name == "iris" else {"x4", "x5"})


def test_information_about_a_rare_class_counts_as_learning():
    view = explore.training(
        world=datasets.World(lambda X: expit(6 * X[:, 0] - 16.8)), n_samples=600
    )
    curve = panels(view)["information"]["kept"].xy[:, 1]
    assert curve[-1] > curve[0] + 0.2


def test_a_class_that_never_occurs_colours_no_centre():
    world = datasets.World(lambda X: expit(9 * X[:, :1] * [1, 0, -1]) * [1, 0, 1], 2)
    colors = panels(explore.training(world=world, **SMALL))["cloud"]["centres"].color
    assert np.abs(colors - plot.rgba(plot.GREEN)[:3] ** 1.5).max(axis=1).min() < 0.05
    assert explore.training(world=world, shuffle=True, **SMALL).error is None
