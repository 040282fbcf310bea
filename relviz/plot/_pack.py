"""A scene and its forms as the bytes that the player reads (see js/unpack.js).

Deflated: the length of a JSON header as four bytes, the header, then the arrays. Coordinates are
fractions of their panel, so float32 loses nothing to an offset.
"""

import json
import zlib
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np

from relviz.plot._colors import colormap, rgba
from relviz.plot._form import Form, PanelBox, TextBox
from relviz.plot._layers import Ellipses, Image, Layer, Points, Surface, Text
from relviz.plot._layout import WIDTHS, solve
from relviz.plot._marks import marker_path
from relviz.plot._scene import Choice, Panel, Scene
from relviz.plot._state import CAMERA, Numbers, Words, as_varying
from relviz.plot._text import LEADING

Json: TypeAlias = dict[str, Any]
LEVELS = 255  # of a colour map; the byte above the last level means "no value"


def pack(scene: Scene, frame: int | None = None) -> bytes:
    """The scene in every form: all its frames, or only one."""
    return _Packer(scene, frame).pack([solve(scene, width) for width in WIDTHS])


def pack_preview(scene: Scene, like: Scene, width: float, frame: int) -> bytes:
    """One frame in one form, with room for the texts of the scene that it stands in for."""
    return _Packer(scene, min(frame, scene.n_frames - 1)).pack([solve(scene, width, like=like)])


def _padded(data: bytes) -> bytes:
    """Typed arrays must start on a multiple of four bytes."""
    return data + b" " * (-len(data) % 4)


def _places(fractions: np.ndarray) -> np.ndarray:
    """Half precision is within a pixel, and leaves zeros for zlib."""
    return fractions.clip(-1e3, 1e3).astype(np.float16)


def _color_bytes(shares: np.ndarray) -> np.ndarray:
    return (np.nan_to_num(shares).clip(0, 1) * 255).round().astype(np.uint8)


class _Packer:
    """Packs one scene: all its frames, or only `frame`. What is used twice is stored once."""

    def __init__(self, scene: Scene, frame: int | None = None) -> None:
        self.scene, self.frame = scene, frame
        self.panels: dict[Panel, int] = {}  # the forms share these, by number
        self.texts: dict[Words, int] = {}
        self.blocks: dict[bytes, int] = {}  # each distinct array's bytes, and where they start
        self.size = 0

    def pack(self, forms: Sequence[Form]) -> bytes:
        scene = self.scene
        header = {
            "view": CAMERA | dict(scene.view),
            "description": scene.description,
            "captions": list(scene.captions),
            "speed": scene.speed,
            "targets": list(scene.targets),
            "choices": list(map(self.fields, scene.choices)),
            "forms": list(map(self.form, forms)),  # this numbers the panels and the texts
            "panels": list(map(self.panel, self.panels)),
            "texts": list(map(self.words, self.texts)),
        }
        text = json.dumps(header, default=lambda array: array.tolist(), allow_nan=False)
        head = _padded(text.encode())
        return zlib.compress(len(head).to_bytes(4, "little") + head + b"".join(self.blocks), 1)

    def fields(self, part: Choice | Layer | PanelBox | TextBox) -> Json:
        return vars(part) | {"when": self.scene.numbered(part.when)}

    def form(self, form: Form) -> Json:
        panels, texts = list(map(self.fields, form.panels)), list(map(self.fields, form.texts))
        for box in panels:
            box["panel"] = self.panels.setdefault(box["panel"], len(self.panels))
        for box in texts:
            box["text"] = self.texts.setdefault(box["text"], len(self.texts))
        heads = [k for k in form.texts[:2] if k.text in (self.scene.headline, self.scene.note)]
        head = max((k.top + k.lines * k.size * LEADING for k in heads), default=0)
        return vars(form) | {"panels": panels, "texts": texts, "head": head}

    def split(self, value: Numbers) -> tuple[np.ndarray, Sequence[str]]:
        """A field's array and its keys, less the frames that are not wanted."""
        field = as_varying(value)
        if self.frame is None or "frame" not in field.keys:
            return field.values, field.keys
        kept = np.asarray(field.values.take(self.frame, field.keys.index("frame")))
        return kept, [key for key in field.keys if key != "frame"]

    def array(self, values: np.ndarray, keys: Sequence[str] = ()) -> Json:
        """Stores the array, as bytes or as float32, and says where it is."""
        kind = "u1" if values.dtype == np.uint8 else "<f4"
        block = _padded(values.astype(kind).tobytes())
        if block not in self.blocks:
            self.blocks[block] = self.size
            self.size += len(block)
        return {"shape": values.shape, "keys": keys, "type": kind, "start": self.blocks[block]}

    def words(self, words: Words | list[str]) -> list[str | Json]:
        parts = words if isinstance(words, tuple) else [words]
        return [part if isinstance(part, str) else self.strings(part) for part in parts]

    def strings(self, field: Numbers) -> Json:
        """Each distinct text once, and an array of their numbers."""
        values, keys = self.split(field)
        texts, numbers = np.unique(values.astype(str), return_inverse=True)
        numbers = numbers.astype(np.min_scalar_type(len(texts))).reshape(values.shape)
        return self.array(numbers, keys) | {"strings": texts}

    def panel(self, panel: Panel) -> Json:
        return {
            "name": panel.name,
            "limits": panel.limits,
            "solid": bool(panel.z),
            "stretch": panel.stretch,
            "overhang": panel.overhang,
            "action": panel.action,
            "layers": [self.layer(layer, panel) for layer in panel.layers],
        }

    def layer(self, layer: Layer, panel: Panel) -> Json:
        packed = self.fields(layer) | {"kind": type(layer).__name__.lower()}
        if isinstance(layer, Image):
            return packed | self.image(layer, panel)
        values, keys = self.split(packed["xy"])
        packed["xy"] = self.array(_places(panel.fractions(values)), keys)
        is_lit = isinstance(layer, Surface) and layer.alpha == 1
        if is_lit or not isinstance(packed.get("color"), str | None):
            values, keys = self.split(packed["color"])
            packed["color"] = self.array(_color_bytes(rgba(values)), keys)
        for name in filter(packed.get, ("upto", "rise")):
            packed[name] = self.array(*self.split(packed[name]))
        match layer:
            case Points() if layer.marker != "circle":
                packed["corners"] = marker_path(layer.marker).vertices
            case Ellipses() if np.asarray(layer.radii).size:
                values, keys = self.split(layer.radii)
                packed["radii"] = self.array(_places(values / panel.spans), keys)
            case Text():
                packed["text"] = self.words(layer.text)
                packed["room"] = layer.room and abs(layer.room / panel.spans[0])
        return packed

    def image(self, image: Image, panel: Panel) -> Json:
        """An image with a colour map goes as one byte a pixel, and a table of the colours."""
        values, keys = self.split(image.values)
        corners = panel.fractions(np.reshape(image.extent, (2, 2)).T)
        if not image.colors:
            return {"values": self.array(_color_bytes(values), keys), "extent": corners}
        low, high = image.limits
        share = ((values - low) / ((high - low) or 1)).clip(0, 1)
        table = colormap(image.colors)(np.r_[np.linspace(0, 1, LEVELS), np.nan], bytes=True)
        levels = np.nan_to_num(share * (LEVELS - 1), nan=LEVELS).round().astype(np.uint8)
        return {"values": self.array(levels, keys), "colors": self.array(table), "extent": corners}
