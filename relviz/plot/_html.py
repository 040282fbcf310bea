"""The player's code, and HTML that plays a scene with no kernel and no network."""

import json
import re
from base64 import b64encode
from dataclasses import replace
from html import escape
from importlib.resources import files

from relviz.plot._pack import pack
from relviz.plot._scene import Scene
from relviz.plot._state import View


def _read(name: str) -> str:
    return (files("relviz.plot") / "js" / name).read_text(encoding="utf-8")


# A widget and a page each take one module, so the files are joined in import order.
_MODULES = ("unpack", "marks", "draw", "playback", "hands", "keys", "player")
SCRIPT = re.sub(r"(?m)^import .*\n", "", "".join(_read(f"{name}.js") for name in _MODULES))
STYLE = _read("player.css")
ASSETS = f"""<style>{STYLE}</style>
<script type="module">{SCRIPT}
document.querySelectorAll("[data-relviz]").forEach(standAlone);
</script>"""


def embed(scene: Scene, frame: int | None = None, view: View | None = None) -> str:
    """One player. A page may hold any number of these, and needs `ASSETS` once."""
    traits = {
        "scene": b64encode(pack(replace(scene, hint=""))).decode(),
        "frame": scene.opening if frame is None else frame,
        "view": dict(view or {}),
    }
    return f'<div data-relviz="{escape(json.dumps(traits))}"></div>'


def page(title: str, body: str, head: str = "") -> str:
    """A whole page around `body` and `head`, which are HTML."""
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{escape(title)}</title>
<style>
body {{ max-width: min(100% - 16px, 1560px); margin: 8px auto; font-family: system-ui, sans-serif }}
</style>
{head}
<body>
{body}
{ASSETS}
</body>
</html>
"""
