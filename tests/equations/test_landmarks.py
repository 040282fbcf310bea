import cProfile
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.linalg import qr

from relviz import select_landmarks
from relviz.equations import (
    best_landmarks,
    candidate_gains,
    greedy_step,
    landmark_gains,
    landmark_information,
)

quick = settings(derandomize=True, max_examples=60, deadline=None, database=None)


@st.composite
def channels(draw):
    rng = np.random.default_rng(draw(st.integers(0, 10**6)))
    shape = draw(st.integers(1, 20)), draw(st.integers(1, 20))
    return rng.normal(size=shape) * 10.0 ** draw(st.sampled_from([-3, 0, 3, 8]))


def test_a_case_solved_by_hand():
    # The second-loudest row repeats the loudest, so the quiet new direction comes first.
    picks, gains = select_landmarks([[2, 0], [3, 0], [0, 1]], 3)
    assert_array_equal(picks, [1, 2, 0])
    assert_allclose(gains, np.log([10, 2, 14 / 10]) / 2)


def test_information_is_half_the_log_determinant():
    W = np.random.default_rng(0).normal(size=(6, 4))
    expected = np.linalg.slogdet(np.eye(3) + W[[4, 0, 2]] @ W[[4, 0, 2]].T)[1] / 2
    assert landmark_information(W, [4, 0, 2]) == pytest.approx(expected)
    assert landmark_information(W, []) == 0


@quick
@given(channels())
def test_picks_equal_pivoted_qr_and_gains_never_rise(W):
    picks, gains = select_landmarks(W, len(W))
    triangle, pivots = qr(np.vstack([W.T, np.eye(len(W))]), mode="r", pivoting=True)
    assert_array_equal(picks, pivots)
    assert_allclose(gains, np.log(np.abs(triangle.diagonal())), atol=1e-6)
    assert np.all(np.diff(gains) <= 1e-7) and np.all(gains >= 0)
    assert gains.sum() == pytest.approx(landmark_information(W, picks), abs=1e-6)
    assert_allclose(landmark_gains(W, picks), gains, atol=1e-6)


def test_gains_of_repeated_rows_stay_right_at_a_large_scale():
    rotation = np.linalg.qr(np.random.default_rng(0).normal(size=(3, 3)))[0]
    _, gains = select_landmarks(1e8 * np.tile(rotation, (3, 1)), 9)
    assert_allclose(gains, np.repeat([np.log(1e8), np.log(2) / 2, np.log(1.5) / 2], 3), atol=1e-6)


@quick
@given(channels())
def test_steps_on_the_bare_matrix_make_the_picks_of_select_landmarks(W):
    chosen = []
    for _ in W:
        chosen.append(greedy_step(W, chosen))
    assert_array_equal(chosen, select_landmarks(W, len(W))[0])
    with pytest.raises(ValueError, match="already chosen"):
        greedy_step(W, chosen)


def test_greedy_step_is_the_code_that_picks():
    with cProfile.Profile() as profile:
        select_landmarks(np.eye(5), 3)
    assert [e.callcount for e in profile.getstats() if e.code is greedy_step.__code__] == [3]


@pytest.mark.parametrize("chosen", [[], [3], [5, 0, 2, 1, 4]])
def test_a_candidates_gain_is_its_difference_to_eq_5(chosen):
    W = np.random.default_rng(1).normal(size=(8, 4))
    after = [landmark_information(W, {*chosen, k}) for k in range(8)]
    assert_allclose(
        candidate_gains(W, chosen), np.array(after) - landmark_information(W, chosen), atol=1e-12
    )


def test_rows_come_in_any_form_that_a_student_would_write():
    W = [[3, 0], [0, 1], [2, 2]]
    for rows in ((0, 2), {0, 2}, range(0, 3, 2), np.append([], [0, 2]), [True, False, True]):
        assert landmark_information(W, rows) == pytest.approx(np.log(10 * 9 - 36) / 2)
        assert greedy_step(W, rows) == 1
    with pytest.raises(ValueError, match=r"whole numbers, unlike 0\.5"):
        landmark_information(W, [0.5])
    with pytest.raises(ValueError, match="finite"):
        greedy_step([[np.nan], [1]], [])


def test_rows_of_zeros_are_picked_once_each_and_the_input_is_untouched():
    B = np.array([[0.0, 0], [1, 1], [0, 0]])
    picks, gains = select_landmarks(B, 3)
    assert_array_equal(picks, [1, 0, 2])
    assert_array_equal(gains[1:], 0)
    assert_array_equal(B, [[0, 0], [1, 1], [0, 0]])


@pytest.mark.parametrize(
    ("B", "n", "message"),
    [
        (np.eye(3), 4, "from 1 to 3"),
        (np.eye(3), 0, "from 1 to 3"),
        (np.eye(3), 1.5, "whole number"),
        ([[np.nan]], 1, "B contains NaN"),
        ([1, 2], 1, "2D"),
        ([[1e200]], 1, "limit of 1e100"),
    ],
)
def test_selection_refuses(B, n, message):
    with pytest.raises(ValueError, match=message):
        select_landmarks(B, n)


def test_the_optimum_beats_greedy_where_the_loudest_row_is_a_trap():
    W = np.array([[3, 0], [0, 3], [2.2, 2.2]])
    rows, information = best_landmarks(W, 2)
    assert_array_equal(rows, [0, 1])
    assert information == pytest.approx(np.log(10))
    assert select_landmarks(W, 2)[1].sum() < information - 0.1


@pytest.mark.parametrize("shape", [(9, 3), (9, 6), (7, 30)])
def test_greedy_lies_between_the_bound_and_the_optimum(shape):
    W = np.random.default_rng(0).normal(size=shape)
    rows, best = best_landmarks(W, 4)
    every = [landmark_information(W, subset) for subset in combinations(range(len(W)), 4)]
    assert best == pytest.approx(max(every)) == landmark_information(W, rows)
    assert (1 - 1 / np.e) * best <= select_landmarks(W, 4)[1].sum() <= best + 1e-12


def test_the_exhaustive_search_refuses_a_large_problem():
    with pytest.raises(ValueError, match=r"1,000,000 ways.*select_landmarks"):
        best_landmarks(np.ones((100, 5)), 15)
