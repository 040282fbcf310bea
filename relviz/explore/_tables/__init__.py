"""explore.table: which columns of a table matter, and whether the pattern is real."""

from collections.abc import Iterable
from copy import copy
from functools import partial
from typing import Any, NoReturn
from warnings import warn

from relviz import plot, tables
from relviz.explore._base import Control, Exhibit, Explorer, Live, Run, Settings, explorer
from relviz.explore._tables._controls import (
    CONTROLS,
    column_controls,
    file_controls,
    likely_target,
    view_controls,
)
from relviz.explore._tables._sources import Upload, load, source
from relviz.tables import reading
from relviz.tables.reading import Names

OF_TARGET = ["show", "across", "up", "bins"]
OF_COLUMNS = ["target", "drop", "keep", "numeric", "categorical", "text", "groups", *OF_TARGET]
OF_TABLE = ["missing", "min_class_size", "folds", "max_rows", "tune", *reading.READING, *OF_COLUMNS]
# Settings that spoke of the old table, columns or target go back to their defaults.
RESETS = {
    "data": OF_TABLE,
    **dict.fromkeys(["sheet", "header", "separator", "encoding"], OF_COLUMNS),
    **dict.fromkeys(["drop", "groups"], ("across", "up")),
    **dict.fromkeys(["across", "up"], ("show",)),
    "target": OF_TARGET,
}


def _swap_axes(settings: Settings, changes: Settings) -> Settings:
    """An axis that takes the other's variable hands it its own."""
    for side, other in ("across", "up"), ("up", "across"):
        if changes.get(side) == settings[other] != "auto":
            return {other: settings[side], **changes}
    return changes


@explorer(controls=CONTROLS, front=("data", "target", "show"), resets=RESETS, revise=_swap_axes)
def table(
    run: Run,
    data: "reading.Source | None" = None,
    target: Names = None,
    *,
    show: str = "auto",
    across: str = "auto",
    up: str = "auto",
    drop: Names = None,
    keep: Names = None,
    numeric: Names = None,
    categorical: Names = None,
    groups: Names = None,
    missing: str = "fill",
    bins: int | None = None,
    min_class_size: int = 5,
    folds: str = "auto",
    max_rows: int | None = None,
    tune: bool = False,
    header: int | Iterable[int] | str | None = "auto",
    text: Names = None,
    decimal: str | None = None,
    separator: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    random_state: int | None = 0,
) -> Exhibit:
    """Find which variables of a table matter for a target, where, and whether that is real.

    Parameters
    ----------
    data : path, or pandas or polars DataFrame
        With neither, a sample shows beside an Upload button.
    target : name, position from 1, pattern such as "y_*", or a list of them
        One target is explained by a metric. Several give landmarks, and "*" gives the few columns
        from which all the others can be rebuilt.
    show : str
        "variables", "sections", "map" or "t-SNE"; for several targets, "landmarks", "errors" or
        "variables".
    across, up : str
        The axes of the cross-section; by default the most relevant variables.
    drop, keep : columns
        To leave out; and to use although they are dates, row numbers, or text that seldom repeats.
    numeric, categorical : columns
        To take as numbers, and as categories. By default a numeric target holds classes if it has
        at most 30 whole values, and at least as many rows as the square of their number.
    groups : column, level of the index, or "none"
        Rows with the same value there are held out and shuffled together. By default, that is the
        repeating column within whose values the target is fixed, if there is one.
    missing : "fill" or "drop"
        With "fill", a missing number counts as a middling one, and a column with three gaps or
        more gets a flag for them. "drop" sets those rows aside.
    bins : int
        How many bins colour a quantity. It makes any numeric target a quantity.
    min_class_size : int
        Smaller classes are set aside.
    folds : "auto", "shuffled" or "blocks"
        "auto" holds out blocks of consecutive rows if residuals follow on from row to row.
    max_rows : int
        Learn from a random sample of this size. By default it is 20,000, or down to 2,000 for a
        table with many columns, categories or classes.
    tune : bool
        Learn classes with RelevanceMetricCV, which takes many times as long.
    header, text, decimal, separator, encoding, sheet
        As for `read_table`.
    random_state : int or None
        Sets the sample, the folds and the fits.

    Returns
    -------
    Explorer
        It has `verdict`, `real`, `p_value` and `predict`, and the DataFrames `scores`, `quality`,
        `ranking`, `decisions`, `inputs` and `rows`. One target adds `class_ranking`, `selection`
        and `predict_proba`, and several add `landmarks` and `errors`. `save("name.html")` writes
        the whole report.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> answer = table(load_iris(as_frame=True).frame, target="target")
    >>> answer.real, answer.ranking.index[0][:5]
    (True, 'petal')
    """
    columns = drop, keep, numeric, categorical, groups
    options = missing, bins, min_class_size, folds, max_rows, tune, random_state
    found, controls = run.keep(source, data), dict[str, Control]()
    try:
        run.stage("Reading the table…")
        if isinstance(found, reading.File):
            controls |= file_controls(found, run.keep(reading.sheet_names, found))
        loaded = run.keep(load, found, header, numeric, text, decimal, separator, encoding, sheet)
        wanted = likely_target(loaded) if target is None else target
        controls |= column_controls(loaded, target, wanted, drop)
        analysis = run.keep(_analyse, run, loaded, wanted, *columns, *options)
        run.stage("Drawing…", 0.9)
        return _answer(run, analysis, show, (across, up), controls)
    except ValueError as error:
        if not isinstance(data, Upload):
            raise
        return _no_answer(data, str(error), controls)


def _analyse(run: Run, loaded: reading.Table, target: Names, *options: Any) -> tables.Analysis:
    return tables.analyse(loaded, target, tables.Options(*options), run.stage)


def _answer(
    run: Run,
    analysis: tables.Analysis,
    show: str,
    plane: tuple[str, str],
    controls: dict[str, Control],
) -> Exhibit:
    opening = analysis.views[0]
    if plane != ("auto", "auto"):
        if "sections" in analysis.views:
            opening = "sections"
            run.keep(tables.draw, analysis, opening, plane)  # so that a wrong name is refused now
        else:
            warn("across and up have no effect with several targets.", stacklevel=2)
    shown = opening if show == "auto" else show
    extras = {name: Live(partial(_result, analysis, name)) for name in analysis.results}
    if "map" in analysis.views:
        extras["selection"] = Live(
            lambda view: analysis.table.frame.iloc[analysis.clicked(view.view)]
        )
    return Exhibit(
        run.keep(tables.draw, analysis, shown, plane),
        analysis.model,
        extras,
        controls | view_controls(analysis, show, shown),
        below=lambda view: tables.below(analysis, shown, analysis.clicked(view.view)),
        page=lambda: tables.report(analysis, plane),
    )


def _result(analysis: tables.Analysis, name: str, _: Explorer) -> object:
    """A copy, so that editing a result changes nothing in the analysis."""
    return copy(getattr(analysis, name))


def _no_answer(name: str, reason: str, controls: dict[str, Control]) -> Exhibit:
    """Stands in for an upload that failed, which stays at hand so that a control can mend it."""

    def refuse(*_: object) -> NoReturn:
        raise ValueError(f"{name} has no answer: {reason}")

    advice = "Change how it is read, with the controls below, or upload another file."
    body = plot.Label(advice, room_for="\n".join("." * 10))  # for the notice of the error
    scene = plot.Scene(f"No answer for {plot.shorten(name, 24)}", body, view={"details": True})
    extras = dict.fromkeys(tables.Analysis.results, Live(refuse))
    return Exhibit(scene, None, extras, controls, page=refuse, error=reason)
