"""explore.landmarks: the sweep, the plate, the race and your own outputs."""

import re
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import load_digits, load_wine

from relviz import LandmarkRegressor, LandmarkSelector, datasets, equations, explore
from tests.explore.looks import (
    check_opening,
    control,
    gesture,
    headline,
    panels,
    texts,
    tiny_regression,
    written,
)

SMALL_PLATE = {"scenario": "plate", "n_outputs": 64, "n_samples": 100, "max_landmarks": 6}
X, Y = tiny_regression()


@pytest.fixture(scope="module")
def default():
    return explore.landmarks()


@pytest.fixture(scope="module")
def plate():
    return explore.landmarks(scenario="plate")


def curve(view, name):
    """A curve's scores, from no landmarks on."""
    return panels(view)["curve"][name].xy[:, 1]


def numbers(text):
    return [float(number.replace(",", "")) for number in re.findall(r"\d[\d,.]*", text)]


def leader(view):
    return headline(view).split()[0].lower()


def dots(view, panel):
    xy = panels(view)[panel]["picks"].xy
    return xy[~np.isnan(xy[:, 0])]


def test_the_default_reproduces_fig_1(default):
    problem, model = datasets.make_landmarks(random_state=0), default.model
    X, Y = problem.sample(2000, 5)
    error, drawn = np.sqrt(np.mean((model.predict(X) - Y) ** 2)), curve(default, "greedy")
    assert numbers(headline(default)) == [15, 15]
    assert sorted(model.landmarks_) == list(problem.landmarks)
    assert default.frame + 1 == model.n_landmarks_ == 15
    assert drawn[15] == pytest.approx(error, rel=0.02) and error <= 1.15 * problem.noise
    assert drawn[14] >= 1.2 * drawn[15] and curve(default, "at random")[15] >= 1.2 * drawn[15]
    check_opening(default)


def test_an_early_frame_says_what_is_true_then(default):
    errors = [curve(default, name)[12] for name in ("greedy", "at random")]
    assert numbers(headline(default, 11))[:3] == pytest.approx([12, *errors], abs=0.005)
    early, late = (panels(default, k)["outputs"]["unknown"].values for k in (2, 14))
    assert np.nanmean(early) > 0.7 and np.nanmax(late) < 0.1


@pytest.mark.parametrize("rule", ["paper", "coverage", "group_lasso", "random"])
def test_each_rules_curve_is_its_estimators_error(rule):
    sizes = {"n_outputs": 20, "n_landmarks": 4, "n_samples": 200}
    view = explore.landmarks(rule=rule, max_landmarks=8, **sizes)
    problem = datasets.make_landmarks(random_state=0, **sizes)
    X, Y = problem.sample(1000, 0)
    models = LandmarkRegressor(rule=rule, random_state=0).sweep(*problem, 8)
    errors = [np.sqrt(np.mean((model.predict(X) - Y) ** 2)) for model in models]
    assert_allclose(curve(view, rule)[1:], errors, rtol=0.03)
    assert view.model.rule == rule and "information" in panels(view)["curve"]


def test_a_landmark_tells_its_name_its_gain_and_what_it_explains():
    view = explore.landmarks(Y=np.repeat(Y[:, :3], 2, axis=1), grid=(3, 2), rule="information")
    view.update(landmark=0)
    first = view.model.order_[0]
    gain = equations.landmark_information(view.model.channel_, [first])
    assert f"y{first} explains this: {gain:.3g} nats" in texts(view)
    explained = panels(view)["rebuilt"]["explained"].values
    assert_allclose(explained[first // 2], 1, atol=1e-3)
    assert np.delete(explained, first // 2, axis=0).max() < 0.99


def test_the_plate_shows_its_model_at_work(plate):
    fresh = datasets.make_landmarks("plate", random_state=0).sample(1000, 0)[1]
    shown, model = panels(plate), plate.model
    assert plate.panels == ["truth", "rebuilt", "gains", "curve"]
    assert isinstance(model, LandmarkSelector) and plate.frame + 1 == model.n_landmarks_
    assert numbers(headline(plate)) == pytest.approx([12, 100 * model.score(fresh), 1024], abs=0.6)
    assert curve(plate, "at random")[12] < curve(plate, "greedy")[12] - 0.05
    assert_array_equal(dots(plate, "rebuilt") @ [1, 32], model.order_)
    truth, rebuilt = (shown[name]["row"].values.ravel() for name in ("truth", "rebuilt"))
    assert 0.9 < np.corrcoef(truth, rebuilt)[0, 1] < 0.999
    following = equations.greedy_step(model.channel_, model.order_)
    assert shown["gains"]["gains"].values.argmax() == following
    assert shown["gains"]["next"].xy[0] @ [1, 32] == following
    check_opening(plate)


def test_clicks_race_the_rule_and_can_be_taken_back():
    view = explore.landmarks(**SMALL_PLATE)
    greedy = dots(view, "rebuilt")
    control(view, "Pick by hand").click()
    assert len(dots(view, "rival")) == 0
    for point in ([0.2, -0.3], [1.1, 0], [0, 0.8]):
        gesture(view, "click", "truth", point)
    assert view.settings["picks"] == (0, 1, 8) and list(view.model.landmarks_) == [0, 1, 8]
    assert leader(view) == "greedy" and numbers(headline(view))[0] == 3
    assert_array_equal(dots(view, "rival"), greedy[:3])
    assert len(curve(view, "greedy")) == len(curve(view, "you")) == 4
    assert headline(eval(view.code)) == headline(view)
    gesture(view, "click", "rebuilt", [1, 0])
    assert view.settings["picks"] == (0, 8)
    view.update(picks=(greedy[:2] @ [1, 8]).astype(int)[::-1])
    assert leader(view) == "level"
    control(view, "Back to the rule").click()
    assert view.error is None and "gains" in view.panels


def test_the_rule_goes_on_from_your_thermometers():
    view = explore.landmarks(picks=[0, 1], **SMALL_PLATE)
    assert control(view, "Rule") is None
    control(view, "Let the rule go on").click()
    order = list(view.model.order_)
    assert order[:2] == view.model.keep == [0, 1] and list(dots(view, "rebuilt") @ [1, 8]) == order
    assert order[2] == equations.greedy_step(view.model.channel_, [0, 1])
    assert leader(view) == "greedy" and headline(eval(view.code)) == headline(view)
    check_opening(view)
    gesture(view, "click", "rebuilt", [2, 0])
    assert view.settings["picks"] == (0, 1, 2) and view.error is None


def test_a_thermometer_is_knocked_out_and_mended():
    view = explore.landmarks(**SMALL_PLATE)
    whole, spot, k = headline(view), dots(view, "rebuilt")[1], view.model.order_[1]
    gesture(view, "click", "rebuilt", spot)
    fresh = datasets.make_landmarks("plate", 100, n_outputs=64, random_state=0).sample(1000, 0)[1]
    rest = LandmarkSelector(5, keep=np.delete(view.model.order_, 1), standardize=False)
    rest.fit(datasets.make_landmarks("plate", 100, n_outputs=64, random_state=0).Y)
    shares = [100 * model.score(fresh) for model in (rest, view.model)]
    assert numbers(headline(view)) == pytest.approx([1, 6, *shares], abs=1)
    assert view.settings["failed"] == (k,)
    broken, sound = (panels(view)[name]["row"].values.ravel() for name in ("rebuilt", "rival"))
    assert broken[k] != sound[k] == panels(view)["truth"]["row"].values.ravel()[k]
    assert headline(eval(view.code)) == headline(view)
    check_opening(view)
    gesture(view, "click", "rebuilt", spot)
    assert headline(view) == whole


def test_the_row_on_show_has_a_typical_error(plate):
    fresh = datasets.make_landmarks("plate", random_state=0).sample(1000, 0)[1]
    truth = panels(plate)["truth"]["row"].values.ravel()
    row = np.corrcoef(truth, fresh)[0, 1:].argmax()
    errors = np.std(plate.model.inverse_transform(plate.model.transform(fresh)) - fresh, axis=1)
    assert 0.4 < np.mean(errors < errors[row]) < 0.6


def test_a_click_anywhere_on_a_dot_takes_it_back():
    view = explore.landmarks(scenario="plate", n_samples=40, max_landmarks=3, picks=[5, 330])
    gesture(view, "click", "rebuilt", [10.7, 10])
    assert view.settings["picks"] == (5,)


def test_a_hand_can_beat_the_rule_on_loners():
    problem = datasets.make_landmarks("loners", random_state=0)
    view = explore.landmarks(scenario="loners", frame=4)
    assert curve(view, "at random")[5] < 0.8 * curve(view, "greedy")[5]
    board = view.scene.panels()["outputs"]
    label = next(k for k in board.layers if getattr(k, "text", "") == "loners")
    assert set(view.model.landmarks_[:5]) <= set(problem.loners)
    assert_allclose(dots(view, "outputs")[:, 1], label.xy[1] + 1.2)
    view.update(picks=np.setdiff1d(problem.landmarks, problem.loners))
    assert leader(view) == "you" and curve(view, "you")[5] < curve(view, "greedy")[5]


@pytest.mark.parametrize("most", ["auto", 10])
def test_the_suggested_count_is_on_the_slider(most):
    view = explore.landmarks(scenario="loners", rule="random", max_landmarks=most)
    assert view.frame + 1 == view.model.n_landmarks_ <= view.n_frames
    assert most == "auto" or view.n_frames == 10


def test_the_sweep_goes_past_a_large_count():
    view = explore.landmarks(Y=load_digits().data[:200], n_landmarks=45)
    assert view.frame + 1 == 45 < view.n_frames


def test_a_function_runs_once_beside_the_right_rule():
    calls = []

    def first_free(W, chosen):
        calls.append(chosen)
        return len(chosen)

    view = explore.landmarks(rule=first_free, **SMALL_PLATE)
    assert calls == [list(range(k)) for k in range(6)]
    assert leader(view) == "greedy" and view.model.rule is first_free
    assert list(dots(view, "rebuilt") @ [1, 8]) == list(view.model.order_) == calls[-1] + [5]
    check_opening(view)
    view.update(rule=equations.greedy_step)
    assert leader(view) == "level"


def test_a_broken_function_is_named_beside_the_right_picture():
    def stuck(W, chosen):
        return 3

    view = explore.landmarks(X, Y, rule=stuck)
    assert "At step 2, your rule stuck returned row 3, which is already chosen" in str(view.error)
    assert "already chosen" in texts(view) and "greedy" in panels(view)["curve"]


def test_a_small_problem_is_held_against_the_optimum():
    view = explore.landmarks(n_outputs=10, n_landmarks=4, rule="random", lower="gains")
    assert "nats" in view.panels
    view.update(lower="greedy against the optimum")
    W, drawn = view.model.channel_, panels(view)["optimum"]
    best = max(equations.landmark_information(W, rows) for rows in combinations(range(10), 3))
    reached = equations.landmark_information(W, view.model.landmarks_[:3])
    assert drawn["share"].xy[2, 1] == pytest.approx(reached / best)


def test_the_rule_as_printed_takes_decoys():
    view = explore.landmarks(preset="the rule as printed")
    assert leader(view) == "information" and curve(view, "paper")[25] > curve(view, "paper")[15]
    label = next(
        k for k in view.scene.panels()["outputs"].layers if "decoys" in str(vars(k).get("text"))
    )
    assert np.sum(dots(view, "outputs")[:, 1] > label.xy[1]) == 10
    assert curve(view, "paper")[25] > curve(view, "information")[25]


def test_digits_look_like_the_plate():
    pixels = load_digits(as_frame=True).data[:400]
    alone = explore.landmarks(Y=pixels, grid=(8, 8), n_landmarks=12)
    halves = explore.landmarks(pixels.iloc[:, :32], pixels.iloc[:, 32:], grid=(4, 8))
    for view, kind in ((alone, LandmarkSelector), (halves, LandmarkRegressor)):
        assert view.panels == ["truth", "rebuilt", "gains", "curve"]
        assert isinstance(view.model, kind) and view.frame + 1 == view.model.n_landmarks_
        assert set(view.model.landmark_names_) <= set(pixels)
    assert alone.model.n_landmarks_ == 12 and control(alone, "Noise") is None
    check_opening(halves)


def test_named_outputs_show_their_names_as_text():
    wines = load_wine(as_frame=True).data.rename(columns={"hue": "$x_{$ <b>"})
    view = explore.landmarks(Y=wines)
    assert "$x_{$ <b>" in texts(view) and "flavanoids" in texts(view)
    assert view.model.inverse_transform(wines[view.model.landmark_names_]).shape == wines.shape
    check_opening(view)
    assert len(dots(explore.landmarks(Y=wines, picks=["ash", 0]), "outputs")) == 2
    many = explore.landmarks(Y=pd.DataFrame(np.tile(Y, 4)).add_prefix("m"), n_landmarks=3)
    assert ", ".join(f"m{k}" for k in many.model.order_) in texts(many)
    many.update(landmark=2)
    assert f"m{many.model.order_[2]} explains" in texts(many)


@pytest.mark.parametrize("grid", [None, (4, 5)])
def test_gaps_are_taken_and_only_known_cells_are_scored(grid):
    rng = np.random.default_rng(0)
    whole = rng.normal(size=(600, 3)) @ rng.normal(size=(3, 20)) + 0.3 * rng.normal(size=(600, 20))
    gaps = rng.random(whole.shape) < 0.15
    holed = np.where(gaps, np.nan, whole)
    view = explore.landmarks(Y=pd.DataFrame(holed), grid=grid, n_landmarks=6)
    assert numbers(headline(view))[1] == pytest.approx(100 * view.model.score(holed), abs=2)
    assert curve(view, "greedy")[20] == pytest.approx(1)
    check_opening(view)
    masked = np.ma.array(np.where(gaps, 1e6, whole), mask=gaps)
    assert headline(explore.landmarks(Y=masked, grid=grid, n_landmarks=6)) == headline(view)
    assert "chance" in headline(explore.landmarks(Y=rng.permuted(holed, axis=0), grid=grid))


def test_outputs_of_pure_noise_say_so():
    noise = np.random.default_rng(0).normal(size=(200, 25))
    assert "chance" in headline(explore.landmarks(Y=noise))
    assert "chance" in headline(explore.landmarks(noise[:, :5], noise[:, 5:]))


def test_one_pair_of_like_outputs_among_noise_is_found():
    outputs = np.random.default_rng(0).normal(size=(400, 80))
    outputs[:, 70] += 3 * outputs[:, 50]
    assert "chance" not in headline(explore.landmarks(Y=outputs))


@pytest.mark.parametrize(
    "settings",
    [
        SMALL_PLATE | {"rule": lambda W, chosen: len(chosen)},
        SMALL_PLATE | {"picks": [27, 0, 63, 1]},
        {"scenario": "decoys", "rule": "paper", "n_outputs": 20, "n_landmarks": 3},
        {"scenario": "loners"},
        SMALL_PLATE | {"rule": lambda W, chosen: np.argsort(-np.sum(W**2, axis=1))[len(chosen)]},
        SMALL_PLATE | {"keep": [0, 1], "failed": [1]},
    ],
)
def test_labels_stand_in_the_order_of_their_curves_and_each_has_its_number(settings):
    view = explore.landmarks(**settings)
    for frame in (0, 2, -1):
        view.frame = frame
        names = [name for name, layer in panels(view)["curve"].items() if hasattr(layer, "width")]
        scores = {
            k: curve(view, k)[view.frame + 1] for k in names if k not in ("all", "true count")
        }
        figure, heights = view.figure("curve"), {}
        for text in written(figure):
            if found := re.fullmatch(rf"({'|'.join(scores)}) ([\d.]+)(\s%)?", text.get_text()):
                shown = float(found[2]) / (100 if found[3] else 1)
                assert shown == pytest.approx(scores[found[1]], abs=0.006)
                heights[found[1]] = text.get_window_extent().y0
        assert sorted(heights, key=heights.get) == sorted(scores, key=scores.get)


@pytest.mark.parametrize("inputs", [None, X[:8]])
@pytest.mark.parametrize("outputs", [Y[:8, :2], np.ones((8, 2)), np.c_[Y[:8, 0], np.zeros(8)]])
def test_the_smallest_and_flattest_tables_are_drawn(inputs, outputs):
    for grid in (None, (1, 2)):
        view = explore.landmarks(inputs, outputs, grid=grid)
        assert "nan" not in headline(view) and np.isfinite(curve(view, "greedy")).all()


def test_the_scenario_menu_takes_nothing_along_that_would_not_fit():
    view = explore.landmarks(n_outputs=20, n_landmarks=3, n_samples=60, picks=[19])
    control(view, "Scenario").value = "plate"
    assert view.error is None and view.settings["picks"] is None
    assert control(view, "True count") is None


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"X": X}, "give them as Y="),
        ({"X": X[:9], "Y": Y}, "X has 9 rows but Y has 60"),
        ({"Y": Y, "rule": "paper"}, "must be one of 'auto', 'information'"),
        ({"Y": Y, "n_landmarks": 5, "max_landmarks": 4}, "n_landmarks must be .* from 1 to 4"),
        ({"Y": Y, "grid": (3, 3)}, "for 8 outputs"),
        ({"Y": Y, "picks": [1.5]}, "picks has 1.5"),
        ({"X": X, "Y": Y, "keep": [1]}, "need measured landmarks"),
        ({"Y": Y, "picks": [8]}, "picks has 8, which is no column"),
        ({"Y": Y[:, 0]}, "takes 2 to 20,000"),
        ({"n_outputs": 10**6}, "from 2 to 2,500"),
    ],
)
def test_an_argument_that_cannot_be_heeded_is_refused(arguments, message):
    with pytest.raises(ValueError, match=message):
        explore.landmarks(**arguments)


@pytest.mark.parametrize("unused", [{"scenario": "paper"}, {"scenario": "plate"}, {"noise": 1}])
def test_a_setting_of_simulated_outputs_is_warned_of_with_your_own(unused):
    with pytest.warns(UserWarning, match=f"{next(iter(unused))} describes simulated outputs"):
        view = explore.landmarks(X, Y, n_landmarks=2, **unused)
    assert view.model.n_landmarks_ == 2


def test_measuring_every_output_tells_all_even_on_few_rows():
    view = explore.landmarks(Y=load_wine().data[::8], frame=-1)
    assert curve(view, "greedy")[13] == pytest.approx(1)
