"""A table's answer at a glance: held-out scores, ranked variables, and each output's error."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from relviz.scenes._parts import bars, legend, level, notes
from relviz.scenes._scene import Axis, Box, Choice, Layer, Lines, Panel, Points, Scene, Text
from relviz.scenes._style import ACCENT, PALETTE, class_colors, shorten, wrap

MOST_BARS = 22
MOST_OUTPUTS = 24


class Shares(NamedTuple):
    """Each variable's share of the relevance, and its spread over refits."""

    mean: np.ndarray
    spread: np.ndarray


def ranking_scene(
    names: Sequence[str],
    shares: Mapping[str, Shares],
    scores: Mapping[str, np.ndarray],
    measure: str,
    real: bool,
) -> Scene:
    """`shares` has the overall ranking first and then one for each class. `scores` are by fold."""
    among = Choice("among", "Relevance among", list(shares))
    colors = ["faint", *class_colors(len(shares) - 1)]
    longest = max(float((mean + spread).max()) for mean, spread in shares.values())
    panels = [
        *_scores((128, 26, 200, 44 * len(scores)), scores, measure, real),
        *(
            _bars(names, shares[key], color, longest, {"among": key} if len(shares) > 1 else {})
            for key, color in zip(shares, colors, strict=True)
        ),
    ]
    description = (
        f"Held-out {measure} of {', '.join(scores)}, beside bars for the relevance of each "
        f"variable. The most relevant are {', '.join(names[:3])}."
    )
    return Scene(panels, description, choices=[among] if len(shares) > 1 else [])


def _scores(box: Box, scores: Mapping[str, np.ndarray], measure: str, real: bool) -> list[Panel]:
    folds = 100 * np.array(list(scores.values()))
    means, places = folds.mean(axis=1), np.arange(len(scores))
    floor = float(np.clip(folds.min(), -100, 0))
    heights = places[:, None] + np.linspace(-0.15, 0.15, folds.shape[1])
    dots = Points(np.stack([folds.clip(floor), heights], axis=-1).reshape(-1, 2), "ink", 4)
    mean = bars(means.clip(floor), PALETTE[4], 22, flat=True, name="means")
    across = Axis((floor - 2 * (floor < 0), 103), f"held-out {measure}, %")
    up = Axis((len(scores) - 0.5, -0.5), "", dict(zip(places.tolist(), scores, strict=True)))
    labels = [
        Text((103, k), f"{value:.1f}".replace("-", "−"), offset=(6, 0))
        for k, value in enumerate(means)
    ]
    title = "Is it real? " + ("Yes" if real else "Nothing found")
    below = box[1] + box[3] + 46
    told = "Bars on the right: the mean over the refits. Lines: one standard deviation each way."
    told += "" if real else "\n\nA ranking appears even in noise. This one means nothing."
    return [
        Panel(box, across, up, [mean, dots, *labels], title, name="scores"),
        legend((box[0], below, 220, 16), [("mean", mean), ("one fold", dots)]),
        notes((20, below + 40, 330, 96), wrap(told, 330)),
    ]


def _bars(
    names: Sequence[str], shares: Shares, color: str, longest: float, when: dict[str, str]
) -> Panel:
    order = np.argsort(-shares.mean, kind="stable")[:MOST_BARS]
    mean, spread, places = 100 * shares.mean[order], 100 * shares.spread[order], range(len(order))
    ends = np.stack([(mean - spread).clip(0), mean + spread], axis=1)
    height = min(424, 40 * len(order))
    layers: list[Layer] = [
        bars(mean, color, min(22, 0.72 * height / len(order)), flat=True, name="shares"),
        Lines([[(low, k), (high, k)] for k, (low, high) in enumerate(ends)], name="spreads"),
        *(Text((ends[k, 1], k), f"{mean[k]:.1f}", offset=(5, 0)) for k in places),
    ]
    ticks = {float(k): shorten(names[order[k]], 190) for k in places}
    across, up = (
        Axis((0, 122 * longest or 1), "relevance, %"),
        Axis((len(order) - 0.5, -0.5), "", ticks),
    )
    title = (
        "Which variables matter"
        if len(order) == len(names)
        else f"The top {len(order)} of {len(names):,}"
    )
    return Panel((580, 26, 250, height), across, up, layers, title, name="relevance", when=when)


def errors_scene(
    names: Sequence[str], few: np.ndarray, ridge: np.ndarray, landmarks: np.ndarray
) -> Scene:
    """Each output's error through the landmarks and by full ridge, over the error of its mean."""
    order = np.argsort(few, kind="stable")
    pages = np.array_split(order, -(-len(order) // MOST_OUTPUTS))
    labels = [f"{k + 1} of {len(pages)}" for k in range(len(pages))]
    across = Axis(
        (0, min(3, 1.05 * max(1, few.max(), ridge.max()))), "held-out RMSE over that of the mean"
    )
    panels = []
    for label, outputs in zip(labels, pages, strict=True):
        places = np.arange(len(outputs))
        a, b = (
            np.column_stack([e[outputs].clip(max=across.limits[1]), places]) for e in (few, ridge)
        )
        up = Axis(
            (len(outputs) - 0.5, -0.5),
            "",
            {float(k): shorten(names[i], 270) for k, i in enumerate(outputs)},
        )
        marks: dict[str, Points | Lines] = {
            "full ridge": Points(b, None, 12, "ink", name="full ridge"),
            "through the landmarks": Points(a, PALETTE[1], 8, name="landmarks"),
            "itself a landmark": Points(a[np.isin(outputs, landmarks)], ACCENT, 8, name="picked"),
            "no better than the mean": level(1, up, upright=True, color="faint"),
        }
        layers = [Lines(np.stack([a, b], axis=1), "faint"), *marks.values()]
        when = {"page": label} if len(pages) > 1 else {}
        box = (290, 30, 530, min(420, 36 * len(outputs)))
        panels.append(Panel(box, across, up, layers, name="errors", when=when))
    description = f"The held-out error of {len(names)} outputs, by landmarks and by full ridge."
    choices = [Choice("page", "Outputs, best predicted first: page", labels)] * (len(pages) > 1)
    return Scene(
        [*panels, legend((200, 6, 630, 16), list(marks.items()))], description, choices=choices
    )
