"""What a fitted estimator answers, asked in the same way of each release and of this code."""

import numpy as np

OF_ROWS = (
    "predict",
    "predict_proba",
    "predict_ridge",
    "transform",
    "activations",
    "metric_tensor",
    "local_relevance",
    "hits",
    "quantization_error",
    "topographic_error",
)
OF_NOTHING = ("u_matrix", "component_planes")


def answers(model, X, y, attributes):
    """Every answer of the model about X and y, and its attributes, as arrays by name."""
    found = {name: getattr(model, name)(X) for name in OF_ROWS if hasattr(model, name)}
    found |= {name: getattr(model, name)() for name in OF_NOTHING if hasattr(model, name)}
    found |= {name: getattr(model, name) for name in attributes if hasattr(model, name)}
    found.pop("model_", None)
    if hasattr(model, "inverse_transform"):
        found["inverse_transform"] = model.inverse_transform(found["transform"])
    found["score"] = model.score(X, y)
    if hasattr(model, "pairwise_distances"):
        found |= {how: model.pairwise_distances(X, method=how) for how in ("path", "local")}
    if (metric := found.pop("metric_", None)) is not None:
        found["metric_.metric_tensor"] = metric.metric_tensor(X)
    if (history := found.pop("history_", None)) is not None:
        found |= {f"history_.{name}": value for name, value in _recorded(history).items()}
        found["at(2).transform"] = model.at(2).transform(X)
    if "cv_results_" in found:
        found["cv_results_"] = found["cv_results_"]["mean_test_score"]
    return {name: np.asarray(value) for name, value in found.items()}


def _recorded(history):
    names = [name for name in ("steps", "centers", "codebooks") if hasattr(history, name)]
    found = {name: getattr(history, name) for name in names}
    if history.updates:
        update = history.updates[2]
        fields = ("row", "j", "l", "p_j", "p_l", "winner", "width", "rate", "before", "after")
        found |= {name: getattr(update, name) for name in fields if hasattr(update, name)}
    return found
