"""HTML that plays a scene with no kernel and no network. js/alone.js reads it."""

import json
from base64 import b64encode
from collections.abc import Mapping, Sequence
from dataclasses import replace
from html import escape
from io import BytesIO
from typing import NamedTuple

from relviz.plot._pack import Json, pack
from relviz.plot._scene import Scene
from relviz.plot._state import View
from relviz.plot._still import figure


class Take(NamedTuple):
    """A scene as a page opens on it."""

    scene: Scene
    frame: int | None = None
    view: View | None = None
    touched: Scene | None = None  # stands in after a touch: this frame, `stacked` by "place"

    def traits(self) -> Json:
        """What a widget's traits would hold, less the hints and selectors that need a kernel."""
        scene, touched = self.scene, self.touched
        frame = scene.opening if self.frame is None else self.frame
        choices = [choice for choice in scene.choices if not choice.live]
        scene = replace(scene, choices=choices, hint=touched.hint if touched else "")
        return {
            "scene": b64encode(pack(scene)).decode(),
            "preview": b64encode(pack(touched, frame) if touched else b"").decode(),
            "frame": frame,
            "view": dict(self.view or {}),
        }


def embed(
    scene: Scene,
    frame: int | None = None,
    view: View | None = None,
    touched: Scene | None = None,
    variants: Mapping[str, Sequence[tuple[str, Take | None]]] | None = None,
) -> str:
    """One player, or with scripts off a still. A page may hold many, and needs `ASSETS` once.

    `variants` has, for the label of each control, the names of its options and their takes. None
    is the opening take. A control whose options have no names is a button that goes through them.
    """
    controls = {
        label: [(name, take and take.traits()) for name, take in options]
        for label, options in (variants or {}).items()
    }
    data = json.dumps([Take(scene, frame, view, touched).traits(), controls])
    still = BytesIO()
    figure(scene, frame, view).savefig(still, format="webp", dpi=64)
    source = f"data:image/webp;base64,{b64encode(still.getvalue()).decode()}"
    image = f'<img src="{source}" alt="{escape(scene.description)}" style="max-width: 100%">'
    return f'<div data-relviz="{escape(data)}"><noscript>{image}</noscript></div>'
