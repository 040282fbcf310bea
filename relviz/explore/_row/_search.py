"""Counterfactuals: the nearest row that a classifier gives to another class.

Points are encoded rows, as in `Rows`. Each is rounded before the model is asked about it, so what
the model agreed to is what is printed. `yield` puts a question to the model: see `_batching.py`.
"""

from functools import cached_property

import numpy as np
import pandas as pd

from relviz.equations import Array, Indices
from relviz.explore._row._batching import Task
from relviz.metric import Metric
from relviz.slices import Rows, class_names

BEAM = 4  # sets of columns that are followed at once
ROUNDS = 30  # of each part of the search, which bounds its time
KNOWN_ROWS = 2000  # from which rivals are taken
ROUTE = np.linspace(0, 1, 51)[:, None]


class Search:
    """Questions to a model about one row at a time. Classes are indices into the model's own."""

    def __init__(self, metric: Metric, rows: Rows, fixed: list[int]) -> None:
        assert rows.coding
        self.metric, self.rows = metric, rows
        self.classes = class_names(metric.classes_)
        # How many values of each column are tried at once: fewer, where there are many columns.
        self.tries = np.clip(1000 // len(rows.names), 2, 24)
        # Of categories and dates, only those in X are tried.
        self.discrete = np.isin(range(len(rows.names)), [*rows.levels, *rows.coding.origins])
        # A column is rounded to a hundredth of its unit or finer, unless its values are whole.
        fractional = np.nan_to_num(rows.X % 1).any(axis=0)
        self.decimals = (2 - np.log10(rows.unit) // 1).clip(0).astype(int) * fractional
        # The rows, with NaN for what no change may take: a gap, or a fixed column's value.
        self.known = known = np.column_stack(list(map(np.round, rows.X.T, self.decimals)))
        for j, levels in rows.levels.items():
            known[levels.isna()[known[:, j].astype(int)], j] = np.nan
        known[:, fixed] = np.nan

    def probabilities(self, points: Array) -> Array:
        return self.metric.predict_proba(self.rows.named(points, self.metric))

    def says(self, points: Array) -> Indices:
        """A classifier's own `predict` decides, as its threshold need not be one half."""
        model = getattr(self.metric, "model_", self.metric)
        if not (hasattr(model, "get_params") and hasattr(model, "predict")):
            model = self.metric
        said = np.reshape(model.predict(self.rows.named(points, self.metric)), (-1, 1))
        return np.argmax(said == self.metric.classes_, axis=1)

    def evidence(self, x: Array, first: int, second: int) -> Task[Array]:
        """What each value of x adds to the log odds, beside the other values of its column."""
        ranks = (np.arange(self.tries) + 0.5) * len(self.rows.X) / self.tries
        usual = np.sort(self.rows.X, axis=0)[ranks.astype(int)]
        trials = [_with(x, j, values) for j, values in enumerate(usual.T)]
        odds = _log_odds((yield self.probabilities, np.vstack([x, *trials])), first, second)
        return odds[0] - odds[1:].reshape(len(x), -1).mean(axis=1)

    def fewest_changes(self, x: Array, own: int, rival: int) -> Task[Array]:
        """The rival's point with the fewest changes found, and the nearest such; or else x."""
        beam = yield from self._advance(x, own, rival)
        if not len(beam):  # no one column makes a difference, so start from rows of the rival
            beam = yield from self._rivals(x, rival)
        return (yield from self._retreat(x, beam, rival)) if len(beam) else x

    def nearest_rival(self, x: Array, rival: int) -> Task[Array]:
        """The nearest row, among the half of the rival's of which the model is surest; or x."""
        rivals = yield from self._rivals(x, rival)
        if not len(rivals):
            return x
        p = (yield self.probabilities, rivals)[:, rival]
        sure = rivals[p >= np.median(p)]
        return sure[np.nansum(np.square(sure - x), axis=1).argmin()]

    def route(self, x: Array, end: Array) -> Array:
        """Points along the straight line. Categories, dates and gaps switch half way."""
        switched, line = np.where(ROUTE > 0.5, end, x), x + ROUTE[:-1] * (end - x)
        return self.rows.real(
            np.where(self.discrete | np.isnan(x), switched, np.vstack([line, end]))
        )

    def reading(self, j: int, value: float) -> str:
        """A value in its column's own terms. Any value that the search tries is written in full."""
        levels = self.rows.levels
        if pd.isna(levels[j][int(value)] if j in levels else value):
            return "missing"
        if self.discrete[j]:
            return self.rows.reading(j, value)
        return f"{round(value, self.decimals[j] + 1) + 0:,.15g}".replace("-", "−")

    @cached_property
    def moves(self) -> dict[int, Array]:
        """For each column, the values to try, from its least to its greatest."""
        moves = {}
        for j, column in enumerate(self.known.T):
            values = np.unique(column[~np.isnan(column)])
            count = min(len(values), KNOWN_ROWS if j in self.rows.levels else self.tries)
            moves[j] = values[np.linspace(0, len(values) - 1, count, dtype=int)]
        return moves

    def _advance(self, x: Array, own: int, rival: int) -> Task[Array]:
        """Change one more column each round, for the best odds, until some points win."""
        beam = x[None]
        for _ in range(ROUNDS):
            moved = [_with(point, *move) for point in beam for move in self.moves.items()]
            trials = np.vstack([beam, *moved])
            if (wins := (yield self.says, trials) == rival).any():
                return trials[wins]
            odds = _log_odds((yield self.probabilities, trials), rival, own)
            if odds.max() <= odds[0]:
                break
            beam = _best_sets(x, trials, -odds)
        return beam[:0]

    def _retreat(self, x: Array, winners: Array, rival: int) -> Task[Array]:
        """Put one column back each round, wholly or in part, while the rival still wins."""
        start = np.where(np.isnan(x), self.rows.middle, x)  # a gap is best filled with the mean
        back = np.linspace(1, 0, self.tries, endpoint=False) ** 2
        last = winners[:0]
        for _ in range(ROUNDS):
            steps = np.nan_to_num(np.abs(winners - start) / self.rows.unit)
            steps[:, list(self.rows.levels)] = 1
            changed = differs(x, winners)
            beam = _best_sets(x, winners, (steps * changed).sum(axis=1), changed.sum(axis=1))
            if np.array_equal(beam, last, equal_nan=True):
                break
            last, trials = beam, []
            for point in beam:
                for j in np.flatnonzero(differs(x, point)).tolist():
                    nearer = (point[j] + back * (start[j] - point[j])).round(self.decimals[j])
                    trials.append(_with(point, j, np.r_[x[j], [] if self.discrete[j] else nearer]))
            tried = np.vstack([beam, *trials])
            winners = np.vstack([beam, tried[(yield self.says, tried) == rival]])
        return beam[0]

    def _rivals(self, x: Array, rival: int) -> Task[Array]:
        """The rows that are given to the rival once they have x's fixed columns."""
        known = self.known[self.rows.some(KNOWN_ROWS)]
        rivals = np.where(np.isnan(known), x, known)
        return rivals[(yield self.says, rivals) == rival]


def _log_odds(p: Array, first: int, second: int) -> Array:
    """A probability of zero, as trees give, counts as half the least one above zero."""
    logs = np.log(p.clip(p[p > 0].min() / 2))
    return logs[:, first] - logs[:, second]


def differs(x: Array, points: Array) -> np.ndarray:
    """Where points differ from x. A gap in a point is always x's own."""
    return (points != x) & ~np.isnan(points)


def _with(point: Array, column: int, values: Array) -> Array:
    """A copy of the point for each of those values of one column."""
    return np.where(np.arange(len(point)) == column, values[:, None], point)


def _best_sets(x: Array, points: Array, *costs: Array) -> Array:
    """The best point for each of the best sets of changed columns. The last cost counts most."""
    points = points[np.lexsort(costs)]
    repeats = pd.Series(map(bytes, differs(x, points))).duplicated()
    return points[~repeats][:BEAM]
