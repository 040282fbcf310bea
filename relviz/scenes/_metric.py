"""The paper's Fig. 1: a learned metric on a moving cross-section, beside the true one."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from relviz.scenes._field import GLYPHS, centre_marks, field_key, field_layers, measure
from relviz.scenes._parts import bars, notes
from relviz.scenes._probe import INVITATION, probe
from relviz.scenes._scene import Axis, Box, Layer, Lines, Panel, Points, Scene, by
from relviz.scenes._space import Section, most_relevant, scatter
from relviz.scenes._study import Study
from relviz.scenes._style import ACCENT, WHITE, class_colors, number, shorten, wrap

BOXES = {"learned": (58, 22, 272, 272), "true": (384, 22, 272, 272)}
READOUTS = {"learned": (4, 390, 404, 100), "true": (424, 390, 404, 100)}
OFFSETS = np.linspace(-2.5, 2.5, 51)  # of the slice from the middle, in standard deviations
MOST_BARS = 14


class Slices:
    """The scene of a fitted metric in the plane of two variables, and probes of it."""

    def __init__(self, model: Any, study: Study, plane: tuple[int, int], density: int) -> None:
        self.model, self.study, self.density = model, study, density
        self.metrics = {"learned": model} | ({"true": study.truth} if study.truth else {})
        self.space = space = study.space.widened(model.centers_, plane)
        ranked = np.argsort(-model.feature_importances_, kind="stable")
        self.hidden = [int(i) for i in ranked if i not in plane]
        self.barred = most_relevant(model.feature_importances_, MOST_BARS)
        through = np.tile(space.middle, (len(OFFSETS) if self.hidden else 1, 1))
        for moved in self.hidden[:1]:
            through[:, moved] += OFFSETS * space.unit[moved]
        self.sections = [Section(space, plane, point) for point in through]
        self.scene = self._scene()
        for metric in self.metrics.values():  # builds its graph now, so that no probe waits for it
            metric.geodesic(through[0], through[-1])

    def probe(self, frame: int, clicks: Sequence[Sequence[float]]) -> list[Panel]:
        section = self.sections[frame]
        points = section.lift(np.array([click[:2] for click in clicks]))
        panels = []
        for name, metric in self.metrics.items():
            panels += probe(metric, section, points, self.scene.panel(name), READOUTS[name])
        if "true" not in self.metrics:
            shares = self.model.local_relevance(points[:1])[0, self.barred]
            dots = Points(
                np.column_stack([shares, range(len(shares))]), ACCENT, 8, WHITE, name="at A"
            )
            panels.append(self.scene.panel("relevance").overlaid([dots]))
        return panels

    def _scene(self) -> Scene:
        space, section = self.space, self.sections[0]
        fields = {
            name: measure([(metric, section) for section in self.sections], self.density, 56)
            for name, metric in self.metrics.items()
        }
        # One scale for both, set by the truth where there is one.
        scale = list(fields.values())[-1].scale()
        centres = centre_marks(space.pinned(self.model.centers_, section.plane))
        panels = [
            section.panel(
                BOXES[name],
                [*field_layers(field, scale), *[centres] * (name == "learned")],
                title=f"The {name} metric",
                action="probe",
                name=name,
            )
            for name, field in fields.items()
        ]
        rows = scatter(space, self.study.X[:, section.plane], self.study.y, size=2.5)
        panels += [
            *([] if self.study.truth else [self._relevance((486, 22, 170, 272))]),
            section.panel((722, 22, 108, 108), [rows], title="The data", name="data"),
            self._profile((722, 194, 108, 100)),
            *field_key((8, 338, 828, 34), space, scale, [("centres, projected", centres)]),
            *self._notes(),
        ]
        across, up = (space.names[i] for i in section.plane)
        description = (
            f"A cross-section of {across} and {up}. Shades give the class probabilities, and "
            "segments the direction in which they change fastest, for the "
            f"{' and the '.join(self.metrics)} metric. Insets show the data and the class profile."
        )
        captions = [
            space.value(i, s.through[i], 190) for i in self.hidden[:1] for s in self.sections
        ]
        return Scene(panels, description, captions or [""], len(captions) // 2, [GLYPHS])

    def _relevance(self, box: Box) -> Panel:
        shares = self.model.feature_importances_[self.barred]
        names = {float(k): shorten(self.space.names[i], 140) for k, i in enumerate(self.barred)}
        thickness = min(16, 0.7 * box[3] / len(shares))
        layers = [bars(shares, "faint", thickness, flat=True, name="shares")]
        across, up = (
            Axis((0, 1.04), "mean share of tr J"),
            Axis((len(shares) - 0.5, -0.5), "", names),
        )
        return Panel(box, across, up, layers, "Relevance", name="relevance")

    def _profile(self, box: Box) -> Panel:
        """p(c|x) along the slice's horizontal middle line."""
        i, j = self.sections[0].plane
        across = self.space.axis(i, box[2] + 12)
        line = np.column_stack([np.linspace(*across.limits, 60), np.full(60, self.space.middle[j])])
        layers: list[Layer] = []
        for name, metric in self.metrics.items():
            p = np.array([metric.predict_proba(section.lift(line)) for section in self.sections])
            for c, color in enumerate(class_colors(p.shape[-1])):
                xy = by(np.stack(np.broadcast_arrays(line[:, 0], p[..., c]), axis=-1), "frame")
                layers.append(Lines(xy, color, dashed=name == "true", name=f"{name} {c}"))
        up = Axis((-0.03, 1.03), "p(c | x)", {0: "0", 1: "1"})
        return Panel(box, across, up, layers, "Class profile", name="profile")

    def _notes(self) -> list[Panel]:
        model, space = self.model, self.space
        left = [
            f"{len(model.centers_)} neurons, σ = {number(model.sigma_, 2)} sd. {self.study.origin}"
        ]
        right = ["The profile runs across the middle of the slice."]
        if self.hidden:
            left.append(
                f"The slider moves the slice along {shorten(space.names[self.hidden[0]], 180)}."
            )
        if len(self.hidden) > 1:
            left.append(f"The rest, {len(self.hidden) - 1} in all, are held at their means.")
        if len(np.unique(np.round(model.centers_ / space.unit, 1), axis=0)) < len(model.centers_):
            right.append("Some centres coincide, and hide one another.")
        if self.study.truth:
            right.append("Its solid curves are learned and its dashed ones true.")
            shares = zip(
                space.names,
                model.feature_importances_,
                self.study.truth.feature_importances_,
                strict=True,
            )
            known = self.study.truth.information > 0
            told = (f"{name} {a:.0%}" + f" ({b:.0%})" * known for name, a, b in shares)
            right.append(f"Share of tr J{' (true)' * known}: {', '.join(told)}")
        else:
            right.append("A probe marks its local relevance on the bars.")
        return [
            notes(box, wrap("\n".join(lines), box[2]), name=f"{name} notes")
            for (name, box), lines in zip(
                READOUTS.items(), ([*left, INVITATION], right), strict=True
            )
        ]
