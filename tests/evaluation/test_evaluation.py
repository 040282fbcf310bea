import numpy as np
import pytest
from sklearn import metrics

from relviz import evaluation as ev


def test_folds_spread_each_class_evenly():
    y = np.repeat([0, 1, 2], [50, 10, 5])
    folds = ev.assign_folds(y)
    assert [np.bincount(y[folds == k]).tolist() for k in range(5)] == [[10, 2, 1]] * 5
    assert (folds != ev.assign_folds(y, seed=1)).any()


def test_a_group_stays_in_one_fold():
    groups = np.random.default_rng(0).integers(12, size=100)
    folds = ev.assign_folds(groups % 2, groups=groups)
    assert len(set(zip(groups, folds, strict=True))) == 12 and len(set(folds)) == 5


def test_blocks_are_consecutive_rows():
    folds = ev.assign_folds(np.zeros(10, int), blocks=True)
    assert folds.tolist() == [0, 0, 1, 1, 2, 2, 3, 3, 4, 4]


def test_hold_out_leaves_every_class_to_learn_from():
    y = np.repeat([0, 1, 2], [1, 40, 2])
    held = ev.hold_out(y)
    assert set(y[~held]) == {0, 1, 2} and held.sum() == 10


def test_scores_equal_those_of_scikit_learn():
    rng = np.random.default_rng(0)
    p, y = rng.dirichlet([1, 1, 1], 60).round(1), rng.integers(3, size=60)
    truth = np.eye(3)[y]
    assert ev.accuracy(p, truth) == metrics.accuracy_score(y, p.argmax(axis=1))
    assert ev.r2(p, truth) == pytest.approx(metrics.r2_score(truth, p))


def test_shuffling_loses_twice_the_variance_of_what_is_used():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(2000, 2))
    donors = rng.choice(X, (5, len(X)))
    rise, _ = ev.permutation_losses(
        lambda rows: rows[:, 0], ev.squared_error, X, X[:, :1], np.eye(2, dtype=bool), donors
    )
    assert rise.mean(axis=0) == pytest.approx([2, 0], abs=0.15)


def test_real_for_classes_and_for_quantities_with_gaps_and_a_wild_cell():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(200, 3))
    noisy = np.where(rng.random(x.shape) < 0.1, np.nan, x + rng.normal(size=x.shape))
    noisy[0] = -9999
    assert ev.is_real(ev.permutation_test(x, noisy))
    assert ev.is_real(ev.permutation_test(x[:, 0], noisy[:, 0]))
    assert ev.is_real(ev.permutation_test(x, np.eye(3)[x.argmax(axis=1)]))
    assert not ev.is_real(ev.permutation_test(x, noisy[::-1]))
    assert ev.permutation_test(np.full(200, 0.1), x[:, 0]) == 1


def test_a_group_counts_once():
    groups = np.repeat(np.arange(4), 30)
    truth = (groups % 2).astype(float)
    assert ev.is_real(ev.permutation_test(truth, truth))
    assert ev.permutation_test(truth, truth, groups=groups) == pytest.approx(1 / 6, abs=0.04)


def test_an_effect_within_few_groups_is_found():
    x = np.random.default_rng(0).normal(size=120)
    assert ev.is_real(ev.permutation_test(x, x, groups=np.repeat(np.arange(4), 30)))


def test_unrelated_walks_pass_only_if_their_order_is_ignored():
    walks = np.random.default_rng(0).normal(size=(20, 2, 200)).cumsum(axis=2)
    assert sum(ev.is_real(ev.permutation_test(a, b)) for a, b in walks) > 4
    assert sum(ev.is_real(ev.permutation_test(a, b, series=True)) for a, b in walks) <= 1
    assert all(ev.is_real(ev.permutation_test(a, a + b, series=True)) for a, b in walks[:3])
