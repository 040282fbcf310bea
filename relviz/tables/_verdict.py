"""Step 5: the answer in sentences, which say what was tested and claim no more."""

from dataclasses import dataclass

from relviz.evaluation import is_real
from relviz.plot import shorten

GUESS = {"AUC": 0.5, "R²": 0}
WEAK = {"AUC": 0.6, "R²": 0.1}
FEW = 25  # independent rows or groups, among which a true pattern can seldom be proved


@dataclass(frozen=True)
class Verdict:
    target: str
    p_value: float
    measure: str  # "AUC" or "R²"
    score: float  # on held-out rows
    independent: int  # the number of groups, or else of rows
    groups: str | None  # their column
    series: bool
    copy: str | None  # a variable that alone all but gives the target
    counters: list[str]  # variables that matter, and rise or fall with every row

    @property
    def real(self) -> bool:
        return is_real(self.p_value)

    @property
    def weak(self) -> bool:
        return self.score < WEAK[self.measure]

    @property
    def finding(self) -> str:
        """A few words, with no full stop."""
        if self.real:
            return "The pattern is real but weak" if self.weak else "The pattern is real"
        return "Cannot tell" if self.independent < FEW else "Nothing was found"

    @property
    def figures(self) -> str:
        tested = f"values of {shorten(self.groups)}" if self.groups else "rows"
        scale = f"a guess {GUESS[self.measure]:g}, perfect 1"
        if self.weak:
            scale = f"the model is little better than a guess, at {GUESS[self.measure]:g}"
        return f"On held-out {tested}, {self.measure} is {decimals(self.score)} ({scale})."

    @property
    def test(self) -> str:
        return f"Against shuffled targets, the p-value is {self.p_value:.3f}."

    @property
    def cautions(self) -> list[str]:
        """The gravest first."""
        cautions = [
            f"{name!r} follows the row order: if it only numbers the rows, drop it."
            for name in self.counters
        ]
        if self.copy:
            cautions.append(f"{self.copy!r} nearly gives the target: if derived from it, drop it.")
        if self.independent < FEW and not self.real:
            units = "groups" if self.groups else "rows"
            cautions.append(f"With {self.independent} {units}, a true pattern may go unproved.")
        if self.groups:
            cautions.append(
                f"Rows with the same {self.groups!r} were held out and shuffled together. "
                'If it only names them, drop it; if they are independent, set groups="none".'
            )
        if self.series:
            cautions.append(
                "The rows form a series, so only changes from row to row were tested. "
                'If they are merely sorted, set folds="shuffled".'
            )
        return cautions

    @property
    def reasons(self) -> str:
        claim = "Chance could give this result, so read no meaning into the ranking or pictures."
        if self.real:
            claim = f"The model predicts {self.target} in held-out rows of this table."
        return " ".join([claim, self.figures, self.test, *self.cautions])


def decimals(value: float) -> str:
    return f"{value:z.2f}".replace("-", "−")
