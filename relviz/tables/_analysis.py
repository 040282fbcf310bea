"""A table's analysis, in five steps. Each has its file, and `Analysis.__init__` runs them.

1. Encode the variables, within each fold: `_encoding`.
2. Split the rows, keeping together those that depend on each other: `_dependence`.
3. Search a few settings of the model, on held-out rows: `_search`.
4. Rank the variables, `_ranking`, and test the held-out predictions, `relviz.evaluation`.
5. Say what was tested: `_verdict`.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from functools import cached_property

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator

from relviz.evaluation import assign_folds, auc, is_real, permutation_test, r2
from relviz.tables._dependence import follows_on, is_sorted, is_sweep, short_runs
from relviz.tables._encoding import MOST_FEATURES
from relviz.tables._options import Options
from relviz.tables._problem import Problem
from relviz.tables._ranking import Importances, near_copies
from relviz.tables._search import Progress, fit_settings, search
from relviz.tables._variables import Decision
from relviz.tables._verdict import Verdict
from relviz.tables.reading import distinct_names

GIVES_AWAY = 0.97  # a score, and a share of it, from which one variable nearly gives the target


class Analysis(ABC):
    """What the analyses of one target and of several share."""

    # The attributes that an explorer hands on to its user.
    results: tuple[str, ...] = (
        *("verdict", "real", "p_value", "scores", "quality"),
        *("ranking", "decisions", "inputs", "rows", "predict"),
    )
    views: tuple[str, ...]
    scored: str  # what `scores` holds

    def __init__(self, problem: Problem, options: Options, progress: Progress) -> None:
        self.problem, self.table, self.names = problem, problem.table, problem.variables.names
        self.seed = int(np.random.default_rng(options.random_state).integers(2**31))
        self.options, self.X = options, problem.values[problem.rows]
        self._decisions = list(problem.decisions)

        self.members = problem.groups.members if problem.groups else None
        self._cross_validate(progress)  # steps 1 to 3
        in_blocks = self.series or options.folds == "blocks"
        kind = "blocks of consecutive rows" if in_blocks else "interleaved folds"
        self._decisions.append(Decision("folds", f"{self.folds.max() + 1} {kind}", "folds"))

        progress("Fitting on all rows, and shuffling each variable", 0.8)  # step 4
        self.ranking = pd.DataFrame(columns=["relevance", "spread", "noise", "group"])
        if self.names:
            self._fit_and_rank()
        self.p_value = self._test()
        self.real = is_real(self.p_value)

    @property
    def decisions(self) -> pd.DataFrame:
        return pd.DataFrame(self._decisions, columns=Decision._fields)

    @cached_property
    def inputs(self) -> pd.DataFrame:
        """Every row of the table as the model takes it."""
        return self._inputs(self.problem.values).set_axis(self.table.frame.index)

    @cached_property
    def quality(self) -> pd.DataFrame:
        """The held-out scores, beside those of a random forest on the same folds and features."""
        from relviz.tables._forest import forest_predictions  # slow to load

        forest = forest_predictions(self.problem, self._fold_features(), self.seed)
        both = {"relviz": self._judge(self.held_out), "forest": self._judge(forest)}
        return pd.DataFrame(both).rename_axis("held out")

    @cached_property
    def clear(self) -> pd.Series:
        """The relevance of the variables that stand out from noise."""
        relevance = self.ranking["relevance"].astype(float)
        return relevance[(relevance > self.ranking["noise"]) & self.real]

    @cached_property
    def rankings_by_class(self) -> dict[str, pd.DataFrame]:
        classes = [] if self.problem.classes is None else self.problem.classes.categories
        return {
            c: self.importances.ranking(self.problem.labels == k) for k, c in enumerate(classes)
        }

    @cached_property
    def conclusion(self) -> Verdict:
        targets, groups = self.problem.targets.columns, self.problem.groups
        measure, score = next(iter(self._judge(self.held_out).items()))
        clear = self.clear
        columns = {name: pd.Index(self.X[:, self.names.index(name)]) for name in clear.index}
        return Verdict(
            target=targets[0] if len(targets) == 1 else f"the {len(targets):,} targets",
            p_value=self.p_value,
            measure=measure,
            score=score,
            independent=groups.members.max() + 1 if groups else len(self.X),
            groups=groups.name if groups else None,
            series=self.series,
            copy=clear.index[0] if score * clear.max() > GIVES_AWAY else None,
            counters=[name for name, column in columns.items() if _counts_rows(column)],
        )

    @property
    def verdict(self) -> str:
        return f"{self.conclusion.finding}. {self.conclusion.reasons} {self.summary}"

    @property
    def summary(self) -> str:
        """What was analysed. Any sampling is announced."""
        used, (given, width) = len(self.X), self.table.frame.shape
        sampled = ", drawn at random," if used < len(self.problem.usable) else ""
        columns = len(self.names) + self.problem.targets.shape[1]
        return (
            f"{used:,} of {given:,} rows{sampled} and {columns:,} of {width:,} columns were used."
        )

    @cached_property
    @abstractmethod
    def model(self) -> BaseEstimator: ...

    @cached_property
    @abstractmethod
    def scores(self) -> pd.DataFrame: ...

    def clicked(self, view: Mapping[str, object]) -> np.ndarray:
        """The positions in the table of the rows that were clicked in a picture."""
        return self.problem.rows[:0]

    def _cross_validate(self, progress: Progress) -> None:
        """Choose the folds, predict each from the others, and find whether the rows are a series.

        If the target follows on from row to row, short runs are held out. That leaves a sweep or a
        sorted group predictable, but a model cannot hide a series by leaning on a row's neighbours.
        """
        truth, groups, folds = self.problem.truth, self.problem.groups, self.options.folds
        is_quantity, labels = self.problem.is_quantity, self.problem.labels
        in_order = is_sorted(truth, is_quantity, groups)
        drifts = folds != "shuffled" and not in_order and follows_on(truth, is_quantity, groups)
        # A series' blocks ignore the classes, or predictions would jump wherever the class does.
        block_strata = labels if in_order else np.zeros_like(labels)
        if folds == "blocks":
            self._split(block_strata, self.members, blocks=True)
        else:
            self._split(labels, short_runs(len(truth), groups) if drifts else self.members)
        self.held_out = self._predict_folds(progress)
        unexplained = drifts and follows_on(truth - self.held_out, is_quantity, groups)
        self.series = unexplained and not (is_quantity and is_sweep(self.X, truth))
        if self.series and folds == "auto":
            self._split(block_strata, self.members, blocks=True)
            self.held_out = self._predict_folds(progress)

    def _split(self, strata: np.ndarray, together: np.ndarray | None, blocks: bool = False) -> None:
        """Set `folds`, and `testable`: whether the target varies in each fold's training rows."""
        labels, truth = self.problem.labels, self.problem.truth
        self.folds = assign_folds(strata, groups=together, blocks=blocks, seed=self.seed)
        training = (truth[self.folds != fold] for fold in np.unique(self.folds))
        self.testable = all(np.any(rows != rows[:1]) for rows in training)
        if not self.testable:  # a fold leaves nothing to learn; rows still give a ranking
            self.folds = assign_folds(labels, seed=self.seed)

    def _predict_folds(self, progress: Progress) -> np.ndarray:
        self.search = search(self.problem, self.folds, self.options.tune, self.seed, progress)
        return self.search.predictions

    def _fold_features(self) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Each fold's held-out rows, as a mask, and all analysed rows as its model takes them."""
        return ((fit.held_out, fit.features) for fit in self.search.fits)

    def _fit_and_rank(self) -> None:
        everything, best = np.ones(len(self.X), bool), self.search.best
        [self.final] = fit_settings(self.problem, everything, (best,), self.seed)
        self.encoder, self.features = self.final.encoder, self.final.features
        self._decisions.append(Decision("model", f"held-out rows chose {best.name}"))
        if len(self.encoder.names) == MOST_FEATURES:
            note = f"each fit took the {MOST_FEATURES} that tell most alone"
            self._decisions.append(Decision("features", note, "drop"))

        self.leaders = near_copies(self.features, self.encoder.owners, len(self.names))
        self.importances = Importances(
            self.problem, self.search, self.folds, self.leaders, self.seed
        )
        has_copies = np.bincount(self.leaders)[self.leaders] > 1
        group = np.where(has_copies, np.array(self.names, object)[self.leaders], "")
        ranking = self.importances.ranking().assign(group=group)
        self.ranking = ranking.sort_values("relevance", ascending=False, kind="stable")

    def _test(self) -> float:
        if not self.testable:
            return 1.0
        return permutation_test(
            self._tested_predictions(),
            self.problem.truth,
            folds=self.folds,
            groups=self.members,
            series=self.series,
            seed=self.seed,
        )

    def _tested_predictions(self) -> np.ndarray:
        """A hook: an analysis that reads some targets leaves those out of the test."""
        return self.held_out

    def _judge(self, predictions: np.ndarray) -> dict[str, float]:
        """The scores by name. The first is the one that the verdict quotes."""
        truth, classes = self.problem.truth, self.problem.classes
        if self.problem.is_quantity or classes is None:
            return {"R²": r2(predictions, truth)}
        right = pd.Series(predictions.argmax(axis=1) == self.problem.labels)
        recalls = zip(classes.categories, right.groupby(self.problem.labels).mean(), strict=True)
        return {"AUC": auc(predictions, truth)} | {f"recall of {c}": r for c, r in recalls}

    def _inputs(self, values: np.ndarray) -> pd.DataFrame:
        return pd.DataFrame(
            self.encoder.transform(values), columns=distinct_names(self.encoder.names)
        )


def _counts_rows(column: pd.Index) -> bool:
    return column.is_unique and (column.is_monotonic_increasing or column.is_monotonic_decreasing)
