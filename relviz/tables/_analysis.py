"""What every kind of analysis shares."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from relviz.plot import Scene
from relviz.tables import _columns as columns
from relviz.tables import _verdict as verdict
from relviz.tables._chance import LEVEL
from relviz.tables._folds import draw_sample, medians
from relviz.tables._options import Options
from relviz.tables._prepare import Problem
from relviz.tables.pictures import Finding
from relviz.tables.reading import Decision, distinct_names

Progress = Callable[[str, float], Any]  # is told the stage, and the fraction of all that is done

RANKING_GUIDE = (
    "A variable's relevance is its share, in per cent, of what held-out predictions lose when one "
    "column is shuffled, with its spread over the folds. A bar that ends short of its pink mark "
    "could be noise. Correlated variables share credit, and near-copies are shuffled together."
)


class View(NamedTuple):
    """One part of the answer: a picture, with a heading, a guide to it and tables of text."""

    heading: str
    guide: str
    tables: Sequence[pd.DataFrame] = ()


class Analysis(ABC):
    """The answer for one problem. `explore.table` and `relviz report` both show one of these."""

    attributes: tuple[str, ...] = (
        *("verdict", "real", "p_value", "scores", "quality", "ranking"),
        *("decisions", "inputs", "rows", "predict"),
    )
    model: Any
    ranking: pd.DataFrame
    scores: pd.DataFrame
    quality: pd.DataFrame

    def __init__(self, problem: Problem, options: Options) -> None:
        self.problem, self.table, self.variables = problem, problem.table, problem.variables
        self.targets, self.features = list(problem.targets.columns), problem.variables.features
        self.seed = int(np.random.default_rng(options.random_state).integers(2**31))
        self._decisions = list(problem.decisions)
        self.sample = draw_sample(problem, options, self._decisions)
        self._medians = medians(self.sample.X)
        self.X = self._filled(self.sample.X)
        self._scenes: dict[tuple, Scene] = {}

    @property
    def decisions(self) -> pd.DataFrame:
        return pd.DataFrame(self._decisions, columns=list(Decision._fields))

    @cached_property
    def inputs(self) -> pd.DataFrame:
        """Every row of the table as the model takes it: encoded, with no cell missing."""
        parts = []
        for coder, start in zip(self.variables.coders, self.variables.starts, strict=True):
            block = coder.encode(self.problem.values[coder.name])
            if block.dtype != bool:
                block = np.where(np.isnan(block), self._medians[start], block)
            parts += list(block.view(np.uint8).T if block.dtype == bool else block.T)
        named = dict(zip(self._columns, parts, strict=True))
        return pd.DataFrame(named, self.table.frame.index, copy=False)

    @property
    def summary(self) -> str:
        """What was analysed, in a line that also announces any sampling."""
        used, (given, width) = len(self.X), self.table.frame.shape
        rows = f"All {used:,}" if used == given else f"{used:,} of the {given:,}"
        rows = f"A random sample of {rows}" if used < len(self.problem.usable) else rows
        others = (
            f" and {len(self.variables.names):,} of {width - len(self.targets):,} other columns"
        )
        return f"{rows} rows{others * (width > len(self.targets))} were used."

    @property
    @abstractmethod
    def views(self) -> dict[str, View]:
        """The parts of the answer, by name, in reading order."""

    def scene(self, view: str, plane: Sequence[Any] = ("auto", "auto")) -> Scene:
        """A view's picture. `plane` names the variables of a cross-section."""
        if view not in self.views:
            raise ValueError(
                f"show must be one of {list(self.views)} for this table, not {view!r}."
            )
        key = (view, *plane) if view == "sections" else (view,)
        if key not in self._scenes:
            self._scenes = dict(list(self._scenes.items())[-5:]) | {key: self._draw(view, plane)}
        return self._scenes[key]

    def selection(self, view: Mapping[str, Any]) -> pd.DataFrame:
        """The table's rows in the unit, or at the point, that `view` holds."""
        return self.table.frame.iloc[self.selected(view)]

    def selected(self, view: Mapping[str, Any]) -> np.ndarray:
        """The positions of those rows."""
        return np.array([], dtype=int)

    @abstractmethod
    def _draw(self, view: str, plane: Sequence[Any]) -> Scene: ...

    def _conclude(self, p_value: float, *figures: str) -> None:
        """The last step of an analysis, once it has its `ranking` and `quality`."""
        self.p_value, self.real = p_value, p_value < LEVEL
        cautions = [
            *verdict.cautions(self.problem, self.sample, self.ranking, self.quality, self.real)
        ]
        test = verdict.evidence(p_value, self.quality)
        said = verdict.finding(self.real, self.quality, self.sample), test, *cautions
        self.verdict = " ".join(filter(None, [*said, verdict.recalls(self.quality), *figures]))
        score, weak = verdict.decimals(self.quality.iloc[0, 0]), verdict.is_weak(self.quality)
        guess = 0.5 * (self.quality.index[0] == "AUC")
        note = f"On unseen rows the model scores {score} (a guess {guess:g}, perfect 1)."
        target = self.targets[0] if len(self.targets) == 1 else f"the {len(self.targets):,} targets"
        self.finding = Finding(self.real, weak, target, note, test, cautions)

    def _ranking_view(self, *more: pd.DataFrame) -> View:
        figures = (100 * self.ranking.drop(columns="group")).map("{:.1f}".format)
        table = {"relevance": figures["relevance"] + "\xa0±\xa0" + figures["spread"]}
        table["noise"] = figures["noise"]
        table |= {"near-copy of": self.ranking["group"]} if any(self.ranking["group"]) else {}
        tables = pd.DataFrame(table), *more, self.quality.map(verdict.decimals)
        return View("Which variables matter", RANKING_GUIDE, tables)

    def _filled(self, X: np.ndarray) -> np.ndarray:
        gaps = np.isnan(X)
        return np.where(gaps, self._medians, X) if gaps.any() else X

    def _batches(self, values: pd.DataFrame) -> Iterator[np.ndarray]:
        return map(self._filled, self.variables.batches(values))

    def _new_values(self, rows: Any) -> pd.DataFrame:
        """Raw new rows, a DataFrame or a path, as the table's own variables were read."""
        values, known = self.table.like(rows, self.variables.names), self.problem.values
        dates = [n for n in values if columns.is_numeric(known[n]) > columns.is_numeric(values[n])]
        return values.assign(**{name: columns.as_days(values[name]) for name in dates})

    @cached_property
    def _columns(self) -> list[str]:
        return distinct_names(self.features)
