"""Lesson 6: two guards against seeing what is not there."""

from relviz.course._exercise import Exercise, Mistake

EXERCISES = [
    Exercise(
        '''
        def held_out_accuracy(train_hits, test_hits):
            """A map's accuracy on new rows. Both tables count rows, as (units, classes)."""
            labels = «train_hits.argmax(axis=1)»  # the class that each unit stands for
            right = «test_hits[np.arange(len(labels)), labels]»  # each unit's correct new rows
            return «right.sum() / test_hits.sum()»
        ''',
        hint="A unit stands for its commonest class among the training rows: argmax along axis 1. "
        "test_hits[np.arange(len(labels)), labels] then picks one count from each unit's row.",
        cases=[
            ([[2, 0], [0, 1], [1, 0]], [[4, 6], [3, 2], [4, 1]]),
            ([[5, 1, 0], [0, 2, 3], [1, 4, 2]], [[3, 1, 1], [2, 4, 1], [0, 6, 3]]),
        ],
        mistakes=[
            Mistake(
                "test_hits",
                "train_hits",
                "That is the accuracy on the training rows, which flatters any map with more "
                "units than rows. Count the test rows.",
            ),
            Mistake(
                "train_hits.argmax",
                "test_hits.argmax",
                "The test rows chose the units' labels, so they are no longer held out. Take the "
                "labels from the training rows.",
            ),
            Mistake(
                "axis=1",
                "axis=0",
                "That finds a unit for each class. You need a class for each unit: axis=1.",
            ),
            Mistake(
                " / test_hits.sum()",
                "",
                "That is a count. Divide by the number of test rows.",
            ),
            Mistake(
                "right.sum() / test_hits.sum()",
                "np.mean(right / test_hits.sum(axis=1))",
                "You averaged over units, so a unit with few rows counts as much as a busy one. "
                "Add up the correct rows first, then divide.",
            ),
        ],
        praise="One map in the test is perfect on its 4 training rows, and gets 50% of new ones.",
    ),
    Exercise(
        '''
        def p_value(score, shuffled):
            """How often chance does as well. shuffled holds the scores with shuffled labels."""
            as_good = «np.sum(shuffled >= score)»  # how many shuffles match or beat the score
            return «(1 + as_good) / (1 + len(shuffled))»
        ''',
        hint="shuffled >= score is an array of True and False, and np.sum counts the True ones. "
        "The real labelling is one more case, both above the line and below it.",
        cases=[
            (0.9, [0.5, 0.6, 0.4, 0.55]),
            (0.6, [0.5, 0.6, 0.4, 0.7, 0.45, 0.5, 0.65, 0.3, 0.2]),
        ],
        mistakes=[
            Mistake(
                "(1 + as_good) / (1 + len(shuffled))",
                "as_good / len(shuffled)",
                "This can come out as 0, which a few shuffles can never prove. Count the real "
                "labelling as well: add 1 above and below.",
            ),
            Mistake(
                "(1 + len(shuffled))",
                "len(shuffled)",
                "The real labelling is counted above the line but not below. Add 1 there too.",
            ),
            Mistake(">=", "<=", "You counted the shuffles that did worse. Count the other side."),
            Mistake(">=", ">", "A tie counts: chance did just as well. Use >=."),
        ],
        praise="Beating all of 4 shuffles gives only p = 0.2. To reach 0.05 takes at least 19.",
    ),
]
