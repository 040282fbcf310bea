"""The picture of a training: the centres among the rows, slices of the metric, and I(C;V)."""

from collections.abc import Sequence

import numpy as np

from relviz import plot
from relviz.explore import _relevance as shared
from relviz.explore._relevance import Field, Survey, framed
from relviz.explore._training._replay import Replay
from relviz.plot import (
    ACCENT,
    WHITE,
    Column,
    Handle,
    Label,
    Layer,
    Lines,
    Panel,
    Points,
    Row,
    Scene,
    Text,
    by,
    number,
    percent,
)

SLICES = ("above", "side")
BENDS = 14  # of a trail


def picture(
    replays: Sequence[Replay],
    variables: Sequence[int],
    ground: Sequence[Layer],
    fields: Sequence[Field],
    scale: float,
    probe: Survey,
) -> Scene:
    """The first replay is the subject. A second is the right rule, beside the student's own."""
    ours, *rival = replays
    rows, frames = ours.rows, range(len(ours.states))
    layers = [*ground, *_neurons(ours, variables), *_update(ours, variables)]
    clouds = [
        shared.cloud(
            "cloud", rows, variables, layers, title="Your rule" * len(rival), weight=1.1, least=15
        )
    ]
    for right in rival:
        layers = [*ground, *_neurons(right, variables, handles=False)]
        clouds.append(
            shared.cloud(
                "right", rows, variables, layers, title="The right rule", weight=1.1, least=15
            )
        )
    titles = ["From above", "From the side"] if fields[1:] else ["What they have learned"]
    slices = [
        field.cut.panel(
            name,
            [*field.layers(scale), *_neurons(ours, field.cut.plane, trails=False), *marks],
            title=title,
            action="click",
        )
        for name, title, field, marks in zip(SLICES, titles, fields, probe.layers, strict=False)
    ]
    front = slices[:1] if rival and not probe.summary else slices
    curve = _curve(replays)
    column = Column([Row(front), curve], weight=0.75 * len(front))
    stories = Label(by([ours.story(k) for k in frames], "frame"))
    facts = f"{len(ours.centres[0])} neurons, σ = {number(ours.model.sigma_, 2)} sd. {rows.origin}"
    facts += f" All there is: {'I(C;X)' if rows.truth else 'H(C)'} = {number(shared.all_there_is(rows))} nats."
    facts += " Other variables are held at their means." * (len(rows.names) > 3)
    words = Column(
        [stories, Label(probe.figures) if probe.figures else None, Label(facts, "muted")], weight=3
    )
    subject = "With your rule, the centres" if rival else "The centres"
    if why := shared.no_pattern(rows):
        headlines = [f"{why}, so the centres have nothing to find" for _ in frames]
    else:
        headlines = [f"{subject} {ours.finding(k)}" for k in frames]
    return Scene(
        by(headlines, "frame"),
        Row([*clouds, column]),
        note=probe.summary or by([_note(ours, k) for k in frames], "frame"),
        details=Row([words, *slices[len(front) :]]),
        captions=_captions(replays[-1]),
        opening=frames[-1] if ours.model.init is None else 0,
        choices=[shared.GLYPHS],
        hint="Drag a centre, then Play to train on from there.",
        description=f"{headlines[-1]}. Neurons' centres move among the rows in "
        f"{shared.listed(rows, variables)}, and slices show the classes and the metric.",
        speed=12,
    )


def _note(replay: Replay, k: int) -> str:
    rows, shares = replay.rows, replay.states[k].feature_importances_
    named = shared.idle(rows) or [int(shares.argmax())]
    key = "Big dots are neurons’ centres. Strokes point where the class changes"
    if shared.no_pattern(rows) or not shares.any():
        return "Big dots are neurons’ centres. Any stroke in the slices is noise."
    return f"{key}; {percent(shares[named].sum())} of that is along {shared.listed(rows, named)}."


def _captions(replay: Replay) -> list[str]:
    steps = [state.n_iter_ for state in replay.states]
    word = "Step" if replay.update(-1) else "Iteration"
    passed = np.diff(steps, prepend=-1) - 1
    return [
        f"{word} {step:,}" + f" (passed {n:,})" * bool(n)
        for step, n in zip(steps, passed, strict=True)
    ]


def _neurons(
    replay: Replay, variables: Sequence[int], trails: bool = True, handles: bool = True
) -> list[Layer]:
    xy = replay.rows.pinned(replay.centres, variables)
    shares = np.array([state.neuron_classes_ for state in replay.states])
    layers: list[Layer] = [
        shared.centre_marks(xy, shares),
        *[Handle("centre", framed(xy, 2))] * handles,
    ]
    if not trails:
        return layers
    stops = np.linspace(0, np.arange(len(xy)), BENDS).T.round().astype(int)
    ways = Lines(framed(xy[stops].swapaxes(1, 2), 3), "ink", 0.09, alpha=0.8, name="trails")
    top = xy[0, xy[0, :, -1].argmax()]
    start = Text(top, "start", "muted", offset=(0.5, -0.6), halo=True)
    return [ways, Points(xy[0], "paper", 0.45, "ink", name="starts"), start, *layers]


def _update(replay: Replay, variables: Sequence[int]) -> list[Layer]:
    """The row of each frame's update, joined to the two neurons that it drew. For Details."""
    rows = replay.rows
    points = np.full((len(replay.states), 3, len(variables)), np.nan)
    for k in range(len(points)):
        if update := replay.update(k):
            trio = np.array([update.after[0], rows.X[update.row], update.after[1]])
            points[k] = rows.pinned(trio, variables)
    when = {"details": 1}
    return [
        Lines(framed(points, 2), ACCENT, 0.12, dashed=True, name="drawn", when=when),
        Points(framed(points[:, 1:2], 2), ACCENT, 0.9, WHITE, "star", name="row", when=when),
    ]


def _curve(replays: Sequence[Replay]) -> Panel:
    steps = np.array([state.n_iter_ for state in replays[-1].states])
    across, places = plot.step_axis(steps)
    layers: list[Layer] = [plot.level(1, across)]
    layers.append(Text((0, 1), "all there is", "muted", offset=(0.3, 0.8)))
    looks = [("yours ", ACCENT), ("right ", "ink")] if replays[1:] else [("", "ink")]
    for replay, (name, color) in zip(replays, looks, strict=True):
        label = by([f"{name}{percent(share)}" for share in replay.kept], "frame")
        layers += plot.growing(places, replay.kept, color, label, name=name.strip() or "kept")
    title = "Information about the class, I(C;V)"
    return Panel(
        "information", across, plot.bare((-0.04, 1.04)), layers, title, height=6.5, frame="axes"
    )
