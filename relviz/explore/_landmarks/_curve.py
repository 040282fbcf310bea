"""The score at each count of landmarks: of the picks on show, of their rival, and of chance."""

import numpy as np

from relviz import plot
from relviz.equations import Array
from relviz.explore._landmarks._headlines import true_count
from relviz.explore._landmarks._race import Race
from relviz.plot import Axis, Layer, Lines, Panel, Points, Text, by


def count_axis(race: Race) -> Axis:
    return Axis((0, 1.02 * max(3, len(race.chance.picks))), "landmarks")  # whole ticks


def curve(race: Race) -> Panel:
    """A rival is revealed only as far as the shown picks go. Under pictures, the panel is low."""
    counts, low = race.counts, bool(race.data.grid)
    pickers = [picker for picker in (race.chance, race.rival, race.shown) if picker]
    across, layers = count_axis(race), list[Layer]()
    up = Axis((0, 1.5 if low else 1.1), "explained", {0: "0", 1: plot.percent(1)})
    if not race.in_shares:
        errors = race.score(np.hstack([race.floor, *(picker.error for picker in pickers)]))
        margin = 0.14 * np.ptp(errors) or 0.1
        up = Axis((max(0, errors.min() - margin), errors.max() + margin), "error on fresh rows")
        layers.append(plot.level(errors[0], across, color="faint", name="all"))
        layers.append(Text((0, errors[0]), "with all outputs", "muted", offset=(0.4, -0.7)))
    if true := true_count(race):
        layers.append(plot.level(true, up, upright=True, name="true count"))
        layers.append(Text((true, up.limits[1]), "true count", "muted", offset=(0.4, 0.8)))
    scores = np.array([race.score(picker.error[counts]) for picker in pickers])
    heights = _spread_out(scores, up.limits, np.ptp(up.limits) / (3 if low else 10))
    for k, picker in enumerate(pickers):
        color, width = ("muted", plot.BLUE, plot.ACCENT)[k], 0.22 if k else 0.12
        error = picker.error[: counts[-1] + 1] if k else picker.error
        labels = by([f"{picker.name} {race.score_text(picker, n)}" for n in counts], "frame")
        tag, dot = by(np.c_[counts, heights[k]], "frame"), np.c_[counts, scores[k]][:, None]
        layers += [
            Lines(np.c_[: len(error), race.score(error)], color, width, name=picker.name),
            Points(by(dot, "frame"), color, 3.6 * width, "paper", jumps=True),
            Text(
                tag,
                labels,
                color,
                "left",
                (0.5, 0),
                k > 0,
                True,
                outside=bool(race.rival),
                jumps=True,
            ),
        ]
    height, least = (6, 9) if low else (20, 18)
    return Panel("curve", across, up, layers, height=height, least=least, frame="axes", weight=1.4)


def _spread_out(scores: Array, limits: tuple[float, float], gap: float) -> Array:
    """Heights for labels, (curves, frames): in the curves' order, `gap` apart, within limits."""
    below = gap * (scores.argsort(axis=0).argsort(axis=0) + 0.5)  # room for the labels under each
    above = gap * len(scores) - below
    return np.clip(scores + (below - above) / 2, limits[0] + below, limits[1] - above)
