"""A scene in large type on a small sheet, where the panels come before the words."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from warnings import warn

import numpy as np

from relviz.plot._form import Form
from relviz.plot._layout import solve
from relviz.plot._scene import Column, Group, Label, Legend, Node, Panel, Row, Scene
from relviz.plot._state import State, by

CRAMPED = 6  # ems: if no panel is higher, the sheet is too small for them
ADVICE = "Choose one panel, or a smaller font_size."


def slide(scene: Scene, state: State, width: float, height: float) -> Form:
    """The arrangement with the largest panels. If they are cramped, their axes lose their names."""
    for named in (True, False):
        pages = _arrangements(scene, state, named)
        forms = [solve(Scene("", page, choices=scene.choices), width, height) for page in pages]
        form = min(forms, key=lambda form: (form.height, -np.log(_sizes(form)).sum().round(3)))
        if form.height == height and _sizes(form)[:, 1].max(initial=0) > CRAMPED:
            return form
    if form.height > height:
        raise ValueError(f"The text alone overfills this size. {ADVICE}")
    warn(f"This size leaves the panels little room. {ADVICE}", stacklevel=2)
    return form


def _sizes(form: Form) -> np.ndarray:
    """The width and height of each panel, but for the samples in a legend."""
    return np.reshape([k.box[2:] for k in form.panels if k.panel.name], (-1, 2))


def _arrangements(scene: Scene, state: State, named: bool) -> Iterator[Node]:
    """With the note or without; with rows that break or not; the words above or beside.

    A legend that serves all the panels stands with the frame's caption.
    """
    legends = [leaf for leaf in scene.shown(state) if isinstance(leaf, Legend)]
    shared = legends if len(legends) == 1 else []
    footer: list[Node] = [replace(legend, weight=3) for legend in shared]
    if any(scene.captions):
        footer.insert(0, Label(by(scene.captions, "frame"), least=11))

    def pruned(node: Node, squeeze: float) -> Node | None:
        if isinstance(node, Group):
            parts = [kept for part in node.parts if (kept := pruned(part, squeeze))]
            return replace(node, children=parts) if parts else None
        if isinstance(node, Panel):
            x, y = (axis if named else replace(axis, label="") for axis in (node.x, node.y))
            return replace(node, x=x, y=y, least=squeeze * node.least)
        return None if node in shared or getattr(node, "color", "") == "muted" else node

    for note, squeeze in product((scene.note, ""), (1, 0.5)):
        words = [Label(scene.headline, bold=True, least=11), Label(note, "muted", least=11)]
        body = Column([pruned(scene.body, squeeze)], weight=2)
        yield Column([*words, body, Row(footer)])
        yield Row([Column([*words, *footer]), body])
