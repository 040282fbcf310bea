import numpy as np
from numpy.testing import assert_allclose
from pytest import approx

from relviz import equations as eq


def test_local_distance_by_hand():
    J = eq.fisher_information([0.5, 0.5], [[2, 0], [-2, 0]])
    assert_allclose(J, [[4, 0], [0, 0]])
    assert eq.local_distance([[1, 0], [0, 3]], J) == approx([2, 0])
    assert eq.local_distance([0, 3], J, blend=4) == approx(6)


def test_path_length_by_hand():
    assert eq.path_length([[1, 0], [0, 1]]) == approx(np.sqrt(8))
    assert eq.path_length(np.full((6, 2), 0.5), euclidean=3, blend=4) == approx(6)


def test_a_finely_cut_path_from_one_certainty_to_another_is_pi_long():
    p = np.linspace(0, 1, 2001)
    assert eq.path_length(np.column_stack([p, 1 - p])) == approx(np.pi, rel=1e-4)


def test_between_gaussians_a_path_is_as_long_as_the_means_move():
    assert eq.path_length([[-1.0], [2.0], [1.0]], gaussian=True) == approx(4)
