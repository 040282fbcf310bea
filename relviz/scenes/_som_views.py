"""The flat views of two recorded maps: class hits, class share, U-matrix and component planes."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from relviz.scenes._maps import map_image, map_panel, share_colors, unit_places
from relviz.scenes._parts import colorbar, notes
from relviz.scenes._scene import Box, Choice, Panel, Points, by
from relviz.scenes._som_replay import Replay
from relviz.scenes._space import Space
from relviz.scenes._style import BLACK, GREYS, WHITE, class_colors, shorten

VIEWS = ("class hits", "class share", "U-matrix", "component planes")
TOPS, HEIGHT = (20, 204), 160  # of the two maps' rows
LEFT, WIDTH = 212, 400
PAGE = 3  # maps side by side


def pages(names: Sequence[str], indices: Sequence[int]) -> dict[str, list[int]]:
    """The indices a few at a time, each group under its members' names."""
    groups = [list(indices[k : k + PAGE]) for k in range(0, len(indices), PAGE)]
    return {", ".join(names[i] for i in group): group for group in groups}


def winner_mark(xy: Any) -> Points:
    return Points(xy, WHITE, 8, BLACK, name="winner")


class MapViews:
    def __init__(self, replays: dict[str, Replay], space: Space, variables: Sequence[int]) -> None:
        self.replays, self.space = replays, space
        self.shape = next(iter(replays.values())).hits.shape[1:3]
        self.class_pages = pages(space.classes, range(len(space.classes)))
        self.variable_pages = pages(space.names, variables)
        paged = [
            Choice("classes", "Classes", list(self.class_pages), {"maps": VIEWS[0]}),
            Choice("variables", "Variables", list(self.variable_pages), {"maps": VIEWS[3]}),
        ]
        self.choices = [Choice("maps", "Maps", VIEWS), *(c for c in paged if len(c.options) > 1)]

    def panels(self) -> list[Panel]:
        return [*self._hits(), *self._shares(), *self._u_matrices(), *self._planes()]

    def _hits(self) -> Iterator[Panel]:
        colors = class_colors(len(self.space.classes))
        for when, slot, c in self._paged(VIEWS[0], "classes", self.class_pages):
            values = [replay.hits[..., c] for replay in self.replays.values()]
            last = np.array([hits[-1] for hits in values])
            # A few crowded units would leave the rest of both maps dark.
            limits = 0, max(1, min(last.max(), 5), np.ceil(np.quantile(last, 0.975)))
            look = {"colors": (GREYS[0], colors[c], WHITE), "limits": limits}
            yield from self._column(
                slot, values, self.space.classes[c], f"hits {c}", when, look, "hits"
            )

    def _shares(self) -> Iterator[Panel]:
        when = {"maps": VIEWS[1]}
        for k, (rows, name) in enumerate((("training", "training_hits"), ("held-out", "hits"))):
            values = [share_colors(getattr(replay, name)) for replay in self.replays.values()]
            yield from self._column(_slot(k, 2), values, f"{rows} rows", f"{rows} share", when, {})
        key = "Class colours mixed by share; blank where no row lands."
        yield notes((LEFT + 14, 374, WIDTH, 16), key, when=when)

    def _u_matrices(self) -> Iterator[Panel]:
        # The two metrics have different units, so each map is measured against its own end state.
        values = [r.u_matrices / (r.u_matrices[-1].max() or 1) for r in self.replays.values()]
        look, key = {"colors": "cividis"}, "distance to neighbours / largest at the end"
        yield from self._column(
            _slot(0, 1), values, "U-matrix", "U-matrix", {"maps": VIEWS[2]}, look, key
        )

    def _planes(self) -> Iterator[Panel]:
        for when, slot, i in self._paged(VIEWS[3], "variables", self.variable_pages):
            books = (replay.model.history_.codebooks[..., i] for replay in self.replays.values())
            values = [book.reshape(-1, *self.shape) for book in books]
            limits = self.space.middle[i] + np.array([-2, 2]) * self.space.unit[i]
            look = {"colors": "viridis", "limits": tuple(limits)}
            yield from self._column(slot, values, self.space.names[i], f"plane {i}", when, look, "")

    def _paged(self, view: str, key: str, groups: dict[str, list[int]]) -> Iterator[Any]:
        for label, group in groups.items():
            when = {"maps": view} | ({key: label} if len(groups) > 1 else {})
            across = len(group) if len(groups) == 1 else PAGE
            yield from ((when, _slot(k, across), index) for k, index in enumerate(group))

    def _column(
        self, slot: Box, values: list, title: str, name: str, when: dict, look: dict, key: str = ""
    ) -> Iterator[Panel]:
        """One quantity on both maps, over one colour bar."""
        left, _, width, _ = slot
        for top, frames, (metric, replay) in zip(TOPS, values, self.replays.items(), strict=True):
            layers = [
                image := map_image(by(frames, "frame"), self.shape, **look),
                *self._winner(replay),
            ]
            options = {
                "title": shorten(title, 0.9 * width),
                "name": f"{metric} {name}",
                "when": when,
            }
            yield map_panel((left, top, width, HEIGHT), self.shape, layers, **options)
        if look:
            yield colorbar((left + 6, 371, width - 12, 8), image, key, beneath=True, when=when)

    def _winner(self, replay: Replay) -> list[Points]:
        if not (updates := replay.model.history_.updates):
            return []
        places = unit_places(self.shape)[[update.winner for update in updates[1:]]]
        return [winner_mark(by([(np.nan, np.nan), *places], "frame"))]


def _slot(k: int, across: int) -> Box:
    width = (WIDTH - 8 * (across - 1)) / across
    return (LEFT + k * (width + 8), 0, width, HEIGHT)
