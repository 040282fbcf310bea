"""What the lessons need beside the explorers: exercises, two data sets and the gallery."""

from relviz.course._check import check, hint, solution
from relviz.course._examples import digit_halves, wine
from relviz.course._gallery import gallery
from relviz.course._installation import check_installation

__all__ = ["check", "check_installation", "digit_halves", "gallery", "hint", "solution", "wine"]
