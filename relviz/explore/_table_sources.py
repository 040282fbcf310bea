"""Where `explore.table` gets its table: a path, a DataFrame, an upload or a sample."""

import os
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import ipywidgets
import pandas as pd
import traitlets
from sklearn import datasets

from relviz.explore._controls import menu
from relviz.tables._limits import check_size
from relviz.tables._names import distinct_names, plain
from relviz.tables._read import load_bytes, parse_table

UPLOAD_LIMIT = "Jupyter's message size limits an upload to about 10 MB. For more, pass a path."
TARGET_NAMES = ("target", "class", "label", "species", "outcome", "diagnosis", "quality", "y*")


def _labelled(load: Callable[..., Any]) -> pd.DataFrame:
    bunch = load(as_frame=True)
    return bunch.frame.assign(target=bunch.target_names[bunch.target])


def _digit_halves() -> pd.DataFrame:
    names = [f"{'xy'[row >= 4]}_r{row}c{column}" for row in range(8) for column in range(8)]
    return pd.DataFrame(datasets.load_digits().data, columns=names)


SAMPLES: dict[str, Callable[[], pd.DataFrame]] = {
    "wine": lambda: _labelled(datasets.load_wine),
    "iris": lambda: _labelled(datasets.load_iris),
    "breast cancer": lambda: _labelled(datasets.load_breast_cancer),
    "diabetes": lambda: datasets.load_diabetes(as_frame=True, scaled=False).frame,
    "digit halves": _digit_halves,
}


@dataclass(frozen=True, eq=False, repr=False)
class Source:
    """A table as it was when it was given. It can key a cache, and its repr is its Python."""

    name: str
    content: bytes | pd.DataFrame
    code: str

    def __repr__(self) -> str:
        return self.code

    def read(self, **reading: Any) -> pd.DataFrame:
        if isinstance(self.content, bytes):
            return parse_table(self.content, self.name, **reading)[0]
        if given := [k for k, v in reading.items() if v not in (None, "auto") and k != "numeric"]:
            raise ValueError(f"The option {given[0]} is for files, and this table is a DataFrame.")
        return self.content


def source(data: Any) -> Source:
    """None is the first sample, and a sample's name is that sample unless a file has the name."""
    if isinstance(data, Source):
        return data
    if isinstance(data, pd.DataFrame):
        check_size(*data.shape)
        return Source("DataFrame", data.copy(), "data")
    data = next(iter(SAMPLES)) if data is None else data
    if not isinstance(data, str | os.PathLike):
        raise ValueError(f"data must be a path or a pandas DataFrame, not {type(data).__name__}.")
    if data in SAMPLES and not os.path.isfile(data):
        return Source(str(data), SAMPLES[str(data)](), repr(data))
    return Source(Path(data).name, load_bytes(data), repr(os.fspath(data)))


def target_options(table: pd.DataFrame) -> list[str]:
    """The columns, after a pattern for each prefix that some, but not all, of them share."""
    names = distinct_names(table.columns)
    numbers = [n for n, kind in zip(names, table.dtypes, strict=True) if kind.kind in "iuf"]
    prefixes = Counter(name.partition("_")[0] for name in numbers if "_" in name)
    return [f"{p}_*" for p, count in prefixes.items() if 1 < count < len(names)] + names


def likely_target(table: pd.DataFrame) -> str:
    """A column named like a target, else a column of few words at either end, else the last."""
    names, options = distinct_names(table.columns), target_options(table)
    if not names:
        raise ValueError("The table has no columns.")
    named = [name for key in TARGET_NAMES for name in options if plain(name) == key]
    ends = [(names[k], table.iloc[:, k]) for k in (-1, 0)]
    words = [n for n, c in ends if c.dtype.kind not in "iufM" and 1 < c.astype(str).nunique() <= 30]
    return [*named, *words, names[-1]][0]


class SourceChooser(ipywidgets.HBox):
    """An upload button and a menu of samples, as one control."""

    value = traitlets.Any()

    def __init__(self, first: Source) -> None:
        self.upload = ipywidgets.FileUpload(
            description="Upload", tooltip=UPLOAD_LIMIT, layout={"width": "112px"}
        )
        self.menu = menu("Data", SAMPLES.keys(), 170)(next(iter(SAMPLES)))
        super().__init__([self.upload, self.menu], value=first)
        self._follow()
        self.observe(self._follow, "value")
        self.menu.observe(lambda change: self._choose(change.new), "value")
        self.upload.observe(self._receive, "value")

    def _follow(self, _: Any = None) -> None:
        """Offer the samples, after the user's own latest table."""
        if isinstance(now := self.value, Source):
            is_sample = now.name in SAMPLES and now.code == repr(now.name)
            self._following = True
            if not is_sample:
                self.menu.options = [(now.name, now), *((name, name) for name in SAMPLES)]
            self.menu.value = now.name if is_sample else now
            self._following = False

    def _choose(self, choice: Any) -> None:
        if not self._following:
            self.value = source(choice)

    def _receive(self, change: Any) -> None:
        for file in change.new:
            self.value = Source(file["name"], bytes(file["content"]), repr(file["name"]))
