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
    sums = [t[["relevance", "noise"]].groupby(keys, sort=False).sum() for t in tables.values()]
    first = sums[0].assign(clear=sums[0].eval("relevance > noise") & finding.real)
    order = first.sort_values(["clear", "relevance"], ascending=False).index
    names = [_group_name(list(keys.index[keys == key])) for key in order[:MOST_BARS]]
    words = np.cumsum([len(name.split()) for name in names])
    names = names[: max(3, int(np.searchsorted(words, NAME_WORDS, "right")))]
    share, noise = np.transpose([t.loc[order[: len(names)]] for t in sums], (2, 0, 1))
    above, clear = (share > noise) & finding.real, int(first["clear"].sum())
    across, places = plot.bare((0, 1.2 * share.max())), np.arange(len(names))
    noise = noise.clip(max=1.05 * share.max())

    def varied(values: Any) -> Any:
        return by(values, "among") if by_class else values[0]

    def lengths(values: np.ndarray, color: str, name: str) -> plot.Shapes:
        xy = [plot.bars(row, color, flat=True).xy for row in values]
        return plot.Shapes(varied(xy), color, name=name)

    limits = np.stack(np.broadcast_arrays(noise[..., None], places[:, None] + [-0.44, 0.44]), -1)
    limit = Lines(varied(limits), plot.ACCENT, 0.14, name="noise")
    layers = [
        lengths(share * above, plot.PALETTE[4], "shares"),
        lengths(share * ~above, "faint", ""),
    ]
    in_the_way = (share < noise) & (noise < share + 0.25 * share.max())  # of a bar's number
    ends = np.stack(np.broadcast_arrays(np.where(in_the_way, noise, share), places), axis=-1)
    texts = np.vectorize(plot.percent)(share)
    labels = [Text(varied(ends[:, k]), varied(texts[:, k]), offset=(0.4, 0)) for k in places]
    marks: list[plot.Layer] = [*layers, limit, *labels]
    if 0 < clear < len(names):
        when = {"among": "all rows"} if by_class else {}
        cut = Text((across.limits[1], clear), "noise from here on", "muted", "right", when=when)
        marks += [plot.level(clear - 0.5, across, when=when), cut]
    some = f": the first {len(names)} of {len(order):,}" * (len(names) < len(order))
    title, height = finding.title(f"Share of the information{some}"), min(2.4 * len(names), 15)
    bars = Panel(
        "relevance", across, plot.named_axis(names), marks, title, height=height, frame=None
    )
    key = Key("noise limit", limit)
    return finding.scene(
        _headline(finding, names, share[0], clear),
        [bars, Legend([key])],
        details=plot.Column([plot.Label(finding.test), _scores(finding, scores, measure)]),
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
