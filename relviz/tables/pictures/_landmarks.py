"""Several targets: what a few landmarks explain, and each target's error."""

import numpy as np

from relviz import plot
from relviz.plot import Axis, Key, Label, Legend, Lines, Panel, Points, Scene, Text
from relviz.tables._several_targets import LandmarkAnalysis
from relviz.tables.pictures._frame import scene, title
from relviz.tables.reading import counted, listing

MOST_TARGETS = 16


def sweep(analysis: LandmarkAnalysis) -> Scene:
    """What 1, 2, … landmarks explain, with the suggested count marked."""
    verdict, curves = analysis.conclusion, analysis.sweep().clip(0, 1)
    picks = plot.short_names(list(analysis.landmarks.index))
    count, most = len(picks), len(curves)
    share = curves["picked"][count]
    across = Axis((0, 1.03 * most), "landmarks", {count: str(count), most: str(most)})
    up = Axis((0, 1.05), "", {0: "0", 0.5: "half", 1: "all"})
    layers: list[plot.Layer] = [plot.level(count, up, upright=True, color="faint")]
    for name, color in zip(curves, (plot.BLUE, "muted", "ink"), strict=False):
        xy = curves[name].reset_index().to_numpy()
        layers += [Lines(xy, color, 0.16, name=name), Text(xy[-1], name, color, outside=True)]
    layers.append(Points([(count, share)], plot.ACCENT, 0.7))
    heading = title(verdict, "Held-out variance explained")
    return scene(
        verdict,
        f"{counted(count, 'landmark')} can explain {plot.percent(share)} of {verdict.target}",
        [
            Panel("sweep", across, up, layers, heading, height=14, frame="axes"),
            Label(f"Suggested: {listing(picks)}."),
        ],
        description="The variance that landmarks explain as more are picked, beside random picks.",
    )


def errors(analysis: LandmarkAnalysis) -> Scene:
    """Each target's error through the landmarks and by full ridge, over the error of its mean.

    Of many targets, some are shown at even steps from the best to the worst.
    """
    verdict, table = analysis.conclusion, analysis.errors
    relative = table.div(table["mean"], axis=0).sort_values("landmarks")
    count = min(MOST_TARGETS, len(table))
    shown = relative.iloc[np.linspace(0, len(table) - 1, count, dtype=int)]
    xy = {name: np.column_stack([shown[name], range(count)]) for name in shown}
    picked = xy["landmarks"][shown.index.isin(analysis.landmarks.index)]
    marks = {
        "through the landmarks": Points(xy["landmarks"], plot.BLUE, 0.6, name="landmarks"),
        "itself a landmark": Points(picked, plot.ACCENT, 0.6),
    }
    if "full ridge" in xy:
        marks["full ridge"] = Points(xy["full ridge"], None, 0.9, "ink", name="full ridge")
    layers = [Lines(np.stack([xy["landmarks"], xy["mean"]], axis=1), "faint"), *marks.values()]
    across = Axis((0, 1.05 * relative.max(axis=None)), "error", {0: "none", 1: "the mean's"})
    up = plot.named_axis(list(shown.index))
    heading = title(verdict, f"{count} targets, from the best to the worst")
    return scene(
        verdict,
        f"Landmarks halve the error of {(relative['landmarks'] < 0.5).sum():,} of {verdict.target}",
        [
            Panel("errors", across, up, layers, heading, height=1.2 * count, frame="axes"),
            Legend(list(map(Key, marks, marks.values()))),
        ],
        description=f"The held-out error of {verdict.target}.",
    )
