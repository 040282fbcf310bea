"""The canvas player, as a widget and as a piece of HTML that needs no kernel."""

import json
import re
from base64 import b64encode
from collections.abc import Mapping, Sequence
from html import escape
from importlib.resources import files
from typing import Any

from anywidget import AnyWidget
from traitlets import Bytes, Dict, Int, List

from relviz.render._pack import pack
from relviz.scenes._scene import Scene


def _read(name: str) -> str:
    return (files("relviz.render") / "js" / name).read_text(encoding="utf-8")


# A widget and an offline page each take one module, so the files are joined in import order.
_MODULES = ("unpack.js", "draw.js", "playback.js", "pointer.js", "player.js")
SCRIPT = re.sub(r"(?m)^import .*\n", "", "".join(map(_read, _MODULES)))
STYLE = _read("player.css")


class Player(AnyWidget):
    """Plays a packed scene. Strokes on a panel with an action arrive as custom messages."""

    _esm = SCRIPT
    _css = STYLE

    scene = Bytes().tag(sync=True)
    overlay = Bytes().tag(sync=True)  # a packed scene whose panels are drawn on top
    frame = Int().tag(sync=True)
    view: Dict = Dict().tag(sync=True)
    hidden: List = List().tag(sync=True)  # the choices whose selectors are not offered
    status: Dict = Dict().tag(sync=True)  # empty, or a message with `progress` or `failed`


def embed(scene: Scene, frame: int, view: Mapping[str, Any], hidden: Sequence[str] = ()) -> str:
    """HTML that plays the scene by itself. A page may hold any number of these."""
    packed = b64encode(pack(scene)).decode()
    traits = {"scene": packed, "overlay": "", "status": {}, "hidden": list(hidden)}
    settings = escape(json.dumps(traits | {"frame": frame, "view": dict(view)}))
    return f"""<div data-relviz="{settings}"></div>
<style>{STYLE}</style>
<script type="module">{SCRIPT}
for (const el of document.querySelectorAll("[data-relviz]")) {{
  standAlone(el, JSON.parse(el.dataset.relviz));
  delete el.dataset.relviz;
}}
</script>"""


def page(title: str, body: str) -> str:
    """A whole offline page around `body`, which is HTML."""
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{escape(title)}</title>
<body style="max-width: 840px; margin: 8px auto; font-family: system-ui, sans-serif">
{body}
</body>
</html>
"""
