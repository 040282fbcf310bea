"""The words for a frame: a few templates, filled with the numbers on show."""

import numpy as np

from relviz.explore._som._replay import FRAMES, MapReplay
from relviz.plot import number, percent

SUBJECTS = {
    "Euclidean": "The Euclidean map",
    "Relevance": "The relevance map",
    "Right rule": "The right rule",
}
STEP = "m += α h (J + κI)(x − m) / (t + κ), where κ = λ × variables², and t = max(tr J, its median)"


def headline(replays: dict[str, MapReplay], frame: int, scored_on: str) -> str:
    """`scored_on` is what to call the rows that score the maps."""
    maps = list(replays.values())
    first, last = maps[0], maps[-1]
    if not frame:
        return "The units start on random rows, in a tangle"
    if any(replay.steps[frame] == replay.steps[frame - 1] for replay in maps):
        return "The rule throws the units away from the data"
    gap = (last.units[frame] - first.units[frame]) / last.rows.unit
    if "Your rule" in replays and np.allclose(gap, 0, atol=1e-4):
        return "Your rule moves the units just as the right one does"
    if not any(replay.real for replay in reversed(maps)):
        return f"On {scored_on}, no trained map does better than chance"
    if first.rows is not last.rows:
        return "Each question gives its own map of the same rows"
    scores = {replay.scores[frame]: name for name, replay in replays.items()}
    best, other, leader = percent(max(scores)), percent(min(scores)), scores[max(scores)]
    if first is last:
        return f"The map keeps {best} of the class information"
    if max(scores) - min(scores) < 1 / np.sqrt(len(last.winners[frame])):  # within chance
        return f"The maps sort about equally well: {best} and {other}"
    return f"{SUBJECTS.get(leader, leader)} sorts better: {best} against {other}"


def step_name(replay: MapReplay) -> str:
    return "epoch" if replay.model.rule == "batch" else "step"


def caption(replays: dict[str, MapReplay], frame: int) -> str:
    """How far the training has come; for each map, if they differ."""
    texts = (f"{step_name(k)} {k.steps[frame]:,} of {k.model.n_iter:,}" for k in replays.values())
    return "; ".join(dict.fromkeys(texts))


def step_equation(name: str, replay: MapReplay, frame: int) -> str:
    """The equation of the step that led to a frame, with its numbers."""
    model, update = replay.model, replay.updates.get(frame)
    if model.rule == "batch":
        return f"{name}: each unit moves to the mean of all rows, weighted by h from their winners."
    if not update:
        return ""
    row, column = divmod(update.winner, replay.shape[1])
    step = "m += α h J (x − m)" if model.rule == "paper" else STEP
    step = step if model.metric_ else "m += α h (x − m)"
    numbers = f"α = {number(update.rate, 2)}, h = exp(−d² / (2 × {update.width:.2f}²))"
    won = f"{name}: row {row + 1}, column {column + 1} wins; {numbers}"
    return f"{won}." if callable(model.rule) else f"{won}; {step}."


def unit_readouts(replay: MapReplay) -> np.ndarray:
    """What each unit wins, in words: (frames, units)."""
    classes = replay.rows.classes
    counts = replay.counts.reshape(FRAMES, -1, len(classes))

    def readout(total: float, most: float, leader: int) -> str:
        rows = f"{total:.0f} {'row' if round(total) == 1 else 'rows'}"
        return f"{rows}: {percent(most / total)} {classes[leader]}" if total else rows

    return np.frompyfunc(readout, 3, 1)(counts.sum(2), counts.max(2), counts.argmax(2))
