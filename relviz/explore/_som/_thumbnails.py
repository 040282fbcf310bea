"""The things themselves on a flat map: each unit shows the most typical rows that it wins."""

from __future__ import annotations

from dataclasses import dataclass
from math import ceil
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from relviz.equations import Indices
from relviz.explore._images import WANTED, check_images
from relviz.explore._som._panels import cells, places
from relviz.explore._som._replay import MapReplay
from relviz.plot import BLACK, Layer, Text, by, class_colors, rgba, short_names

MOSAIC_PIXELS = 260  # along the side of a map
LINES = np.array([(0, 0), (0, 0.3), (0, -0.3)])  # where a unit's names go


@dataclass(frozen=True, eq=False)
class Thumbnails:
    """An image or a name, or both, for each row of the caller's table."""

    images: list[ArrayLike] | None  # the caller's own, uncopied
    names: np.ndarray | None

    def layers(self, replay: MapReplay) -> list[Layer]:
        typical, layers = _typical_rows(replay), list[Layer]()
        spots = places(replay.shape)[:, None] + LINES
        if self.images is not None:
            mosaic = _mosaic(self.images, typical[..., 0], replay)
            layers.append(cells(mosaic, replay.shape, smooth=True, name="images"))
            typical, spots = typical[..., :1], spots[:, 1:2]  # one name, as a caption
        if self.names is not None:
            names = np.where(typical < 0, "", self.names[typical]).ravel().tolist()
            cut = short_names(names, max(4.5, 27 / replay.shape[1]))  # a map is about 27 em wide
            xy, text = spots.reshape(-1, 2), by(np.reshape(cut, (len(typical), -1)), "frame")
            layers.append(
                Text(xy, text, BLACK, "center", halo=bool(layers), room=0.96, name="names")
            )
        return layers


def check_thumbnails(X: Any, images: Any, names: ArrayLike | None) -> Thumbnails | None:
    if names is None and hasattr(X, "loc") and X.index.inferred_type == "string":
        names = X.index
    if images is None and names is None:
        return None
    if X is None:
        raise ValueError("images and names belong to rows of your own. Give X and y too.")
    if names is not None and np.shape(names) != (len(X),):
        raise ValueError(f"names must hold one name for each of the {len(X):,} rows of X.")
    texts = None if names is None else np.asarray(names, dtype=object).astype(str)
    return Thumbnails(None if images is None else check_images(images, X), texts)


def _small(images: list[ArrayLike], shown: Indices, side: int) -> np.ndarray:
    """Those images, thinned to fit a map of that side: (*shown.shape, height, width, channels)."""
    stride = ceil(max(np.shape(images[0])[:2]) * side / MOSAIC_PIXELS)
    pictures = (np.atleast_3d(images[row]) for row in shown.flat)
    thinned = np.array([picture[::stride, ::stride, :3] for picture in pictures], float)
    if not np.isfinite(thinned).all():
        raise ValueError(f"{WANTED.format(len(images))}.")
    return thinned.reshape(shown.shape + thinned.shape[1:])


def _typical_rows(replay: MapReplay) -> Indices:
    """The caller's rows nearest the mean of those that a unit wins, or −1: (frames, units, 3)."""
    rows, size = replay.rows, np.prod(replay.shape)
    X, index = np.vstack([rows.X, rows.X_test]), np.r_[rows.index, rows.test_index]
    typical = np.full((len(replay.states), size, len(LINES)), -1)
    for frame, state in enumerate(replay.states):
        winners = replay.winners(X, state)
        for unit in np.unique(winners):
            won = winners == unit
            apart = np.nansum(np.square(X[won] - X[won].mean(axis=0)), axis=1)
            nearest = index[won][apart.argsort()[: len(LINES)]]
            typical[frame, unit, : len(nearest)] = nearest
    return typical


def _mosaic(images: list[ArrayLike], shown: Indices, replay: MapReplay) -> np.ndarray:
    """Each frame's square tiles as one RGBA image. Strokes on a blank ground get a class's ink."""
    rows, across = replay.rows, max(replay.shape)
    sample = _small(images, np.arange(len(images))[:200], across)  # the same for every map
    levels = [sample.min(), sample.max()]
    small = np.interp(_small(images, shown, across), levels, [0, 1])
    ground = np.interp(np.median(sample[:, 0, 0]), levels, [0, 1])  # the shade of a corner
    height, width, channels = small.shape[2:]  # after frames and units
    tiles = np.ones((*small.shape[:4], 4), np.float32)
    tiles[..., :3] = small
    if channels == 1 and abs(ground - round(ground)) < 0.1:
        labels = np.zeros(len(images), int)
        labels[rows.index], labels[rows.test_index] = rows.y, rows.y_test
        tiles[:] = 0.62 * rgba(class_colors(len(rows.classes)))[labels[shown], None, None]
        tiles[..., 3:] = np.abs(small - round(ground))
    tiles[shown < 0] = 0
    side = max(height, width) + 2 * max(1, max(height, width) // 12)
    margins = [((side - n) // 2, (side - n + 1) // 2) for n in (height, width)]
    padding = [(0, 0), (0, 0), *margins, (0, 0)]
    # A clear margin keeps the colour of the edge, or smoothing would darken the tile's rim.
    colors, alpha = np.pad(tiles[..., :3], padding, "edge"), np.pad(tiles[..., 3:], padding)
    tiles = np.concatenate([colors, alpha], axis=-1).reshape(-1, *replay.shape, side, side, 4)
    return tiles.swapaxes(2, 3).reshape(len(tiles), replay.shape[0] * side, -1, 4)
