"""explore.row"""

from __future__ import annotations

from collections.abc import Hashable, Sequence

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, is_regressor
from sklearn.frozen import FrozenEstimator

from relviz.equations import Array
from relviz.explore import _relevance as shared
from relviz.explore._base import Exhibit, Explorer, Live, Menu, Run, Slider, explorer
from relviz.explore._images import check_images
from relviz.explore._row._example import Example, explain
from relviz.explore._row._scene import picture
from relviz.explore._row._search import Search
from relviz.fitting import check_columns, check_number
from relviz.metric import LazyFisherMetric, LinearMetric, Metric, is_fitted
from relviz.slices import Rows

EXAMPLES = 6  # rows to pick from


@explorer(
    controls={"model": Menu("Model", shared.CLASSIFIERS)},
    front=("row", "towards", "model"),
    data=("X", "y", "images"),
    resets={"row": ["pick"]},
)
def row(
    run: Run,
    X: pd.DataFrame | Array,
    y: ArrayLike,
    *,
    model: shared.Model = "network",
    row: int | str = "auto",
    towards: Hashable = None,
    images: ArrayLike | None = None,
    fixed: Sequence[str | int] | str | None = None,
    random_state: int = 0,
) -> Exhibit:
    """See what a classifier says of one row, why, and the least change that would alter it.

    A value's evidence is the factor by which it raises the odds of one class against the other,
    beside the other values of its column. In a table, the search changes as few columns as it can,
    and then by as few standard deviations, to values like those in X. It takes a bounded number of
    steps, so it can miss a smaller change. An image goes in a straight line towards the nearest one
    that the model surely gives to the rival. A change tells what sways the model, and not what
    would happen in the world.

    Parameters
    ----------
    X, y : array, pandas or polars frame (rows, variables), and a class for each row
        Text, categories and gaps need a model of your own.
    model : str, or any classifier that `FisherMetric` takes
        "network", "logistic regression", "forest" or "mlp". An unfitted model learns from three
        quarters of the rows, and the rest are held out. A fitted one is used as it is.
    row : int or "auto"
        A position in X. "auto" takes a held-out row, if there are any.
    towards : a class, or None for the next most probable
    images : the (height, width) or (height, width, 3) into which a row folds, or those images
    fixed : columns that may not change, by name or position
    random_state : int
    controls : bool or list of str
        Whether to offer controls, or the names of the only ones to offer.
    **view
        `frame`, and `pick`: which of the six rows on offer shows. The first is `row`.

    Returns
    -------
    Explorer
        Its `row` is the position on show. `changed` is the nearest row found that the model gives
        to the rival, like `X[row]` or `X.iloc[row]`, or None. `route` holds rows of X's own type,
        from the row to a rival. A Series loses a table's dtypes, so to ask a model about the
        change, use `route[-1:]`. `model` is the fitted metric.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from relviz import explore
    >>> X, y = load_iris(return_X_y=True, as_frame=True)
    >>> view = explore.row(X, y, model="logistic regression", row=70, towards=2)
    >>> view.model.predict(view.route[-1:])
    array([2])
    """
    if isinstance(model, BaseEstimator) and is_regressor(model):
        raise ValueError("explore.row needs a classifier. For a regressor, use explore.metric.")
    rows, metric = shared.rows_and_metric(run, X, y, model, random_state, most=len(X), fit=_fit)
    if isinstance(metric, LinearMetric) or not hasattr(metric, "classes_"):
        raise ValueError("explore.row needs a classifier, and this model gives no classes.")
    labels, shape = metric.classes_.tolist(), tuple[int, ...]()
    if towards not in (None, *labels):
        raise ValueError(f"towards must be one of the classes {labels}, not {towards!r}.")
    if images is not None:
        shape = np.shape(run.keep(check_images, images, X)[0])
        if np.prod(shape) != len(rows.names):
            raise ValueError(f"X must hold the images' pixels, but no row folds into {shape}.")

    run.stage("Looking for the least change…", 0.5)
    search = run.keep(Search, metric, rows, check_columns("fixed", fixed, rows.columns))
    # Held-out rows come first, and the classes take turns.
    index, classes = np.r_[rows.test_index, rows.index], pd.Series(np.r_[rows.y_test, rows.y])
    offered = index[classes.groupby(classes).cumcount().argsort(kind="stable")[:EXAMPLES]].tolist()
    first = check_number("row", row, -len(X), len(X) - 1, auto=offered[0]) % len(X)
    positions = list(dict.fromkeys([first, *offered]))[:EXAMPLES]
    rival = None if towards is None else labels.index(towards)
    examples = run.keep(explain, search, positions, rival, bool(shape))

    def picked(view: Explorer) -> Example:
        return examples[view.view.get("pick", 0)]

    def changed(view: Explorer) -> object:
        each = picked(view)
        if each.turn is None:
            return None
        route = rows.named(each.route)
        if isinstance(X, pd.DataFrame):
            return route.iloc[each.turn].rename(X.index[each.position])
        return route[each.turn]

    name, rivals = shared.model_name(model), dict(zip(search.classes, labels, strict=True))
    return Exhibit(
        picture(search, examples, name, shape),
        metric,
        extras={
            "row": Live(lambda view: picked(view).position),
            "route": Live(lambda view: rows.named(picked(view).route)),
            "changed": Live(changed),
        },
        controls={
            "row": Slider("Go to row", 0, len(X) - 1, auto=first),
            "towards": Menu("Towards", {"the runner-up": None} | rivals),
        },
        idle=shared.idle_menus(rows),
    )


def _fit(run: Run, rows: Rows, model: shared.Model, seed: int) -> Metric:
    """No J is needed here, and measuring a caller's model would take longer than the search."""
    run.stage("Fitting the model…")
    if isinstance(model, str | Metric):
        return shared.fit_model(rows, model, seed)
    if not is_fitted(model):
        return shared.fit_model(rows, LazyFisherMetric(model), seed)
    frozen = FrozenEstimator(model) if isinstance(model, BaseEstimator) else model
    return LazyFisherMetric(frozen).fit(rows.table, rows.answers)
