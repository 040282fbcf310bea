"""explore.som: what is drawn is the models', and what is said of it is true."""

import re
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.datasets import load_digits
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression, Ridge

from relviz import FisherMetric, RelevanceMetric, datasets, equations, explore, plot
from tests.explore.looks import (
    AWKWARD,
    check_opening,
    control,
    headline,
    panels,
    state,
    text_faults,
    texts,
    tiny,
    written,
)
from tests.som.scores import map_scores

QUICK = {"rule": "batch", "n_samples": 300, "shape": 4}
PLAIN = {"world": "moons", "metric": "euclidean", "shape": 5, "n_samples": 300}


@pytest.fixture(scope="module")
def default():
    return explore.som()


@pytest.fixture(scope="module")
def digits():
    X, digit = load_digits(return_X_y=True)
    return X[:900], pd.DataFrame({"odd": digit % 2 == 1, "large": digit > 4})[:900]


def percentages(text):
    return [float(number) / 100 for number in re.findall(r"([\d.]+)\s%", text)]


def scores(view, frame=-1):
    """Each map's score as it is written beside it."""
    was, view.frame = view.frame, frame
    found = percentages(" ".join(re.findall(r"score\s[\d.]+\s%", texts(view))))
    view.frame = was
    return found


def says_chance(view):
    return "chance" in headline(view)


def test_it_opens_on_fig_2(default):
    found = map_scores(default.model)
    assert found["score"] >= 0.94 and found["smoothed"] >= 0.70 and found["z spread"] <= 0.2
    assert "relevance" in headline(default)
    views = ("above", "side", "map")
    assert default.panels == [f"{k} {view}" for k in ("euclidean", "relevance") for view in views]
    assert default.frame == default.n_frames - 1 == len(default.model.history_) - 1
    check_opening(default)


def test_every_number_and_colour_belongs_to_the_frame_on_show():
    view, world = explore.som(world="moons"), datasets.WORLDS["moons"]()
    rng = np.random.default_rng(0)
    _, fresh = (world.sample(n, rng)[0] for n in (10_000, 2000))  # as the explorer draws them
    for frame in range(view.n_frames):
        X = fresh if frame == view.n_frames - 1 else fresh[:300]
        p = world.predict_proba(X)
        view.frame, expected = frame, []
        for name, model in view.models.items():
            winners, dots = model.at(frame).predict(X), panels(view)[f"{name.lower()} above"]
            expected.append(equations.map_information(winners, p, (10, 10), 1))
            counts = equations.unit_sums(winners, p, (10, 10)).reshape(100, 2)
            sure = (counts.sum(axis=1) > 3) & (counts.max(axis=1) > 0.9 * counts.sum(axis=1))
            red, _, blue = dots["units"].color[sure].T
            assert_array_equal(blue > red, counts[sure].argmax(axis=1))
        expected = np.divide(expected, equations.mutual_information(p))
        drawn = [panel.title for panel in view.scene.panels(state(view)).values()]
        shown = percentages(" ".join(plot.look_up(title, state(view)) for title in drawn))
        assert shown == pytest.approx(expected, abs=0.0051)
        if frame:
            assert percentages(headline(view)) == sorted(shown, reverse=True)
            lead = (expected[0] - expected[1]) * np.sqrt(len(X))  # a leader is named beyond chance
            named = [name in headline(view) for name in ("Euclidean", "relevance")]
            assert named == [lead >= 1, lead <= -1]


def test_training_raises_the_score_which_is_that_of_other_fresh_rows(default):
    expected = [map_scores(model)["smoothed"] for model in default.models.values()]
    assert scores(default) == pytest.approx(expected, abs=0.04)
    assert max(scores(default, 0)) < 0.25


def test_the_maps_share_their_start_and_their_samples(default):
    plain, relevant = default.euclidean_model.history_, default.model.history_
    assert_allclose(plain.codebooks[0], relevant.codebooks[0])
    assert [u.row for u in plain.updates[1:]] == [u.row for u in relevant.updates[1:]]


@pytest.mark.parametrize("frame", [6, -1])
def test_the_nets_are_the_codebooks(default, frame):
    drawn = panels(default, frame)
    for name, model in default.models.items():
        units = model.at(frame).codebook_
        assert_allclose(drawn[f"{name.lower()} above"]["units"].xy, units[:, [0, 1]])
        assert_allclose(drawn[f"{name.lower()} side"]["rows"].xy.reshape(-1, 2), units[:, [0, 2]])


def test_a_unit_that_is_pointed_at_tells_what_it_wins_and_the_camera_opens_the_cubes(default):
    X, y = datasets.Cylinder().sample(20_000, 5)
    default.update(unit=44, azimuth=10)
    told = re.findall(r"(\d+) rows:\s([\d.]+)\s% class\s(c.)", texts(default))
    assert "relevance cube" in default.panels
    assert_allclose(
        panels(default)["relevance above"]["pointed"].xy, default.model.codebook_[44, :2]
    )
    for (count, share, leader), model in zip(told, default.models.values(), strict=True):
        hits = model.hits(X, y)[4, 4]
        assert int(count) == pytest.approx(hits.sum() * 2000 / 20_000, rel=0.45)
        assert float(share) / 100 == pytest.approx(
            hits["₁₂".index(leader[1])] / hits.sum(), abs=0.12
        )
    default.update(unit=None, azimuth=None, details=False)


@pytest.mark.parametrize("settings", [{"shuffle": True}, {"world": "noise"}])
def test_labels_that_mean_nothing_are_not_said_to_be_sorted(settings):
    view = explore.som(**QUICK, **settings)
    assert says_chance(view)
    assert not any(percentages(headline(view, k)) for k in range(view.n_frames))


def test_a_handful_of_fresh_rows_gives_no_verdict():
    assert says_chance(explore.som(*tiny(n_rows=16), rule="batch"))


def test_shuffled_labels_look_sorted_only_on_the_training_rows():
    view = explore.som(preset="shuffled labels")
    drawn = panels(view)
    seen, fresh = (
        1 - drawn[f"relevance {rows} rows"]["values"].values.min(axis=-1)
        for rows in ("training", "fresh")
    )
    assert np.mean(seen > 0.95) > 0.25 and np.mean(fresh > 0.95) < 0.03  # units in full colour
    assert says_chance(view)
    check_opening(view)
    view.update(metric="truth")
    assert "no known true metric" in str(view.error)
    assert view.settings["metric"] == "information"


def test_the_rule_as_printed_is_said_to_lose():
    view = explore.som(preset="the rule as printed")
    euclidean, relevance = scores(view)
    assert euclidean > relevance + 0.05 and "Euclidean" in headline(view)


def test_a_plain_map_unfolds_with_its_winner_and_neighbourhood_marked():
    view = explore.som(**PLAIN | {"shape": 8})
    assert view.panels == ["euclidean above", "euclidean map"]
    for frame in (2, 8):
        update, drawn = view.model.history_.updates[frame], panels(view, frame)["euclidean above"]
        h = equations.neighborhood((8, 8), update.winner, update.width)
        assert_allclose(drawn["winner"].xy, update.after[update.winner])
        assert_allclose(drawn["neighbours"].color[:, 3], h * drawn["neighbours"].color[:, 3].max())
        moved = equations.som_update(update.before, drawn["sample"].xy, update.rate, h)
        assert_allclose(drawn["units"].xy, moved)
    check_opening(view)


def as_in_the_lesson(codebook, x, rate, apart, width):
    return codebook + rate * np.exp(-(apart**2) / (2 * width**2))[:, None] * (x - codebook)


@pytest.mark.parametrize(
    ("rule", "finding"),
    [
        (equations.som_update, "just as"),
        (as_in_the_lesson, "just as"),
        (lambda units, x, rate, h: equations.som_update(units, x, -rate, h), "away"),
        (lambda units, x, rate, h: units * 1e9, "away"),
        (lambda units, x, rate, h: units, "right rule sorts"),
        (lambda units, x, rate, h: units + rate * (x - units), "right rule sorts"),
        (
            lambda units, x, rate, h: equations.som_update(units, x, rate, h == 1),
            "right rule sorts",
        ),
    ],
)
def test_a_function_is_judged_beside_the_right_rule(rule, finding):
    view = explore.som(**PLAIN, rule=rule)
    assert finding in headline(view)
    assert view.panels == ["right rule above", "your rule above"]
    assert view.model.rule is rule and view.models["Right rule"].rule == "online"


def test_a_function_is_given_the_metrics_step():
    view = explore.som(**QUICK | {"rule": equations.som_update})
    assert_allclose(view.model.codebook_, view.models["Right rule"].codebook_, atol=1e-6)
    assert not np.allclose(view.model.codebook_, view.euclidean_model.codebook_, atol=0.1)


def test_a_function_that_fails_leaves_the_right_rule_and_names_the_line():
    def broken(codebook, x, rate, h):
        return codebook + h * x

    view = explore.som(**PLAIN, rule=broken)
    assert re.search(r"step 1, your rule broken .* codebook \+ h \* x", str(view.error))
    assert list(view.models) == ["Right rule"]


@pytest.mark.parametrize(
    "name", ["information", "truth", "logistic regression", "forest", "mlp", "lda", "nca"]
)
def test_the_model_menu_changes_the_relevance_map_and_not_the_euclidean_one(name):
    world = datasets.World(lambda X: 1 / (1 + np.exp(-4 * X[:, 0])))
    view = explore.som(world=world, n_samples=2000, shape=4)
    before, plain, score = view.model, view.euclidean_model, scores(view)[0]
    control(view, "Model").value = name
    assert view.error is None and view.settings["metric"] == name
    assert not np.allclose(view.model.codebook_, before.codebook_)
    assert view.model.metric_.feature_importances_[0] > 0.5
    assert_array_equal(view.euclidean_model.codebook_, plain.codebook_)
    assert scores(view)[0] == score


def test_a_model_is_not_asked_once_a_step_unless_the_rule_says_so():
    calls = []

    class Counting(LogisticRegression):
        def predict_proba(self, X):
            calls.append(len(X))
            return super().predict_proba(X)

    view = explore.som(*tiny(), metric=Counting())
    assert 0 < len(calls) < 300
    assert view.scene.captions[-1] == "step 1,000 of 1,000; epoch 10 of 10"


@pytest.mark.parametrize(
    ("wrap", "held_out"),
    [
        (clone, True),
        (lambda model: model, False),
        (lambda model: FisherMetric(FrozenEstimator(model)), False),
    ],
)
def test_rows_are_called_fresh_only_if_the_model_cannot_have_seen_them(wrap, held_out):
    X, y = tiny(n_rows=120)
    metric = wrap(LogisticRegression().fit(X, y))
    words = texts(explore.som(X, y, metric=metric, maps="class share", details=True, unit=0))
    assert bool(re.search("fresh|held.out", words, re.IGNORECASE)) == held_out
    assert ("may have seen" in words) != held_out


def test_a_fitted_metric_is_used_as_it_is_and_any_other_is_left_unfitted(wine):
    fitted = RelevanceMetric(n_iter=10, random_state=0).fit(*wine)
    used = explore.som(*wine, metric=fitted, rule="batch").model.metric_
    assert_array_equal(used.centers_, fitted.centers_)
    unfitted = FisherMetric(LogisticRegression())
    assert explore.som(*tiny(), metric=unfitted).model.metric_.feature_importances_[2] > 0.8
    assert not hasattr(unfitted, "model_")


def test_a_regressor_maps_a_quantity():
    X, _ = tiny(n_rows=200)
    view = explore.som(X, 5 * X[:, 1] + X[:, 0] / 10, metric=Ridge())
    assert view.model.metric_.feature_importances_.argmax() == 1
    assert "high low" in texts(view)


def test_a_world_of_ones_own_is_seen_in_its_relevant_variables():
    world = datasets.World(lambda X: 1 / (1 + np.exp(-4 * X[:, 1] * X[:, 3])), 5, list("abcde"))
    view = explore.som(world=world, metric="truth", **QUICK)
    assert_allclose(panels(view)["relevance above"]["units"].xy, view.model.codebook_[:, [1, 3]])


def test_the_other_maps_are_the_estimators(wine):
    view = explore.som(*wine, rule="batch", shape=(3, 7), maps="U-matrix")
    gaps = view.model.u_matrix()
    assert_allclose(panels(view)["relevance u-matrix"]["values"].values, gaps / gaps.max())
    check_opening(view)
    model = view.model
    control(view, "Maps").value = "component planes"
    top = model.metric_.feature_importances_.argmax()
    first = panels(view)[view.panels[3]]["values"].values
    assert view.model is model
    assert_allclose(first, model.component_planes()[top])
    control(view, "Variables").value = ("ash", "hue")
    assert view.panels[:2] == ["euclidean ash", "euclidean hue"]
    control(view, "Maps").value = "auto"
    assert "relevance above" in view.panels


def test_classes_open_their_hits():
    view = explore.som(*tiny(4, 8, 120), rule="batch", classes=[6, 7])
    assert view.panels[:2] == ["euclidean class 6", "euclidean class 7"]
    assert not text_faults(view.figure())


def test_controls_that_would_do_nothing_are_not_offered():
    own = explore.som(*tiny(), metric="euclidean", rule="batch")
    assert [control(own, k) for k in ("Data", "Samples", "Classes", "Variables")] == [None] * 4
    assert "truth" not in dict(control(own, "Model").options).values()
    assert "paper" not in dict(control(own, "Rule").options).values()


@pytest.mark.parametrize("n_features", [2, 3])
def test_a_constant_column_is_not_the_view_from_the_side(n_features):
    X, y = tiny(n_features)
    words = texts(explore.som(pd.DataFrame(X).add_prefix("x").assign(constant=0.1), y, shape=3))
    assert "constant" not in words and ("From the side" in words) == (n_features == 3)


def test_auto_can_be_chosen_again():
    view = explore.som(**PLAIN, rule="batch")
    view.update(rule="auto")
    assert view.error is None and view.model.rule == "online"


def test_other_labels_rearrange_the_relevance_map_and_leave_the_euclidean_one(digits):
    X, questions = digits
    views = [explore.som(X, questions[name], images=(8, 8)) for name in questions]
    strokes = [{k: v["images"].values[..., 3] for k, v in panels(view).items()} for view in views]
    assert_array_equal(strokes[0]["euclidean map"], strokes[1]["euclidean map"])
    assert np.abs(strokes[0]["relevance map"] - strokes[1]["relevance map"]).mean() > 0.05
    for view, own, other in zip(views, questions, list(questions)[::-1], strict=True):
        winners = view.model.predict(X)
        kept = {
            name: equations.map_information(winners, np.eye(2)[1 * questions[name]], (8, 8), 1)
            for name in questions
        }
        assert kept[own] > 1.5 * kept[other]
    check_opening(views[0])


def test_each_column_of_y_gets_a_map(digits):
    view = explore.som(*digits, images=digits[0].reshape(-1, 8, 8), rule="batch")
    assert view.panels == ["odd map", "large map"]
    alone = explore.som(digits[0], digits[1]["odd"], images=(8, 8), rule="batch")
    assert_allclose(view.models["odd"].codebook_, alone.model.codebook_)
    check_opening(view)


def test_a_unit_shows_the_image_and_the_name_of_a_row_that_it_wins():
    X, y = tiny()
    shades = np.random.default_rng(0).permutation(48) / 47
    images = np.broadcast_to(shades[:, None, None, None], (48, 90, 60, 3))
    view = explore.som(X, y, images=images, names=range(48), rule="batch", shape=(2, 3))
    drawn, winners = panels(view)["relevance map"], view.model.predict(X)
    side = len(drawn["images"].values) // 2
    middles = drawn["images"].values[side // 2 :: side, side // 2 :: side].reshape(6, 4)
    for unit in np.unique(winners):
        row = int(drawn["names"].text[unit])
        assert winners[row] == unit
        assert_allclose(middles[unit], [*[shades[row]] * 3, 1], atol=1e-6)


def test_an_index_of_text_names_the_rows_and_stays_text():
    X, y = tiny(n_rows=16)
    view = explore.som(pd.DataFrame(X, index=[AWKWARD, *"abcdefghijklmno"]), y, rule="batch")
    shown = list(panels(view)["euclidean map"]["names"].text)
    assert {name[:4] for name in shown} == {"", AWKWARD[:4], *"abcdefghijklmno"}
    assert "</script><b>" not in view.html()
    assert not text_faults(view.figure())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"images": (2, 2)}, "images must be .* 48 rows"),
        ({"images": np.zeros((47, 4, 4))}, r"got shape \(47, 4, 4\)"),
        ({"images": np.full((48, 4, 4), np.nan)}, "finite"),
        ({"images": [np.zeros((4, 4 + k % 2)) for k in range(48)]}, "all of one size"),
        ({"images": []}, "images must be"),
        ({"names": ["one"]}, "one name for each of the 48 rows"),
        ({"X": None, "y": None, "images": (8, 8)}, "Give X and y too"),
        ({"y": pd.DataFrame(np.eye(48)[:, :4])}, "three columns"),
        ({"shape": 21}, "at most 400 units"),
        ({"shape": (2, 2, 2)}, "one number, or"),
        ({"rule": "fast"}, "rule, unless it is a function"),
        ({"metric": "cosine"}, "metric, unless it is a metric or a model"),
        ({"metric": "truth"}, "no known true metric"),
        ({"maps": "hits"}, "maps must be one of"),
        ({"classes": "oak"}, "classes must be up to 6 of"),
    ],
)
def test_bad_input_is_refused_with_its_cause(arguments, message):
    with pytest.raises(ValueError, match=message):
        explore.som(**dict(zip("Xy", tiny(), strict=True)) | {"rule": "batch"} | arguments)


@pytest.mark.parametrize("form", ["Château de la Grande Vigne {}", "participant{}"])
def test_names_that_start_alike_show_what_tells_them_apart(form):
    view = explore.som(
        *tiny(n_rows=16), names=[*map(form.format, range(15)), "Chablis"], rule="batch"
    )
    drawn = [text.get_text() for text in written(view.figure("euclidean map"))]
    numbers = {match[0] for text in drawn if (match := re.search(r"\d+$", text))}
    assert "Chablis" in drawn and numbers >= set(map(str, range(15)))


@pytest.mark.parametrize(("corner", "inked"), [(0, True), (16, True), (8, False)])
def test_strokes_on_a_blank_ground_are_inked_on_every_map_and_photographs_are_not(
    digits, corner, inked
):
    X, questions = digits[0][:200], digits[1][:200]
    images = X.reshape(-1, 8, 8).copy()
    images[:, 0, 0] = corner
    for layers in panels(explore.som(X, questions, images=images, rule="batch")).values():
        alpha = layers["images"].values[..., 3]
        assert (len(np.unique(alpha)) > 2) == inked


@pytest.mark.parametrize("container", [np.asarray, list])
def test_large_images_are_not_copied_to_make_a_small_mosaic(container):
    X, y = tiny(n_rows=600)
    images = np.random.default_rng(0).integers(256, size=(600, 256, 256, 3), dtype=np.uint8)
    tracemalloc.start()
    view = explore.som(X, y, images=container(images), rule="batch", shape=4)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert view.error is None and peak < images.nbytes
