"""explore.repairs: a method as the paper prints it, beside the repaired one."""

from dataclasses import replace

import numpy as np
from sklearn.frozen import FrozenEstimator

from relviz import plot
from relviz.datasets import World
from relviz.equations import map_information
from relviz.explore import _relevance as relevance
from relviz.explore._base import NEW_SEED, Exhibit, Menu, Run, explorer
from relviz.fitting import check_choice
from relviz.metric import RelevanceMetric
from relviz.plot import percent
from relviz.slices import GLYPHS, Rows, Slice, measure
from relviz.som import Diverged, SelfOrganizingMap

RULES = "paper", "online"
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
    The networks take 70,000 steps. The maps' units have the colours of the learned p(c|x).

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
    side = Slice(rows, (ranked[0], ranked[-1]))
    run.stage("Training by both rules…")
    if stage == "training":
        models = [
            relevance.fit_network(False, rows, rule, random_state, n_iter=70_000) for rule in RULES
        ]
        scene = _networks(models, rows.world, side)
    else:
        metric = relevance.fit_network(False, rows, "likelihood", random_state)
        models = [_fit_map(rows, metric, rule, random_state) for rule in RULES]
        scene = _maps(models, metric, side)
    if why := relevance.no_pattern(rows):
        scene = replace(scene, headline=f"{why}, so neither has anything to find", note="")
    return Exhibit(scene, models[1], {"printed_model": models[0]})


def _fit_map(rows: Rows, metric: RelevanceMetric, rule: str, seed: int) -> SelfOrganizingMap:
    som = SelfOrganizingMap(metric=FrozenEstimator(metric), rule=rule, random_state=seed)
    try:
        return som.fit(rows.X, rows.y)
    except Diverged as error:  # as the printed rule can; its last state is the thing to see
        return error.model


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


def _maps(models: list[SelfOrganizingMap], metric: RelevanceMetric, side: Slice) -> plot.Scene:
    rows, nets, kept = side.rows, [], []
    for name, som in zip(TITLES, models, strict=True):
        units = rows.pinned(som.codebook_, side.plane)
        grid = units.reshape(*som.shape, 2)
        net = [
            rows.dots(side.plane),
            plot.Lines(np.vstack([grid, grid.swapaxes(0, 1)]), "ink", 0.07),
            relevance.centre_marks(units, rows.shares(metric, som.codebook_)),
        ]
        nets.append(side.panel(name.lower(), net, title=name, least=14))
        information = map_information(som.predict(rows.X_test), rows.targets, som.shape, 1)
        kept.append(information / (rows.information or 1))
    printed, repaired = kept
    return plot.Scene(
        f"The repaired map tells {relevance.more_or_less(repaired, printed)} of the class than the "
        "map as printed",
        plot.Row(nets),
        f"Class information kept: {percent(printed)} as printed, and {percent(repaired)} repaired.",
        plot.Label(CHANGES["som"]),
        description="Two maps among the rows, trained as printed and as repaired.",
    )
