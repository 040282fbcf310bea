"""A scene as the bytes that the player reads (see js/unpack.js).

Deflated: the length of a JSON header as four bytes, the header, then the arrays. Coordinates are
fractions of their panel, so the player needs no axis limits and float32 loses nothing to an offset.
"""

import json
import zlib
from dataclasses import fields
from typing import Any

import numpy as np

from relviz.render._scales import colormap, ticks
from relviz.scenes._scene import (
    CAMERA,
    FONT,
    HEIGHT,
    LEADING,
    WIDTH,
    Axis,
    Image,
    Layer,
    Panel,
    Scene,
    Varying,
    array_of,
)

LEVELS = 255  # of a colour map; the byte above the last level means "no value"


def pack(scene: Scene) -> bytes:
    packer = _Packer(scene)
    header = {
        "size": {"width": WIDTH, "height": HEIGHT, "font": FONT, "leading": LEADING},
        "camera": CAMERA,
        "description": scene.description,
        "captions": list(scene.captions),
        "choices": [vars(c) | {"when": scene.numbered(c.when)} for c in scene.choices],
        "panels": [packer.panel(panel) for panel in scene.panels],
    }
    text = _padded(json.dumps(header, default=np.generic.item, allow_nan=False).encode(), b" ")
    return zlib.compress(len(text).to_bytes(4, "little") + text + b"".join(packer.blocks), 1)


def _padded(data: bytes, filler: bytes) -> bytes:
    """Typed arrays must start on a multiple of four bytes."""
    return data + filler * (-len(data) % 4)


def _split(value: Any) -> tuple[np.ndarray, tuple[str, ...]]:
    return array_of(value), value.keys if isinstance(value, Varying) else ()


def _axis(axis: Axis, pixels: float) -> dict[str, Any]:
    start, end = axis.limits
    marks = [((at - start) / (end - start), text) for at, text in ticks(axis, pixels).items()]
    return {"label": axis.label, "ticks": marks}


class _Packer:
    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.blocks: dict[bytes, int] = {}  # each distinct array's bytes, and where they start
        self.size = 0

    def array(self, values: np.ndarray, keys: tuple[str, ...] = ()) -> dict[str, Any]:
        form = {"shape": values.shape, "keys": keys}
        if values.dtype.kind in "UO":
            return form | {"strings": values.ravel().tolist()}
        kind = "uint8" if values.dtype == np.uint8 else "float32"
        block = _padded(values.astype(np.dtype(kind).newbyteorder("<")).tobytes(), b"\0")
        if block not in self.blocks:
            self.blocks[block] = self.size
            self.size += len(block)
        return form | {"type": kind, "start": self.blocks[block]}

    def words(self, words: Any) -> list[Any]:
        parts = words if isinstance(words, tuple) else (words,)
        return [part if isinstance(part, str) else self.array(*_split(part)) for part in parts]

    def panel(self, panel: Panel) -> dict[str, Any]:
        framed = panel.framed and not panel.z
        return {
            "box": panel.box,
            "title": self.words(panel.title),
            "axes": framed and [_axis(panel.x, panel.box[2]), _axis(panel.y, panel.box[3])],
            "solid": bool(panel.z),
            "opaque": panel.opaque,
            "action": panel.action,
            "when": self.scene.numbered(panel.when),
            "layers": [self.layer(layer, panel) for layer in panel.layers],
        }

    def layer(self, layer: Layer, panel: Panel) -> dict[str, Any]:
        start, end = panel.limits
        packed = {f.name: getattr(layer, f.name) for f in fields(layer)}
        packed |= {"kind": type(layer).__name__.lower(), "when": self.scene.numbered(layer.when)}
        for name, origin in (("xy", start), ("radii", 0)):
            if name in packed:
                values, keys = _split(packed[name])
                values = values if values.size else np.empty((0, 1, len(start)))
                packed[name] = self.array(((values - origin) / (end - start)).clip(-1e3, 1e3), keys)
        if "text" in packed:
            packed["text"] = self.words(packed["text"])
        if packed.get("upto"):
            packed["upto"] = self.array(*_split(packed["upto"]))
        return packed | (self.image(layer, start, end) if isinstance(layer, Image) else {})

    def image(self, image: Image, start: np.ndarray, end: np.ndarray) -> dict[str, Any]:
        values, keys = _split(image.values)
        corners = (np.reshape(image.extent, (2, 2)).T - start) / (end - start)
        low, high = image.limits
        share = ((values - low) / (high - low)).clip(0, 1)
        if image.colors:
            table = colormap(image.colors)(np.r_[np.linspace(0, 1, LEVELS), np.nan], bytes=True)
            levels, colors = np.nan_to_num(share * (LEVELS - 1), nan=LEVELS), self.array(table)
        else:
            levels, colors = np.nan_to_num(share * 255), None
        pixels = self.array(levels.round().astype(np.uint8), keys)
        return {"values": pixels, "colors": colors, "extent": corners.tolist()}
