"""The analysis of one target: is it real, which variables matter, and where."""

from collections.abc import Mapping, Sequence
from copy import copy
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.frozen import FrozenEstimator

from relviz.equations import shares
from relviz.plot import Scene, percent
from relviz.som import SelfOrganizingMap
from relviz.tables import _columns as columns
from relviz.tables import _evidence as evidence
from relviz.tables import _ranking as ranking
from relviz.tables import pictures
from relviz.tables._analysis import Analysis, Progress, View
from relviz.tables._chance import p_value, plain_scores
from relviz.tables._dependence import FOLDS
from relviz.tables._learning import Fit, Learner, Readout, race
from relviz.tables._options import Options
from relviz.tables._prepare import Problem
from relviz.tables._verdict import spread
from relviz.tables.reading import Decision, distinct_names, find_columns

MAP_ROWS, MAP_EPOCHS = 2000, 12  # that train the map; every row is then placed on it
TSNE_ROWS = 700
UNIT_ROWS = 20  # over which a unit's local relevance is averaged
PLANES = 30  # the most features that get a component plane
WHERE = {
    "sections": View(
        "Where they matter: cross-sections",
        "Segments point the way in which the classes change fastest. The picture fades where no "
        "rows lie near, for there the model only guesses.",
    ),
    "map": View(
        "Where they matter: the relevance map",
        "Rows that are close in the relevance metric share a unit. The metric has seen these rows' "
        "classes, so even noise can look sorted here: the verdict is the test.",
    ),
    "t-SNE": View(
        "Where they matter: t-SNE in both metrics",
        "Judge by the outlined rows, whose classes the metric never saw. The sizes of clusters and "
        "the gaps between them mean little.",
    ),
}


class RelevanceAnalysis(Analysis):
    attributes = (*Analysis.attributes, "class_ranking", "predict_proba")

    def __init__(self, problem: Problem, options: Options, progress: Progress) -> None:
        super().__init__(problem, options)
        assert problem.classes is not None
        self.classes, sample = list(problem.classes.categories), self.sample
        self.codes = problem.classes.codes.astype(int)
        self.y = y = self.codes[sample.rows]
        self.amounts = problem.targets.to_numpy()[sample.rows, 0]
        if any(len(np.unique(y[sample.folds != fold])) < 2 for fold in range(FOLDS)):
            raise ValueError(
                f"All classes of {self.targets[0]!r} but one consist of a single group, or of "
                "copies of a single row, so nothing can be held out."
            )

        def report(fold: int) -> None:
            progress(f"Testing on fold {fold + 1} of {FOLDS}", 0.5 * fold / FOLDS)

        self.fits, setting = race(sample, y, options.tune, self.seed, report)
        progress("Comparing with a forest and with neighbours", 0.5)
        self._judge()
        self.scores, self.blend = evidence.neighbour_scores(self.fits, sample, y)
        progress("Shuffling each variable", 0.75)
        self._rank()
        progress("Fitting on all rows", 0.9)
        self._learner, self._setting = Learner(self.X, y, sample.groups, self.seed), setting
        self.final = self._fit(self._learner.screened)
        blended = {1: "", evidence.EUCLIDEAN: ", and Euclidean distances"}
        note = setting.name + blended.get(self.blend, ", and a larger Euclidean blend")
        self._decisions.append(Decision("model", f"held-out rows chose {note}", "tune"))
        if len(y) > MAP_ROWS:
            note = f"trained on a random {MAP_ROWS:,} rows; every row is placed on it"
            self._decisions.append(Decision("map", note))

        flags = np.eye(len(self.classes))[y]
        weights = flags.mean(axis=0) ** -0.5  # so that a rare class counts
        plain = plain_scores(self.amounts[:, None]) if problem.measured else flags * weights
        inputs = self.X, self.variables.starts, plain
        p = p_value(sample, self.held_out * weights, flags * weights, inputs, self.seed)
        self._conclude(p, self._neighbours())

    @cached_property
    def model(self) -> Any:
        """The final metric, for all of `inputs`. A wide table's is quicker without most of them."""
        everything = np.arange(len(self.features))
        fit = self.final if len(self.final.columns) == len(everything) else self._fit(everything)
        model = copy(fit.model)
        model.classes_, model.feature_names_in_ = self.labels, np.array(self._columns, dtype=object)
        return model

    def predict_proba(self, rows: Any) -> pd.DataFrame:
        """The probability of each class or bin, for raw new rows: a DataFrame or a path."""
        values = self._new_values(rows)
        p = [self._posterior(X) for X in self._batches(values)]
        return pd.DataFrame(np.vstack(p), values.index, self.labels)

    def predict(self, rows: Any) -> pd.Series:
        """The class of raw new rows, or the number if the target is a quantity."""
        values = self._new_values(rows)
        guesses = [self._guess(X) for X in self._batches(values)]
        return pd.Series(np.concatenate(guesses), values.index, name=self.targets[0])

    @cached_property
    def rows(self) -> pd.DataFrame:
        """Every row's unit, each variable's share there, and predictions that never saw the row."""
        batches = self._batches(self.problem.values)
        parts = [(self._local(X), self._guess(X), self._posterior(X)) for X in batches]
        local, guesses, p = map(np.concatenate, zip(*parts, strict=True))
        p[self.sample.rows] = self.held_out
        labels = self.labels[self.held_out.argmax(axis=1)]
        guesses[self.sample.rows] = self.estimates if self.problem.measured else labels
        added = ["predicted", *(f"p({name})" for name in self.classes)]
        names = distinct_names(["unit", *added, *self.variables.names])
        rows = pd.DataFrame(local, self.table.frame.index, names[len(added) + 1 :], copy=False)
        rows.insert(0, "unit", self._units)
        return rows.assign(**dict(zip(added, [guesses, *p.T], strict=True)))

    @property
    def views(self) -> dict[str, View]:
        firsts = [self.class_ranking[name]["relevance"].nlargest(3) for name in self.classes]
        told = [", ".join(f"{k} {percent(v)}" for k, v in some.items() if v) for some in firsts]
        by_class = pd.DataFrame({"most relevant there": told}, pd.Index(self.classes, name="class"))
        flat = len(set(self.leaders)) < 2
        where = {name: view for name, view in WHERE.items() if not (flat and name == "sections")}
        return {"variables": self._ranking_view(by_class), **where}

    def selected(self, view: Mapping[str, Any]) -> np.ndarray:
        if view.get("unit") is not None:
            return self.problem.usable[self._units[self.problem.usable] == view["unit"]]
        return self.sample.rows[[] if view.get("row") is None else [view["row"]]]

    def _fit(self, columns: np.ndarray) -> Fit:
        """A metric of these columns, from all rows. Euclidean distance needs every one of them."""
        learner, plain = self._learner, self.blend == evidence.EUCLIDEAN
        support = np.isin(columns, learner.screened if plain else learner.columns(self._setting))
        model = learner.whole(self._setting, self.X[:, columns], support)
        return Fit(evidence.blended(model, self.blend), columns)

    def _judge(self) -> None:
        """Predict every row from the other folds, by the network and by a forest."""
        y, n_classes, measured = self.y, len(self.classes), self.problem.measured
        self.held_out, self.estimates = np.empty((len(y), n_classes)), np.empty(len(y))
        forest = np.empty_like(self.estimates if measured else self.held_out)
        for fit, (out, X) in zip(self.fits, self.sample.splits(), strict=True):
            self.held_out[out] = fit.predict_proba(X[out], n_classes)
            known, kinds = (
                (self.amounts[~out].astype(float), 0) if measured else (y[~out], n_classes)
            )
            forest[out] = evidence.forest_guesses(X[~out], known, X[out], self.seed, kinds)
            if measured:
                self.estimates[out] = Readout(fit, X[~out], known).predict(X[out])
        judge = partial(evidence.class_quality, y=y, classes=self.classes)
        judge = partial(evidence.explained, Y=self.amounts) if measured else judge
        ours = self.estimates if measured else self.held_out
        self.quality = evidence.side_by_side(judge(ours), judge(forest))

    def _rank(self) -> None:
        sample, variables = self.sample, self.variables
        self.leanings = np.zeros(len(self.features))
        for fit in self.fits:
            self.leanings[fit.columns] += fit.model.feature_importances_
        weights = variables.by_variable(self.leanings)
        self.leaders = ranking.near_copies(self.problem.values.iloc[sample.rows], weights)
        losses = ranking.shuffled(
            self.fits, sample, self.y, self.leaders, variables.owners, self.seed
        )
        rank = partial(ranking.rank, losses, sample, self.leaders, weights)
        self.ranking = ranking.named(overall := rank(), variables.names, self.leaders)
        self.order = overall.index.to_numpy()
        by_class = {name: rank(self.y == c) for c, name in enumerate(self.classes)}
        self.class_ranking = (
            pd.concat(by_class, axis=1).loc[self.order].set_axis(self.ranking.index)
        )

    @cached_property
    def labels(self) -> np.ndarray:
        """The classes as the table has them, so that integers stay integers."""
        column = self.table.frame[self.targets[0]]
        firsts = column.iloc[self.sample.rows[np.unique(self.y, return_index=True)[1]]].tolist()
        as_text = self.problem.measured or any(isinstance(label, str) for label in firsts)
        return np.array(self.classes, dtype=object) if as_text else np.array(firsts)

    def _neighbours(self) -> str:
        ours, plain, lda, majority = (spread(self.scores[m]) for m in evidence.METHODS)
        words = {1: "ahead of", 0: "level with", -1: "behind"}
        first, second = (words[evidence.lead(self.scores, peer)] for peer in ("Euclidean", "LDA"))
        return (
            f"5-NN in the relevance metric has an accuracy of {ours} over {FOLDS} folds: {first} "
            f"Euclidean 5-NN ({plain}) and {second} LDA ({lda}). The majority class has {majority}."
        )

    def _guess(self, X: np.ndarray) -> np.ndarray:
        if self.problem.measured:
            return self._readout.predict(X)
        return self.labels[self._posterior(X).argmax(axis=1)]

    @cached_property
    def _readout(self) -> Readout:
        return Readout(self.final, self.X, self.amounts.astype(float))

    def _local(self, X: np.ndarray) -> np.ndarray:
        """Each variable's share of how far the folds' posteriors move when its cell is changed."""
        moves = np.zeros((len(X), len(self.variables.names)))
        for fit in self.fits:
            owners = self.variables.owners[fit.columns]
            for owner, moved in fit.moves(X, owners, self._typical):
                moves[:, owner] += moved
        return shares(moves)

    @cached_property
    def _typical(self) -> np.ndarray:
        """Three rows: of low, middling and high numbers, and of the three commonest categories."""
        rows = np.quantile(self.X, [0.07, 0.5, 0.93], axis=0)
        for coder, start in zip(self.variables.coders, self.variables.starts, strict=True):
            column = self.problem.values[coder.name].iloc[self.sample.rows]
            if column.nunique() <= 2 or not columns.is_numeric(column):
                common = np.resize(column.value_counts(dropna=False).index[:3], 3)
                block = coder.encode(pd.Series(common))
                rows[:, start : start + block.shape[1]] = block
        return self._filled(rows)

    @cached_property
    def som(self) -> SelfOrganizingMap:
        side = int(np.clip(np.sqrt(len(self.y)) / 2.2, 4, 12))
        metric = FrozenEstimator(self.final.model)
        som = SelfOrganizingMap((side, side), metric, n_iter=MAP_EPOCHS, random_state=self.seed)
        return som.fit(self.X[:MAP_ROWS, self.final.columns])

    @cached_property
    def _units(self) -> np.ndarray:
        batches = self._batches(self.problem.values)
        return np.concatenate([self.som.predict(X[:, self.final.columns]) for X in batches])

    def _draw(self, view: str, plane: Sequence[Any]) -> Scene:
        if view == "variables":
            by_class = {f"class {name}": self.class_ranking[name] for name in self.classes}
            return pictures.ranking(self.finding, self.ranking, by_class, self.scores, "accuracy")
        ranks = np.argsort(self.order)[self.variables.owners]
        ranked = np.lexsort((-self.leanings, ranks)).tolist()  # the features
        if view == "sections":
            clear = (self.ranking["relevance"] > self.ranking["noise"])[self.variables.names]
            space = pictures.Space(self.variables, self.X, self.leaders, ranked, clear.to_numpy())
            wanted = [self._feature(name, ranked) for name in plane]
            return pictures.sections(
                self.finding, space, wanted, self._posterior, self.y, self.classes
            )
        if view == "map":
            usable, planes = self.problem.usable, self.som.component_planes()
            own = dict(zip(self.final.columns, planes, strict=True))
            first = [k for k in ranked if k in own][:PLANES]
            shown = {self.features[k]: self.variables.decode(k, own[k]) for k in first}
            units = self._units[usable]
            some = pd.Series(usable).groupby(units).head(UNIT_ROWS).to_numpy()
            hits = np.zeros((planes[0].size, len(self.classes)), int)
            np.add.at(hits, (units, self.codes[usable]), 1)
            return pictures.som(self.finding, self._points(some), self._units[some], hits, shown)
        held_out, X = next(self.sample.splits())
        (model, used), X = self.fits[0], X[:TSNE_ROWS]
        metric = evidence.blended(model, self.blend)
        paths = None if self.blend == evidence.EUCLIDEAN else metric.pairwise_distances(X[:, used])
        points = self._points(self.sample.rows[:TSNE_ROWS])
        return pictures.tsne(self.finding, points, X, paths, held_out, self.scores, self.seed)

    def _posterior(self, X: np.ndarray) -> np.ndarray:
        return self.final.predict_proba(X, len(self.classes))

    def _feature(self, name: Any, ranked: list[int]) -> int | None:
        """The feature that a name means. For categories, that is the most relevant one."""
        if name == "auto":
            return None
        if name in self.features:
            return self.features.index(name)
        column, names = find_columns(name, list(self.table.frame))[0], self.variables.names
        if column not in names:
            raise ValueError(f"{column!r} is not among the variables, so it cannot span a plane.")
        own = [k for k in ranked if names[self.variables.owners[k]] == column]
        return min(own, key=lambda k: self.features[k] != column)

    def _points(self, positions: np.ndarray) -> pictures.Rows:
        values, table = self.problem.values.iloc[positions], self.table
        local = np.vstack([self._local(X) for X in self._batches(values)])
        noun, labels = ("row", table.frame.index) if table.lines is None else ("line", table.lines)
        labels = [str(label) for label in labels[positions]]
        return pictures.Rows(noun, labels, self.codes[positions], self.classes, values, local)
