"""All the explorers in one widget with tabs, for a page with no code on it."""

from collections.abc import Callable
from html import escape
from typing import Any

import ipywidgets

from relviz import explore
from relviz.explore._controls import close_parts
from relviz.scenes._scene import WIDTH

# Each tab's explorer and what to do there. The first is quick to fit.
TABS: dict[str, tuple[Callable[[], explore.Explorer], str]] = {
    "Metric": (
        explore.metric,
        "Each yellow segment points the way in which the classes change, and is long where they "
        "change fast. Click two places on a slice to measure the distance between them.",
    ),
    "Training": (
        explore.training,
        "Eight neurons learn what tells the classes apart. Press Play, and watch their centres "
        "give up the z axis, which says nothing about the class.",
    ),
    "Maps": (
        explore.som,
        "Two self-organizing maps see the same samples. One measures distance as usual, and the "
        "other by relevance. Press Play, drag a cloud to turn it, and point at a unit.",
    ),
    "Landmarks": (
        explore.landmarks,
        "A few outputs stand for a hundred. Press Play to add them one at a time, and see where "
        "the error stops falling.",
    ),
    "Sandbox": (explore.sandbox, "Choose a pen and paint on the left. The metric follows."),
    "Information": (
        explore.information,
        "Entropy, mutual information, KL divergence and Fisher information along one variable. "
        "Drag the slider under the picture to move x.",
    ),
}


class Gallery(ipywidgets.Tab):
    """Builds each explorer when its tab is first opened."""

    def __init__(self) -> None:
        pages = [ipywidgets.VBox([_paragraph(text)]) for _, text in TABS.values()]
        super().__init__(pages, titles=list(TABS), layout={"max_width": f"{WIDTH + 40}px"})
        self._open()
        self.observe(self._open, "selected_index")

    def _open(self, _: Any = None) -> None:
        page = self.children[self.selected_index]
        if len(page.children) > 1:
            return
        make, _ = TABS[self.titles[self.selected_index]]
        text, status = page.children[0], _paragraph("Fitting the model. This takes a few seconds…")
        page.children = text, status
        try:
            page.children = text, make()
        except Exception as error:  # a callback's exception would show nowhere
            status.value = escape(f"This explorer failed. {type(error).__name__}: {error}")
        else:
            close_parts(status)
            status.close()

    def close(self) -> None:
        if self.comm is not None:
            close_parts(self)
        super().close()

    def __repr__(self) -> str:
        return "<relviz gallery>"

    def _repr_mimebundle_(self, **options: Any) -> Any:
        """The widget, and its first explorer's still for readers with no kernel."""
        first, sizes = self.children[0].children[-1]._repr_mimebundle_(**options)
        return super()._repr_mimebundle_(**options) | {"image/png": first["image/png"]}, sizes


def gallery() -> Gallery:
    """The explorers as tabs of one widget. Each is fitted when its tab is first opened."""
    return Gallery()


def _paragraph(text: str) -> ipywidgets.HTML:
    return ipywidgets.HTML(f'<p style="line-height: 1.4; margin: 0 0 8px">{escape(text)}</p>')
