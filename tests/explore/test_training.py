import re

import numpy as np
import pytest

from relviz import datasets, explore
from tests.estimators.scores import metric_scores
from tests.explore.looks import click, panels, text_faults, texts, tiny


@pytest.fixture(scope="module")
def default():
    return explore.training()


def test_the_default_reproduces_fig_1(default):
    scores = metric_scores(default.model)
    assert default.model.rule == "online"
    assert scores["information"] >= 0.53
    assert scores["z share"] <= 0.025
    assert scores["angle"] <= 22


def test_it_opens_on_the_result_and_starts_with_single_updates(default):
    assert default.n_frames >= 100
    assert default.frame == default.n_frames - 1
    assert default.model.history_.steps[:10].tolist() == list(range(10))
    assert len(default._player.scene) < 5e6
    assert not text_faults(default)


@pytest.mark.parametrize("frame", [0, 70, 100])
@pytest.mark.parametrize(("name", "plane"), [("section 0", [0, 1]), ("section 1", [0, 2])])
def test_the_drawn_layers_are_the_models(default, frame, name, plane):
    state, drawn = default.model.at(frame), panels(default, frame)
    np.testing.assert_allclose(drawn["cloud"]["centres"].xy, state.centers_)
    np.testing.assert_allclose(drawn[name]["centres"].xy, state.centers_[:, plane])

    ends = drawn[name]["segments"].xy
    points = np.zeros((len(ends), 3))
    points[:, plane] = ends.mean(axis=1)
    values, vectors = np.linalg.eigh(state.metric_tensor(points)[:, plane][:, :, plane])
    lengths = np.linalg.norm(ends[:, 1] - ends[:, 0], axis=1)
    seen = lengths > 0.01
    assert seen.sum() > 20
    along = np.abs(((ends[:, 1] - ends[:, 0]) * vectors[:, :, 1]).sum(axis=1))
    np.testing.assert_allclose(along[seen], lengths[seen])
    ratios = lengths[seen] / np.sqrt(values[seen, 1])
    np.testing.assert_allclose(ratios, ratios[0])

    image = drawn[name]["posterior"]
    left, right, bottom, top = image.extent
    point, n = np.zeros((1, 3)), len(image.values)
    point[0, plane] = left + 28.5 / n * (right - left), bottom + 17.5 / n * (top - bottom)
    assert image.values[17, 28] == pytest.approx(state.predict_proba(point)[0, 0])


def test_the_curve_is_the_held_out_information(default):
    drawn, world = panels(default)["information"], datasets.Cylinder()
    curve = drawn["held-out"].xy[:, 1]
    assert curve[-1] == pytest.approx(
        metric_scores(default.model)["information"] * world.information, rel=0.06
    )
    assert curve[0] < curve[-1] < drawn["bound"].xy[0, 1] == world.information


def test_an_update_is_shown_with_its_own_numbers(default):
    history = default.model.history_
    frame = next(k for k, update in enumerate(history.updates) if update and update.j != update.l)
    update, drawn = history.updates[frame], panels(default, frame)
    told = str(drawn["notes"]["text"].text).replace("−", "-").replace("\n", " ")
    rate, p_j, p_l, r = map(
        float, re.search(r"= (\S+) × log\((\S+) / (\S+)\) = (\S+)", told).groups()
    )
    assert r == pytest.approx(rate * np.log(p_j / p_l), abs=3e-4)

    moved = history.centers[frame] - history.centers[frame - 1]
    sample = drawn["cloud"]["sample"].xy
    np.testing.assert_allclose(
        moved[update.j], r * (sample - history.centers[frame - 1, update.j]), rtol=0.01
    )
    factor = float(re.search(r"magnified ([\d,]+) times", told)[1].replace(",", ""))
    arrows = drawn["cloud"]["moves"].xy
    np.testing.assert_allclose(arrows[:, 1] - arrows[:, 0], factor * moved[[update.j, update.l]])


def test_a_probe_asks_the_state_on_show():
    explorer = explore.training(rule="batch", n_samples=300, frame=0)
    click(explorer, "section 1", (1.0, 0.5))
    for frame in (0, explorer.n_frames - 1):
        explorer.frame = frame
        p = explorer.model.at(explorer.frame).predict_proba([[1.0, 0, 0.5]])[0, 0]
        assert f"c₁ {p:.2f}" in panels(explorer)["section 1 readout"]["posterior"].text
    assert "probe=[(1.0, 0.5, 1)]" in explorer.code


def test_wine_shows_its_names_and_no_truth(wine):
    X, y = wine
    explorer = explore.training(X, y, rule="batch")
    shown = texts(explorer)
    assert all(
        word in shown for word in ("flavanoids", "proline", "class_2", "at their means", "H(C)")
    )
    assert "I(C;X)" not in shown
    assert (explorer.model.predict(X) == y).mean() > 0.9
    assert not text_faults(explorer)


def test_two_variables_get_one_section():
    assert {"section 0", "section 1"} & set(panels(explore.training(*tiny(2), rule="batch"))) == {
        "section 0"
    }


def test_presets_mislead_as_they_say(default):
    usual = metric_scores(default.model)

    def scores(preset):
        return metric_scores(explore.metric(preset=preset).model)

    def wall_share(preset):
        """How much of tr J lies on the 2 % of points where it is largest."""
        X = datasets.Cylinder().sample(5000, 0)[0]
        model = explore.metric(preset=preset).model if preset else default.model
        traces = np.sort(np.square(model.metric_factor(X)).sum(axis=(1, 2)))
        return traces[-100:].sum() / traces.sum()

    assert scores("the rule as printed")["z share"] > 2 * usual["z share"]
    assert scores("no weight decay")["information"] > usual["information"]
    assert scores("σ too large")["size"] < usual["size"] / 4
    assert min(wall_share("no weight decay"), wall_share("σ too small")) > 1.5 * wall_share(None)
