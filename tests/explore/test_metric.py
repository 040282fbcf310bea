import re

import numpy as np
import pandas as pd
import pytest

from relviz import datasets, explore
from tests.estimators.scores import metric_scores
from tests.explore.looks import click, panels, text_faults, texts, tiny

WORLD = datasets.Cylinder()


@pytest.fixture(scope="module")
def default():
    return explore.metric()


def test_the_default_meets_the_bars_for_likelihood(default):
    scores = metric_scores(default.model)
    assert scores["gain"] >= 0.95
    assert scores["z share"] <= 0.005
    assert scores["angle"] <= 12
    assert scores["size"] == pytest.approx(1, abs=0.2)
    assert default._scene.captions[default.frame] == "z = 0.00"
    assert not text_faults(default)


def test_both_metrics_are_drawn_on_one_scale():
    explorer = explore.metric(plane="yz", n_samples=2000, frame=30)
    assert explorer._scene.captions[30] == "x = 0.50"
    ratios = []
    for name, metric in (("learned", explorer.model), ("true", WORLD)):
        ends = panels(explorer)[name]["segments"].xy
        J = metric.metric_tensor(np.insert(ends.mean(axis=1), 0, 0.5, axis=1))[:, 1:, 1:]
        values, vectors = np.linalg.eigh(J)
        along = np.abs(((ends[:, 1] - ends[:, 0]) * vectors[:, :, 1]).sum(axis=1))
        ratios += list(along[values[:, 1] > 1e-4] / np.sqrt(values[values[:, 1] > 1e-4, 1]))
    assert len(ratios) > 200
    np.testing.assert_allclose(ratios, ratios[0])


def test_ellipses_are_steps_of_equal_length():
    drawn = panels(explore.metric(n_samples=300, glyph="ellipses"))["true"]
    assert "segments" not in drawn
    rings = drawn["ellipses"]
    G = WORLD.metric_tensor(np.insert(rings.xy, 2, 0, axis=1))[:, :2, :2] + WORLD.blend_ * np.eye(2)
    squared = rings.radii @ G @ rings.radii.mT
    np.testing.assert_allclose(
        squared / squared[0, 0, 0], np.broadcast_to(np.eye(2), squared.shape), atol=1e-4
    )


def test_a_probe_reports_the_metrics_own_numbers():
    explorer, a, b = explore.metric(n_samples=2000), [[1.0, 0.3, 0]], [[-1.0, -0.5, 0]]
    click(explorer, "learned", a[0][:2])
    assert "lengths" not in panels(explorer)["true readout"]
    click(explorer, "true", b[0][:2])
    for name, metric in (("learned", explorer.model), ("true", WORLD)):
        readout, marks = (panels(explorer)[f"{name} {part}"] for part in ("readout", "overlay"))
        lengths = [metric.pairwise_distances(a, b, m).item() for m in ("local", "path", "geodesic")]
        told = [float(n) for n in re.findall(r"\d+\.\d+", readout["lengths"].text)]
        assert told == pytest.approx([np.hypot(2, 0.8), *lengths], abs=0.006)
        J = [readout[f"J{k}"].text.replace("−", "-").split() for k in range(3)]
        np.testing.assert_allclose(np.array(J, dtype=float), metric.metric_tensor(a)[0], atol=0.006)
        assert f"x {metric.local_relevance(a)[0, 0]:.0%}" in readout["relevance"].text
        assert np.linalg.norm(marks["geodesic"].xy, axis=1).min() > 0.5  # it goes round the core

        contours = marks["contours"].xy
        first = contours[1 : np.flatnonzero(np.isnan(contours[:, 0]))[1]]
        distances = metric.pairwise_distances(a, np.insert(first, 2, 0, axis=1))
        assert np.ptp(distances) < 0.15 * distances.mean()
    assert not text_faults(explorer)
    explorer._on_message({"panel": None})
    assert "true readout" not in panels(explorer)


def test_wine_is_sliced_on_its_most_relevant_variables(wine):
    X, y = wine
    explorer = explore.metric(X, y, probe=[(750, 2)])
    first, second, third = X.columns[np.argsort(-explorer.model.feature_importances_)[:3]]
    learned = explorer._scene.panel("learned")
    assert (learned.x.label, learned.y.label) == (first, second)
    assert explorer._scene.captions[0].startswith(third)
    assert "true" not in panels(explorer)
    assert "The rest, 10 in all, are held at their means" in texts(explorer)
    assert not text_faults(explorer)

    explorer._controls["plane"].children[0].value = "hue"
    assert explorer.settings["plane"] == ("hue", "auto")
    assert explorer._scene.panel("learned").x.label == "hue"
    explorer._controls["plane"].children[1].value = "hue"
    assert "two different variables" in explorer._player.status["message"]


def test_columns_in_extreme_units_are_drawn_alike():
    X, y = tiny()
    plain, moved = (explore.metric(rows, y) for rows in (X, X * [2**20, 1, 2**-20]))
    shades = [panels(explorer)["learned"]["posterior"].values for explorer in (plain, moved)]
    np.testing.assert_allclose(*shades, atol=1e-6)
    segments = [panels(explorer)["learned"]["segments"].xy for explorer in (plain, moved)]
    np.testing.assert_allclose(segments[0][..., 0], segments[1][..., 0] * 2**20, atol=1e-6)
    assert not text_faults(moved)


@pytest.mark.parametrize(("n_features", "n_classes"), [(2, 2), (3, 4), (30, 20)])
def test_any_number_of_variables_and_classes(n_features, n_classes):
    X, y = tiny(n_features, n_classes, 100)
    names = [f"a rather long name for variable {k}" for k in range(n_features)]
    explorer = explore.metric(pd.DataFrame(X, columns=names).assign(**{names[0]: 1.0}), y)
    assert explorer.n_frames == (1 if n_features == 2 else 51)
    assert not text_faults(explorer)
