"""A scene as the contents of a file, by the file's suffix."""

from collections.abc import Mapping
from io import BytesIO
from typing import Any

import numpy as np
from matplotlib import rc_context
from PIL import Image

from relviz.render._player import embed, page
from relviz.render._still import figure, rasters
from relviz.scenes._scene import Scene

SUFFIXES = (".png", ".svg", ".pdf", ".gif", ".html")


def export(scene: Scene, frame: int, view: Mapping[str, Any], suffix: str) -> bytes:
    if suffix not in SUFFIXES:
        raise ValueError(f"Cannot save as {suffix!r}: end the name with {', '.join(SUFFIXES)}.")
    if suffix == ".html":
        return page("relviz", embed(scene, frame, view)).encode()
    file = BytesIO()
    if suffix == ".gif":
        first, *rest = _in_one_palette(list(rasters(scene, view)))
        milliseconds = [max(60, min(300, 6000 // scene.n_frames))] * len(rest) + [2000]
        first.save(file, "GIF", save_all=True, append_images=rest, duration=milliseconds, loop=0)
    else:
        with rc_context({"svg.fonttype": "none", "pdf.fonttype": 42, "savefig.bbox": "standard"}):
            figure(scene, frame, view).savefig(file, format=suffix[1:], dpi="figure")
    return file.getvalue()


def _in_one_palette(frames: list[Image.Image]) -> list[Image.Image]:
    """With shared colours, a GIF stores only what changes between frames."""
    some = [np.asarray(frame) for frame in frames[:: -max(1, len(frames) // 4)]]
    palette = Image.fromarray(np.vstack(some)).quantize(255)
    return [frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames]
