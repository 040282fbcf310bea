"""Lessons 3 and 3b: eqs. 7 to 9 of "Metrics that learn relevance", and the length of a route."""

import numpy as np

from relviz.course._exercise import Exercise
from relviz.course._exercises._cases import metric, numbers, odds, sizes


def local_distance(delta, J):
    """The length of a short step delta, from a point where the metric is J."""
    return np.sqrt(delta @ J @ delta)


def _step(rng):
    (features,) = sizes(rng, 1)
    return numbers(rng, features), metric(rng, features) + 0.1 * np.eye(features)


LOCAL_DISTANCE = Exercise(
    local_distance,
    cases=[(np.array([0.1, 0.3]), np.diag([4.0, 0]))],
    random_case=_step,
    mistakes={
        "That is the squared length. Take its square root.": ("np.sqrt", ""),
        "That is the Euclidean length. J belongs between the two deltas.": ("@ J ", ""),
        "J has come in twice, as in the norm of J @ delta. δᵀ J δ has it once.": ("J", "J @ J"),
        "The ½ belongs to the KL divergence. The squared length is δᵀ J δ.": ("J", "(J / 2)"),
        "* works entry by entry. A matrix product is written with @.": ("@", "*"),
    },
    hint="delta @ J @ delta is a single number: the squared length.",
    praise="Under J = diag(4, 0), the step (0.1, 0.3) is 0.2 long. Its larger part is free.",
)


def fisher_information(p, gradients):
    """J at one point, (features, features). gradients[c] is the gradient of log p[c]."""
    return sum(p[c] * np.outer(g, g) for c, g in enumerate(gradients))


def _slopes(rng):
    classes, features = sizes(rng, 2)
    p, slopes = odds(rng, classes), numbers(rng, classes, features)
    return p, slopes - p @ slopes  # true gradients of log p average to zero


FISHER_INFORMATION = Exercise(
    fisher_information,
    cases=[(np.array([0.8, 0.2]), np.array([[0.5, 0.25, 0], [-2, -1, 0]]))],
    random_case=_slopes,
    mistakes={
        "Every class counts equally in your sum. Weight each by p(c|x).": ("p[c]", "1"),
        "You took a plain mean over the classes. The weights are p(c|x).": ("p[c]", "1 / len(p)"),
        "p has come in twice. Weight the product, not both its factors.": ("p[c]", "p[c] ** 2"),
        "That is one number, the trace of J. g gᵀ is np.outer(g, g).": ("outer", "dot"),
        "That is only the diagonal of J. g gᵀ is np.outer(g, g).": ("outer", "multiply"),
        "You averaged the gradients first, and their average is always zero. "
        "Take each outer product first.": ("(g, g)", "(p @ gradients, p @ gradients)"),
    },
    hint="np.outer(g, g) is the matrix g gᵀ. Make one for each class, multiply it by that "
    "class's probability, and add the matrices up.",
    praise="No gradient here has a third component, so J's third row and column are zero: steps "
    "along that variable are free.",
    picture="table",
)


def posterior(responses, log_probs):
    """Eq. 7, normalised. responses is (samples, neurons); log_probs is log p(c|v)."""
    scores = np.exp(responses @ log_probs)  # eq. 7 as printed, (samples, classes)
    return scores / scores.sum(axis=1, keepdims=True)


def _opinions(rng):
    samples, neurons, classes = sizes(rng, 3)
    return odds(rng, samples, neurons), np.log(odds(rng, neurons, classes))


POSTERIOR = Exercise(
    posterior,
    stub="scores = ...  # eq. 7 as printed, (samples, classes)\nreturn ...",
    cases=[(np.array([[1, 0], [0.75, 0.25], [0.5, 0.5]]), np.log([[0.9, 0.1], [0.2, 0.8]]))],
    random_case=_opinions,
    mistakes={
        "That is eq. 7 as printed, which is not normalised: where neurons disagree, the row sums "
        "to less than 1. Divide each row by its sum.": ("/ scores", "# "),
        "You averaged the probabilities. Eq. 7 averages their logarithms, then takes exp.": (
            lambda responses, log_probs: responses @ np.exp(log_probs)
        ),
        "The scores are still logarithms. Take np.exp before normalising.": ("np.exp", ""),
        "You normalised over the samples. The classes are axis 1.": ("axis=1", "axis=0"),
        "The row sums have lost an axis. Add keepdims=True.": (", keepdims=True", ""),
    },
    hint="log_probs is (neurons, classes), so the sum over neurons is responses @ log_probs. "
    "Take np.exp of that, and then make each row sum to 1.",
    praise="Without your last line, the bottom row would sum to 0.71.",
    picture="table",
)


def route_length(odds):
    """The length of a route. odds has a row for each point on it, and a column for each class."""
    steps = np.diff(np.sqrt(odds), axis=0)  # the change in √p, from each point to the next
    return 2 * np.linalg.norm(steps, axis=1).sum()


ROUTE_LENGTH = Exercise(
    route_length,
    stub="steps = ...  # the change in √p, from each point to the next\nreturn ...",
    cases=[(np.array([[0.5, 0.5], [0.9, 0.1], [0.5, 0.5]]),)],
    random_case=lambda rng: (odds(rng, *sizes(rng, 2)),),
    mistakes={
        "The factor 2 is missing.": ("2 * ", ""),
        "Those are changes in p. Take the square roots first.": ("np.sqrt", ""),
        "You compared classes. The points of the route run along axis 0.": ("axis=0", "axis=1"),
        "You took one norm of all the steps. Take each step's, then add.": (", axis=1", ""),
        "You compared only the two ends. Every step on the way counts.": (
            lambda odds: route_length(odds[[0, -1]])
        ),
    },
    hint="np.diff(..., axis=0) takes each row from the next. np.linalg.norm(steps, axis=1) is "
    "then the size of each step.",
    praise="A route up a hill and down again ends at the odds that it began with, and is long.",
)
