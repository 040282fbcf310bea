"""Lesson 5: eq. 5 of Pandey and Vaze, and the greedy step."""

from relviz.course._exercise import Exercise, Mistake

B = [[3.0, 0.0, 0.0], [2.8, 0.3, 0.0], [0.0, 2.0, 0.5], [0.0, 0.1, 0.4]]
ONE_LOUD = [[9.0, 0.0], [0.0, 0.1], [0.0, 0.3]]

EXERCISES = [
    Exercise(
        '''
        def landmark_information(B, rows):
            """Eq. 5 with its ½: the nats that the outputs in rows carry about the input."""
            B_R = B[rows]  # (landmarks, features)
            return «np.log(np.linalg.det(np.eye(len(B_R)) + B_R @ B_R.T)) / 2»
        ''',
        hint="B_R @ B_R.T has a row and a column for each landmark. Add np.eye of that size, "
        "take np.linalg.det, then np.log, and halve the result.",
        cases=[(B, [0, 1]), (B, [2]), (B, [0, 2, 3])],
        mistakes=[
            Mistake(
                " / 2",
                "",
                "That is eq. 5 as printed, which is twice the mutual information. Halve it.",
            ),
            Mistake("np.log(", "np.log2(", "That is in bits. Use np.log, for nats."),
            Mistake("np.log(", "(", "The logarithm is missing."),
            Mistake(
                "np.eye(len(B_R)) + ",
                "",
                "The identity is missing. It stands for the noise: without it, a weak output "
                "would carry negative information.",
            ),
            Mistake(
                "np.eye(len(B_R))",
                "1",
                "1 + B_R @ B_R.T adds 1 to every entry. It belongs on the diagonal: np.eye.",
            ),
            Mistake(
                "B_R @ B_R.T",
                "np.diag((B_R * B_R).sum(axis=1))",
                "You added up each output's own information, so what they share is counted twice. "
                "Use the whole of B_R @ B_R.T.",
            ),
        ],
        praise="Two near copies in the test carry over 1 nat each, yet under 1.5 together.",
    ),
    Exercise(
        '''
        def greedy_step(B, chosen):
            """The row that adds most information to the chosen rows."""
            others = «[k for k in range(len(B)) if k not in chosen]»  # rows not yet chosen
            values = [«equations.landmark_information(B, [*chosen, k])» for k in others]
            return «others[np.argmax(values)]»
        ''',
        hint="A candidate k is worth equations.landmark_information(B, [*chosen, k]). np.argmax "
        "gives a position in values, which you must turn back into a row by way of others.",
        cases=[(B, [0]), (B, []), (B, [0, 2]), (ONE_LOUD, [0])],
        mistakes=[
            Mistake(
                "[*chosen, k]",
                "[k]",
                "You judged each row alone, and so picked a near copy of a chosen one. Judge it "
                "together with the chosen rows.",
            ),
            Mistake(
                "others[np.argmax(values)]",
                "np.argmax(values)",
                "That is a position in others, not a row of B. Look it up in others.",
            ),
            Mistake("argmax", "argmin", "That row adds the least. Greedy takes the most."),
            Mistake(
                "others[np.argmax(values)]",
                "max(values)",
                "That is the best value. Return the row that reaches it.",
            ),
            Mistake(
                " if k not in chosen",
                "",
                "You picked a row that is already chosen. Leave those out of others.",
            ),
        ],
        praise="In the test, greedy passes over a strong near copy for a weaker, new row.",
    ),
]
