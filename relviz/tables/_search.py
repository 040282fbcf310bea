"""Step 3: a few settings of the model, and the choice among them by held-out rows."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd

from relviz.evaluation import log_loss, squared_error
from relviz.metric import RelevanceMetric, RelevanceMetricCV
from relviz.tables._encoding import Encoder
from relviz.tables._problem import Problem
from relviz.tables._regressor import BendingRidge, known_units

Progress = Callable[[str, float], object]  # is told the stage, and the share that is done

ITERATIONS = 50  # in a fold: enough to score a setting, though not to settle its rarest rows
MOST_NEURONS = 128
TRIM = 0.01  # the share of a quantity, at either end, that a setting with ranks moves in


class Setting(NamedTuple):
    name: str
    neurons: int
    sparsity: float = 0  # in square roots of the number of rows, as the pull of noise grows
    decay: float = 1
    ranks: bool = True


NETWORKS = (
    Setting("a small, sparse network", 8, 0.5),
    Setting("a flexible network", 24, 0.1),
    Setting("a smooth network", 8, decay=15),
)
REGRESSORS = (
    Setting("plain ridge", 0, ranks=False),
    Setting("ridge with bends", 100, ranks=False),
    Setting("ridge with bends, on ranks and with the most extreme targets moved in", 100),
)
TUNED = Setting("RelevanceMetricCV", 0)


class Fit(NamedTuple):
    """A model of some of the analysed rows."""

    setting: Setting
    held_out: np.ndarray  # a mask of the others
    encoder: Encoder
    features: np.ndarray  # of all analysed rows
    model: RelevanceMetric | RelevanceMetricCV | BendingRidge
    width: int  # of the truth

    def predict(self, features: np.ndarray) -> np.ndarray:
        """The quantities; or a probability for every class, even one that its rows lacked."""
        if isinstance(self.model, BendingRidge):
            return self.model.predict(features)
        p = np.zeros((len(features), self.width))
        p[:, self.model.classes_] = self.model.predict_proba(features)
        return p


def fit_settings(
    problem: Problem, train: np.ndarray, settings: tuple[Setting, ...], seed: int
) -> list[Fit]:
    """Each setting, fitted on the analysed rows that `train` marks."""
    X, truth, labels = problem.X, problem.truth[train], problem.labels[train]
    fits: list[Fit] = []
    for setting in settings:
        if not fits or setting.ranks != fits[-1].setting.ranks:
            encoder = Encoder(problem.names, problem.levels, X[train], truth, setting.ranks)
            features = encoder.transform(X)
        if problem.is_quantity:
            model = BendingRidge(setting.neurons, seed).fit(
                features[train], trimmed(truth, setting)
            )
        elif setting is TUNED:
            groups = problem.groups and problem.groups.members[train]
            model = RelevanceMetricCV(seed).fit(features[train], labels, groups)
        else:
            network = _network(setting, labels, "auto" if train.all() else ITERATIONS, seed)
            model = network.fit(features[train], labels)
        fits.append(Fit(setting, ~train, encoder, features, model, truth.shape[1]))
    return fits


def search(
    problem: Problem, folds: np.ndarray, seed: int, progress: Progress
) -> tuple[list[Fit], np.ndarray, Setting]:
    """Each fold's fit, each row's prediction by it, and the best setting over all folds.

    No row has a say in the model that predicts it, nor in that model's setting.
    """
    settings = REGRESSORS if problem.is_quantity else (TUNED,) if problem.options.tune else NETWORKS
    n_folds, candidates = folds.max() + 1, []
    predictions = np.empty((len(settings), *problem.truth.shape))
    for fold in range(n_folds):
        progress(f"Testing on fold {fold + 1} of {n_folds}…", fold / (n_folds + 2))
        held_out = folds == fold
        candidates.append(fit_settings(problem, ~held_out, settings, seed))
        for k, fit in enumerate(candidates[-1]):
            predictions[k, held_out] = fit.predict(fit.features[held_out])
    losses = loss_function(problem, problem.truth)(predictions, problem.truth)
    choices = np.array([losses[:, folds != fold].sum(axis=1).argmin() for fold in range(n_folds)])
    return (
        [fits[choice] for fits, choice in zip(candidates, choices, strict=True)],
        predictions[choices[folds], np.arange(len(folds))],
        settings[losses.sum(axis=1).argmin()],
    )


def loss_function(problem: Problem, truth: np.ndarray) -> Callable[..., np.ndarray]:
    """Log loss, or squared error with each quantity in its standard units."""
    if not problem.is_quantity:
        return log_loss
    unit = known_units(truth)[1]
    return lambda predictions, truth: squared_error(predictions / unit, truth / unit)


def trimmed(quantities: np.ndarray, setting: Setting) -> np.ndarray:
    """What a setting learns. One that is blind to wild inputs is blind to a wild target too."""
    if not setting.ranks:
        return quantities
    columns = pd.DataFrame(quantities)
    low = columns.quantile(TRIM, interpolation="higher")
    high = columns.quantile(1 - TRIM, interpolation="lower")
    return quantities.clip(low.to_numpy(), high.to_numpy())


def _network(setting: Setting, labels: np.ndarray, n_iter: int | str, seed: int) -> RelevanceMetric:
    n_classes = len(np.unique(labels))
    each = max(setting.neurons // n_classes, 3)
    return RelevanceMetric(
        n_neurons=min(n_classes * each, MOST_NEURONS),
        sparsity=setting.sparsity * np.sqrt(len(labels)),
        weight_decay=setting.decay,
        n_iter=n_iter,
        random_state=seed,
    )
