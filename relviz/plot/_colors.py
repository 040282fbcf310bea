"""One palette, safe for colour-blind readers, with one colour for each class everywhere."""

from __future__ import annotations

import numpy as np
from matplotlib import colormaps
from matplotlib.colors import LinearSegmentedColormap, to_hex, to_rgba_array
from numpy.typing import ArrayLike

from relviz.plot._layers import Color, Colors, Image

# Okabe and Ito's colours, then Paul Tol's muted ones.
PALETTE = (
    *("#e69f00", "#0072b2", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#f0e442"),
    *("#332288", "#999933", "#882255", "#44aa99", "#aa4499", "#117733", "#ddcc77", "#cc6677"),
)
ORANGE, BLUE, GREEN = PALETTE[:3]
ACCENT = "#dc267f"  # what moves, or is pointed at
BLACK, WHITE = "#1a1a1a", "#ffffff"  # for marks on an image, which does not follow the theme
THEME = {"ink": "#1f1f1f", "muted": "#5c5c5c", "faint": "#b4b4b4", "paper": "#ffffff"}


def class_colors(n: int) -> list[Color]:
    """A colour for each class, the same in every picture.

    Parameters
    ----------
    n : int
        How many classes there are. Past 15 the palette repeats, paler each time round.

    Returns
    -------
    list of str

    Examples
    --------
    >>> from relviz import plot
    >>> plot.class_colors(2)
    ['#e69f00', '#0072b2']
    """
    rounds, places = np.divmod(np.arange(n), len(PALETTE))
    return list(map(to_hex, 1 - 0.5 ** rounds[:, None] * (1 - rgba(PALETTE)[places, :3])))


def class_shades(shares: ArrayLike, strength: float = 1) -> np.ndarray:
    """RGB (..., 3) for shares (..., classes): the leading class's colour, and white at a tie.

    So borders show, and two classes run from blue through white to orange.
    """
    shares = np.nan_to_num(np.asarray(shares, dtype=np.float32))
    palette = rgba(class_colors(shares.shape[-1]))[:, :3].astype(np.float32)
    first = second = np.zeros((), np.float32)
    for share in np.moveaxis(shares, -1, 0):  # numpy is slow to search a short last axis
        first, second = np.maximum(first, share), np.maximum(second, np.minimum(first, share))
    return 1 - strength * (shares - second[..., None]).clip(0) @ (1 - palette)


def rgba(colors: Colors) -> np.ndarray:
    """Colours by name, or rows of RGB(A), as RGBA rows."""
    colors = np.asarray(colors)
    if colors.dtype.kind in "UO" or colors.shape == (0,):
        names, places = np.unique(colors, return_inverse=True)
        table = to_rgba_array([THEME.get(name, name) for name in names.tolist()])
        return table[places].reshape(*colors.shape, 4)
    opaque = np.ones((*colors.shape[:-1], 4 - colors.shape[-1]), colors.dtype)
    return np.nan_to_num(np.concatenate([colors, opaque], axis=-1)).clip(0, 1)


def rgba_bytes(colors: Colors) -> np.ndarray:
    """The same, from 0 to 255."""
    return (rgba(colors) * 255).round().astype(np.uint8)


def pixels(image: Image, values: np.ndarray) -> np.ndarray:
    """RGBA bytes for values of the image. A colour map leaves NaN clear."""
    if not (colors := image.colors):
        return rgba_bytes(values)
    low, high = image.limits
    ramp = (
        colormaps[colors]
        if isinstance(colors, str)
        else LinearSegmentedColormap.from_list("", colors)
    )
    return ramp((values - low) / ((high - low) or 1), bytes=True)
