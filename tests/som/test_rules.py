"""A function in the place of `equations.som_update`."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from relviz import SelfOrganizingMap, equations
from relviz.datasets import Cylinder

WORLD = Cylinder()
X, y = WORLD.sample(200, random_state=0)
each_metric = pytest.mark.parametrize("metric", ["euclidean", WORLD])


def units(rule, metric="euclidean", **settings):
    return SelfOrganizingMap((3, 5), metric, rule, 200, 0, **settings).fit(X).codebook_


def always_with_J(codebook, x, rate, h, J):
    return codebook + rate * h[:, None] * ((x - codebook) @ J)


def in_place(codebook, x, rate, h, J=None):
    codebook[:] = equations.som_update(codebook, x, rate, h, J)
    x[:] = h[:] = 0
    return codebook.tolist()


def without_J(codebook, x, rate, h):
    return codebook + rate * h[:, None] * (x - codebook)


def as_in_the_lesson(codebook, x, rate, apart, width):
    return without_J(codebook, x, rate, np.exp(-(apart**2) / (2 * width**2)))


@each_metric
@pytest.mark.parametrize("rule", [equations.som_update, always_with_J, in_place])
def test_the_equation_itself_gives_the_online_map(rule, metric):
    assert_allclose(units(rule, metric), units("online", metric), atol=1e-9)


@pytest.mark.parametrize("rule", [without_J, as_in_the_lesson])
def test_a_rule_that_takes_no_j_steps_straight_at_the_sample(rule):
    assert_allclose(units(rule), units("online"), atol=1e-9)
    straight = units(lambda codebook, x, rate, h, J: without_J(codebook, x, rate, h), WORLD)
    assert_allclose(units(rule, WORLD), straight, atol=1e-9)


@each_metric
def test_a_wrong_sign_is_named(metric):
    def flee(codebook, x, rate, h, J=None):
        return equations.som_update(codebook, x, -rate, h, J)

    with pytest.raises(ValueError, match=r"diverged.*your rule"):
        SelfOrganizingMap((3, 5), metric, flee, random_state=0).fit(X)


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        (lambda codebook, x, rate, h: codebook + h * x, r"step 1, .* raised ValueError.*h \* x"),
        (lambda codebook, x, rate, h: codebook[0], r"step 1, .* shape \(3,\).*\(15, 3\)"),
        (lambda codebook, x, rate, h: codebook * np.sqrt(rate - 0.49), r"step 3, .* NaN"),
        (lambda codebook: codebook, "step 1, .* raised TypeError"),
    ],
)
def test_a_fault_names_the_step_and_the_cause(rule, message):
    with pytest.raises(ValueError, match=message):
        units(rule)


def test_a_function_reports_progress_from_the_start_and_can_be_interrupted():
    calls = []

    def counted(codebook, x, rate, h):
        calls.append(rate)
        return codebook

    def interrupt(done):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        units(counted, progress=interrupt)
    assert 0 < len(calls) < 20
