"""The widget of `explore.table`: an explorer with a verdict above it and tables below."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import ipywidgets
import numpy as np
import pandas as pd

from relviz.explore._controls import menu
from relviz.explore._explorer import Explorer
from relviz.explore._recipe import Exhibit, Recipe
from relviz.explore._table_sources import (
    UPLOAD_LIMIT,
    SourceChooser,
    likely_target,
    source,
    target_options,
)
from relviz.tables import _page as html
from relviz.tables._analysis import Analysis
from relviz.tables._answer import write_whole
from relviz.tables._pictures import tsne_rows

MOST_LISTED = 100  # rows of a unit
HEADERS = {"auto": "auto", "none": None} | {f"line {k}": k for k in range(1, 11)}
DECIMALS = {"auto": None, "point": ".", "comma": ","}
OF_THE_VIEW = ("show", "across", "up")


@dataclass(frozen=True, eq=False, kw_only=True)
class TableExhibit(Exhibit):
    analysis: Analysis
    show: str


class TableExplorer(Explorer):
    _exhibit: Any
    children: Any

    def __init__(
        self, recipe: Recipe, arguments: Mapping[str, Any], load: Callable[[Any], pd.DataFrame]
    ) -> None:
        """`load` reads the table that some settings describe."""
        self._load, self._above = load, None
        offered = {
            "data": SourceChooser,
            "target": menu("Target", (), 200),
            "header": menu("Header", HEADERS, 120),
            "decimal": menu("Decimal", DECIMALS, 130),
            "show": lambda _: ipywidgets.ToggleButtons(style={"button_width": "92px"}),
            "across": menu("Across", (), 200),
            "up": menu("Up", (), 200),
        }
        offered |= {k: lambda _, make=offered[k]: make(None) for k in ("target", "across", "up")}
        super().__init__(recipe, arguments, offered)
        at = self.children.index(self._player)
        before, after = self.children[:at], self.children[at:]
        moved = [self._controls[name] for name in OF_THE_VIEW if name in self._controls]
        for row in before:
            row.children = [widget for widget in row.children if widget not in moved]
        tabs = ipywidgets.HBox(moved, layout={"flex_flow": "row wrap"})
        self._above, self._below, self._picked = (ipywidgets.HTML() for _ in range(3))
        self.children = [*before, self._above, tabs, *after, self._picked, self._below]
        self._answer()

    @property
    def selection(self) -> pd.DataFrame:
        """The table's rows in the unit, or at the point, that was last clicked."""
        return self._exhibit.analysis.problem.table.iloc[self._selected()]

    def save(self, path: str | PathLike[str]) -> None:
        """Write the whole report (.html), or the picture on show (.png, .svg, .pdf, .gif)."""
        if Path(path).suffix.lower() != ".html":
            return super().save(path)
        name, plane = self.settings["data"].name, (self.settings["across"], self.settings["up"])
        write_whole(Path(path), html.report(self._exhibit.analysis, name, plane, lambda *_: None))

    def _embedded(self) -> str:
        assert self._above is not None
        return self._above.value + super()._embedded() + self._picked.value + self._notes()

    def _selected(self) -> np.ndarray:
        analysis, view = self._exhibit.analysis, self._player.view
        if view.get("unit") is not None:
            usable = analysis.problem.usable
            return usable[analysis.rows.iloc[usable, 0].to_numpy() == view["unit"]]
        if view.get("row") is not None:
            return tsne_rows(analysis)[[view["row"]]]
        return np.array([], dtype=int)

    def _refit(self, changes: Mapping[str, Any], preset: str | None = None) -> None:
        """Settings that spoke of the old table, or of the old target, go back to their defaults."""
        stale: Iterable[str] = OF_THE_VIEW if {"target", "header"} & set(changes) else ()
        if "data" in changes:
            try:
                changes = {**changes, "data": source(changes["data"])}
            except (ValueError, OSError) as error:
                return self._fail(error)
            stale = [name for name in self._wanted if name != "random_state"]
        elif "header" in changes:
            stale = ("target", *stale)
        super()._refit({name: self._recipe.defaults[name] for name in stale} | dict(changes))

    def _present(self, frame: int, view: Mapping[str, Any]) -> None:
        super()._present(frame, view)
        self._teach(None)

    def _teach(self, preset: str | None) -> None:
        """Bring the controls, and what they offer, in line with the settings."""
        analysis, wanted = self._exhibit.analysis, self._wanted
        targets: dict[str, Any] = {}
        with suppress(ValueError):  # the fit reports it
            table = self._load(wanted)
            targets = {f"{likely_target(table)} (a guess)": None}
            targets |= {name: name for name in target_options(table)}
        features = {name: name for name in ("auto", *analysis.variables.features)}
        offers = {"target": targets, "across": features, "up": features}
        offers |= {"show": {k: k for k in analysis.views}, "header": HEADERS, "decimal": DECIMALS}
        values = wanted | {"show": self._exhibit.show}
        self._quiet = True
        try:
            for name, widget in self._controls.items():
                if name in offers:
                    _offer(widget, offers[name], values[name])
                else:
                    widget.value = values[name]
                if name in ("across", "up"):
                    widget.layout.display = None if self._exhibit.show == "sections" else "none"
        finally:
            self._quiet = False

    def _fail(self, error: Exception) -> None:
        super()._fail(error)
        self._answer()

    def _answer(self) -> None:
        super()._answer()
        if self._above is None:
            return
        verdict = html.prose(html.verdict_html(self._exhibit.analysis))
        self._above.value = (
            f'{html.STYLE}<div style="opacity: {0.3 if self.error else 1}">{verdict}</div>'
        )
        self._picked.value = self._listed()
        limit = html.prose(html.paragraph(UPLOAD_LIMIT)) * ("data" in self._controls)
        self._below.value = self._notes() + limit

    def _notes(self) -> str:
        analysis = self._exhibit.analysis
        view = analysis.views[self._exhibit.show]
        figures, decisions = html.view_table(view), html.decisions_html(analysis)
        return html.prose(
            html.paragraph(view.guide),
            html.folded("The figures", figures) if figures else "",
            html.folded(f"What was done to the table ({len(analysis.decisions)})", decisions),
        )

    def _listed(self) -> str:
        rows = self.selection
        some = f"The first {MOST_LISTED} of {len(rows):,} rows; .selection has them all."
        listed = html.table_html(rows.head(MOST_LISTED))
        return html.prose(html.paragraph(some) * (len(rows) > MOST_LISTED), listed) * bool(
            len(rows)
        )


def _offer(widget: Any, options: Mapping[str, Any], value: Any) -> None:
    """Give a selector these options, with one more for a value that is not among them."""
    pairs = list(options.items())
    if value not in options.values():
        spelled = ", ".join(map(str, value)) if isinstance(value, tuple) else str(value)
        pairs.append(("auto" if value is None else spelled, value))
    if list(widget.options) != pairs:
        widget.options = pairs
    widget.index = [known for _, known in pairs].index(value)
