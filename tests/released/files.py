"""What `record.py` found in each release. A release's own recorder is in the history."""

import json
import lzma
import pickle
from pathlib import Path

HERE = Path(__file__).parent
RELEASES = ("0.1.0", "0.2.0")


def recorded(release, name):
    return json.loads((HERE / release / f"{name}.json").read_text(encoding="utf-8"))


def each(name, part):
    """(release, key) for every entry of that part of a record, to parametrize a test."""
    return [(release, key) for release in RELEASES for key in recorded(release, name)[part]]


def fits(release):
    return pickle.loads(lzma.decompress((HERE / release / "estimators.pickle.xz").read_bytes()))
