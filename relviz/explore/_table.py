"""explore.table"""

import sys
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import pandas as pd

from relviz.explore._data import finished
from relviz.explore._explorer import Explorer, Shown
from relviz.explore._recipe import Exhibit, Progress, Recipe
from relviz.explore._table_sources import Source, likely_target, source
from relviz.explore._table_widget import TableExhibit, TableExplorer
from relviz.scenes._scene import Scene
from relviz.tables._analysis import Analysis
from relviz.tables._answer import analyse
from relviz.tables._layout import Header
from relviz.tables._names import Names
from relviz.tables._options import READING, Options

RESULTS = ("verdict", "real", "ranking", "decisions", "inputs")
SLOW_CELLS = 30_000  # from which the first analysis, made before the widget shows, prints progress


def table(
    data: Any = None,
    target: Names = None,
    *,
    show: str = "auto",
    across: str = "auto",
    up: str = "auto",
    drop: Names = None,
    keep: Names = None,
    numeric: Names = None,
    categorical: Names = None,
    missing: str = "fill",
    bins: int | None = None,
    min_class_size: int = 5,
    folds: str = "auto",
    max_rows: int | None = None,
    tune: bool = False,
    header: Header = "auto",
    text: Names = None,
    decimal: str | None = None,
    separator: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    random_state: int | None = 0,
    controls: Shown = True,
    **view: Any,
) -> Explorer:
    """Find which variables of a table matter for a target, where, and whether that is real.

    Parameters
    ----------
    data : path or DataFrame
        With neither, a sample shows beside an upload button.
    target : name, position from 1, pattern such as "y_*", or a list of them
        One target is explained by a relevance metric. Several give landmarks.
    show : "variables", "sections", "map" or "t-SNE"; for landmarks also "landmarks" or "errors"
    across, up : the variables of the cross-section; by default the most relevant
    drop, keep : columns to leave out; or to use although they look like identifiers, dates or text
    numeric, categorical : columns to take as numbers, or as categories
    missing : "fill" missing cells inside each fold, or "drop" their rows
    bins : how many classes to cut a numeric target into
    min_class_size : smaller classes are set aside
    folds : "shuffled", "blocks" of consecutive rows, or "auto"
    max_rows : learn from a random sample of this size
    tune : use RelevanceMetricCV, which is often more accurate and takes many times as long
    header, text, decimal, separator, encoding, sheet : as for `read_table`

    The explorer has `verdict` and `real`, and the DataFrames `scores`, `ranking`, `decisions` and
    `inputs`. One target adds `class_ranking`, `rows` and `selection`, and several add `landmarks`
    and `errors`. `save("name.html")` writes the whole report.
    """
    arguments = dict(locals())
    arguments["data"] = source(data)
    read = lru_cache(1)(Source.read)

    def load(settings: Mapping[str, Any]) -> pd.DataFrame:
        return read(settings["data"], **{name: settings[name] for name in READING})

    @lru_cache(2)
    def answer(progress: Progress, **settings: Any) -> Analysis:
        frame, wanted = load(settings), settings["target"]
        options = Options(**{k: v for k, v in settings.items() if k in vars(Options())})
        noisy = frame.size > SLOW_CELLS and answer.cache_info().misses == 1

        def report(stage: str, done: float) -> None:
            progress.stage(f"{stage}…", done)
            if noisy:
                print(f"{stage}…", file=sys.stderr)

        return analyse(frame, likely_target(frame) if wanted is None else wanted, options, report)

    @lru_cache(6)
    def draw(analysis: Analysis, show: str, *plane: str) -> Scene:
        return analysis.scene(show, plane)

    def build(progress: Progress, show: str, across: str, up: str, **settings: Any) -> Exhibit:
        analysis = answer(progress, **settings)
        views = list(analysis.views)
        if show not in ("auto", *views):
            raise ValueError(f"show must be one of {views} for this table, not {show!r}.")
        show = views[0] if show == "auto" else show
        progress.stage("Drawing…", 0.9)
        scene = draw(analysis, show, *(across, up) * (show == "sections"))
        extras = {name: getattr(analysis, name) for name in RESULTS} | analysis.results
        return TableExhibit(
            scene, finished(analysis.model, analysis.inputs), extras, analysis=analysis, show=show
        )

    for name in ("target", "drop", "keep", "numeric", "categorical", "text"):
        if isinstance(arguments[name], pd.Series | pd.DataFrame):
            raise ValueError(f"{name} takes names of columns of data, not their values.")
        if isinstance(arguments[name], pd.Index | set):
            arguments[name] = list(arguments[name])
    return TableExplorer(Recipe(table, "", build), arguments, load)
