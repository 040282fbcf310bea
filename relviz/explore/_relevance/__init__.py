"""What the explorers of a metric share: rows, models, scores, the cloud and the probe."""

from relviz.explore._relevance._cloud import border, centre_marks, cloud
from relviz.explore._relevance._models import (
    DECAY,
    MODEL,
    MODELS,
    NEURONS,
    PRESETS,
    RULE,
    SIGMA,
    Model,
    came_fitted,
    fit_model,
    fit_network,
)
from relviz.explore._relevance._planes import by_relevance, plane_axes, plane_menu
from relviz.explore._relevance._probe import Probe, ProbeResult, check_probe, moved_probe, run_probe
from relviz.explore._relevance._rows import (
    DATA,
    check_numbers,
    get_rows,
    most_relevant,
    ranked,
    why_not_numbers,
    world_of,
)
from relviz.explore._relevance._scores import (
    beats_guessing,
    has_true_metric,
    held_out_score,
    information_kept,
    match,
)
from relviz.explore._relevance._words import doubt, facts, listed, no_pattern, useless_share

__all__ = [
    "DATA",
    "DECAY",
    "MODEL",
    "MODELS",
    "NEURONS",
    "PRESETS",
    "RULE",
    "SIGMA",
    "Model",
    "Probe",
    "ProbeResult",
    "beats_guessing",
    "border",
    "by_relevance",
    "came_fitted",
    "centre_marks",
    "check_numbers",
    "check_probe",
    "cloud",
    "doubt",
    "facts",
    "fit_model",
    "fit_network",
    "get_rows",
    "has_true_metric",
    "held_out_score",
    "information_kept",
    "listed",
    "match",
    "most_relevant",
    "moved_probe",
    "no_pattern",
    "plane_axes",
    "plane_menu",
    "ranked",
    "run_probe",
    "useless_share",
    "why_not_numbers",
    "world_of",
]
