"""The player's code, and a page that holds it."""

import re
from html import escape
from importlib.resources import files


def _read(name: str) -> str:
    return (files("relviz.plot") / "js" / name).read_text(encoding="utf-8")


# A widget and a page each take one module, so the files are joined in import order.
_MODULES = ("unpack", "marks", "draw", "playback", "hands", "keys", "player", "alone")
SCRIPT = re.sub(r"(?m)^import .*\n", "", "".join(_read(f"{name}.js") for name in _MODULES))
STYLE = _read("player.css")
ASSETS = f"""<style>{STYLE}</style>
<script type="module" async>{SCRIPT}
standAlone();
</script>"""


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
