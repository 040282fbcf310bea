"""Lessons 5 and 5b: eq. 5 of Pandey and Vaze, the greedy step, and rebuilding the rest."""

import numpy as np

from relviz import equations
from relviz.course._exercise import Exercise
from relviz.course._exercises._cases import LOGARITHMS, numbers, sizes

B = np.array([[3, 0, 0], [2.8, 0.3, 0], [0, 2, 0.5], [0, 0.1, 0.4]])


def _some_rows(rng, least):
    """Outputs of unequal strength, and a list of some of them, in any order."""
    outputs, features = rng.integers(5, 12), rng.integers(2, 6)
    B = (numbers(rng, outputs, features) * rng.uniform(0.2, 3, (outputs, 1))).round(2)
    return B, rng.permutation(outputs)[: rng.integers(least, 5)].tolist()


def landmark_information(B, rows):
    """Eq. 5 with its ½: the nats that the outputs in the list rows carry about the input."""
    B_R = B[rows]  # (landmarks, features)
    return np.log(np.linalg.det(np.eye(len(B_R)) + B_R @ B_R.T)) / 2


LANDMARK_INFORMATION = Exercise(
    landmark_information,
    stub="B_R = B[rows]  # (landmarks, features)\nreturn ...",
    cases=[(B, [0, 1]), (B, [2])],
    random_case=lambda rng: _some_rows(rng, 1),
    mistakes={
        **LOGARITHMS,
        "That is eq. 5 as printed, which is twice the information. Halve it.": (" / 2", ""),
        "The logarithm is missing.": ("np.log", ""),
        "The identity, which stands for the noise, is missing.": ("np.eye(len(B_R))", "0"),
        "You added 1 to every entry. It belongs on the diagonal.": ("np.eye(len(B_R))", "1"),
        "You added up each output's own information, so what they share is counted twice. "
        "Use the whole of B_R @ B_R.T.": ("B_R @ B_R.T", "np.diag((B_R**2).sum(axis=1))"),
    },
    hint="B_R @ B_R.T has a row and a column for each landmark. Add np.eye of that size, "
    "take np.linalg.det, then np.log, and halve the result.",
    praise="Two near copies in the test carry over 1 nat each, yet under 1.5 together.",
)


def greedy_step(B, chosen):
    """The row that adds most information to the rows in the list chosen."""
    others = [k for k in range(len(B)) if k not in chosen]  # rows not yet chosen
    values = [equations.landmark_information(B, [*chosen, k]) for k in others]
    return others[np.argmax(values)]


GREEDY_STEP = Exercise(
    greedy_step,
    stub="""
        others = ...  # rows not yet chosen
        values = [... for k in others]
        return ...""",
    cases=[(B, [0]), (B, []), (B, [0, 2]), (np.array([[9, 0], [0, 0.1], [0, 0.3]]), [0])],
    random_case=lambda rng: _some_rows(rng, 0),
    mistakes={
        "You judged each row alone, and so picked a near copy of a chosen one. "
        "Judge it together with the chosen rows.": ("[*chosen, k]", "[k]"),
        "That is a position in others, not a row of B. Look it up in others.": (
            "others[np.argmax(values)]",
            "np.argmax(values)",
        ),
        "That is the best value. Return the row that reaches it.": ("others[", "values["),
        "That row adds the least. Greedy takes the most.": ("argmax", "argmin"),
        "You picked a row that is already chosen. Leave those out.": (" if k not in chosen", ""),
    },
    hint="A candidate k is worth equations.landmark_information(B, chosen + [k]). np.argmax "
    "gives a position in values, which you must turn back into a row by way of others.",
    praise="In the test, greedy passes over a strong near copy for a weaker, new row.",
)


def rebuild(Y, rows, measured):
    """All outputs of new samples from their landmarks. Y is the past, (samples, outputs)."""
    A = np.linalg.lstsq(Y[:, rows], Y)[0]  # least squares: Y[:, rows] @ A is close to Y
    return measured @ A


def _past(rng):
    landmarks, others, new = sizes(rng, 3)
    rows = rng.permutation(landmarks + others)[:landmarks].tolist()
    return numbers(rng, 9, landmarks + others), rows, numbers(rng, new, landmarks)


REBUILD = Exercise(
    rebuild,
    stub="A = ...  # least squares: Y[:, rows] @ A is close to Y\nreturn ...",
    cases=[(np.array([[1.0, 2, -1], [-2, -4, 2], [1, 2, -1]]), [1], np.array([[6.0], [1]]))],
    random_case=_past,
    mistakes={
        "That is A itself. Multiply the new measurements by it.": ("measured @ ", ""),
        "That rebuilds the past. Use the new measurements.": ("measured", "Y[:, rows]"),
        "You fitted the landmarks from all outputs. It goes the other way.": (
            "(Y[:, rows], Y)[0]",
            "(Y, Y[:, rows])[0].T",
        ),
    },
    hint="np.linalg.lstsq(known, wanted)[0] is the matrix A for which known @ A is closest to "
    "wanted. measured has the same columns as Y[:, rows].",
    praise="In the first test every output is a multiple of one, so one measurement gives all.",
    picture="table",
)
