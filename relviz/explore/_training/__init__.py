"""explore.training"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from relviz.datasets import Spirals, Torus, World
from relviz.equations import Array
from relviz.explore import _relevance as shared
from relviz.explore._base import (
    NEW_SEED,
    Action,
    Control,
    Exhibit,
    Gesture,
    Run,
    Settings,
    Slider,
    explorer,
)
from relviz.explore._relevance import Probe
from relviz.explore._training._replay import Replay, replays
from relviz.explore._training._scene import SLICES, picture
from relviz.metric import RelevanceMetric
from relviz.plot import Layer, Scene, Shapes
from relviz.slices import Field, Rows, Slice, measure

RECORD = (*range(30), *np.geomspace(30, 100_000, 48).astype(int).tolist())
WITHOUT_RATE = ("batch", "likelihood")


def _revise(settings: Settings, changes: Settings) -> Settings:
    """A change takes with it the settings that it leaves with no meaning."""
    resets: Settings = {}
    if {"world", "n_neurons", "random_state"} & set(changes):
        resets["init"] = None
    if "world" in changes:
        resets["probe"] = None
    if changes.get("rule") in WITHOUT_RATE:
        resets["learning_rate"] = "auto"
    return resets | changes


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
    revise=_revise,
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
    runs = run.keep(replays, rows, variables, *models)
    ours, ground = runs[0], run.keep(_ground, rows, variables)
    fields = run.keep(_fields, ours, variables)
    scale = max(field.scale(-1) for field in fields)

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
            return picture(runs, variables, ground, fields, scale, found)
        moved = ours.moved(gesture.frame, dragged(gesture))
        now = _fields(moved, variables, gesture.frame)
        found = shared.run_probe(now, probe)
        return picture([moved, *runs[1:]], variables, ground, now, scale, found)

    offered = {"world": rows.world, "learning_rate": rule not in WITHOUT_RATE, "init": init}
    controls: dict[str, Control | None] = {name: None for name in offered if not offered[name]}
    controls["n_neurons"] = replace(shared.NEURONS, auto=len(model.centers_))
    scene = picture(runs, variables, ground, fields, scale, shared.run_probe(fields, probe))
    return Exhibit(
        scene, ours.model, {}, controls, respond=respond, preview=preview, error=error, reach=100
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
    if rows.truth:
        return shared.most_relevant(rows.truth.feature_importances_)
    members = np.eye(len(rows.labels))[rows.y]
    sums = members.T @ (rows.X - rows.X.mean(axis=0)) / rows.unit
    between = 1 / members.sum(axis=0).clip(1) @ sums**2 / len(rows.X)
    return shared.most_relevant(between + model.feature_importances_)


def _ground(rows: Rows, variables: Sequence[int]) -> list[Layer]:
    """The rows and the true border, and in a ball of rows the sheet that is seen from above."""
    layers = [rows.dots(variables, 500), *shared.border(rows, variables)]
    if len(variables) == 2 or rows.fades:
        return layers
    cut, turn = Slice(rows, tuple(variables[:2])), np.linspace(0, 2 * np.pi, 48)
    rim = cut.limits.mean(axis=1) + cut.span / 2 * np.c_[np.cos(turn), np.sin(turn)]
    return [Shapes(cut.lift(rim)[:, variables], "faint", 0.2, name="sheet"), *layers]


def _fields(replay: Replay, variables: Sequence[int], frame: int | None = None) -> list[Field]:
    """The slices from above and from the side, at one frame or at all."""
    metrics = [state.metric for state in replay.states]
    metrics = metrics if frame is None else [metrics[frame]]
    cuts = (Slice(replay.rows, (variables[0], other)) for other in variables[1:])
    return [measure(metrics, [cut], 11, 28) for cut in cuts]
