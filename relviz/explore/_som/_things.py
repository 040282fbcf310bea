"""The things themselves on a flat map: each unit shows the most typical rows that it wins."""

import re
from dataclasses import dataclass
from itertools import groupby
from os.path import commonprefix
from typing import Any

import numpy as np

from relviz.equations import Array, Indices, unit_sums
from relviz.explore._som._panels import cells, places
from relviz.explore._som._replay import Replay
from relviz.plot import BLACK, Layer, Text, by, class_colors, rgba, short_names

MOSAIC_PIXELS = 260  # along the side of a map
SEEN = 6  # letters of a name, about, that fit in a square
LINES = np.array([(0, 0), (0, 0.3), (0, -0.3)])  # where a unit's names go


@dataclass(frozen=True, eq=False)
class Things:
    """An image or a name, or both, for each row of the caller's table."""

    images: Array | None  # from 0 to 1: (rows, height, width, 1 or 3)
    names: np.ndarray | None

    def layers(self, replay: Replay) -> list[Layer]:
        chosen, layers = _typical(replay), list[Layer]()
        spots = places(replay.shape)[:, None] + LINES
        if self.images is not None:
            mosaic = _mosaic(self.images, chosen[..., 0], replay)
            layers.append(cells(mosaic, replay.shape, smooth=True, name="images"))
            chosen, spots = chosen[..., :1], spots[:, 1:2]  # one name, as a caption
        if self.names is not None:
            names = np.where(chosen < 0, "", self.names[chosen])
            words = np.vectorize(_captions(set(names.flat)).get)(names)
            xy, text = spots.reshape(-1, 2), by(words.reshape(len(words), -1), "frame")
            layers.append(
                Text(xy, text, BLACK, "center", halo=bool(layers), room=0.96, name="names")
            )
        return layers


def _captions(names: set[str]) -> dict[str, str]:
    """A square shows only a name's start, so long names lose the first words that they share."""
    cut = {}
    for _, group in groupby(sorted(names), lambda name: name[:SEEN]):
        shared = len(commonprefix(alike := list(group))) * (len(alike) > 1)  # noqa: RUF071
        for name in alike:
            starts = [word.start() for word in re.finditer(r"\d+|[^\W\d_]+", name[: shared + 1])]
            start = starts[-1] if starts and shared and len(name) > SEEN + 2 else 0
            cut[name] = "…" * bool(start) + name[start:]
    return dict(zip(cut, short_names(list(cut.values())), strict=True))


def get_things(X: Any, images: Any, names: Any) -> Things | None:
    if names is None and hasattr(X, "loc") and X.index.inferred_type == "string":
        names = X.index
    if images is None and names is None:
        return None
    if X is None:
        raise ValueError("images and names belong to rows of your own. Give X and y too.")
    if names is not None and np.shape(names) != (len(X),):
        raise ValueError(f"names must hold one name for each of the {len(X):,} rows of X.")
    texts = None if names is None else np.array([str(name) for name in names], dtype=object)
    return Things(None if images is None else _checked(images, X), texts)


def _checked(images: Any, X: Any) -> Array:
    wanted = (
        f"images must be a grey or RGB picture for each of the {len(X):,} rows of X, all of one "
        "size and finite; or the (height, width) into which a row of X folds"
    )
    try:
        folded = np.shape(images) in ((2,), (3,))
        pixels = np.array(np.asarray(X).reshape(len(X), *images) if folded else images, np.float32)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{wanted}. {error}") from error
    fits = pixels.ndim > 2 and len(pixels) == len(X) and pixels.shape[3:] in ((), (1,), (3,), (4,))
    if not (fits and pixels.size and np.isfinite(pixels).all()):
        raise ValueError(f"{wanted}; got shape {pixels.shape}.")
    pixels = pixels.reshape(*pixels.shape[:3], -1)[..., :3]
    return (pixels - pixels.min()) / (np.ptp(pixels) or 1)


def _typical(replay: Replay) -> Indices:
    """The caller's rows nearest the mean of those that a unit wins, or −1: (frames, units, 3)."""
    rows, size = replay.rows, replay.units.shape[1]
    X, index = np.vstack([rows.X, rows.X_test]), np.r_[rows.index, rows.test_index]
    chosen = np.full((len(replay.maps), size, len(LINES)), -1)
    for frame, state in enumerate(replay.maps):
        winners = state.predict(rows.named(X))
        sums = unit_sums(winners, X, replay.shape).reshape(size, -1)
        apart = np.square(X - sums[winners] / np.bincount(winners)[winners, None]).sum(axis=1)
        for unit in np.unique(winners):
            nearest = index[winners == unit][np.argsort(apart[winners == unit])[: len(LINES)]]
            chosen[frame, unit, : len(nearest)] = nearest
    return chosen


def _mosaic(images: Array, chosen: Indices, replay: Replay) -> np.ndarray:
    """Each frame's square tiles as one RGBA image. Strokes on a blank ground get a class's ink."""
    rows, stride = replay.rows, -(-max(images.shape[1:3]) * max(replay.shape) // MOSAIC_PIXELS)
    small, ground = images[:, ::stride, ::stride][chosen], np.median(images[:200, [0, -1]])
    colors, alpha = small, np.ones_like(small[..., :1])
    if images.shape[3] == 1 and np.mean(np.abs(images[:200] - ground) < 0.05) > 0.35:
        labels = np.zeros(len(images), int)
        labels[rows.index], labels[rows.test_index] = rows.y, rows.y_test
        inks = 0.62 * rgba(class_colors(len(rows.classes)))[:, :3]
        colors, alpha = inks[labels[chosen]][:, :, None, None], np.abs(small - round(ground))
    side = max(small.shape[2:4]) + 2 * max(1, max(small.shape[2:4]) // 12)
    margins = [(0, 0), (0, 0), *(((side - n) // 2, (side - n + 1) // 2) for n in small.shape[2:4])]
    colors = np.pad(np.broadcast_to(colors, (*small.shape[:4], 3)), [*margins, (0, 0)], "edge")
    alpha = np.pad(alpha, [*margins, (0, 0)]) * (chosen >= 0)[..., None, None, None]
    tiles = np.concatenate([colors, alpha], axis=-1, dtype=np.float32)
    tiles = tiles.reshape(len(tiles), *replay.shape, side, side, 4).swapaxes(2, 3)
    return tiles.reshape(len(tiles), replay.shape[0] * side, -1, 4)
