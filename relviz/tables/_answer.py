"""From a table to its analysis."""

from sklearn import config_context

from relviz.tables._analysis import Analysis, Progress
from relviz.tables._options import Options
from relviz.tables._outputs import LandmarkAnalysis
from relviz.tables._prepare import prepare
from relviz.tables._relevance import RelevanceAnalysis
from relviz.tables.reading import Names, Table


def analyse(
    table: Table, target: Names, options: Options | None = None, progress: Progress | None = None
) -> Analysis:
    """The relevance of the other columns for one target, or the landmarks among several."""
    problem = prepare(table, target, options := options or Options())
    kind = LandmarkAnalysis if problem.classes is None else RelevanceAnalysis
    with config_context(skip_parameter_validation=True):  # which is slower than a small tree
        return kind(problem, options, progress or (lambda stage, done: None))
