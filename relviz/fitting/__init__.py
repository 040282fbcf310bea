"""What all estimators share: checks, progress, all-or-nothing fits and the guard round a rule."""

from relviz.fitting._data import (
    check_classes,
    check_columns,
    check_finite,
    check_labels,
    check_rows,
    encode,
    naming_text,
    standard_units,
    testable,
    unmasked,
    usual_units,
    why_not_classes,
)
from relviz.fitting._guard import guarded
from relviz.fitting._runs import Progress, all_or_nothing, recorded, recorded_steps, reporter
from relviz.fitting._settings import (
    CACHE,
    Seed,
    blocks,
    check_choice,
    check_number,
    check_seed,
    check_size,
)

__all__ = [
    "CACHE",
    "Progress",
    "Seed",
    "all_or_nothing",
    "blocks",
    "check_choice",
    "check_classes",
    "check_columns",
    "check_finite",
    "check_labels",
    "check_number",
    "check_rows",
    "check_seed",
    "check_size",
    "encode",
    "guarded",
    "naming_text",
    "recorded",
    "recorded_steps",
    "reporter",
    "standard_units",
    "testable",
    "unmasked",
    "usual_units",
    "why_not_classes",
]
