"""The last row behind Details, which takes a view away: as a file, or as code."""

from collections.abc import Callable, Sequence
from html import escape
from typing import Any

import ipywidgets

from relviz.explore._base._controls import Menu, Tick
from relviz.explore._base._desk import row
from relviz.plot import SUFFIXES

SLIDE = {"size": (10, 5.6), "font_size": 20}


class Tools:
    def __init__(
        self, offers: Callable[[str], bool], save: Callable[..., None], listing: Callable[[], str]
    ) -> None:
        self._save, self._listing = save, listing
        self._button = ipywidgets.Button(description="Save")
        self._panel = Menu("Panel", {"all": ""}).make(None)
        self._suffix = Menu("As", SUFFIXES).make(None)
        self._slide = Tick("For a slide").make(None)
        self._code, self._text = ipywidgets.ToggleButton(description="Code"), ipywidgets.HTML()
        self._button.on_click(self._on_save)
        self._code.observe(lambda _: self.refresh(), "value")
        self._suffix.observe(lambda _: self.refresh(), "value")
        saving = [self._button, self._panel, self._suffix, self._slide]
        tools = [self._code, *saving]
        for widget in tools:
            wanted = offers("code" if widget is self._code else "save")
            widget.layout.display = None if wanted else "none"
        self.widgets = [row(tools), self._text]

    def refresh(self, panels: Sequence[str] | None = None) -> None:
        if panels is not None and list(panels) != [name for _, name in self._panel.options[1:]]:
            self._panel.options = [("all", ""), *zip(panels, panels, strict=True)]
            self._panel.index = 0
        self._panel.disabled = self._slide.disabled = self._suffix.value == ".html"
        self._text.value = f"<pre>{escape(self._listing())}</pre>" if self._code.value else ""

    def _on_save(self, _: Any) -> None:
        options: dict[str, Any] = {}
        if not self._panel.disabled:
            options = {"panel": self._panel.value or None} | (SLIDE if self._slide.value else {})
            if self._slide.value and not self._panel.value:
                options["font_size"] = None  # the largest at which all the panels fit
        self._save(self._suffix.value, **options)
