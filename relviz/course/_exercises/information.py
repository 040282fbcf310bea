"""Lesson 1: entropy, mutual information and KL divergence."""

from relviz.course._exercise import Exercise, Mistake

BITS = Mistake(
    "np.log(",
    "np.log2(",
    "That is in bits. The course counts in nats, so use the natural logarithm, np.log.",
)
DIGITS = Mistake(
    "np.log(", "np.log10(", "That logarithm has base 10. Use the natural logarithm, np.log."
)

EXERCISES = [
    Exercise(
        '''
        def entropy(p):
            """H in nats, of a vector of probabilities."""
            p = p[p > 0]  # an outcome that never happens adds nothing
            return «-np.sum(p * np.log(p))»
        ''',
        hint="-np.log(p) is the surprise of each outcome. Weight each by p, and add them up.",
        cases=[([0.9, 0.1],), ([0.5, 0.25, 0.25],), ([0.7, 0.0, 0.3],)],
        mistakes=[
            BITS,
            DIGITS,
            Mistake(
                "-np.sum",
                "np.sum",
                "The sign is wrong. The log of a probability is negative, and entropy never is.",
            ),
            Mistake(
                "p * np.log(p)",
                "np.log(p)",
                "Every outcome counts equally in your sum. Weight each logarithm by its p.",
            ),
            Mistake(
                "np.sum",
                "np.mean",
                "You took a mean. The weights p already sum to one, so a sum is all it needs.",
            ),
            Mistake(
                "p = p[p > 0]",
                "pass",
                "A probability of zero gives 0 × log 0, which is nan. Leave such outcomes out.",
            ),
        ],
        praise="A 90:10 coin has 0.325 nats, less than half of a fair coin's 0.693.",
    ),
    Exercise(
        '''
        def mutual_information(counts):
            """I in nats, from a table of positive counts with one column for each class."""
            joint = «counts / counts.sum()»  # the table as probabilities
            independent = «np.outer(joint.sum(axis=1), joint.sum(axis=0))»  # row sum × column sum
            return «np.sum(joint * np.log(joint / independent))»
        ''',
        hint="Divide by the grand total. joint.sum(axis=1) and joint.sum(axis=0) are then the two "
        "marginals, and np.outer of them is the table that independent variables would give.",
        cases=[
            ([[40, 10], [20, 30]],),
            ([[5, 1, 2], [1, 9, 3], [4, 4, 8]],),
            ([[9, 1, 2], [3, 5, 7]],),
        ],
        mistakes=[
            BITS,
            DIGITS,
            Mistake(
                "counts / counts.sum()",
                "counts",
                "The counts are not normalised. Divide by their total, so that they sum to 1.",
            ),
            Mistake(
                "counts.sum()",
                "counts.sum(axis=1, keepdims=True)",
                "Each of your rows sums to 1. In a joint table it is the whole table that does.",
            ),
            Mistake(
                "axis=1), joint.sum(axis=0)",
                "axis=0), joint.sum(axis=1)",
                "The axes are swapped. The row sums, joint.sum(axis=1), go first in np.outer.",
            ),
            Mistake(
                "joint * np.log",
                "np.log",
                "Every cell counts equally in your sum. Weight each logarithm by the joint table.",
            ),
            Mistake(
                "joint / independent",
                "independent / joint",
                "The ratio is upside down. Mutual information is never negative.",
            ),
        ],
        praise="This is eq. 1 of the first paper, the quantity that its neurons maximise.",
    ),
    Exercise(
        '''
        def kl_divergence(p, q):
            """D(p ‖ q) in nats, for two vectors of positive probabilities."""
            return «np.sum(p * np.log(p / q))»
        ''',
        hint="Take the logarithm of p / q for each class, and average it with the weights p.",
        cases=[([0.5, 0.5], [0.9, 0.1]), ([0.2, 0.3, 0.5], [0.6, 0.3, 0.1])],
        mistakes=[
            BITS,
            DIGITS,
            Mistake(
                "p * np.log(p / q)",
                "q * np.log(q / p)",
                "That is D(q ‖ p). The divergence is not symmetric: the weights come from p.",
            ),
            Mistake(
                "p / q",
                "q / p",
                "The ratio is upside down, so the sign is wrong. A divergence is never negative.",
            ),
            Mistake(
                "p * np.log(p / q)",
                "-p * np.log(q)",
                "That is the cross-entropy. Take away the entropy of p, so that D(p ‖ p) = 0.",
            ),
            Mistake(
                "p * np.log",
                "np.log",
                "Every class counts equally in your sum. Weight each logarithm by its p.",
            ),
        ],
        praise="From (0.5, 0.5) to (0.9, 0.1) it is 0.511 nats, and the other way round 0.368.",
    ),
]
