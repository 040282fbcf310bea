"""The analysis of one target: is it real, which variables matter, and where."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from sklearn.frozen import FrozenEstimator

from relviz.equations._arrays import shares
from relviz.equations._geometry import tensor_diagonal
from relviz.estimators._metric import RelevanceMetric
from relviz.estimators._metric_cv import RelevanceMetricCV
from relviz.estimators._som import SelfOrganizingMap
from relviz.scenes._scene import Scene

from . import _evidence as evidence
from . import _pictures as pictures
from ._analysis import Analysis, Progress, View, mean_and_spread, percent
from ._folds import FOLDS
from ._names import distinct_names
from ._options import Decision, Options
from ._prepare import Problem

MAP_ROWS, MAP_EPOCHS = 2000, 12  # that train the map; every row is then placed on it
CREDIT = (
    "Correlated variables share credit, so one that ranks low may only be standing behind another."
)


class RelevanceAnalysis(Analysis):
    def __init__(self, problem: Problem, options: Options, progress: Progress) -> None:
        super().__init__(problem, options)
        assert problem.classes is not None
        metric = RelevanceMetricCV if options.tune else RelevanceMetric
        self.target, self.classes = problem.targets.columns[0], list(problem.classes.categories)
        self.y = y = problem.classes.codes[self.sample.rows].astype(int)
        votes, scores, overall, by_class = np.empty((len(y), len(self.classes))), [], [], []
        for fold, (held_out, X) in enumerate(self.sample.splits()):
            progress(f"Testing on fold {fold + 1} of {FOLDS}", fold / (FOLDS + 2))
            if len(np.unique(y[~held_out])) < 2:
                raise ValueError(
                    f"All classes of {self.target!r} but one consist of copies of a single row, "
                    "so nothing can be held out."
                )
            model = metric(random_state=self.seed).fit(X[~held_out], y[~held_out])
            votes[held_out], accuracies = evidence.judge_fold(model, X, y, held_out)
            diagonal = tensor_diagonal(model._space.field, model._standardize(X))
            terms = self.variables.by_variable(diagonal)
            scores.append(accuracies)
            overall.append(shares(terms.mean(axis=0)))
            by_class.append(shares(pd.DataFrame(terms).groupby(y).mean().to_numpy()))
            if fold == 0:
                self.first_fold = model, X, held_out
        self.scores = pd.DataFrame(scores, columns=list(evidence.METHODS)).rename_axis("fold")
        self.real = bool(
            evidence.chance_of_votes(votes, y, self.sample, self.seed) < evidence.LEVEL
        )
        distinct = int(self.sample.groups.max()) + 1
        self.verdict = evidence.verdict(self.target, self.scores, self.real, distinct)
        self.ranking = mean_and_spread(pd.DataFrame(overall, columns=self.variables.names))
        rankings = {
            name: mean_and_spread(pd.DataFrame(refits, columns=self.variables.names))
            for name, refits in zip(self.classes, np.swapaxes(by_class, 0, 1), strict=True)
        }
        self.class_ranking = pd.concat(rankings, axis=1).loc[self.ranking.index]

        progress("Fitting on all rows", FOLDS / (FOLDS + 2))
        self.model = metric(random_state=self.seed).fit(self.X, y)
        self.model.classes_ = np.array(self.classes, dtype=object)  # "10" stays after "9"
        progress("Training the map", (FOLDS + 1) / (FOLDS + 2))
        side = int(np.clip(np.sqrt(len(y)) / 2.2, 4, 12))
        self.som = SelfOrganizingMap(
            (side, side), FrozenEstimator(self.model), n_iter=MAP_EPOCHS, random_state=self.seed
        ).fit(self.X[:MAP_ROWS])
        if len(y) > MAP_ROWS:
            note = f"trained on a random {MAP_ROWS:,} rows; every row is placed on it"
            self._decisions.append(Decision("map", note))

    @cached_property
    def rows(self) -> pd.DataFrame:
        """Every row of the table, analysed or not: its unit, and each variable's share there."""
        X = self.inputs.to_numpy()
        local = self.variables.by_variable(self.model.local_relevance(X))
        unit, *names = distinct_names(["unit", *self.variables.names])
        rows = pd.DataFrame(local, self.problem.table.index, names)
        rows.insert(0, unit, self.som.predict(X))
        return rows

    @property
    def results(self) -> dict[str, pd.DataFrame]:
        return {"scores": self.scores, "class_ranking": self.class_ranking, "rows": self.rows}

    @property
    def views(self) -> dict[str, View]:
        parts = {"overall": self.ranking} | {f"in {c}": self.class_ranking[c] for c in self.classes}
        table = pd.DataFrame({k: percent(v["relevance"], v["spread"]) for k, v in parts.items()})
        views = {
            "variables": View(
                "Which variables matter",
                "A variable's relevance is its share, in per cent, of the change in the class "
                f"probabilities, with its spread over {FOLDS} refits. {CREDIT}",
                table,
            ),
            "sections": View(
                "Where they matter: cross-sections",
                "Segments point the way in which the classes change fastest. The picture fades "
                "where no rows lie near, for there the model only guesses.",
            ),
            "map": View(
                "Where they matter: the relevance map",
                "Rows that are close in the relevance metric share a unit. The metric has seen "
                "these rows' classes, so even noise can look sorted here: the verdict is the test.",
            ),
            "t-SNE": View(
                "Where they matter: t-SNE in both metrics",
                "Judge by the outlined rows, whose classes the metric never saw. The sizes of "
                "clusters and the gaps between them mean little.",
            ),
        }
        return {k: v for k, v in views.items() if k != "sections" or self.X.shape[1] > 1}

    def scene(self, view: str, plane: Sequence[Any] = ()) -> Scene:
        if view == "sections":
            return pictures.sections(self, plane)
        draw = {"variables": pictures.variables, "map": pictures.som, "t-SNE": pictures.tsne}
        return draw[view](self)
