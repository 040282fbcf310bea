from contextlib import closing

import numpy as np
import pytest
from ipywidgets import FloatSlider
from scipy.integrate import quad
from scipy.stats import norm

from relviz import equations, explore
from tests.explore.counts import percents
from tests.explore.looks import check_opening, control, headline, note
from tests.explore.small.drawn import drawn


@pytest.fixture
def view():
    with closing(explore.information()) as view:
        yield view


@pytest.mark.parametrize("shape", ["ramp", "bump"])
def test_the_model_obeys_the_definitions(view, shape):
    view.update(shape=shape, noise=0.05)
    model, x, h = view.model, np.linspace(-3, 3, 25), 1e-4
    here, *sides = (model.predict_proba(x + step) for step in (0, h, -h))
    curvature = sum(equations.kl_divergence(here, side) for side in sides) / h**2
    np.testing.assert_allclose(model.fisher_information(x), curvature, atol=1e-5)

    first = quad(lambda x: norm.pdf(x) * model.predict_proba(x)[0], -8, 8)[0]
    prior = [first, 1 - first]
    mean = quad(
        lambda x: norm.pdf(x) * equations.kl_divergence(model.predict_proba(x), prior), -8, 8
    )
    assert model.information == pytest.approx(mean[0], abs=1e-6)
    assert model.entropy == pytest.approx(equations.entropy(prior))


def test_the_picture_shows_the_model(view):
    view.update(shape="bump", step=-1, frame=40)
    model = view.model
    here, there = model.predict_proba([1, 0])
    assert drawn(view, "classes", "x") == pytest.approx([1, here[0]])
    assert drawn(view, "entropy", "x")[1] == pytest.approx(equations.entropy(here))
    assert np.ptp(drawn(view, "entropy", "information")[:, 1]) == pytest.approx(model.information)
    divergence = equations.kl_divergence(here, there)
    assert drawn(view, "divergence", "x + δ") == pytest.approx([0, divergence])
    x, parabola = drawn(view, "divergence", "parabola").T
    assert parabola == pytest.approx(model.fisher_information(1) * (x - 1) ** 2 / 2)


def test_a_typed_steepness_changes_the_finding(view):
    check_opening(view)
    assert "28\u00a0% of the doubt" in headline(view)
    slider = control(view, "Steepness")
    assert isinstance(slider, FloatSlider)
    slider.value = 10
    assert view.model.steepness == 10
    assert f"{view.model.information / np.log(2) * 100:.0f}\u00a0%" in headline(view)
    slider.value = 0
    assert "removes 0\u00a0%" in headline(view)


def test_a_step_opens_the_view_that_shows_it():
    with closing(explore.information(shape="bump", steepness=1, step=0.2, frame=38)) as view:
        check_opening(view)
        assert list(view.panels) == ["classes", "fisher", "divergence"]
        for frame, x in {38: 0.8, 30: 0, 60: 3}.items():
            view.frame = frame
            p, q = view.model.predict_proba([x, x + 0.2])
            assert percents(headline(view)) == pytest.approx([p[0], q[0]], abs=0.005)
            assert f"is {equations.kl_divergence(p, q):.4f}" in note(view)
        control(view, "Step δ").value = 0.5  # the default
        assert "divergence" in view.panels
        assert "divergence" in eval(view.code).panels


def test_the_ends_of_every_slider_give_a_finite_picture(view):
    for shape in ("ramp", "bump"):
        view.update(shape=shape)
        for label in ("Steepness", "Noise", "Step δ"):
            slider = control(view, label)
            for value in (slider.max, slider.min)[:: -1 if label == "Steepness" else 1]:
                slider.value = value
                assert view.error is None
                assert np.isfinite(drawn(view, "divergence", "divergence")).all()
                assert np.isfinite(drawn(view, "fisher", "J")).all()


@pytest.mark.parametrize("setting", [{"shape": "wave"}, {"noise": 0}, {"steepness": np.nan}])
def test_a_bad_setting_is_named(setting):
    with pytest.raises(ValueError, match=next(iter(setting))):
        explore.information(**setting)
