"""Phrases that the headlines and Details of several explorers share."""

from collections.abc import Sequence

import numpy as np

from relviz.evaluation import is_real, permutation_test
from relviz.explore._relevance._scores import held_out_predictions
from relviz.metric import Metric, RelevanceMetric
from relviz.plot import number, percent
from relviz.slices import Rows


def listed(rows: Rows, variables: Sequence[int]) -> str:
    """The names of up to three variables, or the number of more."""
    *first, last = (rows.names[i] for i in variables)
    if len(variables) > 3:
        return f"{len(variables)} variables"
    return f"{', '.join(first)} and {last}" if first else last


def no_pattern(rows: Rows) -> str:
    """Why there is nothing to find, if that is known."""
    if rows.shuffled:
        return "The labels are shuffled"
    return "The labels are coin tosses" if rows.truth and not rows.truth.information else ""


def doubt(metric: Metric, rows: Rows, name: str) -> str:
    """A headline to warn that the picture of the model of that name may be noise, if it may."""
    if why := no_pattern(rows):
        return f"{why}, so any pattern here is noise"
    if rows.world or not len(rows.X_test):
        return ""
    if is_real(permutation_test(*held_out_predictions(metric, rows))):
        return ""
    return f"{name} cannot be told from guessing, on {len(rows.X_test):,} held-out rows"


def more_or_less(share: float, other: float) -> str:
    """How one share compares with another, as far as their percentages show."""
    return "no more" if percent(share) == percent(other) else "more" if share > other else "less"


def useless_variables(rows: Rows) -> list[int]:
    """The variables that are known to have no relevance."""
    if not rows.truth:
        return []
    return np.flatnonzero(rows.truth.feature_importances_.round(4) == 0).tolist()


def facts(metric: Metric, rows: Rows) -> str:
    """What went into the picture, for Details."""
    sentences = [rows.origin]
    if rows.is_wide:
        sentences.append("Other variables are held at their means or commonest levels.")
    if isinstance(metric, RelevanceMetric):
        neurons, sigma = len(metric.centers_), number(metric.sigma_, 2)
        sentences.append(f"{neurons} neurons, with σ = {sigma} sd.")
    return " ".join(sentences)
