"""explore.metric"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, is_regressor

from relviz.explore import _relevance as shared
from relviz.explore._base import NEW_SEED, Exhibit, Gesture, Menu, Run, Slider, explorer
from relviz.explore._metric._scene import finding, grounds, picture
from relviz.explore._relevance import Field, Rows, Slice
from relviz.fitting import check_number
from relviz.metric import FisherMetric, is_fitted
from relviz.plot import Scene

NETWORK = {"rule": "likelihood", "n_neurons": "auto", "sigma": "auto", "weight_decay": "auto"}
CHECKED_ROWS = 2000
MENU_VARIABLES = 6
FAINT = 0.1  # a share of the true metric


def _revise(settings: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    """A change takes with it the settings that it leaves with no meaning."""
    resets: dict[str, Any] = {}
    if "world" in changes:
        old, new = (shared.world_of(given["world"]) for given in (settings, changes))
        if old.feature_names != new.feature_names:
            resets |= {"plane": "auto", "probe": None}
    if "plane" in changes:
        resets["probe"] = None
    if "model" in changes and changes["model"] != "network":
        resets |= NETWORK
    return resets | changes


@explorer(
    controls={
        "world": shared.DATA,
        "model": shared.MODEL,
        "plane": Menu("Plane", ("auto",)),
        "rule": shared.RULE,
        "random_state": NEW_SEED,
        "n_neurons": shared.NEURONS,
        "sigma": shared.SIGMA,
        "weight_decay": shared.DECAY,
        "density": Slider("Density", 7, 31),
    },
    front=("world", "model", "plane"),
    data=("X", "y"),
    presets=shared.PRESETS,
    revise=_revise,
)
def metric(
    run: Run,
    X: Any = None,
    y: Any = None,
    *,
    world: Any = "cylinder",
    model: Any = "network",
    rule: Any = "likelihood",
    n_neurons: int | str = "auto",
    sigma: float | str = "auto",
    weight_decay: float | str = "auto",
    plane: str | Sequence[str | int] = "auto",
    density: int = 17,
    n_samples: int = 10_000,
    shuffle: bool = False,
    random_state: Any = 0,
    probe: Any = None,
) -> Exhibit:
    """See which directions matter to a model, beside the truth where that is known.

    `model` is "network", "logistic regression", "forest", "mlp", "lda", "nca" or "euclidean"; or
    any metric, classifier or regressor, fitted or not. `rule`, `n_neurons`, `sigma` and
    `weight_decay` are the network's.

    With no data it learns from `n_samples` rows of `world`, a name or any
    `datasets.World`. `plane` is two variables, by name or position, such as "xz" or
    ("alcohol", "auto"); "auto" takes the most relevant. The frames move the slice along the next.
    `density` is the number of segments along a side, and `probe` is one or two points of the slice.
    The view takes `frame`, `details` and `glyph`.
    """
    network = {"rule": rule, "n_neurons": n_neurons, "sigma": sigma, "weight_decay": weight_decay}
    if model != "network" and (given := [k for k in NETWORK if network[k] != NETWORK[k]]):
        raise ValueError(f'{given[0]} is a setting of model="network", and not of {model!r}.')
    probe, density = shared.check_probe(probe, 2), check_number("density", density, 2, 31)
    numeric = isinstance(model, BaseEstimator) and is_regressor(model)
    source = run, X, y, world, n_samples, shuffle, random_state
    rows = shared.get_rows(*source, hold_out=False, numeric=numeric)
    fitted, verdict = run.keep(_fit, run, rows, model, random_state, **network), None
    unseen = isinstance(model, str) or not is_fitted(model)
    if rows.world:
        verdict = run.keep(shared.judge, fitted, rows)
    elif unseen and len(rows.X) >= 4 * max(len(rows.labels), 12):  # a second fit, to be scored
        trial = shared.get_rows(*source, most=CHECKED_ROWS, numeric=numeric)
        tried = run.keep(_fit, run, trial, model, random_state, **network)
        verdict = run.keep(shared.judge, tried, trial)
    importances = (rows.truth or fitted).feature_importances_.round(9)
    ranked = np.argsort(-importances, kind="stable").tolist()
    if rows.world and len(ranked) <= 3:  # in their own order, but a faint one is hidden first
        order = np.argsort(rows.world.feature_importances_ < FAINT, kind="stable").tolist()
        ranked = sorted(order[:2]) + order[2:]
    axes = _axes(plane, rows, ranked)
    hidden = tuple(i for i in ranked if i not in axes)[:1]
    cuts = run.keep(_cuts, rows, axes, hidden, 15 if isinstance(fitted, FisherMetric) else 51)
    run.stage("Measuring each slice…", 0.7)
    metrics = {"learned": fitted} | ({"true": rows.truth} if rows.truth else {})
    fields = {name: run.keep(_field, m, cuts, density) for name, m in metrics.items()}
    subject = shared.MODELS[model] if isinstance(model, str) else "your model"
    headline = f"{subject[0].upper()}{subject[1:]} {finding(fitted, rows, verdict)}"
    if why := shared.no_pattern(rows):
        headline = f"{why}, so any pattern here is noise"
    layers = run.keep(grounds, *fields.values())

    def draw(probe: shared.Places, frame: int | None = None) -> Scene:
        found = [shared.survey([field], probe, frame) for field in fields.values()]
        return picture(headline, verdict, fields, layers, found)

    def respond(gesture: Gesture) -> dict[str, Any]:
        return {"probe": shared.moved_probe(probe, gesture, cuts[0])}

    controls = {**({} if rows.world else {"world": None}), "plane": _planes(rows, ranked)}
    controls["n_neurons"] = replace(shared.NEURONS, auto=len(getattr(fitted, "centers_", ())))
    controls |= dict.fromkeys(NETWORK if model != "network" else ())
    controls |= {"model": None} if numeric else {}
    return Exhibit(
        draw(probe),
        fitted,
        controls=controls,
        respond=respond,
        preview=lambda gesture: draw(respond(gesture)["probe"], gesture.frame),
    )


def _fit(run: Run, rows: Rows, model: Any, seed: int, **network: Any) -> Any:
    report = run.stage("Fitting the model…", 0, 0.7)
    if model == "network":
        return shared.fit_network(report, rows, random_state=seed, **network)
    return shared.fit_model(rows, model, seed)


def _names(rows: Rows) -> list[str]:
    names = rows.world.feature_names if rows.world else rows.columns
    return list(map(str, rows.names if names is None else names))


def _axes(plane: Any, rows: Rows, ranked: list[int]) -> tuple[int, ...]:
    names, pair = _names(rows), ("auto", "auto") if plane == "auto" else plane
    known: dict[Any, Any] = {key: k for k, name in enumerate(names) for key in (k, name)}
    known["auto"] = None
    if not isinstance(pair, str | tuple) or len(pair) != 2 or not all(v in known for v in pair):
        raise ValueError(f"plane must be two of the variables {names[:30]}, not {plane!r}.")
    wanted = [known[variable] for variable in pair]
    if wanted[0] == wanted[1] is not None:
        raise ValueError(f"A plane needs two different variables, not {pair[0]!r} twice.")
    spare = (i for i in ranked if i not in wanted)
    return tuple(next(spare) if i is None else i for i in wanted)


def _planes(rows: Rows, ranked: list[int]) -> Menu | None:
    names = _names(rows)
    options: dict[str, Any] = {}
    for i, j in combinations(ranked[:MENU_VARIABLES], 2):
        letters = len(names[i] + names[j]) == 2
        value = names[i] + names[j] if letters else (names[i], names[j])
        label = f"{rows.names[i]}, {rows.names[j]}"
        options[label] = value if options else "auto"
    return Menu("Plane", options) if len(options) > 1 else None


def _cuts(rows: Rows, axes: Any, hidden: tuple[int, ...], n: int) -> list[Slice]:
    """Slices from one end of the hidden variable to the other. The middle one is at its median."""
    through = np.tile(rows.middle, (n if hidden else 1, 1))
    for i in hidden:
        middle = np.quantile(rows.X[:, i], 0.5, method="nearest") if rows.fades else rows.middle[i]
        low, high = middle + (rows.limits[i] - middle) * 5 / 6
        through[:, i] = np.interp(np.linspace(-1, 1, n), (-1, 0, 1), (low, middle, high))
    return [Slice(rows, axes, point, *hidden) for point in through]


def _field(model: Any, cuts: list[Slice], density: int) -> Field:
    return shared.measure([model], cuts, density, 40 if len(cuts) > 1 else 96)
