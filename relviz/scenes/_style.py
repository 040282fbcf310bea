"""One palette, and text that fits."""

import unicodedata
from collections.abc import Iterable
from functools import cache

import numpy as np

from relviz.scenes._scene import FONT, Color

# Okabe and Ito's colours, then Paul Tol's muted ones: both sets suit colour-blind readers.
PALETTE = (
    *("#e69f00", "#0072b2", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#f0e442"),
    *("#332288", "#999933", "#882255", "#44aa99", "#aa4499", "#117733", "#ddcc77", "#cc6677"),
)
ACCENT = "#dc267f"  # what moves, or is pointed at
GLYPH = "#ffe94d"  # the metric's segments and ellipses
BLACK, WHITE = "#000000", "#ffffff"
GREYS = ("#141414", "#f5f5f5")


def rgb(color: Color) -> np.ndarray:
    return np.array(list(bytes.fromhex(color[1:]))) / 255


def class_colors(n: int) -> list[Color]:
    """A colour for each class. Past the palette's end it repeats, paler each time round."""
    strengths = 0.5 ** (np.arange(n) // len(PALETTE))
    shades = [1 - s * (1 - rgb(PALETTE[c % len(PALETTE)])) for c, s in enumerate(strengths)]
    return ["#" + bytes(round(255 * part) for part in shade).hex() for shade in shades]


def mixture(shares: np.ndarray) -> np.ndarray:
    """The class colours mixed in the given shares (..., classes), as RGB (..., 3)."""
    palette = np.array([rgb(color) for color in class_colors(shares.shape[-1])])
    return (shares @ palette).astype(np.float32)


def text_width(text: str) -> float:
    """About how many pixels the text takes in DejaVu Sans, the widest of the fonts in use."""
    return FONT * sum(map(_ems, text))


@cache
def _ems(letter: str) -> float:
    if unicodedata.east_asian_width(letter) in "WF" or letter in "mwMW%":
        return 1
    return 0.37 if letter in " .,:;|()[]/'iljtfr₀₁₂₃₄₅₆₇₈₉" else 0.7 if letter.isupper() else 0.63


def shorten(text: str, pixels: float) -> str:
    """The text on one line, cut in the middle if it is wider than `pixels`."""
    text = " ".join(text.splitlines())
    short, keep = text, min(len(text), int(pixels / 4))
    while text_width(short) > pixels and keep > 2:
        keep -= 1
        short = f"{text[: keep - keep // 3]}…{text[len(text) - keep // 3 :]}"
    return short


def wrap(text: str, pixels: float) -> str:
    """The text with line breaks added where a line would be wider than `pixels`."""
    lines: list[str] = []
    for paragraph in text.split("\n"):
        first, *words = paragraph.split(" ")
        lines.append(first)
        taken = text_width(first)
        for word in words:
            if (taken := taken + text_width(f" {word}")) <= pixels:
                lines[-1] += f" {word}"
            else:
                lines.append(word)
                taken = text_width(word)
    return "\n".join(lines)


def listing(items: Iterable[str], pixels: float) -> str:
    """As many of the items as fit on a line, with an ellipsis if some are left out."""
    line = ""
    for item in items:
        if line and text_width(f"{line}, {item}, …") > pixels:
            return f"{line}, …"
        line = f"{line}, {item}" if line else shorten(item, pixels)
    return line


def number(value: float, digits: int = 3) -> str:
    """A number to that many significant digits, with a true minus sign."""
    text = f"{value:,.0f}" if 10**digits <= abs(value) + 0.5 < 1e7 else f"{value + 0:.{digits}g}"
    return text.replace("-", "−")


def reading(value: float, unit: float = 1) -> str:
    """A coordinate to a hundredth of its variable's unit, or a little finer."""
    decimals = max(0, 2 - int(np.floor(np.log10(unit) + 0.3)))
    return f"{round(float(value), decimals) + 0:.{decimals}f}".replace("-", "−")


def subscript(index: int) -> str:
    return str(index).translate(str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"))
