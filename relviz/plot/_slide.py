"""A scene in large type on a small sheet, where the panels come before the words."""

from collections.abc import Iterator
from dataclasses import replace
from warnings import warn

import numpy as np

from relviz.plot._form import Form
from relviz.plot._layout import solve
from relviz.plot._scene import Column, Group, Label, Legend, Node, Panel, Row, Scene
from relviz.plot._state import State, by

CRAMPED = 6  # ems: if no panel is higher, the sheet is too small for them
NARROW = 7.5  # ems: four such panels fit across a slide in 20 pt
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
    return np.reshape([k.box[2:] for k in form.panels if k.panel.name], (-1, 2)).clip(1)


def _arrangements(scene: Scene, state: State, named: bool) -> Iterator[Node]:
    """With the note or without; the words above or beside.

    A legend that serves all the panels stands with the frame's caption.
    """
    legends = [leaf for leaf in scene.shown(state) if isinstance(leaf, Legend)]
    shared = legends if len(legends) == 1 else []
    footer = [Label(by(scene.captions, "frame"), weight=0.5)] if any(scene.captions) else []
    below = [replace(legend, least=5 * len(legend.keys)) for legend in shared]  # ems a key
    keys = [Legend([key]) for legend in shared for key in legend.keys]

    def pruned(node: Node, in_row: bool = False) -> Node | None:
        """Without what is hidden, or grey text beside a panel."""
        if "frame" not in node.when and not scene.shows(node.when, state):
            return None
        if isinstance(node, Group):
            in_row |= isinstance(node, Row)
            parts = [kept for part in node.parts if (kept := pruned(part, in_row))]
            if len(parts) == 1:  # a panel by itself takes all of its row's height
                return replace(parts[0], weight=node.weight, when={**node.when, **parts[0].when})
            return replace(node, children=parts) if parts else None
        if isinstance(node, Panel):
            x, y = (axis if named else replace(axis, label="") for axis in (node.x, node.y))
            aspect = None if y.names else node.aspect  # so that each name keeps its line
            return replace(node, x=x, y=y, aspect=aspect, least=min(NARROW, node.least))
        is_aside = in_row and isinstance(node, Label) and node.color == "muted"
        return None if is_aside or node in shared else node

    body = Column([pruned(scene.body)], weight=2)
    for note in scene.note, "":
        words = [Label(scene.headline, bold=True), Label(note, "muted")]
        yield Column([*words, body, Row([*footer, *below])])
        yield Row([Column([*words, *footer, *keys]), body])
