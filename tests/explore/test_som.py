import re

import numpy as np
import pytest

from relviz import explore
from relviz.explore._data import Worlds
from tests.estimators.scores import map_scores
from tests.explore.looks import panels, text_faults, texts, tiny


@pytest.fixture(scope="module")
def default():
    return explore.som(unit=12)


def both(explorer):
    return {"Euclidean": explorer.euclidean_model, "Relevance": explorer.model}.items()


def test_the_default_reproduces_fig_2(default):
    scores = map_scores(default.model)
    assert scores["score"] >= 0.94
    assert scores["smoothed"] >= 0.70
    assert scores["z spread"] <= 0.2
    assert default.frame == default.n_frames - 1 >= 99
    assert len(default._player.scene) < 5e6
    assert not text_faults(default)


def test_the_maps_share_their_start_and_their_samples(default):
    plain, relevant = default.euclidean_model.history_, default.model.history_
    np.testing.assert_allclose(plain.codebooks[0], relevant.codebooks[0])
    assert [u.row for u in plain.updates[1:]] == [u.row for u in relevant.updates[1:]]
    assert relevant.steps[:10].tolist() == list(range(10))


@pytest.mark.parametrize("frame", [3, 100])
def test_the_drawn_layers_are_the_models(default, frame):
    study, drawn = Worlds().study("cylinder", 10_000, False, 0), panels(default, frame)
    for k, (name, model) in enumerate(both(default)):
        state, update, lattice = (
            model.at(frame),
            model.history_.updates[frame],
            drawn[f"{name} lattice"],
        )
        np.testing.assert_allclose(lattice["lattice rows"].xy.reshape(-1, 3), state.codebook_)
        np.testing.assert_allclose(lattice["sample"].xy, study.X[update.row])
        np.testing.assert_allclose(lattice["winner"].xy, state.codebook_[update.winner])
        np.testing.assert_allclose(lattice["pointed"].xy, state.codebook_[12])
        hits = state.hits(study.X_test, study.y_test)
        for c in range(2):
            flat = drawn[f"{name} hits {c}"]
            np.testing.assert_array_equal(flat["map"].values, hits[..., c])
            assert tuple(flat["winner"].xy) == divmod(update.winner, 10)[::-1]
        assert drawn["counts"][f"c₂ {k}"].text == hits[1, 2, 1]
        row, column = divmod(update.winner, 10)
        assert f"{name} winner: row {row + 1}, column {column + 1}." in drawn["notes"]["text"].text


def test_the_equation_on_show_is_the_step_that_was_taken(default):
    X, metric = Worlds().study("cylinder", 10_000, False, 0).X, default.model.metric_
    update, unit = default.model.history_.updates[5], metric.scale_
    tensors = metric.metric_tensor(X) * np.outer(unit, unit)
    traces = np.trace(tensors, axis1=1, axis2=2)
    t, offset = (
        max(traces[update.row], np.median(traces)),
        X[update.row] - update.before[update.winner],
    )
    step = (tensors[update.row] + metric.blend_ * np.eye(3)) @ (offset / unit) / (t + metric.blend_)
    drawn = panels(default, 5)
    told = drawn["notes"]["text"].text
    assert "m += α h (J + λI)(x − m) / (t + λ)" in told
    factor = int(re.search(r"magnified (\d+)|$", told)[1] or 1)
    tail, tip = drawn["Relevance lattice"]["move"].xy
    np.testing.assert_allclose(tip - tail, factor * update.rate * step * unit, rtol=1e-5)


def test_the_curves_end_at_the_maps_scores(default):
    for name, model in both(default):
        for kind in ("score", "smoothed"):
            drawn = panels(default)["scores"][f"{name} {kind}"].xy[-1, 1]
            assert drawn == pytest.approx(map_scores(model)[kind], abs=0.04)


def test_the_other_views_are_the_estimators(wine):
    explorer = explore.som(*wine, rule="batch", shape=(3, 7), maps="U-matrix")
    assert "Held-out accuracy" in texts(explorer)
    for name, model in both(explorer):
        u = model.u_matrix()
        np.testing.assert_allclose(panels(explorer)[f"{name} U-matrix"]["map"].values, u / u.max())
    explorer._player.view = {"maps": "component planes"}
    top = explorer.model.metric_.feature_importances_.argmax()
    plane = panels(explorer)[f"Relevance plane {top}"]["map"].values
    np.testing.assert_allclose(plane, explorer.model.component_planes()[top])
    assert not text_faults(explorer)


def test_many_classes_are_shown_three_at_a_time():
    explorer = explore.som(*tiny(4, 8, 120), rule="batch", classes="6, 7", unit=0)
    assert [name for name in panels(explorer) if name.startswith("Relevance hits")] == [
        "Relevance hits 6",
        "Relevance hits 7",
    ]
    assert not text_faults(explorer)


def test_two_variables_are_drawn_flat():
    explorer = explore.som(*tiny(2), rule="batch")
    assert explorer._scene.panel("Relevance lattice").z is None
    assert not text_faults(explorer)


def test_shuffled_labels_look_separated_only_on_the_training_rows():
    explorer = explore.som(preset="shuffled labels")
    study = Worlds().study("cylinder", 60, True, 0)
    seen, fresh = (
        explorer.model.hits(X, y).max(axis=2).sum() / len(X)
        for X, y in ((study.X, study.y), (study.X_test, study.y_test))
    )
    assert seen > 0.75 > 0.62 > fresh
    assert {"Relevance training share", "Relevance held-out share"} <= set(panels(explorer))
    explorer.update(metric="truth")
    assert "no known true metric" in str(explorer.error)
