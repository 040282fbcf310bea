"""σ, the noise about a regressor's predictions."""

from contextlib import nullcontext, suppress

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, clone
from sklearn.frozen import FrozenEstimator
from sklearn.utils import _safe_indexing

from relviz.equations import Array
from relviz.metric._columns import Rows

SHRUNK = 1.25  # held-out residuals are this many times a model's own, if it has seen the rows


def held_out_noise(model: BaseEstimator, X: Rows, y: ArrayLike, codes: Array) -> Array:
    """Each target's σ on rows that the fitted model has not seen. `codes` are X's categories.

    Clones are fitted in five folds. A frozen model may or may not have seen the rows. If it has,
    its residuals are a shrunken copy of the clones', and theirs count. If it has not, theirs are
    its own plus an unrelated error, and its own count, as they do if it cannot be fitted again.
    """
    from sklearn.model_selection import KFold

    frozen, Y = isinstance(model, FrozenEstimator), np.asarray(y, float).reshape(len(codes), -1)
    own = Y - np.reshape(model.predict(X), Y.shape)
    targets, held_out = Y if Y.shape[1] > 1 else Y[:, 0], own + (0 if frozen else np.nan)
    with suppress(Exception) if frozen else nullcontext():
        for train, test in KFold(np.clip(len(Y), 2, 5), shuffle=True, random_state=0).split(Y):
            # An encoder may refuse a category that it has not met, so such rows are left out.
            new = sum(~np.isin(column[test], column[train]) for column in codes.T)
            test = test[new == 0] if 0 < np.count_nonzero(new) < len(test) else test
            fold = clone(model.estimator if frozen else model)
            fold.fit(_safe_indexing(X, train), targets[train])
            held_out[test] = Y[test] - fold.predict(_safe_indexing(X, test)).reshape(len(test), -1)
    if frozen:
        seen = np.abs((held_out * own).sum(axis=0)) >= SHRUNK * (own**2).sum(axis=0)
        held_out = np.where(seen, held_out, own)
    noise, spread = np.sqrt(np.nanmean(held_out**2, axis=0)), Y.std(axis=0)
    return np.where(spread > 0, np.maximum(noise, 1e-3 * spread), 1.0)
