"""Where the explorer's table comes from: a path, a DataFrame, a sample or an upload."""

import os
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from importlib.resources import files
from typing import Any, Self

import pandas as pd
from anywidget import AnyWidget
from sklearn import datasets
from sklearn.utils import Bunch
from traitlets import Unicode

from relviz.explore._base import Explorer
from relviz.tables import reading


def _labelled(load: Callable[..., Bunch]) -> pd.DataFrame:
    bunch = load(as_frame=True)
    return bunch.frame.assign(target=bunch.target_names[bunch.target])


def _digit_halves() -> pd.DataFrame:
    names = [f"{'xy'[row >= 4]}_r{row}c{column}" for row in range(8) for column in range(8)]
    return pd.DataFrame(datasets.load_digits().data, columns=names)


SAMPLES: dict[str, Callable[[], pd.DataFrame]] = {
    "wine": partial(_labelled, datasets.load_wine),
    "iris": partial(_labelled, datasets.load_iris),
    "breast cancer": partial(_labelled, datasets.load_breast_cancer),
    "diabetes": lambda: datasets.load_diabetes(as_frame=True, scaled=False).frame,
    "digit halves": _digit_halves,
}


class Upload(str):
    """An uploaded file. Code shows it by its name, but it equals no other of that name."""

    file: reading.File
    __eq__, __ne__, __hash__ = object.__eq__, object.__ne__, object.__hash__

    def __new__(cls, name: str, content: bytes = b"") -> Self:
        upload = super().__new__(cls, name)
        upload.file = reading.File(name, content)
        return upload


def source(data: "reading.Source | None") -> "reading.Source":
    """A sample's name, a DataFrame or a file. A file wins over the sample of its name."""
    if isinstance(data, Upload):
        return data.file
    if data is None or (isinstance(data, str) and data in SAMPLES and not os.path.isfile(data)):
        return data or "wine"
    return reading.File.at(data) if isinstance(data, str | os.PathLike) else data


def load(found: "reading.Source", *settings: object) -> reading.Table:
    """`settings` are the options of `read_table`, in their order."""
    options = dict(zip(reading.READING, settings, strict=True))
    if isinstance(found, str):
        return replace(reading.load_table(SAMPLES[found](), **options), name=found)
    return reading.load_table(found, **options)


class Uploader(AnyWidget):
    """The Upload button. It takes a file from the browser in pieces, then shows it in `view`."""

    _esm = (files("relviz.explore._tables") / "upload.js").read_text(encoding="utf-8")
    description = "Upload"
    label = Unicode().tag(sync=True)  # names the table on show

    def __init__(self, view: Explorer) -> None:
        super().__init__()
        self._view, self._received = view, bytearray()
        self.on_msg(self._receive)

    def _receive(self, _: Self, piece: dict[str, Any], buffers: list[memoryview]) -> None:
        self._received[piece["start"] :] = buffers[0]  # so a new file replaces one that broke off
        self.send("received")
        if len(self._received) == piece["size"]:
            upload = Upload(piece["name"], bytes(self._received))
            self._received.clear()
            self._view.update(data=upload)
