"""The words for a frame: a few templates, filled with the numbers on show."""

import numpy as np

from relviz.explore._som._replay import MapReplay
from relviz.plot import number, percent

SUBJECTS = {
    "Euclidean": "The Euclidean map",
    "Relevance": "The relevance map",
    "Right rule": "The right rule",
    "Your rule": "Your rule",
}
STEP = "m += α h (J + κI)(x − m) / (t + κ), where κ = λ × variables², and t = max(tr J, its median)"


def headline(replays: dict[str, MapReplay], frame: int, scored_on: str) -> str:
    """`scored_on` is what to call the rows that score the maps."""
    maps = list(replays.values())
    first, last = maps[0], maps[-1]
    own_rule = callable(last.model.rule)
    if not frame:
        return "The units start on random rows, in a tangle"
    if any(replay.states[frame] < frame for replay in maps):
        return f"{'Your' if own_rule else 'The'} rule throws the units away from the data"
    if own_rule and np.allclose(last.units[frame], first.units[frame], atol=1e-4 * last.rows.unit):
        return "Your rule moves the units just as the right one does"
    if not any(replay.real for replay in reversed(maps)):
        return f"On {len(last.rows.X_test):,} {scored_on}, no trained map does better than chance"
    if first.rows is not last.rows:
        return "Each question gives its own map of the same rows"
    ranked = sorted(replays, key=lambda name: -replays[name].scores[frame])
    best, other = (percent(replays[ranked[k]].scores[frame]) for k in (0, -1))
    if best == other:
        alone = f"The map keeps {best} of the class information"
        return alone if first is last else "Both maps sort the classes equally well"
    return f"{SUBJECTS[ranked[0]]} sorts better: {best} against {other}"


def caption(replays: dict[str, MapReplay], frame: int) -> str:
    """How far the training has come; for each map, if they differ."""
    texts = (
        f"{k.step_name} {k.history.steps[k.states[frame]]:,} of {k.model.n_iter:,}"
        for k in replays.values()
    )
    return "; ".join(dict.fromkeys(texts))


def step_equation(name: str, replay: MapReplay, frame: int) -> str:
    """The equation of the step that led to a frame, with its numbers."""
    rule, update = replay.model.rule, replay.update(frame)
    if rule == "batch" and frame:
        return f"{name}: each unit moves to the mean of all rows, weighted by h from their winners."
    if not update:
        return ""
    row, column = divmod(update.winner, replay.shape[1])
    step = "m += α h J (x − m)" if rule == "paper" else STEP
    step = step if replay.model.metric_ else "m += α h (x − m)"
    numbers = f"α = {number(update.rate, 2)}, h = exp(−d² / (2 × {update.width:.2f}²))"
    won = f"{name}: row {row + 1}, column {column + 1} wins; {numbers}"
    return f"{won}." if callable(rule) else f"{won}; {step}."


def unit_readouts(replay: MapReplay) -> np.ndarray:
    """What each unit wins, in words: (frames, units)."""
    counts = replay.counts.reshape(len(replay.states), -1, len(replay.rows.classes))

    def readout(total: float, most: float, leader: int) -> str:
        rows = f"{total:.0f} {'row' if round(total) == 1 else 'rows'}"
        return f"{rows}: {percent(most / total)} {replay.rows.classes[leader]}" if total else rows

    return np.frompyfunc(readout, 3, 1)(counts.sum(2), counts.max(2), counts.argmax(2))
