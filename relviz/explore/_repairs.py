"""explore.repairs: a method as the paper prints it, beside the repaired one."""

from typing import Any

import numpy as np
from sklearn.frozen import FrozenEstimator

from relviz import plot
from relviz.equations import map_information, mutual_information, unit_sums
from relviz.explore import _relevance as relevance
from relviz.explore._base import NEW_SEED, Exhibit, Menu, Run, explorer
from relviz.explore._relevance import Rows, Slice
from relviz.fitting import check_choice
from relviz.plot import percent
from relviz.som import Diverged, SelfOrganizingMap

RULES = {"As printed": "paper", "Repaired": "online"}
CHANGES = {
    "training": "As printed, two distinct neurons are drawn, one moves, and nothing holds the "
    "centres. Repaired, the draws are independent, both move, and weight decay holds them.",
    "som": "As printed, the winner is nearest by J at the sample alone, and units move along "
    "J (x − m). Repaired, it has the shortest path under J + λI, and they move along "
    "(J + λI)(x − m).",
}
KEYS = [
    plot.Key("a neuron", plot.Points([], None, 0.85, "ink")),
    plot.Key("the direction that matters", plot.Lines([], width=0.15)),
]
IDLE = 0.005  # a variable with less of the true metric does not matter
MARGIN = 0.05  # by which one score must pass another to be called better


@explorer(
    controls={"stage": Menu("Stage", CHANGES), "world": relevance.DATA, "random_state": NEW_SEED},
    front=("stage", "world", "random_state"),
)
def repairs(
    run: Run,
    stage: str = "training",
    *,
    world: Any = "cylinder",
    n_samples: int = 10_000,
    random_state: int = 0,
) -> Exhibit:
    """The method as printed (rule "paper") beside the repaired one ("online"), from one start.

    `stage` is "training" for the neurons, or "som" for two maps in one learned metric. Both are
    seen along the world's most and least relevant variables. `model` is the repaired fit and
    `printed_model` the other.
    """
    check_choice("stage", stage, tuple(CHANGES))
    rows = relevance.get_rows(run, None, None, world, n_samples, False, random_state)
    fit, draw = (_network, _metrics) if stage == "training" else (_map, _maps)
    models = {name: run.keep(fit, run, rows, rule, random_state) for name, rule in RULES.items()}
    truth: Any = rows.world
    ranked = np.argsort(-truth.feature_importances_.round(3), kind="stable").tolist()
    scene = draw(models, Slice(rows, (ranked[0], ranked[-1])))
    return Exhibit(scene, models["Repaired"], {"printed_model": models["As printed"]})


def _network(run: Run, rows: Rows, rule: str, seed: int) -> Any:
    return relevance.fit_network(_report(run, rule), rows, rule, seed)


def _map(run: Run, rows: Rows, rule: str, seed: int) -> SelfOrganizingMap:
    metric = FrozenEstimator(run.keep(relevance.fit_network, False, rows, "likelihood", seed))
    som = SelfOrganizingMap(metric=metric, rule=rule, random_state=seed)
    try:
        som.set_params(progress=_report(run, rule)).fit(rows.X, rows.y)
    except Diverged as error:
        som = error.model
    return som.set_params(progress=False)


def _report(run: Run, rule: str) -> Any:
    if rule == "paper":
        return run.stage("Training as printed…", 0, 0.5)
    return run.stage("Training with the repairs…", 0.5, 1)


def _by_score(subject: str, rows: Rows, printed: float, repaired: float) -> tuple[str, str]:
    """A headline and a note, from the shares of the class information that each keeps."""
    if mutual_information(rows.targets) < 1e-6:
        return f"The labels are pure chance, so neither {subject} has anything to find", rows.origin
    note = f"Class information kept: {percent(printed)} as printed, {percent(repaired)} repaired."
    if abs(repaired - printed) < MARGIN:
        return f"Here the repairs make little difference to what the {subject} keeps", note
    better = "printed" if printed > repaired else "repaired"
    return f"Here the {better} {subject} keeps more of the class information", note


def _metrics(models: dict[str, Any], side: Slice) -> plot.Scene:
    rows, up = side.rows, side.plane[1]
    shown: dict[str, Any] = {**models, "The truth": rows.world}
    fields = {name: relevance.measure([model], [side], 13) for name, model in shown.items()}
    panels = []
    for name, field in fields.items():
        layers = field.layers(fields["The truth"].scale())
        if model := models.get(name):
            centres = rows.pinned(model.centers_, side.plane)
            shares = rows.by_label(model, model.neuron_classes_)
            layers.append(relevance.centre_marks(centres, shares))
        panels.append(side.panel(name.lower(), layers, title=name))

    headline, scores = _by_score("rule", rows, *(relevance.kept(m, rows) for m in models.values()))
    printed, repaired, true = (model.feature_importances_[up] for model in shown.values())
    told = (
        f"{rows.names[up]}’s share of the metric: truly {percent(true)}, "
        f"as printed {percent(printed)}, repaired {percent(repaired)}."
    )
    note, rest = scores, told
    if true < IDLE < mutual_information(rows.targets) and printed > max(0.02, 2 * repaired):
        headline = f"As the paper prints it, the rule wrongly learns that {rows.names[up]} matters"
        note, rest = told, scores
    return plot.Scene(
        headline,
        plot.Column([plot.Row(panels), plot.Legend([*plot.class_keys(rows.classes), *KEYS])]),
        note,
        plot.Label(f"{CHANGES['training']}\n{rest}"),
        choices=[relevance.GLYPHS],
        description=f"One slice of the true metric and of two learned ones. {note}",
    )


def _maps(models: dict[str, Any], side: Slice) -> plot.Scene:
    rows, up = side.rows, side.plane[1]
    nets, kept, depths = [], [], []
    for name, som in models.items():
        winners, units = som.predict(rows.X_test), rows.pinned(som.codebook_, side.plane)
        counts, grid = unit_sums(winners, rows.targets, som.shape), units.reshape(*som.shape, 2)
        shades = plot.class_shades(counts / counts.sum(axis=-1, keepdims=True).clip(1e-9))
        net = [
            rows.dots(side.plane),
            plot.Lines(np.vstack([grid, grid.swapaxes(0, 1)]), "ink", 0.07),
            plot.Points(units, shades.reshape(-1, 3), 0.6, "ink", name="units"),
        ]
        nets.append(side.panel(name.lower(), net, title=name, least=14))
        told = map_information(winners, rows.targets, som.shape, 1)
        kept.append(told / max(mutual_information(rows.targets), 1e-9))
        depths.append(som.codebook_[:, up].std() / rows.unit[up])

    headline, note = _by_score("map", rows, *kept)
    if depths[1] < 0.25 < 0.5 < depths[0] and kept[1] > kept[0] + MARGIN:
        headline = "As the paper prints it, the map tangles; repaired, it lies flat"
    spread = f"The units’ spread in {rows.names[up]} is {depths[0]:.2f} and {depths[1]:.2f} sd."
    return plot.Scene(
        headline,
        plot.Row(nets),
        note,
        plot.Label(f"{CHANGES['som']}\n{spread} Fresh rows colour the units."),
        description=f"Two maps among the rows, trained as printed and as repaired. {note}",
    )
