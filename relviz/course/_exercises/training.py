"""Lesson 2: eqs. 3 and 5 of "Metrics that learn relevance"."""

import numpy as np

from relviz.course._exercise import Exercise, Mistake

EXERCISES = [
    Exercise(
        '''
        def activations(X, centers, sigma):
            """Eq. 3. The result has a row for each sample and a column for each neuron."""
            squared = ((X[:, None] - centers) ** 2).sum(axis=2)  # ‖x − w‖², (samples, neurons)
            G = «np.exp(-squared / (2 * sigma**2))»
            return «G / G.sum(axis=1, keepdims=True)»
        ''',
        hint="G is np.exp of minus the squared distance over 2σ². Then divide each row of G by "
        "that row's sum; keepdims=True keeps the sums as a column, so that they broadcast.",
        cases=[
            (np.linspace(-3, 3, 61)[:, None], [[-1.5], [0.0], [2.0]], 0.7),
            ([[0.0, 1.0], [1.0, -1.0], [0.5, 0.2]], [[0.0, 0.0], [1.0, 1.0]], 1.3),
            ([[0.0, 1.0], [1.0, -1.0]], [[0.0, 0.0], [1.0, 1.0]], 2.0),
        ],
        mistakes=[
            Mistake(
                "G / G.sum(axis=1, keepdims=True)",
                "G",
                "The responses are not normalised. For each sample they must sum to 1.",
            ),
            Mistake(
                "axis=1",
                "axis=0",
                "You normalised over the samples. Sum over the neurons, which are axis 1.",
            ),
            Mistake(
                "axis=1, keepdims=True",
                "",
                "You divided by the sum of the whole table. Each row needs its own sum: axis=1.",
            ),
            Mistake(
                ", keepdims=True",
                "",
                "The row sums have lost an axis and no longer line up. Add keepdims=True.",
            ),
            Mistake("sigma**2", "sigma", "σ is not squared. The exponent divides by 2σ²."),
            Mistake("(2 * sigma**2)", "sigma**2", "The 2 is missing from 2σ²."),
            Mistake(
                "(2 * sigma**2)",
                "2 * sigma**2",
                "You multiplied by σ² instead of dividing. Put brackets round (2 * sigma**2).",
            ),
            Mistake(
                "-squared",
                "squared",
                "The farthest neuron responds most. The exponent needs its minus sign.",
            ),
        ],
        praise="The neurons share out every input. Far from all centres, the nearest takes it all.",
        picture="curves",
    ),
    Exercise(
        '''
        def class_given_neuron(responses, one_hot):
            """p(c|v), (neurons, classes), from (samples, neurons) and (samples, classes)."""
            counts = «responses.T @ one_hot»  # each neuron's total response to each class
            return «counts / counts.sum(axis=1, keepdims=True)»
        ''',
        hint="A row of one_hot is 1 at the sample's class and 0 elsewhere, so one matrix product, "
        "with responses transposed, gives the counts. Then make each neuron's row sum to 1.",
        cases=[
            (
                [[0.8, 0.1, 0.1], [0.6, 0.3, 0.1], [0.1, 0.7, 0.2], [0.1, 0.2, 0.7], [0, 0.5, 0.5]],
                np.eye(2)[[0, 0, 1, 1, 1]],
            ),
            ([[0.9, 0.1], [0.4, 0.6], [0.2, 0.8]], np.eye(2)[[0, 1, 0]]),
        ],
        mistakes=[
            Mistake(
                "counts / counts.sum(axis=1, keepdims=True)",
                "counts",
                "Those are still counts. Normalise them, so that each neuron's row sums to 1.",
            ),
            Mistake(
                "axis=1, keepdims=True",
                "",
                "That is the joint table p(v, c). The paper's text slips here too. Divide each "
                "row by p(v), its own sum.",
            ),
            Mistake(
                "axis=1",
                "axis=0",
                "That is p(v|c): your columns sum to 1. Sum over the classes, which are axis 1.",
            ),
            Mistake(
                ", keepdims=True",
                "",
                "The row sums have lost an axis and no longer line up. Add keepdims=True.",
            ),
        ],
        praise="Each row is one neuron's opinion of the class. Training makes the opinions differ.",
        picture="table",
    ),
    Exercise(
        '''
        def online_update(w, x, rate, p_j, p_l):
            """Eq. 5: where centre w of neuron j goes. p_j is p(c|v_j), and p_l is its rival's."""
            r = «rate * np.log(p_j / p_l)»  # positive if neuron j knows this class better
            return «w + r * (x - w)»
        ''',
        hint="r is the rate times the natural logarithm of p_j / p_l. The centre then goes the "
        "fraction r of the way from w to x.",
        cases=[
            ([0.5, 0.2], [2.0, 1.5], 0.5, 0.7, 0.3),
            ([1.0, -1.0], [0.0, 0.5], 0.1, 0.2, 0.6),
        ],
        mistakes=[
            Mistake(
                "p_j / p_l",
                "p_l / p_j",
                "The move is backwards. The neuron that gives this class the higher probability "
                "goes towards x. Check the ratio, p_j / p_l, and the direction, x - w.",
            ),
            Mistake(
                "np.log(",
                "np.log2(",
                "Your log ratio is in bits, so the move is 1.44 times too long. Use np.log.",
            ),
            Mistake(
                "np.log(",
                "(",
                "The logarithm is missing. Without it even the worse neuron moves towards x.",
            ),
            Mistake("rate * ", "", "The rate α is missing from r."),
            Mistake("w + r", "r", "That is only the move. Add it to w to get the new centre."),
            Mistake("(x - w)", "x", "The move must lie along x - w, the line from w to x."),
        ],
        praise="The better judge of this class comes closer. Swap p_j and p_l, and it backs away.",
        picture="moves",
    ),
]
