"""Records what release 0.2.0 (commit 974fef1) promised, for the tests beside this file.

Run it as a script, with a checkout of that commit as the working folder and as PYTHONPATH.
"""

import inspect
import json
import lzma
import pickle
import re
from functools import reduce
from pathlib import Path

import numpy as np
import pandas as pd
from answers import answers
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.neighbors import NeighborhoodComponentsAnalysis
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

import relviz
from relviz import course, datasets, equations, explore, plot

FOLDER = Path(__file__).parent / "0.2.0"

METRIC = (
    "predict predict_proba metric_tensor metric_factor local_relevance pairwise_distances geodesic"
)
OF_METRIC = "classes_ feature_importances_ mean_ scale_ blend_"
METHODS = {
    "RelevanceMetric": f"{METRIC} fit transform score activations at with_centers",
    "RelevanceMetricCV": f"{METRIC} fit transform score",
    "FisherMetric": f"{METRIC} fit transform score",
    "LinearMetric": f"{METRIC} fit transform score",
    "SelfOrganizingMap": "fit predict transform score hits class_shares u_matrix "
    "component_planes quantization_error topographic_error at",
    "LandmarkRegressor": "fit predict predict_ridge score sweep",
    "LandmarkSelector": "fit transform inverse_transform score get_support get_feature_names_out",
    "datasets.World": f"{METRIC} sample",
    "explore.Explorer": "update figure save close",
    "course.Exercise": "check yours",
}
ATTRIBUTES = {
    "RelevanceMetric": f"{OF_METRIC} centers_ sigma_ n_iter_ information_ neuron_classes_ history_",
    "RelevanceMetricCV": f"{OF_METRIC} support_ cv_results_ best_params_",
    "FisherMetric": f"{OF_METRIC} model_ step_",
    "LinearMetric": f"{OF_METRIC} components_",
    "SelfOrganizingMap": "codebook_ metric_ classes_ n_iter_ history_",
    "LandmarkRegressor": "landmarks_ landmark_names_ n_landmarks_ count_method_ gains_ "
    "expansion_ channel_ ridge_coef_",
    "LandmarkSelector": "landmarks_ landmark_names_ order_ n_landmarks_ errors_ expansion_ "
    "mean_ scale_ channel_",
    "World": f"{OF_METRIC} information feature_names",
    "LandmarkProblem": "X Y landmarks coefficients expansion noise decoys loners grid "
    "noise_floor sample",
    "Explorer": "frame n_frames model settings view error code panels",
}
ESTIMATORS = list(METHODS)[:7]
EXPLORERS = ("training", "metric", "som", "landmarks", "sandbox", "information", "warp", "repairs")

# Between them these use the presets, settings and view arguments, on few rows.
VIEWS = """
training(world="moons", rule="batch", n_neurons=2, init=[(0, 1), (1, 0)], n_samples=200,
    details=True, controls=["preset", "reset", "random_state", "save"])
metric(world="rings", model="forest", n_samples=200, probe=[(1, 0), (-1, 0)], details=True)
metric(X, y, model="lda", glyph="ellipses")
metric(X, y, model="logistic regression", plane=("b", "c"))
metric(X, y, model="mlp")
metric(X, y, model="nca")
metric(X, y, model="euclidean")
som(world="moons", metric="euclidean", shape=4, n_samples=200, frame=3, details=True)
som(world="slab", metric="information", shape=3, n_samples=200, maps="class share")
som(world="three classes", metric="likelihood", shape=3, n_samples=200, maps="class hits")
som(X, y, metric="forest", shape=3, maps="class hits", classes=("oak", "elm"))
som(X, y, images=(2, 2), shape=3)
landmarks(scenario="plate", n_samples=60, max_landmarks=5, picks=[3, 500], frame=1)
landmarks(n_outputs=12, n_landmarks=3, n_samples=60, details=True, lower="expansion")
landmarks(n_outputs=12, n_landmarks=3, n_samples=60, lower="greedy against the optimum")
landmarks(Y=Y, n_landmarks=2, rule="information")
information(show="distance")
warp(world="moons", n_samples=200, details=True)
repairs("training", world="sphere", n_samples=200)
table(data, "kind", groups="none", keep="a", numeric="b", missing="drop", folds="blocks")
table(data, "a", bins=3, categorical="kind", show="sections")
table(data, ("a", "b"), show="errors")
"""
DATA = """\
import numpy as np
import pandas as pd
X = pd.DataFrame(np.random.default_rng(0).normal(size=(60, 4)), columns=list("abcd"))
y = np.array(["ash", "elm", "fir", "oak"])[2 * (X.a > 0) + (X.b > 0)]
Y = X.to_numpy() @ np.random.default_rng(1).normal(size=(4, 6))
data = X.assign(kind=y)
"""


def api():
    names = [*ESTIMATORS, "select_landmarks", "read_table", "datasets.make_landmarks"]
    names += [f"{owner}.{name}" for owner, own in METHODS.items() for name in own.split()]
    names += [f"datasets.{world.__name__}" for world in (datasets.World, *datasets.WORLDS.values())]
    page = Path("docs/api.md").read_text(encoding="utf-8")
    for module in (equations, course, explore, plot):
        own = [name for name in module.__all__ if re.search(rf"`{name}[`(]", page)]
        names += [f"{module.__name__.removeprefix('relviz.')}.{name}" for name in own]
    found = {name: reduce(getattr, name.split("."), relviz) for name in names}
    del found["explore.Explorer"]  # its constructor is internal
    return {
        "signatures": {name: _signature(k) for name, k in found.items() if callable(k)},
        "constants": [name for name, value in found.items() if not callable(value)],
        "attributes": ATTRIBUTES,
        "worlds": {name: world.__name__ for name, world in datasets.WORLDS.items()},
    }


def _signature(function):
    """As Python that can be evaluated: a default that is no literal reads as `...`."""
    plain = str | int | float | tuple | type(None) | type(inspect.Parameter.empty)
    bare = [
        p.replace(annotation=p.empty, default=p.default if isinstance(p.default, plain) else ...)
        for p in inspect.signature(function).parameters.values()
    ]
    return str(inspect.Signature(bare))


def calls():
    from relviz.explore import _landmarks, _relevance, _som

    presets = {"training": _relevance, "metric": _relevance, "som": _som, "landmarks": _landmarks}
    scope = {"explore": explore}
    exec(DATA, scope)
    views = [eval(f"explore.{call}", scope) for call in re.split(r"\n(?=\w)", VIEWS.strip())]
    printed = [re.sub(r",?\n\)$", ")", view.code.replace("(\n    ", "(")) for view in views]
    return {
        "data": DATA,
        "printed": [re.sub(r"\s*\n\s*", " ", code) for code in printed],
        "presets": {name: list(home.PRESETS) for name, home in presets.items()},
    }


def manual():
    pages = [Path("README.md"), *sorted(Path("docs").glob("*.md"))]
    found = {k.name: re.findall(r"(?s)```python\n(.*?)```", k.read_text("utf-8")) for k in pages}
    return {"examples": {name: "\n".join(parts) for name, parts in found.items() if parts}}


def lessons():
    found, claims = {}, {}
    for path in sorted(Path("notebooks").glob("*.ipynb")):
        cells = json.loads(path.read_text(encoding="utf-8"))["cells"]
        found[path.stem] = ["".join(c["source"]) for c in cells if c["cell_type"] == "code"]
        printed = ("".join(k.get("text", [])) for c in cells for k in c.get("outputs", []))
        claims[path.stem] = sum(text.count("True") for text in printed)
    solutions = {name: exercise.source for name, exercise in course.EXERCISES.items()}
    return {"cells": found, "solutions": solutions, "claims": claims}


def pickles():
    rows, codes = datasets.ThreeClasses().sample(66, 0)
    frame = pd.DataFrame(rows * [1, 10, 0.1] + [0, 5, -3], columns=["a", "b", "c"])
    words = np.array(["oak", "elm", "ash"])[codes]
    outputs = rows @ np.random.default_rng(0).normal(size=(3, 6)) + 0.1 * rows[::-1, :1]
    gauges = pd.DataFrame(outputs, columns=list("uvwxyz"))
    plain, named, coded = (rows, codes), (frame, words), (frame.assign(c=np.arange(66) % 3), words)
    Metric, Map, Fisher = relviz.RelevanceMetric, relviz.SelfOrganizingMap, relviz.FisherMetric
    few = {"n_iter": 14, "random_state": 0}
    forest = RandomForestClassifier(3, min_samples_leaf=5, random_state=0)
    one_hot = make_column_transformer((OneHotEncoder(), ["c"]), remainder="passthrough")
    logistic = LogisticRegression(max_iter=1000)
    fits = {
        "metric": (Metric(random_state=0), plain),
        "metric with names": (Metric(record=True, support=[True, True, False], **few), named),
        "metric by batch": (Metric("batch", record=True, **few), plain),
        "metric online": (Metric("online", record=True, **few), named),
        "metric as printed": (Metric("paper", blend=1, **few), plain),
        "tuned metric": (relviz.RelevanceMetricCV(cv=2, **few), named),
        "logistic": (Fisher(logistic), named),
        "forest": (Fisher(forest), plain),
        "frozen": (Fisher(FrozenEstimator(LogisticRegression().fit(*plain)), 0.2), plain),
        "one-hot": (Fisher(make_pipeline(one_hot, logistic)), coded),
        "regressor": (Fisher(Ridge()), (frame, outputs[:, 0])),
        "lda": (relviz.LinearMetric(), named),
        "nca": (relviz.LinearMetric(NeighborhoodComponentsAnalysis(2, random_state=0)), plain),
        "map": (Map((3, 4), **few), plain),
        "map with names": (Map((3, 4), rule="online", record=True, **few), named),
        "map in a learned metric": (Map((3, 4), "relevance", record=True, **few), named),
        "map as printed": (Map((3, 4), Metric(**few), "paper", **few), plain),
        "map in a tuned metric": (Map((3, 4), relviz.RelevanceMetricCV(cv=2, **few), **few), named),
        "map in a classifier": (Map((3, 4), logistic, "online", **few), named),
        "map in a world": (Map((3, 4), datasets.Cylinder(), "online", **few), plain),
        "map in a flat world": (Map((3, 4), datasets.Moons(), **few), (rows[:, :2], codes % 2)),
        "landmarks": (relviz.LandmarkRegressor(), (rows, outputs)),
        "landmarks with names": (relviz.LandmarkRegressor(2, "coverage"), (frame, gauges)),
        "landmarks of one output": (relviz.LandmarkRegressor(1, "paper"), (rows, outputs[:, 0])),
        "selector": (relviz.LandmarkSelector(), (outputs, codes)),
        "selector with names": (relviz.LandmarkSelector(2, standardize=False), (gauges, codes)),
    }
    found = {}
    for name, (model, (X, y)) in fits.items():
        kept = [pickle.dumps(model.fit(X[:60], y[:60]), protocol=4)]
        X, y = X[60:], y[60:]
        attributes = [*ATTRIBUTES[type(model).__name__].split(), "noise_"]
        given = answers(model, X, y, attributes)
        if hasattr(metric := getattr(model, "metric_", model), "geodesic"):
            metric.geodesic(*np.asarray(X)[:2])  # which leaves a graph in the pickle
            metric.pairwise_distances(X, method="geodesic")
        kept.append(pickle.dumps(model, protocol=4))
        for key, content in zip((name, f"{name}, used"), kept, strict=True):
            found[key] = {"pickle": content, "X": _plain(X), "y": _plain(y), "answers": given}
    return found


def _plain(table):
    """A DataFrame as a dict, since its own pickle is tied to a version of pandas."""
    return table.to_dict("list") if isinstance(table, pd.DataFrame) else table


if __name__ == "__main__":
    content = lzma.compress(pickle.dumps(pickles(), protocol=4))
    (FOLDER / "estimators.pickle.xz").write_bytes(content)
    for record in (api, calls, manual, lessons):
        text = json.dumps(record(), indent=1, ensure_ascii=False)
        (FOLDER / f"{record.__name__}.json").write_text(f"{text}\n", encoding="utf-8")
