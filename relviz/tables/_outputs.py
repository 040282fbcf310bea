"""The analysis of several numeric targets: which few of them stand for the rest."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from sklearn.linear_model import RidgeCV
from sklearn.preprocessing import StandardScaler
from sklearn.utils.extmath import randomized_svd

from relviz.equations import landmark_gains
from relviz.landmarks import LandmarkRegressor, LandmarkSelector, Study, pick
from relviz.plot import Scene, number
from relviz.tables import _evidence as evidence
from relviz.tables import _ranking as ranking
from relviz.tables import pictures
from relviz.tables._analysis import Analysis, Progress, View
from relviz.tables._chance import p_value, plain_scores
from relviz.tables._dependence import FOLDS
from relviz.tables._options import Options
from relviz.tables._prepare import Problem
from relviz.tables._verdict import decimals, spread
from relviz.tables.reading import counted, listing

SWEEP = 40  # landmarks, or the suggested count if that is more
FOREST_TARGETS = 20
ROUNDS = 5  # of estimating the missing cells


class LandmarkAnalysis(Analysis):
    """Landmarks are predicted from the inputs. Where there are none, they are measured."""

    attributes = (*Analysis.attributes, "landmarks", "errors")

    def __init__(self, problem: Problem, options: Options, progress: Progress) -> None:
        super().__init__(problem, options)
        self.Y = Y = problem.targets.to_numpy()[self.sample.rows]
        self.alone, self.scaler = not self.features, StandardScaler().fit(Y)
        methods = ["landmarks", *["full ridge"] * (not self.alone), "mean"]
        self.guesses = {method: np.empty(Y.shape) for method in methods}
        some = np.unique(np.linspace(0, Y.shape[1] - 1, FOREST_TARGETS).astype(int))
        forest, self.fits = np.empty((len(Y), len(some))), []
        for fold, (out, X) in enumerate(self.sample.splits()):
            progress(f"Testing on fold {fold + 1} of {FOLDS}", fold / (FOLDS + 1))
            known = completed(X[~out], Y[~out])
            self.fits.append(model := self._fit(X[~out], known))
            self.guesses["mean"][out] = known.mean(axis=0)
            if self.alone:
                X = np.where(np.isnan(Y), known.mean(axis=0), Y)[:, model.landmarks_]
                self.guesses["landmarks"][out] = model.inverse_transform(X[out])
            else:
                self.guesses["landmarks"][out] = model.predict(X[out])
                self.guesses["full ridge"][out] = model.predict_ridge(X[out])
            standard = self.scaler.transform(known)[:, some]
            forest[out] = evidence.forest_guesses(X[~out], standard, X[out], self.seed)
        progress("Fitting on all rows", FOLDS / (FOLDS + 1))
        whole = pd.DataFrame(completed(self.X, Y), columns=self.targets)
        self.model = self._fit(pd.DataFrame(self.X, columns=self._columns), whole)
        self._judge(forest, some)
        self._rank()
        self._conclude(self._chance(), self._figures())

    def predict(self, rows: Any) -> pd.DataFrame:
        """All targets for raw new rows. With no inputs, the rows must hold the landmarks."""
        if self.alone:
            return self.model.inverse_transform(self.table.like(rows, self.model.landmark_names_))
        return self._predicted(self._new_values(rows))

    @cached_property
    def rows(self) -> pd.DataFrame:
        """Every row's targets through the landmarks, from a fit that never saw the row."""
        if self.alone:
            measured = self.problem.targets[self.model.landmark_names_]
            rows = self.model.inverse_transform(measured.fillna(measured.mean()))
        else:
            rows = self._predicted(self.problem.values)
        rows.iloc[self.sample.rows] = self.guesses["landmarks"]
        return rows.set_axis(self.table.frame.index)

    @property
    def views(self) -> dict[str, View]:
        picked = {"gain, nats": self.landmarks["gain"].map(number)}
        picked["also picked in"] = self.landmarks["folds"].map(f"{{}} of {FOLDS} folds".format)
        aim = "Measure them, and the rest follow." if self.alone else "They seldom beat full ridge."
        views = {
            "landmarks": View(
                "The landmarks",
                f"Landmarks are a few named targets that stand for the rest. {aim} For the curves, "
                "each fold picks its own. The names come from all rows.",
                [pd.DataFrame(picked), self.quality.map(decimals)],
            ),
            "errors": View(
                "Each target's held-out error",
                "Root mean squared errors. The table has them in each target's own units.",
                [self.errors.map(number)],
            ),
        }
        return views if self.alone else views | {"variables": self._ranking_view()}

    def _fit(self, X: Any, Y: Any) -> Any:
        return LandmarkSelector().fit(Y) if self.alone else LandmarkRegressor().fit(X, Y)

    def _predicted(self, values: pd.DataFrame) -> pd.DataFrame:
        batches = (pd.DataFrame(X, columns=self._columns) for X in self._batches(values))
        parts = [self.model.predict(X) for X in batches]
        return pd.DataFrame(np.vstack(parts), values.index, self.targets)

    def _judge(self, forest: np.ndarray, some: np.ndarray) -> None:
        Y, model, folds = self.Y, self.model, self.sample.folds
        squares = {name: pd.DataFrame((guess - Y) ** 2) for name, guess in self.guesses.items()}
        errors = pd.DataFrame({name: square.mean() ** 0.5 for name, square in squares.items()})
        self.errors = errors.set_axis(pd.Index(self.targets, name="output"))
        units = errors["mean"].clip(lower=1e-150) ** 2
        by_fold = {k: (v / units).mean(axis=1).groupby(folds).mean() for k, v in squares.items()}
        worst = by_fold.pop("mean").clip(lower=1e-12)
        self.scores = (1 - pd.DataFrame(by_fold).div(worst, axis=0)).rename_axis("fold")
        ours, truth = (self.scaler.transform(M)[:, some] for M in (self.guesses["landmarks"], Y))
        self.quality = evidence.side_by_side(
            *(evidence.explained(M, truth) for M in (ours, forest))
        )
        picks = model.order_ if self.alone else model.landmarks_
        agreed = [sum(k in fit.landmarks_ for fit in self.fits) for k in picks]
        self.landmarks = pd.DataFrame(
            {"gain": landmark_gains(model.channel_, picks), "folds": agreed},
            pd.Index(np.array(self.targets, dtype=object)[picks], name="landmark"),
        )

    def _rank(self) -> None:
        if self.alone:
            self.ranking = pd.DataFrame(columns=["relevance", "spread", "noise", "group"])
            return
        unit, variables = self.scaler.scale_, self.variables
        standard = self.model.ridge_coef_ * self.X.std(axis=0) / unit[:, None]
        weights = variables.by_variable((standard**2).sum(axis=0))
        leaders = ranking.near_copies(self.problem.values.iloc[self.sample.rows], weights)
        slopes = [fit.ridge_coef_ / unit[:, None] for fit in self.fits]
        errors = np.nan_to_num((self.Y - self.guesses["full ridge"]) / unit)
        losses = ranking.shuffled_linear(slopes, errors, self.sample, leaders, variables.owners)
        ranked = ranking.rank(losses, self.sample, leaders, weights)
        self.ranking = ranking.named(ranked, variables.names, leaders)

    def _chance(self) -> float:
        truth, method = np.nan_to_num(self.scaler.transform(self.Y)), list(self.guesses)[-2]
        guesses = self.scaler.transform(self.guesses[method])
        for fold, fit in enumerate(self.fits * self.alone):  # what was measured proves nothing
            guesses[np.ix_(self.sample.folds == fold, fit.landmarks_)] = 0
        plain = None if self.alone else (self.X, self.variables.starts, plain_scores(self.Y))
        return p_value(self.sample, guesses, truth, plain, self.seed)

    def _figures(self) -> str:
        ridge = "" if self.alone else f", beside {spread(self.scores['full ridge'])} for full ridge"
        some = f" R² is for {FOREST_TARGETS} of them." * (len(self.targets) > FOREST_TARGETS)
        return (
            f"Over {FOLDS} folds, {'measured ' * self.alone}landmarks explain "
            f"{spread(self.scores['landmarks'])} of the variance of the {len(self.targets):,} "
            f"targets{ridge}.{some} The suggested count is "
            f"{counted(len(self.landmarks), 'landmark')}: {listing(self.landmarks.index, 4)}."
        )

    def _draw(self, view: str, plane: Sequence[Any]) -> Scene:
        if view == "landmarks":
            ridge = None if self.alone else self.scores["full ridge"].mean()
            return pictures.sweep(self.finding, self._sweep(), ridge, self.landmarks)
        if view == "errors":
            return pictures.errors(self.finding, self.errors, self.landmarks.index)
        return pictures.ranking(self.finding, self.ranking, {}, self.scores, "variance explained")

    def _sweep(self) -> pd.DataFrame:
        """The held-out variance explained by 1, 2, … landmarks, as picked and at random."""
        most, rng = (
            min(len(self.targets), max(SWEEP, len(self.landmarks))),
            np.random.RandomState(self.seed),
        )
        left, unit = np.zeros((most + 1, 2)), self.scaler.scale_
        for fit, (out, X) in zip(self.fits, self.sample.splits(), strict=True):
            known, Y = completed(X[~out], self.Y[~out]), self.Y[out]
            if self.alone:
                measured = np.where(np.isnan(Y), known.mean(axis=0), Y)
                study = Study.measured(known, measured, fit.channel_, fit.errors_)
            else:
                study = Study.predicted(X[~out], known, X[out], fit.rule)
            for k, picks in enumerate(
                [pick(fit.rule, study.outputs, most, None), rng.permutation(len(unit))[:most]]
            ):
                scores, weights = study.expand(picks)
                seen = np.where(np.isnan(Y), study.mean + scores @ weights, Y)
                left[:, k] += out.sum() * study.errors(picks, seen, unit).mean(axis=1)
        return pd.DataFrame(1 - left[1:] / left[0], columns=["picked", "random"])


def completed(X: np.ndarray, Y: np.ndarray) -> np.ndarray:
    """Y with its gaps estimated by ridge: from X, or else from Y's own leading components."""
    gaps = np.isnan(Y)
    Y = np.where(gaps, pd.DataFrame(Y).mean().fillna(0), Y)
    for _ in range(ROUNDS * int(gaps.any())):
        Z = StandardScaler().fit_transform(X if X.size else Y)
        if not X.size:
            Z = randomized_svd(Z, int(np.clip(min(Z.shape) // 4, 1, 20)), random_state=0)[0]
        Y = np.where(gaps, RidgeCV(np.logspace(-4, 4, 9)).fit(Z, Y).predict(Z), Y)
    return Y
