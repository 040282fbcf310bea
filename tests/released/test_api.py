"""Every name, argument and attribute in the API page of release 0.1.0."""

import inspect
from functools import reduce

import pytest

import relviz
from relviz import datasets
from tests.released.files import recorded

API = recorded("api")

# Defaults that stand for the released value, so that a value which is given is never ignored.
STAND_INS: dict[str, dict[str, object]] = {
    "datasets.make_landmarks": dict.fromkeys(["n_features", "n_outputs", "n_landmarks"]),
    "explore.landmarks": dict.fromkeys(["rule", "n_landmarks", "n_outputs"], "auto"),
}


@pytest.mark.parametrize("name", API["signatures"])
def test_a_call_takes_the_released_arguments_in_their_order_with_their_defaults(name):
    released = inspect.signature(eval(f"lambda {API['signatures'][name][1:-1]}: None")).parameters
    today = inspect.signature(reduce(getattr, name.split("."), relviz)).parameters

    def positional(parameters):
        return [p.name for p in parameters.values() if p.kind is p.POSITIONAL_OR_KEYWORD]

    assert positional(today)[: len(positional(released))] == positional(released)
    for old in released.values():
        if old.kind is old.VAR_KEYWORD:
            assert any(p.kind is p.VAR_KEYWORD for p in today.values())
        elif old.default is not old.empty:
            assert today[old.name].default == STAND_INS.get(name, {}).get(old.name, old.default)
    for new in (p for p in today.values() if p.name not in released):
        assert new.default is not new.empty or new.kind is new.VAR_KEYWORD


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("RelevanceMetric", {"n_iter": 3}),
        ("RelevanceMetricCV", {"n_iter": 3, "cv": 2}),
        ("SelfOrganizingMap", {"n_iter": 3}),
        ("LandmarkRegressor", {}),
    ],
)
def test_a_fitted_estimator_has_the_released_attributes(name, settings):
    X, y = datasets.Slab().sample(40, 0)
    model = getattr(relviz, name)(**settings).fit(X, X if name == "LandmarkRegressor" else y)
    assert set(API["attributes"][name].split()) <= set(dir(model))


@pytest.mark.parametrize("name", API["worlds"])
def test_a_world_has_its_released_name_and_attributes(name):
    world = datasets.WORLDS[name]()
    assert type(world) is getattr(datasets, API["worlds"][name])
    assert isinstance(world, datasets.World)
    assert set(API["attributes"]["World"].split()) <= set(dir(world))
    assert tuple(world.feature_names) == ("x", "y", "z")


def test_a_landmark_problem_has_the_released_attributes():
    X, Y = problem = datasets.make_landmarks()
    assert isinstance(problem, datasets.LandmarkProblem)
    assert (X.shape, Y.shape) == ((500, 50), (500, 100))
    assert set(API["attributes"]["LandmarkProblem"].split()) <= set(dir(problem))
