"""Several targets: what a few landmarks explain, and each target's error."""

import numpy as np
import pandas as pd

from relviz import plot
from relviz.plot import Axis, Choice, Key, Label, Legend, Lines, Panel, Points, Row, Scene, Text
from relviz.tables.pictures._finding import Finding
from relviz.tables.reading import counted

MOST_NAMES, PAGE = 8, 14


def sweep(
    finding: Finding, curves: pd.DataFrame, ridge: float | None, picks: pd.DataFrame
) -> Scene:
    """A frame for each count of landmarks. It opens on the suggested count."""
    counts, chosen, curves = range(1, len(curves) + 1), len(picks), curves.clip(0, 1)
    across = Axis(
        (0, 1.03 * len(counts)), "landmarks", {k: str(k) for k in (1, chosen, len(counts))}
    )
    up = Axis((0, 1.05), "", {share: plot.percent(share) for share in (0, 0.5, 1)})
    layers: list[plot.Layer] = [plot.level(chosen, up, upright=True, color="faint")]
    for (name, curve), color in zip(curves.items(), (plot.BLUE, "muted"), strict=True):
        xy = np.column_stack([counts, curve])
        layers += [Lines(xy, color, 0.16, name=name), Text(xy[-1], name, color, outside=True)]
    if ridge is not None:
        layers += [plot.level(max(ridge, 0), across, color="ink")]
        layers += [Text((across.limits[1], max(ridge, 0)), "full ridge", outside=True)]
    tips = np.column_stack([counts, curves["picked"]])[:, None]
    layers.append(Points(plot.by(tips, "frame"), plot.ACCENT, 0.7))
    title = finding.title("Held-out variance explained")
    curve = Panel("sweep", across, up, layers, title, height=14, frame="axes", weight=3, least=18)
    names = plot.short_names(list(picks.index[:MOST_NAMES]))
    more = [f"and {chosen - MOST_NAMES} more"] * (chosen > MOST_NAMES)
    listed = Label("\n".join([f"The suggested {chosen}:", *names, *more]), least=11)
    headlines = [
        f"{counted(k, 'landmark')} can explain {plot.percent(share)} of {finding.target}"
        for k, share in zip(counts, curves["picked"], strict=True)
    ]
    return finding.scene(
        plot.by(headlines, "frame"),
        [Row([curve, listed])],
        captions=[counted(k, "landmark") for k in counts],
        opening=chosen - 1,
        speed=4,
        description="The variance that landmarks explain as more are picked, beside random picks.",
    )


def errors(finding: Finding, table: pd.DataFrame, landmarks: pd.Index) -> Scene:
    """Each target's error through the landmarks and by full ridge, over the error of its mean."""
    relative = table.div(table["mean"].clip(lower=1e-150), axis=0).clip(upper=3)
    relative = relative.sort_values("landmarks", kind="stable")
    pages = np.array_split(np.arange(len(table)), -(-len(table) // PAGE))
    labels = [f"{k + 1} of {len(pages)}" for k in range(len(pages))]
    across = Axis((0, 1.05 * relative.max(axis=None)), "error", {0: "none", 1: "the mean's"})
    panels, height, title = [], 1.4 * len(pages[0]), finding.title("")
    for label, page in zip(labels, pages, strict=True):
        part = relative.iloc[page]
        xy = {name: np.column_stack([part[name], np.arange(len(part))]) for name in part}
        marks = {
            "through the landmarks": Points(xy["landmarks"], plot.BLUE, 0.6, name="landmarks"),
            "itself a landmark": Points(
                xy["landmarks"][part.index.isin(landmarks)], plot.ACCENT, 0.6
            ),
        }
        if "full ridge" in xy:
            marks["full ridge"] = Points(xy["full ridge"], None, 0.9, "ink", name="full ridge")
        up, when = plot.named_axis(list(part.index)), {"page": label} if pages[1:] else {}
        stems = Lines(np.stack([xy["landmarks"], xy["mean"]], axis=1), "faint")
        layers = [stems, plot.level(1, up, upright=True), *marks.values()]
        panel = Panel("errors", across, up, layers, title, height=height, frame="axes", when=when)
        panels.append(panel)
    good = int((relative["landmarks"] < 0.5).sum())
    return finding.scene(
        f"Landmarks halve the error of {good:,} of {finding.target}",
        [plot.Stack(panels), Legend([Key(name, mark) for name, mark in marks.items()])],
        choices=[Choice("page", "Targets, best first: page", labels, front=True)]
        * (len(pages) > 1),
        description=f"The held-out error of each of {finding.target}.",
    )
