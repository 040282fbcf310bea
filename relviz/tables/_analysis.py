"""A table's analysis, in five steps. Each has its file, and `Analysis.__init__` runs them.

1. Encode the variables, within each fold: `_encoding`.
2. Split the rows, keeping together those that depend on each other: `_dependence`.
3. Search a few settings of the model, on held-out rows: `_search`.
4. Rank the variables, `_ranking`, and test the held-out predictions, `relviz.evaluation`.
5. Say what was tested: `_verdict`.
"""

from collections.abc import Iterator, Mapping
from functools import cached_property

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.metrics import recall_score, roc_auc_score

from relviz.evaluation import assign_folds, is_real, permutation_test, r2
from relviz.tables._dependence import follows_on, is_sorted, is_sweep, short_runs
from relviz.tables._encoding import MOST_FEATURES
from relviz.tables._problem import Problem
from relviz.tables._ranking import Importances, near_copies
from relviz.tables._search import Progress, fit_settings, search
from relviz.tables._variables import Decision
from relviz.tables._verdict import Verdict


class Analysis:
    """What the analyses of one target and of several share."""

    # The attributes that an explorer hands on to its user.
    results: tuple[str, ...] = (
        *("verdict", "real", "p_value", "scores", "quality"),
        *("ranking", "decisions", "inputs", "rows", "predict"),
    )
    views: tuple[str, ...]
    scored: str  # what `scores` holds
    scores: pd.DataFrame
    model: BaseEstimator

    def __init__(self, problem: Problem, progress: Progress) -> None:
        self.problem, self.table, self.names = problem, problem.table, problem.names
        self.truth, self.members = problem.truth, problem.groups and problem.groups.members
        self.seed = int(np.random.default_rng(problem.options.random_state).integers(2**31))
        self._cross_validate(progress)  # steps 1 to 3

        progress("Fitting on all rows, and shuffling each variable…", 0.8)  # step 4
        self.ranking = pd.DataFrame(columns=["relevance", "spread", "noise", "group"])
        self.rankings_by_class: dict[str, pd.DataFrame] = {}
        self._fit_and_rank()
        self.p_value = self._test(self.held_out) if self.testable else 1.0
        self.real = is_real(self.p_value)
        relevance = self.ranking["relevance"].astype(float)
        self.clear = relevance[(relevance > self.ranking["noise"]) & self.real]  # of noise

        [(measure, score), *_] = self._judge(self.held_out).items()  # step 5
        self.conclusion = Verdict(problem, self.p_value, measure, score, self.clear, self.series)
        self.verdict = f"{self.conclusion.finding}. {self.conclusion.reasons}"
        self.decisions = pd.DataFrame(problem.decisions)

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

    def clicked(self, view: Mapping[str, object]) -> np.ndarray:
        """The positions in the table of the rows that were clicked in a picture."""
        return self.problem.rows[:0]

    def _cross_validate(self, progress: Progress) -> None:
        """Choose the folds, predict each from the others, and find whether the rows are a series.

        If the target follows on from row to row, short runs are held out. That leaves a sweep or a
        sorted group predictable, but a model cannot hide a series by leaning on a row's neighbours.
        """
        problem, truth = self.problem, self.truth
        groups, is_quantity, wanted = problem.groups, problem.is_quantity, problem.options.folds
        in_order = is_sorted(truth, is_quantity, groups)
        drifts = wanted != "shuffled" and not in_order and follows_on(truth, is_quantity, groups)
        # A series' blocks ignore the classes, or predictions would jump wherever the class does.
        block_strata = problem.labels if in_order else np.zeros(len(truth))
        if wanted == "blocks":
            self._split(block_strata, self.members, blocks=True)
        else:
            self._split(problem.labels, short_runs(len(truth), groups) if drifts else self.members)
        self._predict_folds(progress)
        unexplained = drifts and follows_on(truth - self.held_out, is_quantity, groups)
        self.series = unexplained and not (is_quantity and is_sweep(problem.X, truth))
        if self.series and wanted == "auto":
            self._split(block_strata, self.members, blocks=True)
            self._predict_folds(progress)
        kind = "blocks of consecutive rows" if self.series or wanted == "blocks" else "interleaved"
        problem.decisions.append(Decision("folds", kind, "folds"))

    def _split(self, strata: np.ndarray, together: np.ndarray | None, blocks: bool = False) -> None:
        """Set `folds`, and `testable`: whether the target varies in each fold's training rows."""
        self.folds = assign_folds(strata, groups=together, blocks=blocks, seed=self.seed)
        training = (self.truth[self.folds != fold] for fold in set(self.folds))
        self.testable = all(np.any(rows != rows[:1]) for rows in training)
        if not self.testable:  # a fold leaves nothing to learn; rows still give a ranking
            self.folds = assign_folds(self.problem.labels, seed=self.seed)

    def _predict_folds(self, progress: Progress) -> None:
        self.fits, self.held_out, self.best = search(self.problem, self.folds, self.seed, progress)

    def _fold_features(self) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Each fold's held-out rows, as a mask, and all analysed rows as its model takes them."""
        return ((fit.held_out, fit.features) for fit in self.fits)

    def _fit_and_rank(self) -> None:
        problem, everything = self.problem, np.ones(len(self.truth), bool)
        [self.final] = fit_settings(problem, everything, (self.best,), self.seed)
        self.encoder, self.features = self.final.encoder, self.final.features
        problem.decisions.append(Decision("model", f"held-out rows chose {self.best.name}"))
        if len(self.encoder.names) == MOST_FEATURES:
            note = f"each fit took the {MOST_FEATURES} that tell most alone"
            problem.decisions.append(Decision("features", note, "drop"))

        self.leaders = leaders = near_copies(self.features, self.encoder.owners, len(self.names))
        self.importances = Importances(
            problem, self.fits, self.best, self.folds, leaders, self.seed
        )
        group = np.where(np.bincount(leaders)[leaders] > 1, np.take(self.names, leaders), "")
        ranking = self.importances.ranking().assign(group=group)
        self.ranking = ranking.sort_values("relevance", ascending=False, kind="stable")

    def _test(self, predictions: np.ndarray) -> float:
        return permutation_test(
            predictions,
            self.truth,
            folds=self.folds,
            groups=self.members,
            series=self.series,
            seed=self.seed,
        )

    def _judge(self, predictions: np.ndarray) -> dict[str, float]:
        """The scores by name. The first is the one that the verdict quotes."""
        problem = self.problem
        if problem.is_quantity:
            return {"R²": r2(predictions, self.truth)}
        recalls = recall_score(problem.labels, predictions.argmax(axis=1), average=None)
        names = "recall of " + problem.classes.categories
        return {"AUC": roc_auc_score(self.truth, predictions), **pd.Series(recalls, names)}

    def _inputs(self, values: np.ndarray) -> pd.DataFrame:
        return pd.DataFrame(self.encoder.transform(values), columns=self.encoder.names)
