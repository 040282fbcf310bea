"""What the two kinds of analysis share."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import pandas as pd

from relviz.scenes._scene import Scene

from ._folds import draw_sample, filled
from ._names import distinct_names
from ._options import Decision, Options
from ._prepare import Problem

Progress = Callable[[str, float], Any]  # is told the stage, and the fraction of all that is done


class View(NamedTuple):
    """One part of the answer: a picture, with a heading, a guide to it and perhaps a table."""

    heading: str
    guide: str
    table: pd.DataFrame | None = None  # of text, ready to show


class Analysis(ABC):
    """The answer for one problem. `explore.table` and `relviz report` both show one of these."""

    model: Any
    real: bool
    verdict: str
    ranking: pd.DataFrame

    def __init__(self, problem: Problem, options: Options) -> None:
        self.problem, self.variables, self.seed = problem, problem.variables, options.random_state
        self._decisions = list(problem.decisions)
        self.sample = draw_sample(problem, options, self._decisions)
        self.X = filled(self.sample.X, self.sample.X)

    @property
    def decisions(self) -> pd.DataFrame:
        return pd.DataFrame(self._decisions, columns=list(Decision._fields))

    @cached_property
    def inputs(self) -> pd.DataFrame:
        """Every row of the table as the model takes it: encoded, with no cell missing."""
        X, names = filled(self.variables.X, self.sample.X), distinct_names(self.variables.features)
        return pd.DataFrame(X, self.problem.table.index, names, copy=False)

    @property
    def summary(self) -> str:
        """What was analysed, in a line that also announces any sampling."""
        used, given = len(self.X), len(self.problem.table)
        rows = f"All {used:,}" if used == given else f"{used:,} of the {given:,}"
        rows = f"A random sample of {rows}" if used < len(self.problem.usable) else rows
        inputs = self.problem.table.shape[1] - self.problem.targets.shape[1]
        return (
            f"{rows} rows and {len(self.variables.names):,} of {inputs:,} other columns were used."
        )

    @property
    @abstractmethod
    def results(self) -> dict[str, pd.DataFrame]:
        """The DataFrames that only this kind of analysis has, by name."""

    @property
    @abstractmethod
    def views(self) -> dict[str, View]:
        """The parts of the answer, by name, in reading order."""

    @abstractmethod
    def scene(self, view: str, plane: Sequence[Any] = ()) -> Scene:
        """A view's picture. `plane` names the variables of a cross-section."""


def mean_and_spread(refits: pd.DataFrame) -> pd.DataFrame:
    """Shares, with a row for each refit, as a ranking with a row for each variable."""
    ranking = pd.DataFrame({"relevance": refits.mean(), "spread": refits.std()})
    return ranking.sort_values("relevance", ascending=False, kind="stable").rename_axis("variable")


def percent(mean: pd.Series, spread: pd.Series) -> pd.Series:
    return (100 * mean).map("{:.1f}".format) + (100 * spread).map(" ± {:.1f}".format)
