"""Other ways to read a map: each class's hits, class shares, the U-matrix and component planes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from relviz.equations import Array, unit_sums
from relviz.explore._relevance import Rows
from relviz.explore._som._replay import PASSING_ROWS, Replay, unit_colors
from relviz.fitting import check_choice
from relviz.plot import WHITE, class_colors, number, subscript

MAPS = ("auto", "class hits", "class share", "U-matrix", "component planes")
USUAL, MOST = 3, 6  # maps abreast


@dataclass(frozen=True)
class Reading:
    """A column of flat maps. `values` gives (frames, rows, columns), or without a look RGBA."""

    title: str
    values: Callable[[Replay], Array]
    look: dict[str, Any] = field(default_factory=dict)
    ends: tuple[str, str] = ("", "")  # of the colour scale


def readings(
    rows: Rows, ranked: Sequence[int], maps: str, classes: Any, variables: Any
) -> list[Reading]:
    """The columns that the settings ask for; none for the usual picture."""
    check_choice("maps", maps, MAPS)
    hits = _chosen("classes", classes, rows.classes, _released_names(rows))
    planes = _chosen("variables", variables, rows.names, getattr(rows.table, "columns", rows.names))
    if maps == "class hits":
        hits = hits or list(range(len(rows.classes)))[:USUAL]
    if maps == "component planes":
        planes = planes or list(ranked[:USUAL])
    columns = [*(_hits(rows, c) for c in hits), *(_plane(rows, i) for i in planes)]
    if maps == "U-matrix":
        columns.insert(0, Reading(maps, _gaps, {"colors": "cividis"}, ("near", "far")))
    if maps == "class share":
        columns.insert(0, Reading("Training rows", _seen))
    if maps == "class share" or len(columns) == 1:
        columns.insert(1, Reading("Fresh rows", lambda replay: replay.colors))
    return columns


def _released_names(rows: Rows) -> list[Any]:
    return [f"c{subscript(c + 1)}" for c in rows.labels] if rows.world else list(rows.labels)


def _chosen(what: str, given: Any, shown: Sequence[str], raw: Sequence[Any]) -> list[int]:
    """Positions, from a name, several names, or names joined by commas."""
    known = {str(name): k for names in (raw, shown) for k, name in enumerate(names)}
    if not isinstance(given, tuple):
        given = () if given is None else [given] if str(given) in known else str(given).split(", ")
    if len(given) > MOST or any(str(name) not in known for name in given):
        raise ValueError(f"{what} must be up to {MOST} of {list(shown)[:30]}, not {given!r}.")
    return [known[str(name)] for name in given]


def _seen(replay: Replay) -> Array:
    rows, judged = replay.rows, replay.maps[:: replay.every]
    X, labels = rows.named(rows.X[:PASSING_ROWS]), np.eye(len(rows.classes))[rows.y[:PASSING_ROWS]]
    counts = [unit_sums(state.predict(X), labels, replay.shape) for state in judged]
    return replay.held(unit_colors(np.array(counts)))


def _gaps(replay: Replay) -> Array:
    """Metrics have different units, so each map is measured against its own last state."""
    gaps = np.array([state.u_matrix() for state in replay.maps])
    return gaps / (gaps[-1].max() or 1)


def _hits(rows: Rows, c: int) -> Reading:
    def values(replay: Replay) -> Array:
        """Each unit's part of the class, over an even part."""
        hits = replay.counts[..., c]
        return hits / np.maximum(hits.mean(axis=(1, 2), keepdims=True), 1e-9)

    look = {"colors": (WHITE, class_colors(c + 1)[c]), "limits": (0, 3)}
    return Reading(rows.classes[c], values, look, ("no hits", "many"))


def _plane(rows: Rows, i: int) -> Reading:
    low, high = rows.middle[i] + np.array([-2, 2]) * rows.unit[i]
    return Reading(
        rows.names[i],
        lambda replay: replay.units[..., i].reshape(-1, *replay.shape),
        {"colors": "viridis", "limits": (low, high)},
        (number(low), number(high)),
    )
