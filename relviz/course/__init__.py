"""What the lessons need beside the explorers: exercises, data sets, the gallery and the site.

Checking an exercise needs numpy alone, so a function imports any other library when it is called.
"""

from relviz.course._examples import digit_halves, digits, wine
from relviz.course._exercise import Exercise
from relviz.course._exercises import EXERCISES, check, hint, solution, yours
from relviz.course._gallery import gallery
from relviz.course._installation import check_installation
from relviz.course._predict import predict
from relviz.course._publish import build_site, build_slides

__all__ = [
    "EXERCISES",
    "Exercise",
    "build_site",
    "build_slides",
    "check",
    "check_installation",
    "digit_halves",
    "digits",
    "gallery",
    "hint",
    "predict",
    "solution",
    "wine",
    "yours",
]
