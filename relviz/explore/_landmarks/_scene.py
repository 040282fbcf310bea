"""The opening picture: the outputs, and one curve."""

from dataclasses import replace

import numpy as np

from relviz import plot
from relviz.equations import Array, landmark_gains
from relviz.explore._landmarks._board import Board
from relviz.explore._landmarks._curve import curve
from relviz.explore._landmarks._headlines import counted, headline, note
from relviz.explore._landmarks._race import Picker, Race
from relviz.plot import ANY, NONE, Column, Layer, Node, Panel, Points, Row, Text, by

UNKNOWN, EXPLAINED = ("#e9e7f3", "#8c7fce"), ("#eaf3ea", "#31a354")
YELLOW = "#ffd92f"
MOST_LISTED = 10


def race_scene(race: Race, board: Board, details: Node, lower: plot.Choice) -> plot.Scene:
    counts = race.counts.tolist()
    if race.data.grid:
        body: Node = Column([_pictures(race, board), curve(race)])
    else:
        body = Row([curve(race), _outputs(race, board)])
    headlines = [headline(race, count) for count in counts]
    opening = (race.model.n_landmarks_ if race.shown.rule else len(counts)) - 1
    knock = ", or a dot to knock it out" if race.data.X is None and race.shown.rule else ""
    if race.shown.failed:
        knock = ", or a white dot to mend it"
    return plot.Scene(
        by(headlines, "frame"),
        body,
        by([note(race, count) for count in counts], "frame"),
        details,
        captions=[counted(race, count) for count in counts],
        opening=opening,
        choices=[lower],
        hint=f"Click {'the plate' if race.data.plate else 'outputs'} to pick your own{knock}.",
        description=f"{headlines[opening]}. The landmarks are marked among the outputs.",
        speed=3,
    )


def _outputs(race: Race, board: Board) -> Node:
    """Each output pales as the landmarks explain it."""
    data, shown, counts = race.data, race.shown, race.counts
    left = _ratio(shown.errors[counts], shown.errors[0])
    unknown = board.image(left, UNKNOWN, "unknown", "frame")
    layers = [unknown, *_explained(race, board), *_marks(race, board)]
    keys = [plot.Key("unknown", unknown, "explained"), plot.Key("picked", Points([], "ink", 0.75))]
    resting: list[Node] = [plot.Legend(keys)]
    if not (data.truth or board.named):
        names = [*plot.short_names([data.names[k] for k in shown.picks[:MOST_LISTED]]), "…"]
        resting.append(plot.Label(by([", ".join(names[:n]) for n in counts], "frame")))
    pointed = plot.Label("Green: what this pick explains", when={"landmark": ANY})
    panel = board.panel("outputs", f"The {len(data.names):,} outputs", layers)
    below = plot.Stack([Column(resting, when={"landmark": NONE}), pointed])
    return Column([panel, below], weight=1.4 if board.named else 1)


def _pictures(race: Race, board: Board) -> Node:
    """A held-out row, the same rebuilt, and what each output would add or a rival's try."""
    data, shown, counts, rival = race.data, race.shown, race.counts, race.opponent
    row = data.Y_test[race.typical]
    low, high = row.min(), row.max()
    if signed := low < 0 < high:
        low, high = -max(-low, high), max(-low, high)

    def picture(values: Array, *keys: str) -> Layer:
        shades = _ratio(values - low, high - low)
        return board.image(shades, "RdBu_r" if signed else "Greys", "row", *keys)

    def rebuilt(picker: Picker) -> Layer:
        steps = [
            picker.outputs.rebuild(picker.working(n), data.test_rows[[race.typical]])
            for n in counts
        ]
        return picture(np.vstack(steps), "frame")

    truth = "The true temperatures" if data.plate else "A held-out row"
    title = "Rebuilt from yours" if rival else "Rebuilt from the picks"
    if rival:
        layers = [rebuilt(rival), board.dots(rival.picks, counts)]
        third = board.panel("rival", f"And from {rival.name}'s", layers)
    else:
        third = _gains(race, board)
    layers = [*_explained(race, board), board.dots(shown.picks, counts)]
    pointed = board.panel("explained", "What this pick explains", layers)
    either = [Row([third], when={"landmark": NONE}), Row([pointed], when={"landmark": ANY})]
    return Row(
        [
            board.panel("truth", truth, [picture(row)]),
            board.panel("rebuilt", title, [rebuilt(shown), *_marks(race, board)]),
            plot.Stack(either),
        ]
    )


def _gains(race: Race, board: Board) -> Panel:
    """What each output would add next, in the rule's own terms, and the rule's next pick."""
    shown, picks = race.shown, race.shown.picks
    gains = np.array(
        [shown.outputs.gains(shown.rule, shown.working(count)) for count in race.counts]
    )
    coming = by(np.vstack([board.spots[picks[1:]], [np.nan, np.nan]])[:, None], "frame")
    layers = [
        board.image(_ratio(gains, gains.max(axis=1, keepdims=True)), "Purples", "gains", "frame"),
        _dots(race, board),
        Points(coming, YELLOW, 1.5, plot.BLACK, "star", name="next", jumps=True),
        Text(coming, "next", offset=(0, 1.3), align="center", bold=True, halo=True, jumps=True),
    ]
    return board.panel("gains", "What one more would add", layers)


def _dots(race: Race, board: Board) -> Points:
    """The picks so far: yellow if a hand started with them, and white if they have failed."""
    shown = race.shown
    colors = dict.fromkeys(shown.keep, YELLOW) | dict.fromkeys(shown.failed, plot.WHITE)
    dots = board.dots(shown.picks, race.counts)
    fills = [colors.get(k, plot.BLACK) for k in shown.picks]
    return replace(dots, color=fills, edge="#888888") if colors else dots


def _marks(race: Race, board: Board) -> list[Layer]:
    """After a click no pick can be pointed at, since the pointer rests on one."""
    dots = _dots(race, board)
    if not race.shown.rule or race.shown.failed:
        return [dots]
    ring = Points(by(board.spots[race.shown.picks, None], "landmark"), None, 1.4, plot.ACCENT)
    return [dots, ring, plot.Targets(dots.xy, "landmark", 0.7)]


def _explained(race: Race, board: Board) -> list[Layer]:
    """For the pick that is pointed at: its name, its gain, and what it took from each error."""
    picks, errors = race.shown.picks, race.shown.errors
    if not race.shown.rule or race.shown.failed:
        return []
    shares = _ratio(-np.diff(errors, axis=0), errors[0])
    shares = _ratio(shares, shares.max(axis=1, keepdims=True))
    names = plot.short_names([race.data.names[k] for k in picks], 6)
    gains = map(plot.number, landmark_gains(race.shown.outputs.channel, picks))
    tags = by(
        [f"Pick {k + 1}: {names[k]}, {gain} nats" for k, gain in enumerate(gains)], "landmark"
    )
    return [
        board.image(shares, EXPLAINED, "explained", "landmark"),
        Text(by(board.spots[picks], "landmark"), tags, align="center", offset=(0, 1.4), halo=True),
    ]


def _ratio(part: Array, whole: Array) -> Array:
    """A part over its whole, and 0 where both are 0."""
    return part / np.maximum(whole, 1e-100)
