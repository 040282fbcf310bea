"""The things themselves on a flat map: each unit shows the most typical rows that it wins."""

from __future__ import annotations

from dataclasses import dataclass
from math import ceil
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from relviz.equations import Indices
from relviz.explore._images import check_images
from relviz.explore._som._panels import cells, places
from relviz.explore._som._replay import FRAMES, MapReplay
from relviz.plot import BLACK, Layer, Text, by, short_names

MOSAIC_PIXELS = 260  # along the side of a map
LINES = np.array([(0, 0), (0, 0.3), (0, -0.3)])  # where a unit's names go


@dataclass(frozen=True, eq=False)
class Thumbnails:
    """An image or a name, or both, for each row of the caller's table."""

    images: list[ArrayLike] | None  # the caller's own, uncopied
    names: np.ndarray | None

    def layers(self, replay: MapReplay) -> list[Layer]:
        """The map in pale colours, and the things on it."""
        rows, shape = replay.rows, replay.shape
        used, typical = np.r_[rows.index, rows.test_index], _typical_rows(replay)
        spots = places(shape)[:, None] + LINES
        layers: list[Layer] = [cells(0.64 + 0.36 * replay.colors, shape)]
        if self.images:
            mosaic = _mosaic([self.images[row] for row in used], typical[..., 0], shape)
            layers.append(cells(mosaic, shape, smooth=True, name="images"))
            typical, spots = typical[..., :1], spots[:, 1:2]  # one name, as a caption
        if self.names is not None:
            names = np.append(self.names[used], "")[typical].ravel().tolist()
            cut = short_names(names, max(4.5, 27 / shape[1]))  # a map is about 27 em wide
            xy, text = spots.reshape(-1, 2), by(np.reshape(cut, (FRAMES, -1)), "frame")
            layers.append(Text(xy, text, BLACK, "center", halo=True, room=0.96, name="names"))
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


def _typical_rows(replay: MapReplay) -> Indices:
    """The rows nearest the mean of those that a unit wins, or −1: (frames, units, 3)."""
    rows = replay.rows
    X = np.vstack([rows.X, rows.X_test])
    typical = np.full((*replay.units.shape[:2], len(LINES)), -1)
    for frame, model in enumerate(replay.frames):
        winners = model.predict(rows.named(X))
        for unit in np.unique(winners):
            won = np.flatnonzero(winners == unit)
            apart = np.nansum(np.square(X[won] - X[won].mean(axis=0)), axis=1)
            typical[frame, unit, : len(won)] = won[apart.argsort()[: len(LINES)]]
    return typical


def _mosaic(images: list[ArrayLike], shown: Indices, shape: tuple[int, int]) -> np.ndarray:
    """Each frame's tiles as one RGBA image. Grey strokes on a blank ground are drawn as ink."""
    stride = ceil(max(np.shape(images[0])[:2]) * max(shape) / MOSAIC_PIXELS)
    small = np.array([np.atleast_3d(image)[::stride, ::stride, :3] for image in images])
    levels = np.array([small.min(), small.max()], float)
    if not np.isfinite(levels).all():
        raise ValueError("images must be finite.")
    _, height, width, channels = small.shape
    shades = np.interp(small[shown], levels, [0, 1])
    ground = np.interp(np.median(small[:, 0, 0].astype(float)), levels, [0, 1])  # of a corner

    side = ceil(1.15 * max(height, width))
    tiles = np.zeros((*shown.shape, side, side, 4), np.float32)
    inside = tiles[:, :, (side - height) // 2 :, (side - width) // 2 :][:, :, :height, :width]
    if channels == 1 and abs(ground - round(ground)) < 0.1:
        inside[..., 3:] = abs(shades - round(ground))
    else:
        inside[..., :3], inside[..., 3] = shades, 1
    tiles[shown < 0] = 0
    lines = tiles.reshape(FRAMES, *shape, side, side, 4).swapaxes(2, 3)
    return lines.reshape(FRAMES, shape[0] * side, -1, 4)
