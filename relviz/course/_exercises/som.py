"""Lesson 4: the two steps of a self-organizing map."""

from relviz.course._exercise import Exercise, Mistake

UNITS = [[0.1, 2.5], [0.6, 0.0], [0.3, 0.7], [2.0, 2.0]]

EXERCISES = [
    Exercise(
        '''
        def winner(x, codebook, J, blend):
            """The index of the unit nearest to x under J + λI, where λ is blend."""
            metric = «J + blend * np.eye(len(x))»  # the matrix J + λI
            squared = [«(x - m) @ metric @ (x - m)» for m in codebook]  # eq. 9, squared
            return «np.argmin(squared)»
        ''',
        hint="np.eye(len(x)) is I. A unit's squared distance is (x - m) @ metric @ (x - m), and "
        "np.argmin gives the position of the smallest.",
        cases=[
            ([0.0, 0.0], UNITS, [[4.0, 0.0], [0.0, 0.0]], 0.1),
            ([0.2, 1.0], UNITS, [[1.0, -1.0], [-1.0, 1.0]], 0.05),
            ([0.0, 0.0], [[1.5, -1.5], [0.4, 0.4], [0.0, 0.7]], [[1.0, 0.0], [0.0, 0.0]], 3.0),
            ([0.0, 0.0], [[1.0, -1.0], [0.4, 0.4], [0.0, 2.0]], [[0.1, 0.0], [0.0, 0.1]], 1.0),
        ],
        mistakes=[
            Mistake("argmin", "argmax", "That is the farthest unit. The winner is the nearest."),
            Mistake(
                "np.argmin",
                "np.min",
                "That is the winner's squared distance. Return its index, with np.argmin.",
            ),
            Mistake("@ metric ", "", "That is the Euclidean winner. Your distance ignores J."),
            Mistake(
                " + blend * np.eye(len(x))",
                "",
                "λI is missing, so a unit far away along an irrelevant direction wins. The rule "
                "as printed has the same fault.",
            ),
            Mistake(
                " * np.eye(len(x))",
                "",
                "J + blend adds λ to every entry. It belongs on the diagonal: use np.eye.",
            ),
        ],
        praise="In one of the tests, Euclidean distance, J alone and J + λI each name a "
        "different winner.",
    ),
    Exercise(
        '''
        def som_update(codebook, x, rate, apart, width):
            """The codebook after one Euclidean step. apart holds each unit's d, as above."""
            h = «np.exp(-(apart**2) / (2 * width**2))»  # one weight for each unit
            return «codebook + rate * h[:, None] * (x - codebook)»
        ''',
        hint="h is a Gaussian of apart. x - codebook has a row for each unit, so multiply it by "
        "h[:, None], which stands h up as a column.",
        cases=[
            ([[0.0, 0], [1, 0.2], [2, 0], [3, 0.2], [4, 0]], [1.4, 2.0], 0.6, [1, 0, 1, 2, 3], 1.2),
            ([[0.0, 1.0], [2.0, 2.0]], [1.0, 0.0], 0.3, [0, 2], 3.0),
        ],
        mistakes=[
            Mistake(
                "(x - codebook)",
                "(codebook - x)",
                "The units run away from the sample. They should move along x - codebook.",
            ),
            Mistake(
                "h[:, None] * ",
                "",
                "Every unit moves by the same fraction, so the map would shrink to a point. "
                "Weight each move by h.",
            ),
            Mistake(
                "h[:, None]",
                "h",
                "h is lined up with the features, not with the units. Use h[:, None].",
            ),
            Mistake("rate * ", "", "The rate α is missing, so the winner jumps onto the sample."),
            Mistake("codebook + ", "", "Those are only the moves. Add them to the codebook."),
            Mistake("(apart**2)", "apart", "The lattice distance in h must be squared."),
            Mistake("(2 * width**2)", "width**2", "The 2 is missing from the denominator of h."),
        ],
        praise="The winner moves most, and drags its lattice neighbours after it.",
        picture="moves",
    ),
]
