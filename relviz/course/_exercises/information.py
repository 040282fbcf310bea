"""Lesson 1: entropy, mutual information and KL divergence."""

import numpy as np

from relviz.course._exercise import Exercise
from relviz.course._exercises._cases import LOGARITHMS, odds, sizes


def entropy(p):
    """H in nats, of a vector of probabilities."""
    p = p[p > 0]  # an outcome that never happens adds nothing
    return -np.sum(p * np.log(p))


ENTROPY = Exercise(
    entropy,
    stub="p = p[p > 0]  # an outcome that never happens adds nothing\nreturn ...",
    cases=[(np.array(p),) for p in ([0.9, 0.1], [0.5, 0.25, 0.25], [0.7, 0, 0.3], [0.0, 1])],
    random_case=lambda rng: (odds(rng, int(rng.integers(2, 8))),),
    mistakes={
        **LOGARITHMS,
        "The sign is wrong. Each log p is negative, and entropy never is.": ("-np.sum", "np.sum"),
        "Every outcome counts equally in your sum. Weight each logarithm by its p.": ("p * ", ""),
        "You took a mean. The weights p already sum to one, so use a sum.": ("np.sum", "np.mean"),
        "A zero gives 0 × log 0, which is nan. Leave such outcomes out.": ("p[p > 0]", "p"),
    },
    hint="-np.log(p) is the surprise of each outcome. Weight each by p, and add them up.",
    praise="A 90:10 coin has 0.325 nats, less than half of a fair coin's 0.693.",
)


def mutual_information(counts):
    """I in nats, from a table of positive counts with one column for each class."""
    joint = counts / counts.sum()  # the table as probabilities
    independent = np.outer(joint.sum(axis=1), joint.sum(axis=0))  # each row sum × each column sum
    return np.sum(joint * np.log(joint / independent))


MUTUAL_INFORMATION = Exercise(
    mutual_information,
    stub="""
        joint = ...  # the table as probabilities
        independent = ...  # each row sum × each column sum
        return ...""",
    cases=[(np.array([[40.0, 10], [20, 30]]),)],
    random_case=lambda rng: (rng.integers(1, 20, sizes(rng, 2)).astype(float),),
    mistakes={
        **LOGARITHMS,
        "The counts are not normalised. Divide them by their total.": (" / counts.sum()", ""),
        "Each of your rows sums to 1. In a joint table it is the whole table that does.": (
            "counts.sum()",
            "counts.sum(axis=1, keepdims=True)",
        ),
        "The axes are swapped. The row sums, joint.sum(axis=1), go first in np.outer.": (
            "1), joint.sum(axis=0",
            "0), joint.sum(axis=1",
        ),
        "That pairs the sums one to one. np.outer multiplies every pair of them.": (
            "np.outer",
            "np.multiply",
        ),
        "Every cell counts equally in your sum. Weight each by the joint table.": ("joint * ", ""),
        "The ratio is upside down. Information is never negative.": ("np.sum", "-np.sum"),
    },
    hint="Divide by the grand total. joint.sum(axis=1) and joint.sum(axis=0) are then the two "
    "marginals, and np.outer of them is the table that independent variables would give.",
    praise="This is eq. 1 of the first paper, the quantity that its neurons maximise.",
)


def kl_divergence(p, q):
    """D(p ‖ q) in nats, for two vectors of positive probabilities."""
    return np.sum(p * np.log(p / q))


KL_DIVERGENCE = Exercise(
    kl_divergence,
    cases=[(np.array([0.5, 0.5]), np.array([0.9, 0.1]))],
    random_case=lambda rng: tuple(odds(rng, 2, int(rng.integers(2, 6)))),
    mistakes={
        **LOGARITHMS,
        "That is D(q ‖ p). The weights must come from p.": lambda p, q: kl_divergence(q, p),
        "The ratio is upside down. A divergence is never negative.": ("p / q", "q / p"),
        "That is the cross-entropy. Take away the entropy of p.": ("p / q", "1 / q"),
        "Every class counts equally in your sum. Weight each logarithm by its p.": ("p * ", ""),
    },
    hint="Take the logarithm of p / q for each class, and average it with the weights p.",
    praise="From (0.5, 0.5) to (0.9, 0.1) it is 0.511 nats, and the other way round 0.368.",
)
