"""What a map is asked to show: labelled rows, and the metric that their labels give."""

from dataclasses import replace
from typing import TypeAlias

import numpy as np
from sklearn.base import BaseEstimator

from relviz.explore._base import Run
from relviz.explore._relevance import MODELS, fit_model, fit_network
from relviz.fitting import check_choice
from relviz.metric import Metric
from relviz.slices import Rows

NETWORKS = {"likelihood": "likelihood", "information": "online"}  # and the rule that trains each
METRICS = {
    "likelihood": "network",
    "information": "network, online rule",
    "truth": "the truth",
} | {name: title.removeprefix("the ") for name, title in MODELS.items() if name != "network"}

MetricSetting: TypeAlias = str | Metric | BaseEstimator


def learn_metric(
    run: Run, rows: Rows, metric: MetricSetting, likeness: bool, seed: int
) -> Metric | None:
    """The metric of the training rows, or None for Euclidean distance.

    With `likeness`, the network has a larger λ, so that like things stay together within a class.
    """
    report = run.stage("Learning the metric…", 0, 0.3)
    if isinstance(metric, str):
        metric = "likelihood" if metric in ("network", "relevance") else metric
        check_choice("metric, unless it is a metric or a model,", metric, tuple(METRICS))
        if metric in NETWORKS:
            settings = {"blend": 3.0} if likeness else {}
            return fit_network(report, rows, NETWORKS[metric], seed, **settings)
        if metric == "truth" and not rows.truth:
            raise ValueError("These labels have no known true metric. Choose a learned one.")
        if metric in ("truth", "euclidean"):
            return rows.truth if metric == "truth" else None
    return fit_model(rows, metric, seed)


def in_classes(rows: Rows) -> Rows:
    """A quantity becomes two classes, cut at its median, which colour the maps."""
    if rows.classes:
        return rows
    middle, names = np.median(rows.y), ["high", "low"]
    low = np.less if middle > rows.y.min() else np.less_equal
    y, y_test = (low(values, middle).astype(int) for values in (rows.y, rows.y_test))
    return replace(rows, y=y, y_test=y_test, labels=np.array(names), classes=names)
