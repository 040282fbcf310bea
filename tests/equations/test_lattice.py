import numpy as np
from numpy.testing import assert_allclose
from pytest import approx

from relviz import equations as eq


def test_neighborhood_is_row_major_on_an_oblong_map():
    squares = [[2, 1, 2], [1, 0, 1]]
    assert_allclose(eq.neighborhood((2, 3), 4, 1), np.exp(-np.ravel(squares) / 2))


def test_spread_is_the_neighborhood_sum():
    values = np.random.default_rng(0).random((3, 7, 2))
    h = np.array([eq.neighborhood((3, 7), unit, 1.3) for unit in range(21)])
    assert_allclose(eq.spread(values, 1.3).reshape(21, 2), h @ values.reshape(21, 2))
    assert_allclose(eq.spread(values, 1.3, conserve=True).sum(axis=(0, 1)), values.sum(axis=(0, 1)))


def test_the_metric_step_leaves_irrelevant_directions_alone():
    codebook, x, h = np.zeros((2, 2)), np.array([2.0, 4]), np.array([1, 0.5])
    assert_allclose(eq.som_update(codebook, x, 0.5, h), [[1, 2], [0.5, 1]])
    assert_allclose(eq.som_update(codebook, x, 0.5, h, np.diag([1, 0])), [[1, 0], [0.5, 0]])


def test_only_the_smoothed_score_tells_an_ordered_map_from_a_scrambled_one():
    units = np.arange(100)
    ordered, chequered = np.eye(2)[units // 50], np.eye(2)[(units + units // 10) % 2]
    assert eq.map_information(units, ordered, (10, 10)) == approx(np.log(2))
    assert eq.map_information(units, chequered, (10, 10)) == approx(np.log(2))
    assert eq.map_information(units, ordered, (10, 10), smoothing=1) > 0.5
    assert eq.map_information(units, chequered, (10, 10), smoothing=1) < 0.01


def test_several_winners_or_widths_give_a_row_each():
    one = [[eq.neighborhood((2, 3), winner, width) for winner in (1, 5)] for width in (1, 2)]
    assert_allclose(eq.neighborhood((2, 3), [1, 5], 1), one[0])
    assert_allclose(eq.neighborhood((2, 3), 5, [1, 2]), [one[0][1], one[1][1]])


def test_the_step_takes_lists():
    assert_allclose(eq.som_update([[0, 0]], [2, 4], 0.5, [1], [[1, 0], [0, 0]]), [[1, 0]])


def test_every_corner_of_a_large_lattice_has_its_own_neighbourhood():
    places = eq.lattice((300, 200))
    for winner in (0, 199, 59_800, 59_999):
        squares = np.square(places - places[winner]).sum(axis=1)
        assert_allclose(eq.neighborhood((300, 200), winner, 50), np.exp(-squares / 5000))
