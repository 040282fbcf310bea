"""What a recorded map shows at each of its states."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from relviz.equations import map_information, mutual_information
from relviz.equations._lattice import unit_sums
from relviz.scenes._study import Study

TRAINING_ROWS = 500  # whose hits are counted


@dataclass(frozen=True, eq=False)
class Replay:
    model: Any
    hits: np.ndarray  # (frames, rows, columns, classes), of the held-out rows
    training_hits: np.ndarray
    u_matrices: np.ndarray  # (frames, rows, columns)
    scores: dict[str, np.ndarray]  # held-out, by name; each (frames,)


def scored_by_information(study: Study) -> bool:
    return bool(study.truth and study.truth.information > 0)


def replay(model: Any, study: Study) -> Replay:
    shape = tuple(model.shape)
    states = [model.at(k) for k in range(len(model.history_))]
    fresh = [state.predict(study.X_test) for state in states]
    X, y = study.X[:TRAINING_ROWS], study.y[:TRAINING_ROWS]
    hits = np.array([unit_sums(w, study.one_hot(study.y_test), shape) for w in fresh], dtype=int)
    seen = np.array([unit_sums(s.predict(X), study.one_hot(y), shape) for s in states], dtype=int)
    if scored_by_information(study):
        targets = study.test_targets
        attainable = mutual_information(targets)
        scores = {
            name: np.array([map_information(w, targets, shape, width) for w in fresh]) / attainable
            for name, width in (("score", 0), ("smoothed", 1))
        }
    else:
        labels = model.classes_[study.y_test]
        scores = {"accuracy": np.array([state.score(study.X_test, labels) for state in states])}
    return Replay(model, hits, seen, np.array([state.u_matrix() for state in states]), scores)
