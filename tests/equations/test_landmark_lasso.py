import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import Lasso
from sklearn.preprocessing import scale

from relviz.datasets import make_landmarks
from relviz.equations import expansion_matrix, group_lasso

Y = scale(make_landmarks(n_samples=200, n_outputs=20, n_landmarks=5, random_state=0).Y)


@pytest.mark.parametrize("penalty", [1e-3, 0.05])
def test_the_expansion_is_scikit_learns_lasso(penalty):
    lasso = Lasso(penalty, fit_intercept=False, tol=1e-10, max_iter=100_000).fit(Y[:, :6], Y)
    A = expansion_matrix(Y[:, :6], Y, penalty)
    assert_allclose(A, lasso.coef_.T, atol=5e-3)
    assert np.mean((A == 0) == (lasso.coef_.T == 0)) > 0.95
    assert np.mean(A == 0) > 0.1


def test_the_group_lasso_meets_its_optimality_conditions():
    gram, penalty = Y.T @ Y / len(Y), 1.5
    A = group_lasso(gram, penalty)
    pull, norms = gram - gram @ A, np.linalg.norm(A, axis=1)
    kept = norms > 0
    assert 0 < kept.sum() < len(A)
    assert np.all(np.linalg.norm(pull[~kept], axis=1) <= penalty + 0.01)
    balance = penalty * A[kept] / norms[kept, None] + 0.001 * np.sign(A[kept])
    assert_allclose(pull[kept], balance, atol=3e-3)


def test_an_unfinished_lasso_warns():
    with pytest.warns(RuntimeWarning, match="before it converged"):
        expansion_matrix(Y[:, :6], Y, tolerance=0)


def test_lists_are_taken_and_nonsense_is_refused():
    assert_allclose(expansion_matrix([[1], [-1]], [[2], [-2]], 0.5), [[1.5]], atol=1e-3)
    with pytest.raises(ValueError, match="no NaN"):
        expansion_matrix([[1], [-1]], [[2], [np.nan]])
    with pytest.raises(ValueError, match="above zero"):
        expansion_matrix(Y[:, :6], Y, 0)
