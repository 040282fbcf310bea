"""Random arguments, rounded so that a student can work a case by hand, and two common mistakes."""

import numpy as np
from numpy.random import Generator

LOGARITHMS = {
    "That is in bits. The course counts in nats, so use np.log.": ("np.log(", "np.log2("),
    "That logarithm has base 10. Use the natural logarithm, np.log.": ("np.log(", "np.log10("),
}


def sizes(rng: Generator, count: int) -> list[int]:
    """Lengths of axes, which are sometimes equal, so that a wrong axis need not crash."""
    return rng.integers(2, 5, count).tolist()


def numbers(rng: Generator, *shape: int) -> np.ndarray:
    return rng.normal(size=shape).round(2)


def positive(rng: Generator, low: float, high: float) -> float:
    return round(float(np.exp(rng.uniform(np.log(low), np.log(high)))), 2)


def odds(rng: Generator, *shape: int) -> np.ndarray:
    """Positive hundredths that sum to 1 along the last axis."""
    *rows, classes = shape
    return (1 + rng.multinomial(100 - classes, rng.dirichlet(np.ones(classes), rows))) / 100


def metric(rng: Generator, size: int) -> np.ndarray:
    """A symmetric matrix with no negative eigenvalue, and often with some that are zero."""
    factor = rng.normal(size=(size, rng.integers(1, size + 1))).round(1)
    return factor @ factor.T
