"""All the explorers in one widget, for a page with no code on it."""

import ipywidgets

from relviz import explore

BUTTONS = {
    "Landmarks": "landmarks",
    "Landscape": "landscape",
    "Metric": "metric",
    "Training": "training",
    "Maps": "som",
    "Sandbox": "sandbox",
    "Information": "information",
}


class Gallery(ipywidgets.VBox):
    """A row of buttons over one explorer. Colab cannot draw ipywidgets' own Tab."""

    def __init__(self) -> None:
        self.menu = ipywidgets.ToggleButtons(options=list(BUTTONS), style={"button_width": "auto"})
        self.explorers = {"Landmarks": explore.landmarks(scenario="plate")}
        self._waiting = ipywidgets.Label()
        super().__init__([self.menu, self.explorers["Landmarks"]])
        self.menu.observe(self._open, "value")

    def _open(self, change: dict[str, str]) -> None:
        name = change["new"]
        if name not in self.explorers:
            self._waiting.value = "Fitting the model. This takes a few seconds…"
            self.children = self.menu, self._waiting
            try:
                self.explorers[name] = getattr(explore, BUTTONS[name])()
            except Exception as error:  # a callback's exception would show nowhere
                self._waiting.value = f"This explorer failed: {error!r}"
                return
        self.children = self.menu, self.explorers[name]

    def close(self) -> None:
        for part in self.menu, self._waiting, *self.explorers.values():
            part.close()
        super().close()

    def __repr__(self) -> str:
        return "<relviz gallery>"

    def _ipython_display_(self) -> None:
        """The widget, and its first explorer's still for readers with no kernel."""
        self.explorers["Landmarks"]._ipython_display_(within=self)
