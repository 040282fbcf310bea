"""All that is worked out about one row."""

from dataclasses import dataclass

import numpy as np

from relviz.equations import Array, Indices
from relviz.explore._row._batching import Task, run_together
from relviz.explore._row._search import Search


@dataclass(frozen=True, eq=False)
class Example:
    """A row, and its route to a rival. Classes are indices into the model's."""

    position: int  # in the caller's X
    held_out: bool
    label: str
    own: int  # what the model says
    rival: int
    evidence: Array  # each column's log odds for the later of the two classes against the earlier
    route: Array  # it stays at the row if no change is found, or none is needed
    p: Array  # along the route, (points, classes)
    said: Indices  # along the route
    turn: int | None  # the point of the route that is the least change


def explain(
    search: Search, positions: list[int], towards: int | None, is_image: bool
) -> list[Example]:
    """The rows at those positions in X. With no `towards`, each one's rival is its runner-up."""
    return run_together([_explain(search, k, towards, is_image) for k in positions])


def _explain(search: Search, position: int, towards: int | None, is_image: bool) -> Task[Example]:
    rows = search.rows
    k = int(np.argmax(np.r_[rows.index, rows.test_index] == position))
    x = np.vstack([rows.X, rows.X_test])[k].copy()
    label = rows.classes[np.r_[rows.y, rows.y_test][k]]
    (own,) = yield search.says, x[None]
    (p,) = yield search.probabilities, x[None]
    rival = next(c for c in (towards, *np.argsort(-p)) if c not in (own, None))
    evidence = yield from search.evidence(x, max(own, rival), min(own, rival))
    if towards == own:
        end = x
    elif is_image:
        end = yield from search.nearest_rival(x, rival)
    else:
        end = yield from search.fewest_changes(x, own, rival)
    route = search.route(x, end)
    said = yield search.says, route
    turn = 0 if towards == own else None
    if said[-1] == rival:
        turn = int(np.argmax(said == rival)) if is_image else -1
    p = yield search.probabilities, route
    return Example(position, k >= len(rows.X), label, own, rival, evidence, route, p, said, turn)
