"""All the explorers in one widget, for a page with no code on it."""

from html import escape
from typing import Any

import ipywidgets

import relviz

# Each page's explorer, its settings, and what to do there.
PAGES: dict[str, tuple[str, dict[str, Any], str]] = {
    "Landmarks": (
        "landmarks",
        {"scenario": "plate"},
        "A few thermometers stand for a whole plate. Press Play to add them one at a time, or "
        "click to place your own, and race the greedy rule.",
    ),
    "Metric": (
        "metric",
        {},
        "Each stroke points the way in which the class changes, and is long where it changes "
        "fast. Drag the probe to measure a distance.",
    ),
    "Training": (
        "training",
        {},
        "Eight neurons learn what tells the classes apart. Press Play, and watch their centres "
        "give up the z axis, which says nothing about the class. Then drag one.",
    ),
    "Maps": (
        "som",
        {},
        "Two self-organizing maps see the same samples. One measures distance as usual, and the "
        "other by relevance. Press Play, and point at a unit.",
    ),
    "Sandbox": ("sandbox", {}, "Choose a pen, and paint some points. The metric follows."),
    "Information": (
        "information",
        {},
        "What one variable says about a class. Drag the slider under the picture to move x.",
    ),
}


class Gallery(ipywidgets.VBox):
    """A row of buttons over one explorer. Colab cannot draw ipywidgets' own Tab."""

    def __init__(self) -> None:
        self.menu = ipywidgets.ToggleButtons(options=list(PAGES), style={"button_width": "auto"})
        self.explorers: dict[str, Any] = {}
        self._text = ipywidgets.HTML()
        super().__init__([self.menu, self._text])
        self._open()
        self.menu.observe(self._open, "value")

    def _open(self, _: Any = None) -> None:
        name = self.menu.value
        explorer, settings, text = PAGES[name]
        if name not in self.explorers:
            self._show("Fitting the model. This takes a few seconds…")
            try:
                self.explorers[name] = getattr(relviz.explore, explorer)(**settings)
            except Exception as error:  # a callback's exception would show nowhere
                if not self.explorers:
                    raise
                return self._show(f"This explorer failed. {type(error).__name__}: {error}")
        self._show(text, self.explorers[name])

    def _show(self, text: str, *explorer: Any) -> None:
        self._text.value = f'<p style="line-height: 1.4; margin: 8px 0">{escape(text)}</p>'
        self.children = self.menu, self._text, *explorer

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
    """The explorers behind a row of buttons. Each is fitted when it is first opened."""
    return Gallery()
