"""σ, the noise about a regressor's predictions."""

from __future__ import annotations

from contextlib import nullcontext, suppress
from copy import copy

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, clone, is_regressor
from sklearn.frozen import FrozenEstimator
from sklearn.pipeline import make_pipeline
from sklearn.utils import _safe_indexing, check_array

from relviz.equations import Array
from relviz.fitting import testable
from relviz.metric._columns import Rows

SHRUNK = 1.25  # held-out residuals are this many times a model's own, if it has seen the rows


def held_out_noise(model: BaseEstimator, X: Rows, y: ArrayLike | None, codes: Array) -> Array:
    """Each target's σ on rows that the fitted model has not seen. `codes` are X's categories.

    Clones are fitted in five folds. A frozen model may or may not have seen the rows. If it has,
    its residuals are a shrunken copy of the clones', and theirs count. If it has not, theirs are
    its own plus an unrelated error, and its own count, as they do if it cannot be fitted again.
    A few unseen rows can outweigh all the others in a sum, so a sign test counts the rows too.
    """
    if y is None:
        raise ValueError("A regressor's noise requires y to be passed, but the target y is None.")
    y = check_array(y, dtype=float, ensure_2d=False, ensure_min_samples=2, input_name="y")
    (thawed, frozen), n, predicted = _thawed(model), len(codes), model.predict(copy(X))
    if np.size(y) != np.size(predicted):
        raise ValueError(f"y has shape {np.shape(y)}, but the model gives {np.shape(predicted)}.")
    Y = np.reshape(y, (n, -1))
    own = Y - np.reshape(predicted, Y.shape)
    held_out, folds = own + (0 if frozen else np.nan), np.random.default_rng(0).permutation(n) % 5
    with suppress(Exception) if frozen else nullcontext():
        for k in np.unique(folds):
            test = testable(folds == k, codes)
            fold = clone(thawed)
            fold.fit(_safe_indexing(X, ~test), Y[~test] if len(Y.T) > 1 else Y[~test, 0])
            held_out[test] = Y[test] - fold.predict(_safe_indexing(X, test)).reshape(-1, len(Y.T))
    if frozen:
        seen = (held_out * own).sum(axis=0) >= SHRUNK * (own**2).sum(axis=0)
        seen |= (held_out * own >= own**2).sum(axis=0) > n / 2 + np.sqrt(n)
        held_out = np.where(seen, held_out, own)
    noise, spread = np.sqrt(np.nanmean(held_out**2, axis=0)), Y.std(axis=0)
    return np.where(spread > 0, np.maximum(noise, 1e-3 * spread), 1.0)


def _thawed(model: BaseEstimator) -> tuple[BaseEstimator, bool]:
    """A copy in which every regressor can be fitted again, and whether any was frozen."""
    whole = make_pipeline(clone(model))  # so that the model itself is one of the parts
    frozen = {
        name: part.estimator
        for name, part in whole.get_params().items()
        if isinstance(part, FrozenEstimator) and is_regressor(part)
    }
    return whole.set_params(**frozen), bool(frozen)
