import json
from pathlib import Path


def recorded(name):
    """What `record.py` found in release 0.1.0."""
    return json.loads((Path(__file__).parent / f"{name}.json").read_text(encoding="utf-8"))
