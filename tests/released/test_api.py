"""Every name, argument and attribute in the API page of each release."""

import inspect
from functools import reduce

import pytest
from sklearn.linear_model import LogisticRegression

import relviz
from relviz import datasets
from tests.released.files import RELEASES, each, recorded

# Defaults that stand for the released value, so that a value which is given is never ignored.
STAND_INS: dict[str, dict[str, object]] = {
    "datasets.make_landmarks": dict.fromkeys(["n_features", "n_outputs", "n_landmarks"]),
    "explore.landmarks": dict.fromkeys(["rule", "n_landmarks", "n_outputs"], "auto"),
}


@pytest.mark.parametrize(("release", "name"), each("api", "signatures"))
def test_a_call_takes_the_released_arguments_in_their_order_with_their_defaults(release, name):
    text = recorded(release, "api")["signatures"][name]
    released = inspect.signature(eval(f"lambda {text[1:-1]}: None")).parameters
    today = inspect.signature(reduce(getattr, name.split("."), relviz)).parameters

    def positional(parameters):
        return [p.name for p in parameters.values() if p.kind is p.POSITIONAL_OR_KEYWORD]

    assert positional(today)[: len(positional(released))] == positional(released)
    for old in released.values():
        if old.kind is old.VAR_KEYWORD:
            assert any(p.kind is p.VAR_KEYWORD for p in today.values())
        elif old.default is ...:  # one that is no literal
            assert today[old.name].default is not old.empty
        elif old.default is not old.empty:
            assert today[old.name].default == STAND_INS.get(name, {}).get(old.name, old.default)
    for new in (p for p in today.values() if p.name not in released):
        assert new.default is not new.empty or new.kind is new.VAR_KEYWORD


def test_the_released_constants_are_there():
    for name in recorded("0.2.0", "api")["constants"]:
        assert reduce(getattr, name.split("."), relviz)


def attributes(name):
    """Those that any release promised for a class."""
    known = (recorded(release, "api")["attributes"].get(name, "") for release in RELEASES)
    return set(" ".join(known).split())


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("RelevanceMetric", {"n_iter": 3}),
        ("RelevanceMetricCV", {"n_iter": 3, "cv": 2}),
        ("FisherMetric", {"model": LogisticRegression()}),
        ("LinearMetric", {}),
        ("SelfOrganizingMap", {"n_iter": 3}),
        ("LandmarkRegressor", {}),
        ("LandmarkSelector", {}),
    ],
)
def test_a_fitted_estimator_has_the_released_attributes(name, settings):
    X, y = datasets.Slab().sample(40, 0)
    model = getattr(relviz, name)(**settings).fit(X, X if name == "LandmarkRegressor" else y)
    assert attributes(name)
    assert [k for k in attributes(name) if not hasattr(model, k)] == []


@pytest.mark.parametrize(("name", "kind"), recorded("0.2.0", "api")["worlds"].items())
def test_a_world_has_its_released_name_and_attributes(name, kind):
    world = datasets.WORLDS[name]()
    assert type(world) is getattr(datasets, kind)
    assert isinstance(world, datasets.World)
    assert attributes("World") <= set(dir(world))
    assert tuple(world.feature_names) in (("x", "y", "z"), ("x", "y"))


def test_a_landmark_problem_has_the_released_attributes():
    X, Y = problem = datasets.make_landmarks()
    assert isinstance(problem, datasets.LandmarkProblem)
    assert (X.shape, Y.shape) == ((500, 50), (500, 100))
    assert attributes("LandmarkProblem") <= set(dir(problem))
