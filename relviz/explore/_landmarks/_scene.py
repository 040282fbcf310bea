"""The opening picture: the outputs, and one curve."""

from typing import Any

import numpy as np

from relviz import plot
from relviz.equations import Array, candidate_gains, landmark_gains
from relviz.explore._landmarks._board import Board
from relviz.explore._landmarks._findings import counted, headline, note, said
from relviz.explore._landmarks._race import Entry, Race
from relviz.landmarks import coverage_gains
from relviz.plot import ANY, NONE, Axis, Column, Layer, Lines, Node, Panel, Points, Row, Text, by

UNKNOWN, EXPLAINED = ("#e9e7f3", "#8c7fce"), ("#eaf3ea", "#31a354")
MOST_LISTED = 10


def race_scene(race: Race, board: Board, details: Node, lower: plot.Choice) -> plot.Scene:
    problem, counts = race.problem, race.counts.tolist()
    if problem.grid:
        body: Node = Column([_pictures(race, board), _curve(race, height=6)])
    else:
        curve = _curve(race, height=20, weight=1 if board.named else 1.4, least=18)
        body = Row([curve, _outputs(race, board)])
    headlines = [headline(race, count) for count in counts]
    opening = len(counts) if race.shown.name == "you" else race.model.n_landmarks_
    return plot.Scene(
        by(headlines, "frame"),
        body,
        by([note(race, count) for count in counts], "frame"),
        details,
        captions=[counted(race, count) for count in counts],
        opening=opening - 1,
        choices=[lower],
        hint=f"Click {'the plate' if problem.plate else 'outputs'} to pick your own.",
        description=f"{headlines[opening - 1]}. The landmarks are marked among the outputs.",
        speed=3,
    )


def count_axis(most: int) -> Axis:
    step = next(step for step in (1, 2, 5, 10, 20) if most <= 6 * step)
    return Axis((0, 1.02 * most), "landmarks", {k: str(k) for k in range(0, most + 1, step)})


def _curve(race: Race, **size: Any) -> Panel:
    """The shown picks' score at each count. A rival is revealed only as far as they go."""
    curves = {"at random": (race.chance, "muted", 0.12)}
    for entry in filter(None, (race.rival, race.shown)):
        color = plot.ACCENT if race.rival and entry is race.shown else plot.BLUE
        curves[entry.name] = (entry.error[: race.counts[-1] + 1], color, 0.22)
    across, layers = count_axis(len(race.chance) - 1), list[Layer]()
    up = Axis((0, 1.35 if race.problem.grid else 1.1), "explained", {0: "0", 1: plot.percent(1)})
    if not race.in_shares:
        errors = np.concatenate([[race.full], *(error for error, *_ in curves.values())])
        low, high = np.sqrt(errors.min()), np.sqrt(errors.max()) or 1
        margin = 0.08 * (high - low) or 0.1 * high
        up = Axis((0 if low < high / 3 else low - margin, high + margin), "error on fresh rows")
        layers.append(plot.level(full := race.score(race.full), across, color="faint", name="all"))
        layers.append(Text((0, full), "with all outputs", "muted", offset=(0.4, -0.7)))
    if true := race.problem.truth and len(race.problem.truth.landmarks):
        layers.append(plot.level(true, up, upright=True, name="true count"))
        layers.append(Text((true, 0.97 * up.limits[1]), "true count", "muted", offset=(0.4, 0.4)))
    for name, (error, color, width) in curves.items():
        layers.append(Lines(np.c_[: len(error), race.score(error)], color, width, name=name))
    beside = bool(race.problem.grid and race.rival)  # a low panel has no room for three labels
    last = []
    if race.rival:  # two marks are enough to follow
        end = (across.limits[1], race.score(curves.pop("at random")[0][-1]))
        last = [Text(end, "at random", "muted", "right", (0, 0.9), halo=True, outside=beside)]
    scores = np.array([race.score(error[race.counts]) for error, *_ in curves.values()])
    lift = np.where(scores[0] > scores[1], 1, -1) * np.ptp(up.limits) / (size["height"] - 1)
    lift *= 0.5 if beside else 1
    for k, (name, (error, color, width)) in enumerate(curves.items()):
        told = by([f"{name} {said(race, error[count])}" for count in race.counts], "frame")
        dot, tag = (np.c_[race.counts, scores[k] + shift] for shift in (0, (lift, -lift)[k]))
        layers.append(Points(by(dot[:, None], "frame"), color, 3.6 * width, "paper"))
        look: Any = {"offset": (0.5, 0), "bold": k > 0, "halo": True, "outside": beside}
        layers.append(Text(by(tag, "frame"), told, color, **look))
    return Panel("curve", across, up, [*layers, *last], frame="axes", **size)


def _outputs(race: Race, board: Board) -> Node:
    """Each output pales as the landmarks explain it."""
    shown, counts = race.shown, race.counts
    left = shown.errors[counts] / shown.errors[0].clip(min=1e-100)
    unknown = board.image(left, ("frame",), UNKNOWN, name="unknown")
    layers = [unknown, *_explained(race, board), *_marks(race, board)]
    keys = [plot.Key("unknown", unknown, "explained"), plot.Key("picked", Points([], "ink", 0.75))]
    resting: list[Node] = [plot.Legend(keys)]
    if not (race.problem.truth or board.named):
        names = plot.short_names([race.problem.names[k] for k in shown.picks[:MOST_LISTED]])
        listed = [", ".join(names[:n]) + " …" * (n > MOST_LISTED) for n in counts.tolist()]
        resting.append(plot.Label(by(listed, "frame")))
    pointed = plot.Label("Green: what this pick explains", when={"landmark": ANY})
    panel = board.panel("outputs", f"The {len(race.problem.names):,} outputs", layers)
    return Column([panel, plot.Stack([Column(resting, when={"landmark": NONE}), pointed])])


def _pictures(race: Race, board: Board) -> Node:
    """A held-out row, the same rebuilt, and what each output would add or else the rival's try."""
    problem, shown, counts = race.problem, race.shown, race.counts
    row = _typical_row(race.opponent or shown, race)
    low, high = problem.Y_test[row].min(), problem.Y_test[row].max()
    if signed := low < 0 < high:
        low, high = -max(-low, high), max(-low, high)

    def picture(values: Array, *keys: str) -> Layer:
        shades = (values - low) / (high - low or 1)
        return board.image(shades, keys, "RdBu_r" if signed else "Greys", name="row")

    def rebuilt(entry: Entry) -> Layer:
        scores, weights = entry.study.expand(entry.picks)
        steps = [scores[row, :count] @ weights[:count] for count in counts]
        return picture(entry.study.mean + np.array(steps), "frame")

    truth = "The true temperatures" if problem.plate else "A held-out row"
    title = "Rebuilt from yours" if race.opponent else "Rebuilt from the picks"
    if rival := race.opponent:
        layers = [rebuilt(rival), *board.marks(rival.picks, counts)[:1]]
        third = board.panel("rival", f"And from {rival.name}'s", layers, when={"landmark": NONE})
    else:
        third = _gains(race, board)
    layers = [*_explained(race, board), *board.marks(shown.picks, counts)]
    pointed = board.panel("explained", "What this pick explains", layers, when={"landmark": ANY})
    return Row(
        [
            board.panel("truth", truth, [picture(problem.Y_test[row])]),
            board.panel("rebuilt", title, [rebuilt(shown), *_marks(race, board)]),
            plot.Stack([third, pointed]),
        ]
    )


def _typical_row(entry: Entry, race: Race) -> int:
    """The held-out row of median relative error, half way through the sweep."""
    count = min(len(entry.picks), len(race.chance) // 2)
    scores, weights = entry.study.expand(entry.picks[:count])
    Y = race.problem.Y_test - entry.study.mean
    misses = np.linalg.norm(scores @ weights - Y, axis=1) / (np.linalg.norm(Y, axis=1) + 1e-100)
    return int(misses.argsort()[len(Y) // 2])


def _gains(race: Race, board: Board) -> Panel:
    """What each output would add next, in the rule's own terms, and the rule's next pick."""
    picks, outputs = race.shown.picks, race.shown.study.outputs
    covers = race.shown.rule == "coverage"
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
    """A hand's picks cannot be pointed at, since the pointer rests on each as it is made."""
    picks = race.shown.picks
    targets = plot.Targets(board.taken(picks, race.counts), "landmark", 0.7)
    return [*board.marks(picks, race.counts), *[targets] * bool(race.shown.rule)]


def _explained(race: Race, board: Board) -> list[Layer]:
    """For the pick that is pointed at: its name, its gain, and what it took from each error."""
    picks, errors = race.shown.picks, race.shown.errors
    if not len(picks):
        return []
    shares = -np.diff(errors, axis=0) / errors[0].clip(min=1e-100)
    shares /= shares.max(axis=1, keepdims=True).clip(min=1e-100)
    names = plot.short_names([race.problem.names[k] for k in picks], 6)
    gains = map(plot.number, landmark_gains(race.shown.study.outputs.channel, picks))
    told = [f"Pick {k + 1}: {names[k]}, {gain} nats" for k, gain in enumerate(gains)]
    place, tag = by(board.spots[picks], "landmark"), by(told, "landmark")
    return [
        board.image(shares, ("landmark",), EXPLAINED, name="explained"),
        Text(place, tag, align="center", offset=(0, 1.4), halo=True),
    ]
