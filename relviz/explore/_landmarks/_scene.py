"""The opening picture: the outputs, and one curve."""

from typing import Any

import numpy as np

from relviz import plot
from relviz.equations import Array, candidate_gains, landmark_gains
from relviz.explore._landmarks._board import MOST_NAMED, Board
from relviz.explore._landmarks._findings import counted, headline, note
from relviz.explore._landmarks._race import Entry, Race
from relviz.landmarks import coverage_gains
from relviz.plot import ANY, NONE, Axis, Column, Layer, Lines, Node, Panel, Points, Row, Text, by

EXAMPLES = {"typical": 0.5, "good": 0.1, "poor": 0.9}  # held-out rows, by quantile of their error
UNKNOWN, EXPLAINED = ("#f4f2f9", "#9a8fd0"), ("#f4f9f4", "#31a354")
MOST_LISTED = 10


def race_scene(race: Race, board: Board, details: Node, lower: list[plot.Choice]) -> plot.Scene:
    problem, counts = race.problem, race.counts.tolist()
    if problem.grid:
        body: Node = Column([_pictures(race, board), _curve(race, height=5.5)])
    else:
        body = Row([_curve(race, height=17, weight=1.35, least=18), _outputs(race, board)])
    headlines = [headline(race, count) for count in counts]
    opening = len(counts) if race.shown.name == "you" else race.model.n_landmarks_
    example = plot.Choice("example", "Example", [*EXAMPLES])
    return plot.Scene(
        by(headlines, "frame"),
        Column([body, _pointed(race)]),
        by([note(race, count) for count in counts], "frame"),
        details,
        captions=[counted(race, count) for count in counts],
        opening=opening - 1,
        choices=[*lower, *[example] * bool(problem.grid)],
        hint=f"Click {'the plate' if problem.plate else 'outputs'} to pick your own.",
        description=f"{headlines[opening - 1]}. The outputs with their landmarks marked, and a "
        "curve of the held-out score against the number of landmarks, beside random picks.",
        speed=3,
    )


def count_axis(most: int, label: str = "landmarks") -> Axis:
    step = next(step for step in (1, 2, 5, 10, 20) if most <= 6 * step)
    return Axis((0, most + 0.5), label, {k: str(k) for k in range(0, most + 1, step)})


def _curve(race: Race, **size: Any) -> Panel:
    """The shown picks' score at each count. A rival is revealed only as far as they go."""
    entries = {race.shown: plot.ACCENT} | ({race.rival: "ink"} if race.rival else {})
    across, layers = count_axis(len(race.chance) - 1), list[Layer]()
    chance = np.column_stack([range(len(race.chance)), race.score(race.chance)])
    up = Axis((0, 1.06), "", {0: "0", 1: plot.percent(1)})
    if not race.in_shares:
        errors = np.concatenate([[race.full], race.chance, *(entry.error for entry in entries)])
        low, high = np.sqrt(errors.min()), np.sqrt(errors.max()) or 1
        margin = 0.08 * (high - low) or 0.1 * high
        up = Axis((0 if low < high / 3 else low - margin, high + margin), "error on fresh rows")
        layers.append(plot.level(race.score(race.full), across, color="faint", name="all"))
    if true := race.problem.truth and len(race.problem.truth.landmarks):
        layers.append(plot.level(true, up, upright=True, name="true count"))
        layers.append(Text((true, 0.97 * up.limits[1]), "true count", "muted", offset=(0.4, 0.4)))
    layers.append(Lines(chance, "faint", 0.18, name="at random"))
    for entry, color in entries.items():
        xy = np.column_stack([range(len(entry.error)), race.score(entry.error)])
        xy = xy[: race.counts[-1] + 1]
        layers.append(Lines(xy, color, 0.22, name=entry.name))
        layers.append(Points(by(xy[race.counts, None], "frame"), color, 0.8, "paper"))
        layers.append(Text(xy[-1], entry.name, color, bold=True, outside=True))
    layers.append(Text(chance[-1], "at random", "muted", outside=True))
    return Panel("curve", across, up, layers, frame="axes", **size)


def _outputs(race: Race, board: Board) -> Node:
    """Each output pales as the landmarks explain it."""
    shown, counts = race.shown, race.counts
    left = shown.errors[counts] / shown.errors[0].clip(min=1e-100)
    unknown = board.image(left, ("frame",), UNKNOWN, name="unknown")
    layers = [unknown, *_explained(race, board), *_marks(race, board)]
    keys = [plot.Key("picked", Points([], "ink", 0.75)), plot.Key("unknown", unknown, "explained")]
    title = f"The {len(race.problem.names):,} outputs"
    panel = board.panel("outputs", title, layers, frame=None)
    return Column([panel, plot.Legend(keys)])


def _pictures(race: Race, board: Board) -> Node:
    """A held-out row, the same rebuilt, and what each output would add or else the rival's try."""
    problem, shown, counts = race.problem, race.shown, race.counts
    rows = _examples(race.rival if race.own and race.rival else shown, race)
    low, high = np.quantile(problem.Y_test[rows], [0, 1], axis=1, keepdims=True)
    signed = low.min() < 0 < high.max()
    low, high = (-np.maximum(-low, high), np.maximum(-low, high)) if signed else (low, high)

    def picture(values: Array, *keys: str) -> Layer:
        shades = (values - low) / np.where(high > low, high - low, 1)
        return board.image(shades, (*keys, "example"), "RdBu_r" if signed else "Greys", name="row")

    def rebuilt(entry: Entry) -> Layer:
        scores, weights = entry.study.expand(entry.picks)
        steps = [scores[rows, :count] @ weights[:count] for count in counts]
        return picture(entry.study.mean + np.array(steps), "frame")

    truth = "The plate, on a fresh day" if problem.plate else "A held-out row"
    title = "Rebuilt from your picks" if race.own else "Rebuilt from the landmarks"
    if race.own and race.rival:
        layers = [rebuilt(race.rival), *board.marks(race.rival.picks, counts)[:1]]
        third = board.panel("rival", f"From {race.rival.name}'s", layers, when={"landmark": NONE})
    else:
        third = _gains(race, board)
    layers = [*_explained(race, board), *board.marks(shown.picks, counts)]
    pointed = board.panel("explained", "What it explains", layers, when={"landmark": ANY})
    return Row(
        [
            board.panel("truth", truth, [picture(problem.Y_test[rows])]),
            board.panel("rebuilt", title, [rebuilt(shown), *_marks(race, board)]),
            plot.Stack([third, pointed]),
        ]
    )


def _examples(entry: Entry, race: Race) -> Array:
    count = min(len(entry.picks), len(race.chance) // 2)
    scores, weights = entry.study.expand(entry.picks[:count])
    Y = race.problem.Y_test - entry.study.mean
    misses = np.linalg.norm(scores @ weights - Y, axis=1) / (np.linalg.norm(Y, axis=1) + 1e-100)
    return misses.argsort()[[int(share * len(Y)) for share in EXAMPLES.values()]]


def _gains(race: Race, board: Board) -> Panel:
    """What each output would add next, in the rule's own terms, and the rule's next pick."""
    picks, outputs = race.shown.picks, race.shown.study.outputs
    covers = race.rule == "coverage"
    gain, W = (coverage_gains, outputs.signal) if covers else (candidate_gains, outputs.channel)
    gains = np.array([gain(W, picks[:count]) for count in race.counts])
    gains[:, picks] *= np.arange(len(picks)) >= race.counts[:, None]
    shades = gains / gains.max(axis=1, keepdims=True).clip(min=1e-100)
    coming = np.vstack([board.spots[picks[1:]], [np.nan, np.nan]])
    layers = [
        board.image(shades, ("frame",), "Purples", name="gains"),
        *board.marks(picks, race.counts)[:1],
        Points(by(coming[:, None], "frame"), "#ffd92f", 1.5, plot.BLACK, "star", name="next"),
        Text(by(coming, "frame"), "next", offset=(0, 1.3), align="center", bold=True, halo=True),
    ]
    return board.panel("gains", "What one more would add", layers, when={"landmark": NONE})


def _marks(race: Race, board: Board) -> list[Layer]:
    picks = race.shown.picks
    targets = plot.Targets(board.taken(picks, race.counts), "landmark", 0.7)
    return [*board.marks(picks, race.counts), *[targets] * bool(len(picks))]


def _explained(race: Race, board: Board) -> list[Layer]:
    """For the pick that is pointed at, the share of each output's variance that it took away."""
    errors = race.shown.errors
    shares = -np.diff(errors, axis=0) / errors[0].clip(min=1e-100)
    shares /= shares.max(axis=1, keepdims=True).clip(min=1e-100)
    return [board.image(shares, ("landmark",), EXPLAINED, name="explained")] * bool(len(shares))


def _pointed(race: Race) -> Node | None:
    """A line on the pick that is pointed at. Until then, the names of the user's landmarks."""
    problem, picks = race.problem, race.shown.picks
    names = plot.short_names([problem.names[k] for k in picks])
    gains = landmark_gains(race.shown.study.outputs.channel, picks)
    told = [
        f"Pick {k + 1}: {name}, which adds {plot.number(gain)} nats. Green is what it explains."
        for k, (name, gain) in enumerate(zip(names, gains, strict=True))
    ]
    labels = [plot.Label(by(told, "landmark"), when={"landmark": ANY})]
    if not (problem.truth or problem.grid) and len(problem.names) > MOST_NAMED:
        listed = [
            ", ".join(names[:n][:MOST_LISTED]) + " …" * (n > MOST_LISTED)
            for n in race.counts.tolist()
        ]
        labels.append(plot.Label(("Picked: ", by(listed, "frame")), when={"landmark": NONE}))
    return plot.Stack(labels) if told else None
