"""The opening picture: the outputs, and one curve."""

import numpy as np

from relviz import plot
from relviz.equations import Array, landmark_gains
from relviz.explore._landmarks._board import Board
from relviz.explore._landmarks._curve import curve
from relviz.explore._landmarks._headlines import counted, headline, note
from relviz.explore._landmarks._race import Picker, Race
from relviz.plot import BLACK, Column, Key, Layer, Node, Panel, Points, Row, Text, by

MOST_LISTED = 10  # names of picks, where the outputs are too many to bear theirs
UNKNOWN, EXPLAINED = ("#e9e7f3", "#8c7fce"), ("#eaf3ea", "#31a354")


def race_scene(race: Race, board: Board, details: Node, lower: plot.Choice) -> plot.Scene:
    data, shown, counts = race.data, race.shown, race.counts
    marks = _marks(race, board)
    if data.grid:
        body: Node = Column([Row(_pictures(race, board, marks)), curve(race)])
    else:  # each output pales as the landmarks explain it
        unknown = board.image(_ratio(shown.errors[counts], shown.errors[0]), UNKNOWN, "unknown")
        keys = [Key("unknown", unknown, "explained"), Key("picked", Points([], size=0.75))]
        panel = board.panel("outputs", f"The {len(data.names):,} outputs", [unknown, *marks])
        side: list[Node] = [panel, plot.Legend(keys)]
        if not (data.truth or board.named):
            names = [*plot.short_names([data.names[k] for k in shown.picks])[:MOST_LISTED], "…"]
            side.append(plot.Label(by([", ".join(names[:n]) for n in counts], "frame")))
        body = Row([curve(race), Column(side, weight=1.2)])
    knock = ", or a dot to switch it off or on" if data.X is None and shown.rule else ""
    return plot.Scene(
        by([headline(race, count) for count in counts], "frame"),
        body,
        note(race),
        details,
        captions=[counted(race, count) for count in counts],
        opening=(race.model.n_landmarks_ if shown.rule else len(counts)) - 1,
        choices=[lower],
        hint=f"Click to pick your own{knock}.",
        description="The landmarks among all the outputs, and how well each count of them does.",
        speed=3,
    )


def _pictures(race: Race, board: Board, marks: list[Layer]) -> list[Panel]:
    """A held-out row, the same rebuilt, and what each output would add or a rival's try."""
    row = race.data.Y_test[race.typical]
    low, high = np.nanmin(row), np.nanmax(row)
    if signed := low < 0 < high:
        low, high = -max(-low, high), max(-low, high)

    def picture(values: Array) -> Layer:
        return board.image(_ratio(values - low, high - low), "RdBu_r" if signed else "Greys", "row")

    def rebuilt(picker: Picker) -> Layer:
        readings = picker.rows[[race.typical]]
        steps = [picker.outputs.rebuild(picker.picks[:n], readings) for n in race.counts]
        return picture(np.vstack(steps))

    if race.yours and race.rival:
        layers = [rebuilt(race.rival), board.dots(race.rival.picks, race.counts)]
        third = board.panel("rival", race.rival.name.capitalize(), layers)
    else:
        third = _gains(race, board)
    truth = "The plate: red is warm" if race.data.plate else "A held-out row"
    source = "the rest" if race.failed else "yours" if race.yours else "the picks"
    return [
        board.panel("truth", truth, [picture(row)]),
        board.panel("rebuilt", f"Rebuilt from {source}", [rebuilt(race.shown), *marks]),
        third,
    ]


def _gains(race: Race, board: Board) -> Panel:
    """What each output would add next, in the rule's own terms, and the rule's next pick."""
    shown, picks = race.shown, race.shown.picks
    gains = np.array([shown.outputs.gains(shown.rule, picks[:count]) for count in race.counts])
    coming = by(np.vstack([board.spots[picks[1:]], [np.nan, np.nan]])[:, None], "frame")
    layers = [
        board.image(_over_most(gains), "Purples", "gains"),
        board.dots(picks, race.counts),
        Points(coming, "#ffd92f", 1.5, BLACK, "star", name="next", jumps=True),
        Text(coming, "next", offset=(0, 1.3), align="center", bold=True, halo=True, jumps=True),
    ]
    return board.panel("gains", "What one more would add", layers)


def _marks(race: Race, board: Board) -> list[Layer]:
    """The picks; and for one that is pointed at, what it took from each error, and its gain.

    After a click no pick can be pointed at, since the pointer rests on one.
    """
    shown, picks = race.shown, race.shown.picks
    dots = board.dots(picks, race.counts, race.failed)
    if not shown.rule or race.failed:
        return [dots]
    shares = _ratio(-np.diff(shown.errors, axis=0), shown.errors[0])
    names = plot.short_names([race.data.names[k] for k in picks], 6)
    gains = map(plot.number, landmark_gains(shown.outputs.channel, picks))
    tags = [f"{name} explains this: {gain} nats" for name, gain in zip(names, gains, strict=True)]
    spot = by(board.spots[picks], "landmark")
    return [
        board.image(_over_most(shares), EXPLAINED, "explained", "landmark"),
        dots,
        Points(spot, None, 1.4, plot.ACCENT),
        Text(spot, by(tags, "landmark"), align="center", offset=(0, 1.4), halo=True),
        plot.Targets(dots.xy, "landmark", 0.7),
    ]


def _over_most(values: Array) -> Array:
    """Each row over its largest value."""
    return _ratio(values, values.max(axis=1, keepdims=True))


def _ratio(part: Array, whole: Array) -> Array:
    """A part over its whole, and 0 where both are 0."""
    return part / np.maximum(whole, 1e-100)
