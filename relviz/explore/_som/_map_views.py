"""Other ways to read a map: each class's hits, class shares, the U-matrix and component planes."""

from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

import numpy as np

from relviz.equations import Array
from relviz.explore._som._panels import cells, flat_map
from relviz.explore._som._replay import FRAMES, MapReplay, unit_colors
from relviz.fitting import check_choice
from relviz.plot import WHITE, Panel, class_colors, number
from relviz.slices import Rows

MAPS = ("auto", "class hits", "class share", "U-matrix", "component planes")
MOST_ABREAST = 6

Names = Hashable | Sequence[Hashable]


class MapView(NamedTuple):
    """A column of flat maps. `values` gives (frames, rows, columns), or with no `colors` RGB."""

    title: str
    values: Callable[[MapReplay], Array]
    colors: str | tuple[str, str] | None = None
    limits: tuple[float, float] = (0, 1)
    ends: tuple[str, str] = ("near", "far")  # of the colour scale

    def panel(self, name: str, replay: MapReplay) -> Panel:
        title, values, colors, limits, _ = self
        image = cells(values(replay), replay.shape, name="values", colors=colors, limits=limits)
        return flat_map(f"{name} {title}", replay.shape, [image], title)


def map_views(
    rows: Rows, ranked: list[int], maps: str, classes: Names, variables: Names, scored_on: str
) -> list[MapView]:
    """The columns that the settings ask for; none for the usual picture."""
    check_choice("maps", maps, MAPS)
    hits = _positions("classes", classes, rows.classes, list(rows.labels))
    planes = _positions("variables", variables, rows.names, getattr(rows.table, "columns", []))
    if maps == "class hits":
        hits = hits or list(range(len(rows.classes)))[:3]
    if maps == "component planes":
        planes = planes or ranked[:3]
    views = [*(_hits(rows, c) for c in hits), *(_plane(rows, i) for i in planes)]
    if maps == "U-matrix":
        views.insert(0, MapView(maps, _u_matrix, "cividis"))
    if maps == "class share":
        views.insert(0, MapView("Training rows", _training_colors))
    if maps == "class share" or len(views) == 1:
        views.insert(1, MapView(scored_on.capitalize(), lambda replay: replay.colors))
    return views


def _positions(what: str, given: Names, shown: Sequence[str], raw: Sequence[Hashable]) -> list[int]:
    """From a name or several, either as they are drawn or as the caller's data has them."""
    known = {str(name): k for names in (raw, shown) for k, name in enumerate(names)}
    names = given if isinstance(given, tuple) else [given]
    if len(names) > MOST_ABREAST or any(str(name) not in known for name in names):
        raise ValueError(f"{what} must be up to {MOST_ABREAST} of {shown[:30]}, not {given!r}.")
    return [known[str(name)] for name in names]


def _training_colors(replay: MapReplay) -> Array:
    return unit_colors(np.array([replay.training_counts(k) for k in range(FRAMES)]))


def _u_matrix(replay: MapReplay) -> Array:
    """Metrics have different units, so each map is measured against its own last state."""
    gaps = np.array([frame.u_matrix() for frame in replay.frames])
    return gaps / (gaps[-1].max() or 1)


def _hits(rows: Rows, c: int) -> MapView:
    def values(replay: MapReplay) -> Array:
        """Each unit's part of the class, over an even part."""
        hits = replay.counts[..., c]
        return hits / np.maximum(hits.mean(axis=(1, 2), keepdims=True), 1e-9)

    colors = (WHITE, class_colors(c + 1)[c])
    return MapView(rows.classes[c], values, colors, (0, 3), ("no hits", "many"))


def _plane(rows: Rows, i: int) -> MapView:
    def values(replay: MapReplay) -> Array:
        return replay.units[..., i].reshape(FRAMES, *replay.shape)

    low, high = rows.middle[i] + np.array([-2, 2]) * rows.unit[i]
    return MapView(rows.names[i], values, "viridis", (low, high), (number(low), number(high)))
