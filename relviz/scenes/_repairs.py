"""The method as printed beside the repaired one: two trained metrics, or two trained maps."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from relviz.equations import map_information, mutual_information
from relviz.scenes._field import GLYPHS, centre_marks, field_key, field_layers, measure
from relviz.scenes._maps import map_image, map_panel, mesh, share_colors
from relviz.scenes._parts import class_entries, legend, line_of, notes, sheet
from relviz.scenes._scene import Panel, Scene
from relviz.scenes._space import Section, cloud, scatter
from relviz.scenes._study import Study

ROWS = {"as printed": 22, "repaired": 244}  # each row's top
SIDE = 166


def metrics_scene(models: Sequence[Any], study: Study) -> Scene:
    """Two cross-sections of the metric trained as printed, and of the repaired one."""
    space = study.space.widened(np.vstack([model.centers_ for model in models]), range(3))
    sections = [Section(space, (0, other), space.middle) for other in (1, 2)]
    fields = [[measure([(model, section)], 15) for section in sections] for model in models]
    scale = max(field.scale() for field in fields[-1])
    recipes = (
        "Two distinct neurons are drawn, and one moves.\nNothing holds the centres.",
        "Two independent draws, and both neurons move.\nWeight decay holds the centres.",
    )
    panels = field_key((8, 456, 828, 34), space, scale, [("centres", centre_marks([]))])
    for name, model, pair, recipe in zip(ROWS, models, fields, recipes, strict=True):
        for left, field in zip((48, 270), pair, strict=True):
            plane = field.section.plane
            layers = [
                *field_layers(field, scale),
                centre_marks(space.pinned(model.centers_, plane)),
            ]
            box, title = (left, ROWS[name], SIDE, SIDE), space.slice_title(plane, SIDE)
            panels.append(field.section.panel(box, layers, title=title, name=f"{name} {plane}"))
        told = mutual_information(model.activations(study.X_test).T @ study.test_targets)
        findings = (
            f"Held-out I(C;V): {told:.3f} nats, of at most {study.truth.information:.3f}\n"
            f"z's share of tr J: {model.feature_importances_[2]:.1%} "
            f"(truly {study.truth.feature_importances_[2]:.0%})\n"
            f"Standard deviation of the centres' z: {model.centers_[:, 2].std():.2f}"
        )
        panels.append(_verdict(name, "Eq. 5", recipe, findings))
    description = "Cross-sections of two metrics, trained by eq. 5 as printed and as repaired."
    return Scene(panels, description, choices=[GLYPHS])


def maps_scene(models: Sequence[Any], study: Study) -> Scene:
    """The lattice and the held-out classes of the map trained as printed, and of the repaired."""
    space, targets = study.space, study.test_targets
    recipes = (
        "The winner is nearest by J at the sample alone.\nUnits move along J (x − m).",
        "The winner has the shortest path under J + λI.\nUnits move along (J + λI)(x − m).",
    )
    panels = [
        legend((8, 456, 200, 16), class_entries(space.classes)),
        notes((238, 456, 598, 16), "Class colours are mixed by share; blank where no row lands."),
    ]
    for name, model, recipe in zip(ROWS, models, recipes, strict=True):
        shape, top, winners = model.shape, ROWS[name], model.predict(study.X_test)
        lattice = [scatter(space, study.X, study.y), *mesh(model.codebook_[None], shape)]
        shares = map_image(share_colors(model.hits(study.X_test, study.y_test)), shape)
        plain, smoothed = (map_information(winners, targets, shape, width) for width in (0, 1))
        most = mutual_information(targets)
        findings = (
            f"Held-out I(winner; C): {plain:.3f} nats; these rows allow {most:.3f}\n"
            f"The same, smoothed on the lattice: {smoothed:.3f}\n"
            f"Standard deviation of the units' z: {model.codebook_[:, 2].std():.2f}"
        )
        panels += [
            cloud((14, top, 196, 196), space, range(3), lattice, title="Drag to rotate"),
            map_panel((250, top, 186, 186), shape, [shares], title="Held-out rows", name=name),
            _verdict(name, "The map", recipe, findings),
        ]
    return Scene(panels, "Two maps in one relevance metric, trained as printed and as repaired.")


def _verdict(name: str, subject: str, recipe: str, findings: str) -> Panel:
    lines = [
        line_of(f"{subject}, {name}", bold=True),
        line_of(recipe, 2),
        line_of(findings, 5, name="findings"),
    ]
    return sheet((468, ROWS[name], 368, SIDE), lines, name=f"{name} verdict")
