"""The paper's Fig. 1: a learned metric on a moving slice, beside the true one."""

from collections.abc import Mapping

import numpy as np

from relviz import plot
from relviz.explore import _relevance as shared
from relviz.explore._relevance import Field, Rows, Survey, Verdict
from relviz.metric import LinearMetric
from relviz.plot import Column, Label, Layer, Legend, Panel, Row, Scene, Text, percent

MOST_BARS = 8


def headline(subject: str, model: object, rows: Rows, verdict: Verdict | None) -> str:
    """What the model has found. With no verdict, no rows could be held out from it."""
    shares, subject = model.feature_importances_, subject[0].upper() + subject[1:]
    ranked = np.argsort(-shares, kind="stable")
    if not shares.any():
        return f"{subject} finds that no direction matters"
    if why := shared.no_pattern(rows):
        return f"{why}, so any pattern here is noise"
    if verdict and not verdict.real:
        return f"{subject} does no better than guessing: its metric is noise"
    if not (verdict and rows.truth):
        leaders = ranked[: np.searchsorted(shares[ranked].cumsum(), 0.6) + 1].tolist()
        if len(leaders) > 3:
            return (
                f"{subject} spreads its metric over many variables, led by {rows.names[ranked[0]]}"
            )
        return f"To {subject[0].lower() + subject[1:] if subject[1:2].islower() else subject}, a step matters most along {shared.listed(rows, leaders)}"
    if verdict.faint:
        return f"{subject} is too blunt: its metric is far fainter than the truth"
    if verdict.walls:
        return f"{subject}’s metric collapses onto thin walls"
    if isinstance(model, LinearMetric):
        return f"{subject} has one ellipse for all of space" + (
            ", and misses the border" * (verdict.skill < 0.6)
        )
    if verdict.skill < 0.6:
        return f"{subject} finds only part of the class border"
    if not (idle := shared.idle(rows)):
        return f"{subject} learns that only steps across the border matter"
    heeded = [i for i in range(len(shares)) if i not in idle]
    matter = f"{shared.listed(rows, heeded)} matter{'s' * (len(heeded) == 1)}"
    if shares[idle].sum() > shared.IDLE:
        return f"{subject} finds that {matter}, but is misled by {shared.listed(rows, idle)}"
    return f"{subject} learns that {matter}, and {shared.listed(rows, idle)} do{'es' * (len(idle) == 1)} not"


def picture(
    finding: str,
    verdict: Verdict | None,
    fields: Mapping[str, Field],
    captions: list[str],
    probes: Mapping[str, Survey],
) -> Scene:
    rows, model = fields["learned"].cut.rows, fields["learned"].views[0][0]
    scale = [*fields.values()][-1].scale()  # one for both, set by the truth where there is one
    panels, figures = [], []
    for name, field in fields.items():
        shading, *glyphs = field.layers(scale)
        dots = [rows.dots(field.cut.plane)] * (rows.index is not None)
        layers = [shading, *dots, *glyphs, *_centres(field), *probes[name].layers[0]]
        title = name.capitalize() if rows.truth else ""
        panel = field.cut.panel(name, layers, title=title, action="click", least=15)
        told = probes[name]
        panels.append(
            Column(
                [panel, Label(told.summary, plot.ACCENT, align="center") if told.summary else None],
                weight=2.6,
            )
        )
        figures.append(Label(told.figures) if told.figures else None)
    score = Label(_score(rows, verdict), "muted", least=9)
    side = Column(
        [
            _bars(rows, model.feature_importances_),
            Legend(plot.class_keys(rows.classes), least=9),
            score,
        ],
        weight=1.1 if rows.truth else 2.6,
    )
    facts = rows.origin + " Other variables are held at their means." * (len(rows.names) > 3)
    if hasattr(model, "sigma_"):
        facts += f" {len(model.centers_)} neurons, σ = {plot.number(model.sigma_, 2)} sd: the dots are their centres."
    one = isinstance(model, LinearMetric)
    what = "class" if rows.classes else "prediction"
    notes = [
        f"A stroke points where the {what} changes: the longer, the more a step there counts.",
        "An ellipse joins the points one step away: it is narrow where a step counts most.",
    ]
    return Scene(
        finding,
        Row([*panels, side]),
        note=plot.by(notes, "glyph"),
        details=Column([Row(figures) if any(figures) else None, Label(facts, "muted")]),
        captions=captions,
        opening=len(captions) // 2,
        view={"glyph": "ellipses"} if one else {},
        choices=[shared.GLYPHS],
        hint="Drag A or B." if probes["learned"].summary else "Click twice for a probe to drag.",
        description=f"{finding}. A slice along {shared.listed(rows, fields['learned'].cut.plane)} "
        f"is shaded by {what}, with strokes in the direction in which that changes fastest.",
    )


def _centres(field: Field) -> list[Layer]:
    centres = getattr(field.views[0][0], "centers_", None)
    if centres is None:
        return []
    xy = field.cut.rows.pinned(centres, field.cut.plane)
    return [plot.Points(xy, plot.WHITE, 0.7, plot.BLACK, name="centres", when={"details": 1})]


def _score(rows: Rows, verdict: Verdict | None) -> str:
    if not verdict or shared.no_pattern(rows):
        return ""
    if not rows.classes:
        return f"R² = {plot.number(verdict.score, 2)} on held-out rows."
    if rows.truth:
        return f"Likeliest class right on {percent(verdict.score)} of new rows."
    return f"Right on {percent(verdict.score)} of held-out rows."


def _bars(rows: Rows, shares: np.ndarray) -> Panel:
    shown = shared.most_relevant(shares, MOST_BARS)
    layers: list[Layer] = [plot.bars(shares[shown], "faint", flat=True, name="shares")]
    ends = np.column_stack([shares[shown], range(len(shown))])
    layers += [Text(end, percent(end[0]), offset=(0.3, 0)) for end in ends]
    across = plot.bare((0, 1.7 * shares.max() or 1))
    up = plot.named_axis([rows.names[i] for i in shown])
    return Panel("relevance", across, up, layers, "Relevance", height=1.9 * len(shown), frame=None)
