"""What is true of the maps at a frame, in words."""

import numpy as np

from relviz.equations import shares, spread
from relviz.explore._som._replay import Replay
from relviz.plot import number

MARGIN = 0.05  # by which one score must pass another to be called better
FLED = 4  # the units' typical distance from the middle, over the rows'
STEP = "m += α h (J + λI)(x − m) / (t + λ), where t is tr J, or its median if that is larger"


def headline(replays: list[Replay], frame: int, side: int | None) -> str:
    """`side` is the variable that points up in the view from the side, if that is on show."""
    first, last = replays[0], replays[-1]
    if not frame:
        return "The units start on random rows, in a tangle"
    units, own = last.standard[frame], callable(last.model.rule)
    stopped = last.states[frame] >= len(last.model.history_)
    if stopped or np.median(np.square(units).mean(axis=1)) > FLED**2:
        return f"{'Your' if own else 'The'} rule throws the units away from the data"
    if own:
        return f"Your rule {_of_a_function(first, last, frame)}"
    if first is last:
        return _of_one_map(last, frame)
    blind = [replay.scores[frame] <= max(replay.chance, MARGIN) for replay in replays]
    if all(blind) and len(last.rows.X_test) < 30:
        return f"Too few fresh rows to judge the maps by: {len(last.rows.X_test)}"
    if all(blind):
        return "No map sorts the classes of fresh rows" + " yet" * (frame < len(last.steps) - 1)
    if first.rows is not last.rows:
        alike = np.allclose(units, first.standard[frame])
        return f"Each question gives {'the same' if alike else 'its own'} map of the same rows"
    lead = last.scores[frame] - first.scores[frame]
    if lead < -MARGIN and not blind[0]:
        return "The Euclidean map sorts the classes better"
    if lead < MARGIN or blind[-1]:
        return "Both maps sort the classes about equally well"
    if side is not None and _depth(last, frame, side) < 0.2 < _depth(first, frame, side):
        name = last.rows.names[side]
        return f"The relevance map lies flat, ignoring {name}, and {_order(last, frame)}"
    return f"The relevance map {_order(last, frame)}"


def _of_a_function(right: Replay, yours: Replay, frame: int) -> str:
    if np.allclose(yours.standard[frame], right.standard[frame], atol=1e-4):
        return "moves the units just as the right one does"
    if np.allclose(yours.standard[frame], yours.standard[0], atol=1e-4):
        return "leaves the units where they started"
    if yours.standard[frame].std(axis=0).max() < 0.01 < right.standard[frame].std(axis=0).max():
        return "gathers all the units on one point"
    lead = yours.scores[frame] - right.scores[frame]
    how = "better" if lead > MARGIN else "worse" if lead < -MARGIN else "about as well"
    return f"gives another map, which sorts the classes {how}"


def _of_one_map(replay: Replay, frame: int) -> str:
    grid = replay.standard[frame].reshape(*replay.shape, -1)
    edges = np.concatenate([np.square(np.diff(grid, axis=k)).sum(axis=2).ravel() for k in (0, 1)])
    now, end = (replay.standard[k].var(axis=0).sum() for k in (frame, -1))
    # Any two units are 2 × `now` apart in the mean square, and so are neighbours in a tangle.
    if edges.sum() > 2 * now * len(edges) * max(0.3, 5 / max(replay.shape) ** 2):
        return "Neighbours on the map are still far apart in the data"
    if now < 0.6 * end:
        return "A wide neighbourhood draws the units together, and into order"
    return "The map unfolds over the rows, and neighbours stay together"


def _depth(replay: Replay, frame: int, side: int) -> float:
    """The units' spread along one variable, over their widest."""
    spreads = replay.standard[frame].std(axis=0)
    return float(spreads[side] / max(spreads.max(), 1e-9))


def _order(replay: Replay, frame: int) -> str:
    """Names the class that leads in the middle of the map, if it fades out toward every edge."""
    p, classes = shares(spread(replay.counts[frame], 0.6)), replay.rows.classes
    middle = p[len(p) // 2, p.shape[1] // 2]
    edges = [edge[:, middle.argmax()].mean() for edge in (p[0], p[-1], p[:, 0], p[:, -1])]
    if max(edges) < 0.45 and middle.max() > 0.6 and len(classes) < 4:
        return f"puts {classes[middle.argmax()]} in the middle"
    return "sorts the classes better"


def step_story(name: str, replay: Replay, frame: int) -> str:
    """The equation of the step that led to a frame, with its numbers."""
    rule, update = replay.model.rule, replay.updates[frame]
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
