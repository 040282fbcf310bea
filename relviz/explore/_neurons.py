"""What the explorers of a learned metric share: its controls, its presets and its fit."""

from typing import Any

from relviz.estimators._metric import RelevanceMetric
from relviz.explore._controls import menu, slider
from relviz.explore._data import Labelled, Worlds
from relviz.explore._recipe import Preset
from relviz.scenes._study import Study

MOST_ROWS = 20_000
PAPER_SIGMA = 0.5

RULE = menu("Rule", ("online", "batch", "likelihood", "paper"), 135)
NEURONS = slider("Neurons", ("auto", 2, 3, 4, 6, 8, 12, 16, 24, 32))
SIGMA = slider("σ", ("auto", 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 1, 1.5, 2, 3))
DECAY = slider("Decay", ("auto", 0, 0.001, 0.003, 0.01, 0.03, 0.1, 1))

PRESETS = {
    "the rule as printed": Preset(
        "Eq. 5 as printed draws two distinct neurons and has no decay, so it climbs a biased "
        "gradient. The centres stay spread where the labels say nothing, and J tilts with them.",
        {"rule": "paper"},
    ),
    "no weight decay": Preset(
        "With nothing to hold them, the centres fly apart. I(C;V) rises and looks better, "
        "while the metric collapses onto thin walls between flat regions.",
        {"rule": "batch", "weight_decay": 0},
    ),
    "σ too small": Preset(
        "Narrow neurons divide the space into hard cells. J is zero inside a cell and large on its "
        "border, so the metric shows where the cells end, not where the classes change.",
        {"rule": "batch", "sigma": 0.2},
    ),
    "σ too large": Preset(
        "Wide neurons all respond alike, so p(c|x) comes out nearly flat. A faint metric then says "
        "that the model is too blunt, not that the variables are irrelevant.",
        {"rule": "batch", "sigma": 1.5},
    ),
}


def fit_metric(report: Any, data: Worlds | Labelled, study: Study, **settings: Any) -> Any:
    """On a world, "auto" gives the information rules the σ that reproduces the paper's Fig. 1."""
    if isinstance(data, Worlds) and settings["rule"] != "likelihood":
        settings["sigma"] = (
            PAPER_SIGMA if settings.get("sigma", "auto") == "auto" else settings["sigma"]
        )
    return RelevanceMetric(progress=report, **settings).fit(study.X, data.labels(study))
