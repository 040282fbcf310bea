"""The analysis of several numeric targets: which few of them stand for the rest."""

from collections.abc import Iterator
from functools import cached_property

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
from relviz.tables._regressor import BendingRidge
from relviz.tables._search import Fit, Progress
from relviz.tables.reading import Source, distinct_names

SWEEP = 40  # landmarks, or the suggested count if that is more


class LandmarkAnalysis(Analysis):
    """Landmarks are predicted from the inputs, by ridge on the basis of the chosen regressor."""

    results = (*Analysis.results, "landmarks", "errors")
    views: tuple[str, ...] = ("landmarks", "errors", "variables")
    scored = "variance explained"

    @cached_property
    def model(self) -> LandmarkRegressor | LandmarkSelector:
        truth = self.problem.truth
        known = np.where(np.isnan(truth), self.final.predict(self.features), truth)
        return LandmarkRegressor().fit(self._inputs(self.X), self._named(known))

    @cached_property
    def landmarks(self) -> pd.DataFrame:
        """The picks from all rows, each with its gain and the number of folds that agree."""
        picks = getattr(self.model, "order_", self.model.landmarks_)
        agreed = [sum(pick in own[: len(picks)] for *_, own in self._by_fold) for pick in picks]
        names = pd.Index(self.problem.targets.columns[picks], name="landmark")
        gains = landmark_gains(self.model.channel_, picks)
        return pd.DataFrame({"gain": gains, "folds": agreed}, names)

    @cached_property
    def errors(self) -> pd.DataFrame:
        """Each target's held-out RMSE, in its own units."""
        errors = {name: np.sqrt(squares.mean()) for name, squares in self._squares.items()}
        return pd.DataFrame(errors).rename_axis("output")

    @cached_property
    def scores(self) -> pd.DataFrame:
        """The variance that each method explains in each fold."""
        unit = self._squares["mean"].mean()
        by_row = {name: (squares / unit).mean(axis=1) for name, squares in self._squares.items()}
        left = pd.DataFrame(by_row).groupby(self.folds).mean().rename_axis("fold")
        return 1 - left.drop(columns="mean").div(left["mean"], axis=0)

    @cached_property
    def rows(self) -> pd.DataFrame:
        """Every row's targets through the landmarks, from a fit that never saw the row."""
        rows = np.array(self._through_landmarks())
        rows[self.problem.rows] = self._guesses["landmarks"]
        return self._named(rows).set_axis(self.table.frame.index)

    def predict(self, rows: Source) -> pd.DataFrame:
        """All targets of raw new rows: a DataFrame or a path."""
        guesses = predict_new_rows(self.problem, self._predict, rows, self.seed)
        return guesses.set_axis(self.problem.targets.columns, axis=1)

    def sweep(self) -> pd.DataFrame:
        """The held-out variance explained by 1, 2, … landmarks, as picked and at random."""
        unit, left = self.errors["mean"].to_numpy(), []
        for fold, (held_out, outputs, readings, picks) in enumerate(self._by_fold):
            truth = self.problem.truth[held_out]
            at_random = outputs.pick("random", len(picks), self.seed + fold)
            for order in picks, at_random:
                known = np.where(np.isnan(truth), outputs.rebuild(order, readings), truth)
                left.append(len(truth) * outputs.errors(order, readings, known, unit).mean(axis=1))
        totals = pd.DataFrame({"picked": sum(left[::2]), "random": sum(left[1::2])})
        curves = 1 - totals.iloc[1:] / totals.iloc[0]
        return curves.assign(**self.scores.drop(columns="landmarks").mean())

    @cached_property
    def _by_fold(self) -> list[tuple[np.ndarray, Outputs, np.ndarray, np.ndarray]]:
        """The held-out rows, the others' outputs, what is read of the former, and the picks."""
        most = min(self.problem.truth.shape[1], max(SWEEP, len(self.model.landmarks_)))
        return [
            (held_out, outputs, readings, outputs.pick(self.model.rule, most))
            for held_out, outputs, readings in self._fold_outputs()
        ]

    @cached_property
    def _guesses(self) -> dict[str, np.ndarray]:
        rebuilt, means = np.empty((2, *self.problem.truth.shape))
        for held_out, outputs, readings, picks in self._by_fold:
            rebuilt[held_out] = outputs.rebuild(picks[: len(self.model.landmarks_)], readings)
            means[held_out] = outputs.mean
        ridge = {"full ridge": self.held_out} if self.names else {}
        return {"landmarks": rebuilt, **ridge, "mean": means}

    @cached_property
    def _squares(self) -> dict[str, pd.DataFrame]:
        truth = self.problem.truth
        return {name: self._named(guesses - truth) ** 2 for name, guesses in self._guesses.items()}

    def _fold_outputs(self) -> Iterator[tuple[np.ndarray, Outputs, np.ndarray]]:
        truth = self.problem.truth
        for fit in self.search.fits:
            known = np.where(np.isnan(truth), fit.predict(fit.features), truth)[~fit.held_out]
            basis = _basis(fit, fit.features)
            yield fit.held_out, PredictedOutputs(basis[~fit.held_out], known), basis[fit.held_out]

    def _inputs(self, values: np.ndarray) -> pd.DataFrame:
        basis = _basis(self.final, self.encoder.transform(values))
        bends = [f"bend {k + 1}" for k in range(basis.shape[1] - len(self.encoder.names))]
        return pd.DataFrame(basis, columns=distinct_names([*self.encoder.names, *bends]))

    def _predict(self, values: np.ndarray) -> np.ndarray:
        return np.array(self.model.predict(self._inputs(values)))

    def _through_landmarks(self) -> pd.DataFrame:
        return self.model.predict(self.inputs)

    def _named(self, outputs: np.ndarray) -> pd.DataFrame:
        return pd.DataFrame(outputs, columns=self.problem.targets.columns)


class SensorAnalysis(LandmarkAnalysis):
    """With no inputs, the landmarks are the few targets to measure."""

    views = ("landmarks", "errors")

    @cached_property
    def model(self) -> LandmarkSelector:
        return LandmarkSelector().fit(self._named(self.problem.truth))

    def predict(self, rows: Source) -> pd.DataFrame:
        """All targets of raw new rows that hold the landmarks."""
        return self.model.inverse_transform(self.table.like(rows, list(self.model.landmark_names_)))

    def _predict_folds(self, progress: Progress) -> np.ndarray:
        progress("Testing on held-out rows", 0)
        for stale in "_by_fold", "_guesses":
            vars(self).pop(stale, None)
        return self._guesses["landmarks"]

    def _tested_predictions(self) -> np.ndarray:
        """What was measured proves nothing, so only the other targets are tested."""
        predictions = self.held_out.copy()
        for held_out, *_, picks in self._by_fold:
            predictions[np.ix_(held_out, picks[: len(self.model.landmarks_)])] = np.nan
        return predictions

    def _fold_outputs(self) -> Iterator[tuple[np.ndarray, Outputs, np.ndarray]]:
        truth = self.problem.truth
        for held_out in self.folds == np.unique(self.folds)[:, None]:
            yield held_out, MeasuredOutputs(truth[~held_out]), truth[held_out]

    def _fold_features(self) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        for held_out, outputs, _, picks in self._by_fold:
            yield held_out, outputs.read(self.problem.truth)[:, picks[: len(self.model.landmarks_)]]

    def _inputs(self, values: np.ndarray) -> pd.DataFrame:
        return pd.DataFrame(values)

    def _through_landmarks(self) -> pd.DataFrame:
        return self.model.inverse_transform(self.problem.targets[self.model.landmark_names_])


def _basis(fit: Fit, features: np.ndarray) -> np.ndarray:
    assert isinstance(fit.model, BendingRidge)
    return fit.model.basis(features)
