"""explore.information"""

from typing import Any

from relviz.estimators._checks import check_choice, check_number
from relviz.explore._controls import menu, slider
from relviz.explore._explorer import Explorer, Shown
from relviz.explore._recipe import Exhibit, Progress, Recipe
from relviz.scenes._information import Profile, information_scene

SHAPES = ("ramp", "bump")


def information(
    *,
    shape: str = "ramp",
    steepness: float = 3,
    noise: float = 0.1,
    step: float = 0.5,
    controls: Shown = True,
    **view: Any,
) -> Explorer:
    """Entropy, mutual information, KL divergence and Fisher information in one dimension.

    x is standard normal, and p(c₁|x) is a "ramp" or a "bump" between `noise` and 1 − `noise`. The
    frames move x from −3 to 3, and `step` is the δ from x to the point it is compared with. `model`
    has `predict_proba(x)`, `fisher_information(x)`, `entropy` and `information`.
    """

    def build(_: Progress, shape: str, steepness: float, noise: float, step: float) -> Exhibit:
        check_choice("shape", shape, SHAPES)
        profile = Profile(
            shape,
            check_number("steepness", steepness, 0.0, 20.0),
            check_number("noise", noise, 0.001, 0.5),
        )
        return Exhibit(information_scene(profile, check_number("step", step, -6.0, 6.0)), profile)

    offered = {
        "shape": menu("Shape", SHAPES, 130),
        "steepness": slider("Steepness", (0, 0.5, 1, 2, 3, 5, 10), 230),
        "noise": slider("Noise", (0.01, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5), 195),
        "step": slider("Step δ", (-2, -1, -0.5, -0.1, 0.05, 0.1, 0.2, 0.5, 1, 2), 195),
    }
    return Explorer(Recipe(information, "", build), locals(), offered)
