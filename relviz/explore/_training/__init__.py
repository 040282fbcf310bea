"""explore.training"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from relviz.equations import Array
from relviz.explore import _relevance as shared
from relviz.explore._base import NEW_SEED, Action, Exhibit, Gesture, Run, Slider, explorer
from relviz.explore._relevance import Field, Rows, Slice
from relviz.explore._training._replay import Replay, replays
from relviz.explore._training._scene import SLICES, picture
from relviz.metric import RULES, RelevanceMetric
from relviz.plot import Layer, Scene, Shapes

MANY = 32  # neurons, for a world whose border is beyond the usual number
RECORD = (*range(30), *np.geomspace(30, 100_000, 48).astype(int).tolist())


def _has_rate(rule: Any) -> bool:
    return not isinstance(rule, str) or rule not in RULES or "learning_rate" in RULES[rule].settings


def _revise(settings: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    """A change takes with it the settings that it leaves with no meaning."""
    resets: dict[str, Any] = {}
    if {"world", "n_neurons", "random_state"} & set(changes):
        resets["init"] = None
    if "world" in changes:
        resets["probe"] = None
    if not _has_rate(changes.get("rule")):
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
    X: Any = None,
    y: Any = None,
    *,
    world: Any = "cylinder",
    rule: str | Callable[..., Any] = "online",
    n_neurons: int | str = "auto",
    sigma: float | str = "auto",
    learning_rate: float | str = "auto",
    weight_decay: float | str = "auto",
    n_samples: int = 10_000,
    shuffle: bool = False,
    random_state: Any = 0,
    init: Any = None,
    probe: Any = None,
) -> Exhibit:
    """Watch neurons learn the classes, and drag their centres.

    With no data it trains a `RelevanceMetric` on `n_samples` rows of `world`, a name or any
    `datasets.World`. With X and y it holds a quarter of the rows out. `shuffle` permutes the
    labels. A function as `rule` takes the place of `equations.online_update`, and is shown beside
    the right rule. `init` has the centres to start from, and `probe` one or two points of a slice.
    The other settings are the estimator's. The view takes `frame`, `details`, `glyph`, `azimuth`
    and `elevation`.
    """
    rows = shared.get_rows(run, X, y, world, n_samples, shuffle, random_state)
    variables = run.keep(_variables, rows, random_state)
    probe = shared.check_probe(probe, len(variables) - 1)
    settings = {
        "n_neurons": n_neurons,
        "learning_rate": learning_rate,
        "weight_decay": weight_decay,
    }
    runs, error = run.keep(_train, run, rows, rule, random_state, sigma, init, **settings)
    ours, ground = runs[0], run.keep(_ground, rows, variables)
    fields = run.keep(_fields, rows, variables, ours.states)
    scale = max(field.scale(-1) for field in fields)

    def dragged(gesture: Gesture) -> Array:
        planes = dict(zip(SLICES, (field.cut.plane for field in fields), strict=False))
        centres = ours.states[gesture.frame].centers_.copy()
        shown = list(planes.get(gesture.panel, variables))
        centres[gesture.index, shown] = np.clip(gesture.point, *rows.limits[shown].T)
        return centres

    def respond(gesture: Gesture) -> dict[str, Any]:
        if gesture.key == "centre":
            decimals = (3 - np.floor(np.log10(rows.unit))).astype(int).tolist()
            moved = tuple(tuple(map(round, w, decimals)) for w in dragged(gesture).tolist())
            return {"init": moved, "frame": 0}
        k = int(gesture.panel == SLICES[1])
        return {"probe": shared.moved_probe(probe, gesture, fields[k].cut, k)}

    def preview(gesture: Gesture) -> Scene:
        if gesture.key != "centre":
            found = shared.survey(fields, respond(gesture)["probe"], gesture.frame)
            return picture(runs, variables, ground, fields, scale, found)
        moved = ours.moved(gesture.frame, dragged(gesture))
        now = _fields(rows, variables, [moved.states[gesture.frame]])
        return picture([moved, *runs[1:]], variables, ground, now, scale, shared.survey(now, probe))

    hidden = {"learning_rate": not _has_rate(rule), "init": init is None}
    controls = ({} if rows.world else {"world": None}) | {
        name: None for name, hide in hidden.items() if hide
    }
    controls["n_neurons"] = replace(shared.NEURONS, auto=len(ours.model.centers_))
    return Exhibit(
        picture(runs, variables, ground, fields, scale, shared.survey(fields, probe)),
        ours.model,
        controls=controls,
        respond=respond,
        preview=preview,
        error=error,
        reach=100,
    )


def _train(
    run: Run, rows: Rows, rule: Any, seed: int, sigma: Any, init: Any, **settings: Any
) -> tuple[list[Replay], str]:
    """The rule's run, then the right rule's if it is the student's; and what went wrong in it."""
    right, report = "online" if callable(rule) else rule, run.stage("Training the neurons…", 0, 0.5)

    def fit(rule: Any, **more: Any) -> RelevanceMetric:
        return shared.fit_network(report, rows, rule, seed, **(settings | more))

    usual = init is None and sigma == settings["n_neurons"] == settings["weight_decay"] == "auto"
    if init is not None and sigma == "auto":  # moving a centre must not change the width
        sigma = fit(right, n_neurons=max(2, len(np.atleast_2d(init))), n_iter=1).sigma_
    settings |= {"sigma": sigma, "init": init, "record": RECORD}
    models, error = [fit(right)], ""
    roomy = rule != "paper" and len(rows.X) >= 30 * MANY
    if usual and roomy and rows.truth and not shared.no_pattern(rows):
        few = shared.judge(models[0], rows)
        if not few.found or (len(rows.names) == 2 and few.skill < 0.9):
            wider = fit(right, n_neurons=MANY)
            models = [wider] if shared.judge(wider, rows).skill > few.skill + 0.1 else models
    if callable(rule):
        report = run.stage("Running your rule…")
        try:
            models.insert(0, fit(rule, n_neurons=len(models[0].centers_)))
        except ValueError as fault:
            error = str(fault)
    return replays(rows, run.keep(_variables, rows, seed), *models), error


def _variables(rows: Rows, seed: int) -> tuple[int, ...]:
    """The likelihood rule ranks variables best, and keeps the axes still as settings change."""
    if len(rows.names) <= 3:
        return tuple(range(len(rows.names)))
    ranker = rows.truth or RelevanceMetric(random_state=seed).fit(rows.X[:3000], rows.y[:3000])
    return tuple(shared.most_relevant(ranker.feature_importances_))


def _ground(rows: Rows, variables: tuple[int, ...]) -> list[Layer]:
    """The rows and the true border, with the sheet on which the slice from above lies."""
    layers = [rows.dots(variables, 500), *shared.border(rows, variables, named=True)]
    if len(variables) == 2 or rows.fades:
        return layers
    cut, turn = Slice(rows, (variables[0], variables[1])), np.linspace(0, 2 * np.pi, 48)
    rim = cut.limits.mean(axis=1) + 0.48 * cut.span * np.column_stack([np.cos(turn), np.sin(turn)])
    sheet = Shapes(cut.lift(rim)[:, variables], "faint", 0.2, name="sheet")
    return [sheet, *layers]


def _fields(rows: Rows, variables: tuple[int, ...], states: Sequence[Any]) -> list[Field]:
    first, *others = variables
    return [shared.measure(states, [Slice(rows, (first, other))], 11, 28) for other in others]
