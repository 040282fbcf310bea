"""What a map learns from: rows, and the metric that was fitted to them."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from relviz.explore import _relevance as shared
from relviz.explore._base import Run
from relviz.explore._relevance import MODELS, Rows
from relviz.fitting import check_choice
from relviz.metric import FisherMetric, Posterior

MOST_ROWS = 4000
ASKED_ROWS = 1000  # a foreign model is asked about every path, so its maps make do with these
MANY_CLASSES = 12
THINGS_BLEND = 3.0  # λ over J's mean eigenvalue: within a class, like things stay together
NETWORKS = {"likelihood": "likelihood", "information": "online"}  # and the rule that trains each
METRICS = {
    "likelihood": "network",
    "information": "network, online rule",
    "truth": "the truth",
} | {name: title.removeprefix("the ") for name, title in MODELS.items() if name != "network"}


@dataclass(frozen=True, eq=False)
class Study:
    rows: Rows
    metric: Posterior | None

    @property
    def slow(self) -> bool:
        """Whether paths cost so much that they are best found in batches, and seldom."""
        many = self.metric is not None and len(self.rows.classes) > MANY_CLASSES
        return many or isinstance(self.metric, FisherMetric)


def study(run: Run, rows: Rows, metric: Any, things: bool, seed: int) -> Study:
    fitted = _fit_metric(run, rows, metric, things, seed)
    if not rows.classes:  # a quantity colours the maps as two classes, cut at its median
        middle, names = np.median(rows.y), ["high", "low"]
        low = np.less if middle > rows.y.min() else np.less_equal
        y, y_test = (low(values, middle).astype(int) for values in (rows.y, rows.y_test))
        rows = replace(rows, y=y, y_test=y_test, labels=np.array(names), classes=names)
    if isinstance(fitted, FisherMetric) and len(rows.X) > ASKED_ROWS:
        parts = ["X", "y", "X_test", "y_test", *([] if rows.world else ["index", "test_index"])]
        fewer = {name: getattr(rows, name)[:ASKED_ROWS] for name in parts}
        rows = replace(rows, origin=f"{rows.origin} The maps saw {ASKED_ROWS:,}.", **fewer)
    return Study(rows, fitted)


def _fit_metric(run: Run, rows: Rows, metric: Any, things: bool, seed: int) -> Posterior | None:
    report = run.stage("Learning the metric…", 0, 0.3)
    if isinstance(metric, str):
        metric = "likelihood" if metric in ("network", "relevance") else metric
        check_choice("metric, unless it is a metric or a model,", metric, tuple(METRICS))
        if metric in NETWORKS:
            settings = {"blend": THINGS_BLEND} if things else {}
            if metric == "likelihood" and len(rows.X) > MOST_ROWS:
                settings["n_iter"] = 40  # on so many rows, more iterations give no better map
            return shared.fit_network(report, rows, NETWORKS[metric], seed, **settings)
        if metric == "truth" and not rows.truth:
            raise ValueError("These labels have no known true metric. Choose a learned one.")
        if metric in ("truth", "euclidean"):
            return rows.truth if metric == "truth" else None
    return shared.fit_model(rows, metric, seed)
