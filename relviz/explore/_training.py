"""explore.training"""

from typing import Any

from relviz.estimators._metric import RelevanceMetric
from relviz.explore import _neurons as neurons
from relviz.explore._controls import new_seed, slider
from relviz.explore._data import finished, source
from relviz.explore._explorer import Explorer, Shown
from relviz.explore._recipe import Exhibit, Progress, Recipe
from relviz.scenes._training import Training


def training(
    X: Any = None,
    y: Any = None,
    *,
    world: str = "cylinder",
    rule: str = "online",
    n_neurons: int | str = "auto",
    sigma: float | str = "auto",
    learning_rate: float | str = "auto",
    weight_decay: float | str = "auto",
    n_samples: int = 10_000,
    shuffle: bool = False,
    random_state: int | None = 0,
    preset: str | None = None,
    controls: Shown = True,
    **view: Any,
) -> Explorer:
    """Replay the training of a `RelevanceMetric`, update by update.

    With no data it trains on `n_samples` rows of `world`; with X and y it holds a quarter of the
    rows out. `shuffle` permutes the labels. The other settings are the estimator's. `view` takes
    `frame`, `glyph`, `probe`, `azimuth` and `elevation`.
    """
    data = source(X, y, neurons.MOST_ROWS)

    def build(
        progress: Progress, world: str, n_samples: int, shuffle: bool, **settings: Any
    ) -> Exhibit:
        study = data.study(world, n_samples, shuffle, settings["random_state"])
        model = neurons.fit_metric(
            progress.stage("Training the neurons…", 0, 0.5), data, study, record=True, **settings
        )
        progress.stage("Measuring each state…", 0.5)
        # The likelihood rule ranks variables best, and keeps the axes still as the settings change.
        ranker = RelevanceMetric(random_state=settings["random_state"])
        ranked = model if len(data.names) <= 3 else ranker.fit(study.X, study.y)
        shown = Training(model, study, ranked.feature_importances_)
        return Exhibit(shown.scene, finished(model, X), probe=shown.probe)

    offered = {
        **data.controls,
        "rule": neurons.RULE,
        "random_state": new_seed,
        "n_neurons": neurons.NEURONS,
        "sigma": neurons.SIGMA,
        "learning_rate": slider("Rate α", ("auto", 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5)),
        "weight_decay": neurons.DECAY,
    }
    return Explorer(Recipe(training, data.arguments, build, neurons.PRESETS), locals(), offered)
