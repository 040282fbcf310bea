"""explore.training"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from relviz.datasets import Spirals, Torus, World
from relviz.equations import Array
from relviz.explore import _relevance as shared
from relviz.explore._base import (
    NEW_SEED,
    Action,
    Exhibit,
    Gesture,
    Run,
    Settings,
    Slider,
    explorer,
)
from relviz.explore._relevance import Probe
from relviz.explore._training._replay import replays
from relviz.explore._training._scene import SLICES, Stage
from relviz.metric import Metric, RelevanceMetric
from relviz.plot import Scene
from relviz.slices import Field, Rows, Slice, measure

RECORD = (*range(30), *np.geomspace(30, 100_000, 32).astype(int).tolist())
WITHOUT_RATE = ("batch", "likelihood")


@explorer(
    controls={
        "world": shared.DATA,
        "rule": shared.RULE,
        "random_state": NEW_SEED,
        "n_neurons": shared.NEURONS,
        "sigma": shared.SIGMA,
        "learning_rate": Slider("Rate α", 0.005, 0.5, log=True),
        "weight_decay": shared.DECAY,
        "init": Action("Undo moves", lambda view: {"init": None}),
    },
    front=("world", "rule", "random_state"),
    data=("X", "y"),
    presets=shared.PRESETS,
    resets={
        "world": ["init", "probe"],
        "n_neurons": ["init"],
        "random_state": ["init"],
        "rule": ["learning_rate"],
    },
)
def training(
    run: Run,
    X: ArrayLike | None = None,
    y: ArrayLike | None = None,
    *,
    world: str | World = "cylinder",
    rule: str | Callable[..., ArrayLike] = "online",
    n_neurons: int | str = "auto",
    sigma: float | str = "auto",
    learning_rate: float | str = "auto",
    weight_decay: float | str = "auto",
    n_samples: int = 10_000,
    shuffle: bool = False,
    random_state: int = 0,
    init: ArrayLike | None = None,
    probe: Probe | None = None,
) -> Exhibit:
    """Watch neurons learn the classes, and drag their centres.

    A frame is the next recorded state in which a centre has moved 0.03 standard deviations. Above
    three variables, those that best part the classes are shown. A centre beyond the picture is
    drawn at its edge.

    Parameters
    ----------
    X, y : array or DataFrame of shape (rows, variables), and a class for each row
        Your own data, of which a quarter of each class is held out. None draws rows from `world`.
    world : str or datasets.World
    rule : "online", "batch", "likelihood", "paper" or a function
        A function takes the place of `equations.online_update`, and is shown beside the right rule.
        Weight decay acts on both, unless the function moves nothing.
    n_neurons : int or "auto"
        "auto" is 32 for the torus and the spirals, and otherwise as in `RelevanceMetric`.
    sigma : float or "auto"
        In a standard normal world of up to three variables, "auto" is the paper's 0.5 under every
        rule but "likelihood". Otherwise it is as in `RelevanceMetric`.
    learning_rate, weight_decay : float or "auto"
        As in `RelevanceMetric`. "batch" and "likelihood" have no learning rate.
    n_samples : int
        The number of rows to draw from the world, or the most of yours to use.
    shuffle : bool
        Permute the labels, so that there is nothing to learn.
    random_state : int
    init : array of shape (neurons, variables), or None
        The centres to start from; a drag sets it. The run keeps the σ and the axes of the run
        that starts from k-means.
    probe : one or two points (across, up), or None
        A third number, 1, puts a point on the slice from the side.
    preset : str or None
        "the rule as printed", "no weight decay", "σ too small" or "σ too large".
    controls : bool or list of str
        Whether to offer controls, or the names of the only ones to offer.
    **view
        `frame`, `details`, `glyph`, `azimuth` and `elevation`.

    Returns
    -------
    Explorer
        Its `model` is the trained `RelevanceMetric`, and `model.at(k)` is the metric at frame k.

    Examples
    --------
    >>> from relviz import explore
    >>> view = explore.training(rule="batch", n_samples=1000)
    >>> view.model.centers_.shape
    (8, 3)
    >>> bool(view.model.information_ > view.model.at(0).information_)
    True
    """
    rows = shared.get_rows(run, X, y, world, n_samples, shuffle, random_state)
    probe = shared.check_probe(probe)
    settings: Settings = {
        "n_neurons": n_neurons,
        "sigma": sigma,
        "learning_rate": learning_rate,
        "weight_decay": weight_decay,
        "random_state": random_state,
    }
    right_rule = "online" if callable(rule) else rule
    model = run.keep(_fit, run, rows, right_rule, **settings)
    variables = run.keep(_variables, rows, model)
    if init is not None:  # moving a centre changes neither the axes nor the width
        settings |= {"init": init, "sigma": model.sigma_}
        model = run.keep(_fit, run, rows, right_rule, **settings)
    models, error = [model], ""
    if callable(rule):
        try:
            models.insert(0, run.keep(_fit, run, rows, rule, **settings))
        except ValueError as fault:
            error = str(fault)
    runs = run.keep(replays, rows, *models)
    ours = runs[0]
    fields = run.keep(_fields, rows, variables, ours.metrics)
    draw = run.keep(Stage, runs, variables, fields).picture

    def dragged(gesture: Gesture) -> Array:
        """The centres of the frame on show, with the one in hand where the pointer is."""
        planes = dict(zip(SLICES, (field.cut.plane for field in fields), strict=False))
        centres, shown = ours.centres[gesture.frame], list(planes.get(gesture.panel, variables))
        centres[gesture.index, shown] = np.clip(gesture.point, *rows.limits[shown].T)
        return centres

    def respond(gesture: Gesture) -> Settings:
        if gesture.key == "centre":
            moved = [rows.rounded(centre, range(len(centre))) for centre in dragged(gesture)]
            return {"init": moved, "frame": 0}
        k = int(gesture.panel == SLICES[1])
        return {"probe": shared.moved_probe(probe, gesture, fields[k].cut, k)}

    def preview(gesture: Gesture) -> Scene:
        if gesture.key != "centre":
            found = shared.run_probe(fields, respond(gesture)["probe"], gesture.frame)
            return draw(ours, fields, found)
        moved = ours.moved(gesture.frame, dragged(gesture))
        now = _fields(rows, variables, [moved.metrics[gesture.frame]])
        return draw(moved, now, shared.run_probe(now, probe))

    return Exhibit(
        draw(ours, fields, shared.run_probe(fields, probe)),
        ours.model,
        controls={"n_neurons": replace(shared.NEURONS, auto=len(model.centers_))},
        idle={"world": not rows.world, "learning_rate": rule in WITHOUT_RATE, "init": not init},
        respond=respond,
        preview=preview,
        error=error,
        reach=100,
    )


def _fit(
    run: Run, rows: Rows, rule: str | Callable[..., ArrayLike], **settings: Any
) -> RelevanceMetric:
    winding = isinstance(rows.truth, Torus | Spirals)
    if winding and settings["n_neurons"] == "auto" and "init" not in settings:
        settings["n_neurons"] = shared.NEURONS.high  # the usual number cannot follow such borders
    report = run.stage("Training the neurons…", 0, 0.5)
    model = shared.fit_network(report, rows, rule, record=RECORD, **settings)
    if callable(rule) and model.weight_decay and model.history_:
        updates = filter(None, model.history_.updates or ())
        if all(np.array_equal(update.before, update.after) for update in updates):
            # Weight decay opposes a rule's moves. With none to oppose, it would be all there is.
            return _fit(run, rows, rule, **settings | {"weight_decay": 0})
    return model


def _variables(rows: Rows, model: RelevanceMetric) -> list[int]:
    """The variables to show: those that truly matter, or else that part the classes.

    Where classes lie far apart, J is nearly zero at every row and ranks poorly. So the share of a
    variable's variance that lies between the classes is added to its relevance.
    """
    if not rows.is_wide:
        return list(range(len(rows.names)))
    if rows.truth:
        return shared.ranked(rows.truth.feature_importances_)[:3]
    class_means = pd.DataFrame(rows.X / rows.unit).groupby(rows.y).transform("mean")
    return shared.ranked(class_means.var().to_numpy() + model.feature_importances_)[:3]


def _fields(rows: Rows, variables: Sequence[int], metrics: Sequence[Metric]) -> list[Field]:
    """The slices from above and from the side, with a frame for each metric."""
    cuts = (Slice(rows, (variables[0], other)) for other in variables[1:])
    return [measure(metrics, [cut], 11, 28) for cut in cuts]
