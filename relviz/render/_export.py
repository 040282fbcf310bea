"""A scene as the contents of a file, by the file's suffix."""

from collections.abc import Mapping
from io import BytesIO
from typing import Any

from matplotlib import rc_context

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
        first, *rest = (raster.quantize() for raster in rasters(scene, view))
        milliseconds = [max(60, min(300, 6000 // scene.n_frames))] * len(rest) + [2000]
        first.save(file, "GIF", save_all=True, append_images=rest, duration=milliseconds, loop=0)
    else:
        with rc_context({"svg.fonttype": "none", "pdf.fonttype": 42, "savefig.bbox": "standard"}):
            figure(scene, frame, view).savefig(file, format=suffix[1:], dpi="figure")
    return file.getvalue()
