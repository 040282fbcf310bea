"""explore.table: which columns of a table matter, and whether the pattern is real."""

from functools import partial
from inspect import signature
from typing import Any, NoReturn
from warnings import warn

import pandas as pd

from relviz import plot, tables
from relviz.explore._base import Exhibit, Live, Run, explorer
from relviz.explore._tables._controls import CONTROLS, column_controls, file_controls, view_controls
from relviz.explore._tables._sources import Upload, load, source
from relviz.tables import reading
from relviz.tables.reading import Names

RESULTS = ["verdict", "real", "p_value", "scores", "quality", "ranking", "class_ranking", "rows"]
RESULTS += ["decisions", "inputs", "selection", "landmarks", "errors", "predict", "predict_proba"]
OF_COLUMNS = ("target", "drop", "keep", "numeric", "categorical", "text", "groups")
OF_TARGET = ("show", "across", "up", "bins")


def _revise(settings: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    """Settings that spoke of the old table, columns or target go back to their defaults."""
    stale: list[str] = []
    if "data" in changes:
        stale = [name for name in settings if name != "random_state"]
    elif changes.keys() & {"sheet", "header", "separator", "encoding"}:
        stale = [*OF_COLUMNS, *OF_TARGET]
    elif "target" in changes:
        stale = [*OF_TARGET]
    elif changes.keys() & {"drop", "groups"}:
        stale = ["across", "up"]
    more = {name: signature(table).parameters[name].default for name in stale}
    for side, other in ("across", "up"), ("up", "across"):
        if side in changes:
            more["show"] = "sections"
            if changes[side] == settings[other] != "auto":
                more[other] = settings[side]  # the two axes change places
    return more | changes


@explorer(controls=CONTROLS, front=("data", "target", "show"), revise=_revise)
def table(
    run: Run,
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
    groups: Names = None,
    missing: str = "fill",
    bins: int | None = None,
    min_class_size: int = 5,
    folds: str = "auto",
    max_rows: int | None = None,
    tune: bool = False,
    header: Any = "auto",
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
    data : path or DataFrame
        With neither, a sample shows beside an Upload button.
    target : name, position from 1, pattern such as "y_*", or a list of them
        One target is explained by a relevance metric. Several give landmarks, and "*" gives the
        few columns from which all the others can be rebuilt.
    show : "variables", "sections", "map" or "t-SNE"; for landmarks also "landmarks" or "errors"
    across, up : the variables of the cross-section; by default the most relevant
    drop, keep : columns to leave out; or to use although they look like identifiers, dates or text
    numeric, categorical : columns to take as numbers, or as categories
    groups : the column, such as a subject's, whose equal rows stay in one fold; or "none"
    missing : "fill" missing cells inside each fold, or "drop" their rows
    bins : how many classes to cut a numeric target into
    min_class_size : smaller classes are set aside
    folds : "shuffled", "blocks" of consecutive rows, or "auto"
    max_rows : learn from a random sample of this size
    tune : use RelevanceMetricCV, which is often more accurate and takes many times as long
    header, text, decimal, separator, encoding, sheet : as for `read_table`

    The explorer has `verdict`, `real`, `p_value` and `predict`, and the DataFrames `scores`,
    `quality`, `ranking`, `decisions`, `inputs` and `rows`. One target adds `class_ranking`,
    `selection` and `predict_proba`, and several add `landmarks` and `errors`.
    `save("name.html")` writes the whole report.
    """
    names = (target, drop, keep, numeric, categorical, text, groups)
    columns = dict(zip(OF_COLUMNS, map(_names, OF_COLUMNS, names), strict=True))
    target, text = columns.pop("target"), columns.pop("text")
    options = tables.Options(
        **columns,
        missing=missing,
        bins=bins,
        min_class_size=min_class_size,
        folds=folds,
        max_rows=max_rows,
        tune=tune,
        random_state=random_state,
    )
    how = header, options.numeric, text, decimal, separator, encoding, sheet
    found, controls = run.keep(source, data), dict[str, Any]()
    try:
        run.stage("Reading the table…")
        if isinstance(found, reading.File):
            controls |= file_controls(found, run.keep(reading.sheet_names, found))
        loaded = run.keep(load, found, **dict(zip(reading.READING, how, strict=True)))
        wanted = tables.likely_target(loaded) if target is None else target
        controls |= column_controls(loaded, target, wanted, options.drop)
        analysis = run.keep(_analyse, run, loaded, wanted, options)
        run.stage("Drawing…", 0.9)
        return _answer(analysis, show, (across, up), controls)
    except ValueError as error:
        if not isinstance(data, Upload):
            raise
        return _no_answer(data, str(error), controls)


def _names(option: str, names: Any) -> Names:
    if isinstance(names, pd.Series | pd.DataFrame):
        raise ValueError(f"{option} takes names of columns of data, not their values.")
    if isinstance(names, set):
        return tuple(sorted(names, key=str))
    return tuple(names) if isinstance(names, pd.Index) else names


def _analyse(run: Run, loaded: reading.Table, target: Names, options: Any) -> tables.Analysis:
    return tables.analyse(loaded, target, options, lambda stage, done: run.stage(f"{stage}…", done))


def _answer(analysis: tables.Analysis, show: str, plane: tuple, controls: dict) -> Exhibit:
    views, has_plane = list(analysis.views), plane != ("auto", "auto")
    if show not in ("auto", *views):
        raise ValueError(f"show must be one of {views} for this table, not {show!r}.")
    if has_plane and "sections" not in views:
        warn("across and up have no effect with several targets.", stacklevel=2)
        has_plane = False
    if has_plane:
        analysis.scene("sections", plane)  # a wrong name is refused now, not when it is saved
    shown = show if show != "auto" else "sections" if has_plane else views[0]
    extras = {k: Live(partial(_result, analysis, k)) for k in analysis.attributes}
    if "map" in views:
        extras["selection"] = Live(lambda view: analysis.selection(view.view))
    return Exhibit(
        analysis.scene(shown, plane),
        analysis.model,
        extras,
        controls | view_controls(analysis, show, shown),
        below=lambda view: tables.below(analysis, shown, view.view),
        page=lambda: tables.report(analysis, plane),
    )


def _result(analysis: tables.Analysis, name: str, _: Any) -> Any:
    return getattr(analysis, name)


def _no_answer(name: str, reason: str, controls: dict) -> Exhibit:
    """Stands in for an upload that failed, which stays at hand so that a control can mend it."""

    def refuse(*_: Any) -> NoReturn:
        raise ValueError(f"{name} has no answer: {reason}")

    advice = "Change how it is read, with the controls below, or upload another file."
    body = plot.Label(advice, room_for="\n".join("." * 10))  # for the notice of the error
    scene = plot.Scene(f"No answer for {plot.shorten(name, 24)}", body, view={"details": True})
    extras = dict.fromkeys(RESULTS, Live(refuse))
    return Exhibit(scene, None, extras, controls, page=refuse, error=reason)
