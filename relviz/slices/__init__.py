"""A metric on a plane through the rows, for the explorers and the tables alike."""

from relviz.slices._field import GLYPHS, Field, framed, measure
from relviz.slices._rows import REACH, Rows, class_names, space
from relviz.slices._sampled import on_grid
from relviz.slices._slice import Slice, with_gaps

__all__ = [
    "GLYPHS",
    "REACH",
    "Field",
    "Rows",
    "Slice",
    "class_names",
    "framed",
    "measure",
    "on_grid",
    "space",
    "with_gaps",
]
