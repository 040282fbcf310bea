"""The analysis of one target: its metric, its predictions, and what is relevant in each row."""

import warnings
from collections.abc import Mapping
from copy import copy
from functools import cached_property
from itertools import product

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist
from scipy.stats import mode
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.frozen import FrozenEstimator

from relviz.equations import shares
from relviz.evaluation import permutation_losses, squared_error
from relviz.fitting import blocks, standard_units
from relviz.metric import FisherMetric, Metric
from relviz.som import SelfOrganizingMap
from relviz.tables._analysis import Analysis
from relviz.tables._encoding import MOST_FEATURES
from relviz.tables._new_rows import predict_new_rows
from relviz.tables._problem import Problem
from relviz.tables._regressor import BendingRidge
from relviz.tables._search import Fit, Progress, trimmed
from relviz.tables.reading import Source, distinct_names

NEIGHBOURS = 5
SOME_ROWS = 1000  # the most that train the map, or vote as neighbours
VOTED = 100  # the most rows of a fold that are voted on
MAP_EPOCHS = 12


class RelevanceAnalysis(Analysis):
    results = (*Analysis.results, "class_ranking", "predict_proba")
    scored = "accuracy"

    def __init__(self, problem: Problem, progress: Progress) -> None:
        super().__init__(problem, progress)
        self.classes, [self.target] = list(problem.classes.categories), problem.targets
        self.shuffled = np.random.default_rng(self.seed).permutation(len(self.truth))
        for k, name in enumerate(self.classes):
            self.rankings_by_class[name] = self.importances.ranking(problem.labels == k)
        self.class_ranking = pd.concat(self.rankings_by_class, axis=1).loc[self.ranking.index]
        self.feature_leaders = self.leaders[self.encoder.owners]
        places = self.ranking.index.get_indexer(self.encoder.variables)
        self.ranked_features = np.argsort(places, kind="stable")
        self.views = ("variables", "sections", "map", "t-SNE")
        if not np.ptp(self.feature_leaders):  # there is no second axis
            self.views = ("variables", "map", "t-SNE")

        self.metric = self.final.model  # of all analysed rows
        self.labels = np.array(self.classes, object)
        if problem.is_quantity:
            learned = trimmed(self.truth, self.best).ravel()
            self.metric = FisherMetric(self.final.model).fit(self.features, learned)
        else:
            first_rows = problem.rows[self.truth.argmax(axis=0)]
            own = self.table.frame[self.target].iloc[first_rows].infer_objects().tolist()
            if str not in map(type, own):  # numbers and truth values stay so
                self.labels = np.array(own)
        self.model = copy(self.metric)  # with the names of `inputs`, and the table's own labels
        self.model.feature_names_in_ = np.array(self.encoder.names, object)
        if not problem.is_quantity:
            self.model.classes_ = self.labels

    @cached_property
    def scores(self) -> pd.DataFrame:
        return pd.DataFrame(map(self._accuracies, self.fits)).rename_axis("fold")

    def _accuracies(self, fit: Fit) -> dict[str, float]:
        """How often a fold's class or bin is found by a row's neighbours, and by peers."""
        shuffled, y, metric = self.shuffled, self.problem.labels, self.fold_metric(fit)
        train = shuffled[~fit.held_out[shuffled]][:SOME_ROWS]
        test = shuffled[fit.held_out[shuffled]][:VOTED]
        Z = metric.standardize(fit.features)
        if self.problem.is_quantity:  # a regressor is slow to ask along paths
            nearest = metric.geometry_.local_distances(Z[test], Z[train], metric.blend_).argsort()
        else:
            nearest = metric.geometry_.nearest(Z[test], Z[train], min(NEIGHBOURS, len(train)))

        def vote(neighbours: np.ndarray) -> np.ndarray:
            return mode(y[train][neighbours[:, :NEIGHBOURS]], axis=1).mode

        Z = fit.features / standard_units(fit.features[train])[1]
        with warnings.catch_warnings(action="ignore"):  # of classes with one row
            lda = LinearDiscriminantAnalysis("lsqr", shrinkage=1e-6).fit(Z[train], y[train])
        guesses = {
            "relevance metric": vote(nearest),
            "Euclidean": vote(cdist(Z[test], Z[train]).argsort()),
            "LDA": lda.predict(Z[test]),
            "majority class": mode(y[train]).mode,
        }
        return {name: np.mean(guess == y[test]) for name, guess in guesses.items()}

    def fold_metric(self, fit: Fit) -> Metric:
        if not isinstance(fit.model, BendingRidge):
            return fit.model
        some = self.shuffled[:VOTED]  # which only set the scale and the blend
        return FisherMetric(FrozenEstimator(fit.model)).fit(fit.features[some], self.truth[some])

    def predict(self, rows: Source) -> pd.Series:
        """The class of raw new rows, or the number if the target is a quantity."""
        predictions = predict_new_rows(self.problem, self._predict, rows, self.seed)
        return pd.Series(self._decide(predictions.to_numpy()), predictions.index, name=self.target)

    def predict_proba(self, rows: Source) -> pd.DataFrame:
        """The probability of each class or bin, for raw new rows: a DataFrame or a path."""
        p = predict_new_rows(self.problem, self._predict_proba, rows, self.seed)
        return p.set_axis(self.labels, axis=1)

    def probabilities(self, predictions: np.ndarray) -> np.ndarray:
        """Those of the classes. A quantity's bins get theirs by adding held-out residuals to it."""
        if not self.problem.is_quantity:
            return predictions
        by_bin = pd.Series(self.truth.ravel()).groupby(self.problem.labels)
        edges = (by_bin.max().to_numpy()[:-1] + by_bin.min().to_numpy()[1:]) / 2
        residuals = np.sort(self.truth - self.held_out, axis=None)
        below = np.interp(edges - predictions, residuals, np.linspace(0, 1, len(residuals)))
        return np.diff(below, prepend=0, append=1)

    @cached_property
    def rows(self) -> pd.DataFrame:
        """Every row's unit, each variable's share there, and predictions that never saw the row."""
        predictions = self._predict(self.problem.values)
        predictions[self.problem.rows] = self.held_out
        names = ["unit", "predicted", *(f"p({name})" for name in self.classes), *self.names]
        local = self.local_relevance(np.arange(len(predictions)))
        columns = [
            self.units,
            self._decide(predictions),
            *self.probabilities(predictions).T,
            *local.T,
        ]
        named = dict(zip(distinct_names(names), columns, strict=True))
        return pd.DataFrame(named, self.table.frame.index)

    def local_relevance(self, positions: np.ndarray) -> np.ndarray:
        """Each variable's share of how far the predictions move when its cell takes typical values.

        A derivative would vanish at every extremum. A variable that held-out rows showed no need
        for counts nowhere. Shape (rows, variables).
        """
        needed = np.flatnonzero(self.ranking["relevance"][self.names])
        quantiles = np.linspace(0.05, 0.95, 4)
        typical = pd.DataFrame(self.problem.X).quantile(quantiles, interpolation="nearest")
        moves = np.zeros((len(positions), len(self.names)))
        for fit, part in product(self.fits, blocks(len(positions), MOST_FEATURES, 2**20)):
            used = np.intersect1d(needed, fit.encoder.owners)
            if used.size:
                features = fit.encoder.transform(self.problem.values[positions[part]])
                donors = fit.encoder.transform(typical.to_numpy())[:, None].repeat(
                    len(features), axis=1
                )
                moves[part, used] += permutation_losses(
                    fit.predict,
                    squared_error if self.problem.is_quantity else _hellinger,
                    features,
                    fit.predict(features),
                    fit.encoder.owners == used[:, None],
                    donors,
                )[0]
        return shares(moves.clip(min=0))

    @cached_property
    def som(self) -> SelfOrganizingMap:
        rows = self.features[self.shuffled[:SOME_ROWS]]
        side = int(np.ceil(np.cbrt(len(rows))))
        metric = FrozenEstimator(self.metric)
        som = SelfOrganizingMap((side, side), metric, n_iter=MAP_EPOCHS, random_state=self.seed)
        return som.fit(rows)

    @cached_property
    def units(self) -> np.ndarray:
        """The place of every row of the table on the map."""
        return self.som.predict(self.inputs.to_numpy())

    def clicked(self, view: Mapping[str, object]) -> np.ndarray:
        if (unit := view.get("unit")) is not None:
            return np.flatnonzero((self.units == unit) & self.problem.classes.notna())
        return self.problem.rows[self.shuffled][np.arange(len(self.truth)) == view.get("row")]

    def _predict(self, values: np.ndarray) -> np.ndarray:
        return self.final.predict(self.encoder.transform(values))

    def _predict_proba(self, values: np.ndarray) -> np.ndarray:
        return self.probabilities(self._predict(values))

    def _decide(self, predictions: np.ndarray) -> np.ndarray:
        if self.problem.is_quantity:
            return predictions.ravel()
        return self.labels[predictions.argmax(axis=1)]


def _hellinger(p: np.ndarray, q: np.ndarray) -> np.ndarray:
    """The squared distance between √p and √q, in which the Fisher metric is Euclidean."""
    return squared_error(np.sqrt(p), np.sqrt(q))
