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
    all_there_is,
    fit_network,
    kept,
    make_model,
)
from relviz.explore._relevance._probe import (
    Places,
    Survey,
    check_probe,
    moved_probe,
    point_marks,
    slice_of,
    survey,
)
from relviz.explore._relevance._rows import DATA, Rows, get_rows, most_relevant
from relviz.explore._relevance._slices import GLYPHS, Field, Slice, framed, measure

__all__ = [
    "DATA",
    "DECAY",
    "GLYPHS",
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
    "all_there_is",
    "border",
    "centre_marks",
    "check_probe",
    "cloud",
    "fit_network",
    "framed",
    "get_rows",
    "kept",
    "make_model",
    "measure",
    "most_relevant",
    "moved_probe",
    "point_marks",
    "slice_of",
    "survey",
]
