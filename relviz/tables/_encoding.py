"""Step 1: variables become features, by an encoder that has seen the training rows alone."""

from typing import Self

import numpy as np
import pandas as pd
from scipy.special import ndtri
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.compose import ColumnTransformer
from sklearn.impute import MissingIndicator
from sklearn.preprocessing import OneHotEncoder

from relviz.fitting import blocks, standard_units
from relviz.tables._regressor import known_units
from relviz.tables._variables import MISSING
from relviz.tables.reading import distinct_names

RARE = 3  # a category, or a gap, needs so many rows to get a feature
MOST_LEVELS = 20  # of a variable that get one
MOST_FEATURES = 150


class Scores(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """Numbers as the normal scores of their ranks, or else in standard units.

    A value beyond the range of the training rows is put at the range's end, and a gap at 0.
    """

    def __init__(self, ranks: bool = True) -> None:
        self.ranks = ranks

    def fit(self, X: np.ndarray, y: None = None) -> Self:
        self.knots_ = []
        for column, mean, unit in zip(X.T, *known_units(X), strict=True):
            known = column[~np.isnan(column)]
            values, counts = np.unique(known if known.size else mean, return_counts=True)
            ranks = (counts.cumsum() - counts / 2) / counts.sum()
            self.knots_.append((values, ndtri(ranks) if self.ranks else (values - mean) / unit))
        return self

    def transform(self, X: np.ndarray) -> np.ndarray:
        scores = [np.interp(x, *knots) for x, knots in zip(X.T, self.knots_, strict=True)]
        return np.where(np.isnan(X), 0, np.transpose(scores))


class Encoder:
    """Numbers become scores, with a flag for gaps. Common categories get a flag each.

    Of very many features, those are kept whose value or size correlates most with the truth.
    For each feature, `names` has its name; `variables` and `owners` name and number its variable.
    """

    def __init__(
        self,
        names: list[str],
        levels: dict[str, pd.Index],
        X: np.ndarray,
        truth: np.ndarray,
        ranks: bool,
    ) -> None:
        numbers = [j for j, name in enumerate(names) if name not in levels]
        gappy = [j for j in numbers if np.isnan(X[:, j]).sum() >= RARE]
        common = {j: _common(X[:, j]) for j, name in enumerate(names) if name in levels}
        one_hot = OneHotEncoder(
            categories=list(common.values()), handle_unknown="ignore", sparse_output=False
        )
        self.columns = ColumnTransformer(
            [
                ("numbers", Scores(ranks), numbers),
                ("gaps", MissingIndicator(features="all"), gappy),
                ("categories", one_hot, list(common)),
            ]
        )
        self.kept = _screen(self.columns.set_output(transform="default").fit_transform(X), truth)

        named = [(j, names[j]) for j in numbers]
        named += [(j, f"{names[j]} = {MISSING}") for j in gappy]
        named += [(j, f"{names[j]} = {levels[names[j]][k]}") for j in common for k in common[j]]
        self.owners = np.array([named[k][0] for k in self.kept])
        self.variables = [names[j] for j in self.owners]
        self.names = distinct_names(named[k][1] for k in self.kept)
        self.is_number = self.kept < len(numbers)

    def transform(self, X: np.ndarray) -> np.ndarray:
        parts = blocks(len(X), X.shape[1] * MOST_LEVELS, 2**23)
        return np.vstack([self.columns.transform(X[part])[:, self.kept] for part in parts])

    def decode(self, feature: int, values: np.ndarray) -> np.ndarray:
        """A feature's values in the table's own units. A flag has none, and stays as it is."""
        if not self.is_number[feature]:
            return values
        own, scores = self.columns["numbers"].knots_[self.kept[feature]]
        return np.interp(values, scores, own)


def _common(codes: np.ndarray) -> np.ndarray:
    """The commonest categories. The rest are pooled, as the rows in which no flag is set."""
    counts = np.bincount(codes.astype(int))
    most = np.clip(np.sum(counts >= RARE), 1, MOST_LEVELS)
    return np.sort(np.argsort(-counts, kind="stable")[:most])


def _screen(features: np.ndarray, truth: np.ndarray) -> np.ndarray:
    if features.shape[1] <= MOST_FEATURES:
        return np.arange(features.shape[1])
    targets = Scores().set_output(transform="default").fit_transform(truth)
    sizes = np.abs(features - features.mean(axis=0))
    correlations = [targets.T @ part / standard_units(part)[1] for part in (features, sizes)]
    strengths = np.square(correlations).sum(axis=1).max(axis=0)
    return np.sort(np.argsort(-strengths, kind="stable")[:MOST_FEATURES])
