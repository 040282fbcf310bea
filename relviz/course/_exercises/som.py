"""Lesson 4: the two steps of a self-organizing map."""

import numpy as np

from relviz.course._exercise import Exercise
from relviz.course._exercises._cases import metric, numbers, positive, sizes

CHAIN = np.array([[0, 0], [1, 0.2], [2, 0], [3, 0.2], [4, 0]])
UNITS = np.array([[0.1, 2.5], [0.6, 0], [0.3, 0.7], [2, 2]])


def som_update(codebook, x, rate, apart, width):
    """The codebook after one Euclidean step. apart holds each unit's d, as above."""
    h = np.exp(-(apart**2) / (2 * width**2))  # one weight for each unit
    return codebook + rate * h[:, None] * (x - codebook)


def _pull(rng):
    units, features = sizes(rng, 2)
    apart = rng.permutation([0.0, 1.0, 2.0, 3.0][:units]) * rng.choice([1, np.sqrt(2)])
    codebook, x = numbers(rng, units, features), numbers(rng, features)
    return codebook, x, positive(rng, 0.05, 0.9), apart, positive(rng, 0.5, 4)


SOM_UPDATE = Exercise(
    som_update,
    stub="h = ...  # one weight for each unit\nreturn ...",
    cases=[(CHAIN, np.array([1.4, 2]), 0.6, np.array([1.0, 0, 1, 2, 3]), 1.2)],
    random_case=_pull,
    mistakes={
        "The units run away from the sample. They should move along x - codebook.": ("+", "-"),
        "Every unit moves by the same fraction. Weight each move by h.": ("h[:, None] * ", ""),
        "h is lined up with the features, not the units. Use h[:, None].": ("[:, None]", ""),
        "The rate α is missing, so the winner jumps onto the sample.": ("rate * ", ""),
        "Those are only the moves. Add them to the codebook.": ("codebook + ", ""),
        "The grid distance in h must be squared.": ("apart**2", "apart"),
        "The 2 is missing from the denominator of h.": ("2 * width", "width"),
    },
    hint="h is a Gaussian of apart. x - codebook has a row for each unit, so multiply it by "
    "h[:, None], which stands h up as a column.",
    praise="The winner moves most, and drags its neighbours on the grid after it.",
    picture="moves",
)


def winner(x, codebook, J, blend):
    """The index of the unit nearest to x under J + λI, where λ is blend."""
    metric = J + blend * np.eye(len(x))  # the matrix J + λI
    squared = [(x - m) @ metric @ (x - m) for m in codebook]  # eq. 9, squared
    return np.argmin(squared)


def _search(rng):
    (features,) = sizes(rng, 1)
    x, codebook = numbers(rng, features), numbers(rng, rng.integers(3, 30), features)
    return x, codebook, metric(rng, features), positive(rng, 0.01, 5)


WINNER = Exercise(
    winner,
    stub="""
        metric = ...  # the matrix J + λI
        squared = [... for m in codebook]  # eq. 9, squared
        return ...""",
    cases=[
        (np.zeros(2), UNITS, np.diag([4.0, 0]), 0.1),
        (np.array([0.2, 1]), UNITS, np.array([[1.0, -1], [-1, 1]]), 0.05),
    ],
    random_case=_search,
    mistakes={
        "That is the farthest unit. The winner is the nearest.": ("argmin", "argmax"),
        "That is the winner's squared distance. Return its index.": ("argmin", "min"),
        "That is the Euclidean winner. Your distance ignores J.": ("@ metric ", ""),
        "λI is missing, so a unit far away along an irrelevant direction wins.": ("blend", "0"),
        "You added I itself. It needs its weight λ, which is blend.": ("blend", "1"),
        "J + blend adds λ to every entry. It belongs on the diagonal.": ("np.eye(len(x))", "1"),
        "Your distance ignores x. Measure the step x - m.": ("(x - m)", "m"),
        "* works entry by entry. A matrix product is written with @.": ("@", "*"),
    },
    hint="np.eye(len(x)) is I. A unit's squared distance is (x - m) @ metric @ (x - m), and "
    "np.argmin gives the position of the smallest.",
    praise="In one of the tests, Euclidean distance, J alone and J + λI each name another winner.",
)
