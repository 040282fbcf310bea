"""A scene as the contents of a file, by the file's suffix."""

from collections.abc import Iterator
from dataclasses import replace
from io import BytesIO
from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.text import Text
from PIL import Image

from relviz.plot._embed import embed
from relviz.plot._html import page
from relviz.plot._paper import Panels, Size, most_dpi, select
from relviz.plot._scene import Scene
from relviz.plot._state import View, look_up
from relviz.plot._still import Still
from relviz.plot._text import FAMILY

SUFFIXES = (".png", ".svg", ".pdf", ".gif", ".html")
# For an SVG. The first two are narrower than the font by which text is measured, so it still fits.
FONTS = ["Arial", "Helvetica", FAMILY]


def export(
    scene: Scene,
    suffix: str,
    frame: int | None = None,
    view: View | None = None,
    panel: Panels = None,
    size: Size | None = None,
    font_size: float | None = None,
    dpi: float | str = "figure",
    headline: bool | str = True,
    touched: Scene | None = None,
) -> bytes:
    """A still, a GIF of all the frames, or a page with the player."""
    if suffix not in SUFFIXES:
        raise ValueError(f"Cannot save as {suffix!r}: end the name with {', '.join(SUFFIXES)}.")
    state = scene.state(frame, view)
    chosen = select(scene, state, panel, headline)
    if suffix == ".html":
        if (size, font_size) != (None, None):
            raise ValueError("A web page fits its screen: it takes no size or font_size.")
        title = look_up(chosen.headline or scene.headline, state)
        touched = touched and replace(select(touched, state, panel, headline), hint=touched.hint)
        return page(str(title), embed(chosen, frame, view, touched)).encode()
    file, still = BytesIO(), Still(chosen, state, panel, size, font_size)
    if suffix == ".gif":
        first, *rest = _in_one_palette(list(_rasters(still)))
        milliseconds = [int(np.clip(1000 / scene.speed, 60, 500))] * len(rest) + [2000]
        first.save(file, "GIF", save_all=True, append_images=rest, duration=milliseconds, loop=0)
    else:
        with rc_context(
            {
                "svg.fonttype": "none",
                "pdf.fonttype": 42,
                "savefig.bbox": "standard",
                "font.sans-serif": FONTS,
            }
        ):
            still.draw(state)
            if suffix == ".svg":  # whose text is drawn by its reader, in the reader's fonts
                for text in still.figure.findobj(Text):
                    text.set_fontfamily(["sans-serif", *text.get_fontfamily()])
            quick: dict[str, Any] = (
                {"pil_kwargs": {"compress_level": 3}} if suffix == ".png" else {}
            )
            still.figure.savefig(file, format=suffix[1:], dpi=dpi, **quick)
    return file.getvalue()


def _rasters(still: Still) -> Iterator[Image.Image]:
    """Each frame in turn, drawn on the one figure."""
    still.figure.set_dpi(min(72, most_dpi(still.figure.get_size_inches(), still.scene.n_frames)))
    canvas = FigureCanvasAgg(still.figure)
    for frame in range(still.scene.n_frames):
        still.draw(still.state | {"frame": frame})
        canvas.draw()
        yield Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")


def _in_one_palette(frames: list[Image.Image]) -> list[Image.Image]:
    """With shared colours, a GIF stores only what changes between frames."""
    some = [np.asarray(frame) for frame in frames[:: -max(1, len(frames) // 4)]]
    palette = Image.fromarray(np.vstack(some)).quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=1)
    return [frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames]
