"""A small explorer with every kind of control and gesture, which fits nothing."""

import numpy as np

from relviz import explore, plot
from relviz.explore._base import Preset

SIDE = plot.Axis((0, 10))


def _fit(size, work):
    if size > 50:
        raise ValueError(f"size must be at most 50, not <b>{size}</b>.")
    if work:
        work(size)
    return {"size": size}


@explore.explorer(
    controls={
        "color": explore.Menu("Colour", {"blue": plot.BLUE, "green": plot.GREEN}),
        "size": explore.Slider("Size", 1, 9),
        "random_state": explore.NEW_SEED,
    },
    front=("color",),
    data=("X",),
    behind_details=("azimuth", "elevation"),
    presets={"large": Preset("All is large.", {"size": 9}, {"frame": 2})},
)
def toy(run, X=None, *, size=3, color=plot.BLUE, spot=(5, 5), ink=(), work=None, random_state=0):
    run.stage("Fitting…")
    model = run.keep(_fit, size, work)

    def scene(spot):
        path = np.column_stack([np.linspace(0, 10, 40), np.ones(40)])
        marks = [plot.Points([spot], color, size / 3), plot.Handle("spot", [spot])]
        dots = [plot.Points(np.reshape(ink, (-1, 2))), plot.Targets([(2, 8), (8, 8)], "corner")]
        walker = plot.Points(plot.by(path[:, None], "frame"), when={"walker": "shown"})
        cube = [plot.Points([(7, 7, 5)], size=1), plot.Handle("spot", [(5, 5, 5)])]
        panels = [
            plot.Panel("board", SIDE, SIDE, [*marks, walker], aspect=1, action="click"),
            plot.Panel("canvas", SIDE, SIDE, dots, aspect=1, action="paint"),
        ]
        return plot.Scene(
            f"The spot is at {spot[0]:.1f}, {spot[1]:.1f}",
            plot.Column([plot.Row(panels), plot.Label(plot.by(["west", "east"], "corner"))]),
            details=plot.Panel("cube", SIDE, SIDE, cube, z=SIDE, aspect=3),
            captions=[f"step {k}" for k in range(40)],
            opening=20,
            choices=[plot.Choice("walker", "Walker", ["shown", "hidden"])],
            hint="Drag the spot",
            description="A spot on a board",
        )

    def respond(gesture):
        if gesture.kind == "stroke":
            return {"ink": [*ink, *gesture.points.round(2).tolist()]}
        return {"spot": (5, 5) if gesture.kind == "escape" else gesture.point[:2].round(2)}

    return explore.Exhibit(
        scene(spot), model, {"area": size**2}, respond=respond, preview=lambda k: scene(k.point)
    )
