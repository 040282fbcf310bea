"""Step 5: the answer in sentences, which say what was tested and claim no more."""

import pandas as pd

from relviz.evaluation import is_real
from relviz.plot import shorten
from relviz.tables._problem import Problem

GUESS = {"AUC": 0.5, "R²": 0}
WEAK = {"AUC": 0.6, "R²": 0.1}
FEW = 25  # independent rows or groups, among which a true pattern can seldom be proved
GIVES_AWAY = 0.97  # a score, and a share of it, from which one variable nearly gives the target


class Verdict:
    """`score` is the held-out `measure`, and `clear` the relevance that stands out from noise."""

    def __init__(
        self,
        problem: Problem,
        p_value: float,
        measure: str,
        score: float,
        clear: pd.Series,
        series: bool,
    ) -> None:
        targets, groups = list(problem.targets), problem.groups
        independent = groups.members.max() + 1 if groups else len(problem.rows)
        self.real, weak = is_real(p_value), score < WEAK[measure]
        self.target = targets[0] if len(targets) == 1 else f"the {len(targets):,} targets"

        tested = f"values of {shorten(groups.name)}" if groups else "rows"
        scale = f"a guess {GUESS[measure]:g}, perfect 1"
        if weak:
            scale = f"the model is little better than a guess, at {GUESS[measure]:g}"
        self.figures = f"On held-out {tested}, {measure} is {score:z.2f} ({scale})."
        self.test = f"Against shuffled targets, the p-value is {p_value:.3f}."

        self.cautions = cautions = [  # the gravest first
            f"{name!r} follows the row order: if it only numbers the rows, drop it."
            for name in clear.index
            if _counts_rows(pd.Index(problem.X[:, problem.names.index(name)]))
        ]
        if score * clear.max() > GIVES_AWAY:
            cautions.append(
                f"{clear.idxmax()!r} nearly gives the target: if derived from it, drop it."
            )
        claim = "Chance could give this result, so read no meaning into the ranking or pictures."
        if self.real:
            self.finding = "The pattern is real but weak" if weak else "The pattern is real"
            claim = f"The model predicts {self.target} in held-out rows of this table."
        elif independent < FEW:
            self.finding = "Cannot tell"
            cautions.append(f"With {independent} {tested}, a true pattern may go unproved.")
        else:
            self.finding = "Nothing was found"
        if groups:
            cautions.append(
                f"Rows with the same {groups.name!r} were held out and shuffled together. "
                'If it only names them, drop it; if they are independent, set groups="none".'
            )
        if series:
            cautions.append(
                "The rows form a series, so only changes from row to row were tested. "
                'If they are merely sorted, set folds="shuffled".'
            )
        self.reasons = " ".join([claim, self.figures, self.test, *cautions, _summary(problem)])


def _counts_rows(column: pd.Index) -> bool:
    return column.is_unique and (column.is_monotonic_increasing or column.is_monotonic_decreasing)


def _summary(problem: Problem) -> str:
    """What was analysed. Any sampling is announced."""
    used, (given, width) = len(problem.rows), problem.table.frame.shape
    sampled = ", drawn at random," if used < problem.classes.notna().sum() else ""
    columns = len(problem.names) + problem.targets.shape[1]
    return f"{used:,} of {given:,} rows{sampled} and {columns:,} of {width:,} columns were used."
