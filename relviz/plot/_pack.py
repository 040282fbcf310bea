"""A scene and its forms as the bytes that the player reads (see js/unpack.js).

Deflated: the length of a JSON header as four bytes, the header, then the arrays. Coordinates are
fractions of their panel, so float32 loses nothing to an offset.
"""

import json
import zlib
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeAlias

import numpy as np

from relviz.plot._colors import pixels, rgba_bytes
from relviz.plot._form import Form, PanelBox, TextBox
from relviz.plot._layers import Ellipses, Image, Layer, Points, Surface, Text
from relviz.plot._layout import WIDTHS, solve
from relviz.plot._marks import marker_path
from relviz.plot._scene import Choice, Panel, Scene
from relviz.plot._state import CAMERA, Numbers, Words, as_varying
from relviz.plot._text import STEPS

Json: TypeAlias = dict[str, Any]
Convert: TypeAlias = Callable[[np.ndarray], np.ndarray]


def pack(scene: Scene, frame: int | None = None) -> bytes:
    """The scene in every form: all its frames, or only one."""
    return _Packer(scene, frame).pack([solve(scene, width) for width in WIDTHS])


def pack_preview(scene: Scene, like: Scene, width: float, frame: int) -> bytes:
    """One frame in one form, with room for the texts of the scene that it stands in for."""
    return _Packer(scene, min(frame, scene.n_frames - 1)).pack([solve(scene, width, like=like)])


def _padded(data: bytes) -> bytes:
    """Typed arrays must start on a multiple of four bytes."""
    return data + b" " * (-len(data) % 4)


class _Packer:
    """Packs one scene: all its frames, or only `frame`. What is used twice is stored once."""

    def __init__(self, scene: Scene, frame: int | None) -> None:
        self.scene, self.frame = scene, frame
        self.contents: dict[Panel | Words, int] = {}  # the forms share these, by number
        self.starts: dict[bytes, int] = {}  # where each distinct array is in `data`
        self.data = bytearray()

    def pack(self, forms: Sequence[Form]) -> bytes:
        scene = self.scene
        header = {
            "view": CAMERA | dict(scene.view),
            "description": scene.description,
            "captions": list(scene.captions),
            "speed": scene.speed,
            "targets": list(scene.targets),
            "choices": list(map(self.fields, scene.choices)),
            "forms": [vars(form) | {"parts": list(map(self.part, form.parts))} for form in forms],
            "contents": list(map(self.content, self.contents)),
        }
        text = json.dumps(header, default=lambda array: array.tolist(), allow_nan=False)
        head = _padded(text.encode())
        return zlib.compress(len(head).to_bytes(4, "little") + head + self.data, 1)

    def fields(self, part: Choice | Layer | PanelBox | TextBox) -> Json:
        return vars(part) | {"when": self.scene.numbered(part.when)}

    def part(self, part: PanelBox | TextBox) -> Json:
        number = self.contents.setdefault(part.content, len(self.contents))
        return self.fields(part) | {"content": number}

    def content(self, content: Panel | Words) -> Json:
        if not isinstance(content, Panel):
            return self.words(content)
        layers = [self.layer(layer, content) for layer in content.layers]
        names = "name", "limits", "stretch", "overhang", "action"
        return {k: getattr(content, k) for k in names} | {
            "solid": bool(content.z),
            "layers": layers,
        }

    def array(self, value: Numbers, convert: Convert = np.asarray) -> Json:
        """A field's array, less the frames that are not wanted. Numbers go into `data`."""
        field = as_varying(value)
        values, keys = field.values, field.keys
        if self.frame is not None and "frame" in keys:
            values = values.take(self.frame, keys.index("frame"))
            keys = tuple(key for key in keys if key != "frame")
        values = convert(values)
        packed = {"shape": values.shape, "keys": keys}
        if values.dtype.kind == "U":
            return packed | {"data": values.ravel()}
        dtype = "u1" if values.dtype == np.uint8 else "<f4"
        block = _padded(values.astype(dtype).tobytes())
        if block not in self.starts:
            self.starts[block] = len(self.data)
            self.data += block
        return packed | {"dtype": dtype, "start": self.starts[block]}

    def words(self, words: Words | list[str]) -> Json:
        parts = words if isinstance(words, tuple) else [words]
        return {"text": [self.array(part, partial(np.asarray, dtype=str)) for part in parts]}

    def layer(self, layer: Layer, panel: Panel) -> Json:
        packed = self.fields(layer) | {"kind": layer.kind}
        places = layer.xy  # type: ignore[attr-defined]
        packed["xy"] = self.array(places, lambda xy: _half(panel.fractions(xy)))
        if isinstance(layer, Surface) or not isinstance(packed.get("color"), str | None):
            packed["color"] = self.array(packed["color"], rgba_bytes)
        for name in filter(packed.get, ("upto", "rise")):
            packed[name] = self.array(packed[name])
        match layer:
            case Image():
                packed["values"] = self.array(layer.values, partial(pixels, layer))
            case Points() if layer.marker != "circle":
                packed["corners"] = marker_path(layer.marker).vertices
            case Ellipses() if np.asarray(layer.radii).size:
                packed["radii"] = self.array(layer.radii, lambda radii: _half(radii / panel.spans))
            case Surface():
                packed["floor"] = panel.fractions([0, 0, 0])[2]
                packed["checksum"] = zlib.crc32(self.data)  # so a player knows it again
            case Text():
                packed |= self.words(layer.text) | {"steps": STEPS}
                packed["room"] = layer.room and abs(layer.room / panel.spans[0])
        return packed


def _half(fractions: np.ndarray) -> np.ndarray:
    """Half precision is within a pixel, and leaves zeros for zlib."""
    return fractions.clip(-1e3, 1e3).astype(np.float16)
