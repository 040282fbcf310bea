"""A scene in large type on a small sheet, where the panels come before the words."""

from dataclasses import replace
from warnings import warn

import numpy as np

from relviz.plot._form import Form, PanelBox
from relviz.plot._layout import caption, solve
from relviz.plot._scene import Column, Group, Label, Legend, Node, Panel, Row, Scene
from relviz.plot._state import State

CRAMPED = 6  # ems: if no panel is higher, the sheet is too small for them
NARROW = 7.5  # ems: four such panels fit across a slide in 20 pt
ADVICE = "Choose one panel, or a smaller font_size."


def slide(scene: Scene, state: State, width: float, height: float) -> Form:
    """The panels, with the words above or beside them, whichever leaves them larger.

    There is no note, and the legends stand with the frame's caption. If the panels are cramped,
    their axes lose their names.
    """
    headline = Label(scene.headline, bold=True)
    legends = [leaf for leaf in scene.shown(state) if isinstance(leaf, Legend)]
    footer = [caption(scene, scene, NARROW), *(replace(k, weight=2) for k in legends)]

    def pruned(node: Node, named: bool) -> Node | None:
        """Without what is hidden, legends and grey text."""
        if "frame" not in node.when and not scene.shows(node.when, state):
            return None
        if isinstance(node, Group):
            return replace(node, children=[pruned(part, named) for part in node.parts])
        if isinstance(node, Panel):
            x, y = (axis if named else replace(axis, label="") for axis in (node.x, node.y))
            aspect = None if y.names else node.aspect  # so that each name keeps its line
            return replace(node, x=x, y=y, aspect=aspect, least=min(NARROW, node.least))
        if isinstance(node, Label) and node.color != "muted":
            return replace(node, least=NARROW)
        return None

    for named in (True, False):
        body = Column([pruned(scene.body, named)], weight=2)
        pages = Column([headline, body, Row(footer)]), Row([Column([headline, *footer]), body])
        forms = [solve(Scene("", page), width, height) for page in pages]
        form = min(forms, key=lambda form: (form.height, -np.log(_sizes(form)).sum()))
        if form.height == height and _sizes(form)[:, 1].max(initial=0) > CRAMPED:
            return form
    if form.height > height:
        raise ValueError(f"The text alone overfills this size. {ADVICE}")
    warn(f"This size leaves the panels little room. {ADVICE}", stacklevel=2)
    return form


def _sizes(form: Form) -> np.ndarray:
    """The width and height of each panel, but for frames and the samples in a legend."""
    sizes = [k.box[2:] for k in form.parts if isinstance(k, PanelBox) and k.content.name]
    return np.reshape(sizes, (-1, 2)).clip(1)
