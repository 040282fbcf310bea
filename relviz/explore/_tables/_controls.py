"""The table explorer's controls, which offer what the file and its analysis have."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ipywidgets import Button, HBox, Widget
from traitlets import Bunch

from relviz import plot, tables
from relviz.explore._base import NEW_SEED, Control, Custom, Entry, Explorer, Menu, Picks, Tick
from relviz.explore._tables._sources import SAMPLES, Uploader
from relviz.tables import reading

HEADERS: dict[str, object] = {"auto": "auto", "none": None} | {f"line {k}": k for k in range(1, 11)}
HEADERS |= {"lines 1 and 2": (1, 2), "lines 1 to 3": (1, 2, 3)}
SEPARATORS = {"auto": None, "comma": ",", "semicolon": ";", "tab": "\t", "bar": "|", "spaces": " "}


class UploadButton(Custom):
    def show(self, widget: Widget, value: object) -> None:
        name = "" if not isinstance(value, str | None) else Path(value or "wine").name
        widget.label = plot.shorten(name, 14)


class TargetMenu(Menu):
    def show(self, widget: Widget, value: object) -> None:
        widget.index = 0  # the present target comes first, however it was named


@dataclass(frozen=True)
class Columns(Control):
    """A list to pick columns from, and a button that gives them to a setting, all in one refit."""

    label: str
    setting: str
    options: Sequence[str]
    chosen: Sequence[str] = field(compare=False)

    def make(self, view: Explorer) -> Widget:
        picks = Picks(self.label, self.options).make(view)
        button = Button(description="Apply")
        button.on_click(lambda _: view.update(**{self.setting: picks.value or None}))
        return HBox([picks, button]).add_class("relviz-controls")

    def show(self, widget: Widget, value: object) -> None:
        widget.children[0].value = self.chosen


def _sample_menu(view: Explorer) -> Widget:
    def choose(change: Bunch) -> None:
        if change.new:
            menu.index = 0
            view.update(data=change.new)

    menu = Menu("Sample", {"choose…": ""} | {name: name for name in SAMPLES}).make(view)
    menu.observe(choose, "value")
    return menu


# The functions below add those that depend on the table.
CONTROLS = {
    "data": UploadButton(Uploader),
    "sample": Custom(_sample_menu),
    "tune": Tick("Tune"),
    "random_state": NEW_SEED,
}


def likely_target(table: reading.Table) -> str:
    """The pattern "y_*" if it fits; or else the last column of a few categories, or the last."""
    if 1 < table.typed.select_dtypes("float").filter(regex="^y_").shape[1] < table.typed.shape[1]:
        return "y_*"
    words = table.typed.select_dtypes(exclude="float")
    classes = [name for name, column in words.items() if 1 < column.nunique() <= len(column) ** 0.5]
    return classes[-1] if classes else "last"


def file_controls(file: reading.File, sheets: Sequence[str]) -> dict[str, Control]:
    both = {
        "header": Menu("Header", HEADERS),
        "decimal": Menu("Decimal mark", {"auto": None, "point": ".", "comma": ","}),
    }
    if file.is_workbook:
        return {"sheet": Menu("Sheet", {"auto": None} | {name: name for name in sheets}), **both}
    return {"separator": Menu("Separator", SEPARATORS), "encoding": Entry("Encoding"), **both}


def column_controls(
    table: reading.Table, target: reading.Names, wanted: reading.Names, drop: reading.Names
) -> dict[str, Control]:
    """`target` is the setting, and `wanted` is the same or else the guess."""
    names = list(table.frame)
    targets, dropped = (reading.find_columns(given, names) for given in (wanted, drop))
    label = targets[0] if len(targets) == 1 else f"{len(targets)} columns"
    now = {f"{label} (a guess)" if target is None else label: None}
    return {
        "target": TargetMenu("Target", now | {name: name for name in names if name not in now}),
        "targets": Columns("Several targets", "target", names, targets),
        "drop": Columns("Leave out", "drop", names, dropped),
        "groups": Menu("Groups", {"auto": None, "none": "none"} | {name: name for name in names}),
    }


def view_controls(analysis: tables.Analysis, show: str, shown: str) -> dict[str, Control]:
    """`show` is the setting, and `shown` is the view that it comes to."""
    controls: dict[str, Control] = {
        "show": Menu("Show", {name: show if name == shown else name for name in analysis.views})
    }
    if shown == "sections":
        features = ["auto", *analysis.encoder.names]
        controls |= {"across": Menu("Across", features), "up": Menu("Up", features)}
    return controls
