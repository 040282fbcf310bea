"""Opens the pickles of release 0.1.0.

Each of them first names a module inside `relviz.estimators`, which makes Python import this one.
It then answers for all the modules and classes that such a pickle can name.

Pickles of release 0.2.0 are migrated by the classes themselves. They name
`metric._fisher.LinearMetric`, and a `metric._geodesics.Graph` that `MetricTransformer` discards.
"""

import sys
from types import ModuleType
from typing import Any

from relviz import datasets, landmarks, metric, som


class _Part:
    """An inner object of a released model. Only its attributes are read."""


def _upgrade(today: type) -> type:
    """A stand-in for a released estimator, which becomes a `today` when it is given its state."""

    def __setstate__(self: Any, state: dict[str, Any]) -> None:
        self.__class__ = today
        state.pop("_geometry", None)  # a map asks its `metric_`
        if space := state.pop("_space", None):
            networks = getattr(space.field, "members", [space.field])
            state["_networks"] = [(n.centers, n.sigma, n.log_probs) for n in networks]
            state |= {"mean_": space.mean, "units_": space.scale, "_rows": space.rows}
        self.__setstate__(today().get_params(deep=False) | state)

    return type(today.__name__, (), {"__setstate__": __setstate__})


_CLASSES = {
    "estimators._metric.RelevanceMetric": _upgrade(metric.RelevanceMetric),
    "estimators._metric_cv.RelevanceMetricCV": _upgrade(metric.RelevanceMetricCV),
    "estimators._som.SelfOrganizingMap": _upgrade(som.SelfOrganizingMap),
    "estimators._landmarks.LandmarkRegressor": _upgrade(landmarks.LandmarkRegressor),
    "estimators._history.MetricHistory": metric.MetricHistory,
    "estimators._history.NeuronUpdate": metric.NeuronUpdate,
    "estimators._history.MapHistory": som.MapHistory,
    "estimators._history.MapUpdate": som.MapUpdate,
    "estimators._methods.Space": _Part,
    "equations._network.Network": _Part,
    "equations._network.Committee": _Part,
    "equations._geometry.Geometry": _Part,
    "equations._geodesics.Graph": _Part,
    "datasets._world.World": datasets.World,
    "datasets._world.Formula": _Part,
}

for _path, _class in _CLASSES.items():
    _module, _, _name = f"relviz.{_path}".rpartition(".")
    setattr(sys.modules.setdefault(_module, ModuleType(_module)), _name, _class)
