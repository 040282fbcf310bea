"""Lesson 3: eqs. 7 to 9 of "Metrics that learn relevance"."""

import numpy as np

from relviz.course._exercise import Exercise, Mistake

EXERCISES = [
    Exercise(
        '''
        def posterior(responses, log_probs):
            """Eq. 7, normalised. responses is (samples, neurons); log_probs is log p(c|v)."""
            scores = «np.exp(responses @ log_probs)»  # eq. 7 as printed, (samples, classes)
            return «scores / scores.sum(axis=1, keepdims=True)»
        ''',
        hint="log_probs is (neurons, classes), so the sum over neurons is responses @ log_probs. "
        "Take np.exp of that, and then make each row sum to 1.",
        cases=[
            ([[1.0, 0.0], [0.75, 0.25], [0.5, 0.5]], np.log([[0.9, 0.1], [0.2, 0.8]])),
            ([[0.2, 0.8], [0.6, 0.4]], np.log([[0.7, 0.2, 0.1], [0.1, 0.3, 0.6]])),
            ([[0.1, 0.9], [0.6, 0.4]], np.log([[0.7, 0.3], [0.1, 0.9]])),
        ],
        mistakes=[
            Mistake(
                "scores / scores.sum(axis=1, keepdims=True)",
                "scores",
                "That is eq. 7 as printed, and it is not normalised: where neurons disagree, the "
                "row sums to less than 1. Divide each row by its sum.",
            ),
            Mistake(
                "np.exp(responses @ log_probs)",
                "responses @ np.exp(log_probs)",
                "You averaged the probabilities. Eq. 7 averages their logarithms, then takes exp.",
            ),
            Mistake(
                "np.exp(", "(", "The scores are still logarithms. Take np.exp before normalising."
            ),
            Mistake(
                "axis=1",
                "axis=0",
                "You normalised over the samples. Sum over the classes, which are axis 1.",
            ),
            Mistake(
                ", keepdims=True",
                "",
                "The row sums have lost an axis and no longer line up. Add keepdims=True.",
            ),
        ],
        praise="Without your last line, the bottom row would sum to 0.71.",
        picture="table",
    ),
    Exercise(
        '''
        def fisher_information(p, gradients):
            """J at one point, (features, features). gradients[c] is the gradient of log p[c]."""
            return «sum(p[c] * np.outer(gradients[c], gradients[c]) for c in range(len(p)))»
        ''',
        hint="np.outer(g, g) is the matrix g gᵀ. Make one for each class, multiply it by that "
        "class's probability, and add the matrices up.",
        cases=[
            ([0.8, 0.2], [[0.5, 0.25, 0.0], [-2.0, -1.0, 0.0]]),
            ([0.5, 0.25, 0.25], [[1.0, 0.0], [-1.0, 2.0], [-1.0, -2.0]]),
        ],
        mistakes=[
            Mistake(
                "p[c] * ",
                "",
                "Every class counts equally in your sum. J is an average, with weights p(c|x).",
            ),
            Mistake(
                "p[c] * ",
                "1 / len(p) * ",
                "You took a plain mean over the classes. The weights must be p(c|x).",
            ),
            Mistake(
                "p[c] * ",
                "p[c] ** 2 * ",
                "p has come in twice. Weight the outer product, not both of its factors.",
            ),
            Mistake(
                "np.outer",
                "np.dot",
                "That is one number, the trace of J. g gᵀ is an outer product: np.outer(g, g).",
            ),
            Mistake(
                "np.outer",
                "np.multiply",
                "That is only the diagonal of J. g * g works entry by entry; use np.outer(g, g).",
            ),
            Mistake(
                "np.outer(gradients[c], gradients[c])",
                "np.outer(p @ gradients, p @ gradients)",
                "You averaged the gradients first, and their average is always zero. Take each "
                "outer product first, then average.",
            ),
        ],
        praise="No gradient has a third component, so J's third row and column are zero: steps "
        "along that variable are free.",
        picture="table",
    ),
    Exercise(
        '''
        def local_distance(delta, J):
            """Eq. 9: the length of a short step delta, from a point where the metric is J."""
            return «np.sqrt(delta @ J @ delta)»
        ''',
        hint="delta @ J @ delta is a single number: the squared length.",
        cases=[
            ([0.1, 0.3], [[4.0, 0.0], [0.0, 0.0]]),
            ([0.2, -0.1], [[3.0, 1.0], [1.0, 2.0]]),
        ],
        mistakes=[
            Mistake("np.sqrt(", "(", "That is the squared length. Take its square root."),
            Mistake("@ J ", "", "That is the Euclidean length. J belongs between the two deltas."),
            Mistake(
                "@ J ",
                "@ J @ J ",
                "J has come in twice, as it does in the norm of J @ delta. δᵀ J δ has it once.",
            ),
            Mistake(
                "delta @ J @ delta",
                "delta @ J @ delta / 2",
                "The ½ belongs to the KL divergence. The squared length is δᵀ J δ itself.",
            ),
        ],
        praise="Under J = diag(4, 0), the step (0.1, 0.3) is 0.2 long. Its larger part is free.",
    ),
]
