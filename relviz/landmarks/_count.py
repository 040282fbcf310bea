"""How many landmarks a problem needs: one rule, for predicted and for measured outputs."""

from collections.abc import Sequence
from copy import copy

import numpy as np
from sklearn.model_selection import KFold

from relviz.equations import Array
from relviz.fitting import Seed
from relviz.landmarks._outputs import MeasuredOutputs, Outputs
from relviz.landmarks._rules import Report, Rule

PRICE = 0.002  # the RMSE that a landmark must remove, as a share of the RMSE with none


def automatic_count(
    outputs: Outputs,
    rows: Array,
    Y: Array,
    unit: Array,
    rule: Rule,
    seed: Seed,
    most: int,
    report: Report,
    keep: Sequence[int] = (),
    exclude: Sequence[int] = (),
) -> int:
    """The count, from that of `keep` up to `most`, with the least held-out RMSE + `PRICE` x count.

    Landmarks are read from `rows`, and errors in Y are counted in `unit`. Each of five folds refits
    `outputs` and picks its own. They are blocks of rows, so that a time series is not scored on its
    own neighbours. A user's function is not called here: it gets the count of the rule whose step
    it replaces.
    """
    variance, saved = 0.0, np.zeros(most)
    for train, test in KFold(min(5, len(Y))).split(Y):
        fold = outputs.refit(rows[train], Y[train])
        picks = fold.pick(
            "information" if callable(rule) else rule, most, copy(seed), None, keep, exclude
        )
        variance += np.sum(((Y[test] - fold.mean) / unit) ** 2)
        savings = -np.diff(fold.errors(picks, rows[test], Y[test], unit), axis=0)
        if isinstance(fold, MeasuredOutputs):  # any output explains itself, so that does not count
            savings[range(most), picks] = 0
        saved += len(test) * savings.sum(axis=1)
        del fold, savings  # before the next are made, since they are as large as Y
        report(0.6 * int(test[-1]) / len(Y))
    rmse = np.sqrt(np.clip(1 - saved.cumsum() / (variance or 1), 0, None))
    cost = rmse + PRICE * np.arange(most)
    cost[: len(keep)][:-1] = np.inf
    return 1 + int(cost.argmin())
