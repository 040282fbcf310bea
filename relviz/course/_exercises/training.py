"""Lesson 2: eqs. 3 and 5 of "Metrics that learn relevance"."""

import numpy as np

from relviz.course._exercise import Exercise
from relviz.course._exercises._cases import LOGARITHMS, numbers, odds, positive, sizes

NO_KEEPDIMS = {"The row sums have lost an axis. Add keepdims=True.": (", keepdims=True", "")}


def activations(X, centers, sigma):
    """Eq. 3. The result has a row for each sample and a column for each neuron."""
    squared = ((X[:, None] - centers) ** 2).sum(axis=2)  # ‖x − w‖², (samples, neurons)
    G = np.exp(-squared / (2 * sigma**2))
    return G / G.sum(axis=1, keepdims=True)


def _neurons(rng):
    samples, neurons, features = sizes(rng, 3)
    return numbers(rng, samples, features), numbers(rng, neurons, features), positive(rng, 0.6, 3)


ACTIVATIONS = Exercise(
    activations,
    stub="""
        squared = ((X[:, None] - centers) ** 2).sum(axis=2)  # ‖x − w‖², (samples, neurons)
        G = ...
        return ...""",
    cases=[(np.linspace(-3, 3, 61)[:, None], np.array([[-1.5], [0], [2]]), 0.7)],
    random_case=_neurons,
    mistakes={
        **NO_KEEPDIMS,
        "The responses are not normalised. Each row must sum to 1.": ("G / G", "G  # "),
        "You normalised over the samples. The neurons are axis 1.": ("axis=1", "axis=0"),
        "You divided by the sum of the whole table. Each row needs its own.": ("axis=1, ", ""),
        "σ is not squared. The exponent divides by 2σ².": ("sigma**2", "sigma"),
        "The 2 is missing from 2σ².": ("2 * sigma", "sigma"),
        "You multiplied by σ². Put brackets round (2 * sigma**2).": ("sigma**2", "sigma**-2"),
        "The farthest neuron responds most. The exponent needs a minus.": ("-squared", "squared"),
    },
    hint="G is np.exp of minus the squared distance over 2σ². Then divide each row of G by "
    "that row's sum; keepdims=True keeps the sums as a column, so that they broadcast.",
    praise="The neurons share out every input. Far from all centres, the nearest takes it all.",
    picture="curves",
)


def class_given_neuron(responses, one_hot):
    """p(c|v), (neurons, classes), from (samples, neurons) and (samples, classes)."""
    counts = responses.T @ one_hot  # each neuron's total response to each class
    return counts / counts.sum(axis=1, keepdims=True)


def _responses(rng):
    extra, neurons, classes = sizes(rng, 3)
    labels = rng.permutation(classes + extra) % classes
    return odds(rng, len(labels), neurons), np.eye(classes)[labels]


CLASS_GIVEN_NEURON = Exercise(
    class_given_neuron,
    stub="counts = ...  # each neuron's total response to each class\nreturn ...",
    cases=[(np.array([[0.9, 0.1], [0.4, 0.6], [0.2, 0.8]]), np.eye(2)[[0, 1, 0]])],
    random_case=_responses,
    mistakes={
        **NO_KEEPDIMS,
        "Those are still counts. Make each neuron's row sum to 1.": ("/ counts", "# "),
        "That is the joint table p(v, c). Divide each row by its own sum.": ("axis=1, ", ""),
        "That is p(v|c): your columns sum to 1. The classes are axis 1.": ("axis=1", "axis=0"),
    },
    hint="A row of one_hot is 1 at the sample's class and 0 elsewhere, so one matrix product, "
    "with responses transposed, gives the counts. Then make each neuron's row sum to 1.",
    praise="Each row is one neuron's opinion of the class. Training makes the opinions differ.",
    picture="table",
)


def online_update(w, x, rate, p_j, p_l):
    """Eq. 5: where centre w of neuron j goes. p_j is p(c|v_j), and p_l is its rival's."""
    r = rate * np.log(p_j / p_l)  # positive if neuron j knows this class better
    return w + r * (x - w)


def _contest(rng):
    w, x = numbers(rng, 2, *sizes(rng, 1))
    return w, x, positive(rng, 0.02, 1), positive(rng, 0.02, 0.98), positive(rng, 0.02, 0.98)


ONLINE_UPDATE = Exercise(
    online_update,
    stub="r = ...  # positive if neuron j knows this class better\nreturn ...",
    cases=[(np.array([0.5, 0.2]), np.array([2.0, 1.5]), 0.5, 0.7, 0.3)],
    random_case=_contest,
    mistakes={
        **LOGARITHMS,
        "The move is backwards: the better judge of this class should go towards x. "
        "Check the ratio, p_j / p_l, and the direction, x - w.": ("x - w", "w - x"),
        "The logarithm is missing, so even the worse neuron moves towards x.": ("np.log", ""),
        "The rate α is missing from r.": ("rate * ", ""),
        "That is only the move. Add it to w to get the new centre.": ("w + r", "r"),
        "The move must lie along x - w, the line from w to x.": ("(x - w)", "x"),
    },
    hint="r is the rate times the natural logarithm of p_j / p_l. The centre then goes the "
    "fraction r of the way from w to x.",
    praise="The better judge of this class comes closer. Swap p_j and p_l, and it backs away.",
    picture="moves",
)
