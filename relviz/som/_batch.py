"""Kohonen's batch map, in standard units."""

from collections.abc import Iterator

import numpy as np

from relviz.equations import Array, spread, unit_sums
from relviz.som._spaces import Space


def train_batch(
    Z: Array, units: Array, shape: tuple[int, int], space: Space, widths: Array
) -> Iterator[tuple[Array, None]]:
    """Learn from all rows at once, an epoch for each width. Yields as `train_online` does."""
    counted = np.column_stack([Z, np.ones(len(Z))])  # the last column will sum the weights
    for width in widths:
        # 1. Find each row's winner.
        winners = space.winners(Z, units)
        # 2. Share each row among the winner's neighbours, by h.
        sums = spread(unit_sums(winners, counted, shape), width).reshape(len(units), -1)
        # 3. Move each unit to the weighted mean of its rows, unless none reaches it.
        totals, weights = np.hsplit(sums, [-1])
        units = np.divide(totals, weights, out=units.copy(), where=weights > 1e-200)
        for column, codes in space.levels(Z).items():  # a category goes by weighted vote
            votes = np.zeros((len(units), len(codes)))
            np.add.at(votes, (winners, Z[:, column].astype(int)), 1)
            units[:, column] = spread(votes.reshape(*shape, -1), width).argmax(axis=2).ravel()
        units = space.with_every_class(Z, units)  # no class is left without a unit
        yield units, None
