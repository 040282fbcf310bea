"""The estimators behave as scikit-learn's own do, and the documented recipes run."""

import re
from pathlib import Path

import pytest
from sklearn.datasets import load_iris
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.utils.estimator_checks import parametrize_with_checks

from relviz import RelevanceMetric, RelevanceMetricCV, SelfOrganizingMap

MANUAL = Path(__file__).parents[2] / "docs" / "estimators.md"


@parametrize_with_checks(
    [
        RelevanceMetric(n_iter=20),
        RelevanceMetric("online", n_iter=300),
        RelevanceMetricCV(cv=2, n_iter=2),
        SelfOrganizingMap((3, 4), n_iter=3),
        SelfOrganizingMap((3, 4), RelevanceMetric(n_iter=5), "online", n_iter=50),
    ]
)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize(
    ("estimator", "grid"),
    [
        (RelevanceMetric(n_iter=30, random_state=0), {"sigma": [1000, "auto"]}),
        (SelfOrganizingMap(random_state=0), {"shape": [(1, 1), (5, 5)]}),
    ],
)
def test_grid_search_finds_the_sensible_setting(estimator, grid):
    X, y = load_iris(return_X_y=True)
    assert GridSearchCV(estimator, grid, cv=StratifiedKFold(3)).fit(X, y).best_index_ == 1


def test_the_recipes_in_the_manual_run():
    names = {}
    for code in re.findall(r"```python\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL):
        exec(code, names)
    assert names["scores"].mean() > 0.93
    assert names["picture"].shape == (178, 2)
    assert len(set(names["groups"])) == 3
