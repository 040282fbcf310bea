"""explore.warp"""

from typing import Any

from relviz.estimators._metric import RelevanceMetric
from relviz.explore._controls import new_seed
from relviz.explore._data import Worlds
from relviz.explore._explorer import Explorer, Shown
from relviz.explore._recipe import Exhibit, Progress, Recipe
from relviz.scenes._warp import Warped, warp_scene

LEARNED_AT = (0, 0.5, 1)
N_NEURONS = 16  # twice the usual, since a warped border has more bends


def warp(
    *,
    world: str = "cylinder",
    n_samples: int = 5000,
    random_state: int | None = 0,
    controls: Shown = True,
    **view: Any,
) -> Explorer:
    """Bend the inputs smoothly, and see that lengths in the relevance metric stay as they were.

    The frames raise the warp from none to full. The true metric is exactly invariant. Metrics
    learned from `n_samples` warped rows are nearly so, and `model` is the one at full warp. `view`
    takes `frame` and `glyph`.
    """
    data = Worlds()

    def build(progress: Progress, world: str, n_samples: int, random_state: int) -> Exhibit:
        study, learned = data.study(world, n_samples, False, random_state), {}
        for strength in LEARNED_AT:
            progress.stage("Learning from the warped rows…", 0.8 * strength)
            model = RelevanceMetric(n_neurons=N_NEURONS, random_state=random_state)
            learned[strength] = model.fit(Warped(study.truth, strength).forward(study.X), study.y)
        return Exhibit(warp_scene(study.truth, learned), model)

    return Explorer(Recipe(warp, "", build), locals(), {**data.controls, "random_state": new_seed})
