import numpy as np
from numpy.testing import assert_allclose
from pytest import approx

from relviz import equations as eq


def test_local_distance_by_hand():
    J = eq.fisher_information([0.5, 0.5], [[2, 0], [-2, 0]])
    assert_allclose(J, [[4, 0], [0, 0]])
    assert eq.local_distance([[1, 0], [0, 3]], J) == approx([2, 0])
    assert eq.local_distance([0, 3], J, blend=4) == approx(6)


def test_the_factored_distance_is_eq_9():
    rng = np.random.default_rng(0)
    p, g, steps = rng.dirichlet([1, 1, 1]), rng.normal(size=(3, 5)), rng.normal(size=(7, 5))
    quick = eq.factored_distance(eq.fisher_factor(p, g) @ steps.T, 0.3 * (steps**2).sum(axis=1))
    assert_allclose(quick, eq.local_distance(steps, eq.fisher_information(p, g), 0.3))


def test_path_length_by_hand():
    assert eq.path_length([[1, 0], [0, 1]]) == approx(np.sqrt(8))
    assert eq.path_length(np.full((6, 2), 0.5), euclidean=3, blend=4) == approx(6)


def test_a_finely_cut_path_from_one_certainty_to_another_is_pi_long():
    p = np.linspace(0, 1, 2001)
    assert eq.path_length(np.column_stack([p, 1 - p])) == approx(np.pi, rel=1e-4)
