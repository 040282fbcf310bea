"""A metric's recorded training: moving centres, two cross-sections and I(C;V)."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from relviz.equations import entropy, mutual_information
from relviz.scenes._field import GLYPHS, centre_marks, field_key, field_layers, measure
from relviz.scenes._parts import growing, level, magnification, magnified, notes, step_axis
from relviz.scenes._probe import INVITATION, probe
from relviz.scenes._scene import Axis, Layer, Lines, Panel, Scene, Text, by
from relviz.scenes._space import Section, Space, cloud, most_relevant, sample_mark, scatter
from relviz.scenes._study import Study
from relviz.scenes._style import ACCENT, number, shorten, subscript, wrap

SECTION_BOXES = ((318, 22, 222, 222), (608, 22, 222, 222))
NOTES_BOX = (372, 336, 464, 156)
CURVE_ROWS = 2500  # of the training rows, for their curve
BATCH_RULES = {
    "batch": "eq. 4",
    "likelihood": "the likelihood of the labels, which does not aim at I(C;V)",
}


class Training:
    """The scene of a model fitted with `record=True`, and probes of it.

    Above three variables, it shows those with the largest `importances`.
    """

    def __init__(self, model: Any, study: Study, importances: np.ndarray) -> None:
        self.model, self.study, self.history = model, study, model.history_
        self.states = [model.at(k) for k in range(len(self.history))]
        self.variables = first, *others = most_relevant(importances)
        self.space = space = study.space.widened(self.history.centers, self.variables)
        self.sections = [Section(space, (first, other), space.middle) for other in others]
        self.updates = self.history.updates or [None] * len(self.states)
        self.factors = [_magnification(update, space, self.variables) for update in self.updates]
        self.scene = self._scene()

    def probe(self, frame: int, clicks: Sequence[Sequence[float]]) -> list[Panel]:
        where = [int(click[2]) if len(click) > 2 else 0 for click in clicks]
        points = [
            self.sections[k].lift(np.array([c[:2]]))[0] for k, c in zip(where, clicks, strict=True)
        ]
        on = self.scene.panel(f"section {where[0]}")
        return probe(self.states[frame], self.sections[where[0]], np.array(points), on, NOTES_BOX)

    def _scene(self) -> Scene:
        fields = [measure([(s, section) for s in self.states], 15, 40) for section in self.sections]
        scale = max(field.scale(-1) for field in fields)
        sections = [
            field.section.panel(
                box,
                [*field_layers(field, scale), *self._neurons(field.section.plane)],
                title=self.space.slice_title(field.section.plane, box[2] + 50),
                action="probe",
                name=f"section {k}",
            )
            for k, (field, box) in enumerate(zip(fields, SECTION_BOXES, strict=False))
        ]
        rows = scatter(self.space, self.study.X[:, self.variables], self.study.y)
        layers = [rows, *self._neurons(self.variables)]
        title = "Drag to rotate" if len(self.variables) == 3 else "The rows"
        marks = [("centres", centre_marks([]))]
        marks += [("sample", sample_mark([]))] if self.history.updates else []
        word = "step" if self.history.updates else "iteration"
        stories = [wrap(self._story(k), NOTES_BOX[2]) for k in range(len(self.states))]
        panels = [
            cloud((4, 22, 256, 256), self.space, self.variables, layers, title=title, name="cloud"),
            *sections,
            *field_key((8, 286, 828, 34), self.space, scale, marks),
            self._curve(word),
            notes(NOTES_BOX, by(stories, "frame"), name="notes"),
        ]
        names = ", ".join(self.space.names[i] for i in self.variables)
        description = (
            f"{len(self.model.centers_)} neurons learn by the {self.model.rule} rule. Their "
            f"centres move among the rows in {names}. Cross-sections show the class probabilities "
            "and the metric, and a curve shows the information that they carry about the class."
        )
        captions = [f"{word} {step:,} of {self.history.steps[-1]:,}" for step in self.history.steps]
        return Scene(panels, description, captions, len(captions) - 1, [GLYPHS])

    def _neurons(self, shown: Sequence[int]) -> list[Layer]:
        """The centres, and on each frame the sample, the two neurons drawn and their moves."""
        centres = centre_marks(by(self.space.pinned(self.history.centers, shown), "frame"))
        if not self.history.updates:
            return [centres]
        nowhere = np.full((2, len(shown)), np.nan)
        samples, arrows, names = [nowhere[0]], [(nowhere, nowhere)], [("", "")]
        for update, factor in zip(self.updates[1:], self.factors[1:], strict=True):
            samples.append(self.space.pinned(self.study.X[update.row], shown))
            tails = self.space.pinned(update.before, shown)
            arrows.append((tails, tails + factor * (update.after - update.before)[:, list(shown)]))
            names.append((f"w{subscript(update.j + 1)}", f"w{subscript(update.l + 1)}"))
        moves = np.array(arrows).swapaxes(1, 2)  # frame, neuron, end, coordinate
        labels = [
            Text(by(moves[:, k, 0], "frame"), by(texts, "frame"), offset=(7, -10), halo=True)
            for k, texts in enumerate(np.transpose(names))
        ]
        arrow = Lines(by(moves, "frame"), ACCENT, 2.5, arrow=True, name="moves")
        return [arrow, centres, sample_mark(by(samples, "frame")), *labels]

    def _curve(self, word: str) -> Panel:
        study = self.study
        across, places = step_axis(self.history.steps, word)
        seen, fresh = (
            np.array([mutual_information(s.activations(X).T @ targets) for s in self.states])
            for X, targets in (
                (study.X[:CURVE_ROWS], study.one_hot(study.y[:CURVE_ROWS])),
                (study.X_test, study.test_targets),
            )
        )
        if study.truth:
            bound, name = study.truth.information, "I(C;X)"
        else:
            bound, name = float(entropy(np.bincount(study.y) / len(study.y))), "H(C)"
        top = 1.45 * max(bound, seen.max(), fresh.max(), 0.01)
        now = (
            [f"held-out {value:.3f}" for value in fresh],
            [f"training {value:.3f}" for value in seen],
        )
        layers = [
            level(bound, across, color=ACCENT, name="bound"),
            *growing(places, seen, "faint", name="training"),
            *growing(places, fresh, "ink", name="held-out"),
            Text((across.limits[1], top), f"{name} {bound:.3f}", ACCENT, "right", (-5, 10)),
            Text((0, top), by(now[0], "frame"), offset=(5, 10), halo=True),
            Text((0, top), by(now[1], "frame"), "faint", offset=(5, 24), halo=True),
        ]
        up = Axis((-0.03 * top, top), "I(C;V), nats")
        return Panel((58, 334, 296, 122), across, up, layers, name="information")

    def _story(self, frame: int) -> str:
        model, step = self.model, self.history.steps[frame]
        if not frame:
            told = "The start: centres from k-means. Press Step to see the first update."
        elif update := self.updates[frame]:
            told = self._equation(update, step, self.factors[frame])
        else:
            told = f"Iteration {step}: L-BFGS, on all rows, climbs {BATCH_RULES[model.rule]}."
        offsets = (self.history.centers[frame] - self.space.middle) / self.space.unit
        far = np.abs(offsets[:, self.variables]).max(axis=1)
        edge = f"Centres up to {number(far.max())} sd away are drawn at the edge."
        edge *= bool(far.max() > self.space.reach)
        fact = self.space.order(self.variables, NOTES_BOX[2])
        setting = f"{len(offsets)} neurons, σ = {number(model.sigma_, 2)} sd. {self.study.origin}"
        return "\n".join(filter(None, [told, setting, fact, edge or INVITATION]))

    def _equation(self, update: Any, step: int, factor: float) -> str:
        space, shown = self.space, self.variables
        label = shorten(space.classes[self.study.y[update.row]], 170)
        x = f"Step {step:,}: x = {space.spell(self.study.X[update.row], shown)}, labelled {label}"
        j, k = subscript(update.j + 1), subscript(update.l + 1)
        if update.j == update.l:
            return f"{x}\nBoth draws from y(x) gave w{j}: log 1 = 0, and nothing moves."
        ratio = np.log(update.p_j / update.p_l)
        first, second = (space.spell(move, shown, True) for move in update.after - update.before)
        other = (
            "stays, as printed"
            if self.model.rule == "paper"
            else f"−= r (x − w{k}): moves by {second}"
        )
        return (
            f"{x}\nThe draws from y(x) gave w{j} and w{k}.\n"
            f"r = α log(p(c|v{j}) / p(c|v{k})) = {number(update.rate)} × "
            f"log({update.p_j:.3f} / {update.p_l:.3f}) = {number(update.rate * ratio)}\n"
            f"w{j} += r (x − w{j}): moves by {first}\n"
            f"w{k} {other}\n{magnified(factor)}"
        )


def _magnification(update: Any, space: Space, shown: list[int]) -> float:
    if update is None:
        return 1
    moves = ((update.after - update.before) / space.unit)[:, shown]
    return magnification(np.linalg.norm(moves, axis=1).max(), space.reach / 2)
