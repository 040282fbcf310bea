"""The scenes of an analysis. Each states the verdict, so that a saved picture cannot mislead."""

from relviz.tables.pictures._landmarks import errors, sweep
from relviz.tables.pictures._ranking import ranking
from relviz.tables.pictures._rows import relevance_map, tsne
from relviz.tables.pictures._sections import sections

__all__ = ["errors", "ranking", "relevance_map", "sections", "sweep", "tsne"]
