"""Lesson 6: two guards against seeing what is not there."""

import numpy as np

from relviz.course._exercise import Exercise
from relviz.course._exercises._cases import sizes


def held_out_accuracy(train_hits, test_hits):
    """A map's accuracy on new rows. Both tables count rows, as (units, classes)."""
    labels = train_hits.argmax(axis=1)  # the class that each unit stands for
    right = test_hits[np.arange(len(labels)), labels]  # each unit's correct new rows
    return right.sum() / test_hits.sum()


def _hits(rng):
    units, classes = sizes(rng, 2)
    no_ties = np.array([rng.permutation(9)[:classes] for _ in range(units)])
    return no_ties, rng.integers(1, 9, (units, classes))


HELD_OUT_ACCURACY = Exercise(
    held_out_accuracy,
    stub="""
        labels = ...  # the class that each unit stands for
        right = ...  # each unit's correct new rows
        return ...""",
    cases=[(np.array([[2, 0], [0, 1], [1, 0]]), np.array([[4, 6], [3, 2], [4, 1]]))],
    random_case=_hits,
    mistakes={
        "That is the accuracy on the training rows, which flatters any map with more units than "
        "rows. Count the test rows.": ("test_hits", "train_hits"),
        "The test rows chose the units' labels, so they are no longer held out. "
        "Take the labels from the training rows.": ("train_hits", "test_hits"),
        "That finds a unit for each class. You need a class for each unit.": ("axis=1", "axis=0"),
        "That is a count. Divide by the number of test rows.": (" / test_hits.sum()", ""),
        "You averaged over units, so a unit with few rows counts as much as a busy one. "
        "Add up first.": ("right.sum() / test_hits.sum()", "np.mean(right / test_hits.sum(1))"),
    },
    hint="A unit stands for its commonest class among the training rows: argmax along axis 1. "
    "test_hits[np.arange(len(labels)), labels] then picks one count from each unit's row.",
    praise="One map in the test is perfect on its 4 training rows, and gets 50% of new ones.",
)


def p_value(score, shuffled):
    """How often chance does as well. shuffled holds the scores with shuffled labels."""
    as_good = np.sum(shuffled >= score)  # how many shuffles match or beat the score
    return (1 + as_good) / (1 + len(shuffled))


P_VALUE = Exercise(
    p_value,
    stub="as_good = ...  # how many shuffles match or beat the score\nreturn ...",
    cases=[(0.9, np.array([0.5, 0.6, 0.4, 0.55])), (0.6, np.array([0.5, 0.6, 0.4, 0.7]))],
    random_case=lambda rng: (rng.integers(11) / 10, rng.integers(0, 11, rng.integers(1, 20)) / 10),
    mistakes={
        "This can come out as 0, which a few shuffles can never prove. "
        "Count the real labelling as well: add 1 above and below.": ("1 + ", ""),
        "The real labelling is counted above the line but not below.": ("1 + len", "len"),
        "You counted the shuffles that did worse. Count the other side.": (">=", "<="),
        "A tie counts: chance did just as well. Use >=.": (">=", ">"),
    },
    hint="shuffled >= score is an array of True and False, and np.sum counts the True ones. "
    "The real labelling is one more case, both above the line and below it.",
    praise="Beating all of 4 shuffles gives only p = 0.2. To reach 0.05 takes at least 19.",
)
