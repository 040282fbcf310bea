"""The analysis of several numeric targets: which few of them stand for the rest."""

import warnings
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from relviz.equations import landmark_gains
from relviz.landmarks import (
    LandmarkRegressor,
    LandmarkSelector,
    MeasuredOutputs,
    Outputs,
    PredictedOutputs,
)
from relviz.tables._analysis import Analysis
from relviz.tables._new_rows import predict_new_rows
from relviz.tables._problem import Problem
from relviz.tables._regressor import BendingRidge
from relviz.tables._search import Fit, Progress
from relviz.tables.reading import Source, distinct_names

SWEEP = 40  # landmarks, or the suggested count if that is more


class Fold(NamedTuple):
    held_out: np.ndarray  # a mask of its rows
    outputs: Outputs  # as the other rows show them
    readings: np.ndarray  # what is known of its own rows
    picks: np.ndarray  # as many as the model has
    order: np.ndarray  # and on from there, for the sweep


class LandmarkAnalysis(Analysis):
    """Landmarks are predicted from the inputs, by ridge on the basis of the chosen regressor."""

    results = (*Analysis.results, "landmarks", "errors")
    views: tuple[str, ...] = ("landmarks", "errors", "variables")
    scored = "variance explained"

    def __init__(self, problem: Problem, progress: Progress) -> None:
        self.targets = problem.targets.columns
        super().__init__(problem, progress)
        picks = getattr(self.model, "order_", self.model.landmarks_)
        self.landmarks = pd.DataFrame(
            {
                "gain": landmark_gains(self.model.channel_, picks),
                "folds": sum(np.isin(picks, fold.picks) for fold in self.by_fold),  # that agree
            },
            self.targets[picks].rename("landmark"),
        )
        squares = {name: self._named(g - self.truth) ** 2 for name, g in self.guesses.items()}
        errors = pd.DataFrame({name: square.mean() for name, square in squares.items()})
        self.errors = np.sqrt(errors).rename_axis("output")
        by_row = {name: (square / errors["mean"]).mean(axis=1) for name, square in squares.items()}
        left = pd.DataFrame(by_row).groupby(self.folds).mean().rename_axis("fold")
        self.scores = 1 - left.drop(columns="mean").div(left["mean"], axis=0)

    @cached_property
    def rows(self) -> pd.DataFrame:
        """Every row's targets through the landmarks, from a fit that never saw the row."""
        with warnings.catch_warnings(action="ignore"):  # of values beyond the analysed rows'
            rows = np.array(self.predict(self.table.typed))
        rows[self.problem.rows] = self.guesses["landmarks"]
        return pd.DataFrame(rows, self.table.frame.index, self.targets)

    def predict(self, rows: Source) -> pd.DataFrame:
        """All targets of raw new rows: a DataFrame or a path."""
        guesses = predict_new_rows(
            self.problem, lambda X: np.array(self.model.predict(self._inputs(X))), rows, self.seed
        )
        return guesses.set_axis(self.targets, axis=1)

    def sweep(self) -> pd.DataFrame:
        """The held-out variance explained by 1, 2, … landmarks, as picked and at random."""
        unit, left = self.errors["mean"].to_numpy(), {"picked": 0, "random": 0}
        for k, (held_out, outputs, readings, _, picked) in enumerate(self.by_fold):
            truth, at_random = (
                self.truth[held_out],
                outputs.pick("random", len(picked), self.seed + k),
            )
            for name, order in ("picked", picked), ("random", at_random):
                known = np.where(np.isnan(truth), outputs.rebuild(order, readings), truth)
                left[name] += len(truth) * outputs.errors(order, readings, known, unit).mean(axis=1)
        totals = pd.DataFrame(left)
        curves = 1 - totals[1:] / totals.iloc[0]
        return curves.assign(**self.scores.drop(columns="landmarks").mean())

    def _fit_and_rank(self) -> None:
        super()._fit_and_rank()
        inputs, known = self._inputs(self.problem.X), self._filled(self.final)
        self.model = LandmarkRegressor().fit(inputs, self._named(known))
        self.by_fold = []
        for fit in self.fits:
            basis, train = _basis(fit, fit.features), ~fit.held_out
            outputs = PredictedOutputs(basis[train], self._filled(fit)[train])
            self.by_fold.append(self._fold(fit.held_out, outputs, basis))
        self._rebuild({"full ridge": self.held_out})

    def _fold(self, held_out: np.ndarray, outputs: Outputs, readings: np.ndarray) -> Fold:
        count = len(self.model.landmarks_)
        order = outputs.pick(self.model.rule, np.clip(SWEEP, count, len(self.targets)))
        return Fold(held_out, outputs, readings[held_out], order[:count], order)

    def _rebuild(self, peers: dict[str, np.ndarray]) -> None:
        """Set `guesses`: each method's held-out predictions."""
        rebuilt, means = np.empty((2, *self.truth.shape))
        for held_out, outputs, readings, picks, _ in self.by_fold:
            rebuilt[held_out] = outputs.rebuild(picks, readings)
            means[held_out] = outputs.mean
        self.guesses = {"landmarks": rebuilt, **peers, "mean": means}

    def _filled(self, fit: Fit) -> np.ndarray:
        """The targets, with a fit's predictions in the gaps."""
        return np.where(np.isnan(self.truth), fit.predict(fit.features), self.truth)

    def _inputs(self, values: np.ndarray) -> pd.DataFrame:
        basis = _basis(self.final, self.encoder.transform(values))
        bends = [f"bend {k + 1}" for k in range(basis.shape[1] - len(self.encoder.names))]
        return pd.DataFrame(basis, columns=distinct_names(self.encoder.names + bends))

    def _named(self, outputs: np.ndarray) -> pd.DataFrame:
        return pd.DataFrame(outputs, columns=self.targets)


class SensorAnalysis(LandmarkAnalysis):
    """With no inputs, the landmarks are the few targets to measure."""

    views = ("landmarks", "errors")

    def predict(self, rows: Source) -> pd.DataFrame:
        """All targets of raw new rows that hold the landmarks."""
        return self.model.inverse_transform(self.table.like(rows, self.model.landmark_names_))

    def _predict_folds(self, progress: Progress) -> None:
        self.model = LandmarkSelector().fit(self._named(self.truth))
        self.by_fold = [
            self._fold(held_out, MeasuredOutputs(self.truth[~held_out]), self.truth)
            for held_out in self.folds == np.unique(self.folds)[:, None]
        ]
        self._rebuild({})
        self.held_out = self.guesses["landmarks"]

    def _fit_and_rank(self) -> None:
        """There is no variable to rank."""

    def _test(self, predictions: np.ndarray) -> float:
        """What was measured proves nothing, so only the other targets are tested."""
        others = predictions.copy()
        for fold in self.by_fold:
            others[np.ix_(fold.held_out, fold.picks)] = np.nan
        return super()._test(others)

    def _fold_features(self) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        return ((f.held_out, f.outputs.read(self.truth)[:, f.picks]) for f in self.by_fold)

    def _inputs(self, values: np.ndarray) -> pd.DataFrame:
        return pd.DataFrame(values)


def _basis(fit: Fit, features: np.ndarray) -> np.ndarray:
    assert isinstance(fit.model, BendingRidge)
    return fit.model.basis(features)
