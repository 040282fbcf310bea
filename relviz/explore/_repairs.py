"""explore.repairs"""

from typing import Any

from sklearn.frozen import FrozenEstimator

from relviz.estimators._checks import check_choice
from relviz.estimators._som import SelfOrganizingMap
from relviz.explore._controls import menu, new_seed
from relviz.explore._data import Worlds, finished
from relviz.explore._explorer import Explorer, Shown
from relviz.explore._neurons import fit_metric
from relviz.explore._recipe import Exhibit, Progress, Recipe
from relviz.scenes._repairs import maps_scene, metrics_scene

SCENES = {"training": metrics_scene, "som": maps_scene}
RULES = {"paper": "Training as printed…", "online": "Training with the repairs…"}


def repairs(
    stage: str = "training",
    *,
    world: str = "cylinder",
    n_samples: int = 10_000,
    random_state: int | None = 0,
    controls: Shown = True,
    **view: Any,
) -> Explorer:
    """The method as printed (rule "paper") beside the repaired one ("online"), from one start.

    `stage` is "training" for the neurons, or "som" for two maps in one learned metric. `model` is
    the repaired fit and `printed_model` the other.
    """
    data = Worlds()

    def build(
        progress: Progress, stage: str, world: str, n_samples: int, random_state: int
    ) -> Exhibit:
        check_choice("stage", stage, tuple(SCENES))
        study, models = data.study(world, n_samples, False, random_state), []
        if stage == "som":
            metric = fit_metric(False, data, study, rule="likelihood", random_state=random_state)
        for k, (rule, message) in enumerate(RULES.items()):
            report = progress.stage(message, k / 2, (k + 1) / 2)
            settings: dict[str, Any] = {"rule": rule, "random_state": random_state}
            if stage == "som":
                som = SelfOrganizingMap(metric=FrozenEstimator(metric), progress=report, **settings)
                models.append(finished(som.fit(study.X, study.y)))
            else:
                models.append(finished(fit_metric(report, data, study, **settings)))
        return Exhibit(SCENES[stage](models, study), models[1], {"printed_model": models[0]})

    offered = {"stage": menu("Stage", SCENES.keys()), **data.controls, "random_state": new_seed}
    return Explorer(Recipe(repairs, "", build), locals(), offered)
