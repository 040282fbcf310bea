"""The buttons behind Details that take a view away, as a file or as code."""

from collections.abc import Callable, Sequence
from html import escape

from ipywidgets import HTML, Button, Checkbox, Dropdown, SelectMultiple, Text, ToggleButton, VBox
from traitlets import dlink

from relviz.explore._base._lifetime import weakly
from relviz.explore._base._panel import control_row
from relviz.explore._base._spec import ExplorerSpec
from relviz.plot import SUFFIXES

AS_SHOWN = "as shown"
SLIDE = {"size": (10, 5.6), "font_size": 20}


class ToolBar:
    """Code lists the call. Save calls `save(suffix, panels, headline, **options)`."""

    def __init__(self, spec: ExplorerSpec, save: Callable[..., None]) -> None:
        self._save = save
        self._panels = SelectMultiple(description="Panel")
        self._suffix = Dropdown(description="As", options=SUFFIXES)
        self._slide = Checkbox(description="For a slide", indent=False)
        self._headline = Text(AS_SHOWN, description="Headline", placeholder="none")
        button = Button(description="Save")
        button.on_click(weakly(self._on_save))
        saving = control_row(button, self._panels, self._suffix, self._slide, self._headline)

        code = ToggleButton(description="Code")
        self._listing = listing = HTML()
        listing.layout.display = "none"
        dlink((code, "value"), (listing.layout, "display"), {True: None, False: "none"}.get)
        for name, widget in ("save", saving), ("code", code):
            widget.layout.display = None if spec.offers(name) else "none"
        self.box = VBox([saving, control_row(code), listing])

    def follow(self, panels: Sequence[str], code: str) -> None:
        """Offer the panels that are on show, and the code for this view."""
        if ("all", *panels) != self._panels.options:
            self._panels.options = "all", *panels
            self._panels.value = ["all"]
        self._listing.value = f"<pre>{escape(code)}</pre>"

    def _on_save(self, _: Button) -> None:
        panels = () if "all" in self._panels.value else self._panels.value
        headline = self._headline.value == AS_SHOWN or self._headline.value or False
        self._save(self._suffix.value, panels, headline, **SLIDE if self._slide.value else {})
