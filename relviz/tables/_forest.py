"""The peer in `quality`: a random forest, on the same folds and features as the analysis."""

from collections.abc import Iterable

import numpy as np
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

from relviz.tables._problem import Problem
from relviz.tables._regressor import BendingRidge, known_units

TREES, TREE_ROWS, TREE_FEATURES = 50, 5000, 12


def forest_predictions(
    problem: Problem, folds: Iterable[tuple[np.ndarray, np.ndarray]], seed: int
) -> np.ndarray:
    """Held-out predictions. Each fold is a mask of its rows, and the features of all rows."""
    predictions = np.zeros(problem.truth.shape)
    for held_out, features in folds:
        train, test = features[~held_out], features[held_out]
        settings = {"max_samples": min(TREE_ROWS, len(train)), "random_state": seed}
        if problem.is_quantity:
            known = problem.truth[~held_out]
            # A forest takes no gaps in its targets, and the mean there would handicap it.
            known = np.where(
                np.isnan(known), BendingRidge().fit(train, known).predict(train), known
            )
            mean, unit = known_units(known)  # so that each of several targets counts alike
            width = min(features.shape[1], TREE_FEATURES)
            forest = RandomForestRegressor(TREES, max_features=width, **settings)
            forest.fit(train, ((known - mean) / unit).squeeze())
            predictions[held_out] = mean + unit * forest.predict(test).reshape(len(test), -1)
        else:
            forest = RandomForestClassifier(TREES, **settings)
            forest.fit(train, problem.labels[~held_out])
            predictions[np.ix_(held_out, forest.classes_)] = forest.predict_proba(test)
    return predictions
