"""The three explorers that exist for the lessons: information, warp and repairs."""

from contextlib import closing

import numpy as np
import pytest
from scipy.integrate import quad
from scipy.stats import norm

from relviz import datasets, equations, explore
from relviz.scenes._information import FINE, PLACES, Profile
from relviz.scenes._warp import ROUTE, Warped, route_length


def drawn(explorer, panel, layer):
    """A layer's coordinates on the current frame."""
    scene = explorer._scene
    layers = scene.shown(scene.panel(panel).layers, scene.state(explorer.frame, {}))
    return np.asarray(next(shown.xy for shown in layers if shown.name == layer))


@pytest.mark.parametrize("shape", ["ramp", "bump"])
def test_fisher_information_is_the_curvature_of_the_divergence(shape):
    profile, h = Profile(shape, 2, 0.1), 1e-4
    here, *sides = (profile.predict_proba(PLACES + step) for step in (0, h, -h))
    curvature = sum(equations.kl_divergence(here, side) for side in sides) / h**2
    np.testing.assert_allclose(profile.fisher_information(PLACES), curvature, atol=1e-5)


@pytest.mark.parametrize("shape", ["ramp", "bump"])
def test_mutual_information_is_the_mean_divergence_from_the_prior(shape):
    profile = Profile(shape, 3, 0.05)
    prior = quad(lambda x: norm.pdf(x) * profile.predict_proba(x)[0], -8, 8)[0]

    def divergence(x):
        return norm.pdf(x) * equations.kl_divergence(profile.predict_proba(x), [prior, 1 - prior])

    assert profile.information == pytest.approx(quad(divergence, -8, 8)[0], abs=1e-6)
    assert profile.entropy == pytest.approx(equations.entropy([prior, 1 - prior]))


def test_the_picture_shows_the_model():
    with closing(explore.information(shape="bump", step=-1, frame=40)) as explorer:
        model = explorer.model
        here, there = model.predict_proba([1, 0])
        assert drawn(explorer, "posterior", "x") == pytest.approx([1, here[0]])
        assert drawn(explorer, "entropy", "x")[1] == pytest.approx(equations.entropy(here))
        assert np.ptp(drawn(explorer, "entropy", "information")[:, 1]) == pytest.approx(
            model.information
        )
        divergence = equations.kl_divergence(here, there)
        assert drawn(explorer, "divergence", "x + δ") == pytest.approx([0, divergence])
        parabola = model.fisher_information(1) * (FINE - 1) ** 2 / 2
        assert drawn(explorer, "divergence", "parabola")[:, 1] == pytest.approx(parabola)


def test_every_stop_of_every_control_gives_a_finite_picture():
    with closing(explore.information(shape="bump")) as explorer:
        for control in explorer._controls.values():
            for index in (0, len(control.options) - 1):
                control.index = index
                assert explorer.error is None
                assert np.isfinite(drawn(explorer, "divergence", "divergence")).all()
                assert np.isfinite(drawn(explorer, "fisher", "J")).all()
        assert explorer.model.information == pytest.approx(0, abs=1e-12)  # the noise is 0.5


@pytest.mark.parametrize("setting", [{"shape": "wave"}, {"noise": 0}, {"steepness": np.nan}])
def test_a_bad_setting_is_named(setting):
    with pytest.raises(ValueError, match=next(iter(setting))):
        explore.information(**setting)


@pytest.mark.parametrize("name", ["cylinder", "helix", "three classes"])
def test_a_warp_changes_euclidean_length_and_no_other(name):
    world = datasets.WORLDS[name]()
    warped = Warped(world, 1)
    route = warped.forward(ROUTE)
    np.testing.assert_allclose(warped.backward(route), ROUTE, atol=1e-12)
    assert route_length(route) > 1.8 * route_length(ROUTE)
    assert route_length(route, warped) == pytest.approx(route_length(ROUTE, world), rel=1e-3)
    assert route_length(route, world) != pytest.approx(route_length(ROUTE, world), rel=0.02)


def test_the_warp_draws_the_cylinders_exact_radial_length():
    ends = datasets.Cylinder().predict_proba(ROUTE[[0, -1]])[:, 0]
    exact = 2 * np.ptp(np.arcsin(np.sqrt(ends)))
    with closing(explore.warp(n_samples=500)) as explorer:
        assert drawn(explorer, "lengths", "true")[:, 1] == pytest.approx(exact, rel=1e-3)
        route = Warped(datasets.Cylinder(), 1).forward(ROUTE)
        assert drawn(explorer, "after", "route") == pytest.approx(route[:, :2])
        learned = route_length(route, explorer.model)
        assert drawn(explorer, "lengths", "learned")[-1] == pytest.approx([1, learned])


@pytest.mark.parametrize(("stage", "places"), [("training", "centers_"), ("som", "codebook_")])
def test_repairs_reports_each_rule_in_its_own_row(stage, places):
    with closing(explore.repairs(stage, n_samples=2000)) as explorer:
        models = {"as printed": explorer.printed_model, "repaired": explorer.model}
        assert [model.rule for model in models.values()] == ["paper", "online"]
        for name, model in models.items():
            findings = explorer._scene.panel(f"{name} verdict").layer("findings").text
            assert findings.endswith(f"z: {getattr(model, places)[:, 2].std():.2f}")
