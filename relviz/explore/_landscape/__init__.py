"""explore.landscape"""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from relviz.datasets import World
from relviz.explore import _relevance as shared
from relviz.explore._base import NEW_SEED, Exhibit, Gesture, Menu, Run, explorer
from relviz.explore._landscape._scene import Land, picture
from relviz.explore._relevance import Model, Probe
from relviz.plot import Scene, camera, stacked
from relviz.slices import Slice

ENDS = (0.14, 0.44), (0.86, 0.44)  # A and B at first, as shares of the page


@explorer(
    controls={"world": shared.DATA, "random_state": NEW_SEED},
    front=("world", "uphill"),
    data=("X", "y"),
    resets={"world": ["plane", "uphill", "probe"], "plane": ["probe"]},
)
def landscape(
    run: Run,
    X: ArrayLike | None = None,
    y: ArrayLike | None = None,
    *,
    world: str | World = "cylinder",
    model: Model | None = None,
    probe: Probe | None = None,
    uphill: Hashable = None,
    plane: str | Sequence[str | int] = "auto",
    n_samples: int = 10_000,
    random_state: int = 0,
) -> Exhibit:
    """See the metric as a surface, on which changing class is climbing.

    With two classes, J + λI is exactly the surface of `equations.landscape_height`, and for a
    regressor that of f/σ over √λ. Each frame has its own λ, route and lengths. Lengths are those
    on the surface, in standard deviations: times √λ, they are the metric's. The surface is drawn
    and measured on 48 x 48 cells, which round off a border that is thinner than one of them.

    Parameters
    ----------
    X, y : array, pandas or polars frame (rows, variables), and a class or a quantity for each row
        Your own data, as in `explore.metric`. None draws rows from `world`.
    world : str or datasets.World
    model : None, or any model of `explore.metric`
        None is a world's truth, or "network" on your data. A linear metric, such as "lda", has no
        such surface, so the hill is that of its class probabilities.
    probe : the two points A and B, each (across, up), or None
        A point off the page goes to its edge.
    uphill : a class, or None for the first
        The class on the high ground. With more than two, it stands against all the rest.
    plane : "auto", or two numeric variables by name or position
        The others are held at their means or commonest levels.
    n_samples : int
        The number of rows to draw from the world, or the most of yours to use.
    random_state : int
    controls : bool or list of str
        Whether to offer controls, or the names of the only ones to offer.
    **view
        `frame`, `details`, `glyph`, `azimuth` and `elevation`.

    Returns
    -------
    Explorer
        Its `model` is the metric.

    Examples
    --------
    >>> from relviz import explore
    >>> view = explore.landscape(probe=[(-2, 0), (2, 0)], glyph="ellipses")
    >>> view.panels
    ['surface', 'page']
    """
    if len(shared.check_probe(probe)) == 1:
        raise ValueError(f"probe must be two points, A and B, not {probe!r}.")
    if model is None:
        model = run.keep(shared.world_of, world) if X is None else "network"
    rows, fitted = shared.rows_and_metric(run, X, y, model, random_state, world, n_samples)
    numbers = [i for i in shared.by_relevance(fitted, rows) if i not in rows.levels]
    axes = shared.plane_axes(plane, rows, [*numbers, *rows.levels])
    if rows.levels.keys() & axes:
        raise ValueError("A landscape lies over two numbers. For categories, use explore.metric.")
    cut, labels = run.keep(Slice, rows, axes), [None, *rows.labels.tolist()]
    if uphill not in labels:
        raise ValueError(f"uphill must be one of the classes {labels[1:]}, not {uphill!r}.")
    land = run.keep(Land, fitted, cut, 0 if uphill is None else labels.index(uphill) - 1)
    warning = run.keep(shared.doubt, fitted, rows, "The model")
    probe = probe or [cut.rows.rounded(xy, axes) for xy in cut.limits[:, 0] + ENDS * cut.span]

    def draw(probe: Probe, frame: int | None) -> Scene:
        a, b = (land.on_ground(np.array(point[:2])) for point in probe)
        hills = land.hills if frame is None else [land.hills[frame]]
        return stacked([picture(land, hill.walks(a, b), warning) for hill in hills], "frame")

    def on_page(gesture: Gesture) -> Gesture:
        if gesture.panel != "surface":
            return gesture
        ground = land.hills[gesture.frame].hit(gesture.point, camera(dict(gesture.view))[2])
        return replace(gesture, points=land.on_page(ground[None]))

    models = {name: name for name in shared.CLASSIFIERS}
    controls = {
        "uphill": Menu("Uphill", dict(zip(rows.classes, [None, *labels[2:]], strict=False))),
        "model": Menu("Model", models | {"truth" if rows.world else "network": None}),
        "plane": shared.plane_menu(rows, numbers),
    }
    idle = {"uphill": not rows.classes[2:], "random_state": isinstance(model, World)}
    idle |= shared.idle_menus(rows)
    return shared.probed_exhibit(
        draw, probe, cut, on_page, model=fitted, controls=controls, idle=idle
    )
