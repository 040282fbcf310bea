from itertools import combinations

import numpy as np
import pytest
from sklearn.datasets import load_digits

from relviz import datasets, equations, explore
from tests.explore.looks import panels, text_faults, texts


@pytest.fixture(scope="module")
def default():
    return explore.landmarks(landmark=2)


def test_the_default_reproduces_fig_1(default):
    problem, model = datasets.make_landmarks(random_state=0), default.model
    X, Y = problem.sample(2000, 5)
    error = np.sqrt(np.mean((model.predict(X) - Y) ** 2))
    curve = panels(default)["error"]["information"].xy[:, 1]
    assert sorted(model.landmarks_) == list(problem.landmarks)
    assert default.frame + 1 == model.n_landmarks_ == 15
    assert error <= 1.15 * problem.noise
    assert curve[14] == pytest.approx(error, rel=0.02)
    assert curve[13] >= 1.2 * curve[14]
    assert not text_faults(default)


def test_the_drawn_layers_are_the_models(default):
    model, drawn = default.model, panels(default)
    assert {"paper", "coverage", "group_lasso", "random", "full ridge", "noise floor"} < set(
        drawn["error"]
    )
    assert drawn["error"]["true count"].xy[0, 0] == 15
    np.testing.assert_allclose(drawn["gains"]["taken"].xy[:15, 1, 1], model.gains_)
    np.testing.assert_array_equal(drawn["outputs"]["chosen"].xy[:15] @ [1, 20], model.landmarks_)
    assert np.isnan(drawn["outputs"]["chosen"].xy[15:]).all()
    spread = datasets.make_landmarks(random_state=0).Y.std(axis=0)
    weights = model.expansion_ * spread[model.landmarks_, None] / spread
    np.testing.assert_allclose(drawn["expansion"]["expansion"].values[:15], weights, atol=0.08)


def test_a_landmark_tells_its_name_its_gain_and_what_it_explains(default):
    problem, model = datasets.make_landmarks(random_state=0), default.model
    told = panels(default)["landmark"]["text"].text
    assert f"Pick 3: y{model.landmarks_[2]}, gain {model.gains_[2]:.3g} nats" in told
    children = np.flatnonzero(problem.expansion[list(problem.landmarks).index(model.landmarks_[2])])
    shaded = np.flatnonzero(panels(default)["outputs"]["explained"].values.ravel() > 0.1)
    assert len(shaded) > 5
    assert set(shaded) <= set(children)


def test_a_small_problem_is_held_against_the_optimum(default):
    assert "lower" not in [choice.key for choice in default._scene.choices]
    explorer = explore.landmarks(preset="a small problem", rule="random")
    W, drawn = explorer.model.channel_, panels(explorer)["optimum"]
    best = max(equations.landmark_information(W, rows) for rows in combinations(range(16), 3))
    reached = equations.landmark_information(W, explorer.model.landmarks_[:3])
    assert drawn["share"].xy[2, 1] == pytest.approx(reached / best)
    assert drawn["bound"].xy[0, 1] == pytest.approx(0.632, abs=1e-3)
    assert not text_faults(explorer)


def test_presets_mislead_as_they_say():
    explorer = explore.landmarks(preset="too few landmarks")
    assert panels(explorer)["error"]["now"].xy[1] > 3 * 0.5
    explorer._controls["preset"].value = "the rule as printed"
    drawn = panels(explorer)
    assert drawn["error"]["now"].xy[1] > drawn["error"]["paper"].xy[14, 1]
    chosen, decoys = (set(map(tuple, drawn["outputs"][name].xy)) for name in ("chosen", "decoy"))
    assert len(chosen & decoys) >= 5


def test_digits_show_their_names_and_no_truth():
    pixels = load_digits(as_frame=True).data
    explorer = explore.landmarks(pixels.iloc[:, :32], pixels.iloc[:, 32:], grid=(4, 8), landmark=0)
    shown = texts(explorer)
    assert f"Pick 1: {explorer.model.landmark_names_[0]}" in shown
    assert explorer.model.landmark_names_[0] in pixels.columns[32:]
    assert "noise floor" not in shown
    assert not text_faults(explorer)
