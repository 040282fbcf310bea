"""Held-out evaluation, for tables and explorers alike: the split, scores, importances and the test.

Throughout, `truth` and `predictions` have a row for each held-out row. For classes they have a
column for each class: one-hot labels or true probabilities, and predicted probabilities. For
quantities they have a column for each, or are flat, and `truth` may have NaN where it is unknown.
"""

from relviz.evaluation._importance import permutation_losses
from relviz.evaluation._scores import accuracy, log_loss, r2, squared_error
from relviz.evaluation._split import FOLDS, assign_folds, hold_out
from relviz.evaluation._test import LEVEL, is_real, permutation_test

__all__ = [
    "FOLDS",
    "LEVEL",
    "accuracy",
    "assign_folds",
    "hold_out",
    "is_real",
    "log_loss",
    "permutation_losses",
    "permutation_test",
    "r2",
    "squared_error",
]
