"""A table's answer at a glance: its variables in order, and where noise ends."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from relviz import plot
from relviz.plot import Axis, Choice, Key, Legend, Lines, Panel, Points, Scene, Text, by
from relviz.tables.pictures._finding import Finding

MOST_BARS = 9
NAME_WORDS = 36


def ranking(
    finding: Finding,
    overall: pd.DataFrame,
    by_class: Mapping[str, pd.DataFrame],
    scores: pd.DataFrame,
    measure: str,
) -> Scene:
    """Near-copies share one bar. `scores` are by fold."""
    keys = overall["group"].where(overall["group"] != "", overall.index.to_series())
    tables = {"all rows": overall, **by_class}
    sums = [
        t[["relevance", "spread", "noise"]].groupby(keys, sort=False).sum() for t in tables.values()
    ]
    order = sums[0].sort_values("relevance", ascending=False, kind="stable").index
    clear = int(finding.real * (sums[0]["relevance"] > sums[0]["noise"]).sum())
    names = [_group_name(list(keys.index[keys == key])) for key in order[:MOST_BARS]]
    words = np.cumsum([len(name.split()) for name in names])
    names = names[: max(3, int(np.searchsorted(words, NAME_WORDS, "right")))]
    share, spread, noise = np.transpose([t.loc[order[: len(names)]] for t in sums], (2, 0, 1))
    above = (share > noise) & finding.real
    reach, places = 1.16 * (share + spread).clip(max=1).max(), np.arange(len(names))

    def varied(values: Any) -> Any:
        return by(values, "among") if by_class else values[0]

    def lengths(values: np.ndarray, color: str, **options: Any) -> plot.Shapes:
        xy = [plot.bars(row.clip(max=reach), color, flat=True).xy for row in values]
        return plot.Shapes(varied(xy), color, **options)

    ends = np.stack([share - spread, share + spread], axis=-1).clip(0, 1)
    whiskers = np.stack(np.broadcast_arrays(ends, places[:, None]), axis=-1)
    band = lengths(noise, "faint", alpha=0.5, name="noise")
    solid = lengths(share * above, plot.PALETTE[4], name="shares")
    doubtful = lengths(share * ~above, "muted", alpha=0.45, name="doubtful")
    layers = [solid, band, doubtful, Lines(varied(whiskers), width=0.08, name="spreads")]
    for k in places:
        texts = [plot.percent(value) for value in share[:, k]]
        layers.append(Text(varied(whiskers[:, k, 1]), varied(texts), offset=(0.4, 0)))
    if 0 < clear < len(names) and above[0, :clear].all():
        when = {"among": "all rows"} if by_class else {}
        layers += [
            plot.level(clear - 0.5, plot.bare((0, reach)), when=when),
            Text((reach, clear), "noise from here on", "muted", "right", when=when),
        ]
    some = f"The first {len(names)} of {len(order):,}" * (len(names) < len(order))
    axes = plot.bare((0, reach), "share of the information"), plot.named_axis(names)
    title, height = finding.title(some), min(2.4 * len(names), 15)
    bars = Panel("relevance", *axes, layers, title, height=height, frame=None)
    legend = Legend([Key("relevance", solid), Key("what noise can reach", band)])
    return finding.scene(
        _headline(finding, names, share[0], clear),
        [bars, legend],
        details=_scores(finding, scores, measure),
        choices=[Choice("among", "Relevance among", list(tables))] * bool(by_class),
        description=f"Bars for each variable's relevance. The first are {', '.join(names[:3])}.",
    )


def _group_name(members: list[str]) -> str:
    more = f" ≈ {len(members) - 1} near-copies"
    return " ≈ ".join(members) if len(members) < 3 else members[0] + more


def _headline(finding: Finding, names: list[str], share: np.ndarray, clear: int) -> str:
    target, first, *others = plot.short_names([finding.target, *names[:2]], 14)
    if not clear:
        return f"No one variable stands out from noise for {target}"
    if clear == 1:
        return f"Only {first} clearly matters for {target}"
    if share[1] > 0.7 * share[0]:
        return f"{first} and {others[0]} matter most for {target}"
    return f"{first} matters most for {target}"


def _scores(finding: Finding, scores: pd.DataFrame, measure: str) -> Panel:
    folds, places = scores.to_numpy().T.clip(-1), np.arange(scores.shape[1])
    heights = places[:, None] + np.linspace(-0.2, 0.2, len(scores))
    layers = [
        plot.bars(folds.mean(axis=1), plot.PALETTE[4], flat=True, name="means"),
        Points(np.stack([folds, heights], axis=-1).reshape(-1, 2), size=0.3),
        *(Text((1.03, k), plot.percent(mean)) for k, mean in enumerate(scores.mean())),
    ]
    across = Axis((min(0, folds.min()), 1.25), f"held-out {measure}; a dot is a fold", {})
    up = plot.named_axis(list(scores))
    return Panel(
        "scores", across, up, layers, finding.title(""), height=2 * len(places), frame=None
    )
