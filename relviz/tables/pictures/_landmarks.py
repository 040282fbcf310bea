"""Several targets: what a few landmarks explain, and each target's error."""

import numpy as np
from sklearn.utils import gen_batches

from relviz import plot
from relviz.plot import Axis, Choice, Key, Label, Legend, Lines, Panel, Points, Row, Scene, Text
from relviz.tables._several_targets import LandmarkAnalysis
from relviz.tables.pictures._frame import scene, title
from relviz.tables.reading import counted, listing

PAGE = 14  # targets


def sweep(analysis: LandmarkAnalysis) -> Scene:
    """A frame for each count of landmarks. It opens on the suggested count."""
    verdict, curves, picks = analysis.conclusion, analysis.sweep().clip(0, 1), analysis.landmarks
    counts = curves.index
    across = Axis(
        (0, 1.03 * len(counts)), "landmarks", {k: str(k) for k in (len(picks), len(counts))}
    )
    up = Axis((0, 1.05), "", {share: plot.percent(share) for share in (0, 0.5, 1)})
    layers: list[plot.Layer] = [plot.level(len(picks), up, upright=True, color="faint")]
    for name, color in zip(curves, (plot.BLUE, "muted", "ink"), strict=False):
        xy = np.column_stack([counts, curves[name]])
        layers += [Lines(xy, color, 0.16, name=name), Text(xy[-1], name, color, outside=True)]
    tips = np.column_stack([counts, curves["picked"]])[:, None]
    layers.append(Points(plot.by(tips, "frame"), plot.ACCENT, 0.7, jumps=True))
    heading = title(verdict, "Held-out variance explained")
    curve = Panel("sweep", across, up, layers, heading, height=14, frame="axes", weight=3, least=18)
    listed = Label(f"Suggested: {listing(plot.short_names(list(picks.index)))}.", least=11)
    headlines = [
        f"{counted(k, 'landmark')} can explain {plot.percent(share)} of {verdict.target}"
        for k, share in curves["picked"].items()
    ]
    return scene(
        verdict,
        plot.by(headlines, "frame"),
        [Row([curve, listed])],
        captions=[counted(k, "landmark") for k in counts],
        opening=len(picks) - 1,
        speed=4,
        description="The variance that landmarks explain as more are picked, beside random picks.",
    )


def errors(analysis: LandmarkAnalysis) -> Scene:
    """Each target's error through the landmarks and by full ridge, over the error of its mean."""
    verdict, table = analysis.conclusion, analysis.errors
    relative = table.div(table["mean"], axis=0).sort_values("landmarks")
    pages = {f"from {rows.start + 1}": relative[rows] for rows in gen_batches(len(table), PAGE)}
    across = Axis((0, 1.05 * relative.max(axis=None)), "error", {0: "none", 1: "the mean's"})
    panels, height = [], 1.4 * min(PAGE, len(table))
    for label, page in pages.items():
        xy = {name: np.column_stack([page[name], np.arange(len(page))]) for name in page}
        picked = xy["landmarks"][page.index.isin(analysis.landmarks.index)]
        marks = {
            "through the landmarks": Points(xy["landmarks"], plot.BLUE, 0.6, name="landmarks"),
            "itself a landmark": Points(picked, plot.ACCENT, 0.6),
        }
        if "full ridge" in xy:
            marks["full ridge"] = Points(xy["full ridge"], None, 0.9, "ink", name="full ridge")
        stems = Lines(np.stack([xy["landmarks"], xy["mean"]], axis=1), "faint")
        up, layers = plot.named_axis(list(page.index)), [stems, *marks.values()]
        panels.append(
            Panel(
                "errors",
                across,
                up,
                layers,
                title(verdict),
                height=height,
                frame="axes",
                when={"page": label},
            )
        )
    return scene(
        verdict,
        f"Landmarks halve the error of {(relative['landmarks'] < 0.5).sum():,} of {verdict.target}",
        [plot.Stack(panels), Legend([Key(name, mark) for name, mark in marks.items()])],
        choices=[Choice("page", "Targets, best first", list(pages), front=len(pages) > 1)],
        description=f"The held-out error of each of {verdict.target}.",
    )
