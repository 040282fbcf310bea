"""Permutation importance: what held-out rows lose when they take a variable from other rows."""

from collections.abc import Callable, Iterable

import numpy as np


def permutation_losses(
    predict: Callable[[np.ndarray], np.ndarray],
    loss: Callable[[np.ndarray, np.ndarray], np.ndarray],
    X: np.ndarray,
    truth: np.ndarray,
    variables: Iterable[np.ndarray],
    donors: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """The rise in each row's `loss`, and the variance it would have if the variable said nothing.

    `variables` are masks of the columns of X that are shuffled together. `donors` are the rows that
    lend their cells, (repeats, rows, columns), such as `rng.choice(X, (5, len(X)))`. Both results
    are (rows, variables).
    """
    lenders = np.concatenate([X[None], donors])  # first, each row keeps its own cells
    losses = []
    for columns in variables:
        predictions = predict(np.where(columns, lenders, X).reshape(-1, X.shape[1]))
        losses.append(loss(predictions.reshape(len(lenders), len(X), -1), truth))
    drawn = np.stack(losses, axis=-1)  # (1 + repeats, rows, variables)
    rise = drawn[1:].mean(axis=0) - drawn[0]
    # If the variable says nothing, the row's own cell is one more draw: σ² (1 + 1 / repeats).
    return rise, drawn.var(axis=0, ddof=1) * (1 + 1 / len(donors))
