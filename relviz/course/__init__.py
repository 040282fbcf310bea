"""What the lessons need beside the explorers: exercises, data sets, the gallery and the site."""

from importlib import import_module
from typing import TYPE_CHECKING

from relviz.course._exercise import Exercise
from relviz.course._exercises import EXERCISES, check, hint, solution, yours
from relviz.course._predict import predict

if TYPE_CHECKING:
    from relviz.course._examples import digit_halves, digits, wine
    from relviz.course._gallery import gallery
    from relviz.course._installation import check_installation
    from relviz.course._publish import build_site, build_slides

# Loaded on first use, so that checking an exercise needs numpy alone.
_HOMES = {
    "build_site": "_publish",
    "build_slides": "_publish",
    "check_installation": "_installation",
    "digit_halves": "_examples",
    "digits": "_examples",
    "gallery": "_gallery",
    "wine": "_examples",
}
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


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'relviz.course' has no attribute {name!r}")
    return getattr(import_module(f"relviz.course.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
