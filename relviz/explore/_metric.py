"""explore.metric"""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import ipywidgets
import numpy as np
import traitlets

from relviz.estimators._checks import check_number
from relviz.explore import _neurons as neurons
from relviz.explore._controls import Control, menu, new_seed, show, slider
from relviz.explore._data import finished, source
from relviz.explore._explorer import Explorer, Shown
from relviz.explore._recipe import Exhibit, Progress, Recipe
from relviz.scenes._metric import Slices


def metric(
    X: Any = None,
    y: Any = None,
    *,
    world: str = "cylinder",
    rule: str = "likelihood",
    n_neurons: int | str = "auto",
    sigma: float | str = "auto",
    weight_decay: float | str = "auto",
    plane: str | Sequence[str | int] = "auto",
    density: int = 17,
    n_samples: int = 10_000,
    shuffle: bool = False,
    random_state: int | None = 0,
    preset: str | None = None,
    controls: Shown = True,
    **view: Any,
) -> Explorer:
    """Slice through a learned metric, beside the true one where that is known.

    `plane` is two variables, by name or position, such as "xz" or ("alcohol", "auto"); "auto"
    takes the most relevant, or xy in a world. `density` is the number of segments along a side.
    The frames move the slice along the most relevant of the other variables. `view` takes
    `frame`, `glyph` and `probe`.
    """
    data = source(X, y, neurons.MOST_ROWS)

    @lru_cache(4)
    def fit(progress: Progress, world: str, n_samples: int, shuffle: bool, **settings: Any) -> Any:
        study = data.study(world, n_samples, shuffle, settings["random_state"], hold_out=False)
        return neurons.fit_metric(
            progress.stage("Training the neurons…", 0, 0.5), data, study, **settings
        ), study

    def build(progress: Progress, plane: Any, density: int, **settings: Any) -> Exhibit:
        wanted = _variables(plane, data.names)
        if wanted[0] == wanted[1] is not None:
            raise ValueError(f"A plane needs two different variables, not {plane[0]!r} twice.")
        check_number("density", density, 2, 31)
        model, study = fit(progress, **settings)
        progress.stage("Measuring each slice…", 0.5)
        ranked = range(3) if X is None else np.argsort(-model.feature_importances_).tolist()
        spare = (variable for variable in ranked if variable not in wanted)
        across, up = (next(spare) if variable is None else variable for variable in wanted)
        shown = Slices(model, study, (across, up), density)
        return Exhibit(shown.scene, finished(model, X), probe=shown.probe)

    planes = menu("Plane", {"xy": "auto", "xz": "xz", "yz": "yz"}, 110)
    offered = {
        **data.controls,
        "rule": neurons.RULE,
        "plane": planes if X is None else _plane_menus(data.names),
        "random_state": new_seed,
        "n_neurons": neurons.NEURONS,
        "sigma": neurons.SIGMA,
        "weight_decay": neurons.DECAY,
        "density": slider("Density", (7, 9, 13, 17, 21, 25, 31)),
    }
    return Explorer(Recipe(metric, data.arguments, build, neurons.PRESETS), locals(), offered)


def _variables(plane: Any, names: Sequence[str]) -> list[int | None]:
    """The plane's two variables as positions, with None for "auto"."""
    pair = ("auto", "auto") if plane == "auto" else plane
    known: dict[Any, int | None] = {"auto": None, **{k: k for k in range(len(names))}}
    known |= {name: k for k, name in enumerate(names)}
    if not isinstance(pair, str | tuple) or len(pair) != 2 or not all(v in known for v in pair):
        raise ValueError(f"plane must be two of the variables {list(names)[:30]}, not {plane!r}.")
    return [known[variable] for variable in pair]


class _PlaneMenus(ipywidgets.HBox):
    value = traitlets.Any()


def _plane_menus(names: Sequence[str]) -> Control:
    """Two dropdowns that act as one control."""
    options = {"auto": "auto"} | {name: name for name in names}

    def make(value: Any) -> Any:
        box = _PlaneMenus([menu(label, options, 162)("auto") for label in ("Across", "Up")])

        def spread(_: Any) -> None:
            with (
                box.children[0].hold_trait_notifications(),
                box.children[1].hold_trait_notifications(),
            ):
                for dropdown, k in zip(box.children, _variables(box.value, names), strict=True):
                    show(dropdown, "auto" if k is None else names[k])

        def gather(_: Any) -> None:
            box.value = tuple(dropdown.value for dropdown in box.children)

        box.observe(spread, "value")
        box.value = value
        for dropdown in box.children:
            dropdown.observe(gather, "value")
        return box

    return make
