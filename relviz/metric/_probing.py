"""What a model is like, found out by asking it about rows."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from scipy.special import softmax

from relviz.equations import Array, posterior_roots
from relviz.metric._columns import Columns, Rows
from relviz.metric._differences import SMALL_STEP, central_differences
from relviz.metric._geometry import BATCH, GAP, Geometry

MOST_RIVALS = 32  # of a category: the commonest values of its column
MEASURED_ROWS = 1000  # enough for the mean of J
TRIED_ROWS = 50
NO_SHIFT = np.zeros((1, 1))


@dataclass
class ModelGeometry(Geometry):
    """The metric of a user's model, whose rows may have categories and gaps.

    Attributes
    ----------
    rows : those of the fit, which say how common each category is
    slopes : W, (outputs, features), if log p or a regressor's mean is linear in z, else None
    integers : whether each feature is of an integer type
    """

    rows: Array = field(kw_only=True)
    integers: np.ndarray = field(kw_only=True)
    slopes: Array | None = None
    batch = BATCH  # a user's model has a price for each call

    @property
    def is_smooth(self) -> bool:
        """Whole numbers make stairs, which a finely measured curve would climb up and down."""
        return super().is_smooth and not (self.step[self.integers] > 2 * SMALL_STEP).any()

    def sample(self) -> Array:
        """Some of the rows, at random, and the same whatever their order was."""
        order = (self.rows @ self.numeric).argsort(kind="stable")
        return self.rows[np.random.default_rng(0).permutation(order)[:MEASURED_ROWS]]

    def find_slopes(self, offered: Array | None) -> Array | None:
        """W, if the model is linear: as `offered`, or read off at one row, and then checked.

        It must give the model's answers at the rows, and between them and rows of shuffled cells.
        """
        if not self._are_numbers(self.rows):
            return None
        rows = self.sample()
        mixed = np.random.default_rng(0).permuted(rows, axis=0)
        rows = np.vstack([rows, np.where(self.integers, mixed, self.between(rows, mixed, 0.7))])
        answers = self.posteriors(rows)
        base = rows[[answers.min(axis=1).argmax()]]  # the row of which the model is least sure

        def holds(W: Array) -> bool:
            expected = self._from_scores(self._scores(base) + (rows - base) @ W.T)
            return np.allclose(expected, answers, rtol=0, atol=1e-4)

        with np.errstate(all="ignore"):  # a probability of zero leads to NaN, which never holds
            if offered is not None and holds(offered):
                return offered
            across = np.ptp(self.rows, axis=0) + self.step  # from end to end of each feature
            (W,) = central_differences(self._scores, base, across, self.limits, True, NO_SHIFT)
            return W if holds(W) else None

    def _are_numbers(self, Z: Array) -> bool:
        """Whether a linear model could take every cell as a number. It can a code of 0 or 1."""
        return bool((Z[:, self.categories] <= 1).all())

    @np.errstate(divide="ignore")
    def _scores(self, Z: Array) -> Array:
        """What is linear in a linear model: log p, or a regressor's mean."""
        return self.posteriors(Z) if self.gaussian else np.log(self.posteriors(Z))

    def _from_scores(self, scores: Array) -> Array:
        return scores if self.gaussian else softmax(scores, axis=1)

    def _factors(self, Z: Array) -> Array:
        F, own_column = self._compact(Z), self.categories[:, None] == np.arange(Z.shape[1])
        return np.hstack([F[:, :-1], F[:, -1:] * own_column])

    def _compact(self, Z: Array) -> Array:
        """F, with the rows of all categories added into one."""
        if self.slopes is None:
            F = super()._factors(Z)
        elif self.gaussian:
            F = np.tile(self.slopes, (len(Z), 1, 1))
        else:
            p = self.posteriors(Z)  # ∇ log p_c = w_c − Σ_k p_k w_k
            F = np.sqrt(p)[:, :, None] * (self.slopes - (p @ self.slopes)[:, None])
        return np.hstack([F * self.numeric, np.sqrt(2 * self._switches(Z))[:, None]])

    def _switches(self, Z: Array) -> Array:
        """The mean of ‖√p − √p′‖² when a category is drawn anew from its column, like Z.

        J_jj is half the mean of 4‖√p − √p′‖². For a number to which √p is linear, that is the J_jj
        of eq. 8 in standard units.
        """
        means = np.zeros(Z.shape)
        if self.numeric.all():
            return means
        own = self.roots(Z)
        if self.slopes is not None and self._are_numbers(Z):  # all at once, 0 for 1 and 1 for 0
            flipped = self._scores(Z)[:, :, None] + self.slopes * (1 - 2 * Z)[:, None]
            rivals = posterior_roots(self._from_scores(flipped), self.gaussian)
            chances = np.abs(Z - self.rows.mean(axis=0)) * ~self.numeric
            return chances * np.square(rivals - own[:, :, None]).sum(axis=1)
        for j in self.categories:
            counts = pd.Series(self.rows[:, j]).value_counts().head(MOST_RIVALS)
            column = np.arange(Z.shape[1]) == j
            rivals = self.roots(np.vstack([np.where(column, code, Z) for code in counts.index]))
            changes = np.square(rivals.reshape(-1, *own.shape) - own).sum(axis=2)
            means[:, j] = np.average(changes, 0, counts)
        return means

    def _stops(self, ends: Array, t: Array) -> Array:
        if self.numeric.all() and not (ends == GAP).any():
            return super()._stops(ends, t)
        return self.between(ends.T[:, :1], ends.T[:, 1:], t[:, None]).T


def holds_codes(ask: Callable[[Rows], Array], columns: Columns, rows: Array, j: int) -> bool:
    """Whether the model takes a column of numbers as names, as after one-hot coding.

    It does if it refuses the values that no row has, or gives them all one answer. Such values are
    tried within the bounds of the dtype. A tree of numbers, too, has one answer beyond the last
    value, but that is the last value's own. If it is also the answer before the first, the values
    are names unless each mostly answers as the next does, as in a band of ages.
    """
    values, bounds = rows[~np.isnan(rows[:, j]), j], columns.bounds[:, j]
    known = np.unique(values)
    if not 1 < len(known) < len(values) or known[-1] + 2 > bounds[1]:  # codes repeat
        return False
    some = rows[np.random.default_rng(0).choice(len(rows), TRIED_ROWS)]

    def changes(*tried: Array | float) -> list[int]:
        """On how many rows the answer changes from each value to the next. Empty if refused."""
        column = np.arange(rows.shape[1]) == j
        changed = np.vstack([np.where(column, np.c_[value], some) for value in tried])
        try:
            with warnings.catch_warnings(action="ignore"):
                answers = ask(columns.decode(changed)).reshape(len(tried), TRIED_ROWS, -1)
        except Exception:  # each library refuses in its own way
            return []
        differs = ~np.isclose(answers[1:], answers[:-1], rtol=1e-9, atol=0)
        return differs.any(axis=2).sum(axis=1).tolist()

    hair = 1 if np.isfinite(bounds[1]) else np.diff(known).min() / 2
    own, beyond = np.nan_to_num(some[:, j], nan=known[0]), known[-1] + hair
    beside = np.where(np.isin(own + hair, known), beyond, own + hair)
    match changes(beside, beyond + hair, known[-1]):
        case []:
            return not changes(beside, own)
        case [among_unseen, from_last] if among_unseen or from_last:
            return not among_unseen
    following = known.take(known.searchsorted(own) + 1, mode="wrap")
    match changes(max(known[0] - hair, bounds[0]), beyond, own, following):
        case [0, telling, jumps]:
            return telling < 4 * jumps
    return False
