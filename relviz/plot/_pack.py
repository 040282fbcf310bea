"""A scene and its forms as the bytes that the player reads (see js/unpack.js).

Deflated: the length of a JSON header as four bytes, the header, then the arrays. Coordinates are
fractions of their panel, so float32 loses nothing to an offset.
"""

import json
import zlib
from dataclasses import fields
from typing import Any

import numpy as np

from relviz.plot._colors import colormap, rgba
from relviz.plot._form import Form, Place, Writing
from relviz.plot._layers import Image, Layer
from relviz.plot._layout import WIDTHS, solve
from relviz.plot._scene import Panel, Scene
from relviz.plot._state import CAMERA, Varying, array_of

LEVELS = 255  # of a colour map; the byte above the last level means "no value"


def pack(scene: Scene) -> bytes:
    """The whole scene, in every form."""
    return _packed(_Packer(scene), [solve(scene, width) for width in WIDTHS])


def pack_preview(scene: Scene, like: Scene, width: float, frame: int) -> bytes:
    """One frame in one form, with room for the texts of the scene that it stands in for."""
    return _packed(_Packer(scene, min(frame, scene.n_frames - 1)), [solve(scene, width, like=like)])


def _packed(packer: "_Packer", solved: list[Form]) -> bytes:
    scene, forms = packer.scene, [packer.form(form) for form in solved]
    header = {
        "view": CAMERA | dict(scene.view),
        "description": scene.description,
        "captions": list(scene.captions),
        "speed": scene.speed,
        "targets": list(scene.targets),
        "choices": [vars(c) | {"when": scene.numbered(c.when)} for c in scene.choices],
        "forms": forms,
        "panels": [packer.panel(panel) for panel in packer.panels],
        "texts": [packer.words(words) for words in packer.texts],
    }
    text = json.dumps(header, default=lambda value: value.tolist(), allow_nan=False)
    padded = _padded(text.encode(), b" ")
    return zlib.compress(len(padded).to_bytes(4, "little") + padded + b"".join(packer.blocks), 1)


def _padded(data: bytes, filler: bytes) -> bytes:
    """Typed arrays must start on a multiple of four bytes."""
    return data + filler * (-len(data) % 4)


def _bytes(shares: np.ndarray) -> np.ndarray:
    return (np.nan_to_num(shares).clip(0, 1) * 255).round().astype(np.uint8)


class _Packer:
    def __init__(self, scene: Scene, frame: int | None = None) -> None:
        self.scene, self.frame = scene, frame
        self.panels: dict[Panel, int] = {}  # the forms share these, by number
        self.texts: dict[Any, int] = {}
        self.blocks: dict[bytes, int] = {}  # each distinct array's bytes, and where they start
        self.size = 0

    def split(self, value: Any) -> tuple[np.ndarray, tuple[str, ...]]:
        """A field's array and its keys, less the frames that are not wanted."""
        values, keys = array_of(value), value.keys if isinstance(value, Varying) else ()
        if self.frame is None or "frame" not in keys:
            return values, keys
        kept = np.asarray(values.take(self.frame, keys.index("frame")))
        return kept, tuple(key for key in keys if key != "frame")

    def form(self, form: Form) -> dict[str, Any]:
        places = [self._item(place, "panel", self.panels) for place in form.places]
        writings = [self._item(writing, "text", self.texts) for writing in form.writings]
        return vars(form) | {"places": places, "writings": writings}

    def _item(self, item: Place | Writing, part: str, known: dict[Any, int]) -> dict[str, Any]:
        number = known.setdefault(getattr(item, part), len(known))
        return vars(item) | {part: number, "when": self.scene.numbered(item.when)}

    def array(self, values: np.ndarray, keys: tuple[str, ...] = ()) -> dict[str, Any]:
        kind = "uint8" if values.dtype == np.uint8 else "float32"
        block = _padded(values.astype(np.dtype(kind).newbyteorder("<")).tobytes(), b"\0")
        if block not in self.blocks:
            self.blocks[block] = self.size
            self.size += len(block)
        return {"shape": values.shape, "keys": keys, "type": kind, "start": self.blocks[block]}

    def words(self, words: Any) -> list[Any]:
        parts = words if isinstance(words, tuple) else (words,)
        return [
            part if isinstance(part, str) else self._strings(*self.split(part)) for part in parts
        ]

    def _strings(self, values: np.ndarray, keys: tuple[str, ...]) -> dict[str, Any]:
        """Each distinct text once, and an array of their numbers."""
        texts, numbers = np.unique(values.astype(str), return_inverse=True)
        numbers = numbers.astype(np.uint8 if len(texts) <= 256 else int).reshape(values.shape)
        return self.array(numbers, keys) | {"strings": texts}

    def panel(self, panel: Panel) -> dict[str, Any]:
        return {
            "name": panel.name,
            "limits": panel.limits,
            "solid": bool(panel.z),
            "frame": None if panel.z else panel.frame,
            "action": panel.action,
            "layers": [self.layer(layer, panel) for layer in panel.layers],
        }

    def layer(self, layer: Layer, panel: Panel) -> dict[str, Any]:
        start, end = panel.limits
        packed = {f.name: getattr(layer, f.name) for f in fields(layer)}
        packed |= {"kind": type(layer).__name__.lower(), "when": self.scene.numbered(layer.when)}
        for name, origin in (("xy", start), ("radii", 0)):
            if name in packed:
                values, keys = self.split(packed[name])
                values = values if values.size or keys else np.empty((0, 1, len(start)))
                packed[name] = self.array(((values - origin) / (end - start)).clip(-1e3, 1e3), keys)
        if not isinstance(packed.get("color"), str | None):
            values, keys = self.split(packed["color"])
            packed["color"] = self.array(_bytes(rgba(values)), keys)
        if "text" in packed:
            packed["text"] = self.words(packed["text"])
            packed["room"] = packed["room"] and abs(packed["room"] / (end[0] - start[0]))
        if packed.get("upto"):
            packed["upto"] = self.array(*self.split(packed["upto"]))
        return packed | (self.image(layer, start, end) if isinstance(layer, Image) else {})

    def image(self, image: Image, start: np.ndarray, end: np.ndarray) -> dict[str, Any]:
        values, keys = self.split(image.values)
        corners = (np.reshape(image.extent, (2, 2)).T - start) / (end - start)
        if not image.colors:
            return {"values": self.array(_bytes(values), keys), "extent": corners}
        low, high = image.limits
        share = ((values - low) / ((high - low) or 1)).clip(0, 1)
        table = colormap(image.colors)(np.r_[np.linspace(0, 1, LEVELS), np.nan], bytes=True)
        levels = np.nan_to_num(share * (LEVELS - 1), nan=LEVELS).round().astype(np.uint8)
        return {"values": self.array(levels, keys), "colors": self.array(table), "extent": corners}
