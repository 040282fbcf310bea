"""What the explorers of a metric share: rows, models, the cloud, slices and the probe."""

from relviz.explore._relevance._cloud import border, centre_marks, cloud
from relviz.explore._relevance._models import (
    DECAY,
    MODEL,
    MODELS,
    NEURONS,
    PRESETS,
    RULE,
    SIGMA,
    fit_model,
    fit_network,
)
from relviz.explore._relevance._probe import Places, Survey, check_probe, moved_probe, survey
from relviz.explore._relevance._rows import DATA, get_rows, most_relevant, world_of
from relviz.explore._relevance._verdict import (
    IDLE,
    Verdict,
    facts,
    idle,
    judge,
    kept,
    listed,
    no_pattern,
)
from relviz.slices import GLYPHS, Field, Rows, Slice, framed, measure

information_kept = kept

__all__ = [
    "DATA",
    "DECAY",
    "GLYPHS",
    "IDLE",
    "MODEL",
    "MODELS",
    "NEURONS",
    "PRESETS",
    "RULE",
    "SIGMA",
    "Field",
    "Places",
    "Rows",
    "Slice",
    "Survey",
    "Verdict",
    "border",
    "centre_marks",
    "check_probe",
    "cloud",
    "facts",
    "fit_model",
    "fit_network",
    "framed",
    "get_rows",
    "idle",
    "information_kept",
    "judge",
    "kept",
    "listed",
    "measure",
    "most_relevant",
    "moved_probe",
    "no_pattern",
    "survey",
    "world_of",
]
