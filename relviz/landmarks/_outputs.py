"""What training rows say of the outputs: any rule's picks, and their errors at every count."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from sklearn.linear_model import Ridge, RidgeCV
from sklearn.utils.extmath import randomized_svd

from relviz.equations import Array, Indices, candidate_gains
from relviz.fitting import Seed, blocks, check_seed, standard_units
from relviz.landmarks._coverage import Coverage
from relviz.landmarks._gaps import failures_rebuilt, gaps_drawn, precision
from relviz.landmarks._rules import Report, Rule, greedy_picks, group_lasso_picks

FACTORS = 200  # principal components that a large table is reduced to


class Outputs(ABC):
    """The outputs of a set of training rows. A subclass says how a landmark is read on new rows.

    Here the expansion from landmarks to all outputs is a ridge regression with one `penalty`,
    since one factorisation then serves every count. The estimators fit a finer one for theirs.
    """

    mean: Array
    scale: Array  # the standard unit of each output, which the arrays below are in
    channel: Array  # the W of eq. 5
    signal: Array  # signal @ signal.T is the covariance of what is to be explained
    observed: Array  # observed @ observed.T is the outputs' own covariance, times any number
    fitted: Array  # rows with the second moments that an expansion is fitted on
    penalty: float
    negligible: float  # a share of a variance that is too small for the expansion to use

    @abstractmethod
    def read(self, rows: Array) -> Array:
        """Every output of new rows, as it would be read if it were a landmark."""

    @abstractmethod
    def refit(self, rows: Array, Y: Array) -> "Outputs":
        """The same kind of outputs, fitted on other rows."""

    @cached_property
    def coverage(self) -> Coverage:
        return Coverage(self.signal, self.negligible)

    def pick(
        self,
        rule: Rule | None,
        n: int,
        seed: Seed = None,
        report: Report | None = None,
        keep: Sequence[int] = (),
        exclude: Sequence[int] = (),
    ) -> Indices:
        """A rule's first `n` landmarks, which begin with `keep` and hold none of `exclude`.

        `report` hears how far a user's function has come.
        """
        if rule == "coverage":
            return self.coverage.greedy(n, keep, exclude)
        if rule in ("random", "group_lasso"):
            if rule == "random":
                order = check_seed(seed).permutation(len(self.mean))
            else:
                order = group_lasso_picks(self.observed)
            return np.array([*keep, *order[~np.isin(order, [*keep, *exclude])]][:n])
        allowed = np.setdiff1d(range(len(self.mean)), exclude)
        W = self.channel[allowed] if exclude else self.channel
        first = np.searchsorted(allowed, keep).tolist()
        # "paper" and "information" differ only in the channel.
        return allowed[greedy_picks(W, n, first, rule, report)]

    def gains(self, rule: Rule | None, chosen: Indices) -> Array:
        """What each output would add to `chosen`: variance under "coverage", otherwise nats."""
        if rule == "coverage":
            return self.coverage.gains(chosen)
        return candidate_gains(self.channel, chosen)

    def rebuild(self, picks: Indices, rows: Array) -> Array:
        """All outputs of new rows, from the landmarks `picks`."""
        scores, weights = self._expand(picks, rows)
        return self.mean + scores @ weights

    def errors(self, picks: Indices, rows: Array, Y: Array, unit: Array | float = 1) -> Array:
        """Each output's mean squared error with the first 0, 1, 2, ... picks. (counts, outputs).

        Y holds the true outputs of the new `rows`, and errors are counted in `unit`.
        """
        scores, weights = self._expand(picks, rows)
        weights /= unit
        Y, gram = (Y - self.mean) / unit, scores.T @ scores
        # Each pick adds a term to the prediction, and so changes ‖Y − prediction‖² by this much.
        weights *= (np.tril(gram) + np.tril(gram, -1)) @ weights - 2 * scores.T @ Y
        errors = np.vstack([np.sum(Y**2, axis=0), weights])
        errors /= len(Y)  # in place, as it can be as large as Y
        return errors.cumsum(axis=0, out=errors).clip(min=0, out=errors)

    def _expand(self, picks: Indices, rows: Array) -> tuple[Array, Array]:
        """Scores and weights: the first c picks give mean + scores[:, :c] @ weights[:c]."""
        landmarks, n = self.fitted[:, picks].astype(float), len(self.fitted)
        gram = landmarks.T @ landmarks / n + self.penalty * np.eye(len(picks))
        inverse = np.linalg.inv(np.linalg.cholesky(gram))
        readings = (self.read(rows)[:, picks] - self.mean[picks]) / self.scale[picks]
        return readings @ inverse.T, inverse @ (landmarks.T @ self.fitted / n) * self.scale


class PredictedOutputs(Outputs):
    """Outputs that ridge regression predicts from inputs X, as in the paper.

    Eq. 5 takes the inputs to be white and the noise to be 1, so the channel is diag(1/σ) B Σₓ^½,
    where σ comes from leave-one-out errors. The expansion is fitted on the predicted outputs, to
    which it will be applied. Without an `alpha`, ridge's penalty is chosen by leave-one-out error.

    `as_printed` does neither: the channel is plain ridge on the raw data, and the expansion is
    fitted on the observed outputs.
    """

    penalty, negligible = 1e-3, 1e-6

    def __init__(
        self, X: Array, Y: Array, as_printed: bool = False, alpha: float | None = None
    ) -> None:
        self.x_mean, x_scale = standard_units(X)
        self.mean, self.scale = standard_units(Y)
        X, Y = (X - self.x_mean) / x_scale, (Y - self.mean) / self.scale
        self.observed, self.as_printed, self.alpha = Y.T, as_printed, alpha
        if as_printed:
            ridge = Ridge(1.0, solver="svd").fit(X * x_scale, Y * self.scale)
            self.coef = self.channel = ridge.coef_.reshape(len(self.mean), -1)
            self.signal, self.fitted = Y.T / np.sqrt(len(Y)), Y
            return
        self.alpha = alpha or RidgeCV(np.logspace(-6, 4, 21)).fit(X, Y).alpha_
        _, spreads, self.axes = np.linalg.svd(X, full_matrices=False)
        # Along the principal axes there are no more weights than rows, however wide X is.
        ridge = RidgeCV([self.alpha], store_cv_results=True).fit(X @ self.axes.T, Y)
        self.noise = np.sqrt(ridge.cv_results_.reshape(Y.shape).mean(axis=0)).clip(min=1e-3)
        B = ridge.coef_.reshape(len(self.mean), -1)
        self.signal = B * (spreads / np.sqrt(len(X)))
        self.coef = B * self.scale[:, None] @ (self.axes / x_scale)

    @cached_property
    def channel(self) -> Array:  # type: ignore[override]
        return self.signal / self.noise[:, None] @ self.axes

    @cached_property
    def fitted(self) -> Array:  # type: ignore[override]
        return self.signal.T * np.sqrt(len(self.axes))

    def refit(self, rows: Array, Y: Array) -> Outputs:
        """To save time, ridge's penalty is not chosen again."""
        return PredictedOutputs(rows, Y, self.as_printed, self.alpha)

    def read(self, rows: Array) -> Array:
        """The ridge prediction of every output, from rows of X."""
        return self.mean + (rows - self.x_mean) @ self.coef.T


class MeasuredOutputs(Outputs):
    """Outputs that are measured, with no inputs. Their principal components take the place of X.

    Eq. 5 assumes noise of 0.1 standard units on each. No row counts for more than four average
    ones, so that one wild row does not choose the landmarks. A table with far more than `factors`
    rows and columns is reduced to that many components. Without `standardize`, all outputs share
    one unit. NaN is a gap.
    """

    negligible = 1e-10

    def __init__(self, Y: Array, standardize: bool = True, factors: int = FACTORS) -> None:
        self.standardize, Y = standardize, gaps_drawn(Y)
        parts = blocks(Y.shape[1], len(Y), 2**19)  # so that Y is not copied whole
        mean, self.spread = np.hstack([standard_units(Y[:, columns]) for columns in parts])
        self.scale, varies = self.spread, np.ptp(Y, axis=0) > 0
        if not standardize and varies.any():
            self.scale = np.full(len(mean), self.spread[varies].mean())
        large = min(Y.shape) > 1.5 * factors  # then single precision halves the time and the memory
        Z = np.subtract(Y, mean, out=np.empty_like(Y, np.float32 if large else float))
        Z /= self.scale
        sizes = np.einsum("nk,nk->n", Z, Z)
        weights = 1 / sizes.clip(min=4 * sizes.mean() or 1)
        self.weights = weights / weights.mean()
        shift = self.weights @ Z / len(Z)
        Z -= shift
        Z *= np.sqrt(self.weights)[:, None]

        if large:
            _, lengths, axes = randomized_svd(Z, factors, n_iter=2, random_state=0)
            root = lengths[:, None] * axes.astype(float)
        else:
            root = Z if len(Z) <= len(mean) else np.linalg.qr(Z, mode="r")
        self.mean, self.fitted = mean + shift * self.scale, Z
        self.signal = self.observed = np.transpose(root) / np.sqrt(len(Z))

    @cached_property
    def channel(self) -> Array:  # type: ignore[override]
        return self.signal / 0.1

    @cached_property
    def penalty(self) -> float:  # type: ignore[override]
        """What suits some ten landmarks, if the median principal component is mere noise."""
        variances = self.coverage.scatter
        return 10 * np.median(variances) / (variances.mean() or 1) / len(self.fitted) + 1e-9

    def refit(self, rows: Array, Y: Array) -> Outputs:
        return MeasuredOutputs(Y, self.standardize)

    def read(self, rows: Array) -> Array:
        """The rows of Y themselves, with the mean in any gap."""
        return np.where(np.isnan(rows), self.mean, rows)

    def rebuild(self, picks: Indices, rows: Array) -> Array:
        """A landmark is taken as it was measured, or rebuilt from the others if it is NaN."""
        rows, units = rows.copy(), self.scale[picks]
        P = precision(self.fitted[:, picks].astype(float), self.penalty) / np.outer(units, units)
        rows[:, picks] = failures_rebuilt(rows[:, picks], self.mean[picks], P)
        rebuilt = super().rebuild(picks, rows)
        rebuilt[:, picks] = rows[:, picks]
        return rebuilt

    def errors(self, picks: Indices, rows: Array, Y: Array, unit: Array | float = 1) -> Array:
        """A landmark has no error once it is picked, unless it gives no reading.

        Gaps in Y are not scored.
        """
        if np.isnan(rows).any():  # each row then has an expansion of its own
            rebuilt = (self.rebuild(picks[:count], rows) for count in range(len(picks) + 1))
            sums = np.array([np.nansum((guess - Y) ** 2, axis=0) for guess in rebuilt])
            return sums / unit**2 / np.isfinite(Y).sum(axis=0).clip(min=1)
        errors = super().errors(picks, rows, Y, unit)
        errors[1:, picks] *= 1 - np.tri(len(picks))
        return errors
