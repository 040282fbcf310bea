"""The analysis of several numeric targets: which few of them stand for the rest."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import wilcoxon

from relviz.equations._arrays import shares
from relviz.estimators._checks import standard_units
from relviz.estimators._landmarks import LandmarkRegressor
from relviz.scenes._landmarks import Sweep, landmark_scene
from relviz.scenes._scene import Scene
from relviz.scenes._style import number
from relviz.scenes._table_ranking import Shares, errors_scene, ranking_scene

from ._analysis import Analysis, Progress, View, mean_and_spread, percent
from ._evidence import LEVEL
from ._folds import FOLDS
from ._names import counted, listing
from ._options import Options
from ._prepare import Problem
from ._relevance import CREDIT

METHODS = ("landmarks", "full ridge", "mean")
RULES = ("information", "coverage", "random")
SWEEP = 40  # landmarks, or the suggested count if that is more


class LandmarkAnalysis(Analysis):
    def __init__(self, problem: Problem, options: Options, progress: Progress) -> None:
        super().__init__(problem, options)
        self.names = list(problem.targets.columns)
        self.Y = Y = problem.targets.to_numpy()[self.sample.rows]
        squares, picks, weights = np.empty((len(METHODS), *Y.shape)), [], []
        for fold, (held_out, X) in enumerate(self.sample.splits()):
            progress(f"Testing on fold {fold + 1} of {FOLDS}", fold / (FOLDS + 1))
            model = LandmarkRegressor().fit(X[~held_out], Y[~held_out])
            guesses = model.predict(X[held_out]), model.predict_ridge(X[held_out])
            for square, guess in zip(squares, (*guesses, Y[~held_out].mean(axis=0)), strict=True):
                square[held_out] = (guess - Y[held_out]) ** 2
            standard = model.ridge_coef_ * X[~held_out].std(axis=0) / standard_units(Y)[1][:, None]
            weights.append(shares(self.variables.by_variable((standard**2).sum(axis=0))))
            picks += model.landmarks_.tolist()
        progress("Fitting on all rows", FOLDS / (FOLDS + 1))
        self.model = model = LandmarkRegressor().fit(self.X, pd.DataFrame(Y, columns=self.names))
        self.ranking = mean_and_spread(pd.DataFrame(weights, columns=self.variables.names))
        self.landmarks = pd.DataFrame(
            {"gain": model.gains_, "folds": [picks.count(k) for k in model.landmarks_]},
            pd.Index(model.landmark_names_, name="landmark"),
        )
        errors = np.sqrt(squares.mean(axis=1)).T
        self.errors = pd.DataFrame(errors, pd.Index(self.names, name="output"), list(METHODS))

        # Each row's squared error, with every output in units of the error of its mean.
        losses = pd.DataFrame((squares / np.maximum(errors[:, 2], 1e-150) ** 2).mean(axis=2).T)
        by_fold = losses.groupby(self.sample.folds).mean().to_numpy()
        explained = (by_fold[:, 2:] - by_fold[:, :2]) / np.maximum(by_fold[:, 2:], 1e-12)
        self.scores = pd.DataFrame(explained, columns=list(METHODS[:2])).rename_axis("fold")
        gains = (losses[2] - losses[1]).groupby(self.sample.groups).mean()
        self.real = bool(gains.mean() > 0.01 and wilcoxon(gains, alternative="greater")[1] < LEVEL)
        self.verdict = self._verdict()

    def _verdict(self) -> str:
        few, ridge = (
            f"{100 * self.scores[m].mean():.1f} ± {100 * self.scores[m].std():.1f} %"
            for m in METHODS[:2]
        )
        figures = (
            f"On held-out rows, landmarks explain {few} of the variance of the {len(self.names):,} "
            f"outputs, beside {ridge} for full ridge (mean ± spread over {FOLDS} folds)."
        )
        weak = " but weak" * bool(self.scores[METHODS[1]].mean() < 0.1)
        if not self.real:
            return (
                f"The analysis found nothing that chance would not explain. {figures} "
                "Do not read meaning into the landmarks or the ranking."
            )
        return (
            f"The pattern is real{weak}. {figures} The suggested count is "
            f"{counted(len(self.landmarks), 'landmark')}: {listing(self.landmarks.index, 4)}."
        )

    @property
    def results(self) -> dict[str, pd.DataFrame]:
        return {"scores": self.scores, "landmarks": self.landmarks, "errors": self.errors}

    @property
    def views(self) -> dict[str, View]:
        picked = {
            "gain, nats": self.landmarks["gain"].map(number),
            "also picked in": self.landmarks["folds"].map(f"{{}} of {FOLDS} folds".format),
        }
        return {
            "landmarks": View(
                "The landmark sweep",
                "Landmarks are a few named outputs that stand for the rest; they seldom predict "
                "better than full ridge. The picture is one fold's sweep, so its picks may differ "
                "from those in the table, which come from all rows.",
                pd.DataFrame(picked),
            ),
            "errors": View(
                "Each output's held-out error",
                "Root mean squared errors. The table has them in each output's own units.",
                self.errors.map(number),
            ),
            "variables": View(
                "Which variables matter",
                "A variable's relevance is its share, in per cent, of the squared standardised "
                f"ridge coefficients, with its spread over {FOLDS} refits. {CREDIT}",
                percent(self.ranking["relevance"], self.ranking["spread"]).to_frame("relevance"),
            ),
        }

    def scene(self, view: str, plane: Sequence[Any] = ()) -> Scene:
        if view == "landmarks":
            return landmark_scene(self._sweep())
        if view == "errors":
            relative = self.errors.to_numpy() / np.maximum(self.errors[["mean"]].to_numpy(), 1e-150)
            return errors_scene(self.names, relative[:, 0], relative[:, 1], self.model.landmarks_)
        overall = Shares(self.ranking["relevance"].to_numpy(), self.ranking["spread"].to_numpy())
        scores = {name: column.to_numpy() for name, column in self.scores.items()}
        names = list(self.ranking.index)
        return ranking_scene(names, {"all": overall}, scores, "variance explained", self.real)

    def _sweep(self) -> Sweep:
        held_out, X = next(self.sample.splits())
        mean, scale = standard_units(self.Y[~held_out])
        Y, count = (self.Y - mean) / scale, len(self.landmarks)
        train, most = (X[~held_out], Y[~held_out]), min(len(self.names), max(SWEEP, count))
        models = {
            rule: LandmarkRegressor(rule=rule, random_state=self.seed).sweep(*train, most)
            for rule in RULES
        }
        origin = (
            f"Trained on {len(train[0]):,} rows; {held_out.sum():,} held out. "
            "Outputs are in standard deviations."
        )
        shown = models[self.model.rule][count - 1]
        return Sweep(shown, models, X[held_out], Y[held_out], self.names, origin)
