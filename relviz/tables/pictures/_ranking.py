"""A table's answer at a glance: its variables in order, and where noise ends."""

import numpy as np

from relviz import plot
from relviz.plot import Choice, Key, Legend, Lines, Panel, Points, Scene, Text
from relviz.tables._analysis import Analysis
from relviz.tables.pictures._frame import scene, title

MOST_BARS = 8


def ranking(analysis: Analysis) -> Scene:
    """Near-copies share one bar. Details has the same within each class, and the scores."""
    verdict, overall = analysis.conclusion, analysis.ranking
    keys = overall["group"].mask(overall["group"] == "", overall.index)
    order = overall["relevance"].groupby(keys).sum().nlargest(MOST_BARS).index
    names = [_with_copies(list(keys.index[keys == key])) for key in order]
    tables = {"all rows": overall} | {
        f"class {c}": t for c, t in analysis.rankings_by_class.items()
    }
    layers: list[plot.Layer] = []
    for among, table in tables.items():
        shares, noise = table[["relevance", "noise"]].groupby(keys).sum().loc[order].to_numpy().T
        colors = np.where((shares > noise) & verdict.real, plot.PALETTE[4], "faint").tolist()
        longest, when = shares.max() or 1, {"among": among}
        lengths, noise = shares / longest, np.minimum(noise / longest, 1.05)
        marks = [[(x, y - 0.44), (x, y + 0.44)] for y, x in enumerate(noise)]
        limit = Lines(marks, plot.ACCENT, 0.14, name="noise", when=when)
        ends = [(x, y) for y, x in enumerate(np.maximum(lengths, noise))]
        numbers = Text(ends, list(map(plot.percent, shares)), offset=(0.4, 0), when=when)
        layers += [plot.bars(lengths, colors, flat=True, name="shares", when=when), limit, numbers]
    axes = plot.bare((0, 1.25)), plot.named_axis(names)
    some = f": the first {MOST_BARS} of {keys.nunique():,}" if keys.nunique() > MOST_BARS else ""
    heading = title(verdict, f"Share of the information{some}")
    bars = Panel("relevance", *axes, layers, heading, height=2 * len(names), frame=None)

    target, first = plot.short_names([verdict.target, names[0]], 14)
    headline = f"{first} matters most for {target}"
    if order[0] not in analysis.clear:
        headline = f"No one variable stands out from noise for {target}"
    return scene(
        verdict,
        headline,
        [bars, Legend([Key("noise limit", limit)])],
        details=plot.Column([plot.Label(verdict.test), _scores(analysis)]),
        choices=[Choice("among", "Relevance among", list(tables))],
        description=f"Bars for each variable's relevance. The longest is {names[0]}.",
    )


def _with_copies(names: list[str]) -> str:
    return f"{names[0]} ≈ {len(names) - 1} more" if names[2:] else " ≈ ".join(names)


def _scores(analysis: Analysis) -> Panel:
    scores = analysis.scores.clip(lower=0)
    dots = [(score, k) for k, method in enumerate(scores) for score in scores[method]]
    layers = [plot.bars(scores.mean(), plot.PALETTE[4], flat=True, name="means"), Points(dots)]
    names = [f"{method}: {plot.percent(mean)}" for method, mean in analysis.scores.mean().items()]
    axes = (
        plot.bare((0, 1.05), f"held-out {analysis.scored}; a dot is a fold"),
        plot.named_axis(names),
    )
    heading = title(analysis.conclusion)
    return Panel("scores", *axes, layers, heading, height=2 * len(names), frame=None)
