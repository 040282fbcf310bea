"""All the explorers in one widget, for a page with no code on it."""

from html import escape
from typing import TYPE_CHECKING

import ipywidgets

import relviz

if TYPE_CHECKING:
    from relviz.explore import Explorer

PAGES: dict[str, tuple[str, dict[str, str]]] = {  # each button's explorer, and its settings
    "Landmarks": ("landmarks", {"scenario": "plate"}),
    "Landscape": ("landscape", {}),
    "Metric": ("metric", {}),
    "Training": ("training", {}),
    "Maps": ("som", {}),
    "Sandbox": ("sandbox", {}),
    "Information": ("information", {}),
}


class Gallery(ipywidgets.VBox):
    """A row of buttons over one explorer. Colab cannot draw ipywidgets' own Tab."""

    def __init__(self) -> None:
        self.menu = ipywidgets.ToggleButtons(options=list(PAGES), style={"button_width": "auto"})
        self.explorers: dict[str, Explorer] = {}
        self._text = ipywidgets.HTML()
        super().__init__()
        self._open()
        self.menu.observe(self._open, "value")

    def _open(self, change: dict | None = None) -> None:
        name = self.menu.value
        explorer, settings = PAGES[name]
        if name not in self.explorers:
            self._show_text("Fitting the model. This takes a few seconds…")
            try:
                self.explorers[name] = getattr(relviz.explore, explorer)(**settings)
            except Exception as error:  # a callback's exception would show nowhere
                if not self.explorers:
                    raise
                return self._show_text(f"This explorer failed. {type(error).__name__}: {error}")
        self.children = self.menu, self.explorers[name]

    def _show_text(self, text: str) -> None:
        self._text.value, self.children = escape(text), (self.menu, self._text)

    def close(self) -> None:
        if self.comm is not None:
            menu, text = self.menu, self._text
            own = self.layout, menu.layout, menu.style, menu, text.layout, text.style, text
            for part in (*self.explorers.values(), *own):
                part.close()
        super().close()

    def __repr__(self) -> str:
        return "<relviz gallery>"

    def _ipython_display_(self) -> None:
        """The widget, and its first explorer's still for readers with no kernel."""
        next(iter(self.explorers.values()))._ipython_display_(within=self)


def gallery() -> Gallery:
    """The explorers behind a row of buttons. Each is fitted when it is first opened.

    Returns
    -------
    Gallery
        A widget.

    Examples
    --------
    >>> gallery()
    <relviz gallery>
    """
    return Gallery()
