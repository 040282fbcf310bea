"""Networks for a table: which features each learns from, and under how heavy a penalty."""

import warnings
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from sklearn.feature_selection import f_classif
from sklearn.linear_model import RidgeCV

from relviz.metric import RelevanceMetric, RelevanceMetricCV
from relviz.tables._dependence import FOLDS
from relviz.tables._folds import Sample

MOST_FEATURES = 150  # that reach a network
SHADOWS = 5  # columns of noise, which a feature must beat in a lightly penalised fit
ITERATIONS = 60
IDLE = 1e-5  # the share of tr J below which a network does not use a feature
BEHIND = 3  # standard errors, past which a setting is given up
LEAST_LIKELIHOOD = 1e-3  # so that one mislabelled row decides nothing


class Setting(NamedTuple):
    """The size of a network and its penalties."""

    name: str
    neurons: int  # at the least
    sparsity: float  # in square roots of the number of rows, as the pull of noise grows
    decay: float = 1.0
    selective: bool = True  # learn only from the features that two first fits needed


FIRST = Setting("sparse", 8, 0.4, selective=False)
TUNED = Setting("RelevanceMetricCV", 0, 0, selective=False)
PROBE = Setting("probe", 16, 0.08)
SETTINGS = (
    Setting("a small network on selected inputs, with a heavy penalty", 8, 1.0),
    Setting("a small network on selected inputs", 8, 0.4),
    Setting("a larger network on selected inputs", 16, 0.1),
    Setting("a smooth network on all inputs", 8, 0.0, 15.0, selective=False),
    Setting("a flexible network on all inputs", 24, 0.04, selective=False),
)


class Fit(NamedTuple):
    """A metric that was fitted to some columns of the encoded rows."""

    model: Any
    columns: np.ndarray

    def predict_proba(self, X: np.ndarray, n_classes: int) -> np.ndarray:
        return self.probabilities(X[:, self.columns], n_classes)

    def probabilities(self, X: np.ndarray, n_classes: int) -> np.ndarray:
        """With a column for every class, even one that the training rows lacked."""
        p = np.zeros((len(X), n_classes))
        p[:, self.model.classes_] = self.model.predict_proba(X)
        return p

    def moves(
        self, X: np.ndarray, owners: np.ndarray, typical: np.ndarray
    ) -> Iterator[tuple[int, np.ndarray]]:
        """For each owner of columns, how far √p moves as a row takes the `typical` rows' cells."""
        X, typical = X[:, self.columns], typical[:, None, self.columns]
        roots = np.sqrt(self.model.predict_proba(X))
        for owner in np.unique(owners[self.model.feature_importances_ > IDLE]):
            changed = np.where(owners == owner, typical, X).reshape(-1, X.shape[1])
            moved = np.sqrt(self.model.predict_proba(changed)).reshape(-1, *roots.shape) - roots
            yield owner, np.square(moved).sum(axis=(0, 2))


def screen(X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The features that tell most alone, and each feature's p-value: of its mean or its spread."""
    centred = X - X.mean(axis=0)
    with warnings.catch_warnings(action="ignore"):  # of constant features
        alone = np.fmin(f_classif(centred, y)[1], f_classif(np.abs(centred), y)[1])
    alone = np.nan_to_num(alone, nan=1.0)
    return np.sort(np.argsort(alone, kind="stable")[:MOST_FEATURES]), alone


class Learner:
    """Fits networks to one set of training rows. The choice of features sees no other rows."""

    def __init__(self, X: np.ndarray, y: np.ndarray, groups: np.ndarray, seed: int) -> None:
        self.y, self.groups, self.seed = y, groups, seed
        self.screened, self.alone = screen(X, y)
        self.X = X[:, self.screened]

    @cached_property
    def selected(self) -> np.ndarray:
        """The features that a sparse fit leans on, or that beat noise in a flexible one."""
        X, d = self.X, len(self.screened)
        noise = np.random.default_rng(self.seed).normal(size=(len(X), SHADOWS))
        first = self.network(FIRST).fit(X, self.y).feature_importances_
        probe = self.network(PROBE).fit(np.hstack([X, noise]), self.y).feature_importances_
        kept = (first > min(0.008, 0.3 / d)) | (probe[:d] > 2 * probe[d:].max())
        kept |= self.alone[self.screened] < 0.01 / len(self.alone)
        return self.screened[kept] if kept.any() else self.screened

    def columns(self, setting: Setting) -> np.ndarray:
        return self.selected if setting.selective else self.screened

    def network(self, setting: Setting) -> RelevanceMetric:
        n_classes = len(np.unique(self.y))
        each = max(-(-setting.neurons // n_classes), 2 + setting.neurons // 8)
        return RelevanceMetric(
            n_neurons=min(n_classes * each, 128),
            sparsity=setting.sparsity * np.sqrt(len(self.y)) / setting.decay,
            weight_decay=setting.decay,
            n_iter=ITERATIONS,
            random_state=self.seed,
        )

    def fit(self, setting: Setting) -> Fit:
        columns = self.columns(setting)
        return Fit(self.whole(setting, self.X[:, np.isin(self.screened, columns)]), columns)

    def whole(self, setting: Setting, X: np.ndarray, support: np.ndarray | None = None) -> Any:
        """A metric that takes all of X, and learns from the columns in `support`."""
        if setting is TUNED:
            return RelevanceMetricCV(self.seed).fit(X, self.y, self.groups)
        return self.network(setting).set_params(support=support).fit(X, self.y)


class Readout:
    """A quantity from the network that learned its bins: ridge on its neurons and its log-odds."""

    def __init__(self, fit: Fit, X: np.ndarray, amounts: np.ndarray) -> None:
        self.fit, self.limits = fit, (amounts.min(), amounts.max())
        self.ridge = RidgeCV(np.logspace(-1, 4, 11)).fit(self._responses(X), amounts)

    def predict(self, X: np.ndarray) -> np.ndarray:
        return self.ridge.predict(self._responses(X)).clip(*self.limits)

    def _responses(self, X: np.ndarray) -> np.ndarray:
        model, X = self.fit.model, X[:, self.fit.columns]
        used = model.standardize(X)[:, model.feature_importances_ > IDLE]
        return np.hstack(
            [model.activations(X), np.log(model.predict_proba(X) + 1e-6) / 4, used / 2]
        )


def surprise(p: np.ndarray, y: np.ndarray) -> np.ndarray:
    """−log p of each row's own class. `p` is (..., rows, classes)."""
    return -np.log(p[..., np.arange(len(y)), y] + LEAST_LIKELIHOOD)


def race(
    sample: Sample, y: np.ndarray, tune: bool, seed: int, report: Callable[[int], Any]
) -> tuple[list[Fit], Setting]:
    """A fit for each fold, in the setting that the other folds favour; and the best setting of all.

    A setting that falls plainly behind drops out.
    """
    settings, n_classes = [TUNED] if tune else list(SETTINGS), y.max() + 1
    fits: dict[Setting, list[Fit]] = {setting: [] for setting in settings}
    losses = {setting: np.zeros(len(y)) for setting in settings}
    for fold, (held_out, X) in enumerate(sample.splits()):
        report(fold)
        learner = Learner(X[~held_out], y[~held_out], sample.groups[~held_out], seed)
        for setting in settings:
            fits[setting].append(fit := learner.fit(setting))
            losses[setting][held_out] = surprise(
                fit.predict_proba(X[held_out], n_classes), y[held_out]
            )
        best, seen = min(settings, key=lambda s: losses[s].sum()), sample.folds <= fold
        gaps = {setting: (losses[setting] - losses[best])[seen] for setting in settings}
        settings = [
            s for s, gap in gaps.items() if gap.sum() <= BEHIND * gap.std() * np.sqrt(len(gap))
        ]
    others = [sample.folds != fold for fold in range(FOLDS)]
    chosen = [min(settings, key=lambda s: losses[s][rows].sum()) for rows in others]
    return [fits[setting][fold] for fold, setting in enumerate(chosen)], best
