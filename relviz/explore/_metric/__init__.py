"""explore.metric"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from numpy.typing import ArrayLike

from relviz.datasets import World
from relviz.explore import _relevance as shared
from relviz.explore._base import (
    NEW_SEED,
    Control,
    Exhibit,
    Run,
    Settings,
    Slider,
    explorer,
)
from relviz.explore._metric._scene import backgrounds, picture, summarize
from relviz.explore._relevance import Model, Probe
from relviz.fitting import check_number
from relviz.metric import FisherMetric, Metric, RelevanceMetric
from relviz.plot import Scene
from relviz.slices import Field, Slice, measure

NETWORK = {"rule": "likelihood", "n_neurons": "auto", "sigma": "auto", "weight_decay": "auto"}


@explorer(
    controls={
        "world": shared.DATA,
        "model": shared.MODEL,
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
    resets={"world": ["plane", "probe"], "plane": ["probe"], "model": list(NETWORK)},
)
def metric(
    run: Run,
    X: ArrayLike | None = None,
    y: ArrayLike | None = None,
    *,
    world: str | World = "cylinder",
    model: Model = "network",
    rule: str = "likelihood",
    n_neurons: int | str = "auto",
    sigma: float | str = "auto",
    weight_decay: float | str = "auto",
    plane: str | Sequence[str | int] = "auto",
    density: int = 17,
    n_samples: int = 10_000,
    shuffle: bool = False,
    random_state: int = 0,
    probe: Probe | None = None,
) -> Exhibit:
    """See which directions matter to a model, beside the truth where that is known.

    A segment lies along the top eigenvector of J within the slice. Its length is the root of that
    eigenvalue, in units of the slice's sides, and is cut at one and a half cells. Learned and true
    segments share one scale, unless the title says otherwise. In a world, the headline says how
    much of the true metric is found at fresh rows: 100 % if the segments are the same, and less as
    they are turned, too long or too short.

    Parameters
    ----------
    X, y : array, pandas or polars frame (rows, variables), and a class or a quantity for each row
        Your own data. None draws rows from `world`. Text, categories and gaps need a model of
        your own, which is asked only about rows of the type, names and dtypes of X.
    world : str or datasets.World
    model : str, any metric, or whatever `FisherMetric` takes
        "network", "logistic regression", "forest", "mlp", "lda", "nca" or "euclidean". An unfitted
        model learns from three quarters of your rows ("nca" from at most 600), and is scored on
        the rest; the last three are scored by their nearest neighbours. A model that is fitted,
        is a function, or has such a part gets no score, since it may have seen every row.
    rule, n_neurons, sigma, weight_decay
        The settings of "network", as in `RelevanceMetric`. They are refused with any other model.
    plane : "auto", or two variables by name or position
        Such as "xz" or ("alcohol", "auto"), where "auto" takes the most relevant number. The
        frames move the slice along the most relevant of the rest, or through its levels.
    density : int
        The number of segments along a side.
    n_samples : int
        The number of rows to draw from the world, or the most of yours to use.
    shuffle : bool
        Permute the labels, so that there is nothing to learn.
    random_state : int
    probe : one or two points (across, up) of the slice, or None
        Along a category, a place is the position of a level on the axis, from 0. A point off the
        slice goes to its edge.
    preset : str or None
        "the rule as printed", "no weight decay", "σ too small" or "σ too large".
    controls : bool or list of str
        Whether to offer controls, or the names of the only ones to offer.
    **view
        `frame`, `details` and `glyph`.

    Returns
    -------
    Explorer
        Its `model` is the fitted metric.

    Examples
    --------
    >>> from relviz import explore
    >>> view = explore.metric(plane="xz", n_samples=2000)
    >>> view.panels
    ['learned', 'true', 'relevance']
    >>> bool(view.model.feature_importances_[2] < 0.01)  # z says nothing about the class
    True
    """
    network: Settings = {
        "rule": rule,
        "n_neurons": n_neurons,
        "sigma": sigma,
        "weight_decay": weight_decay,
    }
    if model != "network" and (given := [k for k in NETWORK if network[k] != NETWORK[k]]):
        raise ValueError(f'{given[0]} is a setting of model="network", and not of {model!r}.')
    probe, density = shared.check_probe(probe), check_number("density", density, 2, 31)
    source = random_state, world, n_samples, shuffle
    rows, fitted = shared.rows_and_metric(run, X, y, model, *source, **network)
    summary = run.keep(summarize, model, fitted, rows)

    ranked = shared.by_relevance(fitted, rows)
    numbers_first = sorted(ranked, key=lambda i: i in rows.levels)
    cut = run.keep(Slice, rows, shared.plane_axes(plane, rows, numbers_first))
    hidden = [i for i in ranked if i not in cut.plane][:1]
    n_frames = 15 if isinstance(fitted, FisherMetric) else 51  # a foreign model is slow to ask
    run.stage("Measuring each slice…", 0.7)
    metrics = [fitted, rows.truth] if rows.truth else [fitted]
    fields = [run.keep(_field, m, cut, hidden, n_frames, density) for m in metrics]
    layers = run.keep(backgrounds, fields)

    def draw(probe: Probe, frame: int | None) -> Scene:
        probes = [shared.run_probe([field], probe, frame) for field in fields]
        return picture(summary, fields, layers, probes)

    controls: dict[str, Control | None] = {"plane": shared.plane_menu(rows, numbers_first)}
    if isinstance(fitted, RelevanceMetric):
        controls["n_neurons"] = replace(shared.NEURONS, auto=len(fitted.centers_))
    idle = dict.fromkeys(NETWORK, model != "network") | shared.idle_menus(rows)
    return shared.probed_exhibit(draw, probe, cut, model=fitted, controls=controls, idle=idle)


def _field(metric: Metric, cut: Slice, hidden: list[int], n_frames: int, density: int) -> Field:
    if hidden:
        return measure([metric], cut.sweep(hidden[0], n_frames), density, 30)
    return measure([metric], [cut], density, 96)
