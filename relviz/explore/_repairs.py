"""explore.repairs: a method as the paper prints it, beside the repaired one."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from sklearn.frozen import FrozenEstimator

from relviz import plot
from relviz.datasets import World
from relviz.equations import map_information, unit_sums
from relviz.explore import _relevance as relevance
from relviz.explore._base import NEW_SEED, Exhibit, Menu, Run, explorer
from relviz.fitting import check_choice
from relviz.metric import RelevanceMetric
from relviz.plot import percent
from relviz.slices import GLYPHS, Rows, Slice, measure
from relviz.som import Diverged, SelfOrganizingMap

TITLES = "As printed", "Repaired"
CHANGES = {
    "training": "As printed, two distinct neurons are drawn, one moves, and nothing holds the "
    "centres. Repaired, the draws are independent, both move, and weight decay holds them.",
    "som": "As printed, the winner is nearest by J at the sample alone, and units move along "
    "J (x − m). Repaired, it has the shortest path under J + λI, and they move along "
    "(J + d²λI)(x − m), for d columns.",
}
KEYS = [
    plot.Key("a neuron", plot.Points([], None, 0.85, "ink")),
    plot.Key("the direction that matters", plot.Lines([], width=0.15)),
]


@explorer(
    controls={"stage": Menu("Stage", CHANGES), "world": relevance.DATA, "random_state": NEW_SEED},
    front=("stage", "world", "random_state"),
)
def repairs(
    run: Run,
    stage: str = "training",
    *,
    world: str | World = "cylinder",
    n_samples: int = 10_000,
    random_state: int = 0,
) -> Exhibit:
    """The method as printed (rule "paper") beside the repaired one ("online"), from one start.

    Both are seen along the world's most relevant variable (across) and its least relevant (up).

    Parameters
    ----------
    stage : "training" or "som"
        Whether to compare two networks, or two maps in one learned metric.
    world : str or datasets.World
        The problem.
    n_samples : int
        The rows to learn from. Scores are on fresh ones.
    random_state : int
        The seed of the rows and of the start.
    controls, **view
        The controls to offer, and the `details` to open on.

    Returns
    -------
    view : Explorer
        Its `model` is the repaired fit, and `printed_model` the other.

    Examples
    --------
    >>> from relviz import explore
    >>> view = explore.repairs(n_samples=200)
    >>> view.printed_model.rule, view.model.rule
    ('paper', 'online')
    """
    check_choice("stage", stage, tuple(CHANGES))
    rows = relevance.get_rows(run, None, None, world, n_samples, False, random_state)
    assert rows.world
    ranked = relevance.ranked(rows.world.feature_importances_, 3)
    side, models = Slice(rows, (ranked[0], ranked[-1])), []
    for k, rule in enumerate(("paper", "online")):
        report = run.stage(f"Training: {TITLES[k].lower()}…", k / 2, (k + 1) / 2)
        if stage == "training":
            models.append(relevance.fit_network(report, rows, rule, random_state))
        else:
            metric = run.keep(relevance.fit_network, False, rows, "likelihood", random_state)
            models.append(_fit_map(report, rows, metric, rule, random_state))
    scene = _networks(models, rows.world, side) if stage == "training" else _maps(models, side)
    if why := relevance.no_pattern(rows):
        scene = replace(scene, headline=f"{why}, so neither has anything to find", note="")
    return Exhibit(scene, models[1], {"printed_model": models[0]})


def _fit_map(
    report: Callable[[float], None], rows: Rows, metric: RelevanceMetric, rule: str, seed: int
) -> SelfOrganizingMap:
    som = SelfOrganizingMap(
        metric=FrozenEstimator(metric), rule=rule, random_state=seed, progress=report
    )
    try:
        som.fit(rows.X, rows.y)
    except Diverged as error:  # as the printed rule can; its last state is the thing to see
        som = error.model
    return som.set_params(progress=False)


def _networks(models: list[RelevanceMetric], world: World, side: Slice) -> plot.Scene:
    rows, up = side.rows, side.plane[1]
    truth, panels = measure([world], [side], 13), []
    for title, model in zip(TITLES, models, strict=True):
        layers = measure([model], [side], 13).layers(truth.scale())
        shares = rows.by_label(model, model.neuron_classes_)
        layers.append(relevance.centre_marks(rows.pinned(model.centers_, side.plane), shares))
        panels.append(side.panel(title.lower(), layers, title=title))
    panels.append(side.panel("the truth", truth.layers(), title="The truth"))

    kept = [percent(relevance.information_kept(model, rows)) for model in models]
    printed, repaired, true = (m.feature_importances_[up] for m in (*models, world))
    name, more = rows.names[up], relevance.more_or_less(printed, true)
    return plot.Scene(
        f"As printed, the rule learns that {name} matters {more} than it does",
        plot.Column([plot.Row(panels), plot.Legend([*plot.class_keys(rows.classes), *KEYS])]),
        f"The relevance of {name} is {percent(printed)} as printed, {percent(repaired)} repaired, "
        f"and {percent(true)} in truth.\nClass information kept: {kept[0]} as printed, and "
        f"{kept[1]} repaired.",
        plot.Label(CHANGES["training"]),
        choices=[GLYPHS],
        description="One slice of the true metric and of two learned ones.",
    )


def _maps(models: list[SelfOrganizingMap], side: Slice) -> plot.Scene:
    rows, up = side.rows, side.plane[1]
    nets, kept, depths = [], [], []
    for name, som in zip(TITLES, models, strict=True):
        winners, units = som.predict(rows.X_test), rows.pinned(som.codebook_, side.plane)
        counts, grid = unit_sums(winners, rows.targets, som.shape), units.reshape(*som.shape, 2)
        shades = plot.class_shades(counts / counts.sum(axis=-1, keepdims=True).clip(1e-9))
        net = [
            rows.dots(side.plane),
            plot.Lines(np.vstack([grid, grid.swapaxes(0, 1)]), "ink", 0.07),
            plot.Points(units, shades.reshape(-1, 3), 0.6, "ink", name="units"),
        ]
        nets.append(side.panel(name.lower(), net, title=name, least=14))
        kept.append(map_information(winners, rows.targets, som.shape, 1) / (rows.information or 1))
        depths.append(som.codebook_[:, up].std() / rows.unit[up])

    printed, repaired = map(percent, kept)
    more = relevance.more_or_less(kept[1], kept[0])
    return plot.Scene(
        f"The repaired map tells {more} of the class than the map as printed",
        plot.Row(nets),
        f"Class information kept: {printed} as printed, and {repaired} repaired.\n"
        f"Along {rows.names[up]}, which matters least, the units spread {depths[0]:.2f} and "
        f"{depths[1]:.2f} sd.",
        plot.Label(f"{CHANGES['som']}\nFresh rows colour the units."),
        description="Two maps among the rows, trained as printed and as repaired.",
    )
