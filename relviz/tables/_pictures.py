"""The arrays behind each picture of a relevance analysis, handed to the scenes."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist
from sklearn.manifold import TSNE

from relviz.scenes._scene import Scene
from relviz.scenes._space import Space
from relviz.scenes._style import number
from relviz.scenes._table_ranking import Shares, ranking_scene
from relviz.scenes._table_rows import Rows, map_scene, tsne_scene
from relviz.scenes._table_section import section_scene

from ._names import find_columns

if TYPE_CHECKING:
    from ._relevance import RelevanceAnalysis

TSNE_ROWS = 700
PLANES = 30  # the most features that get a component plane


def variables(analysis: "RelevanceAnalysis") -> Scene:
    rankings = {"all rows": analysis.ranking}
    rankings |= {f"class {name}": analysis.class_ranking[name] for name in analysis.classes}
    shares = {name: Shares(*ranking.to_numpy().T) for name, ranking in rankings.items()}
    scores = {name: column.to_numpy() for name, column in analysis.scores.items()}
    return ranking_scene(list(analysis.ranking.index), shares, scores, "accuracy", analysis.real)


def sections(analysis: "RelevanceAnalysis", plane: Sequence[Any]) -> Scene:
    """`plane` holds up to two names. The most relevant variables complete it, numbers first."""
    features, X = analysis.variables.features, analysis.X
    ranked = sorted(_ranked_features(analysis), key=lambda i: len(np.unique(X[:, i])) < 3)
    wanted = [_feature(analysis, name, ranked) for name in plane]
    if len(wanted) == 2 and wanted[0] == wanted[1] is not None:
        raise ValueError(f"A cross-section needs two different variables, not {plane[0]!r} twice.")
    spare = (i for i in ranked if i not in wanted)
    across, up = (next(spare) if i is None else i for i in [*wanted, None, None][:2])
    planes = [(across, up)]
    if not any(i is not None for i in wanted):
        planes += [(ranked[i], ranked[j]) for i, j in ((0, 2), (1, 2)) if j < len(ranked)]
    space = Space.around(X, features, analysis.classes)
    return section_scene(analysis.model, space, X, analysis.y, planes, ranked)


def _ranked_features(analysis: "RelevanceAnalysis") -> list[int]:
    """Features in the order of their variables' ranks, and then of their own relevance."""
    ranks = analysis.ranking.index.get_indexer(analysis.variables.names)[analysis.variables.owners]
    return np.lexsort((-analysis.model.feature_importances_, ranks)).tolist()


def _feature(analysis: "RelevanceAnalysis", name: Any, ranked: list[int]) -> int | None:
    """The feature that a name means. A categorical variable means its most relevant category."""
    variables = analysis.variables
    if name == "auto":
        return None
    if name in variables.features:
        return variables.features.index(name)
    column = find_columns(name, list(analysis.problem.table.columns))[0]
    if column not in variables.names:
        raise ValueError(f"{column!r} is not among the variables, so it cannot span a plane.")
    return next(i for i in ranked if variables.names[variables.owners[i]] == column)


def _rows(analysis: "RelevanceAnalysis", positions: np.ndarray) -> Rows:
    problem = analysis.problem
    assert problem.classes is not None
    local = analysis.rows.iloc[positions, 1:].to_numpy()
    labels = [str(label) for label in problem.table.index[positions]]
    codes = problem.classes.codes[positions].astype(int)
    return Rows(labels, codes, local, analysis.variables.names, analysis.classes)


def som(analysis: "RelevanceAnalysis") -> Scene:
    usable, planes = analysis.problem.usable, analysis.som.component_planes()
    named = {analysis.variables.features[i]: planes[i] for i in _ranked_features(analysis)[:PLANES]}
    return map_scene(_rows(analysis, usable), analysis.rows.iloc[usable, 0].to_numpy(), named)


def tsne_rows(analysis: "RelevanceAnalysis") -> np.ndarray:
    """The positions in the table of the points that t-SNE shows."""
    return analysis.sample.rows[:TSNE_ROWS]


def tsne(analysis: "RelevanceAnalysis") -> Scene:
    model, X, held_out = analysis.first_fold
    positions = tsne_rows(analysis)
    X, held_out = X[: len(positions)], held_out[: len(positions)]
    distances = {
        "Euclidean": cdist(X / model.scale_, X / model.scale_),
        "Relevance": model.pairwise_distances(X),
    }
    layout = TSNE(
        perplexity=min(30, (len(X) - 1) / 3),
        metric="precomputed",
        init="random",
        max_iter=500,
        angle=0.8,
        random_state=analysis.seed,
    )
    places = {name: layout.fit_transform(D / (D.mean() or 1)) for name, D in distances.items()}
    cells = analysis.variables.values.iloc[positions].to_numpy(dtype=object)
    return tsne_scene(
        _rows(analysis, positions),
        places,
        held_out,
        lambda row, variable: _spelled(cells[row, variable]),
        len(analysis.problem.usable),
    )


def _spelled(cell: Any) -> str:
    return "missing" if pd.isna(cell) else cell if isinstance(cell, str) else number(cell, 4)
