"""Predictions for raw new rows, which may hold values that the analysis never met."""

import warnings
from collections.abc import Callable

import numpy as np
import pandas as pd

from relviz.tables._encoding import RARE
from relviz.tables._problem import Problem
from relviz.tables.reading import Source, listing

STAND_INS = 50  # rows whose cells, in turn, replace those that the model knows nothing of


def predict_new_rows(
    problem: Problem, predict: Callable[[np.ndarray], np.ndarray], rows: Source, seed: int
) -> pd.DataFrame:
    """What `predict`, a function of the variables' values, gives for each of `rows`.

    A category or a gap that the analysis hardly met is unknown, and is taken for no known value.
    Such a row gets the mean prediction over the values that other rows have there.
    """
    table, analysed = problem.table.like(rows, problem.names), problem.X
    values = problem.as_values(table)
    unknown = np.isnan(values) & (np.isnan(analysed).sum(axis=0) < RARE)
    unseen = (values < np.fmin.reduce(analysed)) | (values > np.fmax.reduce(analysed))
    for j, name in enumerate(problem.names):
        if name in problem.levels:
            codes, counts = np.unique(analysed[:, j], return_counts=True)
            unknown[:, j] = ~np.isin(values[:, j], codes[counts >= RARE])
            unseen[:, j] = ~np.isin(values[:, j], codes)
    if unseen.any():
        warnings.warn(
            f"The analysis saw no such values of {listing(table.columns[unseen.any(axis=0)])}. "
            "A number counts as the end of its range, and a category as unknown.",
            stacklevel=3,
        )
    predictions, unsure = predict(values), unknown.any(axis=1)
    if unsure.any():
        others = np.random.default_rng(seed).permutation(analysed)[:STAND_INS]
        guesses = (predict(np.where(unknown[unsure], other, values[unsure])) for other in others)
        predictions[unsure] = sum(guesses) / len(others)
    return pd.DataFrame(predictions, table.index)
