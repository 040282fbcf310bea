"""How good predictions are: over all rows, and as a loss for each row."""

import numpy as np

LEAST_PROBABILITY = 1e-3  # so that one mislabelled row decides nothing


def accuracy(predictions: np.ndarray, truth: np.ndarray) -> float:
    """The share of rows that are given their likeliest class."""
    return float(np.mean(predictions.argmax(axis=1) == truth.argmax(axis=1)))


def r2(predictions: np.ndarray, truth: np.ndarray) -> float:
    """The share of the variance that is explained, averaged over the quantities."""
    variance = np.nanvar(truth, axis=0)
    errors = np.nanmean((predictions - truth) ** 2, axis=0)
    return float(1 - np.mean(errors / np.where(variance, variance, np.inf)))


def log_loss(predictions: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """−log p of each row's own class. `predictions` may have further axes in front."""
    return -np.sum(truth * np.log(predictions + LEAST_PROBABILITY), axis=-1)


def squared_error(predictions: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """Each row's squared error over its known columns. Axes in front are kept here too."""
    return np.nansum((predictions - truth) ** 2, axis=-1)
