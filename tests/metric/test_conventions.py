"""The metrics behave as scikit-learn's own estimators do."""

import pytest
from sklearn.datasets import load_iris
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import GridSearchCV
from sklearn.utils.estimator_checks import parametrize_with_checks

from relviz import FisherMetric, LinearMetric, RelevanceMetric, RelevanceMetricCV


@parametrize_with_checks(
    [
        RelevanceMetric(n_iter=20),
        RelevanceMetric("online", n_iter=300),
        RelevanceMetricCV(cv=2, n_iter=2),
        FisherMetric(LogisticRegression()),
        FisherMetric(Ridge()),
        LinearMetric(),
    ]
)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize(
    ("estimator", "grid"),
    [
        (RelevanceMetric(n_iter=30, random_state=0), {"sigma": [1000, "auto"]}),
        (FisherMetric(LogisticRegression(max_iter=500)), {"model__C": [1e-6, 1]}),
    ],
)
def test_grid_search_finds_the_sensible_setting(estimator, grid):
    X, y = load_iris(return_X_y=True)
    assert GridSearchCV(estimator, grid, cv=3).fit(X, y).best_index_ == 1
