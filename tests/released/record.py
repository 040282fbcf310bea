"""Records what release 0.1.0 (commit 20e17d6) promised, for the tests beside this file.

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
from sklearn.frozen import FrozenEstimator

import relviz
from relviz import course, datasets, equations, explore

HERE = Path(__file__).parent

METRIC = (
    "predict predict_proba metric_tensor metric_factor local_relevance pairwise_distances geodesic"
)
OF_METRIC = "classes_ feature_importances_ scale_ blend_"
METHODS = {
    "RelevanceMetric": f"{METRIC} fit transform score activations at",
    "RelevanceMetricCV": f"{METRIC} fit transform score",
    "SelfOrganizingMap": "fit predict transform score hits class_shares u_matrix "
    "component_planes quantization_error topographic_error at",
    "LandmarkRegressor": "fit predict predict_ridge score sweep",
    "datasets.World": f"{METRIC} sample",
    "explore.Explorer": "update figure save close",
}
ATTRIBUTES = {
    "RelevanceMetric": f"{OF_METRIC} centers_ sigma_ n_iter_ history_",
    "RelevanceMetricCV": f"{OF_METRIC} support_ cv_results_ best_params_",
    "SelfOrganizingMap": "codebook_ metric_ classes_ n_iter_ history_",
    "LandmarkRegressor": "landmarks_ landmark_names_ n_landmarks_ count_method_ gains_ "
    "expansion_ channel_ ridge_coef_",
    "World": f"{OF_METRIC} information feature_names",
    "LandmarkProblem": "X Y landmarks coefficients expansion noise decoys noise_floor sample",
    "Explorer": "frame n_frames model settings error code",
}
ESTIMATORS = list(METHODS)[:4]
EXPLORERS = ("training", "metric", "som", "landmarks", "sandbox", "information", "warp", "repairs")

# Between them these use every preset, setting and view argument, on few rows.
VIEWS = """
training(world="xor", rule="batch", n_neurons=6, sigma=0.7, weight_decay=0.01, n_samples=200,
    shuffle=True, random_state=1, glyph="ellipses", probe=[(1, 0)], azimuth=10, elevation=40,
    frame=3, controls=["rule", "n_neurons", "glyph", "code"])
training(X, y, learning_rate=0.1, controls=False)
metric(world="three classes", n_neurons=6, sigma=1, weight_decay=2, plane="xz", density=7,
    n_samples=200, shuffle=True, random_state=1, glyph="ellipses", probe=[(1, 0), (-1, 0)],
    frame=2, controls=["plane", "density"])
metric(X, y, plane=("b", "auto"))
som(world="slab", shape=(3, 4), rule="batch", metric="truth", n_samples=200, random_state=1,
    maps="U-matrix", unit=5, azimuth=10, elevation=40, frame=4, controls=["shape", "maps"])
som(X, y, shape=3, rule="batch", maps="component planes", variables="b, a, d")
som(X, y, shape=3, rule="batch", classes="oak")
landmarks(scenario="loners", rule="coverage", n_landmarks=3, n_outputs=16, noise=0.1,
    n_samples=60, max_landmarks=5, random_state=1, landmark=1, frame=2)
landmarks(X, Y, grid=(2, 3), controls=False)
sandbox([(0, 0, 0), (0, 1, 0), (2, 0, 1), (2, 1, 1)], rule="batch", n_neurons=4, sigma=1,
    random_state=1, pen="eraser", glyph="ellipses")
information(shape="bump", steepness=1, noise=0.2, step=0.2, frame=38)
warp(world="xor", n_samples=200, random_state=1, glyph="ellipses", frame=2)
repairs("som", world="slab", n_samples=200, random_state=1)
table(data, "kind", show="sections", across="a", up="b", drop="d", random_state=1)
table(data, "kind", show="t-SNE", row=3)
table(data, "kind", show="map", unit=2, max_rows=50, min_class_size=2, folds="shuffled")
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
    names += [f"explore.{name}" for name in (*EXPLORERS, "table")]
    names += [f"datasets.{world.__name__}" for world in datasets.WORLDS.values()]
    page = Path("docs/api.md").read_text(encoding="utf-8")
    for module in (equations, course):
        own = [name for name in module.__all__ if re.search(rf"`{name}[`(]", page)]
        names += [f"{module.__name__.removeprefix('relviz.')}.{name}" for name in own]
    found = {name: reduce(getattr, name.split("."), relviz) for name in names}
    return {
        "signatures": {name: _signature(function) for name, function in found.items()},
        "attributes": ATTRIBUTES,
        "worlds": {name: world.__name__ for name, world in datasets.WORLDS.items()},
    }


def _signature(function):
    signature = inspect.signature(function)
    bare = [p.replace(annotation=p.empty) for p in signature.parameters.values()]
    return str(inspect.Signature(bare))


def calls():
    from relviz.explore import _landmarks, _neurons, _som

    presets = {"training": _neurons, "metric": _neurons, "som": _som, "landmarks": _landmarks}
    asked = re.split(r"\n(?=\w)", VIEWS.strip())
    for name, home in presets.items():
        small = "n_samples=60" if name != "som" else "n_samples=60, shape=4"
        asked += [f"{name}(preset={preset!r}, {small})" for preset in home.PRESETS]
    scope = {"explore": explore}
    exec(DATA, scope)
    printed = [eval(f"explore.{call}", scope).code for call in asked]
    printed = [re.sub(r",?\n\)$", ")", code.replace("(\n    ", "(")) for code in printed]
    return {
        "data": DATA,
        "printed": [re.sub(r"\s*\n\s*", " ", code) for code in printed],
        "presets": {name: list(home.PRESETS) for name, home in presets.items()},
    }


def lessons():
    found = {}
    for path in sorted(Path("notebooks").glob("*.ipynb")):
        cells = json.loads(path.read_text(encoding="utf-8"))["cells"]
        found[path.stem] = ["".join(c["source"]) for c in cells if c["cell_type"] == "code"]
    names = re.findall(r"course\.check\((\w+)\)", json.dumps(found))
    return {"cells": found, "solutions": {name: course.solution(name).text for name in names}}


def pickles():
    rows, codes = datasets.ThreeClasses().sample(66, 0)
    frame = pd.DataFrame(rows * [1, 10, 0.1] + [0, 5, -3], columns=["a", "b", "c"])
    words = np.array(["oak", "elm", "ash"])[codes]
    outputs = rows @ np.random.default_rng(0).normal(size=(3, 6)) + 0.1 * rows[::-1, :1]
    plain, named = (rows, codes), (frame, words)
    Metric, Map = relviz.RelevanceMetric, relviz.SelfOrganizingMap
    few = {"n_iter": 14, "random_state": 0}
    travelled = Metric(**few).fit(rows[:20], codes[:20])
    travelled.geodesic(rows[0], rows[1])  # which leaves a graph in the pickle
    fits = {
        "metric": (Metric(random_state=0), plain),
        "metric with names": (Metric(record=True, **few), named),
        "metric by batch": (Metric("batch", record=True, **few), plain),
        "metric online": (Metric("online", record=True, **few), named),
        "metric as printed": (Metric("paper", **few), plain),
        "tuned metric": (relviz.RelevanceMetricCV(cv=2, **few), named),
        "map": (Map((3, 4), **few), plain),
        "map with names": (Map((3, 4), rule="online", record=True, **few), named),
        "map in a learned metric": (Map((3, 4), "relevance", record=True, **few), named),
        "map as printed": (Map((3, 4), Metric(**few), "paper", **few), plain),
        "map in a tuned metric": (Map((3, 4), relviz.RelevanceMetricCV(cv=2, **few), **few), named),
        "map in a frozen metric": (Map((3, 4), FrozenEstimator(travelled), **few), plain),
        "map in a world": (Map((3, 4), datasets.Cylinder(), "online", **few), plain),
        "landmarks": (relviz.LandmarkRegressor(), (rows, outputs)),
        "landmarks with names": (
            relviz.LandmarkRegressor(2, "coverage"),
            (frame, pd.DataFrame(outputs, columns=list("uvwxyz"))),
        ),
        "landmarks of one output": (relviz.LandmarkRegressor(1, "paper"), (rows, outputs[:, 0])),
    }
    found = {}
    for name, (model, (X, y)) in fits.items():
        kept = pickle.dumps(model.fit(X[:60], y[:60]), protocol=4)
        X, y = X[60:], y[60:]
        given = answers(model, X, y, ATTRIBUTES[type(model).__name__].split())
        found[name] = {"pickle": kept, "X": _plain(X), "y": _plain(y), "answers": given}
    return found


def _plain(table):
    """A DataFrame as a dict, since its own pickle is tied to a version of pandas."""
    return table.to_dict("list") if isinstance(table, pd.DataFrame) else table


if __name__ == "__main__":
    (HERE / "estimators.pickle.xz").write_bytes(lzma.compress(pickle.dumps(pickles(), protocol=4)))
    for record in (api, calls, lessons):
        text = json.dumps(record(), indent=1, ensure_ascii=False)
        (HERE / f"{record.__name__}.json").write_text(f"{text}\n", encoding="utf-8")
