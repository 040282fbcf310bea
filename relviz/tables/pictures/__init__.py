"""The scenes of an analysis. Each states the finding, so that a saved picture cannot mislead."""

from relviz.tables.pictures._finding import Finding
from relviz.tables.pictures._outputs import errors, sweep
from relviz.tables.pictures._ranking import ranking
from relviz.tables.pictures._rows import Rows, som, tsne
from relviz.tables.pictures._sections import Space, sections

__all__ = ["Finding", "Rows", "Space", "errors", "ranking", "sections", "som", "sweep", "tsne"]
